"""The opponent that an environment has if it is given none."""

import functools
from typing import Any

import gymnasium as gym
import numpy as np

from edsgym._core.model import Actor, UniformActor, deep_copy
from edsgym.game import Game, Situation
from edsgym.players.base import Player


class Uniform(Player):
    """Any legal action, drawn from the environment's own generator."""

    uses_seed = False
    name = "Random"

    def __init__(self) -> None:
        super().__init__(None)
        self.generator = np.random.default_rng()

    def begin(self, seed: int, generator: np.random.Generator | None = None) -> None:
        self.generator = generator or np.random.default_rng(seed)

    def compiled(self, game: Game) -> Actor:
        return UniformActor(self.generator.bit_generator)

    def act(self, now: Situation, observation: Any = None) -> Any:
        game, state, player, _, _ = now
        word = self.generator.bit_generator.random_raw()
        if not isinstance(game.action_space, gym.spaces.Discrete):
            return any_of(game.action_space, word)
        if masks_list_legal_actions(type(game)):
            options: Any = sorted(set(state.legal_actions(player)))
        else:
            options = np.flatnonzero(np.asarray(game.action_mask(state, player)))
        return options[word % len(options)]

    def memory(self) -> dict[str, Any]:
        bits = self.generator.bit_generator
        return {"kind": type(bits), "state": bits.state}

    def recall(self, memory: dict[str, Any]) -> None:
        if "generator" in memory:  # as release 0.3 pickled it
            return super().recall(memory)
        (bits := memory["kind"](_NoSeed())).state = memory["state"]
        self.generator = np.random.Generator(bits)


class _NoSeed(np.random.bit_generator.ISeedSequence):
    """For a generator whose state is set next. A real seed would cost five times as much."""

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Any:
        return np.zeros(n_words, dtype)


@functools.lru_cache(maxsize=64)
def masks_list_legal_actions(world: type[Game]) -> bool:
    """Whether a mover's `action_mask` follows from its `legal_actions`, as all of edsgym's do."""
    return world.action_mask.__module__.startswith("edsgym.")


def any_of(space: gym.Space[Any], seed: int) -> Any:
    """An element of a space, whose own generator is left alone."""
    (space := deep_copy(space)).seed(seed)
    return space.sample()
