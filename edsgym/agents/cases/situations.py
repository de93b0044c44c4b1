"""What counts as the situation at each decision point, and on which bucket its cases are kept."""

from edsgym.envs.tennis.sight import Sight

# The player's x and y, the opponent's, and those of the ball's landing or of the server's goal.
Situation = tuple[float, ...]
NO_SITUATION: Situation = (0.0,) * 6

DIRECTIONS = {1: "towards", -1: "away", 0: "still"}
BUCKETS = (
    *(
        f"{phase} {side} {serve}"
        for phase in ("serve", "receive")
        for side in ("deuce", "ad")
        for serve in ("first", "second")
    ),
    "recover",
    "return",
    *(f"return {direction}" for direction in DIRECTIONS.values()),
)


def bucket_of(sight: Sight) -> str:
    if sight.decision in ("recover", "return"):
        return sight.decision
    if sight.decision == "ball at net":
        return f"return {DIRECTIONS[round(sight['opponent_direction'])]}"
    phase = "serve" if sight.decision == "serve" else "receive"
    side, serve = "ad" if sight.ad_side else "deuce", "second" if sight["second_serve"] else "first"
    return f"{phase} {side} {serve}"


def situation_of(sight: Sight, by_contact: bool = False) -> Situation:
    """A server ignores the receiver, who would only adjust to it in turn."""
    if sight.decision == "serve":
        return NO_SITUATION
    if sight.decision not in ("recover", "return", "ball at net"):
        return (*sight.place, *sight.spot("opponent"), *sight.spot("server_goal"))
    own = sight.spot("contact") if by_contact and sight.decision != "recover" else sight.place
    return (*own, *sight.spot("opponent"), *sight.spot("landing"))


def swapped(bucket: str, one: str, other: str) -> str:
    """The name of the bucket that differs in one word, such as its side of the court."""
    return " ".join({one: other, other: one}.get(word, word) for word in bucket.split())
