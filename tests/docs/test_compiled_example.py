"""The compiled Connect Four installs as an outsider's package, and plays as the Python one does."""

import os
import pickle
import random
import runpy
import shutil
import subprocess
import sys

import numpy as np
import pytest
from paths import ROOT

import edsgym
from edsgym import tournament

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    pytest.importorskip("Cython")
    pytest.importorskip("setuptools", "77")
    folder = tmp_path_factory.mktemp("compiled")
    source = shutil.copytree(ROOT / "examples/compiled_connect_four", folder / "source")
    install = ["install", "--no-build-isolation", "--no-deps", "--no-index", "--target"]
    command = [sys.executable, "-m", "pip", *install, folder / "site", source]
    subprocess.run(command, env=os.environ | {"CFLAGS": "-O0"}, check=True)
    return folder / "site"


@pytest.fixture
def game(site, monkeypatch):
    monkeypatch.syspath_prepend(site)
    return edsgym.make_game("compiled_connect_four:CompiledConnectFour")


def test_it_plays_as_the_example_in_python_does(game):
    position = runpy.run_path(str(ROOT / "examples/connect_four.py"))["Position"]
    rng, endings, keys = random.Random(0), set(), {}
    for episode in range(1500):
        board, expected = game.sample.copy(), position()
        while expected.movers:
            legal = expected.legal_actions(mover := expected.movers[0])
            assert list(board.legal_actions(mover)) == legal
            action = rng.choice(legal if episode % 5 else range(7))  # full columns too
            board.apply(action)
            expected.apply(action)
            for name in ("movers", "outcomes", "scores"):
                assert tuple(getattr(board, name)) == tuple(getattr(expected, name))
            assert keys.setdefault(board.key(), expected.key()) == expected.key()
        assert np.array_equal(board.observe(episode % 2), expected.observe(episode % 2))
        assert (board.tick, str(board)) == (expected.tick, str(expected))
        assert pickle.loads(pickle.dumps(board)) == board
        endings.add(board.outcomes[0])
    assert endings == {"win", "loss", "draw"}
    assert len(set(keys.values())) == len(keys)


def test_it_passes_the_check_and_a_planner_wins_it(game):
    edsgym.check_game(game)
    episodes = [edsgym.play(game, ["MCTS", "Random"], seed=seed) for seed in range(5)]
    assert [each.states[-1].outcomes[0] for each in episodes] == ["win"] * 5


def test_commands_find_it_by_its_entry_point(site, tmp_path):
    path = os.pathsep.join([str(site), *sys.path])
    words = "tournament --games CompiledConnectFour --agents MCTS --runs 2 --workers 1 --out t"
    command = [sys.executable, "-m", "edsgym", *words.split()]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}, check=True)
    assert [row.finished for row in tournament.load(tmp_path / "t").rows] == [True] * 4


def test_a_network_learns_it(game):
    pytest.importorskip("torch")
    from edsgym import learning

    network = learning.train(game, timesteps=60_000, seed=0)
    episodes = [edsgym.play(game, [network, "Random"], seed=seed) for seed in range(200)]
    assert sum(each.states[-1].outcomes[0] == "win" for each in episodes) > 135  # by chance, 111
