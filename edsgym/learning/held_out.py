"""Levels on which a network is tested while it trains, and from which it never learns."""

import itertools
import logging
from typing import Any

import numpy as np

from edsgym.envs.grid.game import GridGame
from edsgym.game import Game
from edsgym.games import Generated
from edsgym.players import Playable, adapt
from edsgym.players.network import Network
from edsgym.playing import game_of, runner_of
from edsgym.setups import Setup

FEWEST_EPISODES = 40  # in a test; a few levels are each played several times
_log = logging.getLogger("edsgym")


class HeldOut:
    """Every test plays each level equally often, and with the same seeds."""

    def __init__(self, game: Game, level: Any, opponent: Playable) -> None:
        levels = list(level) if isinstance(level, list | tuple | range) else [level]
        if not levels:
            raise ValueError("test_level is empty")
        self.game, self._given, self._opponent = game, levels, opponent
        self._setups = list(game.match_part.setups(levels))
        self._games = [game_of(game, setup) for setup in self._setups]

    def left_for_training(self) -> Game:
        """The game, without the held-out ones among its own levels, unless levels were chosen."""
        game = self.game
        if not isinstance(game, GridGame):
            return game
        rows = {each.sample.level.rows for each in self._games}
        if game.settings["level"] is None:
            if not (left := [n for n in game.level_numbers if game.level(n).rows not in rows]):
                raise ValueError("test_level holds out every level; give level= to train on")
            return game.varied(level=left)
        seeds = [
            seed
            for each in game.finder.unpacked(self._given)
            if isinstance(each, Generated)
            for seed in each.seeds or ()
        ]
        for choice in game.choices:
            if isinstance(choice, Generated):
                known = choice.seeds if isinstance(choice.seeds, range) else {*(choice.seeds or ())}
                shared = any(seed in known for seed in seeds)
            else:
                shared = not callable(choice) and game.finder.find(choice)[1].rows in rows
            if shared:
                _log.warning("Some test levels of %s are also training levels.", game.name)
                break
        return game

    def test(self, network: Network) -> list[tuple[float, str]]:
        """The score and the outcome of each episode."""
        rounds = -(-FEWEST_EPISODES // len(self._games))
        cases = itertools.product(range(rounds), zip(self._games, self._setups, strict=True))
        encoder, found = network.encoder(self.game), []
        for seed, (_, (game, setup)) in enumerate(cases):
            if game.players == 1 and game.engine_part.has_exact_model:
                model = game.forward_model(game.new_state(np.random.default_rng(seed)), 0)
                network.evaluator(encoder, seed).play_out(model)
                last = model.state
            else:
                last = self._play(network, setup, seed)
            found.append((last.scores[setup.seat], last.outcomes[setup.seat]))
        return found

    def _play(self, network: Network, setup: Setup, seed: int) -> Any:
        def rival(number: int) -> Any:
            given = self._opponent
            return adapt(given[number] if isinstance(given, list) else given, seed=~seed - number)

        usual = self._opponent is None or setup.opponents
        agent = adapt(network, seed=seed)
        runner = runner_of(self.game, setup, agent, None if usual else rival, keeps_states=False)
        return runner.play(seed).states[-1]
