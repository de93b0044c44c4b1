"""Whether a level can be won, for people who write games."""

import collections
import dataclasses
from collections.abc import Callable
from typing import Any

from edsgym._core.clock import budget_clock
from edsgym._core.model import View
from edsgym._core.opinion import Budget
from edsgym._core.search.planners import width_search
from edsgym.agents.council import Council
from edsgym.arguments import positive
from edsgym.players import DEFAULT_STEPS
from edsgym.vgdl import Action, CrowdingError, State
from edsgym.vgdl.futures import future_key

RESTLESS_SHARE = 0.25  # of the time, for the width search, where things move by themselves
MOST_BYTES = 2**29  # of the states that a complete search keeps
_OVERHEAD = 200  # bytes, for each of them


@dataclasses.dataclass(frozen=True)
class Solution:
    """`moves` win, or are None. Then `exhausted` says that none can, and not that time ran out."""

    moves: list[Action] | None
    exhausted: bool = False
    nodes: int = 0
    seconds: float = 0.0


def solve(state: State, seconds: float = 1) -> Solution:
    """Look for a win from a state of a grid game for one, within so much CPU time.

    In a game with chance, the answer holds for the random numbers that the state has.
    """
    if not isinstance(state, State):
        raise TypeError(f"give a grid game's state, such as env.unwrapped.state, not {state!r}")
    if state.game.players > 1:
        raise ValueError(f"{state.game.name} has two players, so no line is sure to win")
    seconds, clock = positive("seconds", seconds), budget_clock()
    started = clock()
    solution = _search(state.copy(), lambda: started + seconds - clock())
    return dataclasses.replace(solution, seconds=clock() - started)


def _search(state: State, left: Callable[[], float]) -> Solution:
    """A quick search that can miss wins; then a complete one; and last, Council's play."""
    if (line := _played(state, lambda _: Action.NIL, left)) is not None:
        return Solution(line)
    if state.over:
        return Solution(None, exhausted=True)
    budget = Budget(ms=max(1000 * left(), 1e-3))
    moves, nodes, restless = width_search(state, budget, RESTLESS_SHARE)
    if moves is not None:
        return Solution(list(map(Action, moves)), nodes=nodes)
    kept = left() * 0.8 * restless  # a complete search seldom ends among moving things
    solution = _breadth_first(state, lambda: left() - kept)
    seed = 0
    while solution.moves is None and not solution.exhausted and left() > 0:
        solution = dataclasses.replace(solution, moves=_played(state, _council(seed), left))
        seed += 1
    return dataclasses.replace(solution, nodes=nodes + solution.nodes)


def _played(
    start: State, choose: Callable[[State], int], left: Callable[[], float]
) -> list[Action] | None:
    state, moves = start.copy(), list[Action]()
    while not state.over and (len(moves) % 8 or left() > 0):
        moves.append(Action(choose(state)))
        if not _steps(state, moves[-1]):
            return None
    return moves if state.outcomes[0] == "win" else None


def _steps(state: State, action: Action) -> bool:
    """False if the game stops there, so that no win lies beyond."""
    try:
        state.step(action)
    except CrowdingError:
        return False
    return True


def _council(seed: int) -> Callable[[State], int]:
    council, budget = Council(), Budget(DEFAULT_STEPS)

    def choose(state: State) -> int:
        action = council.opinion(View(state, seed << 32 | state.tick), budget).action
        council.played(action)
        return action

    return choose


def _breadth_first(start: State, left: Callable[[], float]) -> Solution:
    """Every state, told apart by its very bytes. Each is first met as early as it can be."""
    key = future_key(start.game)
    seen, size = {key(start)}, 0
    queue: collections.deque[tuple[State, Any]] = collections.deque([(start, None)])
    while queue:
        if size > MOST_BYTES or left() <= 0:
            return Solution(None, nodes=len(seen))
        state, way = queue.popleft()
        for action in state.actions:
            if not _steps(child := state.copy(), action):
                continue
            if child.outcomes[0] == "win":
                return Solution(_unwound((action, way)), nodes=len(seen))
            if not child.over and (essence := key(child)) not in seen:
                seen.add(essence)
                queue.append((child, (action, way)))
                size += 2 * len(essence) + _OVERHEAD
    return Solution(None, exhausted=True, nodes=len(seen))


def _unwound(way: Any) -> list[Action]:
    moves = []
    while way:
        action, way = way
        moves.append(action)
    return moves[::-1]
