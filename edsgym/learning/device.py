"""Where and how Torch works."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


def usable_device(given: str | torch.device) -> torch.device:
    try:
        torch.zeros(1, device=given).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise ValueError(f"Torch cannot use the device {given!r}: {error}") from None
    return torch.device(given)


@contextmanager
def for_small_networks() -> Iterator[None]:
    """More threads only spin, and oneDNN takes longer to set a product up than to work it out."""
    threads, uses_onednn = torch.get_num_threads(), torch.backends.mkldnn.enabled
    torch.set_num_threads(1)
    torch.backends.mkldnn.enabled = False  # type: ignore[assignment]
    try:
        yield
    finally:
        torch.set_num_threads(threads)
        torch.backends.mkldnn.enabled = uses_onednn
