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
from edsgym.agents.solution import Solution
from edsgym.arguments import positive
from edsgym.games import xsb
from edsgym.games.openings import decided_at_start
from edsgym.players import DEFAULT_STEPS
from edsgym.vgdl import Action, CrowdingError, State
from edsgym.vgdl.coverage import Coverage
from edsgym.vgdl.futures import draws, future_key, luck_of, other_seeds
from edsgym.vgdl.terminations import LAST_TICK, Timeout

RESTLESS_SHARE = 0.6  # of the time, for the width search, where things move by themselves
MOST_BYTES = 2**29  # of the states that a complete search keeps
_OVERHEAD = 200  # bytes, for each of them
_FEWEST_TRIALS = 10  # of a win on other seeds, even once the time is up


def solve(state: State, seconds: float = 1) -> Solution:
    """Look for a win from a state of a grid game for one, within so much CPU time.

    In a game with chance, `moves` win with the random numbers that the state has. If no win
    is found, the solution tells how far the search got.
    """
    if not isinstance(state, State):
        raise TypeError(f"give a grid game's state, such as env.unwrapped.state, not {state!r}")
    if state.game.players > 1:
        raise ValueError(f"{state.game.name} has two players, so no line is sure to win")
    seconds, clock = positive("seconds", seconds), budget_clock()
    started = clock()
    state = state.copy()

    def left() -> float:
        return started + seconds - clock()

    coverage = Coverage(state)
    solution = _with_other_luck(coverage.state, _search(coverage.state, left), left)
    if solution.moves is None:
        untouched, unfired = tuple(coverage.untouched()), tuple(coverage.unfired())
        solution = dataclasses.replace(solution, untouched=untouched, unfired=unfired)
    line = solution.best_line if solution.moves is None else solution.moves
    score = _after(state, line).score
    solution = dataclasses.replace(solution, best_line=line, best_score=score, start=state)
    cause = decided_at_start(state)
    remarks = (cause,) if cause else _remarks(state, solution)
    solution = dataclasses.replace(solution, decided=bool(cause), remarks=remarks)
    return dataclasses.replace(solution, seconds=clock() - started)


def _with_other_luck(state: State, solution: Solution, left: Callable[[], float]) -> Solution:
    """Tries a win on other seeds; or, where this luck allows none, looks for luck that does."""
    trials = wins = 0
    if (moves := solution.moves) and draws(state, _after(state, moves)):
        for seed in other_seeds():
            if trials < _FEWEST_TRIALS or left() > 0:
                wins += _after(state.copy(seed), moves).outcomes[0] == "win"
                trials += 1
        return dataclasses.replace(solution, luck=wins < trials, trials=trials, wins=wins)
    for seed in other_seeds() if solution.luck else ():
        if (other := _search(state.copy(seed), left)).moves is not None:
            return dataclasses.replace(solution, trials=trials + 1, winning_seed=seed)
        if other.timed_out:
            break
        trials += 1
    return dataclasses.replace(solution, trials=trials)


def _after(start: State, moves: list[Action]) -> State:
    state = start.copy()
    for move in moves:
        if not _steps(state, move):
            return start
    return state


def _remarks(state: State, solution: Solution) -> tuple[str, ...]:
    remarks = []
    if solution.tick_limit:
        rules = state.game.rules
        if any(isinstance(ending, Timeout) for ending in rules.terminations):
            remarks.append(f"the game's Timeout limit={rules.last_tick} sets that limit")
        else:
            remarks.append(f"a game with no Timeout is lost when its clock reads {LAST_TICK:,}")
    if xsb.is_sokoban(state.game) and not state.level.mapping:
        remarks.append(xsb.spare_goals(state.level))
        remarks.append(xsb.walled_off_box(state.level) if solution.moves is None else "")
    return tuple(filter(None, remarks))


def _search(state: State, left: Callable[[], float]) -> Solution:
    """A quick search that can miss wins; then a complete one; and last, Council's play."""
    waiting = _played(state, lambda _: Action.NIL, left)
    if waiting.moves is not None:
        return waiting
    if state.over:
        return Solution(None, exhausted=True)
    budget = Budget(ms=min(max(1000 * left(), 1e-3), 1e12))
    numbers, won, nodes, restless = width_search(state, budget, RESTLESS_SHARE)
    moves = list(map(Action, numbers))
    if won:
        return Solution(moves, nodes=nodes)
    best = _furthest(state, moves)
    kept = left() * 0.8 * restless  # a complete search seldom ends among moving things
    solution = _breadth_first(state, lambda: left() - kept)
    seed = 0
    while solution.timed_out and left() > 0:
        played = _played(state, _council(seed), left)
        solution = dataclasses.replace(solution, moves=played.moves)
        best = max(best, played, key=lambda each: each.best_score)
        seed += 1
    return dataclasses.replace(solution, nodes=nodes + solution.nodes, best_line=best.best_line)


def _furthest(start: State, moves: list[Action]) -> Solution:
    """A line that does not win, as far as the game can play it."""
    state = start.copy()
    for count, move in enumerate(moves):
        score = state.score
        if not _steps(state, move):
            return Solution(None, best_line=moves[:count], best_score=score)
    return Solution(None, best_line=moves, best_score=state.score)


def _played(start: State, choose: Callable[[State], int], left: Callable[[], float]) -> Solution:
    """Its win; or else its line up to its highest score."""
    state, moves, best = start.copy(), list[Action](), (start.score, 0)
    while not state.over and (len(moves) % 8 or left() > 0):
        moves.append(Action(choose(state)))
        if not _steps(state, moves[-1]):
            break
        best = (state.score, len(moves)) if state.score > best[0] else best
    else:
        if state.outcomes[0] == "win":
            return Solution(moves)
    return Solution(None, best_line=moves[: best[1]], best_score=best[0])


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
    luck, last_tick = luck_of(key(start)), start.game.rules.last_tick
    drawn = crowded = cut = False
    queue: collections.deque[tuple[State, Any]] = collections.deque([(start, None)])
    while queue:
        if size > MOST_BYTES or left() <= 0:
            return Solution(None, nodes=len(seen))
        state, way = queue.popleft()
        for action in state.actions:
            if not _steps(child := state.copy(), action):
                crowded = True
                continue
            if child.outcomes[0] == "win":
                return Solution(_unwound((action, way)), nodes=len(seen))
            essence = key(child)
            drawn = drawn or not essence.startswith(luck)
            if child.over:
                cut = cut or child.tick > last_tick
            elif essence not in seen:
                seen.add(essence)
                queue.append((child, (action, way)))
                size += 2 * len(essence) + _OVERHEAD
    limit = last_tick + 1 if cut else None
    proved = not (drawn or crowded)
    return Solution(None, proved, len(seen), luck=drawn, tick_limit=limit, crowded=crowded)


def _unwound(way: Any) -> list[Action]:
    moves = []
    while way:
        action, way = way
        moves.append(action)
    return moves[::-1]
