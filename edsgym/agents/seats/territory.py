"""A seat at Territory, where a move is an order for each army."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from edsgym._core.territory.forward import Forward
from edsgym._core.territory.players.commander import Commander
from edsgym.agents.mind import Mind
from edsgym.agents.seats import check_is_current
from edsgym.envs.predicting import sampling_by
from edsgym.envs.territory import Side, State, observe
from edsgym.envs.territory.opponents import ask


class Seat:
    def __init__(self, env: Side, verify: bool) -> None:
        self.env, self.verify, self.player = env, verify, env.player

    def act(self, mind: Mind, observation: Any) -> NDArray[np.int64]:
        state = self.env.state
        if self.verify and isinstance(observation, dict):
            for key, current in observe(state, self.player).items():
                check_is_current(observation.get(key), current)
        if isinstance(mind.voice, Commander):
            if isinstance(self.env, Side):
                self.env.commanded_by(mind.voice)
            return mind.voice.act(state, self.player)
        if hasattr(mind.voice, "network"):
            policy: Any = mind.voice
            with sampling_by(mind.chance, policy.network):
                return ask(policy.network, state, self.player, policy.deterministic)
        return self._search(mind, state)

    def _search(self, mind: Mind, state: State) -> NDArray[np.int64]:
        """One search for each entry of the action, with equal shares of the budget."""
        action, model = np.zeros(len(state.action_sizes), np.int64), Forward(state, self.player)
        timeline = self.env.timeline
        entries = model.entries
        for entry in entries:
            action[entry] = mind.choose(model, timeline, 1 / len(entries))
            model.step(action[entry])
        return action
