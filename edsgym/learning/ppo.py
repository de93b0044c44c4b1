"""Proximal policy optimisation (Schulman et al., 2017), with an imitation loss beside it."""

from collections.abc import Sequence

import numpy as np
import torch

from edsgym._core.network.inference import ClippedLoss, CrossEntropy, ImitationLoss, Loss
from edsgym.learning.module import ActorCritic
from edsgym.learning.samples import Samples
from edsgym.learning.self_play import Targets
from edsgym.train_config import Config

LABELS_TO_A_SAMPLE = 0.25
SEARCH_MINIBATCHES = 6  # after each stretch of self-play


class PPO:
    """`left` is the share of the budget that remains. An update returns its mean losses."""

    def __init__(self, module: ActorCritic, config: Config) -> None:
        self.module, self.config = module, config
        self.optimiser = torch.optim.Adam(module.parameters(), eps=1e-5, fused=True)

    def update(
        self,
        rollouts: Sequence[Samples],
        labels: Sequence[Samples],
        left: float,
        rng: np.random.Generator,
    ) -> dict[str, float]:
        """There is a rollout for each game, and each minibatch has a part of every one."""
        config, size = self.config, sum(each.size for each in rollouts)
        parts = max(1, size // config.minibatch)
        for rollout in rollouts:
            advantages = rollout.records["advantage"]
            advantages[:] = (advantages - advantages.mean()) / (advantages.std() + 1e-3)
        share, entropy = parts / size, config.entropy * left * parts / size
        weights = share, config.value_weight * share, entropy
        own = [ClippedLoss(each, weights, config.clip) for each in rollouts]
        drawn = 1 + int(LABELS_TO_A_SAMPLE / share / len(rollouts))  # from each game's labels
        # It fades, or the network would go on dithering where the teacher's choices are arbitrary.
        weights = config.imitation * left / (drawn * len(rollouts)), 0, entropy
        taught = [ImitationLoss(each, weights) for each in labels]
        for _ in range(config.epochs):
            orders = [np.array_split(rng.permutation(each.size), parts) for each in rollouts]
            for rows in zip(*orders, strict=True):
                lessons = [(each, rng.integers(each.samples.size, size=drawn)) for each in taught]
                self._descend([*zip(own, rows, strict=True), *lessons], left)
        found = _means(own, size * config.epochs)
        if taught:
            count = drawn * len(taught) * parts * config.epochs
            found["imitation"] = _means(taught, count)["policy"]
        return found

    def follow_search(
        self, targets: Targets, left: float, rng: np.random.Generator
    ) -> dict[str, float]:
        """Fit the policy to a search's, and the values to its results."""
        config, (samples, policies) = self.config, targets
        size, count = min(config.minibatch, samples.size), SEARCH_MINIBATCHES * config.epochs
        loss = CrossEntropy(samples, (1 / size, config.value_weight / size, 0), policies)
        for _ in range(count):
            self._descend([(loss, rng.integers(samples.size, size=size))], left)
        return _means([loss], size * count)

    def _descend(self, terms: list[tuple[Loss, np.ndarray]], left: float) -> None:
        self.module.find_gradients([(loss, np.sort(rows)) for loss, rows in terms if len(rows)])
        self.optimiser.param_groups[0]["lr"] = self.config.learning_rate * left
        torch.set_flush_denormal(True)  # the moments of rare inputs fade into them, and slow x86
        try:
            self.optimiser.step()
        finally:
            torch.set_flush_denormal(False)


def _means(losses: Sequence[Loss], count: int) -> dict[str, float]:
    means = np.sum([each.totals for each in losses], 0) / count
    return dict(zip(("policy", "value", "entropy"), means.tolist(), strict=True))
