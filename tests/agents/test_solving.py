"""Solving levels and tracing rules, for people who write games."""

import random
import re

import pytest
from paths import ROOT

from edsgym import agents, games, vgdl
from edsgym.agents import solving
from edsgym.cli import main
from edsgym.vgdl import Action
from edsgym.vgdl.futures import CLOCKED

ENGINE = ROOT / "edsgym" / "_core" / "grid"


def start(sprites="", rules="", endings="", level="wA.xw", seed=0):
    text = f"""BasicGame square_size=10
  SpriteSet
    exit > Door
    door > Immovable
    {sprites or "thing > Immovable"}
  LevelMapping
    . >
    x > exit
    d > door
    t > thing
  InteractionSet
    {rules}
    avatar wall door EOS > stepBack
    exit avatar > killSprite
  TerminationSet
    SpriteCounter stype=avatar win=False
    SpriteCounter stype=exit win=True
    {endings}"""
    return vgdl.Game(vgdl.parse_rules(text, warn=False)).start(vgdl.parse_level(level), seed)


def wins(state, moves):
    state = state.copy()
    for move in moves:
        assert not state.over
        state.step(move)
    return state.outcomes == ("win",)


@pytest.mark.parametrize(
    "name", ["Bait", "Sokoban", "Tercio", "Zelda", "Frogs", "Invest", "Sistersavior", "Aliens"]
)
def test_a_line_wins_and_the_state_is_left_alone(name):
    state = games.load(name).start(1, seed=3)
    state.step(Action.NIL)
    solution = agents.solve(state, seconds=20)
    assert state.tick == 1
    assert wins(state, solution.moves)
    assert not solution.exhausted
    assert {type(move) for move in solution.moves} == {Action}


def can_be_won(state, depth):
    """By trying every line, with the clock in each key."""
    layer = {state}
    for _ in range(depth):
        children = set()
        for parent in layer:
            for action in parent.actions:
                (child := parent.copy()).step(action)
                if child.outcomes == ("win",):
                    return True
                children.add(child)
        layer = children
    return False


@pytest.mark.slow
def test_none_is_said_of_just_those_puzzles_that_have_no_win():
    rng, game, verdicts = random.Random(0), games.load("Sokoban"), []
    for _ in range(60):
        cells = rng.sample("@$$..#      ", 12)
        rows = ["######", *("#" + "".join(cells[n : n + 4]) + "#" for n in (0, 4, 8)), "######"]
        state = game.start(vgdl.Level(rows))
        solution = agents.solve(state, seconds=20)
        verdicts.append(solution.exhausted)
        assert solution.exhausted == (solution.moves is None) == (not can_be_won(state, 30))
    assert 0 < sum(verdicts) < len(verdicts)


@pytest.mark.parametrize(
    "settings",
    [
        {"rules": "door TIME > killSprite timer=90 nextExecution=90", "level": "wA.dxw"},
        {"rules": "avatar thing > addTimer timer=60 ftype=killAll stype=door\n"
         "    thing avatar > killSprite", "level": "wtA.dxw"},
        {"sprites": "key > Immovable\n    thing > SpawnPoint stype=key cooldown=70 prob=0.5",
         "rules": "key avatar > killAll stype=door", "level": "wtA.dxw"},
        {"sprites": "thing > Immovable invisible=True hidden=True",
         "rules": "thing avatar > killSprite", "endings": "SpriteCounter stype=thing win=True",
         "level": "wt.A.twx"},
        {"endings": "Timeout limit=40 win=True", "level": "wAwx"},
        {"rules": "thing avatar > stepBack scoreChange=1", "level": "wtAwx",
         "endings": "Timeout limit=9 count_score=True"},
    ],
    ids=["timed rule", "timer", "spawn point", "hidden sprites", "timeout", "score"],
)  # fmt: skip
def test_the_complete_search_finds_wins_that_only_time_or_the_unseen_give(settings):
    state = start(**settings)
    assert wins(state, solving._breadth_first(state, lambda: 1).moves)
    assert wins(state, agents.solve(state, seconds=20).moves)


def test_a_win_beyond_the_time_limit_is_none():
    level = "wA" + "." * 9 + "xw"
    assert len(agents.solve(start(endings="Timeout limit=9", level=level), 20).moves) == 10
    assert agents.solve(start(endings="Timeout limit=8", level=level), 20).exhausted


def test_every_part_of_the_engine_that_reads_the_clock_is_known():
    """A new one must be added to `vgdl.futures`, or "none" could be said of a level with a win."""
    readers = {path.stem for path in ENGINE.rglob("*.px[di]") if "head.tick" in path.read_text()}
    watchers = {"batch", "board", "full", "planes", "state", "status", "tick", "writer"}
    assert readers - watchers <= {"endings", "making", "motion", "producers", "walkers"}
    engine = "".join(path.read_text() for path in ENGINE.glob("*.pxi"))
    assert set(re.findall(r'"(\w*produce\w*)":', engine)) <= set(CLOCKED)


def test_time_running_out_is_not_none():
    solution = agents.solve(games.load("Lemmings").start(), seconds=1e-9)
    assert (solution.moves, solution.exhausted) == (None, False)


def test_misuse_is_named():
    with pytest.raises(TypeError, match="grid game's state"):
        agents.solve(games.load("Bait"))
    with pytest.raises(ValueError, match="two players"):
        agents.solve(games.load("Relay").start())
    with pytest.raises(ValueError, match="above zero"):
        agents.solve(games.load("Bait").start(), 0)


@pytest.mark.slow
@pytest.mark.parametrize("workers", ["1", "2"])
def test_the_command_takes_a_file_of_levels(workers, tmp_path, capsys):
    (tmp_path / "two.txt").write_text("; 0\n#####\n#@$.#\n#####\n\n; 1\n#####\n#$@.#\n#####\n")
    command = f"solve Sokoban --level {tmp_path}/two.txt --gif {tmp_path}/a.gif --seconds 20"
    assert main([*command.split(), "--workers", workers]) == 0
    first, second, *_, summary = capsys.readouterr().out.splitlines()
    assert first == "Sokoban, level two:0: won in 1 moves: RIGHT"
    assert second.startswith("Sokoban, level two:1: there is no win")
    assert summary.startswith("Won 1 of 2. No win exists in 1, and time ran out in 0.")
    assert sorted(path.name for path in tmp_path.glob("*.gif")) == ["a-1.gif", "a-2.gif"]


def test_a_trace_names_the_rules_the_sprites_and_the_ending():
    state = start(rules="thing avatar > killSprite scoreChange=2", level="wAtxw")
    assert vgdl.trace(state, Action.LEFT) == [
        "Tick 1: LEFT",
        "  avatar wall door EOS > stepBack: avatar at (0, 0) goes to (1, 0); wall at (0, 0)",
    ]
    assert vgdl.trace(state, Action.RIGHT)[1:] == [
        "  thing avatar > killSprite scoreChange=2: "
        "thing at (2, 0) is removed; avatar at (2, 0); score +2"
    ]
    state.step(Action.RIGHT)
    assert vgdl.trace(state, 4)[-1] == "  Ended by SpriteCounter win=True limit=0 stype=exit: win"


def test_a_trace_tells_of_timers_bounces_and_the_last_tick():
    state = start(
        "thing > Missile orientation=LEFT speed=1",
        "thing wall > wallBounce\n    avatar exit > addTimer timer=2 ftype=killAll stype=door\n"
        "    door TIME > killSprite timer=3 nextExecution=3",
        level="wwwww\nwtwAw\nwdwxx",
    )
    lines = []
    while not state.over:
        lines += vgdl.trace(state, move := Action.DOWN if state.tick == 5 else Action.NIL)
        state.step(move)
    assert "  thing wall > wallBounce: thing at (0, 1) goes to (1, 1); wall at (0, 1)" in lines
    text = "\n".join(lines)
    assert re.search(r"door TIME > killSprite.*: door at \(1, 2\) is removed", text)
    assert re.search(r"Tick 8: NIL\n.*addTimer.*: its timer has run out", text)
    assert lines[-1] == "  Ended by the limit of 2,001 ticks: loss"


@pytest.mark.parametrize("name", games.BUILT_IN)
def test_a_trace_accounts_for_every_point_and_for_the_ending(name):
    state, rng = games.load(name).start(1), random.Random(0)
    while not state.over and state.tick < 150:
        moves, before = [rng.randrange(6) for _ in state.movers], state.scores[0]
        text = "\n".join(vgdl.trace(state, *moves))
        state.step(*moves)
        gains = re.findall(r"; score ([-+][\d.]+)", text)
        assert sum(map(float, gains)) == state.scores[0] - before
        assert ("Ended by" in text) == state.over


def test_run_and_replay_trace_one_episode_alike(tmp_path, capsys):
    assert main(f"run Bait --trace --log {tmp_path}/a.log".split()) == 0
    ran = capsys.readouterr().out.splitlines()
    assert main(f"replay {tmp_path}/a.log Bait --trace".split()) == 0
    assert capsys.readouterr().out.splitlines()[:-1] == ran[:-1]
    assert ran[-2].startswith("  Ended by")
    assert main("run Bait --quiet".split()) == 0
    assert capsys.readouterr().out.splitlines() == ran[-1:]
    assert main("run Shootout --agent Random --opponent Random --seat 1 --trace".split()) == 0
    assert re.match(r"Tick 1: \w+, \w+\n", capsys.readouterr().out)
    assert main("run Tennis --trace".split()) == 1
    assert "Tennis is not one" in capsys.readouterr().err


def test_a_trace_tells_what_sprites_and_rules_make():
    state = start(
        "thing > SpawnPoint stype=door total=1",
        "exit avatar > spawn stype=thing scoreChange=3",
        level="wtAx",
    )
    assert vgdl.trace(state, Action.RIGHT)[1:3] == [
        "  thing makes door at (1, 0)",
        "  exit avatar > spawn scoreChange=3 stype=thing: "
        "exit at (3, 0); avatar at (3, 0); score +3; makes thing at (3, 0)",
    ]
    assert "  avatar makes sam at (1, 10)" in vgdl.trace(
        games.load("Aliens").start(vgdl.Level(["..", *["w."] * 9, ".A"])), Action.USE
    )


def test_a_trace_gives_velocities_in_pixels_a_tick():
    state = start(
        "thing > Missile physicstype=CONT orientation=RIGHT speed=4 gravity=3",
        "thing wall > wallStop",
        level="t..\nwww\nAwx",
    )
    lines = []
    for _ in range(3):
        lines.append(vgdl.trace(state, Action.NIL)[1:])
        state.step(Action.NIL)
    assert lines[0] == ["  thing at (0, 0) has velocity (4, 0)"]
    assert lines[1] == ["  thing at (0.4, 0) has velocity (4, 3)"]
    assert "with velocity (4, 6) goes to (0.4, 0) and gets velocity (4, 0)" in lines[2][0]
