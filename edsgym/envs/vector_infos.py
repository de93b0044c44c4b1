"""A vector's infos as one dict for each environment, which is how Stable-Baselines3 takes them."""

from typing import Any, NamedTuple

Infos = dict[str, Any]


class Unbatched(NamedTuple):
    """A step's infos as the environments gave them, since batching changes some."""

    infos: list[Infos]
    restarts: dict[int, tuple[Any, Infos]]  # by index: the last observation, and the reset's info


def rows_of(infos: Infos) -> list[Infos]:
    """Each environment's part of a compiled batch's infos, but for the outcome."""
    keys = [key for key in infos if f"_{key}" in infos and key != "outcome"]
    columns = (list(infos[key]) if infos[key].ndim > 1 else infos[key].tolist() for key in keys)
    return [dict(zip(keys, row, strict=False)) for row in zip(*columns, strict=True)]


def unbatched(infos: Infos) -> Unbatched:
    """Take apart the infos of a whole batch, which restarts episodes in the step that ends them."""
    finals, last = infos.pop("final_obs", None), infos.pop("final_info", {})
    rows, restarts = rows_of(infos), {}
    for index in infos["_final_obs"].nonzero()[0].tolist() if last else ():
        restarts[index] = finals[index], rows[index]
        keys = [key for key in last if f"_{key}" in last and last[f"_{key}"][index]]
        rows[index] = {key: last[key].item(index) for key in keys}
    return Unbatched(rows, restarts)
