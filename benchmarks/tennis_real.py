"""How well does retrieval predict the zone in which a professional's shot lands?

Reads the CSV of tennis_convert.py. Matches are split 70:15:15 into training, validation and test.
The nearest-neighbour baselines are tuned on validation. The case-based player runs with its default
settings, and its prediction is the very distribution that it draws its shots from.
"""

import argparse
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from edsgym.agents import cases

PLAYERS = 16
SMOOTHING = (
    0.01  # the share of the tour's zone frequencies in every model, so that none says "never"
)


def zone(x, y):
    return 3 * np.digitize(y, [6.40, 9.14]) + np.digitize(x, [-1.37, 1.37])


def good_shots(path: Path) -> pd.DataFrame:
    """Returns and rally shots that landed in."""
    table = pd.read_csv(path, usecols=["match"]).assign(row=cases.read_shots(path))
    table = table[
        [
            row.shot > 1
            and None not in (row.situation, row.bounce)
            and abs(row.bounce[0]) <= 4.15
            and row.hit[1] < 0 < row.bounce[1] <= 11.92
            for row in table.row
        ]
    ]
    draw = table.match.map(lambda match: zlib.crc32(match.encode()) % 100)
    return table.assign(
        hitter=[row.hitter for row in table.row],
        zone=zone(*np.array([row.bounce for row in table.row]).T),
        part=np.select([draw < 70, draw < 85], ["training", "validation"], "test"),
    )


def features(shots: pd.DataFrame) -> np.ndarray:
    return np.array([row.situation for row in shots.row])


class Judge:
    def __init__(self, training: pd.DataFrame, shots: pd.DataFrame) -> None:
        self.training, self.shots = training, shots.sort_values("hitter", kind="stable")
        self.tour = np.bincount(training.zone, minlength=9) / len(training)
        self.hitters = [
            (name, training[training.hitter == name], asked)
            for name, asked in self.shots.groupby("hitter")
        ]
        self.own = [
            (features(own), own.zone.values, features(asked)) for _, own, asked in self.hitters
        ]

    def losses(self, votes: np.ndarray) -> np.ndarray:
        odds = (1 - SMOOTHING) * votes / votes.sum(1, keepdims=True) + SMOOTHING * self.tour
        return -np.log(odds[np.arange(len(odds)), self.shots.zone])

    def own_votes(self, weights: np.ndarray, k: int) -> np.ndarray:
        return np.concatenate([neighbour_votes(*each, weights, k) for each in self.own])

    def tour_votes(self, weights: np.ndarray, k: int) -> np.ndarray:
        known = features(self.training), self.training.zone.values
        return neighbour_votes(*known, features(self.shots), weights, k) / k

    def retrieval_votes(self, prior: cases.CaseBase | None) -> np.ndarray:
        votes = []
        for name, own, asked in self.hitters:
            base = cases.from_shots(own.row, name)
            for row in asked.row:
                found = cases.retrieve(base, "return", row.situation, prior=prior)
                votes.append(np.bincount(zone(*found.actions[:, 2:].T), found.probabilities, 9))
        return np.array(votes)


def neighbour_votes(known, zones, asked, weights, k) -> np.ndarray:
    near = zones[KDTree(known * weights).query(asked * weights, min(k, len(known)))[1]]
    return np.stack([(near == number).sum(1) for number in range(9)], 1).astype(float)


def tune(judge: Judge) -> tuple[np.ndarray, int, float]:
    """Coordinate descent on k and on each feature's weight, and then the strength of the prior."""
    weights, k = np.ones(6), 100
    for _ in range(2):
        k = min(
            [50, 100, 150, 200, 300], key=lambda k: judge.losses(judge.own_votes(weights, k)).mean()
        )
        for feature in range(6):
            trials = [weights * np.where(np.arange(6) == feature, by, 1) for by in (1, 0.5, 2)]
            weights = min(trials, key=lambda each: judge.losses(judge.own_votes(each, k)).mean())
    own, tour = judge.own_votes(weights, k), judge.tour_votes(weights, 400)
    strength = min([50, 100, 200, 400, 800], key=lambda by: judge.losses(own + by * tour).mean())
    return weights, k, strength


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shots", type=Path)
    shots = good_shots(parser.parse_args().shots)
    training = shots[shots.part == "training"]
    known = shots[shots.hitter.isin(training.hitter.value_counts().index[:PLAYERS])]
    weights, k, strength = tune(Judge(training, known[known.part == "validation"]))
    judge = Judge(training, known[known.part == "test"])
    own = judge.own_votes(weights, k)
    models = {
        "the tour's zone frequencies": np.tile(judge.tour, (len(own), 1)),
        "nearest neighbours": own,
        "CaseBased": judge.retrieval_votes(None),
        "nearest neighbours, tour prior": own + strength * judge.tour_votes(weights, 400),
        "CaseBased, tour prior": judge.retrieval_votes(cases.from_shots(training.row)),
    }
    print(f"{len(training):,} shots for training; {len(own):,} in", end=" ")
    print(f"{judge.shots.match.nunique()} other matches for the test")
    print(f"tuned: k = {k}, weights {weights}, prior of {strength} cases")
    losses = pd.DataFrame({name: judge.losses(votes) for name, votes in models.items()})
    for name, votes in models.items():
        accuracy = np.mean(votes.argmax(1) == judge.shots.zone)
        print(f"{name:32} {losses[name].mean():.3f} nats, accuracy {accuracy:.3f}")
    by_match = losses.assign(shots=1).groupby(judge.shots.match.values).sum()
    draws = np.random.default_rng(0).integers(len(by_match), size=(2000, len(by_match)))
    for suffix in ("", ", tour prior"):
        gaps = (by_match[f"CaseBased{suffix}"] - by_match[f"nearest neighbours{suffix}"]).values
        low, high = np.percentile(
            gaps[draws].sum(1) / by_match.shots.values[draws].sum(1), [2.5, 97.5]
        )
        print(f"gap{suffix}: {gaps.sum() / len(own):+.3f} nats (95%: {low:+.3f} to {high:+.3f})")


if __name__ == "__main__":
    main()
