"""An agent's episode in an environment, with all its wrappers."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import gymnasium as gym

from edsgym.agents.agent import make, seats_of
from edsgym.checker import MOST_TICKS
from edsgym.envs.foreign import EnvGame, EnvState
from edsgym.game import Game
from edsgym.players import Policy, budget_of
from edsgym.players.network import Network
from edsgym.runner import CallbackPlayer, Runner

if TYPE_CHECKING:
    from edsgym.render import Animation

LONGEST_WATCH = 10_000  # steps, where neither the game nor the environment has a limit


def steps_of(
    agent: Any, env: gym.Env[Any, Any], seed: int | None, most: int = MOST_TICKS
) -> Iterator[None]:
    """Let anything with `predict` play an episode, pausing after the reset and each step."""
    act = _acting(agent, env, seed)
    player = CallbackPlayer(lambda now: act(now.state.observation))
    runner = Runner(EnvGame(env), [player], keeps_states=False, most_moves=most)
    for episode in runner.steps(state=EnvState(env, env.reset(seed=seed)[0])):  # noqa: B007
        yield
    if episode.stopped:
        cure = "give the environment a limit, as in gym.make(id, max_episode_steps=500)"
        raise ValueError(f"the episode has not ended in {most:,} steps; {cure}")


def _acting(agent: Any, env: gym.Env[Any, Any], seed: int | None) -> Callable[[Any], Any]:
    """A bare model needs its memory, its masks and the wrappers of its training."""
    if not hasattr(agent, "predict"):
        agent = make(agent, env, seed=seed)
    elif not hasattr(agent, "as_player"):
        try:
            seats_of(env)
        except (TypeError, ValueError):  # another project's, or one with other actions
            policy = Policy(agent)
            policy.configure(budget_of(), seed)
            policy.plays_in(env)
            has_masks = env.has_wrapper_attr("action_masks")
            masks = env.get_wrapper_attr("action_masks") if has_masks else lambda: None
            return lambda observation: policy.answer(observation, masks)
        agent = make(agent, env, seed=seed)
    return lambda observation: agent.predict(observation)[0]


def _longest(env: Any) -> int:
    """The steps after which an episode is taken to be endless."""
    while isinstance(env, gym.Wrapper):
        if isinstance(env, gym.wrappers.TimeLimit):
            return MOST_TICKS
        env = env.env
    game = getattr(env, "game", None)
    ends = isinstance(game, Game) and (game.engine_part.trusted or game.longest_episode)
    return MOST_TICKS if ends else LONGEST_WATCH


def watch(agent: Any, env: gym.Env[Any, Any], seed: int | None = None) -> "Animation":
    """One episode of anything with `predict`, as an animation that a notebook displays."""
    from edsgym.render import Animation

    if not (hasattr(agent, "predict") or isinstance(agent, Policy | Network)):
        raise TypeError(f"watch takes an agent from agents.make, or a trained model, not {agent!r}")
    if not isinstance(env, gym.Env):
        raise TypeError(f"watch takes one Gymnasium environment, not {env!r}")
    if env.render_mode != "rgb_array":
        raise ValueError('make the environment with render_mode="rgb_array" to watch it')
    frames: Iterator[Any] = (env.render() for _ in steps_of(agent, env, seed, _longest(env)))
    return Animation(frames, env.metadata.get("render_fps", 15))
