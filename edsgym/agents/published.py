"""The ensemble paper's twelve agents, playing as the authors' code did and not as the text says.

The numbers are shares of the steps that Java's OLETS and MCTS take in a move, measured on that
code. `docs/replication.md` has the method.
"""

from collections.abc import Callable

from edsgym._core.search.planners import (
    EMH,
    MCTS,
    OLETS,
    OSLA,
    RHEA,
    RS,
    WMH,
    CornerDistance,
    EagerKDH,
    EagerKEH,
    LastRolloutRS,
    OwnSubtreeOLETS,
    Random,
    UnscaledMCTS,
)
from edsgym.agents.ensemble.arbitrators import Asynchronous
from edsgym.agents.ensemble.ensemble import Ensemble
from edsgym.agents.ensemble.selection import first_plurality, highest_value
from edsgym.agents.ensemble.wrappers import Rationed
from edsgym.players.voice import Voice
from edsgym.vgdl.errors import unknown


def _central(*shares: tuple[Voice, float]) -> list[Voice]:
    """From shares of the whole budget, of which the central arbitrator offers equal parts."""
    return [Rationed(voice, share * len(shares)) for voice, share in shares]


def _best_four() -> list[Voice]:
    return _central(
        (OwnSubtreeOLETS(WMH()), 0.025),
        (LastRolloutRS(EMH(), idle=False), 0.04),
        (LastRolloutRS(EagerKDH(), idle=False), 0.078),
        (OwnSubtreeOLETS(EagerKEH()), 0.135),
    )


_MAKERS: dict[str, Callable[[str], Voice]] = {
    "Random": lambda _: Random(),
    "OSLA": lambda _: OSLA(CornerDistance()),
    "MCTS": lambda _: MCTS(),
    "OLETS": lambda _: OLETS(),
    "RHEA": lambda _: Rationed(RHEA(), 0.624),
    "RS": lambda _: Rationed(RS(), 0.623),
    "BestFour": lambda name: Ensemble(_best_four(), highest_value, name=name),
    "BestFourDiplo": lambda name: Ensemble(_best_four(), first_plurality, name=name),
    "BestExpSc": lambda name: Ensemble(
        _central((OwnSubtreeOLETS(WMH()), 0.118), (LastRolloutRS(EMH(), idle=False), 0.136)),
        name=name,
    ),
    "MCTSExpSc": lambda name: Ensemble(
        _central((UnscaledMCTS(WMH(), depth=20), 0.131), (UnscaledMCTS(EMH(), depth=20), 0.182)),
        name=name,
    ),
    "OLETSExpSc": lambda name: Ensemble(
        _central((OwnSubtreeOLETS(WMH()), 0.14), (OwnSubtreeOLETS(EMH()), 0.23)), name=name
    ),
    "OLETSExpScAsync": lambda name: Ensemble(
        [Rationed(OwnSubtreeOLETS(heuristic), 0.401) for heuristic in (WMH(), EMH())],
        arbitrator=Asynchronous(),
        name=name,
    ),
}
NAMES = tuple(_MAKERS)


def as_published(name: str) -> Voice:
    """One of the paper's twelve, by its name in any letter case, as the authors' agent played."""
    for known, make in _MAKERS.items():
        if known.lower() == str(name).lower():
            return make(f"{known}:published")
    cause = unknown("agent of the paper", str(name), NAMES)
    raise ValueError(f"{cause} (they are {', '.join(NAMES)})")
