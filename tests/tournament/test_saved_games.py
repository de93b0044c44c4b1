"""Every game that a release saved still replays. `.ci/platforms` asks the same of other systems."""

import json

import pytest
import worlds  # noqa: F401  (it defines Connect Four)
from paths import SAVED

from edsgym import tournament

FOLDERS = sorted(path.parent for path in SAVED.glob("*/results.csv"))
FOLDERS.remove(SAVED / "tournament-openspiel-3")  # whose rules are not ours


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_saved_moves_lead_to_the_saved_result(folder):
    results = tournament.load(folder)
    assert results.rows
    for row in results.rows:
        *_, last = results.replay(*row.key)  # which refuses to end on another score
        assert last.tick == row.ticks


def test_the_samples_are_of_every_world():
    plans = (json.loads((folder / "settings.json").read_text("utf-8")) for folder in FOLDERS)
    games = (game for plan in plans for game in plan["games"].values())
    assert {game["world"] for game in games if isinstance(game, dict)} >= {
        "grid",
        "territory",
        "tennis",
    }
