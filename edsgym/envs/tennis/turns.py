"""Tennis as a PettingZoo environment, in which the players take turns at decision points."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.utils import seeding
from pettingzoo import AECEnv

from edsgym._core.tennis.state import TennisState
from edsgym.envs.exclusive import exclusive, exclusive_step
from edsgym.envs.tennis.court import METADATA, Court
from edsgym.envs.tennis.sight import DISCRETE_ACTIONS, OBSERVATION_NAMES, Vector


class TennisAEC(Court, AECEnv[str, Any, Any]):
    """A step answers one decision and runs to the next, which may be the same player's."""

    metadata = METADATA | {"name": "eds_tennis_v0", "is_parallelizable": False}

    def __init__(self, episode: str = "game", **settings: Any) -> None:
        super().__init__(episode, **settings)
        self.possible_agents = ["player_0", "player_1"]
        self.agents: list[str] = []
        twin = Court(episode, **settings)  # each player's spaces draw their own random numbers
        self.observation_spaces = {
            "player_0": self.single_observation_space,
            "player_1": twin.single_observation_space,
        }
        self.action_spaces = {
            "player_0": self.single_action_space,
            "player_1": twin.single_action_space,
        }
        self.state_space = gym.spaces.Box(-1, 1, (2 * len(OBSERVATION_NAMES),), np.float32)
        self.np_random = seeding.np_random()[0]

    def observation_space(self, agent: str) -> gym.Space[Any]:
        return self.observation_spaces[self._known(agent)]

    def action_space(self, agent: str) -> gym.Space[Any]:
        return self.action_spaces[self._known(agent)]

    def observe(self, agent: str) -> Vector:
        return self.match.observe(self.possible_agents.index(self._known(agent)))

    def state(self) -> Vector:
        """Both players' observations, end to end, and so both of their targets."""
        return np.concatenate([self.match.observe(0), self.match.observe(1)])

    def _known(self, agent: str) -> str:
        if agent not in self.possible_agents:
            raise ValueError(f"the agents are player_0 and player_1, not {agent!r}")
        return agent

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        if not self.timeline:
            raise gym.error.ResetNeeded("call reset() first")
        return super().agent_iter(max_iter)

    def last(self, observe: bool = True) -> Any:
        self._expect_agents()
        return super().last(observe)

    def _expect_agents(self) -> None:
        if not self.agents:
            raise gym.error.ResetNeeded("no episode is being played; call reset()")

    @exclusive
    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self.np_random = seeding.np_random(seed)[0]
        self.begin(int(self.np_random.bit_generator.random_raw()))
        self._seat_players()

    @exclusive
    def restore_state(self, saved: TennisState) -> None:
        """Go on from a copy of `saved`, with no reward owed to either player."""
        self._restore(saved)
        self._seat_players()

    def _seat_players(self) -> None:
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None  # type: ignore[assignment]
        self._read_match()

    def _read_match(self) -> None:
        match = self.match
        self.terminations = dict.fromkeys(self.agents, match.winner is not None)
        self.truncations = dict.fromkeys(self.agents, match.over and match.winner is None)
        self.infos = {agent: self._info(player) for player, agent in enumerate(self.agents)}
        self.agent_selection = self.agents[match.player or 0]
        if self.discrete:  # as in PettingZoo's own games, one who is not to move has no actions
            for info in self.infos.values():
                info["action_mask"] = np.zeros(DISCRETE_ACTIONS, np.int8)
            if not match.over:
                self.infos[self.agent_selection]["action_mask"] = self.action_masks().view(np.int8)

    @exclusive_step
    def step(self, action: Any) -> None:
        self._expect_agents()
        if self.match.over:
            self._was_dead_step(action)
            return
        before = self.infos
        self._answer(action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._read_match()
        self.rewards = {
            agent: self.infos[agent]["score"] - before[agent]["score"] for agent in self.agents
        }
        self._accumulate_rewards()

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants `close` wherever there is `render`."""
