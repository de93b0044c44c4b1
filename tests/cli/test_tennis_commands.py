"""`edsgym run`, `tournament` and `report`."""

import itertools
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from paths import SAVED

from edsgym import tournament
from edsgym.agents import cases
from edsgym.cli import main
from edsgym.envs.tennis import Style
from edsgym.envs.tennis.venue import TennisVenue
from edsgym.render import tennis


def test_run_plays_a_saved_avatar_against_a_style(tmp_path, capsys):
    cases.save(cases.watch("Attacker", episodes=1), path := tmp_path / "me.cases")
    assert main(["run", "tennis", "--agent", str(path), "--level", "net rusher", "--quiet"]) == 0
    assert f"Tennis, opponent NetRusher, {path}, episode 1: " in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Tennis", "--level", "grindr"], "did you mean 'Grinder'"),
        (["Tennis", "--level", "4"], "unknown style '4'"),
        (["Tennis", "--agent", "nowhere.cases"], "nowhere.cases"),
        (["Aliens", "--agent", "CaseBased"], "plays only tennis"),
    ],
)
def test_mistakes_are_named(arguments, cause, capsys):
    assert main(["run", "--quiet", *arguments]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.slow
def test_a_tournament_replays_and_its_report_has_shot_maps(tmp_path):
    avatar = cases.CaseBased(cases.watch("Grinder", episodes=1), beta=1)
    entrants = ["Random", "Attacker", avatar]
    results = tournament.run(tmp_path, entrants, "Tennis", levels=[0, 2], workers=1, progress=False)
    assert {row.level for row in results.rows} == {"Grinder", "NetRusher"}
    assert not any(bucket.values_against for bucket in avatar.cases.buckets.values())
    for row in results.rows:
        won, lost = list(results.replay(*row.key))[-1].points_won
        assert (won - lost, row.error) == (row.score, "")
    assert len(results.measures("Tennis")["Attacker"][0]["shots"]) > 50
    assert "Where each agent hit from" in results.report().read_text()


def test_a_tournament_saved_by_the_first_release_replays():
    results = tournament.load(SAVED / "tournament-tennis-1")
    [row] = results.rows
    assert list(results.replay(*row.key))[-1].score.games == (2, 6)


def test_the_frames_of_a_replay_end_where_the_episode_did():
    venue, setup = TennisVenue(), {"opponent": "Attacker", "episode": "game"}
    env, moves = gym.make("eds/Tennis-v0", **setup).unwrapped, []
    observation, player = env.reset(seed=3)[0], Style("NetRusher", 0)
    while not env.state.over:
        moves.append(player.act(observation))
        observation = env.step(moves[-1])[0]
    *_, last = venue.frames(setup, 3, moves)
    names = ["Agent", "Attacker"]
    call = tennis.call(env.state.last_point, names)
    np.testing.assert_array_equal(last, tennis.frame(env.state, names, banner=call))
    assert len(list(itertools.islice(venue.frames(setup, 3, moves[:2]), 99))) < 99


def test_tennis_loads_only_when_it_is_used():
    program = (
        "import sys, edsgym.agents; "
        "assert not {'pettingzoo', 'edsgym.envs.tennis'} & set(sys.modules); "
        "edsgym.envs.tennis.env().reset()"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
