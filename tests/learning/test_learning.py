"""The trainer, search with a user's own model, and the benchmark."""

import gymnasium as gym
import numpy as np
import pandas as pd
import pytest
from worlds import WORLDS, every_world, single

import edsgym
from edsgym import agents, vgdl
from edsgym._core.network.inference import Experience, add_advantages
from edsgym.cli import main
from edsgym.envs.single import GameEnv
from edsgym.players import adapt

torch = pytest.importorskip("torch")

from edsgym import learning  # noqa: E402
from edsgym.learning.lessons import Student, give_lesson  # noqa: E402
from edsgym.learning.samples import Samples  # noqa: E402

SMALL = learning.Config(widths=(32, 32), envs=8, rollout=16, minibatch=64)
CORRIDOR = vgdl.parse_level("wwwwwwwww\nwg..A..kw\nwwwwwwwww")


def trainer(game, **keywords):
    return learning.Trainer(game, **{"config": SMALL, "progress": False, "workers": 1} | keywords)


def game_of(world):
    game = single(world).unwrapped.game
    return game.varied(outcome_reward=0) if "outcome_reward" in game.settings else game


def wins(player, game, episodes=20, most=2001, **settings):
    env = gym.make(f"eds/{game}-v0", **settings)
    agent, won = agents.make(player, env, seed=0), 0
    for seed in range(episodes):
        _, info = env.reset(seed=seed)
        while "outcome" not in info and info["tick"] < most:
            *_, info = env.step(agent.predict(None)[0])
        won += info["is_success"]
    return won


def samples_of(training, steps=12):
    """Along a game that the network plays, with its compiled chances and values."""
    game, network = training.game, training.network()
    evaluator = network.evaluator(game)
    env = edsgym.envs.single.GameEnv(game)
    experience, judged = Experience(evaluator), []

    def choose(model, share):
        judged.append(evaluator.judge(model))
        return experience.choose(model)

    env.reset(seed=0)
    while len(judged) < steps and not env.state.outcomes[0]:
        env.step(game.engine_part.react(env.state, 0, choose))
    return Samples.of(experience, training.encoder.size, training.actions), judged


@pytest.mark.slow
@every_world
def test_every_world_trains_and_the_compiled_network_gives_torchs_output(world):
    training = trainer(game_of(world), timesteps=400)
    training.run()
    assert 400 <= training.steps < 700
    samples, judged = samples_of(training)
    logits, values = training.module(samples.inputs)
    chances = logits.masked_fill(torch.tensor(~samples.legal), -np.inf).softmax(1)
    assert values.tolist() == pytest.approx([value for _, value in judged], abs=1e-5)
    for row, (own, _) in zip(chances, judged, strict=True):
        assert row[list(own)].tolist() == pytest.approx(list(own.values()), abs=1e-5)


def test_advantages_are_generalised_estimates_that_stop_at_an_episodes_end():
    training = trainer("Aliens", timesteps=128)
    network, model = training.run(), training.game.sample.copy()
    experience = Experience(evaluator := network.evaluator(training.game))
    for gain, outcome in [(3, None), (0, "loss"), (-1, None)]:
        experience.choose(model)
        experience.pay(gain, outcome)
    experience.close(model)
    value, discount = evaluator.judge(model)[1], network.discount
    errors = np.array([np.log(4), 0, -np.log(2)]) * network.score_weight + [0, -1, 0]
    errors += discount * value * np.array([1, 0, 1]) - value
    errors[0] += discount * 0.5 * errors[1]
    records = Samples.of(experience, training.encoder.size, 6).records
    for share in (0.25, 0.75):
        add_advantages(records, discount, 0.5, network.score_weight, share)
    assert records["advantage"] == pytest.approx(errors, abs=1e-5)


@pytest.mark.slow
def test_reinforcement_learns_a_way_that_chance_seldom_takes():
    training = trainer("Bait", level=CORRIDOR, timesteps=20_000)
    assert wins(training.network(), "Bait", most=30, level=CORRIDOR) < 5
    assert wins(training.run(), "Bait", most=30, level=CORRIDOR) == 20


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_a_teacher_shows_what_reinforcement_does_not_find(workers):
    settings = {"level": 2, "timesteps": 120_000, "workers": workers, "config": learning.Config()}
    taught = trainer("Bait", teacher="Council", **settings | {"config": SMALL}).run()
    assert wins(taught, "Bait", most=200, level=2) >= 15
    assert wins(trainer("Bait", **settings).run(), "Bait", 5, most=200, level=2) == 0


def test_every_level_gets_whole_lessons_and_short_ones():
    training, levels, found = trainer("Crossfire"), [], set()
    student = Student(training.network(), training.encoder, 10, lambda s: bool(levels.append(s)))
    for seed in range(150):
        lesson = give_lesson(GameEnv(training.game), student, adapt("Random"), seed, lambda: False)
        found.add((levels[-1].level_name, lesson.whole))
    assert len(found) == 5 * 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("world", "teacher"),
    [("territory", "Swarm"), ("connect four", "MCTS"), ("grid for two", "OLETS")]
    + [(world, "search") for world in ("grid", "tennis")],
)
def test_any_player_and_the_networks_own_search_can_teach(world, teacher):
    game = game_of(world)
    config = learning.Config(widths=(32,), envs=4, teacher_share=1)
    runs = []
    for _ in range(2):
        settings = {"teacher": teacher, "teacher_steps": 20, "config": config, "workers": 2}
        training = trainer(game, timesteps=6000, seed=2, **settings)
        runs.append(repr(training.run()))
    labels = training.teacher.labels
    assert labels.legal[np.arange(labels.size), labels.records["action"]].all()
    assert runs[0] == runs[1]


def test_a_seed_repeats_a_run_and_leaves_torch_as_it_was():
    before = torch.get_rng_state(), torch.get_num_threads(), torch.backends.mkldnn.enabled
    runs = [repr(trainer("Shootout", timesteps=600, seed=seed).run()) for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]
    assert (torch.get_rng_state() == before[0]).all()
    assert (torch.get_num_threads(), torch.backends.mkldnn.enabled) == before[1:]


@pytest.mark.slow
def test_self_play_keeps_a_pool_and_beats_random_play():
    training = trainer("Territory", turns=10, timesteps=30_000)
    network = training.run()
    assert len(set(map(repr, training.pool))) == SMALL.pool
    assert wins(network, "Territory", turns=10, opponent="random") >= 18


def test_a_given_opponent_is_played_and_all_levels_are_the_default():
    seats = set()

    class Idler:
        def act(self, state, player):
            seats.add((player, state.level_name))
            return 0

    trainer("Gemrush", opponent=Idler(), timesteps=100, config=learning.Config(envs=64)).run()
    assert seats == {(seat, level) for seat in range(2) for level in range(5)}


@pytest.mark.slow
def test_the_command_resumes_after_ctrl_c_and_keeps_every_run(tmp_path, monkeypatch, capsys):
    events = pytest.importorskip("tensorboard.backend.event_processing.event_accumulator")
    command = f"train Bait --timesteps 40000 --teacher Council --workers 1 --out {tmp_path}/b.net"
    iterate, seen = learning.Trainer._iterate, []

    def interrupted(self):
        seen.append((self.steps, repr(self.network()), self.teacher.labels))
        if len(seen) == 3:
            raise KeyboardInterrupt
        return iterate(self)

    monkeypatch.setattr(learning.Trainer, "_iterate", interrupted)
    assert main(command.split()) == 130
    assert "the same command resumes" in capsys.readouterr().err
    assert main(command.split()) == 0
    assert seen[2][:2] == seen[3][:2]
    assert (seen[2][2].inputs != seen[3][2].inputs).nnz == 0
    run = tmp_path / "b.runs" / "1"
    curve = pd.read_csv(run / "curve.csv")
    assert curve.steps.is_monotonic_increasing
    assert curve.steps.iloc[-1] >= 40_000 > seen[2][0] >= curve.steps[0]
    logged = events.EventAccumulator(str(run)).Reload().Scalars("entropy")
    assert [each.step for each in logged] == curve.steps.tolist()
    assert (run / "curve.png").exists()
    assert not list(run.glob("checkpoint*"))

    monkeypatch.undo()
    first = (tmp_path / "b.net").read_bytes()
    again = f"train Bait --timesteps 1 --init {tmp_path}/b.net --out {tmp_path}/b.net --quiet"
    assert main(again.split()) == 0
    assert (run / "b.net").read_bytes() == first != (tmp_path / "b.net").read_bytes()


def test_a_file_from_elsewhere_is_not_lost(tmp_path):
    (tmp_path / "a.net").write_bytes(b"someone's")
    trainer("Bait", timesteps=1, out=tmp_path / "a.net").run()
    assert (tmp_path / "a.runs" / "1" / "replaced-a.net").read_bytes() == b"someone's"


def test_a_run_goes_on_from_a_network():
    network = trainer("Aliens", radius=2, timesteps=300).run()
    training = trainer("Aliens", init=network, timesteps=1, config=learning.Config())
    assert repr(training.network()) == repr(network)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"seconds": 1, "timesteps": 1}, "either"),
        ({"seconds": float("nan")}, "above zero"),
        ({"timesteps": 0}, "from 1 up"),
        ({"device": "abacus"}, "cannot use the device"),
        ({"opponent": "MCTS"}, "no opponent"),
        ({"teacher": "Counsel"}, "Council"),
        ({"out": "Bait.txt"}, r"ends in \.net"),
        ({"radius": 65}, "radius"),
    ],
)
def test_a_mistake_shows_before_any_training(keywords, message):
    with pytest.raises(ValueError, match=message):
        trainer("Bait", **keywords)


class Blank(torch.nn.Module):
    def __init__(self, actions):
        super().__init__()
        self.actions, self.batches = actions, []

    def forward(self, observations):
        first = observations["indices"] if isinstance(observations, dict) else observations
        self.batches.append(len(first))
        return torch.zeros(len(first), self.actions), torch.zeros(len(first), 1)


@pytest.mark.parametrize("observation", ["planes", "sparse"])
def test_a_users_model_guides_a_search_in_batches(observation):
    level = vgdl.parse_level("wwwww\nwgAkw\nwwwww")
    envs = gym.make_vec("eds/Bait-v0", 6, level=level, observation=observation, outcome_reward=1)
    search = agents.BatchedPUCT(model := Blank(5), envs, steps=300, discount=0.8, seed=0)
    observations, _ = envs.reset(seed=0)
    for _ in range(3):
        observations, *_, infos = envs.step(search.predict(observations)[0])
    assert infos["is_success"].all()
    assert max(model.batches) == 6
    assert search.predict(observations)[0].shape == (6,)


def test_that_search_follows_the_models_priors_in_the_games_own_actions():
    env = gym.make("eds/Aliens-v0")
    observation, _ = env.reset(seed=0)
    for action in range(4):

        def model(seen, action=action):
            return 30 * torch.eye(4)[[action]], torch.zeros(1)

        assert agents.BatchedPUCT(model, env, steps=2, seed=0).predict(observation)[0] == action


@pytest.mark.parametrize("world", ["discrete tennis", "connect four", "grid for two", "auction"])
def test_that_search_takes_other_worlds_and_a_stable_baselines3_model(world):
    sb3 = pytest.importorskip("stable_baselines3")
    envs = edsgym.sb3.make_vec_env(WORLDS[world][0], 3, 0, **WORLDS[world][1])
    search = agents.BatchedPUCT(edsgym.sb3.tuned(sb3.PPO, envs), envs, steps=5, seed=0)
    observations = envs.reset()
    for _ in range(4):
        actions = search.predict(observations)[0]
        assert all(
            mask[n] for mask, n in zip(envs.env_method("action_masks"), actions, strict=True)
        )
        observations = envs.step(actions)[0]


def test_that_search_names_what_is_wrong():
    env = gym.make("eds/Bait-v0")
    observation, _ = env.reset(seed=0)
    with pytest.raises(ValueError, match=r"logits of shape \(1, 5\)"):
        agents.BatchedPUCT(Blank(4), env).predict(observation)
    with pytest.raises(TypeError, match="a pair"):
        agents.BatchedPUCT(torch.nn.Flatten(), env).predict(observation)
    with pytest.raises(ValueError, match="Discrete"):
        agents.BatchedPUCT(Blank(4), gym.make("eds/Territory-v0"))
    flat = gym.wrappers.FlattenObservation(env)
    with pytest.raises(ValueError, match="a wrapper changes"):
        agents.BatchedPUCT(Blank(5), flat).predict(flat.reset()[0])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["PPO", "A2C", "DQN"])
def test_the_recipe_trains_and_its_model_plays_from_a_file(name, tmp_path):
    algorithm = getattr(pytest.importorskip("stable_baselines3"), name)
    level = vgdl.parse_level("wwwww\nwgAkw\nwwwww")
    settings = {"level": level, "observation": "sparse", "radius": 2, "outcome_reward": 5}
    envs = edsgym.sb3.make_vec_env("eds/Bait-v0", 32, 0, **settings)
    sooner = {"train_freq": 1, "learning_starts": 1000, "target_update_interval": 500}
    model = edsgym.sb3.tuned(algorithm, envs, seed=0, **sooner if name == "DQN" else {})
    model.learn(20_000 if name == "DQN" else 40_000).save(tmp_path / "model.zip")
    assert wins(algorithm.load(tmp_path / "model.zip"), "Bait", most=6, level=level) >= 15
    assert wins("Random", "Bait", most=6, level=level) < 5


def test_the_sparse_extractor_equals_a_dense_layer_on_the_planes():
    pytest.importorskip("stable_baselines3")
    env, planes = (gym.make("eds/Zelda-v0", observation=n, radius=3) for n in ("sparse", "planes"))
    extractor = edsgym.sb3.SparseExtractor(env.observation_space)
    seen = {key: torch.tensor(part[None]).float() for key, part in env.reset(seed=0)[0].items()}
    flat = torch.tensor(planes.reset(seed=0)[0]).float().flatten()[: extractor.marks - 1]
    expected = torch.layer_norm(flat @ extractor.embedding.weight[1:], [64]).relu()
    torch.testing.assert_close(extractor(seen)[0], expected)
