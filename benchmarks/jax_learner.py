"""Tabular learners in JAX: jit over vmap over scan, on the same table as malmaze's compiled loop.

Everything is in its favour: compilation is not timed, values are single precision, the random numbers are a
cheap xorshift, no seed waits for another to finish its runs, and the fastest batch size counts.
"""

from time import process_time

import jax
import jax.numpy as jnp

from malmaze.agent.flat_maze import lay_out
from malmaze.agent.q_learning import first_values


def learner(maze, agent, steps, epsilon=0.01, alpha=0.1):
    tables, actions = lay_out(maze).maze, len(maze.actions)
    targets, rewards = (
        jnp.asarray(each[:: tables.variants].reshape(-1, actions))
        for each in (tables.targets, tables.rewards)
    )

    def next_bits(bits):
        bits ^= bits << 13
        bits ^= bits >> 17
        return bits ^ bits << 5

    def choose(row, bits, epsilon=epsilon):
        # One draw decides on exploring, and gives each action the bits that break a tie.
        draw = (bits >> 8) * 2.0**-24
        noise = (bits * (2 * jnp.arange(actions, dtype=jnp.uint32) + 1) * jnp.uint32(0x9E3779B1)) >> 8
        return jnp.argmax(jnp.where((row == row.max()) | (draw < epsilon), noise + 1, 0))

    def step(carry, _):
        q, cell, action, clock, bits, total = carry
        bits = next_bits(bits)
        if agent != "sarsa":
            action = choose(q[cell].sum(axis=0) if agent == "double-q" else q[cell], bits)
        target, reward = targets[cell, action], rewards[cell, action]
        is_over = (target < 0) | (clock + 1 == maze.max_steps)
        next_cell, place = jnp.where(is_over, 0, target), (cell, action)
        following = q[next_cell if agent == "sarsa" else jnp.maximum(target, 0)]
        if agent == "q":
            future = following.max()
        elif agent == "sarsa":
            action = choose(following, bits)
            future = following[action]
        elif agent == "expected-sarsa":
            future = (1 - epsilon) * following.max() + epsilon * following.mean()
        else:
            coin = (bits & 1).astype(jnp.int32)
            future, place = following[1 - coin, choose(following[coin], bits, 0)], (cell, coin, action)
        error = reward + jnp.where(target < 0, 0.0, future) - q[place]
        q = q.at[place].add(alpha * error, mode="promise_in_bounds")
        kept = action if agent == "sarsa" else 0
        return (q, next_cell, kept, jnp.where(is_over, 0, clock + 1), bits, total + reward), None

    def train(bits):
        shape = (tables.cells, 2, 1) if agent == "double-q" else (tables.cells, 1)
        q = jnp.tile(jnp.asarray(first_values(maze.rules), jnp.float32), shape)
        return jax.lax.scan(step, (q, 0, 0, 0, bits, 0.0), length=steps)[0][-1]

    return jax.jit(jax.vmap(train))


def stopwatch(maze, agent, steps):
    """A function that times JAX at its fastest batch size. It also gives the mean reward a step, which shows
    that the work is the same."""
    train = learner(maze, agent, steps)

    def measure(seeds, all_seeds):
        batches = list(jax.random.bits(jax.random.key(0), (all_seeds // seeds, seeds), jnp.uint32) | 1)
        train(batches[0]).block_until_ready()
        start = process_time()
        totals = jax.block_until_ready([train(bits) for bits in batches])
        return all_seeds * steps / (process_time() - start), float(jnp.stack(totals).mean()) / steps

    fastest = max((64, 256, 1024, 4096), key=lambda seeds: max(measure(seeds, 4096) for _ in range(3)))
    return lambda: measure(fastest, 8192)
