"""What the trainer plays for, its held-out levels, and one network for several games."""

import dataclasses

import gymnasium as gym
import numpy as np
import pandas as pd
import pytest

import edsgym
from edsgym import agents, games, vgdl
from edsgym.cli import main

pytest.importorskip("torch")

import torch

from edsgym import learning

SMALL = learning.Config(widths=(32, 32), envs=8, rollout=16, minibatch=64)
SPRITES = """BasicGame
  SpriteSet
    floor > Immovable
    prize > Immovable
    door > Immovable
    avatar > MovingAvatar
  LevelMapping
    p > prize
    d > door
    . > floor
"""
# The door wins with no points. The prize is worth some, and loses.
DILEMMA = (
    SPRITES
    + """  InteractionSet
    avatar wall > stepBack
    prize avatar > killSprite scoreChange={points}
    door avatar > killSprite
  TerminationSet
    SpriteCounter stype=door win=True
    SpriteCounter stype=prize win=False
"""
)
# Each coin is worth a hundredth of the prize, but their logarithms add up to more than its.
COINS = (
    SPRITES
    + """  InteractionSet
    avatar wall > stepBack
    prize avatar > killSprite scoreChange={points}00
    door avatar > killSprite scoreChange={points}
  TerminationSet
    SpriteCounter stype=prize win=True
    Timeout limit=9 win=True
"""
)
CORRIDOR = "wdwA" + "." * 30 + "pw"
WALL = "w" * len(CORRIDOR)


def trainer(game, **keywords):
    return learning.Trainer(game, **{"config": SMALL, "progress": False, "workers": 1} | keywords)


def made(rules, row, points):
    level = vgdl.parse_level("\n".join(["w" * len(row), row, "w" * len(row)]))
    return edsgym.make_game(vgdl.Game(vgdl.parse_rules(rules.format(points=points))), level=level)


def scores(game, player, episodes=10):
    return [edsgym.play(game, player, seed=seed).scores[0] for seed in range(episodes)]


@pytest.mark.parametrize("objective", ["win", "score"])
def test_ripples_in_a_networks_values_do_not_keep_its_search_from_a_far_prize(objective):
    game = made(DILEMMA, CORRIDOR, 1)
    encoder = game.engine_part.encoder()
    weights, biases = np.zeros((encoder.size, 7)), 2 * np.eye(7)[vgdl.Action.RIGHT]
    weights[:, -1], biases[-1] = np.random.default_rng(0).normal(0, 1e-3, encoder.size), 0.5
    network = agents.Network([(weights, biases)], encoder.settings, 0.9999, 3, objective=objective)
    for player in (network, agents.PUCT(network)):
        episode = edsgym.play(game, player, seed=0, steps=20, max_moves=150)
        assert episode.scores[0] == 1


def test_nor_do_they_in_a_search_with_a_users_model():
    rules = vgdl.Game(vgdl.parse_rules(DILEMMA.format(points=1)))
    env = gym.make("eds/VGDL-v0", game=rules, level=vgdl.parse_level(f"{WALL}\n{CORRIDOR}\n{WALL}"))
    right = env.unwrapped.actions.index(vgdl.Action.RIGHT)
    observation, info = env.reset(seed=0)
    ripples = torch.tensor(np.random.default_rng(0).normal(0, 1e-3, observation.size)).float()

    def model(seen):
        return 2 * torch.eye(5)[[right]], 0.5 + seen.flatten(1).float() @ ripples

    search = agents.BatchedPUCT(model, env, steps=20, discount=0.9999, seed=0)
    while "outcome" not in info and env.unwrapped.state.tick < 150:
        observation, *_, info = env.step(search.predict(observation)[0])
    assert info["score"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("points", [1, 1_000_000])
def test_the_objective_decides_between_a_win_and_points_of_any_size(points, tmp_path):
    game = made(DILEMMA, "wp.A.dw", points)
    assert scores(game, trainer(game, timesteps=8000).run()) == [0] * 10
    trainer(game, timesteps=8000, objective="score").run().save(tmp_path / "a.net")
    network = agents.Network.load(tmp_path / "a.net")
    assert network.objective == "score"
    assert scores(game, network) == scores(game, agents.PUCT(network)) == [points] * 10
    value = network.evaluator(game).judge(game.sample.copy())[1]
    assert value / network.score_weight == pytest.approx(points * network.discount, rel=0.2)


@pytest.mark.slow
@pytest.mark.parametrize("points", [10, 10_000])
def test_under_score_points_count_as_they_are(points):
    game = made(COINS, "wp..Addddddw", points)
    network = trainer(game, timesteps=30_000, objective="score").run()
    assert min(scores(game, network)) >= 100 * points


class Waiting(edsgym.State):
    """Take two points at once, or three after fifty moves."""

    def __init__(self, unit):
        self.unit, self.tick, self.movers, self.scores, self.outcomes = unit, 0, (0,), [0], (None,)

    def legal_actions(self, player):
        return [0, 1]

    def apply(self, action):
        self.tick += 1
        if (self.tick, action) == (1, 0) or self.tick == 50:
            points = self.unit * (2 if self.tick == 1 else 3)
            self.movers, self.scores, self.outcomes = (), [points], ("win",)

    def observe(self, player):
        return self.tick

    def key(self):
        return self.tick, self.movers


class Patience(edsgym.Game):
    observation_space, action_space = gym.spaces.Discrete(51), gym.spaces.Discrete(2)

    def __init__(self, unit=1):
        self.unit = unit

    def new_state(self, rng):
        return Waiting(self.unit)


@pytest.mark.slow
@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_under_score_a_users_world_is_worth_waiting_in(unit):
    config = learning.Config(envs=16, minibatch=128)
    network = trainer(Patience(unit), timesteps=60_000, objective="score", config=config).run()
    assert scores(Patience(unit), network) == [3 * unit] * 10


@pytest.mark.slow
def test_the_horizon_follows_the_length_of_the_episodes_unless_it_is_given():
    short = trainer(made(DILEMMA, "wp.A.dw", 1), timesteps=500).run()
    long = trainer("Invest", timesteps=60_000, config=dataclasses.replace(SMALL, starts=0)).run()
    assert short.discount == pytest.approx(0.985)
    assert 0.998 < long.discount < 1
    given = dataclasses.replace(SMALL, discount=0.5)
    assert trainer("Invest", timesteps=500, config=given).run().discount == 0.5


def test_held_out_levels_are_tested_and_never_trained_on(caplog):
    training = trainer("Bait", timesteps=2560, test_level=[3, 4])
    assert training.game.settings["level"] == [0, 1, 2]
    network, table = training.run(), training.curve.table
    assert table.test_win_rate.notna().tolist() == [False, True] * 10
    assert "held out" in training.curve.summary()
    assert repr(network) == repr(trainer("Bait", timesteps=2560, level=[0, 1, 2]).run())
    assert not caplog.text


@pytest.mark.parametrize(
    ("level", "test_level", "overlaps"),
    [
        ([0, 1], 1, True),
        (games.Generated(range(10**9)), games.Generated([5]), True),
        ("generated:0-9", "generated:9-10", True),
        ("generated:0-9", "generated:10-11", False),
        ("generated", 0, False),
    ],
)
def test_test_levels_that_were_also_chosen_for_training_are_pointed_out(
    level, test_level, overlaps, caplog
):
    trainer("Zelda", level=level, test_level=test_level)
    assert ("also training levels" in caplog.text) == overlaps


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "keywords"),
    [
        ("Shootout", {"test_level": 4}),
        ("Shootout", {"test_level": 4, "opponent": "Random"}),
        ("Territory", {"test_level": "scripted", "turns": 3}),
    ],
)
def test_games_for_several_are_tested_too(game, keywords):
    training = trainer(game, timesteps=1, **keywords)
    training.run()
    assert 0 <= training.curve.points[-1]["test_win_rate"] <= 1


def test_a_callback_watches_a_run_and_can_end_it(tmp_path):
    seen = []

    def watch(training):
        seen.append(training.curve.points[-1]["steps"])
        return np.int64(len(seen)) == 3

    network = trainer("Bait", timesteps=1280, callback=watch, out=tmp_path / "a.net").run()
    assert seen == [128, 256, 384]
    assert repr(agents.Network.load(tmp_path / "a.net")) == repr(network)
    trainer("Bait", timesteps=256, callback=lambda training: seen.append(0) or "text").run()
    assert len(seen) == 5


@pytest.mark.slow
def test_one_network_learns_games_that_want_opposite_moves(tmp_path):
    other = DILEMMA.replace("stype=door win=True", "stype=door win=False")
    other = other.replace("stype=prize win=False", "stype=prize win=True")
    other = other.replace("floor", "grass")  # which is all that tells the two apart
    both = [made(DILEMMA, "wp.A.dw", 1), made(other, "wp.A.dw", 1)]
    training = trainer(both, timesteps=20_000, out=tmp_path / "both.net")
    training.run()
    network = agents.Network.load(tmp_path / "both.net")
    assert [scores(game, network) for game in both] == [[0] * 10, [1] * 10]
    assert scores(both[1], agents.PUCT(network)) == [1] * 10
    assert training.curve.table.score.isna().all()
    assert training.curve.points[-1][f"{both[1].name} 2/score"] == pytest.approx(1, abs=0.1)
    with pytest.raises(ValueError, match="not trained on Zelda"):
        edsgym.play("Zelda", network)
    tuned = trainer(both[0], init=network, timesteps=1).run()
    assert scores(both[1], tuned) == [1] * 10


@pytest.mark.slow
def test_a_seed_repeats_a_run_on_two_threads():
    runs = [repr(trainer("Aliens", timesteps=3000, workers=n).run()) for n in (2, 2, 1)]
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.slow
def test_the_command_takes_several_games_and_every_setting(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    given, start = [], learning.Trainer.__init__

    def noting(self, *games, **keywords):
        given.append(keywords["config"])
        start(self, *games, **keywords)

    monkeypatch.setattr(learning.Trainer, "__init__", noting)
    command = "train Zelda Bait --timesteps 500 --objective score --test-level 4 --teacher OSLA"
    flags = "--widths 8 4 --discount 0.9 --learning-rate 0.01 --envs 4 --quiet"
    assert main([*command.split(), *flags.split()]) == 0
    assert given == [learning.Config(widths=(8, 4), discount=0.9, learning_rate=0.01, envs=4)]
    assert agents.Network.load("zelda-bait.net").discount == [0.9, 0.9]
    assert pd.read_csv("zelda-bait.runs/1/curve.csv")["Bait/test_score"].notna().any()
    assert main("run Bait --agent zelda-bait.net".split()) == 0


@pytest.mark.parametrize(
    ("game", "keywords", "message"),
    [
        ("Bait", {"objective": "points"}, '"win" or "score"'),
        ("Bait", {"objective": "score", "config": learning.Config(score_weight=1)}, "no effect"),
        ("Bait", {"test_level": range(5)}, "holds out every level"),
        ("Bait", {"test_level": []}, "empty"),
        ("Bait", {"callback": 3}, "function of the trainer"),
        ([], {}, "empty"),
        (["Bait", "Territory"], {}, "only with grid games"),
        (["Tennis", "Bait"], {}, "share a network"),
    ],
)
def test_a_mistake_shows_before_any_training(game, keywords, message):
    with pytest.raises((ValueError, TypeError), match=message):
        trainer(game, **keywords)


@pytest.mark.slow
def test_returning_to_rare_states_finds_a_win_that_chance_does_not():
    rows = ["w" * 62, "wA" + "." * 58 + "dw", "w" + "p" * 60 + "w"]
    rules = DILEMMA.format(points=0).replace("prize win=False", "prize limit=59 win=False")
    bridge = edsgym.make_game(
        vgdl.Game(vgdl.parse_rules(rules)), level=lambda rng: vgdl.parse_level("\n".join(rows))
    )

    def wins(**settings):
        config = dataclasses.replace(SMALL, envs=32, minibatch=256, novelty=0, **settings)
        network = trainer(bridge, timesteps=150_000, config=config).run()
        return sum(edsgym.play(bridge, network, seed=n).outcomes[0] == "win" for n in range(10))

    assert wins() >= 8 > 2 >= wins(starts=0)
