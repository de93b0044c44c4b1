"""When a teacher is due, and its lessons on all cores."""

import threading
import time
from collections.abc import Callable

import numpy as np

from edsgym._core.search.planners import PUCT
from edsgym.envs.single import GameEnv
from edsgym.envs.thread_pool import ThreadPool
from edsgym.game import Game
from edsgym.learning.lessons import Lesson, Student, give_lesson
from edsgym.learning.samples import Samples
from edsgym.players import Entrant, Playable, adapt, budget_of
from edsgym.players.names import plain

SEARCH, SEARCH_STEPS = "search", 200  # the teacher that is the student's own network, with PUCT
MOST_LABELS = 200_000
LESSONS_AT_A_TIME = 4  # for each worker, so that few wait for the longest


class Teacher:
    """Planners search without the GIL, so threads are enough."""

    def __init__(
        self, player: Playable, steps: int | None, game: Game, opponent: Playable, workers: int
    ) -> None:
        entrant = Entrant.of(player)
        self.searches = isinstance(entrant.player, str) and plain(entrant.player) == SEARCH
        self.budget = entrant.budget(budget_of(steps or (SEARCH_STEPS if self.searches else None)))
        self.player = None if self.searches else adapt(player, self.budget if steps else None)
        self.budget = (self.player and self.player.budget) or self.budget
        self.labels: Samples | None = None
        self._self_play = opponent is None and game.players > 1
        self._envs = [GameEnv(game, n % game.players, opponent) for n in range(workers)]
        for env in self._envs:
            env.own_opponents()

    def teach(
        self,
        student: Student,
        rng: np.random.Generator,
        seconds: float,
        out_of_time: Callable[[], bool],
    ) -> list[Lesson]:
        """A round of lessons. No more begin after so many CPU `seconds`."""
        teacher = self.player or adapt(PUCT(student.network), self.budget)
        count, halted = LESSONS_AT_A_TIME * len(self._envs), threading.Event()
        seeds, lessons = rng.integers(2**63, size=count).tolist(), [Lesson()] * count
        deadline = time.process_time() + seconds

        finished = [threading.Event() for _ in self._envs]

        def stopped() -> bool:
            return halted.is_set() or out_of_time()

        def work(first: int, last: int) -> None:
            env = self._envs[first]
            try:
                if self._self_play:
                    env.opponent = student.network
                for n in range(first, count, len(self._envs)):
                    if n == first or time.process_time() < deadline:
                        lessons[n] = give_lesson(env, student, teacher, seeds[n], stopped)
                for other in () if first else finished[1:]:  # here, where Ctrl-C halts them
                    other.wait()
            except BaseException:
                halted.set()
                raise
            finally:
                finished[first].set()

        threads = ThreadPool(len(self._envs), len(self._envs))
        try:
            threads.share(work)
        finally:
            halted.set()
            threads.close()
        self._keep([each.labels for each in lessons if each.labels is not None])
        return lessons

    def _keep(self, parts: list[Samples]) -> None:
        if parts:
            joined = Samples.joined(parts if self.labels is None else [self.labels, *parts])
            too_many = joined.size > MOST_LABELS
            self.labels = joined.rows(np.arange(joined.size)[-MOST_LABELS:]) if too_many else joined
