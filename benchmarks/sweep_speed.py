"""Steps a second of CPU time on one core: the sweep command, JAX and a Gymnasium loop. It needs Linux."""

import json
import os
import random
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
from mazes import EVERY_ACTION, scattered
from tables import header, row
from timing import timed

import malmaze

LONG, SHORT, ROUNDS, RUNS = 100_000, 10_000, 5, 150
COMPARISONS = (  # `q-lambda` and `dyna-q` are left out: their work a step depends on how they are written
    ("level3", "q", (LONG, SHORT)),
    ("level3", "sarsa", (LONG,)),
    ("level3", "expected-sarsa", (LONG,)),
    ("level3", "double-q", (LONG,)),
    ("level4", "q", (LONG,)),
)


def over_gymnasium(seeds):
    import gymnasium

    environment, steps, total, start = (
        gymnasium.make("malmaze.envs:malmaze/Level3-v0"),
        0,
        0.0,
        process_time(),
    )
    for seed in range(seeds):
        rng, q = random.Random(seed), defaultdict(lambda: [0.0] * 4 + [-2.0] * 4)
        for _ in range(RUNS):
            (state, _), terminated, truncated = environment.reset(), False, False
            while not (terminated or truncated):
                values = q[state]
                best = max(values)
                action = rng.choice(
                    [each for each in range(8) if values[each] == best] if rng.random() > 0.01 else range(8)
                )
                state, reward, terminated, truncated, _ = environment.step(action)
                values[action] += 0.1 * (reward + (0 if terminated else max(q[state])) - values[action])
                steps, total = steps + 1, total + reward
    return steps / (process_time() - start), total / steps


def sweep(folder, arguments):
    done = timed("sweep", *arguments.split(), "--json", folder=folder)
    return json.loads(done.output), done.cpu_seconds, done.megabytes


def across_levels(folder):
    Path(folder, "64x64.toml").write_bytes(scattered(100, 64, zombies=12, actions=EVERY_ACTION).source)
    header("Sweep", "Steps", "Seconds", "Steps a second", "MB")
    for arguments in (
        "level3 --seeds 10000 --agent q-lambda",
        "level3 --seeds 10000 --agent dyna-q",
        "level3 --seeds 30000 --slip 0.2",
        "level5 --seeds 300 --runs 10000 --slip 0.2 --mistime 0.1",
        "64x64.toml --seeds 30",
    ):
        sweep(folder, f"{arguments} --seeds 1 --runs 1")  # compiles once, as a first use does
        found, seconds, megabytes = sweep(folder, arguments)
        millions = found["steps"] / 1e6
        row(
            f"`{arguments}`",
            f"{millions:.0f}M",
            f"{seconds:.1f}",
            f"{millions / seconds:.0f}M",
            f"{megabytes:.0f}",
        )


def against_jax(folder):
    header(f"{RUNS} episodes", "Seeds", "`sweep`, M steps a second", "JAX", "Times faster", "Reward a step")
    for level, agent, sizes in COMPARISONS:
        compare(folder, level, agent, sizes)


def compare(folder, level, agent, sizes):
    from jax_learner import stopwatch

    def whole_command(seeds):
        found, seconds, _ = sweep(folder, f"{level} --agent {agent} --runs {RUNS} --seeds {seeds}")
        return found["steps"] / seconds, found["results"][0]["mean_reward"] * RUNS * seeds / found["steps"]

    found, _, _ = sweep(folder, f"{level} --agent {agent} --runs {RUNS} --seeds 1000")
    jax = stopwatch(malmaze.load(level), agent, round(found["steps"] / 1000))
    # They take turns, so that a busy spell of the machine slows them all.
    rounds = np.array([[jax(), *map(whole_command, sizes)] for _ in range(ROUNDS)])
    (theirs, *speeds), (their_reward, *rewards) = rounds[:, :, 0].T / 1e6, rounds[0, :, 1]
    for seeds, ours, reward in zip(sizes, speeds, rewards, strict=True):
        cells = spread(ours), spread(theirs), spread(ours / theirs), f"{reward:.2f} and {their_reward:.2f}"
        row(f"`{agent}` on {level}", f"{seeds:,}", *cells)


def spread(samples):
    return f"{np.median(samples):.3g} ({min(samples):.3g} to {max(samples):.3g})"


if __name__ == "__main__":
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with TemporaryDirectory() as folder:
        across_levels(folder)
        against_jax(folder)
    print(f"\nA loop over Gymnasium takes {over_gymnasium(100)[0] / 1e6:.2f}M steps a second.")
