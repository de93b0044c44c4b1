"""An actor-critic in plain JAX, whose rollouts step a batch of games inside `lax.scan`.

It learns Whackamole in some seconds, and is then compared with random play on new episodes.
"""

import sys

import gymnasium as gym
import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental import io_callback

UPDATES = int(sys.argv[1]) if sys.argv[1:] else 200
ENVS, STEPS, WIDTH = 128, 16, 64
LEARNING_RATE, DISCOUNT, ENTROPY = 5e-3, 0.9, 0.01


def make_envs():
    """With "SameStep", every step is a move: an episode starts in the step that ends the last."""
    settings = {"observation": "symbolic", "radius": 3, "autoreset_mode": "SameStep"}
    return gym.make_vec("edsgym:eds/Whackamole-v0", ENVS, **settings)


envs = make_envs()
SYMBOLS, ACTIONS = len(envs.unwrapped.symbol_names), int(envs.single_action_space.n)
RESULTS = (
    jax.ShapeDtypeStruct(envs.observation_space["cells"].shape, jnp.uint8),
    jax.ShapeDtypeStruct((ENVS,), jnp.float32),
    jax.ShapeDtypeStruct((ENVS,), jnp.bool_),
)


def step_on_host(actions):
    observations, rewards, terminated, truncated, _ = envs.step(np.asarray(actions, np.int64))
    return observations["cells"], rewards.astype(np.float32), terminated | truncated


def network(weights, cells):
    """The logits of the actions, and the value."""
    inputs = jax.nn.one_hot(cells, SYMBOLS).reshape(*cells.shape[:-2], -1)
    outputs = jax.nn.relu(inputs @ weights["hidden"]) @ weights["output"]
    return outputs[..., :-1], outputs[..., -1]


@jax.jit
def act(weights, cells, key):
    return jax.random.categorical(key, network(weights, cells)[0])


def loss(weights, cells, actions, returns):
    logits, values = network(weights, cells)
    log_probs, advantages = jax.nn.log_softmax(logits), returns - values
    chosen = jnp.take_along_axis(log_probs, actions[..., None], -1)[..., 0]
    entropy = -(jnp.exp(log_probs) * log_probs).sum(-1)
    gain = chosen * jax.lax.stop_gradient(advantages) + ENTROPY * entropy
    return (advantages**2 / 4 - gain).mean()


def update(carry, key):
    weights, squares, cells = carry

    def step(cells, key):
        actions = act(weights, cells, key)
        # The games live on the host, so their steps must run once each, and in order.
        following, rewards, ended = io_callback(step_on_host, RESULTS, actions, ordered=True)
        return following, (cells, actions, rewards, ended)

    def discount(later, step):
        rewards, ended = step
        return (now := rewards + DISCOUNT * later * ~ended), now

    cells, (seen, actions, *paid) = jax.lax.scan(step, cells, jax.random.split(key, STEPS))
    _, returns = jax.lax.scan(discount, network(weights, cells)[1], paid, reverse=True)
    gradients = jax.grad(loss)(weights, seen, actions, returns)
    squares = jax.tree.map(lambda mean, new: 0.95 * mean + 0.05 * new**2, squares, gradients)
    weights = jax.tree.map(  # RMSProp
        lambda weight, gradient, square: weight - LEARNING_RATE * gradient / (square**0.5 + 1e-4),
        *(weights, gradients, squares),
    )
    return (weights, squares, cells), None


def mean_score(choose):
    """Of the first episode in each of a new batch's games."""
    tests, scores, playing = make_envs(), np.zeros(ENVS), np.ones(ENVS, bool)
    observations, _ = tests.reset(seed=10**6)
    while playing.any():
        observations, rewards, terminated, _, _ = tests.step(choose(observations["cells"]))
        scores += rewards * playing
        playing &= ~terminated
    return scores.mean()


rng = np.random.default_rng(0)
cells = envs.reset(seed=0)[0]["cells"]
weights = {
    "hidden": jnp.asarray(rng.normal(0, 0.1, (cells[0].size * SYMBOLS, WIDTH)), jnp.float32),
    "output": jnp.zeros((WIDTH, ACTIONS + 1)),
}
start = weights, jax.tree.map(jnp.zeros_like, weights), cells
(weights, _, _), _ = jax.lax.scan(update, start, jax.random.split(jax.random.key(0), UPDATES))

learned = mean_score(lambda cells: act(weights, cells, jax.random.key(rng.integers(2**31))))
at_random = mean_score(lambda cells: rng.integers(ACTIONS, size=ENVS))
print(f"after {UPDATES * STEPS * ENVS:,} steps it scores {learned:.1f}; at random, {at_random:.1f}")
