"""An ensemble plays Lemmings, and tells now and then what its two voices think."""

import gymnasium as gym

from edsgym import agents, vgdl

env = gym.make("eds/Lemmings-v0", level=0)
agent = agents.make("OLETSExpSc", env, steps=1000, seed=0)
observation, info = env.reset(seed=0)
while "outcome" not in info:
    action, _ = agent.predict(observation)
    if info["tick"] % 250 == 0:
        for index, opinion in enumerate(agent.opinion.heard):
            taken = " (taken)" if index == agent.opinion.taken else ""
            move = vgdl.Action(opinion.action).name
            print(f"tick {info['tick']}: {opinion.voice} says {move}, {opinion.value:.0f}{taken}")
    observation, reward, terminated, truncated, info = env.step(action)
print(info)
