"""Training a small network for any world: by PPO, from a teacher, and by self-play."""

from edsgym.extras import require

require("torch", "train")

from edsgym.learning.module import ActorCritic  # noqa: E402
from edsgym.learning.trainer import Trainer, train  # noqa: E402
from edsgym.players.network import Network  # noqa: E402
from edsgym.train_config import Config  # noqa: E402

__all__ = ["ActorCritic", "Config", "Network", "Trainer", "train"]
