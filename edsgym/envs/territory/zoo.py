"""Territory for PettingZoo. An agent is a player, from when it joins until it is out."""

import copy
from collections.abc import Mapping
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.utils import seeding
from pettingzoo import ParallelEnv
from pettingzoo.utils.conversions import parallel_to_aec_wrapper
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from edsgym._core.territory.state import State
from edsgym.envs.territory.side import Observation, Side
from edsgym.envs.territory.table import RENDER_MODES, Table

Infos = dict[str, dict[str, Any]]


class TerritoryParallelEnv(ParallelEnv[str, Observation, Any]):
    metadata = {"name": "territory_v0", "render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(self, players: int = 2, **settings: Any) -> None:
        self.table = Table(players, **settings)
        self.render_mode = self.table.render_mode
        self._sides = {f"player_{n}": Side(self.table, n) for n in range(self.table.players)}
        for side in self._sides.values():  # one space for all, so seeding it covers latecomers
            side.action_space = self._sides["player_0"].action_space
        self.possible_agents = list(self._sides)
        self.agents: list[str] = []
        self.np_random = seeding.np_random()[0]

    def side(self, agent: str) -> Side:
        """The environment to give to `agents.make`, for it to play as this agent."""
        if agent not in self._sides:
            raise ValueError(
                f"the agents are player_0 to {self.possible_agents[-1]}, not {agent!r}"
            )
        return self._sides[agent]

    def observation_space(self, agent: str) -> gym.Space[Any]:
        return self.side(agent).observation_space

    def action_space(self, agent: str) -> gym.Space[Any]:
        return self.side(agent).action_space

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """Start a game. The options "map" and "seat" are read, and any others ignored."""
        if seed is not None:
            self.np_random = seeding.np_random(seed)[0]
        self.table.start(self.np_random, options or {})
        self._call_roll()
        return self._report(self.agents)

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        state = self.table.state
        if state.over:
            raise gym.error.ResetNeeded("the game is over; call reset() before the next step")
        if not isinstance(actions, Mapping):
            raise TypeError(f"actions are a dict with one for each agent, not {actions!r}")
        if missing := [agent for agent in self.agents if agent not in actions]:
            raise ValueError(f"there is no action for {', '.join(missing)}")
        rows = np.zeros((self.table.players, len(state.action_sizes)), np.int64)
        for agent, action in actions.items():
            player = self.side(agent).player
            if agent in self.agents:
                rows[player] = self.checked(agent, action)
        before = {agent: state.lead(self._sides[agent].player) for agent in self.agents}
        state.step(rows)
        self._call_roll()
        told = [agent for agent in self._sides if agent in before or agent in self.agents]
        observations, infos = self._report(told)
        rewards = {
            agent: infos[agent]["score"] - before[agent] if agent in before else 0.0
            for agent in told
        }
        terminations = {agent: agent not in self.agents for agent in told}
        return observations, rewards, terminations, dict.fromkeys(told, False), infos

    def checked(self, agent: str, action: Any) -> Any:
        try:
            return self.table.sample.check_action(action)
        except (TypeError, ValueError) as error:
            raise type(error)(f"{agent}: {error}") from None

    def _call_roll(self) -> None:
        state = self.table.state
        self.agents = [] if state.over else [self.possible_agents[n] for n in state.playing]

    def _report(self, agents: list[str]) -> tuple[dict[str, Observation], Infos]:
        return (
            {agent: self._sides[agent].observe() for agent in agents},
            {agent: self.table.info(self._sides[agent].player) for agent in agents},
        )

    def clone_state(self) -> State:
        """An exact copy of the game."""
        return self.table.state.copy()

    def restore_state(self, saved: State) -> tuple[dict[str, Observation], Infos]:
        """Go on from a copy of `saved`, and return what `reset` would."""
        self.table.restore(saved)
        self._call_roll()
        return self._report(self.agents)

    def render(self) -> Any:
        """The whole map, with no fog."""
        return self.table.render(None)

    def close(self) -> None:
        return


class _InTurns(parallel_to_aec_wrapper[str, Observation, Any]):
    """PettingZoo's own conversion, which here also refuses a malformed action as it is given."""

    env: TerritoryParallelEnv

    def step(self, action: Any) -> None:
        if not self.terminations[self.agent_selection]:
            action = self.env.checked(self.agent_selection, action)
        super().step(action)

    def side(self, agent: str) -> Side:
        return self.env.side(agent)

    def clone_state(self) -> tuple[State, dict[str, Any]]:
        """The game, with whose go it is and the orders given so far in this turn."""
        progress = {name: value for name, value in vars(self).items() if name != "env"}
        return self.env.clone_state(), copy.deepcopy(progress)

    def restore_state(self, saved: tuple[State, dict[str, Any]]) -> None:
        if not (isinstance(saved, tuple) and len(saved) == 2 and isinstance(saved[1], dict)):
            raise TypeError(f"expected what this environment's clone_state() gave, not {saved!r}")
        self.env.restore_state(saved[0])
        for name, value in copy.deepcopy(saved[1]).items():
            setattr(self, name, value)


def in_turns(parallel: TerritoryParallelEnv) -> Any:
    return OrderEnforcingWrapper(_InTurns(parallel))
