"""The commands take any world, also one from a user's file."""

import pytest
from worlds import EXAMPLE

from edsgym import tournament
from edsgym.cli import main


@pytest.mark.parametrize("name", [f"{EXAMPLE}:ConnectFour", "Shootout", "Territory", "Tennis"])
def test_the_command_takes_an_opponent_in_any_world(name, capsys):
    options = "--agent OSLA --opponent Random --seat 1 --quiet".split()
    assert main(["run", name, *options]) == 0
    assert "seat 1 v Random, OSLA, episode 1: " in capsys.readouterr().out


def test_a_world_of_ones_own_is_played_in_the_terminal(monkeypatch, capsys):
    moves = iter(["x", *"3" * 6, *"0123456" * 6])
    monkeypatch.setattr("builtins.input", lambda prompt: next(moves))
    assert main(["play", f"{EXAMPLE}:ConnectFour", "--steps", "200"]) == 0
    assert ". . . X . . ." in capsys.readouterr().out


@pytest.mark.slow
def test_a_world_in_a_file_reaches_a_tournaments_workers(tmp_path, capsys):
    name, out = f"{EXAMPLE}:ConnectFour", str(tmp_path)
    options = "--agents MCTS Random --steps 200 --workers 2 --quiet".split()
    assert main(["tournament", "--games", name, "--out", out, *options]) == 0
    results = tournament.load(tmp_path)
    assert (len(results.rows), results.ranking().index[0]) == (8, "MCTS")
    replay = ["--replay", "MCTS", "ConnectFour", "0 seat 1 v Random", "0", "--gif", f"{out}/a.gif"]
    assert main(["report", out, "--game", name, *replay]) == 0
