"""`edsgym.play` gives the same episode as an environment, a tournament and `edsgym run`."""

import random

import gymnasium as gym
import numpy as np
import pytest
from PIL import Image
from worlds import WORLDS, every_world, single

import edsgym
from edsgym import agents, tournament

pytestmark = pytest.mark.usefixtures("folder")


def played(world, players, **keywords):
    id, settings = WORLDS[world]
    return edsgym.play(id, players, **{"steps": 20} | settings | keywords)


@every_world
def test_each_state_follows_from_the_one_before_and_a_seed_repeats_them(world):
    count = single(world).unwrapped.game.players
    episode, again, other = (played(world, ["RS"] * count, seed=seed) for seed in (3, 3, 4))
    assert len(episode.states) == len(episode.actions) + 1 == len(episode.opinions) + 1
    for state, actions, following in zip(
        episode.states, episode.actions, episode.states[1:], strict=False
    ):
        assert isinstance(state, edsgym.State)
        (stepped := state.copy()).apply(*actions)
        assert stepped == following
    assert all(opinion.voice for opinions in episode.opinions for opinion in opinions)
    assert episode.states[-1].over
    assert set(episode.outcomes) <= {"win", "loss", "draw"}
    assert episode.scores == tuple(episode.states[-1].scores)
    assert episode.states == again.states != other.states


@every_world
def test_it_is_the_episode_of_an_environment_with_that_seed(world):
    env = single(world)
    agent = agents.make("OLETS", env, steps=20, seed=5)
    (observation, info), states = env.reset(seed=5), []
    while "outcome" not in info:
        states.append(env.unwrapped.state.copy())
        observation, *_, info = env.step(agent.predict(observation)[0])
    episode = played(world, "OLETS", seed=5)
    assert [each.key() for each in episode.states_of(0)[:-1]] == [each.key() for each in states]
    assert episode.outcomes[0] == info["outcome"]


def test_a_tournaments_game_is_the_same_episode():
    entrants = ["Council", "MCTS@50"]
    results = tournament.run("out", entrants, "Shootout", levels=1, steps=100, workers=0)
    key = "Council", "Shootout", "1 seat 0 v MCTS@50"
    recorded = results.episode(*key)
    episode = edsgym.play("Shootout", entrants, seed=results.row(*key).seed, level=1, steps=100)
    assert (recorded.states, recorded.actions) == (episode.states, episode.actions)
    assert recorded.opinions_of(0) == episode.opinions_of(0)
    assert recorded.players == ("Council", "MCTS@50")
    assert max(each.steps for each in episode.opinions_of(1)) == 50
    assert all(
        opinion.action is move
        for (opinion, _), (move, _) in zip(episode.opinions, episode.actions, strict=True)
    )


def test_a_game_whose_opinions_are_lost_still_gives_its_episode():
    network = tournament.run("out", "OSLA", "Bait", levels=0, workers=0)
    network.settings["players"]["OSLA"]["Bait"]["recipe"] = None
    assert set(network.episode("OSLA", "Bait").opinions) == {(None,)}
    assert network.episode("OSLA", "Bait", player="OSLA").opinions[0][0].voice == "OSLA Distance"


def test_the_defaults_are_the_worlds_own():
    assert edsgym.play("Bait", steps=50).players == ("Council",)
    assert edsgym.play("Tennis", [None, "net rusher"]).players == ("Grinder", "NetRusher")
    episode = edsgym.play("Territory", ["Swarm", "Random", None, "Random"], turns=4, steps=5)
    assert episode.players == ("Swarm", "Random 1", "Scripted", "Random 3")
    assert len({edsgym.play("Bait", "Random").seed for _ in range(3)}) == 3
    assert "Swarm: " in repr(episode)


def test_one_player_takes_an_opponent_and_a_seat_and_an_agent_keeps_its_budget():
    agent = agents.make("MCTS", gym.make("eds/Shootout-v0"), steps=30)
    episode = edsgym.play("Shootout", agent, opponent="OLETS@9", player=1)
    assert episode.players == ("OLETS@9", "MCTS Score")
    assert max(each.steps for each in episode.opinions_of(1)) == 30
    with pytest.raises(ValueError, match="either a player for each seat"):
        edsgym.play("Shootout", ["MCTS", "MCTS"], opponent="OLETS")


class Counter:
    def __init__(self):
        self.seats = set()

    def act(self, state, player):
        self.seats.add(player)
        return random.choice(state.legal_actions(player))


def test_a_given_object_plays_itself_in_one_seat_and_global_generators_repeat():
    script = Counter()
    episodes = [played("connect four", [script, script], seed=1) for _ in range(2)]
    assert script.seats == {0}
    assert episodes[0].actions == episodes[1].actions


def test_rivals_in_several_seats_do_not_mirror_each_other():
    results = tournament.run("out", "Random", "tests/Auction-v0", workers=0)
    bids = np.array([n for n in results.episode(*results.rows[0].key).actions if len(n) == 3])
    assert (bids[:, 1] != bids[:, 2]).any()


def test_an_id_gives_its_opponent_and_seat(monkeypatch, capsys):
    from edsgym.cli import main

    monkeypatch.setitem(gym.registry, "own/Duel-v0", gym.spec("eds/Bait-v0"))  # for its removal
    edsgym.register("own/Duel-v0", "eds/Shootout-v0", opponent="OSLA", player=1)
    assert edsgym.play("own/Duel-v0", "Random").players == ("OSLA", "Random")
    assert main("run own/Duel-v0 --agent Random --quiet".split()) == 0
    assert "seat 1 v OSLA" in capsys.readouterr().out


def test_a_tournament_plays_the_length_of_tennis_that_was_asked_for():
    game = edsgym.make_game("Tennis", episode="point")
    results = tournament.run("out", "Attacker", game, levels="Grinder", workers=0)
    assert abs(results.rows[0].score) == 1


def test_it_is_drawn_and_mistakes_are_named():
    episode = edsgym.play("Aliens", "Random", seed=0)
    episode.save("a.gif")
    with Image.open("a.gif") as gif:
        assert gif.n_frames == len(episode.states)
    with pytest.raises(ValueError, match=r"ends in \.html or \.gif"):
        episode.save("a.txt")
    with pytest.raises(ValueError, match="seats for 2, and not for 3"):
        edsgym.play("Shootout", ["Random"] * 3)
    with pytest.raises(ValueError, match="either steps or ms"):
        edsgym.play("Bait", steps=1, ms=1)


def test_game_has_few_public_members():
    members = {*dir(edsgym.Game), *edsgym.Game.__annotations__}
    assert len([name for name in members if not name.startswith("_")]) <= 28
