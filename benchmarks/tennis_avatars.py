"""Does an avatar play like its teacher, and as well? And how many cases does that take?

The classifier is a naive Bayes model of what a spectator sees. It is fitted on sets that the styles
themselves played, and names the style behind one player's shots in one new set.
"""

import argparse
import itertools
import math
from collections import Counter
from pathlib import Path

import pandas as pd

from edsgym.agents import cases
from edsgym.envs.tennis import STYLES, Player, Record, Style, play

LESSONS = {
    "1 game": (1, "game"),
    "4 games": (4, "game"),
    "1 set": (1, "set"),
    "3 sets": (3, "set"),
    "12 sets": (12, "set"),
}
PUPILS = 10
FIRST_SEED = 10**9  # of the sets that are measured, far from those of the lessons
FITTING_RIVALS = STYLES * 10


def third(value: float, cut: float) -> int:
    return (value > cut) - (value < -cut)


def tokens(record: Record, serves: bool) -> list[tuple]:
    """For each of player 0's shots: its circumstances, and the zone in which it landed."""
    seen = []
    for shot in record.shots:
        if shot.player == 1 or shot.fate == "net":
            continue
        (x, _), (to_x, to_y) = shot.origin, shot.landing
        if shot.number > 1:
            given = third(x, 1), third(shot.opponent_vx, 0.5), shot.volley
            seen.append((given, (third(to_x, 1.37), third(to_y - 7.77, 1.37))))
        elif serves:
            seen.append(("serve", (min(int(abs(x) / 0.6), 4), third(abs(to_x) - 2.06, 0.69))))
    return seen


class Classifier:
    def __init__(self, sets: dict[str, list[Record]], serves: bool) -> None:
        self.serves = serves
        seen = {style: tokens(Record.joined(records), serves) for style, records in sets.items()}
        self.joint = {style: Counter(seen[style]) for style in sets}
        self.given = {style: Counter(given for given, _ in seen[style]) for style in sets}

    def name(self, record: Record) -> str:
        seen = tokens(record, self.serves)
        return max(
            self.joint,
            key=lambda style: sum(
                math.log((self.joint[style][token] + 0.5) / (self.given[style][token[0]] + 5))
                for token in seen
            ),
        )


def behind_the_runner(record: Record) -> tuple[int, int]:
    """Of player 0's rally shots at a running opponent, those that went against the run, and all."""
    shots = [s for s in record.shots if s.player == 0 and s.number > 2 and abs(s.opponent_vx) > 0.5]
    return sum(shot.landing[0] * shot.opponent_vx < 0 for shot in shots), len(shots)


def taught(style: str, pupil: int, lesson: str) -> cases.CaseBased:
    episodes, length = LESSONS[lesson]
    seed = 100 * STYLES.index(style) + pupil
    return cases.CaseBased(cases.watch(style, episodes=episodes, court=length, seed=seed))


def examined(player: Player, style: str, pupil: int, pupils: int = PUPILS) -> list[Record]:
    """A new set against each style, on seeds that a pupil shares with its teacher."""
    first = FIRST_SEED + len(STYLES) * (len(FITTING_RIVALS) + STYLES.index(style) * pupils + pupil)
    return [play(player, rival, seed=first + number) for number, rival in enumerate(STYLES)]


def measure(pupils: int) -> pd.DataFrame:
    seeds = itertools.count(FIRST_SEED)
    sets = {
        style: [play(style, rival, seed=next(seeds)) for rival in FITTING_RIVALS]
        for style in STYLES
    }
    classifiers = Classifier(sets, serves=True), Classifier(sets, serves=False)
    rows = []
    for style, pupil in itertools.product(STYLES, range(pupils)):
        players = {"teacher": Style(style)}
        players |= {lesson: taught(style, pupil, lesson) for lesson in LESSONS}
        base = players["3 sets"].cases
        players["3 sets, one decision"] = cases.CaseBased(base, second_decision=False)
        for lesson, player in players.items():
            for record in examined(player, style, pupil, pupils):
                named = [classifier.name(record) == style for classifier in classifiers]
                rows.append([
                    lesson, style, len(getattr(player, "cases", ())), *named,
                    record.share() * len(record.points), len(record.points),
                    *behind_the_runner(record),
                ])  # fmt: skip
    names = [
        "lesson",
        "style",
        "cases",
        "named",
        "named by rallies",
        "won",
        "points",
        "behind",
        "runs",
    ]
    return pd.DataFrame(rows, columns=names)


def adaptation(pupils: int) -> pd.Series:
    """One avatar that watched all four styles, over twenty sets against each of them."""
    shares = {}
    for beta in (0, 4, 10):
        records = []
        for pupil, rival in itertools.product(range(max(pupils // 3, 1)), STYLES):
            base = cases.CaseBase()
            for style in STYLES:
                cases.watch(style, episodes=1, seed=pupil, cases=base)
            player = cases.CaseBased(base, opponent=rival, beta=beta)
            records += [play(player, rival, seed=10**6 + 100 * pupil + n) for n in range(20)][10:]
        whole = Record.joined(records)
        shares[f"beta = {beta}, last ten sets, {len(whole.points)} points"] = 100 * whole.share()
    return pd.Series(shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--pupils", type=int, default=PUPILS, help="avatars for each style and lesson"
    )
    parser.add_argument("--csv", type=Path, help="where to write a row for each set")
    args = parser.parse_args()
    rows = measure(args.pupils)
    if args.csv:
        rows.to_csv(args.csv, index=False)
    sums = rows.groupby(["lesson", "style"], sort=False).sum()
    shares = (100 * sums.won / sums.points).unstack(sort=False)
    means = rows.groupby("lesson", sort=False)[["cases", "named", "named by rallies"]].mean()
    means["widest gap in points"] = (shares - shares.loc["teacher"]).abs().max(axis=1)
    print(f"{len(rows) // len(means)} sets in each row\n{means.round(3).to_string()}\n")
    print(f"Points won, %\n{shares.round(1)}\n")
    behind = (100 * sums.behind / sums.runs).unstack(sort=False)
    print(f"Shots behind the runner, %\n{behind.round(1)}\n")
    print(f"Points won with reinforcement, %\n{adaptation(args.pupils).round(1).to_string()}")


if __name__ == "__main__":
    main()
