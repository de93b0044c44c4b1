"""Studies of learners and planners on held-out levels, and a fixed benchmark for learners."""

from edsgym.benchmark.entrants import Searching
from edsgym.benchmark.runner import run
from edsgym.benchmark.scores import Scores
from edsgym.benchmark.splits import GAMES, TEST_LEVELS, TRAINING_LEVELS, play_test_levels
from edsgym.benchmark.study import Study, load
from edsgym.benchmark.task import Task

__all__ = [
    "GAMES", "TEST_LEVELS", "TRAINING_LEVELS", "Scores", "Searching", "Study", "Task", "load",
    "play_test_levels", "run",
]  # fmt: skip
