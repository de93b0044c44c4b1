"""Any game as a PettingZoo environment in which the agents act one by one."""

import copy
from typing import Any

import gymnasium as gym
from pettingzoo import AECEnv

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
        progress = copy.deepcopy({name: getattr(self, name) for name in _PROGRESS})
        return super()._context() | {"progress": progress}

    def restore_state(self, saved: Any) -> None:
        """Go on from a copy of `saved`, with the actions that had been chosen in its turn."""
        progress = self._restore(saved).get("progress", {})
        self._begin_turn()
        vars(self).update(copy.deepcopy(progress))

    def _begin_turn(self) -> None:
        self.agents = self._in_play()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, self._out_of_time())
        self.infos = self._infos(self.agents)
        self._chosen: dict[int, Any] = {}
        self._select()

    def _is_out(self, agent: str) -> bool:
        return "outcome" in self.infos[agent] or self.truncations[agent]

    def _select(self) -> None:
        """An agent that is out is told so first."""
        out = [agent for agent in self.agents if self._is_out(agent)]
        due = [self.possible_agents[n] for n in self.game_state.movers if n not in self._chosen]
        self.agent_selection = [*out, *due, self.possible_agents[0]][0]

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
        self.rewards = dict.fromkeys(self.agents, 0.0)
        if self._chosen and len(self._chosen) == len(self.game_state.movers):
            chosen, self._chosen = self._chosen, {}
            self.rewards, self.terminations, self.truncations, self.infos = self._advance(chosen)
            self.agents = list(self.infos)
            for each, reward in self.rewards.items():
                self._cumulative_rewards[each] = self._cumulative_rewards.get(each, 0.0) + reward
        self._select()
