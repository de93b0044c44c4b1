"""The opinions behind a recorded game's moves: as they were kept, or by asking the agent again."""

import base64
import json
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from edsgym._core.opinion import Opinion
from edsgym.game import Situation
from edsgym.parts import Json
from edsgym.players import Player
from edsgym.playing import replayed
from edsgym.runner import CallbackPlayer

LARGEST = 2**28  # bytes of JSON for one game's opinions


def pack_opinions(opinions: Iterable[Opinion | None]) -> str:
    plain = [opinion and _plain(opinion) for opinion in opinions]
    return base64.b64encode(zlib.compress(json.dumps(plain).encode())).decode()


def unpack_opinions(packed: str) -> list[Opinion | None]:
    try:
        text = zlib.decompressobj().decompress(base64.b64decode(packed), LARGEST)
        return [each and _opinion(each) for each in json.loads(text)]
    except (ValueError, TypeError, KeyError, RecursionError, zlib.error) as error:
        raise ValueError(f"the saved opinions are damaged: {error}") from None


def _plain(opinion: Opinion) -> Json:
    """A voice in Python may have put NumPy's numbers anywhere."""
    return {
        "action": int(opinion.action),
        "value": float(opinion.value),
        "values": [(int(action), float(value)) for action, value in opinion.values.items()],
        "voice": str(opinion.voice),
        "steps": int(opinion.steps),
        "heard": list(map(_plain, opinion.heard)),
        "taken": None if opinion.taken is None else int(opinion.taken),
        "confidence": float(opinion.confidence),
        "vetoes": sorted(map(int, opinion.vetoes)),
        "visits": [(int(action), int(count)) for action, count in opinion.visits.items()],
        "line": list(map(int, opinion.line)),
    }


def _opinion(plain: Json) -> Opinion:
    kinds: dict[str, Json] = {"values": dict, "visits": dict, "vetoes": frozenset, "line": tuple}
    fields = plain | {name: kind(plain[name]) for name, kind in kinds.items()}
    return Opinion(**fields | {"heard": tuple(map(_opinion, plain["heard"]))})


def asking_again(player: Player, moves: Iterable[Json], name: str) -> tuple[Player, list[Any]]:
    """A player that makes the recorded moves, and a list that it fills with their opinions.

    With the same seed and steps an agent thinks as it did, and its moves are the proof.
    """
    recorded, opinions = replayed(moves, name), list[Opinion | None]()

    def ask(now: Situation) -> Json:
        move, game = recorded.act(now), now.game
        action = game.env_part.in_space(now.state, now.player, game.checked(player.act(now)))
        if np.asarray(action).tolist() != move:
            raise ValueError(
                f"{player.name} now plays move {len(opinions) + 1} differently, so it is not the "
                "agent that was recorded; use the code and the release of edsgym that played"
            )
        opinions.append(player.explanation())
        return move

    return CallbackPlayer(ask, name), opinions
