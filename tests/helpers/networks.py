"""Compiled networks with random weights."""

import numpy as np

import edsgym
from edsgym import agents
from edsgym._core.network.inference import action_count


def network_for(game, seed=0, widths=(40, 8), scale=0.3, **settings):
    game = edsgym.make_game(game)
    encoder, rng = game.engine_part.encoder(), np.random.default_rng(seed)
    sizes = [encoder.size, *widths, action_count(game.forward_model(game.sample, 0)) + 1]
    layers = [
        (scale * rng.normal(size=shape), scale * rng.normal(size=shape[1]))
        for shape in zip(sizes, sizes[1:], strict=False)  # noqa: RUF007
    ]
    return agents.Network(layers, encoder.settings, 0.9, 0.1, **settings)
