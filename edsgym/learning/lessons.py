"""Lessons: the student plays, and a teacher takes over from a state that it has reached."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from edsgym._core.model import Encoder, Model, View
from edsgym._core.network.inference import Experience
from edsgym._core.opinion import Opinion
from edsgym.envs.single import GameEnv
from edsgym.game import Situation
from edsgym.learning.samples import Samples
from edsgym.players import adapt
from edsgym.players.base import Player
from edsgym.players.network import Network
from edsgym.runner import CallbackPlayer, Runner, Stop

SHORT_LESSON = 60  # moves, from the middle of an episode; or half of the horizon, if that is more
THINKING = 180  # further moves, in which the teacher only thinks
WHOLE_LESSONS = 0.2, 0.8  # the share that go from start to end; and where no win is known
LESSONS_ON_WINS = 0.05  # the share of the student's wins that get one
KEPT_STATES = 20  # of a lesson that was won
_RANKS = {"loss": -1, None: 0, "draw": 0, "win": 1}


@dataclasses.dataclass
class Lesson:
    steps: int = 0  # the student's and the teacher's
    moves: int = 0  # the teacher's
    whole: bool = False
    labels: Samples | None = None  # only if the teacher did better than the student
    states: list[Any] = dataclasses.field(default_factory=list)  # only if it won


class Student(NamedTuple):
    network: Network
    encoder: Encoder
    horizon: float
    lacks_win: Callable[[Any], bool]  # of a state: its level recurs, and has never been won


def give_lesson(
    env: GameEnv, student: Student, teacher: Player, seed: int, stopped: Callable[[], bool]
) -> Lesson:
    """A planner's plans last over many moves, so it plays on, and does not label single states."""
    rng, game, seat = np.random.default_rng(seed), env.game, env.player
    seed = int(rng.integers(2**63))  # with the same one, the level would settle the kind of lesson
    learner, react = CallbackPlayer(bool), game.engine_part.react
    players = [env.opponents.get(each, learner) for each in range(game.players)]
    runner = Runner(game, players, seat, keeps_states=False)
    opening, actor = runner.start(seed), student.network.evaluator(student.encoder, seed)
    memories = {player: player.memory() for player in env.opponents.values()}
    actions, standings = list[Any](), list[tuple[int, float]]()

    for_win = student.network.objective == "win"

    def standing(state: Any) -> tuple[int, float]:
        return _RANKS[state.outcomes[seat]] * for_win, state.scores[seat]

    def as_student(now: Situation) -> Any:
        if stopped():
            raise Stop
        standings.append(standing(now.state))
        actions.append(react(now.state, seat, actor.act))
        return actions[-1]

    learner.source = as_student
    standings.append(standing(runner.play(state=opening.copy()).states[-1]))
    lesson = Lesson(len(actions))
    if not actions or (standings[-1][0] > 0 and rng.random() >= LESSONS_ON_WINS):
        return lesson

    length = max(SHORT_LESSON, student.horizon / 2)
    whole = lesson.whole = rng.random() < WHOLE_LESSONS[student.lacks_win(opening)]
    first = 0 if whole else _takeover([score for _, score in standings[:-1]], rng)
    repeated, idle = actions[:first][::-1], View(game.forward_model(opening, seat)).idle_action
    teacher, experience, states = adapt(teacher, seed=seed), Experience(actor), list[Any]()

    def as_teacher(now: Situation) -> Any:
        if repeated:
            return repeated.pop()
        long_enough = len(states) >= length or lesson.moves >= length + THINKING
        if stopped() or (long_enough and not whole):
            raise Stop
        action = game.checked(teacher.act(now))
        if not _is_thinking(teacher.explanation(whole_move=False), idle):
            states.append(now.state.copy())
            react(now.state, seat, functools.partial(_label, experience, now, action))
        lesson.moves += 1
        return action

    learner.source = as_teacher
    for player, memory in memories.items():
        player.recall(memory)
    last = runner.play(state=opening).states[-1]
    lesson.steps += first + lesson.moves

    ended = last.outcomes[seat] is not None
    students = standings[-1 if ended else min(first + lesson.moves, len(actions))]
    if experience.count and standing(last) > students:
        lesson.labels = Samples.of(experience, student.encoder.size, student.network.actions)
        if last.outcomes[seat] == "win" or (ended and not for_win):
            lesson.states = states[:: 1 + len(states) // KEPT_STATES]
    return lesson


def _takeover(scores: list[float], rng: np.random.Generator) -> int:
    """Where a student goes astray: after its start or its last points, or before its death."""
    changes = np.flatnonzero(np.diff(scores))
    kind = rng.integers(3)
    after = int(changes[-1]) + 1 if kind == 1 and len(changes) else 0
    distance = int((len(scores) - after) ** rng.random())
    return len(scores) - distance if kind == 2 else min(after + distance, len(scores) - 1)


def _is_thinking(opinion: Opinion | None, idle: int | None) -> bool:
    """Say whether the Solver waits for its plan, and so stands still or hampers the others."""
    if opinion is None:
        return False
    for each in opinion.heard or (opinion,):
        if each.voice == "Solver":
            stands = each.action == opinion.action == idle and len(each.line) <= 1
            return bool(each.vetoes or (each.confidence and stands))
    return False


def _label(experience: Experience, now: Situation, action: Any, model: Model, share: float) -> int:
    return experience.label(model, now.game.engine_part.decision(model, now.player, action))
