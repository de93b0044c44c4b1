"""Let any function from a prompt to a reply play a game, and count its invalid replies.

Put a call to your language model in the place of `guess`.
"""

import random
import re
from collections.abc import Callable

import gymnasium as gym

from edsgym import games

TASK = "Play this game. End your reply with the name of one action."


def play(ask: Callable[[str], str], env: gym.Env, seed: int, most_moves: int = 200) -> dict:
    """A reply counts by the last action that it names. One that names none is played as NIL."""
    rules = env.unwrapped.describe_rules()
    names = "|".join(action.name for action in env.unwrapped.actions)
    observation, info = env.reset(seed=seed)
    invalid = 0
    while "outcome" not in info and info["tick"] < most_moves:
        named = re.findall(rf"\b({names})\b", ask(f"{TASK}\n\n{rules}\n\n{observation}").upper())
        invalid += not named
        observation, *_, info = env.step(named[-1] if named else "NIL")
    return info | {"invalid replies": invalid}


def guess(prompt: str) -> str:
    """A baseline that reads only the list of actions, and sometimes names none."""
    actions = re.findall(r"[A-Z]{2,}", prompt.splitlines()[-1])
    return random.choice([*(f"I choose {action}." for action in actions), "Let me think."])


if __name__ == "__main__":
    random.seed(0)
    env = gym.make("eds/Zelda-v0", observation="text", radius=5, level=games.Generated())
    for seed in range(3):
        print(play(guess, env, seed))
