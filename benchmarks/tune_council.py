"""Tune Council's parameters for grid games, with Optuna's CMA-ES. It resumes from its journal.

A trial is one episode, and its result is taken relative to what the defaults get in that game. The
report gives each parameter's slope in standard errors, so that noise is not mistaken for a gain.
"""

import argparse
import functools
from pathlib import Path

import numpy as np
import optuna
import pandas as pd
from optuna.storages.journal import JournalFileBackend, JournalStorage

import edsgym
from edsgym import agents

# Games of development in which Council sometimes loses, or scores less than simpler agents do.
GAMES = """
avoidgeorge butterflies chase crossfire missilecommand roguelike survivezombies whackamole aliens
plaqueattack boulderchase boulderdash solarfox blacksmoke bomberman zelda myAliens ikaruga
wildgunman overload theshepherd cops
""".split()
TUNED = """
offer_survivor offer_scout win_patience win_tick_cost solver_background_share
solver_threatened_share solver_longest_chance_wait solver_most_setbacks solver_threat_distance
solver_reserve_moves solver_moving_share solver_rehearsals survivor_depth survivor_tolerance
survivor_quick_trials survivor_unknown_risk survivor_calm_rounds seeker_least_length
seeker_future_growth seeker_death_cost seeker_early_death_cost seeker_shot_cost seeker_mobility_cost
seeker_ample_room seeker_progress_value seeker_reach seeker_clearing_value seeker_untried_value
seeker_health_value seeker_win_value seeker_goal_cell_penalty seeker_goal_kind_penalty
seeker_retry_halving seeker_enough_trials seeker_least_gain seeker_hit_value seeker_revisit_cost
map_belief_memory map_moving_deadly_cost map_blocking_cost scout_streak scout_least_depth
""".split()
REACH = 2.5  # doublings either way
SCORE_WEIGHT = 0.15  # of a standard deviation of the score, where a win has 1


def parameters(doublings: dict[str, float]) -> dict[str, float]:
    values = {}
    for name, power in doublings.items():
        known = agents.Council.PARAMETERS[name]
        value = min(max(known.default * 2**power, known.low), known.high)
        values[name] = round(value) if known.whole else value
    return values


def play(folder: Path, steps: int, game: str, number: int, **values: float) -> tuple[bool, float]:
    council, file = agents.Council(**values), str(folder / f"{game}.txt")
    episode = edsgym.play(file, council, level=number % 5, seed=number, steps=steps)
    return episode.outcomes[0] == "win", episode.scores[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path, help="GVGAI's examples/gridphysics folder")
    parser.add_argument("journal", type=Path)
    parser.add_argument("--trials", type=int, default=2200)
    parser.add_argument("--steps", type=int, default=2000)
    args = parser.parse_args()
    result_of = functools.partial(play, args.examples, args.steps)
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.CmaEsSampler(popsize=10 * len(GAMES), use_separable_cma=True)
    study = optuna.create_study(
        storage=JournalStorage(JournalFileBackend(str(args.journal))), sampler=sampler,
        study_name="council", direction="maximize", load_if_exists=True,
    )  # fmt: skip
    usual = study.user_attrs.get("usual")
    if usual is None:
        usual = {game: [result_of(game, n) for n in range(5)] for game in GAMES}
        study.set_user_attr("usual", usual)

    def objective(trial: optuna.Trial) -> float:
        number, index = divmod(trial.number, len(GAMES))
        doublings = {name: trial.suggest_float(name, -REACH, REACH) for name in TUNED}
        won, score = result_of(GAMES[index], 5 + number, **parameters(doublings))
        wins, scores = np.transpose(usual[GAMES[index]])
        lead = np.clip((score - scores[number % 5]) / (scores.std() + 1), -2, 2)
        trial.set_user_attr("level", f"{index} {number % 5}")
        return won - wins.mean() + SCORE_WEIGHT * lead

    study.optimize(objective, n_trials=max(0, args.trials - len(study.trials)))
    table = study.trials_dataframe().dropna(subset="value")
    results = table.value - table.groupby("user_attrs_level").value.transform("mean")
    powers = table.filter(like="params_").rename(columns=lambda name: name.removeprefix("params_"))
    last = parameters(powers.tail(10 * len(GAMES)).mean().to_dict())
    report = pd.DataFrame({
        "default": {name: agents.Council.PARAMETERS[name].default for name in TUNED},
        "tuned": last,
        "slope": powers.corrwith(results) * len(table) ** 0.5,
    })  # fmt: skip
    print(report.sort_values("slope").round(3).to_string())


if __name__ == "__main__":
    main()
