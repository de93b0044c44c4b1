"""How far `solve` got, lines of moves as text, and the difficulty of a level."""

import pickle
import random
import re

import pytest
from tiny import game, level, snapshot

import edsgym
from edsgym import agents, games, vgdl
from edsgym.agents import difficulty
from edsgym.cli import main
from edsgym.vgdl import Action
from edsgym.vgdl.coverage import Coverage, Untouched
from edsgym.vgdl.writer import rule_text

CRYPT = game(
    "door > Door; key > Resource limit=1; coin > Immovable; trap > Immovable; bat > RandomNPC",
    "avatar wall > stepBack; bat wall > stepBack; key avatar > collectResource;"
    "coin avatar > killSprite scoreChange=1; door avatar > killIfOtherHasMore resource=key limit=1;"
    "avatar trap bat > killSprite",
    "d > door; k > key; c > coin; t > trap; b > bat",
    "SpriteCounter stype=door win=True; SpriteCounter stype=avatar",
)
WALLED = "wwwwwwww/wA.c.wkw/w.c..wcw/wt..dwww/wwwwww"


def test_a_key_that_is_walled_off_is_named_with_the_rules_that_need_it():
    solution = agents.solve(CRYPT.start(level(WALLED)), 20)
    assert solution.exhausted
    # No one line both dies in the trap and takes the coins, so these are of the whole search.
    assert solution.untouched == (Untouched("key", ((6, 1),)), Untouched("coin", ((6, 2),), True))
    assert str(solution).splitlines()[1:-1] == [
        "  never touched: key at (6, 1); coin at (6, 2)",
        "  never fired: bat wall > stepBack (this level has no bat)",
        "  never fired: key avatar > collectResource",
        "  never fired: door avatar > killIfOtherHasMore resource=key limit=1"
        " (its condition never held)",
    ]
    assert [each.number for each in solution.unfired] == [1, 2, 4]
    episode = solution.episode()
    assert [move for (move,) in episode.actions] == solution.best_line
    assert episode.scores == (solution.best_score,) == (2,)
    assert re.search("never touched.*<iframe", solution._repr_html_(), re.S)
    assert pickle.loads(pickle.dumps(solution)).episode().scores == (2,)


def test_a_win_has_no_such_report_and_plays_back():
    solution = agents.solve(CRYPT.start(level(WALLED.replace("wk", ".k"))), 20)
    assert (solution.untouched, solution.unfired) == ((), ())
    assert solution.best_line == solution.moves
    assert solution.episode().outcomes == ("win",)


def test_what_was_taken_before_the_search_began_is_not_listed():
    state = CRYPT.start(level("wwwwww/wAcwdw/wwwwww"))
    state.step(Action.RIGHT)
    assert [each.cells for each in agents.solve(state, 20).untouched] == [((4, 1),), ()]


def test_a_kill_that_scores_either_way_has_not_fired_until_it_kills():
    fall = game(
        "pad > Immovable; avatar > MissileAvatar physicstype=CONT orientation=DOWN speed=3",
        "pad avatar > killIfSlow limspeed=1; avatar pad wall > killSprite",
        "p > pad",
        "SpriteCounter stype=pad win=True; SpriteCounter stype=avatar",
    )
    [rule] = agents.solve(fall.start(level("wAw/w.w/wpw")), 20).unfired
    assert (rule.number, rule.cause) == (0, "its condition never held")


@pytest.mark.parametrize("name", games.FOR_ONE)
def test_coverage_changes_no_play_and_agrees_with_the_trace(name):
    state, rng, traced = games.load(name).start(1, seed=2), random.Random(0), set()
    coverage = Coverage(state)
    covered = coverage.state
    while not state.over and state.tick < 60:
        move = rng.choice(state.actions)
        traced.update(line.split(":")[0].strip() for line in vgdl.trace(state, move))
        state.step(move)
        (covered := covered.copy()).step(move)
        assert covered.key() == state.key()
    assert snapshot(covered) == snapshot(state)
    unmet = {each.rule for each in coverage.unfired() if "condition" not in each.cause}
    assert unmet == set(map(rule_text, state.game.rules.interactions)) - traced


@pytest.mark.slow
def test_the_command_shows_the_best_line(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "crypt.txt").write_text(vgdl.write_rules(CRYPT.rules))
    (tmp_path / "crypt_lvl0.txt").write_text(WALLED.replace("/", "\n"))
    line = "solve crypt.txt --seconds 20 --html a.html --gif a.gif --trace --difficulty"
    assert main(line.split()) == 0
    printed = capsys.readouterr().out
    assert "never touched: key at (6, 1)" in printed
    assert printed.count("score +1") == 2
    assert "steps a move" not in printed  # no agent need try a level that has no win
    assert (tmp_path / "a.html").read_text("utf-8").startswith("<!DOCTYPE html>")
    assert (tmp_path / "a.gif").read_bytes().startswith(b"GIF")


def test_moves_are_written_compactly_and_read_back():
    moves = [Action.RIGHT] * 12 + [Action.UP] + [Action.USE, Action.NIL, Action.NIL] * 4
    assert vgdl.write_moves(moves) == "12R U 4(S 2N)"
    assert vgdl.parse_moves("12r up 4(USE 2nil)") == moves
    rng = random.Random(0)
    for _ in range(200):
        runs = [rng.choices(list(Action), k=rng.randint(1, 4)) * rng.randint(1, 5) for _ in "abcd"]
        moves = [move for run in runs for move in run]
        assert vgdl.parse_moves(vgdl.write_moves(moves)) == moves


@pytest.mark.parametrize("text", ["3X", "0R", "2(R", "R)", "R 3", "1 2R", "9999(9999R)"])
def test_a_bad_line_of_moves_is_refused(text):
    with pytest.raises(ValueError, match=r"is not a (move|line of moves)"):
        vgdl.parse_moves(text)


def test_a_long_win_is_printed_in_letters():
    solution = agents.solve(CRYPT.start(level("wAk" + "." * 17 + "dw")), 0.5)
    assert vgdl.parse_moves(str(solution).split(": ")[-1]) == solution.moves
    assert "RIGHT" not in str(solution)


def test_the_smallest_budget_is_the_first_that_wins_on_most_seeds():
    walk = {"level": level("wwwwww/wAk.dw/wwwwww")}

    def needs_40(view, budget):
        return Action.RIGHT if budget.steps >= 40 else Action.DOWN if view.tick else Action.NIL

    quick = vgdl.Game(vgdl.parse_rules(
        vgdl.write_rules(CRYPT.rules).replace("TerminationSet", "TerminationSet\n        "
        "Timeout limit=5 win=False")
    ))  # fmt: skip
    assert agents.smallest_budget(quick, needs_40, **walk) == 64
    assert agents.smallest_budget(quick, needs_40, budgets=[50, 10, 45], **walk) == 45
    assert agents.smallest_budget(quick, needs_40, budgets=[39], **walk) is None
    with pytest.raises(ValueError, match="budget of its own"):
        agents.smallest_budget(quick, "OLETS@50", **walk)


@pytest.mark.slow
def test_the_difficulty_is_that_of_the_episodes_that_play_gives(capsys):
    assert main("solve Bait --level 0 --difficulty".split()) == 0
    found = re.findall(r"(Council|OLETS) ([\d,]+)", capsys.readouterr().out)
    assert len(found) == 2
    for name, steps in found:
        tried = [each for each in difficulty.BUDGETS if each <= int(steps.replace(",", ""))]
        wins = [
            sum(
                edsgym.play("Bait", name, level=0, seed=seed, steps=each).outcomes == ("win",)
                for seed in range(5)
            )
            for each in tried
        ]
        assert max(wins[:-1], default=0) < 3 <= wins[-1]
