"""Wrappers that Gymnasium does not have."""

from edsgym.wrappers.inputs import NetworkInputs
from edsgym.wrappers.pixels import Pixels
from edsgym.wrappers.plannable import Plannable
from edsgym.wrappers.uniform_info import UniformInfo
from edsgym.wrappers.uniform_parallel_info import UniformParallelInfo

__all__ = ["NetworkInputs", "Pixels", "Plannable", "UniformInfo", "UniformParallelInfo"]
