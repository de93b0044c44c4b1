"""A seat at another project's environment."""

from typing import Any

from edsgym._core.foreign import ForeignModel
from edsgym.agents.mind import Mind
from edsgym.wrappers.plannable import Plannable
from edsgym.wrappers.reseeding import global_generators_seeded


class Seat:
    def __init__(self, env: Plannable, verify: bool) -> None:
        self.env, self.actions = env, env.actions

    def act(self, mind: Mind, observation: Any) -> int:
        model = ForeignModel(self.env.episode, len(self.actions))
        with global_generators_seeded(mind.chance.getrandbits(64)):
            return self.actions[mind.choose(model, self.env.timeline)]
