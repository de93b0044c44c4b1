"""Asking anything that has Stable-Baselines3's `predict` for an action."""

import inspect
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
