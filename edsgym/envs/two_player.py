"""Any grid game for two as a PettingZoo environment."""

from collections.abc import Mapping
from typing import Any

import gymnasium as gym
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils.conversions import parallel_to_aec_wrapper
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from edsgym.envs.batching import reset_options
from edsgym.envs.exclusive import exclusive
from edsgym.envs.grid import GridEnv, Observation, OtherSide
from edsgym.envs.level_set import METADATA, Levels
from edsgym.files import StrPath
from edsgym.vgdl import Game, State

Observations = dict[str, Observation]
Infos = dict[str, dict[str, Any]]


class TwoPlayerEnv(ParallelEnv[str, Observation, Any]):
    """Both players move at once, and both stay to the end. It takes `GridEnv`'s settings."""

    metadata = METADATA | {"name": "eds_two_player_v0", "is_parallelizable": True}

    def __init__(self, game: Game | StrPath, level: Levels | None = None, **settings: Any) -> None:
        self._env = first = GridEnv(game, level, player=0, **settings)
        if first.other_side is None:
            raise ValueError(f"{first.game.name} is a game for one, which gym.make plays")
        self.game, self.actions, self.plane_names = first.game, first.actions, first.plane_names
        self.render_mode = first.render_mode
        self.possible_agents, self.agents = ["player_0", "player_1"], []
        self._sides: dict[str, GridEnv | OtherSide] = {
            "player_0": first,
            "player_1": first.other_side,
        }
        self.observation_spaces = dict.fromkeys(self._sides, first.observation_space)
        self.action_spaces = {name: gym.spaces.Discrete(len(self.actions)) for name in self._sides}

    def side(self, agent: str) -> GridEnv | OtherSide:
        """What `agents.make` takes, to play that seat."""
        if agent not in self._sides:
            raise ValueError(f"the agents are player_0 and player_1, not {agent!r}")
        return self._sides[agent]

    def observation_space(self, agent: str) -> gym.Space[Any]:
        return self.side(agent).observation_space

    def action_space(self, agent: str) -> gym.Space[Any]:
        self.side(agent)  # which checks the name
        return self.action_spaces[agent]

    @exclusive
    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """The one option is `level`. PettingZoo requires that any other is passed over."""
        level = {key: value for key, value in reset_options(options).items() if key == "level"}
        self._env.reset(seed=seed, options=level)
        return self._report()

    @exclusive
    def step(
        self, actions: dict[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        before = self._env.state.players
        if not isinstance(actions, Mapping):
            raise TypeError(f"give a dict of actions by agent, not {actions!r}")
        if actions.keys() != self._sides.keys() and self.agents:
            raise ValueError(f"give an action for player_0 and player_1, not for {list(actions)}")
        self._env.step([actions.get(name) for name in self._sides])
        state, prize = self._env.state, self._env.level_set.outcome_reward
        rewards = {
            name: now.score - then.score + {"win": prize, "loss": -prize, None: 0}[now.outcome]
            for name, now, then in zip(self._sides, state.players, before, strict=True)
        }
        observations, infos = self._report()
        terminated, truncated = dict.fromkeys(rewards, state.over), dict.fromkeys(rewards, False)
        return observations, rewards, terminated, truncated, infos

    def _report(self) -> tuple[Observations, Infos]:
        state = self._env.state
        self.agents = [] if state.over else list(self._sides)
        infos = {
            name: {"score": player.score, "tick": state.tick}
            | ({"outcome": player.outcome} if state.over else {})
            for name, player in zip(self._sides, state.players, strict=True)
        }
        return {name: side.observe() for name, side in self._sides.items()}, infos

    def clone_state(self) -> State:
        return self._env.clone_state()

    @exclusive
    def restore_state(self, saved: State) -> tuple[Observations, Infos]:
        self._env.restore_state(saved)
        return self._report()

    def render(self) -> Any:
        return self._env.render()


class _InTurn(parallel_to_aec_wrapper[str, Observation, Any]):
    """Refuses a bad action at once. Kept until the tick, it would fail every try of the other's."""

    def step(self, action: Any) -> None:
        if not self.terminations[self.agent_selection]:
            self.unwrapped.side("player_0").level_set.meaning(action)
        super().step(action)


parallel_env = TwoPlayerEnv


def env(
    game: Game | StrPath, level: Levels | None = None, **settings: Any
) -> AECEnv[str, Observation, Any]:
    """The turn-by-turn form. A tick is played once both players have chosen."""
    return OrderEnforcingWrapper(_InTurn(TwoPlayerEnv(game, level, **settings)))
