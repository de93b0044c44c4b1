"""What can enter a tournament, and with which settings."""

import random

import gymnasium as gym
import numpy as np
import pytest
from paths import script
from studies import Always, play

from edsgym import tournament
from edsgym.cli import main


@pytest.mark.slow
def test_entrants_have_their_own_budgets_players_and_levels(tmp_path):
    entrants = {
        "small": tournament.Entrant("OLETS", steps=7),
        "each": {"hungrybirds": Always(1), "Crossfire": Always(2)},
    }
    games = ["Hungrybirds", "Crossfire"]
    results = play(tmp_path, entrants, games, levels={"Hungrybirds": [1, 2], "crossfire": 3})
    assert {row[1:3] for row in results.rows} == {
        ("Hungrybirds", "1"), ("Hungrybirds", "2"), ("Crossfire", "3"),
    }  # fmt: skip
    assert results.opinions("small", "Crossfire", 3)[0].steps == 7
    assert results.opinions("each", "Crossfire", 3)[0].action == 2
    entrants["each"]["hungrybirds"] = Always(4)
    play(tmp_path, entrants, "Hungrybirds", levels=[1, 2])
    assert {row.game for row in tournament.load(tmp_path / "earlier/1").rows} == {"Hungrybirds"}
    with pytest.raises(ValueError, match="but none for Bait"):
        play(tmp_path, entrants, "Bait")


@pytest.mark.slow
def test_the_command_takes_any_agent(tmp_path, capsys):
    file = script(
        tmp_path, "class Go:\n def __init__(s, n=1): s.n = n\n def __call__(s, v, b): return s.n"
    )
    typed = ["mcts(wmh, depth=3)", "solver", "bestfour:published", "OLETS@7", "Quick=RS@0.05ms"]
    typed += [f"up={file}:Go", f"left={file}:Go(n=2)"]
    command = f"tournament --out {tmp_path} --games Hungrybirds Crossfire --steps 20 --workers 1"
    assert main([*command.split(), "--levels", "0", "crossfire=1,2", "--agents", *typed]) == 0
    results = tournament.load(tmp_path)
    assert {name: each["Crossfire"] for name, each in results.settings["budgets"].items()} == {
        "MCTS(WMH, depth=3)": "20 steps", "Solver": "20 steps", "BestFour:published": "20 steps",
        "OLETS@7": "7 steps", "Quick": "0.05 ms", "up": "20 steps", "left": "20 steps",
    }  # fmt: skip
    assert len(results.rows) == 7 * 3
    assert all(row.finished for row in results.rows)
    assert results.opinions("left", "Crossfire", 2)[0].action == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("MCTS(depth=__import__('os').getpid())", "unknown name '__import__'"),
        ("MCTS(depth=MCTS.mro)", "not a Python Attribute"),
        ("MCTS(depth=2**10)", "not a Python BinOp"),
        ("MCTS(dpth=2)", "'dpth' (it takes heuristic, depth, "),
        ("MCTS(depth=0)", "depth must be a whole number"),
        ("MCTS(depth=2", "cannot read the agent"),
        ("MCTS(" + "[" * 500 + "]" * 500 + ")", "cannot read the agent"),
        ("MCTS(" + " " * 5000 + ")", "at most 2,000 characters"),
        ("WMH", "only a part of an agent"),
        ("Council:published", "unknown agent of the paper"),
        ("MCTS@0", "steps must be a whole number above zero"),
        ("MCTS@40s", "a budget is written as @500"),
        ("Ensemble(OLETS, Seeker)", "give the voices as a list"),
        ("mine.py", "name the agent in the file too"),
        ("absent.zip", "there is no model"),
    ],
    ids=lambda value: value[:30],
)
def test_settings_are_parsed_and_a_mistake_is_named(text, cause, capsys):
    assert main(["run", "Bait", "--agent", text]) == 1
    assert cause in capsys.readouterr().err


def test_a_saved_name_never_runs_a_file(tmp_path):
    file = script(tmp_path, f"open({str(tmp_path / 'ran')!r}, 'w')\nvoice = None")
    play(tmp_path / "out", "OSLA")
    path = tmp_path / "out" / "settings.json"
    path.write_text(path.read_text().replace('"recipe": "OSLA"', f'"recipe": "{file}:voice"'))
    with pytest.raises(ValueError, match="cannot make OSLA again"):
        tournament.load(tmp_path / "out").opinions("OSLA", "Hungrybirds")
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "entrants", "level"),
    [
        ("Butterflies", ["MCTS(depth=3)"], "1"),
        ("Shootout", ["OLETS@9", "Random"], "1"),
        ("Territory", ["Swarm", "Random"], "scripted"),
        ("Tennis", ["Attacker", "Trickster"], "Grinder"),
    ],
)
def test_a_rows_seed_gives_the_same_game_to_edsgym_run(tmp_path, capsys, game, entrants, level):
    levels = int(level) if level.isdecimal() else level
    results = play(tmp_path, entrants, game, levels=levels, round_robin=len(entrants) > 1)
    for row in results.rows:
        setup = results.settings["levels"][game][row.level]
        command = ["run", game, "--level", level, "--agent", row.agent, "--seed", row.seed]
        if "rival" in setup:
            command += ["--opponent", setup["rival"], "--seat", setup["seat"]]
        assert main([*map(str, command), "--steps", "20", "--quiet"]) == 0
        ending = f"{row.outcome}, score {row.score:.12g}, {row.ticks} ticks\n"
        assert capsys.readouterr().out.endswith(ending)
    if results.round_robins:
        assert set(results.ratings().index) == set(entrants)
        assert "Wins of, against" in results.report().read_text()


@pytest.mark.slow
def test_a_voice_on_the_global_generators_repeats(tmp_path):
    def voice(view, budget):
        return view.actions[(random.randrange(9) + np.random.randint(9)) % 5]

    first, second = (play(tmp_path / name, voice, "Butterflies", runs=2).rows for name in "ab")
    assert first == second


@pytest.mark.slow
def test_a_model_that_names_no_space_observes_as_in_the_usual_environment(tmp_path):
    shape = gym.make("eds/Hungrybirds-v0").observation_space.shape

    class Model:
        def predict(self, observation):
            assert observation.shape == shape
            return 0, None

    assert [row.error for row in play(tmp_path, Model(), levels=[0, 1]).rows] == ["", ""]


@pytest.mark.slow
def test_a_long_name_leaves_room_for_the_figures(tmp_path):
    long = "Ensemble([OLETS(WMH), Seeker, MCTS(depth=3, exploration=0.5)], diplomatic)"
    assert play(tmp_path, [long, "OSLA"]).report().is_file()  # Matplotlib would warn
