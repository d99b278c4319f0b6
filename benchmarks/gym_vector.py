"""Random steps a second of CPU time through vector environments on one core, beside EnvPool's MiniGrid.

Every environment has a 7 x 7 view and, unless it is a built-in level, a new 9 x 9 maze each episode. As in
EnvPool, the step in which an environment resets counts as one. It needs Linux and `pip install envpool`.
"""

import os
from time import process_time

import envpool
import gymnasium
import numpy as np
from tables import header, row

ROUNDS, SECONDS = 5, 0.3
COUNTS = (1, 64, 1024)
MINIGRIDS = ("MiniGrid-LavaCrossingS9N1-v0", "MiniGrid-SimpleCrossingS9N1-v0")
CASES = [
    ("Random", {}),
    ("Random", {"actions": "walk,jump"}),
    ("Random", {"actions": "walk,jump", "edge": "wall"}),
    ("Random", {"actions": "walk,jump", "level": 1}),
    ("Random", {"level": 4}),
    ("Random", {"level": 5}),
    ("Random", {"observation": "pixels"}),
    ("Level3", {}),
    ("Level3", {"observation": "grid"}),
    ("Level3", {"observation": "pixels"}),
]


def measure(environments, count, actions):
    """The median steps a second, and the steps for each episode."""
    rng, speeds, steps, episodes = np.random.default_rng(0), [], 0, 0
    chosen = rng.integers(actions, size=(1000, count))
    environments.reset()
    for _ in range(ROUNDS + 1):  # the first warms up
        results, start = [], process_time()
        while process_time() - start < SECONDS:
            for _ in range(4):
                results.append(environments.step(chosen[(steps // count + len(results)) % len(chosen)])[2:4])
        speeds.append(len(results) * count / (process_time() - start))
        steps, episodes = steps + len(results) * count, episodes + np.any(results, axis=1).sum()
    return np.median(speeds[1:]), steps / max(episodes, 1)


def minigrid(name, count):
    environments = envpool.make_gymnasium(name, num_envs=count, num_threads=1, seed=0)
    return measure(environments, count, environments.action_space.n)


def malmaze(name, options, count):
    environments = gymnasium.make_vec(f"malmaze:malmaze/{name}-v0", count, **options)
    environments.reset(seed=0)
    return measure(environments, count, environments.single_action_space.n)


def two_digits(number):
    return f"{float(f'{number:.2g}'):,.10g}"


if __name__ == "__main__":
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    results = {f"EnvPool {name}": [minigrid(name, count) for count in COUNTS] for name in MINIGRIDS}
    quickest = max(each[-1][0] for each in results.values())
    for name, options in CASES:
        title = " ".join([f"{name}-v0", *(f"{key}={value}" for key, value in options.items())])
        results[title] = [malmaze(name, options, count) for count in COUNTS]
    header("Environment", *(f"{count:,}" for count in COUNTS), "× EnvPool", "Steps an episode")
    for title, each in results.items():
        speeds = (two_digits(speed) for speed, _ in each)
        row(title, *speeds, two_digits(each[-1][0] / quickest), f"{each[1][1]:.0f}")
