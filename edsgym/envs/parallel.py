"""Any game as a PettingZoo parallel environment, and what the turn-by-turn form shares with it."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.utils import seeding
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from edsgym._core.model import Model
from edsgym.envs.base import BaseEnv, PlayerView, as_options, with_registered
from edsgym.game import Game
from edsgym.players.uniform import masks_list_legal_actions
from edsgym.registry import takes_setting

ByAgent = dict[str, Any]
Mask = NDArray[np.int8]

_MOST_MASKS = 256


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
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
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

    def _adopt(self, game: Game) -> None:
        super()._adopt(game)
        space = game.action_space
        self._mask_length = int(space.n) if isinstance(space, gym.spaces.Discrete) else 0
        # The masks that were made, by the legal actions that a compiled state lists.
        keeps = isinstance(game.sample, Model) and masks_list_legal_actions(type(game))
        self._masks: dict[object, Mask] | None = {} if keeps else None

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
        if agent not in self._seats:
            raise ValueError(
                f"the agents are player_0 to {self.possible_agents[-1]}, not {agent!r}"
            )
        return self._seats[agent]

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

    def _seats_in_play(self) -> Sequence[int]:
        if self.game.simultaneous:
            return tuple(self._state.movers)
        return [seat for seat, outcome in enumerate(self._state.outcomes) if not outcome]

    def _in_play(self) -> list[str]:
        return [self.possible_agents[seat] for seat in self._seats_in_play()]

    def _checked(self, agent: str, action: Any) -> Any:
        try:
            return self.game.checked(action)
        except (TypeError, ValueError) as error:
            raise type(error)(f"{agent}: {error}") from None

    def _infos(self, agents: list[str]) -> ByAgent:
        movers = self._state.movers
        return {agent: self._info_with_mask(self._seats[agent], movers) for agent in agents}

    def _info_with_mask(self, seat: int, movers: Sequence[int]) -> dict[str, Any]:
        game, state, masks = self.game, self._state, self._masks
        info = game.info(state, seat) if self._trusted else self._info_of(seat)
        if not self._mask_length or "action_mask" in info:
            return info
        if seat not in movers:  # as in PettingZoo's own games, it has no actions
            info["action_mask"] = np.zeros(self._mask_length, np.int8)
            return info
        if masks is None or (mask := masks.get(legal := tuple(state.legal_actions(seat)))) is None:
            mask = np.array(game.action_mask(state, seat), np.int8)
            if masks is not None and len(masks) < _MOST_MASKS:
                masks[legal] = mask
        info["action_mask"] = mask.copy()
        return info

    def _advance(
        self, actions: list[Any], observations: ByAgent | None = None
    ) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent]:
        """Play the movers' actions, and fill `observations` and `agents`.

        Returns rewards, terminations, truncations and infos, for all who were or now are in play.
        """
        game, state, names, last = self.game, self._state, self.possible_agents, self.last_actions
        movers, scores, at_once = tuple(state.movers), tuple(state.scores), game.simultaneous
        before = movers if at_once else self._seats_in_play()
        for order, seat in enumerate(movers):
            last[seat] = actions[order]
        state.apply(*actions)
        if self._draws:
            self.render()
        movers, after, pays = state.movers, state.scores, self.pays_score
        playing = movers if at_once else self._seats_in_play()
        if out_of_time := self.step_limit is not None and self._out_of_time():
            playing = ()
        rewards, terminations, truncations, infos, agents = {}, {}, {}, {}, []
        for seat in before if playing == before else sorted({*before, *playing}):
            agent = names[seat]
            if seat in playing:
                agents.append(agent)
            infos[agent] = info = self._info_with_mask(seat, movers)
            gain = float(after[seat]) - scores[seat] if pays and seat in before else 0.0
            if "outcome" in info:
                bonus, cut_short = self.ending(info["outcome"])
                rewards[agent], terminations[agent] = gain + bonus, not cut_short
                truncations[agent] = cut_short or out_of_time
            else:
                rewards[agent], terminations[agent], truncations[agent] = gain, False, out_of_time
            if observations is not None:
                observations[agent] = game.observe(state, seat)
        self.__dict__["agents"] = agents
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
        movers, names = self.game_state.movers, self.possible_agents
        if not movers or (self.step_limit is not None and self._out_of_time()):
            if isinstance(actions, Mapping) and not actions:
                return {}, {}, {}, {}, {}  # by this alone SuperSuit's black_death sees the end
            raise gym.error.ResetNeeded("the game is over; call reset() before the next step")
        if type(actions) is not dict or (
            len(actions) != len(movers) and actions.keys() != self._seats.keys()
        ):
            self._expect_sound(actions)
        checked, chosen = self.game.checked, []
        try:
            for seat in movers:
                chosen.append(checked(actions[names[seat]]))
        except (KeyError, TypeError, ValueError):  # again, for an error that names the agent
            self._expect_sound(actions)
            chosen = [self._checked(names[seat], actions[names[seat]]) for seat in movers]
        observations: ByAgent = {}
        rewards, terminations, truncations, infos = self._advance(chosen, observations)
        return observations, rewards, terminations, truncations, infos

    def _expect_sound(self, actions: object) -> None:
        """Refuse all but a mapping from agents, with all the movers among them."""
        if not isinstance(actions, Mapping):
            raise TypeError(f"give a dict of actions by agent, not {actions!r}")
        for agent in actions:
            self.seat(agent)
        movers = [self.possible_agents[seat] for seat in self._state.movers]
        if missing := [agent for agent in movers if agent not in actions]:
            raise ValueError(f"there is no action for {', '.join(missing)}")
