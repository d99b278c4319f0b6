"""What the single environments have in common: seeding, and refusing wrong arguments."""

import operator
from collections.abc import Collection, Mapping
from typing import Any

import gymnasium
import numpy as np

from ..missions.errors import MalmazeError

Info = dict[str, Any]
Step = tuple[Any, float, bool, bool, Info]
_UNKNOWN_SEED = -1  # Gymnasium's `np_random_seed` once a generator has been assigned


class SeededEnv(gymnasium.Env[Any, Any]):
    """Steps draw from a faster generator than `np_random`, which is seeded whenever that one is."""

    _is_seeded = False

    def _seed_chance(self, seed: int) -> None:
        raise NotImplementedError

    @property
    def np_random(self) -> np.random.Generator:
        return super().np_random

    @np_random.setter
    def np_random(self, value: np.random.Generator) -> None:
        self._np_random, self._np_random_seed, self._is_seeded = value, _UNKNOWN_SEED, False
        self._seed(None)

    def _seed(self, seed: int | None) -> None:
        """With None, chance goes on from where it is."""
        if seed is not None:
            seed = operator.index(seed)  # Gymnasium refuses NumPy's integers
            super().reset(seed=seed)
            self._seed_chance(seed)
        elif not self._is_seeded:
            self._seed_chance(int(self.np_random.integers(2**62)))
        self._is_seeded = True


def checked_action(action: Any, count: int) -> int:
    number = operator.index(action)  # NumPy's integers are slow, and the small ones overflow
    if not 0 <= number < count:
        raise ValueError(f"the action is {number}; it must be from 0 to {count - 1}")
    return number


def run_is_over() -> RuntimeError:
    return RuntimeError("the run is over; call reset() before the next step")


def check_options(options: Mapping[str, Any] | None, known: Collection[str] = ()) -> None:
    for name in options or ():
        if name not in known:
            takes = f"only {', '.join(known)}" if known else "none"
            raise MalmazeError(f"reset has no option {name!r}; this environment takes {takes}")


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in choices:
        raise MalmazeError(f"{name} is {value!r}; choose one of {', '.join(map(repr, choices))}")
