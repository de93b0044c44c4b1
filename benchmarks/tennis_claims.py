"""The tennis paper's claims about how cases should be learned, and what the opponent weight adds.

The teachers are the scripted styles with a person's timing. Each looks up to 0.2 s after a phase
begins, taps 0.25 s later, and does not tap to recover if it is within 1.5 m of where it would go.
"""

import itertools
import math
import random

import pandas as pd

from edsgym.agents import cases
from edsgym.envs.tennis import STYLES, Order, Sight, Style, TennisState

LOOK, REACTION = 12, 15  # frames
NEAR_ENOUGH = 1.5
PUPILS, SETS = 6, 3
STAY = (6, -1)  # a corner that no teacher runs to, which stands for "do nothing" in a case


class AtTheTap(cases.Learner):
    """Pairs an action with the situation at the moment of the tap."""

    def tap_seeing(self, order, sight):
        if self._phase:
            self._phase.situation = (*sight.place, *sight.spot("opponent"), *sight.spot("landing"))
        self.tap(order)


class NoTapIsNothing(cases.Learner):
    def see(self, observation, action=None):
        super().see(observation, action)
        if Sight(observation).decision == "recover":
            self._phase.destination = STAY


class NoTapIsAnError(NoTapIsNothing):
    def _learn(self, kind):
        if self._phase and self._phase.destination == STAY:
            self._phase = None
        super()._learn(kind)


LEARNERS = {
    "as the paper says": cases.Learner,
    "from the moment of the tap": AtTheTap,
    "no tap means do nothing": NoTapIsNothing,
    "no tap teaches nothing": NoTapIsAnError,
}


def wish(teacher, observation):
    sight = Sight(observation)
    order = sight.order(teacher.act(observation))
    near = sight.decision == "recover" and math.dist(order.destination, sight.place) < NEAR_ENOUGH
    return Order() if near else order


def teach(teacher, rival, seed, learners):
    """One set, frame by frame."""
    match, rng, looks, taps = TennisState("set", seed), random.Random(seed), [], []
    while not match.over:
        if match.player == 1:
            match.step(match.scripted_action(rival), run=False)
        elif match.player == 0:
            observation, action = match.observe(), None
            if match.decision != "ball at net":
                looks, taps = [], []
            if match.hit and (match.hit.number > 1 or match.decision == "recover"):
                looks.append((match.frames[0] + rng.randrange(LOOK), observation[:7]))
            else:  # there is time to think before a serve, and none after
                action = teacher.act(observation)
            for learner in learners:
                learner.see(observation, action)
            match.step(action, run=False)
        else:
            now = match.frames[0]
            if looks and looks[0][0] <= now:
                (seen := match.observe(0))[:7] = looks.pop(0)[1]
                taps.append((now + REACTION, wish(teacher, seen)))
            if taps and taps[0][0] <= now:
                tap(match, taps.pop(0)[1], learners)
            match.run_frame()


def tap(match, order, learners):
    if (spot := order.destination or order.target) and match.tap(0, *spot):
        for learner in learners:
            if isinstance(learner, AtTheTap):
                learner.tap_seeing(order, Sight(match.observe(0)))
            else:
                learner.tap(order)


def examine(player, teacher, rival, seed):
    """How far its rally choices lie from those that the teacher would make in its place."""
    match, runs, sides, aimed = TennisState("set", seed), [], [], {}
    match.run_scripts(None, rival)
    while not match.over:
        sight = Sight(observation := match.observe())
        own, taught = sight.order(player.act(observation)), wish(teacher, observation)
        if own.destination and math.dist(own.destination, STAY) < 3:
            own = Order()
        if sight.decision == "recover":
            runs.append(
                math.dist(own.destination or sight.place, taught.destination or sight.place)
            )
            if len(aimed) == 2:
                sides.append(aimed["own"][0] * aimed["taught"][0] > 0)
        if sight.decision != "ball at net":
            aimed = {}
        if match.hit and match.hit.number > 1:
            aimed |= {
                who: one.target for who, one in (("own", own), ("taught", taught)) if one.target
            }
        match.step(sight.action(own))
        match.run_scripts(None, rival)
    return {
        "metres from the teacher's run": sum(runs) / len(runs),
        "shots to the teacher's side, %": 100 * sum(sides) / len(sides),
        "points won, %": 100 * match.points_won[0] / sum(match.points_won),
    }


def claims():
    for (number, style), pupil in itertools.product(enumerate(STYLES), range(PUPILS)):
        seed = 1000 * number + 10 * pupil
        learners = {name: kind(cases.CaseBase()) for name, kind in LEARNERS.items()}
        for episode in range(SETS):
            teach(Style(style, seed), (pupil + episode) % 4, seed + episode, learners.values())
        players = {name: cases.CaseBased(each.cases, seed=seed) for name, each in learners.items()}
        for name, player in (players | {"the style itself": Style(style, 1)}).items():
            for rival in range(4):
                yield {"row": name} | examine(player, Style(style, 2), rival, 10**6 + seed + rival)


def opponent_weight():
    """On the kind of teacher that it is meant for."""
    for pupil, rival in itertools.product(range(2 * PUPILS), range(2)):
        base, seed = cases.CaseBase(), 10**6 + 10 * pupil + rival
        for each, style in enumerate(("Grinder", "NetRusher")):  # a style for each opponent
            cases.watch(style, STYLES[each], episodes=SETS, seed=seed, cases=base)
        teacher = Style(("Grinder", "NetRusher")[rival], 2)
        for row, name in (("with the opponent weight", STYLES[rival]), ("without it", "")):
            player = cases.CaseBased(base, opponent=name, seed=seed)
            yield {"row": row} | examine(player, teacher, rival, seed)


if __name__ == "__main__":
    for study in (claims, opponent_weight):
        table = pd.DataFrame(study()).groupby("row", sort=False).agg(["mean", "sem"])
        print(table.round(2).to_string(), end="\n\n")
