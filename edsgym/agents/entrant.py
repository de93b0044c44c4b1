"""An agent as commands and tournaments take it: perhaps from a file, with a budget of its own."""

import dataclasses
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from edsgym._core.opinion import Budget
from edsgym.agents import expressions
from edsgym.agents.named import MAKERS, named, proper_name
from edsgym.extras import require
from edsgym.players import Playable, Policy, adapt
from edsgym.players.policy import NEEDS_STATISTICS
from edsgym.players.transforms import was_normalised
from edsgym.scripts import object_in

_BUDGET = r"(?is)(.+?)\s*@\s*(?:([0-9]{1,18})(?:\s*steps)?|([0-9]*\.?[0-9]+)\s*ms)"
_LABEL = r"(?s)([^=(/\\]+)=(.+)"
_SCRIPT = r"(?s)(.+\.py):(\w+)(\(.*\))?"


@dataclasses.dataclass(frozen=True)
class Entrant:
    """A player with a budget of its own, in `steps` or `ms`, or with a player for each game.

    `player` is anything that can play, or a mapping from games' names to those. As text it may
    also be `mine.py:voice`, or a Stable-Baselines3 `model.zip`; `{game}` there is the game's name.
    """

    player: Playable
    steps: int | None = None
    ms: float | None = None
    label: str | None = None

    def __post_init__(self) -> None:
        self.budget(Budget(1))  # a mistake shows now

    @classmethod
    def of(cls, given: Any) -> Self:
        """From a player, or from text of the form `[LABEL=]AGENT[@STEPS | @MSms]`."""
        if isinstance(given, cls):
            return given
        if not isinstance(given, str | os.PathLike):
            return cls(given)
        text, steps, ms, label = os.fspath(given).strip(), None, None, None
        if match := re.fullmatch(_BUDGET, text):
            text, steps, ms = match[1], match[2] and int(match[2]), match[3] and float(match[3])
        if (match := re.fullmatch(_LABEL, text)) and not os.path.isfile(text):
            label, text = match[1].strip(), match[2].strip()
        return cls(text, steps, ms, label)  # type: ignore[arg-type]

    @property
    def name(self) -> str:
        if self.label:
            return self.label
        if isinstance(self.player, Mapping):
            raise ValueError("name an agent that has a player for each game, as in {'PPO': {...}}")
        if isinstance(self.player, str):
            name = self.player if _is_file(self.player) else proper_name(self.player)
        else:
            name = adapt(self.player).name
        return name + (f"@{self.steps}" if self.steps else f"@{self.ms:g}ms" if self.ms else "")

    @property
    def is_per_game(self) -> bool:
        player = self.player
        return isinstance(player, Mapping) or (isinstance(player, str) and "{game}" in player)

    def budget(self, usual: Budget) -> Budget:
        return usual if self.steps is None and self.ms is None else Budget(self.steps, self.ms)

    def choice(self, game: str) -> Playable:
        """What was given for a game. It may still be text."""
        given = self.player
        if isinstance(given, Mapping):
            found = [given[name] for name in given if str(name).lower() == game.lower()]
            if game not in given and len(found) != 1:
                have = ", ".join(map(str, given))
                raise ValueError(f"an agent has players for {have}, but none for {game}")
            given = given.get(game, found[0])
        is_text = isinstance(given, str | os.PathLike)
        return os.fspath(given).replace("{game}", game) if is_text else given


def load(given: Playable) -> Playable:
    """Files run code, so only what a user has just typed comes here, and never a saved name."""
    if not isinstance(given, str):
        if isinstance(given, Policy) or hasattr(given, "get_vec_normalize_env"):
            (given if isinstance(given, Policy) else Policy(given)).expect_statistics()
        return given
    if given.lower().endswith(".zip"):
        return _saved_model(Path(given).expanduser())
    if given.lower().endswith(".py"):
        raise ValueError(f"name the agent in the file too, as in {given}:voice")
    if not (match := re.fullmatch(_SCRIPT, given)):
        return named(given)
    player = object_in(match[1], match[2])
    if match[3] or isinstance(player, type):
        makers = {**MAKERS, match[2]: player}
        player = expressions.build(expressions.parse(match[2] + (match[3] or ""), makers), makers)
    try:
        adapt(player)
    except TypeError as error:
        raise ValueError(f"{given} cannot play: {error}") from None
    return player if isinstance(player, str) else load(player)


def _is_file(text: str) -> bool:
    return text.lower().endswith((".zip", ".py")) or bool(re.fullmatch(_SCRIPT, text))


def _saved_model(path: Path) -> Policy:
    """The file does not name its algorithm, but it has all that the policy needs."""
    if not path.is_file():
        raise FileNotFoundError(f"there is no model {path}")
    read = require("stable_baselines3.common.save_util", "sb3").load_from_zip_file
    data, parameters, _ = read(path, device="cpu")
    if not data or "policy_class" not in data or "policy" not in parameters:
        raise ValueError(f"{path} is not a model that Stable-Baselines3 has saved")
    if was_normalised(data):
        raise ValueError(f"{path} {NEEDS_STATISTICS}")
    settings = data["policy_kwargs"] | ({"use_sde": True} if data.get("use_sde") else {})
    schedule = [] if "n_delta" in data else [lambda _: 0.0]  # ARS's policy has no optimiser
    policy = data["policy_class"](
        data["observation_space"], data["action_space"], *schedule, **settings
    )
    policy.load_state_dict(parameters["policy"])
    return Policy(policy, name=path.stem)
