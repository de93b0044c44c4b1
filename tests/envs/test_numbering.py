"""Whatever a state, a view or an opinion lists is played as itself."""

import gymnasium as gym
import numpy as np
import pytest

from edsgym import agents, tournament, vgdl
from edsgym.envs.single import GameEnv
from edsgym.vgdl import Action

# One avatar has only LEFT, RIGHT and USE, and the other only LEFT and RIGHT.
UNLIKE = """BasicGame no_players=2
    SpriteSet
        shot > Missile orientation=UP
        flak > FlakAvatar stype=shot
        cart > HorizontalAvatar
    LevelMapping
        A > flak
        B > cart
    InteractionSet
        flak EOS > stepBack
        cart EOS > stepBack
    TerminationSet
        Timeout limit=3 win=False,False
"""
FORMS = [lambda action: action, int, lambda action: np.random.default_rng(0).choice([action])]


class Nth:
    def __init__(self, place, form=int):
        self.place, self.form = place, form

    def act(self, state, player):
        return self.form(state.legal_actions(player)[self.place])


def started(game="Aliens", **settings):
    env = GameEnv(game, **settings)
    return env, env.reset(seed=0)[0]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("role", [lambda script: script, lambda script: agents.Ensemble([script])])
def test_a_scripts_legal_action_is_played_as_itself(form, shared, role):
    for place, meant in enumerate([Action.NIL, Action.LEFT, Action.RIGHT, Action.USE]):
        env, observation = started(shared=shared)
        env.step(agents.make(role(Nth(place, form)), env).predict(observation)[0])
        assert env.last_actions == [meant]


@pytest.mark.parametrize("form", FORMS)
def test_avatars_with_different_actions_each_play_their_own(form, tmp_path):
    (tmp_path / "unlike.txt").write_text(UNLIKE)
    (tmp_path / "unlike_lvl0.txt").write_text("     \n A B \n     \n")
    game = vgdl.load_game(tmp_path / "unlike.txt")
    for place, meant in [(1, [Action.LEFT, Action.LEFT]), (-1, [Action.USE, Action.RIGHT])]:
        env = gym.make("eds/VGDL-v0", game=game, opponent=Nth(place, form)).unwrapped
        observation, _ = env.reset(seed=0)
        env.step(agents.make(Nth(place, form), env).predict(observation)[0])
        assert env.last_actions == meant


def test_a_script_in_a_tournament_plays_what_it_means(tmp_path):
    class Named:
        def act(self, state, player):
            return "USE"

    settings = {"levels": [0], "workers": 0, "progress": False}
    rows = tournament.run(tmp_path, {"A": Nth(3), "B": Named()}, ["Aliens"], **settings).rows
    assert [row.error for row in rows] == ["", ""]
    assert rows[0].score > 0


def test_a_number_that_no_state_lists_is_refused():
    class Up:
        def act(self, state, player):
            return 1

    env, observation = started()
    with pytest.raises(ValueError, match="0 NIL, 2 LEFT, 4 RIGHT, 5 USE"):
        agents.make(Up(), env).predict(observation)


@pytest.mark.parametrize("place", range(4))
def test_step_takes_what_states_and_views_list(place):
    meant = [Action.NIL, Action.LEFT, Action.RIGHT, Action.USE][place]
    env, _ = started()
    for listed in (env.state.legal_actions(0), agents.View(env.state).actions):
        env.step(listed[place])
        assert env.last_actions == [meant]


class Last:
    def predict(self, observation):
        return 3, None


@pytest.mark.parametrize("player", ["MCTS", "OLETSExpSc", "Random", Last()])
def test_step_takes_an_opinions_action(player):
    env, observation = started()
    agent = agents.make(player, env, steps=50, seed=0)
    for _ in range(10):
        meant, opinion = env.actions[agent.predict(observation)[0]], agent.opinion
        observation = env.step(opinion.action)[0]
        assert env.last_actions == [meant]
        listed = [*opinion.values, *opinion.line, *(each.action for each in opinion.heard)]
        assert all(isinstance(each, Action) for each in listed)
