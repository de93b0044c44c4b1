"""A benchmark for learners: fixed levels to train and to test on, and a budget in steps."""

from edsgym.benchmark.folder import load
from edsgym.benchmark.runner import play_test_levels, run
from edsgym.benchmark.scores import Scores
from edsgym.benchmark.task import GAMES, TEST_LEVELS, TRAINING_LEVELS, Task

__all__ = [
    "GAMES", "TEST_LEVELS", "TRAINING_LEVELS", "Scores", "Task", "load", "play_test_levels", "run",
]  # fmt: skip
