"""An agent's play in a Gymnasium environment."""

import itertools

from tiny import grid_env, level

from edsgym import agents

SEEDS = range(4)


def turns(agent, env, seed=0, most=None):
    """Each action, with what `step` returned for it, until the episode ends."""
    observation, _ = env.reset(seed=seed)
    for _ in itertools.islice(itertools.count(), most):
        action = agent.predict(observation)[0]
        observation, _, terminated, truncated, _ = result = env.step(action)
        yield action, result
        if terminated or truncated:
            return


def moves_of(agent, env, seed=0, most=12):
    return [action for action, _ in turns(agent, env, seed, most)]


def episode(voice, env, steps=2000, seed=0, limit=2001):
    """The last info, and each move's opinion."""
    agent = agents.make(voice, env, steps=steps, seed=seed)
    moves = [(result[4], agent.opinion) for _, result in turns(agent, env, seed, limit)]
    return moves[-1][0], [opinion for _, opinion in moves]


def outcomes(voice, rules, rows, seeds=SEEDS, **settings):
    env = grid_env(rules, level(rows))
    return [episode(voice(), env, seed=seed, **settings)[0].get("outcome") for seed in seeds]


def run(ensemble, env, count, **budget):
    agent, actions = agents.make(ensemble, env, seed=0, **budget), []
    for _ in range(count):
        actions.append(agent.predict(env.observe())[0])
        env.step(actions[-1])
    return agent, actions
