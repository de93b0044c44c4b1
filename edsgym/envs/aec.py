"""Any game as a PettingZoo environment in which the agents act one by one."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
from pettingzoo import AECEnv

from edsgym._core.model import deep_copy
from edsgym.envs.parallel import MultiAgentEnv
from edsgym.game import Situation

_PROGRESS = (
    "agents", "agent_selection", "rewards", "_cumulative_rewards", "terminations", "truncations",
    "infos", "_chosen",
)  # fmt: skip


class AECGameEnv(MultiAgentEnv, AECEnv[str, Any, Any]):
    """Where several move at once, their actions stay hidden until all are in."""

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._start(seed, options)
        self._begin_turn()

    def _context(self) -> dict[str, Any]:
        progress = deep_copy({name: getattr(self, name) for name in _PROGRESS})
        return super()._context() | {"progress": progress}

    def restore_state(self, saved: Any) -> None:
        """Go on from a copy of `saved`, with the actions that had been chosen in its turn."""
        progress = self._restore(saved).get("progress", {})
        self._begin_turn()
        vars(self).update(deep_copy(progress))

    def _begin_turn(self) -> None:
        self.agents = self._in_play()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, self._out_of_time())
        self.infos = self._infos(self.agents)
        self._chosen: dict[int, Any] = {}
        self.agent_selection = self._next_agent()

    def _is_out(self, agent: str) -> bool:
        return "outcome" in self.infos[agent] or self.truncations[agent]

    def _next_agent(self) -> str:
        """An agent that is out is told so first."""
        for agent in self.agents:
            if self._is_out(agent):
                return agent
        movers: Sequence[int] = self._state.movers
        for seat in movers:
            if seat not in self._chosen:
                return self.possible_agents[seat]
        return self.possible_agents[0]

    @property
    def situation(self) -> Situation:
        """An agent that is made for this environment plays for whoever is to act."""
        return self.situation_of(self.seat(self._selected()))

    def action_masks(self) -> Any:
        return self.side(self._selected()).action_masks()

    def _selected(self) -> str:
        if not self.agents:
            raise gym.error.ResetNeeded("no game is being played; call reset()")
        return self.agent_selection

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        _ = self.game_state
        return super().agent_iter(max_iter)

    def last(self, observe: bool = True) -> Any:
        self._selected()
        return super().last(observe)

    def step(self, action: Any) -> None:
        agent = self._selected()
        if not self._is_out(agent):
            self._chosen[self.seat(agent)] = self._checked(agent, action)
            self._cumulative_rewards[agent] = 0.0
        elif action is None:
            self.agents.remove(agent)
            for table in (
                self._cumulative_rewards,
                self.terminations,
                self.truncations,
                self.infos,
            ):
                del table[agent]
        else:
            raise ValueError(f"the game is over for {agent}, so its only action is None")
        own, chosen, movers = self.__dict__, self._chosen, self._state.movers  # for speed
        if chosen and len(chosen) == len(movers):
            own["_chosen"], results = {}, self._advance([chosen[seat] for seat in movers])
            own["rewards"], own["terminations"], own["truncations"], own["infos"] = results
            own["agents"], cumulative = list(self.infos), self._cumulative_rewards
            for each, reward in self.rewards.items():
                cumulative[each] = cumulative.get(each, 0.0) + reward
        else:
            own["rewards"] = dict.fromkeys(self.agents, 0.0)
        own["agent_selection"] = self._next_agent()
