"""Asking anything that has Stable-Baselines3's `predict` for an action."""

import contextlib
import inspect
import random
import sys
from collections.abc import Iterator
from typing import Any


def predicted(model: Any, observation: Any, **offered: Any) -> Any:
    """Of the `offered` keywords, such as `action_masks`, it is given those that it takes."""
    if offered:
        taken = inspect.signature(model.predict).parameters
        offered = {name: value for name, value in offered.items() if name in taken}
    answer = model.predict(observation, **offered)
    if not isinstance(answer, (tuple, list)) or len(answer) != 2 or answer[0] is None:
        raise TypeError(f"predict must return a pair, (action, state), not {answer!r}")
    return answer[0]


@contextlib.contextmanager
def sampling_by(chance: random.Random, model: Any) -> Iterator[None]:
    """Let `chance` settle what a Torch model samples, and leave Torch's generators as they were."""
    torch, device = sys.modules.get("torch"), getattr(model, "device", None)
    if torch is None or not isinstance(device, torch.device):
        yield
        return
    seed, gpus = chance.getrandbits(63), [device] if device.type == "cuda" else []
    with torch.random.fork_rng(devices=gpus):
        torch.default_generator.manual_seed(seed)  # torch.manual_seed would reseed every GPU
        if gpus:
            with torch.cuda.device(device):
                torch.cuda.manual_seed(seed)
        yield
