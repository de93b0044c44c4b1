"""The compiled losses and backpropagation, against the textbook's formulas under autograd."""

import numpy as np
import pytest
from scipy import sparse

from edsgym._core.network.inference import SAMPLE, ClippedLoss, CrossEntropy, ImitationLoss

torch = pytest.importorskip("torch")

from edsgym.learning import ActorCritic  # noqa: E402
from edsgym.learning.samples import Samples  # noqa: E402

SIZE, INPUTS, ACTIONS = 60, 50, 5
WEIGHTS = 0.7, 3.0, 0.2


def drawn_samples(rng):
    values = rng.choice([0, 0, 0, 1, 1, -0.4, 2.5], (SIZE, INPUTS)).astype(np.float32)
    values[0] = 0
    legal, records = rng.random((SIZE, ACTIONS)) < 0.6, np.zeros(SIZE, SAMPLE)
    records["action"], records["chance"] = rng.integers(5, size=SIZE), rng.uniform(0.1, 0.6, SIZE)
    records["advantage"], records["target"] = rng.normal(size=(2, SIZE))
    legal[np.arange(SIZE), records["action"]] = True
    return Samples(sparse.csr_array(values), legal, records)


def column(samples, name):
    return torch.tensor(samples.records[name].copy())


def clipped(samples, logs):
    ratios = logs[range(SIZE), column(samples, "action")].exp() / column(samples, "chance")
    advantages = column(samples, "advantage")
    terms = -torch.minimum(ratios * advantages, ratios.clamp(0.8, 1.2) * advantages)
    return ClippedLoss(samples, WEIGHTS, 0.2), terms


def imitation(samples, logs):
    return ImitationLoss(samples, WEIGHTS), -logs[range(SIZE), column(samples, "action")]


def cross_entropy(samples, logs):
    policies = (samples.legal / samples.legal.sum(1, keepdims=True)).astype(np.float32)
    return CrossEntropy(samples, WEIGHTS, policies), -(torch.tensor(policies) * logs).sum(1)


@pytest.mark.parametrize("method", ["find_gradients", "find_gradients_in_torch"])
@pytest.mark.parametrize("widths", [(7,), (96, 32), (40, 33, 3)])
@pytest.mark.parametrize("formula", [clipped, imitation, cross_entropy])
def test_a_gradient_is_that_of_its_formula(formula, widths, method):
    rng, module = np.random.default_rng(0), ActorCritic(INPUTS, ACTIONS, widths)
    for parameter in module.parameters():
        parameter.data = torch.tensor(rng.normal(0.03, 0.2, parameter.shape), dtype=torch.float32)
    samples, rows = drawn_samples(rng), np.append(0, rng.integers(SIZE, size=40))
    logits, values = module(samples.inputs)
    logs = logits.masked_fill(torch.tensor(~samples.legal), -1e9).log_softmax(1)
    loss, policy = formula(samples, logs)
    errors, entropies = (values - column(samples, "target")) ** 2, -(logs.exp() * logs).sum(1)
    totals = [each[rows].sum() for each in (policy, errors, entropies)]
    total = WEIGHTS[0] * totals[0] + WEIGHTS[1] * totals[1] - WEIGHTS[2] * totals[2]
    expected = torch.autograd.grad(total, list(module.parameters()))
    getattr(module, method)([(loss, rows[:10]), (loss, rows[10:])])
    for parameter, gradient in zip(module.parameters(), expected, strict=True):
        assert gradient.any()
        torch.testing.assert_close(parameter.grad, gradient, rtol=1e-3, atol=1e-3)
    assert loss.totals == pytest.approx([each.item() for each in totals], rel=1e-4)


def test_samples_that_do_not_fit_are_refused():
    samples = drawn_samples(np.random.default_rng(0))
    loss = ClippedLoss(samples, WEIGHTS, 0.2)
    for inputs, actions, row, message in [
        (INPUTS, ACTIONS, SIZE, "no sample"),
        (INPUTS, ACTIONS, -1, "no sample"),
        (3, ACTIONS, 1, "inputs that the network lacks"),
        (INPUTS, 2, 1, "other actions"),
    ]:
        with pytest.raises((ValueError, IndexError), match=message):
            ActorCritic(inputs, actions, [4]).find_gradients([(loss, np.array([row]))])
