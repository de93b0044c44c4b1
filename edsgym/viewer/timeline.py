"""An episode as the data that the page's script shows."""

import collections
from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from edsgym.parts import overrides
from edsgym.viewer.opinions import MOST_LINE, opinion_table
from edsgym.viewer.tiles import TiledFrames

if TYPE_CHECKING:
    from edsgym.episode import Episode

MOST_RULES = 40  # that are shown of one tick


def timeline(episode: "Episode") -> tuple[dict[str, Any], list[str]]:
    """The data, and the sheets of its tiles. Each of its `steps` is a frame and a ply."""
    game, pictures, names = episode.game, episode.game.picture_part, episode.players
    data: dict[str, Any] = {
        "game": game.name,
        "seed": "" if episode.seed is None else str(episode.seed),  # too long for a script's number
        "players": names,
        "fps": pictures.film_fps or pictures.fps,
        "ticks": [int(state.tick) for state in episode.states],
        "scores": [list(map(float, state.scores)) for state in episode.states],
        "panels": [*_panels(episode), _ending(episode)],
    }
    if not (overrides(game, "frame") or overrides(pictures, "film")):  # real text is sharper
        texts = [game.text(state, None, names) for state in episode.states]
        return data | {"texts": texts, "steps": [(n, n) for n in range(len(texts))]}, []
    frames, plies = _film(episode)
    data |= {"frames": frames.saved(), "steps": _steps(plies, episode)}
    has_labels = overrides(pictures, "labels")
    data["labels"] = [pictures.labels(*ply) for ply in episode.plies()] if has_labels else []
    return data | {"paths": list(_paths(episode))}, frames.sheets()


def _film(episode: "Episode") -> tuple[TiledFrames, list[int]]:
    """The frames, and for each the last ply that the film had read."""
    frames, plies, latest = TiledFrames(), [], [0]

    def counted() -> Iterator[Any]:
        for latest[0], ply in enumerate(episode.plies()):
            yield ply

    for frame in episode.game.picture_part.film(counted(), episode.players):
        frames.add(frame)
        plies.append(latest[0])
    if not plies:
        raise ValueError(f"the film of {episode.game.name} has no frames")
    return frames, plies


def _steps(plies: list[int], episode: "Episode") -> list[tuple[int, int]]:
    """A ply that has no frame of its own is shown with the one before."""
    if len(plies) == len(episode.states):
        return [(n, n) for n in range(len(plies))]
    counts, steps, drawn = collections.Counter(plies), [], 0
    for ply in range(len(episode.states)):
        frames = range(drawn, drawn := drawn + counts[ply]) or [max(drawn - 1, 0)]
        steps += [(frame, ply) for frame in frames]
    return steps


def _panels(episode: "Episode") -> Iterator[str]:
    """For each ply, HTML that tells who played what and why, and what that set off."""
    game = episode.game
    names, part = game.env_part.action_names, game.match_part
    has_trace = overrides(part, "trace")
    for ply, (movers, actions) in enumerate(zip(episode.movers, episode.actions, strict=True)):
        parts = []
        for seat, action, opinion, reasons in zip(
            movers, actions, episode.opinions[ply], episode.reasons[ply], strict=True
        ):
            caption = game.picture_part.caption(episode.states[ply], seat, action)
            parts.append(f"<p><b>{escape(episode.players[seat])}</b> {escape(caption)}")
            parts += [opinion_table(opinion, names, not np.ndim(action))] if opinion else []
            parts.append(_quote(reasons) if seat in episode.transcripts else _list(reasons))
        if has_trace:
            _, *rules = part.trace(episode.states[ply], dict(zip(movers, actions, strict=True)))
            more = [f"and {len(rules) - MOST_RULES:,} more"] * (len(rules) > MOST_RULES)
            parts += ["<p><b>Rules that fire</b>", _list(rules[:MOST_RULES] + more)] * bool(rules)
        yield "".join(parts)


def _list(lines: Any) -> str:
    return f"<ul>{''.join(f'<li>{escape(line.strip())}' for line in lines)}</ul>" if lines else ""


def _quote(lines: Any) -> str:
    """A language model's replies, whose lines are no list."""
    return "<blockquote>" + escape("\n".join(lines)) + "</blockquote>" if lines else ""


def _ending(episode: "Episode") -> str:
    ends = zip(episode.players, episode.outcomes, episode.scores, strict=True)
    lines = [f"{name}: {end or 'unfinished'}, score {score:g}" for name, end, score in ends]
    return f"<p><b>{escape(episode.stopped or 'The end')}</b>{_list(lines)}"


def _paths(episode: "Episode") -> Iterator[list[Any]]:
    """For each ply, the points of each intended line, and whether it is followed."""
    path = episode.game.picture_part.path
    for state, movers, opinions in zip(
        episode.states, episode.movers, episode.opinions, strict=False
    ):
        found = []
        for seat, opinion in zip(movers, opinions, strict=True):
            if opinion is not None:
                lines = {each.line: False for each in opinion.heard if each.confidence}
                for line, followed in (lines | {opinion.line: True}).items():
                    if len(points := path(state, seat, line[:MOST_LINE])) > 1:
                        found.append((points, followed))
        yield found
