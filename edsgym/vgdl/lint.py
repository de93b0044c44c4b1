"""Rules that are valid, but that GVGAI does not play as they read."""

from collections.abc import Iterator

from edsgym.vgdl import effects, physics_lint, sprites
from edsgym.vgdl.actions import Direction, Physics
from edsgym.vgdl.catalogue import Catalogue, with_delayed
from edsgym.vgdl.effects import effect_name
from edsgym.vgdl.parameters import Part, items_of, parameters_of
from edsgym.vgdl.rules import EDGE, Timed, When
from edsgym.vgdl.terminations import StopCounter

Finding = tuple[object, str]  # the sprite, interaction or termination, and what will happen

_GIVE_A_DIRECTION = (
    effects.Align, effects.AttractGaze, effects.BounceDirection, effects.BounceForward,
    effects.FlipDirection, effects.TeleportToExit,
)  # fmt: skip
_AGEING = {"drift", "flicker", "spread", "produce", "produce_any", "roam_and_produce"}


def findings(catalogue: Catalogue) -> Iterator[Finding]:
    rules = catalogue.rules
    yield from ((rules, cause) for cause in _groups_named(catalogue, rules))
    for kind in catalogue.makeable():
        yield from ((kind, cause) for cause in _of_sprite(catalogue, kind))
    for interaction in rules.interactions:
        yield from ((interaction, cause) for cause in _of_interaction(catalogue, interaction))
    for ending in rules.terminations:
        decides = not (ending.by_score or isinstance(ending, StopCounter))
        if decides and rules.players > 1 and ending.win is True:
            yield ending, "win=True is for the first player, so the second loses; write True,True"


def _groups_named(catalogue: Catalogue, part: Part) -> Iterator[str]:
    for parameter in parameters_of(type(part)):
        for name in items_of(parameter, getattr(part, parameter.field)) if parameter.exact else ():
            if children := catalogue.nodes[name].children:
                nested = ", ".join(child.name for child in children)
                yield f"{parameter.vgdl_name}={name} leaves out what is nested in it: {nested}"


def _of_sprite(catalogue: Catalogue, kind: sprites.Sprite) -> Iterator[str]:
    yield from _groups_named(catalogue, kind)
    if not kind.takes_turns and (kind.drifts or kind.behaviour != "drift"):
        yield f"{kind.name} has sprites nested in it, so on the board it never takes a turn"
    elif _is_stuck(catalogue, kind):
        yield f"{kind.name} has no orientation, so it stands still"
    else:
        is_aimed = _is_turned(catalogue, kind) or _is_launched(catalogue, kind)
        yield from physics_lint.of_sprite(catalogue, kind, is_aimed)
    if kind.time_to_live >= 0 and kind.behaviour not in _AGEING:
        yield f"timeToLive has no effect on {type(kind).__name__}"
    if kind.physics is Physics.GRID and (kind.friction or kind.mass != 1 or kind.gravity):
        yield f"{kind.name} needs physicstype=CONT for its gravity, friction or mass to count"


def _is_stuck(catalogue: Catalogue, kind: sprites.Sprite) -> bool:
    """Whether it needs a direction to move, is made with none, and never gets one."""
    is_continuous = kind.physics is Physics.CONT
    flies = type(kind) is sprites.Missile and kind.drifts and not (is_continuous and kind.gravity)
    if not (flies or (is_continuous and kind.behaviour == "hop")):
        return False
    if kind.orientation is not Direction.NONE or _is_turned(catalogue, kind):
        return False
    is_placed = any(catalogue.numbers[kind.name] in cell for cell in catalogue.mapping.values())
    return is_placed or not _is_launched(catalogue, kind)


def _is_turned(catalogue: Catalogue, kind: sprites.Sprite) -> bool:
    return any(
        isinstance(rule.effect, _GIVE_A_DIRECTION)
        and catalogue.numbers[kind.name] in catalogue.members(rule.first)
        for rule in catalogue.rules.interactions
    )


def _is_launched(catalogue: Catalogue, kind: sprites.Sprite) -> bool:
    number, parts = catalogue.numbers[kind.name], (*catalogue.makeable(), *catalogue.effects())
    return any(_aims(part) for part in parts if number in catalogue.made_by(part))


def _aims(maker: Part) -> bool:
    """Whether what it makes can take a direction from it."""
    if isinstance(maker, sprites.SpawnPoint):
        return maker.oriented or maker.spawn_orientation is not Direction.NONE
    if isinstance(maker, effects.Effect):
        return type(maker).__name__.startswith("Transform")
    return isinstance(maker, sprites.ShootAvatar)


def _of_interaction(catalogue: Catalogue, rule: When | Timed) -> Iterator[str]:
    effect = rule.effect
    for part in with_delayed(effect):
        yield from _groups_named(catalogue, part)
    yield from physics_lint.of_interaction(catalogue, rule)
    if effect.repeat > 1 and (isinstance(rule, Timed) or EDGE in rule.seconds):
        yield "repeat has no effect on a TIME or EOS rule, which runs once"
    if not catalogue.rules.counters and (effect.counter or effect.counter_else):
        yield "counter has no effect, as the first line sets no no_counters"
    if isinstance(effect, effects.ChangeResource):
        if effect.value > 0 and not isinstance(catalogue.nodes[effect.resource], sprites.Resource):
            yield f"{effect.resource} is not a Resource, so nothing can hold any of it"
    elif isinstance(effect, effects.CollectResource | effects.CollectResourceIfHeld):
        firsts = (catalogue.kinds[kind] for kind in catalogue.members(rule.first))
        if not any(isinstance(kind, sprites.Resource) for kind in firsts):
            yield f"{rule.first} is not a Resource, so it is neither collected nor removed"
    elif isinstance(effect, effects.ShieldFrom) and not _shields(catalogue, rule.first, effect):
        wanted = f"'{rule.first} {effect.against} > {effect.effect}'"
        yield f"shieldFrom keeps nothing off, as no rule reads just {wanted}"


def _shields(catalogue: Catalogue, bearer: str, shield: effects.ShieldFrom) -> bool:
    return any(
        isinstance(rule, When)
        and catalogue.numbers.get(rule.first) in catalogue.members(bearer)
        and shield.against in rule.seconds
        and effect_name(type(rule.effect)) == shield.effect
        for rule in catalogue.rules.interactions
    )
