"""The named agents: the ensemble paper's twelve, Council, and each world's own players."""

import functools
import importlib
from collections.abc import Callable

from edsgym._core.search.planners import EMH, KDH, KEH, MCTS, OLETS, OSLA, RHEA, RS, WMH, Random
from edsgym.agents.council import Council
from edsgym.agents.ensemble.arbitrators import Asynchronous
from edsgym.agents.ensemble.ensemble import Ensemble
from edsgym.agents.ensemble.selection import diplomatic
from edsgym.players import Playable
from edsgym.players.voice import Voice
from edsgym.vgdl.errors import unknown


def _best_four() -> list[Voice]:
    return [OLETS(WMH()), RS(EMH(), idle=False), RS(KDH(), idle=False), OLETS(KEH())]


def _tennis_player(name: str) -> Playable:
    from edsgym.agents.cases.player import named_player

    return named_player(name)


_MAKERS: dict[str, Callable[[], Playable]] = {
    "Random": Random,
    "OSLA": OSLA,
    "MCTS": MCTS,
    "OLETS": OLETS,
    "RHEA": RHEA,
    "RS": RS,
    "BestFour": lambda: Ensemble(_best_four(), name="BestFour"),
    "BestFourDiplo": lambda: Ensemble(_best_four(), diplomatic, name="BestFourDiplo"),
    "BestExpSc": lambda: Ensemble([OLETS(WMH()), RS(EMH(), idle=False)], name="BestExpSc"),
    "MCTSExpSc": lambda: Ensemble([MCTS(WMH(), depth=20), MCTS(EMH(), depth=20)], name="MCTSExpSc"),
    "OLETSExpSc": lambda: Ensemble([OLETS(WMH()), OLETS(EMH())], name="OLETSExpSc"),
    "OLETSExpScAsync": lambda: Ensemble(
        [OLETS(WMH()), OLETS(EMH())], arbitrator=Asynchronous(), name="OLETSExpScAsync"
    ),
    "Council": Council,
    **{
        name: functools.partial(_tennis_player, name)
        for name in ("Grinder", "Attacker", "NetRusher", "Trickster", "CaseBased")
    },
    "Swarm": lambda: importlib.import_module("edsgym.agents.swarm").Swarm(),
    "Scripted": lambda: importlib.import_module("edsgym.agents.swarm").Scripted(),
}
NAMES = tuple(_MAKERS)


def proper_name(name: str) -> str:
    """An agent's name as we spell it, from any letter case. An avatar's file names itself."""
    if name.lower().endswith(".cases"):
        return name
    for known in NAMES:
        if known.lower() == name.lower():
            return known
    raise ValueError(f"{unknown('agent', name, NAMES)} (the agents are {', '.join(NAMES)})")


def named(name: str) -> Playable:
    name = proper_name(name)
    return _MAKERS[name]() if name in _MAKERS else _tennis_player(name)
