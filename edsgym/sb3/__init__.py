"""For Stable-Baselines3: the native vector environment as a `VecEnv`, networks, and settings."""

from edsgym.extras import require

require("stable_baselines3", "sb3")

from edsgym.sb3.network import GridCNN  # noqa: E402
from edsgym.sb3.recipe import tuned  # noqa: E402
from edsgym.sb3.sparse import SparseExtractor, SymbolicExtractor  # noqa: E402
from edsgym.sb3.vec_env import NativeVecEnv, make_vec_env  # noqa: E402

__all__ = [
    "GridCNN",
    "NativeVecEnv",
    "SparseExtractor",
    "SymbolicExtractor",
    "make_vec_env",
    "tuned",
]
