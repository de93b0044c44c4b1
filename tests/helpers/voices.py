"""Voices whose opinions a test chooses."""

from edsgym import agents
from edsgym.agents import Opinion


class Fixed(agents.Voice):
    """Always says the same, and notes what it is asked and told."""

    def __init__(self, action, value=0):
        self.answer = Opinion(action, value)
        self.reset()

    def opinion(self, view, budget):
        self.asked.append((view.tick, budget))
        return self.answer

    def played(self, action):
        self.told.append(action)

    def reset(self):
        self.asked, self.told = [], []
