"""The trainer's settings. The defaults are one configuration for every game.

They are outside `learning`, so that the command line can list them without Torch.
"""

import dataclasses
import math
from typing import Any

import numpy as np


@dataclasses.dataclass(frozen=True)
class Config:
    """The learning rate, the two bonuses and the weight of imitation fall to zero over the budget.

    Args:
        widths: of the hidden layers. Multiples of 32 are fastest.
        envs: the games that are played side by side.
        rollout: the decisions in each of them, on average, between two updates.
        minibatch: the decisions in one step of the optimiser.
        epochs: the passes over a rollout.
        learning_rate: Adam's, at the start.
        discount: of later rewards. By default it follows the length of the game's episodes.
        trace_decay: the lambda of the advantage estimates. By default it follows the discount.
        clip: the change in an action's chance, as a share, beyond which PPO gains nothing.
        value_weight: the weight of the value's squared error in the loss.
        entropy: the bonus for a policy that keeps its options open.
        score_weight: a win is worth 1, and a change of score this times its symmetric logarithm.
        novelty: the bonus for a cell that the avatar has not been to in this episode.
        teacher_share: of the budget, that a teacher may take.
        imitation: the weight of the teacher's labels in the loss.
        starts: the usual share of episodes that start part of the way through a game.
        dropping: the chance that an episode is dropped after a rollout in which nothing happened.
        pool: the past opponents that self-play keeps.
    """

    widths: tuple[int, ...] = (96, 32)
    envs: int = 128
    rollout: int = 32
    minibatch: int = 1024
    epochs: int = 1
    learning_rate: float = 3e-3
    discount: float | None = None
    trace_decay: float | None = None
    clip: float = 0.2
    value_weight: float = 3.0
    entropy: float = 0.04
    score_weight: float = 0.05
    novelty: float = 0.04
    teacher_share: float = 0.3
    imitation: float = 0.5
    starts: float = 0.3
    dropping: float = 0.3
    pool: int = 16

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            given = getattr(self, field.name)
            given = tuple(map(_plain, given)) if field.name == "widths" else _plain(given)
            object.__setattr__(self, field.name, given)
            if given is None and field.default is None:
                continue
            if field.type in (float, float | None):
                most = 1 if field.name in _SHARES else math.inf
                if not (isinstance(given, int | float) and 0 <= given <= most and given < math.inf):
                    raise ValueError(f"{field.name} is a number from 0 to {most}, not {given!r}")
                continue
            least, most = (2, 4096) if field.name == "widths" else (1, 2**20)
            for each in given if field.name == "widths" else [given]:
                if not (isinstance(each, int) and least <= each <= most):
                    raise ValueError(
                        f"{field.name} takes whole numbers from {least} to {most:,}: {each!r}"
                    )
        if not 1 <= len(self.widths) <= 7 or self.envs * self.rollout > 2**22:
            raise ValueError("there are 1 to 7 widths, and at most 2**22 decisions in a rollout")


def _plain(number: Any) -> Any:
    """A sweep over `np.arange` or `np.logspace` gives NumPy's numbers."""
    return number.item() if isinstance(number, np.generic) else number


_SHARES = ("discount", "trace_decay", "teacher_share", "starts", "dropping")
