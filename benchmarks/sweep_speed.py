"""Steps a second on one core: the whole sweep command, JAX, and a loop over Gymnasium. It needs Linux."""

import json
import os
import random
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from mazes import EVERY_ACTION, scattered
from tables import header, row
from timing import timed

import malmaze

SEEDS, ROUNDS = 100_000, 7


def over_gymnasium(seeds):
    import gymnasium

    environment, steps, total, start = (
        gymnasium.make("malmaze.envs:malmaze/Level3-v0"),
        0,
        0.0,
        perf_counter(),
    )
    for seed in range(seeds):
        rng, q = random.Random(seed), defaultdict(lambda: [0.0] * 4 + [-2.0] * 4)
        for _ in range(150):
            (state, _), ended, cut_off = environment.reset(), False, False
            while not (ended or cut_off):
                values = q[state]
                best = max(values)
                action = rng.choice(
                    [each for each in range(8) if values[each] == best] if rng.random() > 0.01 else range(8)
                )
                state, reward, ended, cut_off, _ = environment.step(action)
                values[action] += 0.1 * (reward + (0 if ended else max(q[state])) - values[action])
                steps, total = steps + 1, total + reward
    return steps / (perf_counter() - start), total / steps


def sweep(folder, arguments):
    seconds, megabytes, output = timed("sweep", *arguments.split(), "--json", folder=folder)
    return json.loads(output), seconds, megabytes


def across_levels(folder):
    Path(folder, "64x64.toml").write_bytes(scattered(100, 64, zombies=12, actions=EVERY_ACTION).source)
    header("Sweep", "Steps", "Seconds", "Steps a second", "MB")
    for arguments in (
        "level3 --seeds 10000",
        "level3 --seeds 30000 --agent sarsa",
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


def against_others(folder):
    from jax_learner import stopwatch

    def whole_command():
        found, seconds, _ = sweep(folder, f"level3 --seeds {SEEDS}")
        return found["steps"] / seconds, found["results"][0]["mean_reward"] * 150 * SEEDS / found["steps"]

    found, _, megabytes = sweep(folder, f"level3 --seeds {SEEDS}")
    contenders = {
        "`malmaze sweep`, whole command": whole_command,
        "JAX": stopwatch(malmaze.load("level3"), round(found["steps"] / SEEDS)),
        "A loop over Gymnasium": lambda: over_gymnasium(100),
    }
    # They take turns, so that a busy spell of the machine slows them all.
    rounds = np.array([[measure() for measure in contenders.values()] for _ in range(ROUNDS)])
    speeds, rewards = rounds[:, :, 0].T / 1e6, rounds[0, :, 1]
    header("Level 3, `q`, 150 runs", "Million steps a second", "Reward a step", "`sweep` is faster by")
    for name, speed, reward in zip(contenders, speeds, rewards, strict=True):
        row(
            name,
            spread(speed),
            f"{reward:.2f}",
            "" if name.endswith("command") else spread(speeds[0] / speed),
        )
    print(f"\n{SEEDS:,} seeds take {found['steps'] / 1e6:.0f}M steps and {megabytes:.0f} MB.")


def spread(samples):
    return f"{np.median(samples):.3g} ({min(samples):.3g} to {max(samples):.3g})"


if __name__ == "__main__":
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with TemporaryDirectory() as folder:
        across_levels(folder)
        against_others(folder)
