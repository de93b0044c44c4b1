"""Turn a checkout of github.com/ryurko/hawkeye into the CSV of shots that edsgym learns from.

Peter Tea collected those ball positions from Infosys CourtVision. They come with no licence, so
keep the result to yourself.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd


def shots_of(folder: Path, match: str, names: dict[str, str]) -> pd.DataFrame | None:
    try:
        ball = pd.read_csv(folder / "ball_trajectory" / f"{match}_ball_trajectory.csv")
        points = pd.read_csv(folder / "play_by_play" / f"{match}_pbp.csv", dtype=str)
    except (FileNotFoundError, pd.errors.EmptyDataError):
        return None
    key = ["point_ID", "strike_index"]
    hits = ball[ball.position == "hit"]
    repeated = hits.point_ID[hits.duplicated(key)]
    bounces = ball[ball.position == "bounce"].drop_duplicates(key)
    points = points.drop_duplicates("point_ID", keep=False)
    rows = (
        hits[~hits.point_ID.isin(repeated)]
        .merge(bounces[[*key, "x", "y"]], "left", key, suffixes=("", "_bounce"))
        .merge(points[["point_ID", "server_id", "returner_id"]], on="point_ID")
    )
    before = rows[[*key, "x", "y", "x_bounce", "y_bounce"]].assign(
        strike_index=rows.strike_index + 1
    )
    rows = rows.merge(before, "left", key, suffixes=("", "_in"))
    forward = -np.sign(rows.x)  # the source's x runs along the court
    hitter = rows.server_id.where(rows.strike_index % 2 == 1, rows.returner_id)
    shots = {"match": match, "hitter": hitter.map(names).fillna(hitter), "shot": rows.strike_index}
    for name, suffix in {
        "in_hit": "_in", "in_bounce": "_bounce_in", "hit": "", "bounce": "_bounce"
    }.items():  # fmt: skip
        shots[f"{name}_x"] = -forward * rows[f"y{suffix}"]
        shots[f"{name}_y"] = forward * rows[f"x{suffix}"]
    table = pd.DataFrame(shots)
    table = table[~(table.iloc[:, 3:].abs() > 25).any(axis=1) & table.hitter.notna()]
    return table[(table.shot == 1) | (table.in_hit_y > 0)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hawkeye", type=Path, help="the checkout")
    parser.add_argument("output", type=Path, help="the CSV to write")
    args = parser.parse_args()
    catalogue = pd.read_csv(args.hawkeye / "misc" / "catalogue_all_matches_available.csv")
    players = pd.read_csv(args.hawkeye / "misc" / "player_ids.csv", dtype=str)
    names = dict(zip(players.id, players.name, strict=True))
    singles = catalogue.match_id[~catalogue.match_type.str.contains("Doubles", na=False)].unique()
    shots = pd.concat([shots_of(args.hawkeye, match, names) for match in sorted(singles)])
    shots.to_csv(args.output, index=False)
    print(f"{len(shots):,} shots from {shots.match.nunique()} matches")


if __name__ == "__main__":
    main()
