"""Compiled networks as players, which need no Torch."""

import copy
import io
import json
import pickle
import subprocess
import sys
import zipfile

import gymnasium as gym
import numpy as np
import pytest
from episodes import turns
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from networks import network_for
from paths import SAVED
from worlds import WORLDS, every_world, made, played, sampled, single, with_several_players

import edsgym
from edsgym import agents, games, tournament, vgdl
from edsgym._core.network.inference import Experience
from edsgym.agents.swarm import Scripted
from edsgym.cli import main


def inputs_of(game, model):
    encoder = game.engine_part.encoder()
    experience = Experience(network_for(game, widths=()).evaluator(encoder))
    experience.choose(model)
    *_, indices, values = experience.taken()
    indices, values = np.frombuffer(indices, np.int32), np.frombuffer(values, np.float32)
    assert 0 <= indices.min() <= indices.max() < encoder.size
    return np.bincount(indices, values, encoder.size)


def episode(agent, env, seed, most=40):
    actions, results = zip(*turns(agent, env, seed, most), strict=True)
    return [np.asarray(action).tolist() for action in actions], results[-1][4]["score"]


@pytest.mark.slow
@every_world
@pytest.mark.parametrize(
    "role",
    [
        lambda network: network,
        agents.PUCT,
        lambda network: agents.OLETS(agents.NetworkValue(network)),
        lambda network: agents.Ensemble([network, agents.OSLA()]),
    ],
    ids=["agent", "guide", "heuristic", "voice"],
)
def test_a_network_plays_in_every_role_and_a_seed_repeats_it(world, role):
    env = single(world)
    player = role(network_for(env.unwrapped.game))
    runs = [
        episode(agents.make(each, env, steps=30, seed=1), env, 0, 8)
        for each in (player, copy.deepcopy(player), pickle.loads(pickle.dumps(player)))
    ]
    assert runs[0][0]
    assert runs[0] == runs[1] == runs[2]


@pytest.mark.parametrize("name", games.BUILT_IN)
def test_the_inputs_stay_in_range_and_follow_the_game(name):
    game, rng = edsgym.make_game(name), np.random.default_rng(0)
    state, seen = game.new_state(rng, level=2), set()
    while state.tick < 60 and not state.over:
        if state.tick % 15 == 0:
            seen.add(inputs_of(game, game.forward_model(state, game.players - 1)).tobytes())
        state.apply(*rng.integers(6, size=game.players))
    seen.add(inputs_of(game, game.forward_model(state, 0)).tobytes())
    assert len(seen) > 1


def test_the_inputs_show_no_invisible_sprite():
    rules = """BasicGame
  SpriteSet
    trap > Immovable invisible=True
    coin > Immovable
  LevelMapping
    t > trap
    c > coin
  InteractionSet
    avatar trap > killSprite
    coin avatar > killSprite
  TerminationSet
    SpriteCounter stype=avatar win=False"""
    source = vgdl.Game(vgdl.parse_rules(rules))
    found = []
    for rows in ("Atc ", "A ct", "A tc"):
        game = edsgym.make_game(source, level=vgdl.parse_level(f"w{rows}w"))
        found.append(inputs_of(game, game.sample.copy()).tolist())
    assert found[0] == found[1] != found[2]


def test_in_territory_the_inputs_show_no_other_players_orders():
    game, found = edsgym.make_game("Territory"), []
    for order in (0, 16, 20):
        model = game.forward_model(game.sample, 0)
        own = []
        for _ in model.entries:
            own.append(inputs_of(game, model).tolist())
            model.step(order)
        found.append((own[1], inputs_of(game, model).tolist()))
    assert len({tuple(own) for own, _ in found}) > 1
    assert found[0][1] == found[1][1] == found[2][1]


def test_the_outputs_are_those_of_dense_layers():
    game = edsgym.make_game("Aliens")
    network, model = network_for(game, widths=(70, 32, 5)), game.sample.copy()
    hidden = inputs_of(game, model)
    for number, (weights, biases) in enumerate(network.layers):
        hidden = (np.maximum(hidden, 0) if number else hidden) @ weights + biases
    chances, value = network.evaluator(game).judge(model)
    expected = np.exp(hidden[list(chances)])
    assert list(chances) == list(model.legal_actions(0))
    assert list(chances.values()) == pytest.approx(expected / expected.sum(), rel=1e-4)
    assert value == pytest.approx(hidden[-1], rel=1e-4)


def test_actions_are_drawn_by_their_chances_unless_it_is_deterministic():
    game = edsgym.make_game("Zelda")
    network, model = network_for(game, scale=0.25), game.sample.copy()
    chances, encoder = network.evaluator(game).judge(model)[0], game.engine_part.encoder()
    drawn = [network.evaluator(encoder, seed).act(model) for seed in range(4000)]
    assert np.bincount(drawn) / 4000 == pytest.approx(list(chances.values()), abs=0.03)
    greedy = network_for(game, scale=0.25, deterministic=True)
    assert {greedy.evaluator(encoder, n).act(model) for n in range(20)} == {
        max(chances, key=chances.get)
    }


@pytest.mark.parametrize("name", ["Bait", "Zelda"])
def test_search_finds_a_win_that_a_blank_network_cannot_see(name):
    rows = {"Bait": "wwwwww\nwgA.kw\nwwwwww", "Zelda": "wwwwww\nwgA.+w\nwwwwww"}[name]
    env = gym.make(f"eds/{name}-v0", level=vgdl.parse_level(rows))
    search = agents.make(agents.PUCT(network_for(name, scale=0)), env, steps=3000, seed=0)
    episode(search, env, 0, 12)
    assert env.unwrapped.state.outcomes == ("win",)
    assert search.opinion.steps == 3000
    assert search.opinion.line[0] == search.opinion.action


def test_search_never_sees_the_real_luck():
    env = gym.make("eds/Butterflies-v0")
    env.reset(seed=0)
    saved, opinions = env.unwrapped.clone_state(), []
    for luck in (1, 2):
        env.unwrapped.restore_state(saved.copy(luck))
        agent = agents.make(agents.PUCT(network_for("Butterflies")), env, steps=100, seed=0)
        agent.predict(None)
        opinions.append(agent.opinion)
    assert opinions[0] == opinions[1]


@with_several_players
def test_a_saved_state_holds_a_network_opponents_luck(world):
    env = single(world, opponent=network_for(single(world).unwrapped.game, scale=0.05))
    env.reset(seed=3)
    played(env, sampled(env.action_space, 1))
    saved, actions = env.unwrapped.clone_state(), sampled(env.action_space, 12, 1)
    first = played(env, actions)
    env.reset(seed=4)
    env.unwrapped.restore_state(saved)
    assert data_equivalence(tuple(first), tuple(played(env, actions)), exact=True)


KINDS = (None, "net", "swarm", "random", "idle")
BATCHES = [
    *[(f"eds/{name}-v0", {"level": [0, 1]}, one) for name in games.FOR_TWO for one in KINDS[:2]],
    ("eds/Shootout-v0", {"observation": "sparse", "radius": 2, "reward": "win"}, "net"),
    *[("eds/Territory-v0", {"turns": 9}, kind) for kind in KINDS],
    ("eds/Territory-v0", {"players": 3, "fog": True, "own_levy": True, "turns": 30}, "net"),
    ("eds/Territory-v0", {"players": 3, "turns": 40}, "swarm"),
]  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize(("id", "settings", "opponent"), BATCHES)
def test_a_compiled_batch_of_several_players_equals_sync_vector_env(
    id, settings, opponent, player, mode
):
    if opponent == "net":
        opponent = network_for(edsgym.make_game(id, players=3) if "fog" in settings else id)
    settings = settings | {"opponent": opponent, "player": player, "max_episode_steps": 42}
    native = gym.make_vec(id, 3, autoreset_mode=mode, threads=2, **settings)
    sync = gym.make_vec(id, 3, "sync", {"autoreset_mode": mode}, **settings)
    assert data_equivalence(native.reset(seed=5), sync.reset(seed=5), exact=True)
    for number, actions in enumerate(sampled(native.action_space, 90)):
        if number == 50:
            native = copy.deepcopy(native)
        assert data_equivalence(native.step(actions), sync.step(actions), exact=True)
    assert native._batch is not None


def test_each_game_of_a_batch_has_its_own_opponent_from_a_pool():
    pool = [network_for("Territory", seed) for seed in range(3)]
    envs = gym.make_vec("eds/Territory-v0", 3)
    envs.set_attr("opponent", pool)
    envs.reset(seed=[0, 0, 0])
    scores = [envs.step(np.zeros((3, 8), int))[4]["score"] for _ in range(24)][-1]
    for network, score in zip(pool, scores, strict=True):
        env = gym.make("eds/Territory-v0", opponent=network)
        env.reset(seed=0)
        assert played(env, [[0] * 8] * 24)[-1][4]["score"] == score
    assert len(set(scores)) == 3
    assert envs._batch is not None


def test_a_batch_takes_both_players_actions_and_honours_a_subclass():
    envs, env = gym.make_vec("eds/Gemrush-v0", 1, player=1), gym.make("eds/Gemrush-v0", player=1)
    envs.reset(seed=0), env.reset(seed=0)
    for pair in np.random.default_rng(0).integers(5, size=(30, 2)):
        assert (envs.step(pair[None])[0][0] == env.step(pair)[0]).all()

    class Idler(Scripted):
        def act(self, state, player):
            return [0] * 8

    envs = gym.make_vec("eds/Territory-v0", 2, opponent=Idler())
    envs.reset(seed=0)
    assert not any(envs.step(np.zeros((2, 8), int))[4]["score"].any() for _ in range(6))


@pytest.mark.slow
def test_a_file_keeps_a_network_and_plays_without_torch(tmp_path, capsys):
    (network := network_for("Aliens")).save(path := tmp_path / "aliens.net")
    assert repr(agents.Network.load(path)) == repr(network).replace("(Network", "(aliens")
    script = f"""
import sys
from edsgym.cli import main
assert main(["run", "Aliens", "--agent", {str(path)!r}, "--quiet"]) == 0
assert "torch" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.DEVNULL)
    for text in (f"PUCT({str(path)!r})@5", f"OSLA(NetworkValue({str(path)!r}))"):
        assert main(["run", "Aliens", "--agent", text, "--quiet"]) == 0
    assert main(["run", "Bait", "--agent", str(path), "--quiet"]) == 1
    assert "aliens was not trained on Bait" in capsys.readouterr().err


def test_a_tournament_knows_a_network_by_its_weights(tmp_path):
    settings = {"games": ["Bait"], "levels": [0], "workers": 0, "progress": False, "steps": 3}
    for seed, replaced in [(0, False), (0, False), (1, True)]:
        network_for("Bait", seed).save(tmp_path / "Bait.net")
        entrants = {"A": f"{tmp_path}/{{game}}.net", "B": f"PUCT({str(tmp_path / 'Bait.net')!r})"}
        results = tournament.run(tmp_path / "games", entrants, **settings)
        assert all(row.finished for row in results.rows)
        assert (tmp_path / "games" / "earlier").exists() == replaced
    assert len(tournament.load(tmp_path / "games" / "earlier" / "1").rows) == 2


@pytest.mark.parametrize("world", ["grid", "grid for two", "territory", "tennis", "connect four"])
def test_a_file_of_format_1_means_what_it_did(world):
    """This also holds each encoder to the order of its inputs."""
    network = agents.Network.load(SAVED / "networks-1" / f"{world}.net")
    expected = json.loads((SAVED / "networks-1" / "values.json").read_text("utf-8"))
    assert values_along_a_game(world, network) == pytest.approx(expected[world], rel=1e-4)


@pytest.mark.parametrize(("name", "value"), [("Bait", 0.277021), ("Invest", 0.288615)])
def test_a_file_of_format_2_means_what_it_did(name, value):
    network = agents.Network.load(SAVED / "networks-2" / "two games.net")
    game = edsgym.make_game(name)
    assert network.objective == "score"
    assert network.score_weight == pytest.approx([0.249707, 0.145650], rel=1e-4)
    assert network.evaluator(game).judge(game.sample.copy())[1] == pytest.approx(value, rel=1e-4)


def values_along_a_game(world, network):
    env, values = single(world), []
    env.reset(seed=0)
    game, rng = env.unwrapped.game, np.random.default_rng(0)
    for _ in range(4):
        model = game.forward_model(env.unwrapped.state, 0)
        values.append(network.evaluator(game).judge(model)[1])
        draws = rng.bit_generator.random_raw(8) % 5
        played(env, [draws + 8 if world == "territory" else int(draws[0])])
    return values


def rewritten(path, **changes):
    arrays = dict(np.load(path))
    header = json.loads(bytes(arrays["header"])) | changes.pop("header", {})
    arrays |= changes | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)}
    np.savez(data := io.BytesIO(), **arrays)
    return data.getvalue()


def bomb():
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("header.npy", bytes(257 * 2**20))
    return data.getvalue()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: b"", "not a network"),
        (lambda path: path.read_bytes()[:3000], "not a network"),
        (lambda path: path.read_bytes()[:2000] + b"x" + path.read_bytes()[2001:], "CRC"),
        (lambda path: pickle.dumps(print), "not a network"),
        (lambda path: rewritten(path, weights0=np.array([print])), "allow_pickle"),
        (lambda path: rewritten(path, header={"version": 3}), "version 3"),
        (lambda path: rewritten(path, header={"format": "other"}), "did not write it"),
        (lambda path: rewritten(path, header={"layers": 10**18}), "weights3"),
        (lambda path: rewritten(path, header={"discount": "high"}), "damaged"),
        (lambda path: rewritten(path, biases1=np.zeros(3)), "does not fit"),
        (lambda path: rewritten(path, weights1=np.zeros((3, 8))), "layer 1 does not fit"),
        (lambda path: rewritten(path, biases2=np.full(17, np.nan)), "finite"),
        (lambda path: bomb(), "256 MB"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(damage, message, tmp_path):
    network_for("Tennis").save(path := tmp_path / "a.net")
    path.write_bytes(damage(path))
    with pytest.raises(ValueError, match=message):
        agents.Network.load(path)


def test_a_network_is_refused_where_it_does_not_fit():
    networks = {world: network_for(single(world).unwrapped.game) for world in WORLDS}
    for world, other in [("grid", "tennis"), ("territory", "grid"), ("auction", "connect four")]:
        env = single(world)
        observation, _ = env.reset(seed=0)
        for player in (networks[other], agents.PUCT(networks[other])):
            with pytest.raises(ValueError, match="was not trained on"):
                agents.make(player, env).predict(observation)
        game = single(other).unwrapped.game
        with pytest.raises((TypeError, ValueError)):
            networks[other].evaluator(game).act(
                env.unwrapped.game.forward_model(env.unwrapped.state, 0)
            )
    envs = made(gym.make_vec, "grid for two", 2, opponent=networks["grid"])
    envs.reset(seed=0)
    with pytest.raises(ValueError, match="was not trained on"):
        envs.step([0, 0])
