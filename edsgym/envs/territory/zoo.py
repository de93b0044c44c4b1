"""Territory for PettingZoo. An agent is a player, from when it joins until it is out."""

import copy
from collections.abc import Mapping
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.utils import seeding
from numpy.typing import NDArray
from pettingzoo import ParallelEnv
from pettingzoo.utils import AgentSelector
from pettingzoo.utils.conversions import parallel_to_aec_wrapper
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from edsgym._core.territory.senses import observe
from edsgym._core.territory.state import State
from edsgym.envs.exclusive import exclusive, exclusive_step
from edsgym.envs.territory.side import Observation, Side
from edsgym.envs.territory.table import RENDER_MODES, Table

Infos = dict[str, dict[str, Any]]


class TerritoryParallelEnv(ParallelEnv[str, Observation, Any]):
    metadata = {"name": "territory_v0", "render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012
    in_turns: "_InTurns | None" = None  # the AEC form that this is the `unwrapped` of

    def __init__(self, players: int = 2, **settings: Any) -> None:
        self.table = Table(players, **settings)
        self.render_mode = self.table.render_mode
        self._sides = {f"player_{n}": Side(self.table, n) for n in range(self.table.players)}
        for side in self._sides.values():  # one space for all, so seeding it covers latecomers
            side.action_space = self._sides["player_0"].action_space
        self.possible_agents = list(self._sides)
        self.agents: list[str] = []
        self.observation_spaces = {
            name: side.observation_space for name, side in self._sides.items()
        }
        self.action_spaces = {name: side.action_space for name, side in self._sides.items()}
        self.state_space = gym.spaces.Box(0, 1, _overview(self.table.sample).shape)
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

    def state(self) -> NDArray[np.float32]:
        """What every player would observe with no fog, end to end."""
        return _overview(self.table.state)

    @exclusive
    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """Start a game. The options "map" and "seat" are read, and any others ignored."""
        if seed is not None:
            self.np_random = seeding.np_random(seed)[0]
        self.table.start(self.np_random, options or {})
        self._call_roll()
        return self._report(self.agents)

    @exclusive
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

    @exclusive
    def restore_state(self, saved: State) -> tuple[dict[str, Observation], Infos]:
        """Go on from a copy of `saved`, and return what `reset` would."""
        self.table.restore(saved)
        self._call_roll()
        if self.in_turns is not None:
            self.in_turns.begin_turn(*self._report(self.agents))
        return self._report(self.agents)

    def render(self) -> Any:
        """The whole map, with no fog."""
        return self.table.render(None)

    def close(self) -> None:
        return


def _overview(state: State) -> NDArray[np.float32]:
    views = [observe(state, player, fog=False) for player in range(len(state.board.homes))]
    return np.concatenate([part.ravel() for view in views for part in view.values()])


class _InTurns(parallel_to_aec_wrapper[str, Observation, Any]):
    """PettingZoo's own conversion, which here also refuses a bad action as it is given."""

    env: TerritoryParallelEnv
    _SETTINGS = ("env", "metadata", "render_mode", "possible_agents", "state_space")

    def __init__(self, parallel: TerritoryParallelEnv) -> None:
        super().__init__(parallel)
        parallel.in_turns = self

    def observe(self, agent: str) -> Observation:
        return self._observations.get(agent) or self.side(agent).observe()

    @exclusive_step
    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if not self.terminations[agent]:
            action = self.env.checked(agent, action)
        elif action is not None:
            raise ValueError(f"the game is over for {agent}, so its only action is None")
        super().step(action)

    def side(self, agent: str) -> Side:
        return self.env.side(agent)

    def begin_turn(self, observations: dict[str, Observation], infos: Infos) -> None:
        """What `reset` sets up, for a restored game."""
        self._observations, self.infos, self.agents = observations, infos, list(observations)
        self._actions = dict.fromkeys(self.agents)
        self._agent_selector = AgentSelector(self.agents[:] or self.possible_agents)
        self.agent_selection = self._agent_selector.reset()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self._skip_agent_selection = None  # type: ignore[assignment]

    def clone_state(self) -> tuple[State, dict[str, Any]]:
        """The game, with whose go it is and the orders given so far in this turn."""
        progress = {name: value for name, value in vars(self).items() if name not in self._SETTINGS}
        return self.env.clone_state(), copy.deepcopy(progress)

    @exclusive
    def restore_state(self, saved: State | tuple[State, dict[str, Any]]) -> None:
        """Go on from what `clone_state` gave, or from the start of a bare state's turn."""
        state, progress = saved if isinstance(saved, tuple) and len(saved) == 2 else (saved, {})
        if not isinstance(state, State) or not isinstance(progress, dict):
            raise TypeError(f"expected what this environment's clone_state() gave, not {saved!r}")
        self.env.restore_state(state)
        vars(self).update(copy.deepcopy(progress))


class _InOrder(OrderEnforcingWrapper[str, Observation, Any]):
    """To PettingZoo's checks on the order of calls, a restore is as good as a reset."""

    env: _InTurns

    def restore_state(self, saved: State | tuple[State, dict[str, Any]]) -> None:
        self.env.restore_state(saved)
        self._has_reset = self._has_updated = True

    def last(self, observe: bool = True) -> Any:
        if not (self._has_reset and self.agents):
            raise gym.error.ResetNeeded("no game is being played; call reset()")
        return super().last(observe)

    def __str__(self) -> str:
        return str(self.env)


def in_turns(parallel: TerritoryParallelEnv) -> Any:
    return _InOrder(_InTurns(parallel))
