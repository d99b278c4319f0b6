"""Random steps a second through gymnasium.make, resets included."""

from time import perf_counter

import gymnasium
import minigrid  # noqa: F401
import numpy as np
from tables import header, row

import malmaze.envs  # noqa: F401


def speed(name, steps, **options):
    environment = gymnasium.make(name, **options)
    actions = np.random.default_rng(0).integers(environment.action_space.n, size=steps).tolist()
    environment.reset(seed=0)
    start = perf_counter()
    for action in actions:
        _, _, ended, cut_off, _ = environment.step(action)
        if ended or cut_off:
            environment.reset()
    return steps / (perf_counter() - start)


if __name__ == "__main__":
    cases = {
        "FrozenLake-v1": (100_000, {}),
        "MiniGrid-LavaCrossingS9N1-v0": (10_000, {}),
        "malmaze/Level3-v0": (1_000_000, {}),
        "malmaze/Level5-v0": (1_000_000, {"slip": 0.2, "mistime": 0.1}),
    }
    rounds = [[speed(name, steps, **options) for name, (steps, options) in cases.items()] for _ in range(3)]
    lake, crossing, *_ = speeds = np.median(rounds, axis=0)
    header("Environment", "Steps a second", "× FrozenLake", "× LavaCrossing")
    for (name, (_, options)), each in zip(cases.items(), speeds, strict=True):
        row(
            f"{name}{' with chance' * bool(options)}",
            f"{round(each, -2):,.0f}",
            f"{each / lake:.1f}",
            f"{each / crossing:.0f}",
        )
