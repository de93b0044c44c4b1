"""The clock by which a budget of time is kept."""

import subprocess
import sys

import pytest

COARSE_CLOCK = """
import itertools, sys, time
readings = itertools.count()
time.thread_time = lambda: next(readings) // 12 * 0.0156
import gymnasium as gym, edsgym
env = gym.make("eds/Butterflies-v0")
edsgym.agents.make(sys.argv[1], env, ms=1).predict(env.reset(seed=0)[0])
print(next(readings))
"""


@pytest.mark.slow
@pytest.mark.parametrize("name", ["OLETS", "Council"])
def test_a_budget_of_time_does_not_wait_for_a_coarse_clock(name):
    command = [sys.executable, "-c", COARSE_CLOCK, name]
    assert int(subprocess.check_output(command, timeout=120)) < 12  # before its first tick
