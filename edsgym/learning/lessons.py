"""Lessons: the student plays, and a teacher takes over from a state that it has reached."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from edsgym._core.model import Encoder, Model, View
from edsgym._core.network.inference import Experience
from edsgym._core.opinion import Opinion
from edsgym._core.search.planners import PRIORITIES
from edsgym.envs.recording import most_moves
from edsgym.envs.single import GameEnv
from edsgym.learning.samples import Samples
from edsgym.players import adapt
from edsgym.players.base import Player
from edsgym.players.network import Network

SHORT_LESSON = 60  # moves, from the middle of an episode
LONGEST_SHORT_LESSON = 240  # with the moves in which the teacher only thinks
WHOLE_LESSONS = 0.3  # the share that start at the beginning, and go on to the end
LESSONS_ON_WINS = 0.2  # the share of the student's wins that get one
KEPT_STATES = 20  # of a lesson that was won
INSISTENT = PRIORITIES["solver_dodges"]  # the Solver's confidence, at the least, while it thinks
_RANKS = {"loss": -1, None: 0, "draw": 0, "win": 1}


@dataclasses.dataclass
class Lesson:
    steps: int = 0  # the student's and the teacher's
    moves: int = 0  # the teacher's
    whole: bool = False
    labels: Samples | None = None  # only if the teacher did better than the student
    states: list[Any] = dataclasses.field(default_factory=list)  # only if it won


def give_lesson(
    env: GameEnv,
    student: Network,
    encoder: Encoder,
    teacher: Player,
    seed: int,
    stopped: Callable[[], bool],
) -> Lesson:
    """A planner's plans last over many moves, so it plays on, and does not label single states."""
    rng, game, player = np.random.default_rng(seed), env.game, env.player
    env.start(seed)
    opening, actor = env.clone_state(), student.evaluator(encoder, seed)
    actions, standings = list[Any](), [_standing(env)]
    while not env.state.outcomes[player] and not stopped():
        if len(actions) == most_moves(game):
            return Lesson(len(actions))
        actions.append(game.engine_part.react(env.state, player, actor.act))
        env.step(actions[-1])
        standings.append(_standing(env))
    lesson = Lesson(len(actions))
    if not actions or (standings[-1][0] > 0 and rng.random() >= LESSONS_ON_WINS):
        return lesson

    whole = lesson.whole = rng.random() < WHOLE_LESSONS
    first = 0 if whole else _takeover(len(actions), rng)
    env.restore_state(opening)
    for action in actions[:first]:
        env.step(action)
    idle = View(game.forward_model(env.state, player)).idle_action
    teacher, experience, states = adapt(teacher, seed=seed), Experience(actor), list[Any]()
    while not env.state.outcomes[player] and not stopped():
        long_enough = len(states) == SHORT_LESSON or lesson.moves == LONGEST_SHORT_LESSON
        if lesson.moves == most_moves(game) or (long_enough and not whole):
            break
        action = game.checked(teacher.act(env.situation))
        if not _is_thinking(teacher.explanation(whole_move=False), idle):
            states.append(env.state.copy())
            game.engine_part.react(
                env.state, player, functools.partial(_label, experience, env, action)
            )
        env.step(action)
        lesson.moves += 1
    lesson.steps += first + lesson.moves

    ended = env.state.outcomes[player] is not None
    rival = standings[-1 if ended else min(first + lesson.moves, len(actions))]
    if experience.count and _standing(env) > rival:
        lesson.labels = Samples.of(experience, encoder.size, student.actions)
        if env.state.outcomes[player] == "win":
            lesson.states = states[:: 1 + len(states) // KEPT_STATES]
    return lesson


def _standing(env: GameEnv) -> tuple[int, float]:
    return _RANKS[env.state.outcomes[env.player]], env.state.scores[env.player]


def _takeover(length: int, rng: np.random.Generator) -> int:
    """Most often near the start, where a student goes astray, or near the end, where it dies."""
    distance = int(length ** rng.random())
    return min(distance, length - 1) if rng.random() < 0.5 else length - distance


def _is_thinking(opinion: Opinion | None, idle: int | None) -> bool:
    """A voice that insists on idling, with no line beyond that, is only waiting for its plan."""
    if opinion is None or opinion.confidence < INSISTENT:
        return False
    return len(opinion.line) <= 1 and opinion.action == idle


def _label(experience: Experience, env: GameEnv, action: Any, model: Model, share: float) -> int:
    return experience.label(model, env.game.engine_part.decision(model, env.player, action))
