"""The seed of an agent's own generator. A seed is a setting, and an unseeded state is not."""

import random

import numpy as np

Generator = random.Random | np.random.Generator | np.random.RandomState
GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)


def seed_of(generator: Generator) -> str | None:
    """None if there was no seed, or if it can no longer be told."""
    if isinstance(generator, np.random.Generator):
        entropy = getattr(generator.bit_generator.seed_seq, "entropy", None)
        drawn = isinstance(entropy, int) and entropy >= 2**64  # NumPy draws 128 bits
        return None if drawn else str(generator.bit_generator.state)
    if isinstance(generator, np.random.RandomState):
        key = np.ravel(generator.get_state(legacy=False)["state"].get("key", 0))
        again = np.random.RandomState(key[0]).get_state(legacy=False)["state"]["key"]
        return str(key[0]) if np.array_equal(key, again) else None
    if isinstance(generator, random.SystemRandom):
        return None
    words = generator.getstate()[1]
    seed = _twister_seed(words)
    return str(seed) if random.Random(seed).getstate()[1] == words else None


def _twister_seed(words: tuple[int, ...]) -> int:
    """Undoes both passes of the Mersenne Twister's `init_by_array`, for a seed of one word."""

    def stirred(word: int, factor: int) -> int:
        return (word ^ word >> 30) * factor % 2**32

    start = 19650218
    for index in range(1, 5):
        start = (stirred(start, 1812433253) + index) % 2**32
    third, fourth = ((words[n] + n) % 2**32 ^ stirred(words[n - 1], 1566083941) for n in (3, 4))
    return (fourth - (start ^ stirred(third, 1664525))) % 2**32
