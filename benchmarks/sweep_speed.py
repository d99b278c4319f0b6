"""Steps a second on one core: the whole sweep command, JAX, and a loop over Gymnasium. It needs Linux."""

import json
import os
import random
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from mazes import EVERY_ACTION, scattered
from tables import header, row
from timing import timed

import malmaze

SEEDS = 100_000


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


def sweep(folder, *arguments):
    timed("sweep", *arguments, "--seeds", 1, "--runs", 1, folder=folder)  # compiles once, as a first use does
    seconds, megabytes, output = timed("sweep", *arguments, "--json", folder=folder)
    return json.loads(output), seconds, megabytes


if __name__ == "__main__":
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with TemporaryDirectory() as folder:
        Path(folder, "64x64.toml").write_bytes(scattered(100, 64, zombies=12, actions=EVERY_ACTION).source)
        header("Sweep", "Steps", "Seconds", "Steps a second", "MB")
        measured = []
        for arguments in (
            f"level3 --seeds {SEEDS}",
            "level3 --seeds 10000",
            "level3 --seeds 30000 --agent sarsa",
            "level3 --seeds 30000 --slip 0.2",
            "level5 --seeds 300 --runs 10000 --slip 0.2 --mistime 0.1",
            "64x64.toml --seeds 30",
        ):
            found, seconds, megabytes = sweep(folder, *arguments.split())
            measured.append((found, found["steps"] / seconds))
            row(
                f"`{arguments}`",
                f"{found['steps'] / 1e6:.0f}M",
                f"{seconds:.1f}",
                f"{measured[-1][1] / 1e6:.0f}M",
                f"{megabytes:.0f}",
            )

    from jax_learner import best_speed

    found, ours = measured[0]
    header("Level 3, `q`, 150 runs", "Steps a second", "Reward a step", "`sweep` is faster by")
    for name, (speed, reward) in {
        "`malmaze sweep`, whole command": (
            ours,
            found["results"][0]["mean_reward"] * 150 * SEEDS / found["steps"],
        ),
        "JAX": best_speed(malmaze.load("level3"), round(found["steps"] / SEEDS)),
        "A loop over Gymnasium": over_gymnasium(200),
    }.items():
        row(name, f"{speed / 1e6:.2f}M", f"{reward:.2f}", f"{ours / speed:.1f}")
