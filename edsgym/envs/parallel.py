"""Any game as a PettingZoo parallel environment, and what the turn-by-turn form shares with it."""

from collections.abc import Mapping
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.utils import seeding
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from edsgym.envs.base import BaseEnv, PlayerView, as_options, with_registered
from edsgym.registry import takes_setting

ByAgent = dict[str, Any]


class MultiAgentEnv(BaseEnv):
    """An agent is a player, from when it joins until it has an outcome.

    `max_episode_steps` counts the game's ticks, as the parallel form takes a step for each.
    """

    _np_random: np.random.Generator | None = None

    def __init__(self, game_type: Any, /, **settings: Any) -> None:
        if "opponent" in settings and not takes_setting(game_type, "opponent"):
            raise TypeError(
                "in PettingZoo's forms every player is an agent, so none is an opponent"
            )
        given, settings = settings, with_registered(game_type, settings)
        for name in {"opponent", "player"} - given.keys():  # an id's, as all the seats are stepped
            settings.pop(name, None)
        super().__init__(game_type, **settings)
        game = self.game
        self.metadata |= {"name": f"eds_{game.name.lower()}_v0"}
        self.metadata["is_parallelizable"] = game.simultaneous
        self.possible_agents = [f"player_{player}" for player in range(game.players)]
        self.agents: list[str] = []
        self.observation_spaces = dict.fromkeys(self.possible_agents, game.observation_space)
        self.action_spaces = dict(
            zip(self.possible_agents, game.env_part.action_spaces(), strict=True)
        )
        bounds: Any = gym.spaces.flatten_space(game.observation_space)
        overview = game.env_part.overview(game.sample)
        self.state_space = gym.spaces.Box(
            bounds.low.min(), bounds.high.max(), overview.shape, overview.dtype.type
        )

    @property
    def np_random(self) -> np.random.Generator:
        """Made when first needed, so that copies of a new environment do not all play alike."""
        if self._np_random is None:
            self._np_random = seeding.np_random()[0]
        return self._np_random

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        self._np_random = generator

    def seat(self, agent: str) -> int:
        if agent not in self.action_spaces:
            raise ValueError(
                f"the agents are player_0 to {self.possible_agents[-1]}, not {agent!r}"
            )
        return self.possible_agents.index(agent)

    def side(self, agent: str) -> PlayerView:
        """What `agents.make` takes, to play as this agent."""
        return PlayerView(self, self.seat(agent), self.action_spaces[agent])

    def observation_space(self, agent: str) -> gym.Space[Any]:
        self.seat(agent)
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gym.Space[Any]:
        self.seat(agent)
        return self.action_spaces[agent]

    def observe(self, agent: str) -> Any:
        return self.game.observe(self.game_state, self.seat(agent))

    def state(self) -> NDArray[Any]:
        """The whole game as an array in `state_space`, for a central critic."""
        return self.game.env_part.overview(self.game_state)

    def render(self) -> Any:
        return self._render(None)

    def close(self) -> None:
        """PettingZoo wants `close` in the same class as `render`."""
        super().close()

    def _start(self, seed: int | None, options: dict[str, Any] | None) -> None:
        """PettingZoo requires that an unknown option is passed over."""
        given = as_options(options).items()
        known = {name: value for name, value in given if name in self.game.env_part.reset_options}
        if seed is not None:
            self._np_random = seeding.np_random(seed)[0]
        self._begin(self.game.engine_part.first_state(self.np_random, known))
        if self._draws:
            self.render()

    def _out_of_time(self) -> bool:
        return self.step_limit is not None and self.steps_taken >= self.step_limit

    def _in_play(self) -> list[str]:
        state = self.game_state
        waiting = [seat for seat, outcome in enumerate(state.outcomes) if not outcome]
        return [
            self.possible_agents[n] for n in (state.movers if self.game.simultaneous else waiting)
        ]

    def _checked(self, agent: str, action: Any) -> Any:
        try:
            return self.game.checked(action)
        except (TypeError, ValueError) as error:
            raise type(error)(f"{agent}: {error}") from None

    def _infos(self, agents: list[str]) -> ByAgent:
        game, state, infos = self.game, self.game_state, {}
        for agent in agents:
            infos[agent] = info = self._info_of(seat := self.seat(agent))
            if isinstance(game.action_space, gym.spaces.Discrete) and "action_mask" not in info:
                # As in PettingZoo's own games, one who is not to move has no actions.
                mask = np.asarray(game.action_mask(state, seat)) & (seat in state.movers)
                info["action_mask"] = mask.view(np.int8)
        return infos

    def _advance(self, actions: dict[int, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent]:
        """Rewards, terminations, truncations and infos, for all who were or now are in play."""
        state, before = self.game_state, self._in_play()
        scores = list(state.scores)
        for seat, action in actions.items():
            self.last_actions[seat] = action
        state.apply(*[actions[seat] for seat in state.movers])
        if self._draws:
            self.render()
        out_of_time = self._out_of_time()
        present = {*before, *(() if out_of_time else self._in_play())}
        infos = self._infos([agent for agent in self.possible_agents if agent in present])
        rewards, terminations, truncations = {}, {}, {}
        after = list(map(float, state.scores))
        for agent, info in infos.items():
            seat = self.seat(agent)
            bonus, cut_short = self.ending(info["outcome"]) if "outcome" in info else (0, False)
            gain = after[seat] - scores[seat] if agent in before and self.pays_score else 0.0
            rewards[agent], truncations[agent] = gain + bonus, cut_short or out_of_time
            terminations[agent] = "outcome" in info and not cut_short
        return rewards, terminations, truncations, infos


class ParallelGameEnv(MultiAgentEnv, ParallelEnv[str, Any, Any]):
    """Where players take turns, the actions of those who are not to move are passed over."""

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        self._start(seed, options)
        return self._report()

    def restore_state(self, saved: Any) -> tuple[ByAgent, ByAgent]:
        """Go on from a copy of `saved`, and return what `reset` would."""
        self._restore(saved)
        return self._report()

    def _report(self) -> tuple[ByAgent, ByAgent]:
        self.agents = [] if self._out_of_time() else self._in_play()
        return {agent: self.observe(agent) for agent in self.agents}, self._infos(self.agents)

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        movers = {seat: self.possible_agents[seat] for seat in self.game_state.movers}
        if self._out_of_time():
            movers = {}
        if not movers and isinstance(actions, Mapping) and not actions:
            return {}, {}, {}, {}, {}  # by this alone SuperSuit's black_death sees the end
        if not movers:
            raise gym.error.ResetNeeded("the game is over; call reset() before the next step")
        if not isinstance(actions, Mapping):
            raise TypeError(f"give a dict of actions by agent, not {actions!r}")
        for agent in actions:
            self.seat(agent)
        if missing := [agent for agent in movers.values() if agent not in actions]:
            raise ValueError(f"there is no action for {', '.join(missing)}")
        rewards, terminations, truncations, infos = self._advance(
            {seat: self._checked(agent, actions[agent]) for seat, agent in movers.items()}
        )
        self.agents = [] if self._out_of_time() else self._in_play()
        observations = {agent: self.observe(agent) for agent in infos}
        return observations, rewards, terminations, truncations, infos
