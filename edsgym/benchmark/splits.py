"""Which levels of a game are for training and which for the test, and the playing of that test."""

import itertools
import logging
import math
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from edsgym import games, tournament, vgdl
from edsgym.envs.grid import GridGame
from edsgym.envs.grid.levels import as_list
from edsgym.files import StrPath
from edsgym.fingerprint import Fingerprint, play_alike
from edsgym.game import Game
from edsgym.games import Generated, generators
from edsgym.parts import Json
from edsgym.players import Playable, adapt
from edsgym.playing import runner_of
from edsgym.registry import make_game, select
from edsgym.setups import Setup, paired
from edsgym.tournament.entrants import by_name
from edsgym.tournament.schedule import levels_by_game

VERSION = 1  # it rises with any change to the games, the levels or the reference
GAMES = (
    "Aliens", "Boulderdash", "Butterflies", "Frogs", "Invest", "Lemmings", "Sistersavior", "Zelda",
)  # fmt: skip
FIRST_TEST_SEED, EPISODES = 1_000_000, 100
TRAINING_LEVELS = Generated(range(10_000))
TEST_LEVELS = Generated(range(FIRST_TEST_SEED, FIRST_TEST_SEED + EPISODES))
PLAYER, OPPONENT = "Player", "Opponent"  # their names in a test's tournament
CURVE_EPISODES = 20


class Split:
    """A game of a study, with its training `level` and its `test_level`. Either may be None.

    Attributes:
        given: the name of a built-in game, or else the game.
        stem: of its runs' folders. It differs whenever the game or its levels do.
        setups, runs: the test plays each of these so many times.
    """

    def __init__(
        self, game: Game, level: Any, test_level: Any, episodes: int, opponent: Playable
    ) -> None:
        self.name, self.episodes, is_built_in = game.name, episodes, False
        if isinstance(game, GridGame):
            ours = games.load(game.name) if game.name in games.BUILT_IN else None
            if not game.generator and game.source == ours and game.source.levels == ours.levels:
                is_built_in = _known_by(game) == _known_by(game.name)
            else:  # its levels are read now, as a cluster's workers may not see their files
                own = {number: game.level(number) for number in game.level_numbers}
                parts = game.rules, game.name, own, game.description
                game = game.varied(game=vgdl.Game(*parts, generator=game.generator))
            level, test_level = _grid_levels(game, level, test_level, episodes)
        elif level is not None and "level" not in game.settings:
            raise ValueError(f"{self.name} has no levels to train on")
        self.game, self.given, self.level = game, self.name if is_built_in else game, level
        self.test_level = None if test_level is None else as_list(test_level)
        self.setups = list(game.match_part.setups(self.test_level))
        self.opponent = None
        if game.players > 1 and not self.setups[0].opponents:
            self.opponent = opponent
            self.setups = paired(self.setups, [OPPONENT], range(game.players))
        self.runs = math.ceil(episodes / len(self.setups))
        is_usual = test_level == _generated(episodes)  # of which a longer test only adds some
        self.has_reference = is_built_in and is_usual and self.name in GAMES
        self.stem = safe_name(self.name)
        if not (is_built_in and is_usual and level == TRAINING_LEVELS):
            test = None if is_usual else [each.saved() for each in self.setups]
            known = [_known_by(game), self._training(), test, self.opponent]
            if isinstance(game, GridGame) and game.generator:  # its levels show any file it reads
                known += [self._spelt([Generated()]), game.generator]
            self.stem += f".{Fingerprint(known).digest[:8]}"

    def _training(self) -> list[Any]:
        """The training levels, spelt out where they are fixed, as their files may change."""
        found: list[Any] = []
        for each in [] if self.level is None else as_list(self.level):
            try:
                found += [each] if isinstance(each, Generated) else self._spelt([each])
            except ValueError:
                if not callable(each):
                    raise
                found.append(each)
        return found

    def _spelt(self, levels: list[Any]) -> list[Json]:
        return [each.settings.get("level") for each in self.game.match_part.setups(levels)]

    def _is_held_out(self) -> bool:
        if self.level is None or self.test_level is None:
            return False
        trained, names = self._training(), (re.search(r" seed (\d+)", s.level) for s in self.setups)
        seeds = {int(name[1]) for name in names if name}
        drawn = [each.seeds or () for each in trained if isinstance(each, Generated)]
        return not (
            any(seed in each for each in drawn for seed in seeds)
            or any(each.settings.get("level") in trained for each in self.setups)
        )

    def saved(self) -> dict[str, Json]:
        """What a study's record keeps of it."""
        return {
            "stem": self.stem,
            "levels": [each.label for each in self.setups],
            "runs": self.runs,
            "held_out": self._is_held_out(),
            "has_reference": self.has_reference,
            "opponent": None
            if self.opponent is None
            else tournament.Entrant.of(self.opponent).name,
        }

    def test(self, folder: StrPath, player: Playable, workers: int) -> pd.DataFrame:
        """Play what the folder lacks of the test, and give its table."""
        agents = {PLAYER: player} | ({} if self.opponent is None else {OPPONENT: self.opponent})
        settings: dict[str, Any] = {"levels": self.test_level, "runs": self.runs}
        (log := logging.getLogger("edsgym")).addFilter(_is_news)
        try:
            results = tournament.run(
                folder, agents, [self.game], **settings, workers=workers, progress=False
            )
        finally:
            log.removeFilter(_is_news)
        table = _test_rows(results, [each.label for each in self.setups], self.runs)
        if len(failed := table.error[table.outcome.isin(["failed", "void"])]):
            cause = failed.iloc[0]
            raise ValueError(f"the player failed on {len(failed)} levels of {self.name}: {cause}")
        return table

    def quick_test(self, player: Playable) -> dict[str, float]:
        """The results of a few test episodes, for a point of a curve."""
        results, setups = [], itertools.cycle(self.setups)
        rival = tournament.Entrant.of(self.opponent).loaded(self.name)
        for seed in range(min(self.episodes, CURVE_EPISODES)):
            setup: Setup = next(setups)
            others = (lambda n, seed=seed: adapt(rival, None, ~seed - n)) if setup.rival else None
            runner = runner_of(self.game, setup, adapt(player, None, seed), others)
            episode = runner.play(seed)
            results.append((episode.outcomes[setup.seat] == "win", episode.scores[setup.seat]))
        wins, score = pd.DataFrame(results, dtype=float).mean()
        return {"test_win_rate": wins, "test_score": score}


def splits_of(
    given: Any, level: Any, test_level: Any, episodes: int, opponent: Playable
) -> dict[str, Split]:
    """By the games' names. Either choice of levels may be a mapping from those names."""
    several = isinstance(given, Iterable) and not isinstance(given, str)
    named: dict[Any, Any] = {}
    for each in list(given) or GAMES if several else [given] if given else GAMES:
        is_word = isinstance(each, str) and each.lower() == "deceptive"
        for one in games.DECEPTIVE + games.EXTRA_DECEPTIVE if is_word else [each]:
            named.setdefault(
                one.lower() if isinstance(one, str) and one.isalnum() else id(one), one
            )
    chosen = by_name("game", [(game.name, game) for game in select(named.values())])
    levels, tests = (levels_by_game(each, chosen) for each in (level, test_level))
    return {
        name: Split(game, levels.get(name), tests.get(name), episodes, opponent)
        for name, game in chosen.items()
    }


def _known_by(given: Any) -> list[Any]:
    game = make_game(given)
    own = Fingerprint(game).digest if Fingerprint(type(game)).modules else None
    changed = [game.settings[name] for name in ("size", "outcome_reward") if name in game.settings]
    return [game.match_part.saved(), own, changed]


def _generated(episodes: int) -> Generated:
    return Generated(range(FIRST_TEST_SEED, FIRST_TEST_SEED + episodes))


def _grid_levels(game: GridGame, level: Any, test_level: Any, episodes: int) -> tuple[Any, Any]:
    """What was not chosen is generated, or else is the rest of the game's own levels."""

    def read(chosen: Any) -> Any:
        """With each file's levels in its place."""
        found = [getattr(each, "level", each) for each in game.finder.unpacked(as_list(chosen))]
        return found[0] if len(found) == 1 else found

    level, test_level = read(game.settings["level"] if level is None else level), read(test_level)
    with suppress(ValueError):  # it is not built in
        if game.generator or game.finder.generator in generators.NAMES:
            test_level = _generated(episodes) if test_level is None else test_level
            return TRAINING_LEVELS if level is None else level, test_level
    own = list(game.level_numbers)
    if level is None and test_level is None:  # three of five, as in GVGAI's learning track
        level = own[: math.ceil(0.6 * len(own) - 0.5)] or [0]

    def rest(chosen: Any) -> Any:
        return [each for each in own if each not in as_list(chosen)] or chosen

    return rest(test_level) if level is None else level, (
        rest(level) if test_level is None else test_level
    )


def safe_name(name: str) -> str:
    """A name as part of a folder's."""
    return re.sub(r"[^\w@]", "_", name)[:60]


def _is_news(record: logging.LogRecord) -> bool:
    """A study says once what it has kept, and not for each test."""
    return "finished games" not in str(record.msg)


def _test_rows(results: tournament.Results, levels: list[str], runs: int) -> pd.DataFrame:
    table = results.table
    asked = table.level.astype(str).isin(levels)
    return table[(table.agent == PLAYER) & (table.run < runs) & asked]


def finished(
    folder: Path, levels: list[str], runs: int, version: str | None = None
) -> pd.DataFrame | None:
    """The table of a test that is complete, and was played as that release would; or None."""
    with suppress(FileNotFoundError, ValueError):
        results = tournament.load(folder)
        table, played = _test_rows(results, levels, runs), results.settings["version"]
        if (~table.outcome.isin(["failed", "void"])).sum() == len(levels) * runs:
            return table if play_alike(played, version or played) else None
    return None


def play_test_levels(folder: StrPath, player: Playable, game: str, workers: int = -1) -> Any:
    """The table of one episode on each of the benchmark's test levels."""
    return Split(make_game(game), None, TEST_LEVELS, EPISODES, "Random").test(
        folder, player, workers
    )
