"""Games, levels and folders as people have them: each plays as in GVGAI, or says why not."""

import re
import shutil
import warnings

import gymnasium as gym
import pytest
from paths import SAVED
from tiny import MAZE, game, level, play, where

import edsgym
from edsgym import games, render, tournament, vgdl
from edsgym.cli import main
from edsgym.vgdl import errata, vocabulary
from edsgym.vgdl.parameters import parameters_of

TRAFFIC = "van > Missile orientation=RIGHT; bus > Missile orientation=RIGHT"
GENERATED = "LevelMapping\n    a > wall \n    b > avatar \n    g > coin \n    c > goal \n\n"
GENERATED += "LevelDescription\naaaaa\nabgca\naaaaa\n"


@pytest.mark.parametrize(
    ("spared", "columns"),
    [("van,bus", [20, 20]), ("bus, van,", [20, 20]), ("bus", [0, 20]), ("wall", [0, 0])],
)
def test_undo_all_spares_each_name_of_a_list(spared, columns):
    rules = game(TRAFFIC, f"avatar wall > undoAll notStype={spared}", "v > van; b > bus")
    state = play(rules.start(level("wA../v.../b...")), "LLL")
    assert [where(state, name)[0][0] for name in ("van", "bus")] == columns


def test_every_parameter_that_gvgai_reads_as_a_list_is_one():
    lists = {
        "ShootAvatar": "stype ammo hidden invisible", "AimedAvatar": "stype ammo",
        "WizardAvatar": "stype", "SpawnPointMultiSprite": "stypes", "PathAltChaser": "stype1",
        "BomberRandomMissile": "stypeMissile", "Timeout": "win", "BasicGame": "obs",
        "undoAll": "notStype scoreChange counter counterElse",
        "subtractHealthPoints": "scoreChangeIfKilled",
    }  # fmt: skip
    classes = vocabulary.SPRITE_CLASSES | vocabulary.EFFECTS | vocabulary.TERMINATIONS
    for word, names in lists.items():
        several = {p.vgdl_name for p in parameters_of(classes.get(word, vgdl.Rules)) if p.most > 1}
        assert several >= set(names.split()), word


@pytest.mark.parametrize("limit", [2000, 3000, 70_000])
def test_a_timeout_is_reached_however_late(limit, tmp_path):
    long = game("rock > Passive", terminations=f"Timeout limit={limit} win=True")
    state = play(long.start(level("A.")), "." * limit)
    assert not state.over
    assert play(state, ".").players[0].outcome == "win"
    assert long.longest_episode == state.tick
    vgdl.save_log(tmp_path / "a.log", long, level("A."), 0, [vgdl.Action.NIL] * state.tick)
    assert vgdl.replay_log(tmp_path / "a.log", long, level("A."))[-1].over


def test_a_game_with_no_timeout_is_lost_where_gvgai_loses_it():
    state = play(game("rock > Passive").start(level("A.")), "." * 2500)
    assert (state.tick, state.players[0].outcome) == (2001, "loss")


def test_counts_of_ticks_do_not_wrap_in_a_long_game():
    long = game(
        "egg > Immovable; nest > SpawnPoint stype=egg cooldown=7 total=1",
        "avatar TIME > spawn stype=nest timer=40000 nextExecution=40000",
        terminations="Timeout limit=50000 win=True",
    )
    state = play(long.start(level("A.")), "." * 40_001)
    while not where(state, "egg"):
        play(state, ".")
    assert (40_001 + state.tick - 1) % 7 == 0  # GVGAI adds the tick of its first turn to the clock
    assert where(play(state, "R"), "avatar") == [(10, 0)]
    with pytest.raises(vgdl.VGDLError, match="cooldown is at most 30,000"):
        game("a > RandomNPC cooldown=40000", terminations="Timeout limit=50000 win=True")


def test_a_tournament_of_format_1_keeps_its_loss_at_tick_2001(tmp_path):
    long = game("rock > Passive", terminations="Timeout limit=2002 win=True")
    run = {"levels": level("A."), "workers": 1, "progress": False}
    assert tournament.run(tmp_path / "new", "Random", long, **run).rows[0].outcome == "win"
    old = shutil.copytree(SAVED / "tournament-long-1", tmp_path / "old")
    *_, last = tournament.load(old).replay("Random", "game", "level 0")
    assert (last.tick, last.players[0].outcome) == (2001, "loss")
    with pytest.raises(ValueError, match="differs in games"):
        tournament.run(old, "Random", long, **run)


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("cc     \n       \nA      \n", (7, 3)),
        ("A    \nc    \nc    \n", (5, 3)),
        ("c c   \nA c   \nc c   \n", (6, 3)),
        ("Ac    \n", (6, 1)),
        ("cc     \n\nA\n", (7, 3)),
        ("cc     \n       \nA      \n   \n", (7, 3)),
        ("     \n     \nA\n     \n", (5, 4)),
        ("\n \nA c \n   c\n \n\n", (4, 2)),
        ("wwww \nwA w \nwwww \n     \n", (4, 3)),
        ("aaaa \nab a \naaaa \n", (4, 3)),
        ("A.. \n..c \n", (3, 2)),
        ("A c\t\n  c\t\n", (3, 2)),
    ],
)
def test_spaces_are_cells_unless_the_level_is_whole_without_them(text, size):
    read = vgdl.parse_level(text)
    assert (read.width, read.height) == size


def test_spaces_that_may_or_may_not_be_cells_are_named():
    with pytest.warns(vgdl.VGDLWarning, match="line 1: the spaces after the rows are dropped"):
        assert vgdl.parse_level("ccc  \nccc  \nAcc  ").width == 3


def write_maze(folder, endings):
    folder.mkdir(exist_ok=True)
    (folder / "maze.txt").write_text(MAZE)
    for number, ending in endings.items():
        (folder / f"maze_{ending}").write_text("A" + "c" * number + "g")


@pytest.mark.slow
@pytest.mark.parametrize("numbers", [(0, 1, 3, 4), (1, 2, 10)])
def test_levels_keep_their_numbers(folder, numbers):
    write_maze(folder, {n: f"LVL0{n}.TXT" if n == 4 else f"lvl{n}.txt" for n in numbers})
    results = tournament.run("out", "OLETS", games_folder=".", steps=300, workers=1, progress=False)
    assert sorted((int(row.level), row.score) for row in results.rows) == [(n, n) for n in numbers]
    env = gym.make(*edsgym.register_folder(".", "folder"))
    env.reset()
    assert env.unwrapped.state.level.width == numbers[0] + 2
    assert main("run --game maze.txt --quiet".split()) == 0
    with pytest.raises(ValueError, match=f"has levels {', '.join(map(str, numbers))}, not 5"):
        env.reset(options={"level": 5})


def test_two_files_for_one_level_are_refused(folder):
    write_maze(folder, {1: "lvl1.txt", 2: "lvl01.txt"})
    with pytest.raises(ValueError, match="are both level 1"):
        vgdl.load_game("maze.txt")


def test_a_game_may_have_a_folder_of_its_own(folder, capsys):
    for name in ("maze_v0", "maze_v1", "backup"):
        write_maze(folder / name, {1: "lvl0.txt"})
    assert edsgym.register_folder(".", "folder") == ["folder/Maze-v0", "folder/Maze_v1-v0"]
    assert [each.name for each in games.select(None, ".")] == ["maze", "maze_v1"]
    assert main("run maze --folder . --quiet".split()) == 0
    assert "maze, level 0, Council, episode 1: win" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize(
    "text", [GENERATED, "\ufeff\r\n" + GENERATED.lower().replace("\n", " \r\n")]
)
def test_a_generated_level_brings_its_own_mapping(folder, text):
    write_maze(folder, {})
    (folder / "maze_glvl.txt").write_bytes(text.encode())
    state = play(vgdl.load_game("maze.txt").start("maze_glvl.txt"), "RR")
    assert (state.score, state.players[0].outcome) == (1, "win")
    run = {"levels": "maze_glvl.txt", "workers": 1, "progress": False}
    results = tournament.run("out", "OLETS", "maze.txt", **run)
    assert list(results.replay("OLETS", "maze", "maze_glvl"))[-1].level == state.level


def test_only_a_generated_level_may_have_a_spare_avatar():
    maze = vgdl.Game(vgdl.parse_rules(MAZE))
    state = maze.start(vgdl.parse_level(GENERATED.replace("abgca", "abgca\nagbba")))
    assert where(state, "avatar") == [(10, 10)]
    with pytest.raises(vgdl.VGDLError, match="a second avatar"):
        maze.start(level("AgA"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("> coin", "> coyn", "for 'g': unknown sprite 'coyn'; did you mean 'coin'"),
        ("abgca", "abwca", "line 9: 'w' in column 3 is not in the level's LevelMapping"),
        ("LevelDescription", "", "no LevelDescription"),
        ("> coin", "> ghost", "places ghost, which the game never puts on the board"),
    ],
)
def test_a_mistake_in_a_generated_level_is_named(old, new, message):
    rules = vgdl.parse_rules(MAZE.replace("pit > Imm", "ghost > Passive\n        pit > Imm"))
    with pytest.raises(vgdl.VGDLError, match=message):
        vgdl.Game(rules).start(vgdl.parse_level(GENERATED.replace(old, new)))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("MovingAvatar", "MarioAvatar", "MarioAvatar is a word of py-vgdl's dialect"),
        ("stepBack", "nothing", "nothing is a word of py-vgdl"),
        ("stepBack", "changeScore value=3", "changeScore is a word of py-vgdl"),
        ("stepBack", "killIfSlow limitspeed=2", "limitspeed is a word of py-vgdl"),
        ("Door", "Door physicstype=GravityPhysics", "GravityPhysics is a word of py-vgdl"),
        ("Timeout", "ResourceCounter", "ResourceCounter is a word of py-vgdl"),
        ("scoreChange=1", "score=1", "did you mean 'scoreChange'"),
        ("Door", "Door health=3", "did you mean 'healthPoints'"),
        ("Door", "SpawnPoint type=coin", "did you mean 'stype'"),
        ("Door", "Door compar=3", "unknown parameter 'compar'(?!.*compare)"),
        ("stepBack", "addTimer timer=3 type=killAll", "did you mean '[fs]type'"),
        ("Door", "Chaser stype=pit,coin", "stype takes one name here, not pit,coin"),
        ("scoreChange=1", "scoreChange=1,2,3", "scoreChange takes at most 2 values"),
        ("stepBack", "transformTo", "transformTo needs the parameter stype"),
        ("wall > stepBack", "EOS > killBoth", "killBoth needs a second sprite"),
        ("stepBack", "addTimer timer=1 ftype=killSprite", "no sprite to give to killSprite"),
    ],
)
def test_an_error_speaks_in_the_words_of_the_file(old, new, message):
    with pytest.raises(vgdl.VGDLError, match=message):
        vgdl.parse_rules(MAZE.replace(old, new, 1))


def test_no_bad_value_is_reported_under_a_field_name():
    tables = {"Door": vocabulary.SPRITE_CLASSES, "stepBack": vocabulary.EFFECTS}
    for old, table in (tables | {"Timeout limit=30 win=False": vocabulary.TERMINATIONS}).items():
        for word, cls in table.items():
            needed = {
                p.vgdl_name: "pit" if p.names else "1" for p in parameters_of(cls) if p.required
            }
            for each in parameters_of(cls):
                if each.vgdl_name == "color" or word in ("addTimer", "shieldFrom"):
                    continue
                settings = needed | {each.vgdl_name: ",".join(["1"] * 300)}
                line = " ".join([word, *map("=".join, settings.items())])
                with pytest.raises(vgdl.VGDLError, match=f": (unknown )?{each.vgdl_name} "):
                    vgdl.parse_rules(MAZE.replace(old, line, 1))


NESTED = "pit > Immovable\n            deep >"


@pytest.mark.parametrize(
    ("edits", "line", "cause"),
    [
        ({"square_size": "block_size"}, 1, "block_size has no effect"),
        ({"Door": "Door prob=0.5"}, 3, "the parameter prob has no effect on Door"),
        ({"pit > Immovable": NESTED.replace("\n", " cons=1\n")}, 4, "cons has no effect"),
        ({"Door": "Door color=PURPLISH"}, 3, "as if it had no color.*did you mean 'PURPLE'"),
        ({"Door": "Missile"}, 3, "goal has no orientation, so it stands still"),
        ({"Door": "RandomNPC timeToLive=5"}, 3, "timeToLive has no effect on RandomNPC"),
        ({"Door": "Passive gravity=1"}, 3, "needs physicstype=CONT"),
        ({"pit > Immovable": NESTED + " Chaser"}, 5, "keeps its parent's class, Immovable"),
        ({"pit > Immovable": NESTED.replace("Immovable", "RandomNPC")}, 4, "never takes a turn"),
        ({"pit > Immovable": NESTED, "stepBack": "undoAll notStype=pit"}, 10, "leaves out.*deep"),
        ({"pit > Immovable": NESTED, "stepBack": "killAll stype=pit"}, 10, "stype=pit leaves out"),
        ({"pit > Immovable": NESTED, "Door": "Portal stype=pit"}, 3, "stype=pit leaves out"),
        ({"wall > stepBack": "TIME > stepBack nextExecution=5 timer=20"}, 9, "reads timer=20"),
        ({"wall > stepBack": "TIME > stepBack timer=20"}, 9, "runs once, on the first tick"),
        ({"stepBack": "stepBack timer=20"}, 9, "timer has no effect on stepBack"),
        ({"wall > stepBack": "EOS > stepBack repeat=2"}, 9, "repeat has no effect"),
        ({"stepBack": "stepBack counter=1,0"}, 9, "sets no no_counters"),
        ({"stepBack": "changeResource resource=coin"}, 9, "coin is not a Resource"),
        ({"killSprite": "collectResource"}, 11, "goal is not a Resource"),
        ({"stepBack": "shieldFrom stype=coin ftype=killSprite"}, 9, "keeps nothing off"),
        ({"goal win=True": "goal"}, 16, "no win=, so this ending is a loss"),
        ({"square_size=10": "no_players=2"}, 16, "so the second loses"),
    ],
)
def test_a_word_that_will_not_do_what_it_says_is_named(edits, line, cause):
    text = MAZE
    for old, new in edits.items():
        text = text.replace(old, new, 1)
    with pytest.warns(vgdl.VGDLWarning, match=f"maze.txt, line {line}: .*{cause}") as caught:
        rules = vgdl.parse_rules(text, "maze.txt")
    assert len(caught) == 1
    assert vgdl.parse_rules(text, warn=False) == rules


def test_a_command_shows_a_warning_in_one_line(folder, capsys):
    write_maze(folder, {1: "lvl0.txt"})
    (folder / "maze.txt").write_text(MAZE.replace("Door", "Missile"))
    warnings.simplefilter("default")
    assert main("run --game maze.txt --quiet".split()) == 0
    assert re.fullmatch("edsgym: warning: maze.txt, line 3: .*still\n", capsys.readouterr().err)


def test_a_published_file_is_quiet_unless_asked_or_edited(monkeypatch):
    text = MAZE.replace("Door", "Door prob=0.5")
    monkeypatch.setattr(errata, "_published", lambda: {errata.checksum(text.splitlines())})
    vgdl.parse_rules("\ufeff" + text.replace("\n", "\r\n"))
    for changed, warn in [(text, True), (text.replace("30", "31"), None)]:
        with pytest.warns(vgdl.VGDLWarning, match="prob has no effect"):
            vgdl.parse_rules(changed, warn=warn)


@pytest.mark.parametrize("colour", sorted(set(vocabulary.COLOURS) - {"RANDOM"}))
def test_each_accepted_colour_is_drawn(colour):
    def frame(sprite, words):
        painted = game(f"a > {sprite} {words}", mapping="a > a")
        return render.Painter(painted).frame(painted.start(level("aA")), status=False).tobytes()

    assert any(frame(each, f"color={colour}") != frame(each, "") for each in ("Door", "Passive"))


def test_a_parent_of_resources_is_no_stock():
    rule, mapping = "stuff avatar > collectResource", "o > ore; f > fuel"
    nested = game("stuff > Resource; +ore >; +fuel >", rule, mapping)
    grouped = game("stuff >; +ore > Resource; +fuel > Resource", rule, mapping)
    states = [play(each.start(level("Aof")), "R") for each in (nested, grouped)]
    assert states[0].players[0].resources == {"ore": 1, "fuel": 0}
    frames = [render.Painter(state.game).frame(state) for state in states]
    assert frames[0].shape == frames[1].shape
    assert (
        "stuff held"
        not in gym.make("eds/VGDL-v0", game=nested, level=level("Aof")).unwrapped.plane_names
    )


@pytest.mark.parametrize("name", ["Gemrush", "Shootout"])
def test_a_page_tells_how_a_game_without_points_ends(name):
    state = games.load(name).start()
    while not state.over:
        state.step(vgdl.Action.NIL, vgdl.Action.NIL)
    assert [(each.score, each.outcome) for each in state.players] == [(0, "loss")] * 2
    assert "At 0 to 0, both lose" in state.game.description
