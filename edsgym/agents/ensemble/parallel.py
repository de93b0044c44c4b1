"""Voices on threads of their own."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from threading import Event

from edsgym._core.model import View
from edsgym._core.opinion import Budget, Opinion
from edsgym._core.search.planners import HALTS
from edsgym.agents.ensemble.arbitrators import Arbitrator
from edsgym.players.voice import Voice, consult


class Parallel(Arbitrator):
    """Hears all voices at once, each with the whole budget.

    Compiled voices search without the GIL, so with a core for each a move takes as long as one
    voice does. A budget of steps gives the same moves as it would on one thread.
    """

    def gather(self, voices: Sequence[Voice], view: View, budget: Budget) -> list[Opinion]:
        voices, halt = list(self.present(voices, view).values()), Event()
        views = [view.copy() for _ in voices]  # drawn here, in a fixed order
        halts = (*HALTS.get(), halt)  # an ensemble around this one may stop it too
        context = copy_context()  # a new thread starts with none of the caller's
        context.run(HALTS.set, halts)

        def hear(voice: Voice, view: View) -> Opinion:
            return context.copy().run(consult, voice, view, budget)

        with ThreadPoolExecutor(len(voices)) as pool:
            try:
                return list(pool.map(hear, voices, views))
            finally:
                halt.set()
