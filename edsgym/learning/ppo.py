"""Proximal policy optimisation (Schulman et al., 2017), with an imitation loss beside it."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from edsgym.learning.config import Config
from edsgym.learning.module import ActorCritic
from edsgym.learning.samples import Samples
from edsgym.learning.self_play import Targets

LABELS_TO_A_SAMPLE = 0.25
SEARCH_MINIBATCHES = 6  # after each stretch of self-play


class PPO:
    def __init__(self, module: ActorCritic, config: Config, rng: np.random.Generator) -> None:
        self.module, self.config, self.rng = module, config, rng
        self.optimiser = torch.optim.Adam(module.parameters(), eps=1e-5, fused=True)

    def update(self, rollout: Samples, labels: Samples | None, left: float) -> dict[str, float]:
        """`left` is the share of the budget that remains. Returns the last minibatch's losses."""
        config = self.config
        self.optimiser.param_groups[0]["lr"] = config.learning_rate * left
        for _ in range(config.epochs):
            order = self.rng.permutation(rollout.size)
            for rows in np.array_split(order, max(1, rollout.size // config.minibatch)):
                batch = rollout.rows(rows)
                if labels is not None:
                    count = 1 + int(LABELS_TO_A_SAMPLE * len(rows))
                    drawn = labels.rows(self.rng.integers(labels.size, size=count))
                    batch = Samples.joined([batch, drawn])
                losses = self._losses(batch, len(rows))
                loss = losses["policy"] + config.value_weight * losses["value"]
                loss = loss - config.entropy * left * losses["entropy"]
                self._descend(loss + config.imitation * losses.get("imitation", 0))
        return {name: each.item() for name, each in losses.items()}

    def follow_search(self, targets: Targets, left: float) -> dict[str, float]:
        """Fit the policy to a search's, and the values to its results."""
        self.optimiser.param_groups[0]["lr"] = self.config.learning_rate * left
        size = targets.samples.size
        for _ in range(SEARCH_MINIBATCHES * self.config.epochs):
            rows = self.rng.integers(size, size=min(self.config.minibatch, size))
            logs, values = self._judge(targets.samples.rows(rows))
            losses = {
                "policy": -(self._tensor(targets.policies[rows]) * logs).sum() / len(rows),
                "value": torch.nn.functional.mse_loss(values, self._tensor(targets.returns[rows])),
                "entropy": -(logs.exp() * logs).sum() / len(rows),
            }
            self._descend(losses["policy"] + self.config.value_weight * losses["value"])
        return {name: each.item() for name, each in losses.items()}

    def _tensor(self, array: NDArray[Any]) -> torch.Tensor:
        return torch.from_numpy(np.ascontiguousarray(array)).to(self.module.first.weight.device)

    def _judge(self, batch: Samples) -> tuple[torch.Tensor, torch.Tensor]:
        """The logarithms of the actions' probabilities, and the values."""
        logits, values = self.module(batch.inputs)
        return logits.masked_fill(self._tensor(~batch.legal), -1e9).log_softmax(1), values

    def _losses(self, batch: Samples, own: int) -> dict[str, torch.Tensor]:
        """The first `own` samples are the learner's, and the rest a teacher's."""
        (logs, values), tensor = self._judge(batch), self._tensor
        chosen = logs.gather(1, tensor(batch.records["action"][:, None].astype(np.int64)))[:, 0]
        old = batch.records[:own]
        gains = old["advantage"]
        advantages = tensor((gains - gains.mean()) / (gains.std() + 1e-3))
        ratios, clip = (chosen[:own] - tensor(old["log_chance"])).exp(), self.config.clip
        clipped = ratios.clamp(1 - clip, 1 + clip)
        losses = {
            "policy": -torch.minimum(ratios * advantages, clipped * advantages).mean(),
            "value": torch.nn.functional.mse_loss(values[:own], tensor(old["value"] + gains)),
            "entropy": -(logs.exp() * logs).sum() / batch.size,
        }
        return losses | ({"imitation": -chosen[own:].mean()} if own < batch.size else {})

    def _descend(self, loss: torch.Tensor) -> None:
        self.optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.set_flush_denormal(True)  # the moments of rare inputs fade into them, and slow x86
        try:
            self.optimiser.step()
        finally:
            torch.set_flush_denormal(False)
