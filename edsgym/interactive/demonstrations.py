"""Episodes as demonstrations: for a tennis avatar, or as a Minari data set."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from edsgym.agents.cases import CaseBase, Learner
from edsgym.agents.imitation import minari_for
from edsgym.envs.base import stacked
from edsgym.envs.tennis import TennisGame
from edsgym.episode import Episode


def teach(episodes: Iterable[Episode], cases: CaseBase | None = None, seat: int = 0) -> CaseBase:
    """Learn how one seat played in episodes of tennis, into `cases` or a new case base."""
    listed = _checked(episodes, seat)
    if others := [each.game.name for each in listed if not isinstance(each.game, TennisGame)]:
        raise ValueError(f"an avatar learns from episodes of Tennis, and not of {others[0]}")
    cases = CaseBase("Your avatar") if cases is None else cases
    for episode in listed:
        learner = Learner(cases, episode.players[1 - seat])
        for state, action in _moves(episode, seat):
            learner.see(state.observe(seat), action)
    return cases


def record_dataset(
    dataset_id: str, episodes: Iterable[Episode], seat: int = 0, **metadata: Any
) -> Any:
    """Save one seat's moves under an id such as "eds/bait/mine-v0" in Minari's folder.

    The steps are those of a Gymnasium environment, and an unfinished episode counts as truncated.
    The `metadata`, such as `author`, goes to Minari.
    """
    minari = minari_for(dataset_id)
    listed = [each for each in _checked(episodes, seat) if each.opinions_of(seat)]
    if not listed:
        raise ValueError(f"player {seat} has made no move in these episodes")
    game = listed[0].game
    spaces = {"observation_space": game.observation_space, "action_space": game.action_space}
    if any(getattr(each.game, name) != space for each in listed for name, space in spaces.items()):
        raise ValueError("the episodes of a data set must have the same spaces")
    buffers = [minari.data_collector.EpisodeBuffer(**_steps(each, seat)) for each in listed]
    names = ", ".join(sorted({each.players[seat] for each in listed}))
    usual = {"algorithm_name": names, "description": f"{game.name}, played by: {names}."}
    return minari.create_dataset_from_buffers(
        dataset_id, buffers, jpeg_encoding=False, **spaces | usual | metadata
    )


def _checked(episodes: Iterable[Episode], seat: int) -> list[Episode]:
    listed: list[Episode] = [episodes] if isinstance(episodes, Episode) else list(episodes)
    for each in listed:
        if not isinstance(each, Episode):
            raise TypeError(f"expected episodes, such as a widget's .episodes, not {each!r}")
        if seat not in range(each.game.players):
            raise ValueError(f"{each.game.name} has no seat {seat!r}")
    return listed


def _moves(episode: Episode, seat: int) -> Iterator[tuple[Any, Any]]:
    return ((state, actions[seat]) for state, actions in episode.plies() if seat in actions)


def _steps(episode: Episode, seat: int) -> dict[str, Any]:
    game, states = episode.game, episode.states_of(seat)
    actions = [game.env_part.in_space(state, seat, each) for state, each in _moves(episode, seat)]
    rewards = np.diff([float(state.scores[seat]) for state in states])
    outcome = episode.outcomes[seat]
    bonus, cut_short = game.env_part.ending(outcome) if outcome else (0.0, True)
    rewards[-1] += bonus
    going = [False] * (len(actions) - 1)
    return {
        "observations": stacked(game.observation_space, [game.observe(s, seat) for s in states]),
        "actions": stacked(game.action_space, actions),
        "rewards": rewards.tolist(),
        "terminations": [*going, not cut_short],
        "truncations": [*going, cut_short],
    }
