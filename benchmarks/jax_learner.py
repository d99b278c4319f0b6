"""Classic Q-learning in JAX: jit over vmap over scan, on the same table as malmaze's compiled loop.

Everything is in its favour: compilation is not timed, values are single precision, the random numbers are a
cheap xorshift, no seed waits for another to finish its runs, and the fastest batch size counts.
"""

from time import perf_counter

import jax
import jax.numpy as jnp

from malmaze.agent.flat_maze import lay_out
from malmaze.agent.q_learning import first_values


def learner(maze, steps, epsilon=0.01, alpha=0.1):
    tables, actions = lay_out(maze).maze, len(maze.actions)
    targets, rewards = (
        jnp.asarray(each[:: tables.variants].reshape(-1, actions))
        for each in (tables.targets, tables.rewards)
    )

    def step(carry, _):
        q, cell, clock, bits, total = carry
        bits ^= bits << 13
        bits ^= bits >> 17
        bits ^= bits << 5
        draw, row = (bits >> 8) * 2.0**-24, q[cell]
        # One draw decides on exploring, and gives each action the bits that break a tie.
        noise = (bits * (2 * jnp.arange(actions, dtype=jnp.uint32) + 1) * jnp.uint32(0x9E3779B1)) >> 8
        action = jnp.argmax(jnp.where((row == row.max()) | (draw < epsilon), noise + 1, 0))
        target, reward = targets[cell, action], rewards[cell, action]
        future = jnp.where(target < 0, 0.0, q[jnp.maximum(target, 0)].max())
        q = q.at[cell, action].add(alpha * (reward + future - row[action]), mode="promise_in_bounds")
        is_over = (target < 0) | (clock + 1 == maze.max_steps)
        return (
            q,
            jnp.where(is_over, 0, target),
            jnp.where(is_over, 0, clock + 1),
            bits,
            total + reward,
        ), None

    def train(bits):
        q = jnp.tile(jnp.asarray(first_values(maze.rules), jnp.float32), (tables.cells, 1))
        return jax.lax.scan(step, (q, 0, 0, bits, 0.0), length=steps)[0][-1]

    return jax.jit(jax.vmap(train))


def stopwatch(maze, steps):
    """A function that times JAX at its fastest batch size. It also gives the mean reward a step, which shows
    that the work is the same."""
    train = learner(maze, steps)

    def measure(seeds, all_seeds):
        batches = list(jax.random.bits(jax.random.key(0), (all_seeds // seeds, seeds), jnp.uint32) | 1)
        train(batches[0]).block_until_ready()
        start = perf_counter()
        totals = jax.block_until_ready([train(bits) for bits in batches])
        return all_seeds * steps / (perf_counter() - start), float(jnp.stack(totals).mean()) / steps

    fastest = max((64, 256, 1024, 4096), key=lambda seeds: max(measure(seeds, 4096) for _ in range(3)))
    return lambda: measure(fastest, 32_768)
