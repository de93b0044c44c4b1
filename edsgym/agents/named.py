"""The named agents, and the parts that an agent's text may name."""

import ast
import functools
import importlib
from collections.abc import Callable
from typing import Any

from edsgym._core.search import planners
from edsgym._core.search.planners import EMH, KDH, KEH, MCTS, OLETS, OSLA, RHEA, RS, WMH, Random
from edsgym.agents.council import Council
from edsgym.agents.ensemble import selection
from edsgym.agents.ensemble.arbitrators import Asynchronous, Central, InTurn, Parallel
from edsgym.agents.ensemble.ensemble import Ensemble
from edsgym.agents.ensemble.learned import Bandit, Learned, Portfolio
from edsgym.agents.ensemble.selection import Consensus, by_range, by_rank, diplomatic
from edsgym.agents.ensemble.wrappers import Occasional, Rationed
from edsgym.agents.published import as_published
from edsgym.envs.openspiel import ISMCTSBot, MCTSBot
from edsgym.players import Playable
from edsgym.players.names import Catalogue
from edsgym.players.network import Network
from edsgym.players.voice import Voice


def _best_four() -> list[Voice]:
    return [OLETS(WMH()), RS(EMH(), idle=False), RS(KDH(), idle=False), OLETS(KEH())]


def _tennis_player(name: str) -> Playable:
    from edsgym.agents.cases.player import named_player

    return named_player(name)


def _of_a_network(make: Callable[..., Any], network: Network | str, **settings: Any) -> Any:
    return make(Network.load(network) if isinstance(network, str) else network, **settings)


def _territory_player(name: str, **settings: Any) -> Playable:
    return getattr(importlib.import_module("edsgym.agents.swarm"), name)(**settings)


_AGENTS: dict[str, Callable[..., Playable]] = {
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
        for name in ("Grinder", "Attacker", "NetRusher", "Trickster", "Reader", "CaseBased")
    },
    **{
        name: functools.partial(_territory_player, name)
        for name in ("Swarm", "Scripted", "Rusher", "Gambler")
    },
}
NAMES = tuple(_AGENTS)

_COMPILED = """Solver Survivor Scout Seeker Strategist Tactician Duelist
    Score FadingLoss Distance WMH EMH KDH KEH
    CornerDistance EagerKDH EagerKEH LastRolloutRS OwnSubtreeOLETS UnscaledMCTS""".split()
_CLASSES = (
    Ensemble, Occasional, Rationed, Consensus,
    Asynchronous, Bandit, Central, InTurn, Learned, Parallel, Portfolio,
)  # fmt: skip
_FUNCTIONS = (
    by_range, by_rank, diplomatic, selection.at_random, selection.first_plurality,
    selection.highest_value, selection.most_confident,
)  # fmt: skip


def _constant(value: object) -> Callable[[], object]:
    return lambda: value


_PARTS: dict[str, Callable[..., Any]] = {
    **{name: getattr(planners, name) for name in _COMPILED},
    **{each.__name__: each for each in _CLASSES},
    **{each.__name__: _constant(each) for each in _FUNCTIONS},
    "Network": Network.load,
    "NetworkValue": functools.partial(_of_a_network, planners.NetworkValue),
    "PUCT": functools.partial(_of_a_network, planners.PUCT),
}

# These can be called, so they would pass for a heuristic or a voice until the first move.
_PLACES = {
    **{each.__name__: ("Ensemble", "select", 1) for each in (*_FUNCTIONS, Consensus)},
    **{each.__name__: ("Consensus", "normalise", 0) for each in (by_range, by_rank)},
}


def _check_places(tree: ast.expr) -> None:
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        given = [*enumerate(call.args), *((each.arg, each.value) for each in call.keywords)]
        for place, value in given:
            for part in value.elts if isinstance(value, ast.List | ast.Tuple) else [value]:
                name = ast.unparse(part.func if isinstance(part, ast.Call) else part)
                if name in _PLACES:
                    owner, setting, position = _PLACES[name]
                    if ast.unparse(call.func) != owner or place not in (setting, position):
                        cure = f"it goes in {owner}({setting}=...)"
                        raise ValueError(f"{name} is out of place in {ast.unparse(call)}; {cure}")


CATALOGUE = Catalogue(
    agents=_AGENTS
    | {"Idle": functools.partial(_territory_player, "Commander")}
    | {"MCTSBot": MCTSBot, "ISMCTSBot": ISMCTSBot},
    parts=_PARTS,
    files={".net": Network.load, ".cases": _tennis_player},
    published=as_published,
    check=_check_places,
)
