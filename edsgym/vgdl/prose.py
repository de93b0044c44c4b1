"""A game's rules in plain sentences. They say what happens, and never what is wise."""

import functools
import re
from collections.abc import Iterator
from enum import Enum
from importlib import resources

from edsgym.vgdl import terminations
from edsgym.vgdl.catalogue import Catalogue
from edsgym.vgdl.effects import (
    AddTimer,
    KillIfAlive,
    KillIfFast,
    KillIfNotUpright,
    KillIfScoreNegative,
)
from edsgym.vgdl.parameters import Part, for_player, items_of, parameters_of
from edsgym.vgdl.rules import EDGE, Rules, Timed, When
from edsgym.vgdl.sprites import MovingAvatar, Sprite

_ALWAYS_SCORING = (KillIfAlive, KillIfFast, KillIfNotUpright, KillIfScoreNegative)
_ANY_SPRITE = (
    "[ It moves {speed} cells a step.][ It acts once in {cooldown} ticks.]"
    "[ It starts facing {orientation}.][ If the level places it, it has {health} health.]"
    "[ It lasts {time_to_live} ticks.][{singleton} There is at most one.]"
)


def describe_rules(rules: Rules, player: int = 0) -> str:
    """What ends the game, what the sprites do, and what happens when they meet."""
    catalogue = Catalogue(rules)
    sections = {
        "The game ends by the first of these that holds": _endings(rules, player),
        "Sprites": _sprites(catalogue, player),
        "In each tick the avatar moves, then the other sprites, and then these rules apply": (
            _interaction(each, player, rules.players)
            for each in rules.interactions
            if each.effect.enabled
        ),
    }
    return "\n\n".join("\n- ".join([f"{title}:", *lines]) for title, lines in sections.items())


def _endings(rules: Rules, player: int) -> Iterator[str]:
    for ending in rules.terminations:
        wins = (*ending.win, False) if isinstance(ending.win, tuple) else (ending.win, False)
        result = "You win" if wins[player] else "You lose"
        if ending.by_score:
            two = "The higher score wins, and both lose at 0 to 0,"
            result = two if rules.players > 1 else "You win, unless your score is 0,"
        names = " and ".join(name for _, name in ending.references())
        match ending:
            case terminations.Timeout(use_counter=False):
                yield f"{result} after {ending.limit + 1} moves."
            case terminations.Timeout():
                yield f"The game's counters decide the winner after {ending.limit + 1} moves."
            case terminations.StopCounter():
                count = f"{'above' if ending.or_more else 'exactly'} {ending.limit}"
                yield f"No count ends the game while the number of {names} is {count}."
            case terminations.MultiSpriteCounterSubTypes():
                count = f"exactly {ending.limit} {names}, of exactly {ending.variety} types"
                yield f"{result} when there are {count}."
            case terminations.SpriteCounterMore() | terminations.MultiSpriteCounter(or_more=True):
                yield f"{result} when the number of {names} is at least {ending.limit}."
            case terminations.MultiSpriteCounter():
                yield f"{result} when the number of {names} is exactly {ending.limit}."
            case _:
                yield f"{result} when the number of {names} is at most {ending.limit}."
    if not any(isinstance(ending, terminations.Timeout) for ending in rules.terminations):
        yield f"You lose after {rules.last_tick + 1} moves."


def _sprites(catalogue: Catalogue, player: int) -> Iterator[str]:
    makeable = {kind.name for kind in catalogue.makeable()}
    for name, node in catalogue.nodes.items():
        words = []
        if isinstance(node, Sprite) and name in makeable:
            is_avatar = isinstance(node, MovingAvatar)
            words += [
                "You." if catalogue.rules.players == 1 else "A player: you, or the other one."
            ] * is_avatar
            words.append(_filled(_phrase(node) + _ANY_SPRITE, node))
            words += ["A move in a new direction only turns it."] * _turns_first(node)
            words += ["It cannot be seen."] * for_player(node.invisible, player)
        inner = [each for each in catalogue.kin(name) if name in catalogue.lineage[each]]
        if inner := [each for each in inner if each in makeable]:
            words.append(f"In the rules, this name covers {', '.join(inner)}.")
        if words:
            yield f"{name}: {' '.join(words)}"


def _turns_first(kind: Sprite) -> bool:
    return kind.behaviour in ("walk_facing", "walk_and_shoot") and kind.rotate_in_place


def _interaction(rule: When | Timed, player: int, players: int) -> str:
    if isinstance(rule, Timed):
        again = f", and then every {rule.every} ticks" * bool(rule.every)
        cause, other = f"On tick {rule.start}{again}", "the other"
    else:
        others = ["the edge of the map" if each == EDGE else each for each in rule.seconds]
        cause = f"When {rule.first} meets {' or '.join(others)}"
        other = others[0] if len(others) == 1 else "the other"
    effect, names = rule.effect, {"it": rule.first, "other": other}
    if isinstance(effect, AddTimer):
        names["then"] = _filled(_phrase(effect.then), effect.then, **names)
    phrase = _phrase(effect)
    text = f"{cause}, {_filled(phrase, effect, **names)}"
    text += f", and {other} is killed" * getattr(effect, "kill_second", False) + "."
    if isinstance(effect, AddTimer):
        opening = "Both at once and then, "
    elif isinstance(rule, Timed) or not re.search(r" (if|unless) ", phrase):
        opening = "With that, "
    else:
        opening = "Either way, " if isinstance(effect, _ALWAYS_SCORING) else "If so, "
    changes = {
        opening: effect.score,
        "If it is killed, instead ": getattr(effect, "score_if_killed", 0),
    }
    whose = {"your": player, "the other player's": 1 - player}
    for opening, points in changes.items():
        amounts = {name: for_player(points, n) for name, n in list(whose.items())[:players]}
        if said := [f"{name} score changes by {n:+}" for name, n in amounts.items() if n]:
            text += f" {opening}{' and '.join(said)}."
    return text


@functools.cache
def _phrases() -> dict[str, str]:
    text = (resources.files(__package__) / "phrases.txt").read_text("utf-8")
    return dict(re.findall(r"(?m)^(\w+): (.+)$", text))


def _phrase(part: Part) -> str:
    known = (_phrases().get(cls.__name__) for cls in type(part).__mro__)
    return next(filter(None, known), "")


def _filled(phrase: str, part: Part, **names: str) -> str:
    settings = {each.field: each for each in parameters_of(type(part))}
    for field, setting in settings.items():
        names[field] = ", ".join(map(_word, items_of(setting, getattr(part, field))))

    def clause(match: re.Match[str]) -> str:
        field = re.findall(r"{(\w+)}", match[1])[0]
        return match[1] if getattr(part, field) != settings[field].default else ""

    return re.sub(r"\[(.*?)\]", clause, phrase).format_map(names)


def _word(value: object) -> str:
    """A flag only switches its clause on."""
    if isinstance(value, bool | Enum):
        return value.name.lower() if isinstance(value, Enum) else ""
    return f"{value:g}" if isinstance(value, float) else str(value)
