"""The central planner that a swarm is measured against."""

import numpy as np
from numpy.typing import NDArray


def optimal_assignment(scores: NDArray[np.float64]) -> NDArray[np.int64]:
    """For `Swarm(assign=...)`: a different target for each unit, with the highest sum of scores."""
    from scipy.optimize import linear_sum_assignment as solve

    units, targets = scores.shape
    idling = np.full((units, units), scores[np.isfinite(scores)].min(initial=0) - 1)
    chosen = solve(np.hstack([scores, idling]), maximize=True)[1]
    return np.where(chosen < targets, chosen, -1)
