"""Voices on threads of their own."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import get_ident

from edsgym._core.search.meter import HALTED
from edsgym._core.search.opinion import Budget, Opinion
from edsgym._core.search.view import View
from edsgym.agents.ensemble.arbitrators import Arbitrator
from edsgym.agents.voice import Voice, consult


class Parallel(Arbitrator):
    """Hears all voices at once, each with the whole budget.

    Compiled voices search without the GIL, so with a core for each a move takes as long as one
    voice does. A budget of steps gives the same moves as it would on one thread.
    """

    def gather(self, voices: Sequence[Voice], view: View, budget: Budget) -> list[Opinion]:
        threads: list[int] = []
        views = [view.copy() for _ in voices]  # drawn here, in a fixed order
        pool = ThreadPoolExecutor(len(voices), initializer=lambda: threads.append(get_ident()))
        try:
            return list(pool.map(consult, voices, views, [budget] * len(voices)))
        except BaseException:
            HALTED.update(threads)
            raise
        finally:
            pool.shutdown(cancel_futures=True)
            HALTED.difference_update(threads)
