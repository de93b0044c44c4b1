"""Golden playthroughs: a recorded win on each built-in level, checked all along the way.

After a deliberate change to a game or level, which also raises the environment's version,
`PYTHONPATH=tests/helpers python tests/games/test_playthroughs.py` rewrites the checkpoints.
"""

import json
import zlib

import pytest
from recorded_wins import FOLDER, recorded
from tiny import KEYS

from edsgym import games

STRETCH = 100


def replay(name, episode):
    """The last state, and a checksum of all the ticks so far after each stretch."""
    state = games.load(name).start(episode["level"], episode["seed"])
    checksum, checkpoints = 0, []
    for keys in zip(*episode["actions"].split(), strict=True):  # a word for each player
        assert not state.over
        state.step(*map(KEYS.get, keys))
        text = repr((state.sprites(), state.players))
        text = text.replace("PlayerStatus(", "Player(")  # as the checksums spell it
        checksum = zlib.crc32(text.encode(), checksum)
        if state.tick % STRETCH == 0 or state.over:
            checkpoints.append(f"{state.tick}:{checksum:08x}")
    return state, checkpoints


@pytest.mark.parametrize(
    "level", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, games.LEVEL_COUNT))]
)
@pytest.mark.parametrize("name", games.BUILT_IN)
def test_the_recorded_win_replays(name, level):
    episode = recorded(name)[level]
    assert episode["level"] == level
    state, checkpoints = replay(name, episode)
    assert checkpoints == episode["checkpoints"].split()
    assert (state.players[0].outcome, state.score) == ("win", episode["score"])


if __name__ == "__main__":
    for game in games.BUILT_IN:
        episodes = recorded(game)
        for each in episodes:
            last, marks = replay(game, each)
            each |= {"score": last.score, "checkpoints": " ".join(marks)}
        (FOLDER / f"{game.lower()}.json").write_text(json.dumps(episodes, indent=1) + "\n")
