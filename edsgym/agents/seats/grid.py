"""A seat at a grid game, alone or in a batch."""

from typing import Any

from edsgym.agents.mind import Mind
from edsgym.agents.seats import check_is_current
from edsgym.envs.grid import GridEnv


class Seat:
    def __init__(self, env: GridEnv, verify: bool) -> None:
        self.env, self.verify, self.actions = env, verify, env.actions

    def act(self, mind: Mind, observation: Any) -> int:
        if self.verify:
            check_is_current(observation, self.env.observe())
        return self.actions.index(mind.choose(self.env.state, self.env.timeline))
