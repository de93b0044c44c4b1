"""A match as a spectator sees it: in real time, without the walks between the points."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from edsgym.parts import Json, Pixels, Plies
from edsgym.playing import replayed, runner_of
from edsgym.registry import make_game
from edsgym.setups import Setup

FILM_FPS = 15
CALL_FRAMES = 12  # for which the end of a point stays up


class TennisVenue:
    """Films an episode of `gym.make("eds/Tennis-v0", **settings)` from its seed and actions."""

    def frames(
        self, settings: dict[str, Any], seed: int, moves: Iterable[Json]
    ) -> Iterator[Pixels]:
        rest = dict(settings)
        setup = Setup("", rest, [rest.pop("opponent", None)], rest.get("player", 0))
        agent = replayed(moves, "Agent")
        return runner_of(make_game("Tennis"), setup, agent).play(seed).frames()


def in_real_time(plies: Plies, names: Sequence[str]) -> Iterator[Pixels]:
    from edsgym.render import tennis

    for count, (match, actions) in enumerate(plies):
        surface = match.surface
        if count == 0:
            yield tennis.frame(match, names, surface=surface)
        for action in actions.values():
            match.step(action, run=False)
        while match.player is None and not match.over:
            before = match.copy()
            match.run_frame()
            if match.points_won != before.points_won and match.last_point:
                shown, call = match if match.over else before, tennis.call(match.last_point, names)
                yield from [tennis.frame(shown, names, surface=surface, banner=call)] * CALL_FRAMES
            elif match.hit and match.frames[1] % (60 // FILM_FPS) == 0:
                yield tennis.frame(match, names, surface=surface)
