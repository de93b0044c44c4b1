"""The parts that a grid game offers."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import gymnasium as gym
from gymnasium.utils import seeding

from edsgym import games, vgdl
from edsgym._core.grid.engine import LARGEST_AMOUNT, Stepper
from edsgym._core.model import Encoder
from edsgym.envs.grid.batch import GridBatch
from edsgym.envs.grid.encoder import USUAL_RADIUS, grid_encoder
from edsgym.envs.grid.levels import warn_if_decided
from edsgym.files import StrPath
from edsgym.game import Game, whole_action
from edsgym.parts import (
    LARGEST_INPUT,
    Choose,
    EnginePart,
    EnvPart,
    Episodes,
    Json,
    MatchPart,
    PicturePart,
    Pixels,
)
from edsgym.setups import Setup
from edsgym.vgdl import Action, State

if TYPE_CHECKING:
    from edsgym.envs.grid.game import GridGame

_UNUSED_IN_TRAINING = {
    "observation": "planes", "capacity": None, "shared": False, "outcome_reward": 0,
    "cell_size": None,
}  # fmt: skip
_WIDEST_GUESS = 16  # the largest radius that is tried for a model on flattened observations


class GridEnginePart(EnginePart):
    """The compiled grid engine, whose states are their own forward models."""

    game: "GridGame"
    trusted = has_exact_model = True

    def restored(self, saved: Any) -> State:
        game = self.game
        if not isinstance(saved, State):
            raise TypeError(f"expected a state from clone_state() of {game.name}, not {saved!r}")
        if saved.game != game:
            other = "other rules" if saved.game.name == game.name else saved.game.name
            raise ValueError(f"this environment plays {game.name}, and the state {other}")
        state = game.fitting(saved).seen_by(0)
        state.observer = game
        if state.level_name is None:  # it is not from an environment
            state.level_name = game.finder.find(state.level)[0]
        return state

    def whole_batch(self, episodes: Episodes, player: int) -> GridBatch | None:
        return None if self.game.observation == "text" else GridBatch(self.game, episodes, player)

    def stepper(self) -> Callable[..., Any] | None:
        game = self.game
        is_ours = "engine_part" in vars(type(game))  # a subclass may step differently
        usual = is_ours and game.observation != "text"
        return Stepper(game.actions, game.writers[0]).step if usual and game.players == 1 else None

    def search(self, state: State, player: int, choose: Choose) -> Action:
        return Action(choose(self.game.forward_model(state, player), 1))

    def encoder(self, settings: Json = None) -> Encoder:
        usual = self.game.radius or USUAL_RADIUS
        return grid_encoder(self.game, (settings or {}).get("radius", usual))

    def for_training(self) -> "GridGame":
        game = self.game
        for name, usual in _UNUSED_IN_TRAINING.items():
            if game.settings[name] != usual:
                cause = "the trainer has inputs of its own, and takes its rewards from its Config"
                raise ValueError(f"{name}={game.settings[name]!r} would have no effect, as {cause}")
        if game.settings["level"] is None and game.levels:
            return game.varied(level=game.level_numbers)
        return game


class GridEnvPart(EnvPart):
    """An environment numbers only the actions that the game has, and has several forms."""

    game: "GridGame"
    reset_options = ("level",)
    exposed = ("actions", "plane_names", "symbol_names", "amount_names")

    @property
    def action_names(self) -> dict[int, str]:
        return {int(action): action.name for action in self.game.actions}

    def as_listed(self, action: Any) -> Any:
        game = self.game
        if isinstance(action, str | Action):
            return action
        if (number := whole_action(action)) not in game.actions:
            names = ", ".join(f"{each.value} {each.name}" for each in game.actions)
            raise ValueError(f"{number} is not an action of {game.name}, whose states list {names}")
        return Action(number)

    def in_space(self, state: State | None, player: int, action: Action) -> int:
        return self.game.actions.index(action if action in self.game.actions else Action.NIL)

    def ending(self, outcome: str) -> tuple[float, bool]:
        return self.game.outcome_reward * (1 if outcome == "win" else -1), False

    def mixed(self, games: Sequence[Game]) -> Sequence[Game]:
        """Sprites get their planes by role, and all games have the six actions."""
        grids: list[Any] = list(games)
        is_listed = isinstance(self.game.shared, Sequence)
        if is_listed or not all(isinstance(each, vgdl.Game) for each in grids):
            return games
        names = [_name_of(each.source) for each in grids]
        grids = [each.varied(shared=list(dict.fromkeys(names))) for each in grids]
        size = tuple(map(max, zip(*(each.size for each in grids), strict=True)))
        return [each.varied(size=size) for each in grids]

    def as_usually_observed(self) -> Game:
        """A command or a tournament spells its level out, and fits the size to that alone."""
        game = self.game
        if not isinstance(game.settings["level"], dict):
            return game
        with suppress(ValueError, OSError):  # another level's file may be broken, or far away
            usual = game.varied(size=None, level=[game.settings["level"], *game.level_numbers])
            _ = usual.observation_space
            return usual
        return game

    def variants(self, space: gym.Space[Any]) -> Iterator[Game]:
        game = self.game
        told = getattr(space, "edsgym_form", None)
        if told in (None, getattr(game.observation_space, "edsgym_form", None)):
            yield game
        for form in [told] if told else _guesses(space):
            try:
                variant = game.varied(**form)
                _ = variant.observation_space
            except ValueError:  # the level does not fit
                continue
            yield variant


class GridPicturePart(PicturePart):
    """A painter draws the sprites."""

    game: "GridGame"
    fps = 15
    session = "edsgym.interactive.grid:GridSession"

    def camera(self, player: int, cell_size: int, status: bool) -> Callable[[State], Pixels]:
        from edsgym import render

        size = self.game.layouts[player].shape[1:]
        return functools.partial(
            self._view, render.Painter(self.game.source, size, cell_size, player), player, status
        )

    def path(self, state: State, player: int, line: Sequence[int]) -> list[tuple[int, int]]:
        """Where the avatar would go if any other player stood still."""
        cell, block, trial = self.game.painter.cell, state.block, state.copy()
        points: list[tuple[int, int]] = []
        for move in (*line, None):
            if (pose := trial.avatar(player)) is None:
                break
            x, y = ((2 * each + block) * cell // (2 * block) for each in pose[1:3])
            points += [(x, y)] * (points[-1:] != [(x, y)])
            if move is None or player not in (movers := trial.movers):
                break
            trial.apply(*(move if seat == player else Action.NIL for seat in movers))
        return points

    def _view(self, painter: Any, player: int, status: bool, state: State) -> Pixels:
        corner = None if self.game.radius is None else self.game.planes(state, player).corner(state)
        picture: Pixels = painter.frame(state, status, corner)
        return picture


class GridMatchPart(MatchPart):
    """A tournament keeps the rules and levels in full, so that its folder stands by itself."""

    game: "GridGame"
    world, default_agent, has_solver = "grid", "Council", True
    default_agents = (
        "Random", "OSLA", "MCTS", "OLETS", "RHEA", "RS",
        "BestFour", "BestFourDiplo", "BestExpSc", "MCTSExpSc", "OLETSExpSc", "OLETSExpScAsync",
    )  # fmt: skip

    @property
    def has_action_logs(self) -> bool:  # type: ignore[override]
        return self.game.players == 1

    def setups(self, levels: Sequence[Any] | None) -> Iterator[Setup]:
        """Levels are spelt out, so that a record stands by itself."""
        game = self.game
        chosen = None if game.settings["level"] is None else game.choices
        for label, level in game.finder.listed(levels or chosen):
            warn_if_decided(game.source.start(level), level)
            spelt = {"rows": list(level.rows), "mapping": dict(level.mapping)}
            yield Setup(label, {"level": spelt, "size": [level.height, level.width]})

    def saved(self) -> dict[str, Json]:
        game = self.game
        kept = {"radius": game.settings["radius"], "shared": bool(game.shared)}
        changed: dict[str, Json] = {name: value for name, value in kept.items() if value}
        changed |= {"observation": game.observation} if game.observation != "planes" else {}
        return {"world": "grid", "rules": vgdl.write_rules(game.rules), **changed}

    @staticmethod
    def from_saved(world: Any, name: str, saved: dict[str, Json]) -> Any:
        rules = vgdl.parse_rules(saved["rules"], f"the saved rules of {name}", warn=False)
        game = vgdl.Game(rules, name)
        if name in games.BUILT_IN:  # replayed states should suit its environments
            ours = games.load(name)
            game = ours if vgdl.write_rules(ours.rules) == vgdl.write_rules(rules) else game
        return world(game, radius=saved.get("radius"), shared="shared" in saved)

    def trace(self, state: State, actions: Mapping[int, Any]) -> list[str]:
        return vgdl.trace(state, *(actions[player] for player in state.movers))

    def save_log(self, path: StrPath, seed: int, moves: Iterable[Json]) -> None:
        game = self.game
        game_seed = game.draw_start(seeding.np_random(seed)[0])[1]
        level = game.new_state(seeding.np_random(seed)[0]).level
        vgdl.save_log(path, game.source, level, game_seed, map(game.checked, moves))


def _name_of(game: vgdl.Game) -> vgdl.Game | str:
    """A built-in game's name, which a model's file keeps in less room than its rules."""
    return game.name if game.name in games.BUILT_IN and games.load(game.name) == game else game


def _guesses(space: gym.Space[Any]) -> Iterator[dict[str, Any]]:
    """The settings that may lie behind a space that a wrapper, or release 0.2, has made."""
    if isinstance(space, gym.spaces.Text):
        yield {"observation": "text"}
    if not (shape := space.shape):
        return
    highest = space.high.max() if isinstance(space, gym.spaces.Box) else 1
    by_bound = {LARGEST_AMOUNT: "full", LARGEST_INPUT: "inputs", 255: "pixels"}
    forms: list[dict[str, Any]] = [{"radius": None, "size": None}]
    if len(shape) >= 3 and highest != 255:
        forms += [{"radius": None, "size": shape[-2:]}, {"radius": shape[-1] // 2}]
    forms += [{"radius": radius} for radius in range(1, _WIDEST_GUESS + 1)]
    for shared, form in itertools.product((False, True), forms):
        yield form | {
            "observation": by_bound.get(int(min(highest, 2**31)), "planes"),
            "capacity": None,
            "shared": shared,
        }
