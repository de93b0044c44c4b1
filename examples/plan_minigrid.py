"""Our ensemble on another project's environment. Needs `pip install minigrid`."""

import gymnasium as gym

from edsgym import agents, wrappers


def position(env):
    """What counts as a new place to the exploring voice."""
    return env.agent_pos, env.agent_dir, env.carrying is not None


env = wrappers.Plannable(gym.make("minigrid:MiniGrid-DoorKey-5x5-v0"), position)
agent = agents.make("OLETSExpSc", env, steps=200, seed=0)
observation, _ = env.reset(seed=0)
moves, terminated, truncated = 0, False, False
while not (terminated or truncated):
    observation, reward, terminated, truncated, _ = env.step(agent.predict(observation)[0])
    moves += 1
print(f"{'Reached the goal' if terminated else 'Ran out of time'} after {moves} moves")
