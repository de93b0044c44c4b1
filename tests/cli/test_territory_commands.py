"""`edsgym run`, `play`, `tournament` and `report` on Territory."""

import subprocess
import sys

import numpy as np
import pytest
from paths import SAVED
from PIL import Image
from territory_scenes import territory_env

from edsgym import tournament
from edsgym.agents.swarm import Swarm
from edsgym.cli import main
from edsgym.envs.territory import TerritoryGame
from edsgym.interactive.territory import TerritorySession
from edsgym.players import adapt

SAMPLES = SAVED / "territory-1"


@pytest.mark.slow
def test_run_plays_and_draws_every_turn(tmp_path, capsys):
    main(["run", "territory", "--level", "Idle", "--gif", str(tmp_path / "duel.gif"), "--quiet"])
    printed = capsys.readouterr().out
    assert printed.startswith("Territory, opponent idle, Swarm, episode 1: win")
    with Image.open(tmp_path / "duel.gif") as gif:
        assert gif.n_frames == int(printed.split()[-2]) + 1


@pytest.mark.parametrize("level", [0, "", "fog", "mcts", "swarm+"])
def test_a_level_that_names_no_opponent_is_explained(level):
    with pytest.raises(ValueError, match="an opponent"):
        list(TerritoryGame().match_part.setups([level]))


@pytest.mark.slow
def test_a_tournament_keeps_the_paper_s_measures_and_reports_them(tmp_path):
    entrants = [Swarm(negotiation=False), "Swarm", "Scripted"]
    levels = ["scripted", "Swarm + scripted + FOG"]
    results = tournament.run(
        tmp_path, entrants, "Territory", levels=levels, workers=1, progress=False
    )
    assert {row.level for row in results.rows} == {"scripted", "swarm+scripted+fog"}
    measures = results.measures("Territory")
    assert measures["Swarm(negotiation=False)"][0]["reconsiderations"] == 0
    assert measures["Swarm"][0]["reconsiderations"] > 0
    mirror = measures["Scripted"][0]
    assert mirror["own"] == mirror["others"]
    end = list(results.replay("Swarm", "Territory", "scripted"))[-1].players[0]
    assert measures["Swarm"][0]["own"][-1] == [end.points, end.territory, end.power]
    assert 'alt="Territory against scripted"' in results.report().read_text()


def test_a_saved_tournament_still_replays():
    results = tournament.load(SAMPLES)
    assert len(results.rows) == 4
    for row in results.rows:
        assert list(results.replay(*row.key))[-1].players[0].outcome == row.outcome
    assert np.shape(results.measures("Territory")["Swarm"][0]["own"]) == (25, 3)


@pytest.mark.slow
def test_a_person_conquers_with_a_real_mouse(display):
    same = TerritorySession(territory_env("idle").game, [adapt("Idle")])
    state = same.state
    target = next(filter(None, state.board.neighbours(state.players[0].capital)))
    spot = same.hexes.centre(target)

    def xdotool(*words):
        return subprocess.check_output(["xdotool", *map(str, words)], env=display, timeout=30)

    command = [sys.executable, "-m", "edsgym", "play", "Territory", "--level", "idle"]
    with subprocess.Popen(command, env=display, stdout=subprocess.PIPE, text=True) as game:
        try:
            window = int(xdotool("search", "--sync", "--onlyvisible", "--pid", game.pid).split()[0])
            xdotool("windowfocus", "--sync", window)
            xdotool("mousemove", "--window", window, int(spot.real), int(spot.imag))
            xdotool("sleep", 0.3, "click", 1, "key", *["space"] * 24)  # SDL drops a focusing click
            printed = game.stdout.readline()
            xdotool("key", "Escape")
            assert game.wait(60) == 0
        finally:
            game.kill()
    assert printed == f"Territory: win, score {state.cells[target].worth}, 24 ticks\n"
