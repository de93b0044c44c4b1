"""Enter a language model in a short tournament, beside Random.

Put a call to your model in the place of `guess`.
"""

import random
import re

from edsgym import agents, games, tournament


def guess(messages: list[dict[str, str]]) -> str:
    """A stand-in that reads only the list of actions, and sometimes names none."""
    actions = re.findall(r"\b[A-Z]{2,}\b", messages[-1]["content"].rpartition("ctions:")[2])
    return random.choice([*(f"Action: {action}" for action in actions), "Let me think."])


if __name__ == "__main__":
    entrants = [agents.LanguageModel(guess, name="Guesser"), "Random"]
    levels = games.Generated(range(3))
    results = tournament.run("guessing", entrants, "Zelda", levels=levels, max_moves=50, threads=3)
    print(results.summary())
    print(results.table)
