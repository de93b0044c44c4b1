"""The one parser of players, for `make`, `opponent=`, `play`, the trainer and the commands.

Text has the form `[LABEL=]AGENT[@STEPS | @MSms]`. The agent is a name, a name with settings, a
file of weights or of cases, or a file that runs code, which only `Entrant.loaded` opens.
"""

import ast
import dataclasses
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from edsgym._core.opinion import Budget
from edsgym.extras import require
from edsgym.players import expressions
from edsgym.players.bot import is_bot
from edsgym.players.kinds import Playable, player_of
from edsgym.players.names import catalogue, plain
from edsgym.players.network import Network
from edsgym.players.policy import NEEDS_STATISTICS, Policy
from edsgym.players.transforms import was_normalised
from edsgym.players.voice import Voice
from edsgym.scripts import object_in
from edsgym.vgdl.errors import unknown

PUBLISHED = ":published"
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
        """The entrant for a player, or for text of the form `[LABEL=]AGENT[@STEPS | @MSms]`."""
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
        """Its label, or else its player's name with any budget."""
        if self.label:
            return self.label
        if isinstance(self.player, Mapping):
            raise ValueError("name an agent that has a player for each game, as in {'PPO': {...}}")
        if isinstance(self.player, str):
            name = proper_name(self.player)
        else:
            name = player_of(self.player).name
        return name + (f"@{self.steps}" if self.steps else f"@{self.ms:g}ms" if self.ms else "")

    @property
    def is_per_game(self) -> bool:
        """Whether each game has a player of its own."""
        player = self.player
        return isinstance(player, Mapping) or (isinstance(player, str) and "{game}" in player)

    @property
    def has_budget(self) -> bool:
        """Whether it has a budget of its own."""
        return self.steps is not None or self.ms is not None

    def budget(self, usual: Budget) -> Budget:
        """Its own budget, or else the usual one."""
        return Budget(self.steps, self.ms) if self.has_budget else usual

    def loaded(self, game: str = "") -> Self:
        """For one game, with any file that runs code opened. A saved name must never come here."""
        return dataclasses.replace(self, player=_loaded(self.choice(game)))

    def choice(self, game: str = "") -> Playable:
        """What was given for a game. It may still be text."""
        given = self.player
        if self.is_per_game and not game:
            raise ValueError(f"{given} has a player for each game, and here the game is not known")
        if isinstance(given, Mapping):
            found = [given[name] for name in given if str(name).lower() == game.lower()]
            if game not in given and len(found) != 1:
                have = ", ".join(map(str, given))
                raise ValueError(f"an agent has players for {have}, but none for {game}")
            given = given.get(game, found[0])
        is_text = isinstance(given, str | os.PathLike)
        return os.fspath(given).replace("{game}", game) if is_text else given


def proper_name(text: str) -> str:
    """An agent's text as we spell it, from any letter case. A file names itself."""
    known = catalogue()
    if _runs_code(text) or text.lower().endswith(tuple(known.files)):
        return text
    if text.lower().endswith(PUBLISHED):
        known.published(name := text[: -len(PUBLISHED)])
        return proper_name(name) + PUBLISHED
    if match := re.search(r"@[^@()'\"]*$", text):
        raise ValueError(f"a budget is written as @500 for steps or @40ms, and not {match[0]}")
    if "(" not in text:
        if spelt := next((each for each in known.makers if plain(each) == plain(text)), None):
            return spelt
        agents = ", ".join(known.agents)
        raise ValueError(f"{unknown('agent', text, known.makers)} (the agents are {agents})")
    tree = expressions.parse(text, known.makers)
    expressions.build(tree, known.makers)  # only what can be built is sure to be spelt again
    known.check(tree)
    return expressions.spell(tree)


def named(text: str) -> Playable:
    """What an agent's text stands for. It runs no file, so the text may come from a saved one."""
    known, text = catalogue(), proper_name(text)
    if _runs_code(text):
        cure = "import it, or load the model, and give the object"
        raise ValueError(f"{text} runs code, so only commands and tournaments take it; {cure}")
    for ending, load in known.files.items():
        if text.lower().endswith(ending):
            return load(text)
    if text.endswith(PUBLISHED):
        return known.published(text.removesuffix(PUBLISHED))
    tree = expressions.parse(text, known.makers)
    match tree:
        case ast.Name(id=name) | ast.Call(func=ast.Name(id=name)):
            made = expressions.build(tree, known.makers)
            if name in known.agents or isinstance(made, Voice | Network):
                return made
    raise ValueError(f"{text} is only a part of an agent, and cannot play")


def _loaded(given: Playable) -> Playable:
    if not isinstance(given, str):
        if isinstance(given, Policy) or hasattr(given, "get_vec_normalize_env"):
            (given if isinstance(given, Policy) else Policy(given)).expect_statistics()
        return given
    if given.lower().endswith(".zip"):
        return _saved_model(Path(given).expanduser())
    if given.lower().endswith(".py"):
        raise ValueError(f"name the agent in the file too, as in {given}:voice")
    if not (match := re.fullmatch(_SCRIPT, given)):
        return given
    player = object_in(match[1], match[2])
    if match[3] or (isinstance(player, type) and not is_bot(player)):
        makers = {**catalogue().makers, match[2]: player}
        player = expressions.build(expressions.parse(match[2] + (match[3] or ""), makers), makers)
    try:
        player_of(named(player) if isinstance(player, str) else player)
    except TypeError as error:
        raise ValueError(f"{given} cannot play: {error}") from None
    return player if isinstance(player, str) else _loaded(player)


def _runs_code(text: str) -> bool:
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
