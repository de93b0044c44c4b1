"""Words of continuous physics that do nothing where they stand, or not what they seem to."""

from collections.abc import Iterator

from edsgym.vgdl import effects, sprites
from edsgym.vgdl.actions import Direction, Physics
from edsgym.vgdl.catalogue import Catalogue
from edsgym.vgdl.parameters import parameters_of
from edsgym.vgdl.rules import EDGE, Timed, When

# The engine's behaviours in which a sprite never pushes itself, and those in which it jumps.
_COASTING = {
    "drift", "scatter", "flicker", "spread", "produce", "produce_any",
    "coast", "keep_going", "leave_trail", "shoot_by_key",
}  # fmt: skip
_JUMPING_OFF = {"hop", "run_and_jump", "run_and_conjure"}
_PUSHES = (effects.BounceForward, effects.PullWithIt, effects.TurnAround)
_TURNING = (sprites.AimedAvatar, sprites.BirdAvatar)  # besides those that point as they rotate


def of_sprite(catalogue: Catalogue, kind: sprites.Sprite, is_aimed: bool) -> Iterator[str]:
    """`is_aimed` says that a rule or another sprite may give it a direction."""
    stated = {
        parameter.field: parameter.vgdl_name
        for parameter in parameters_of(type(kind))
        if getattr(kind, parameter.field) != parameter.default
    }
    for fields, cause in _idle(catalogue, kind, is_aimed):
        for field in filter(stated.__contains__, fields.split()):
            yield f"{stated.pop(field)} has no effect on {kind.name}, {cause}"
    if kind.rotates and kind.orientation not in (Direction.NONE, Direction.RIGHT):
        drifts = kind.physics is Physics.CONT and (kind.speed or kind.behaviour == "drive")
        only = f"; it only makes it drift {kind.orientation.name} at first" * bool(drifts)
        yield f"orientation does not turn {kind.name}, which always starts pointing RIGHT{only}"
    if kind.behaviour in _JUMPING_OFF and not any(each.solid for each in _met_by(catalogue, kind)):
        cure = f"a rule such as '{kind.name} wall > wallStop', with solid=True on the second sprite"
        yield f"{kind.name} can never jump, as it feels the ground only through {cure}"


def _idle(catalogue: Catalogue, kind: sprites.Sprite, is_aimed: bool) -> Iterator[tuple[str, str]]:
    """Fields that nothing reads, with the reason."""
    behaviour = kind.behaviour
    if behaviour not in (*_JUMPING_OFF, "flap"):
        yield "jump_strength", "which never jumps"
    if behaviour == "hop":
        yield "air_steering", "as only a Walker steers"
    feelers = (each for each in catalogue.kinds if each.senses_ground)
    is_stated = kind.solid and kind.name != "wall"  # which is solid with no word said
    if is_stated and not any(kind in _met_by(catalogue, each) for each in feelers):
        yield "solid", "as no platformer or walker has a rule with it; only a rule stops a sprite"
    if kind.physics is Physics.GRID:
        yield "max_speed" * (behaviour != "patrol"), "without physicstype=CONT"
        return
    yield "rotate_in_place stationary", "under physicstype=CONT"
    is_pushed = _is_pushed(catalogue, kind)
    if kind.anchored:
        yield "gravity friction", "which is static"
        yield "speed mass max_speed" * (not is_pushed), "which is static"
    if behaviour == "drive":
        yield "speed friction", "whose speed is set anew in every tick"
    if behaviour == "aim" and not kind.speed:
        yield "orientation", "which under physicstype=CONT aims only the way that it moves"
    if behaviour == "patrol":
        yield "speed friction" + " mass" * (not is_pushed), "which always goes at its max_speed"
        yield "orientation" * (not kind.orientation.value[0]), "which only walks LEFT or RIGHT"
    if behaviour in _COASTING and not is_pushed:
        if not kind.speed:
            yield "gravity friction", "as it rests until it has a speed; give it speed=1"
        yield "mass", "but for rounding, as it is never pushed and all masses fall alike"
        if not (kind.gravity and kind.speed):
            yield "max_speed", "as it limits only what a push or gravity makes of a speed"
    starts_fall = kind.gravity and not type(kind).speed  # any speed above zero lets gravity act
    if kind.speed and kind.orientation is Direction.NONE and not (is_aimed or starts_fall):
        yield "speed", "as it is only the speed at the start, along an orientation that it lacks"


def _met_by(catalogue: Catalogue, kind: sprites.Sprite) -> Iterator[sprites.Sprite]:
    """The second sprites of the rules in which it is the first."""
    for rule in catalogue.rules.interactions:
        if isinstance(rule, When) and kind in _kinds(catalogue, rule.first):
            yield from _kinds(catalogue, *rule.seconds)


def _is_pushed(catalogue: Catalogue, kind: sprites.Sprite) -> bool:
    names = [
        rule.first for rule in catalogue.rules.interactions if isinstance(rule.effect, _PUSHES)
    ]
    names += [
        each.target for each in catalogue.effects() if isinstance(each, effects.SetSpeedForAll)
    ]
    return kind in _kinds(catalogue, *names)


def _kinds(catalogue: Catalogue, *names: str) -> list[sprites.Sprite]:
    return [catalogue.kinds[n] for name in names if name != EDGE for n in catalogue.members(name)]


def of_interaction(catalogue: Catalogue, rule: When | Timed) -> Iterator[str]:
    effect, firsts = rule.effect, _kinds(catalogue, rule.first)
    if isinstance(effect, effects.KillIfNotUpright):
        if not any(each.rotates or isinstance(each, _TURNING) for each in firsts):
            yield f"{rule.first} never rotates, so it is never upright and this always kills it"
    elif isinstance(effect, effects.KillIfFast | effects.KillIfSlow) and isinstance(rule, When):
        for second in rule.seconds:
            if not any(each.anchored for each in firsts + _kinds(catalogue, second)):
                cause = f"neither {rule.first} nor {second} is static"
                yield f"limspeed is compared with how far their directions differ, as {cause}"
