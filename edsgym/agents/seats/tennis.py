"""A seat at a tennis court. It plays for whoever is to move."""

from random import Random
from typing import Any

from edsgym._core.tennis.state import TennisState
from edsgym.agents.mind import Mind
from edsgym.agents.policy import Policy
from edsgym.agents.seats import check_is_current
from edsgym.envs.tennis import Court, Player, Sight
from edsgym.envs.tennis.players import ask


class Seat:
    def __init__(self, env: Court, verify: bool) -> None:
        self.env, self.verify, self.discrete = env, verify, env.discrete
        self._timeline: int | None = None
        self._match: TennisState | None = None
        self._side, self._points = 0, 0

    def act(self, mind: Mind, observation: Any) -> Any:
        match, timeline, voice = self.env.match, self.env.timeline, mind.voice
        sight = Sight(match.observe())
        if self.verify:
            check_is_current(observation, sight.observation)
        if isinstance(voice, Player):
            self._follow(voice, match, timeline, mind)
            action: Any = voice.act(sight.observation)
        elif isinstance(voice, Policy):
            action = _sample(voice, sight, match, mind.chance)
        else:
            action = mind.choose(match, timeline)
        return sight.discrete(action) if self.discrete else sight.continuous(action)

    def _follow(self, player: Player, match: TennisState, timeline: int, mind: Mind) -> None:
        """Tell the player of each point. After a reset, that is the last one of the old match."""
        played = match if timeline == self._timeline else self._match
        if played and sum(played.points_won) > self._points and (point := played.last_point):
            player.point_over(point.winner == self._side)
        if timeline != self._timeline:
            player.reseed(mind.chance.getrandbits(64))
        self._timeline, self._match, self._points = timeline, match, sum(match.points_won)
        self._side = self._side if match.player is None else match.player


def _sample(policy: Policy, sight: Sight, match: TennisState, chance: Random) -> Any:
    if (space := policy.network.observation_space).shape != sight.observation.shape:
        raise ValueError(f"{policy.name} observes {space}, and so was not trained on tennis")
    return ask(policy.network, sight.observation, match, chance, deterministic=policy.deterministic)
