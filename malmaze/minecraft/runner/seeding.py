"""Making a script's own chance repeatable."""

import os
import random
import sys
from typing import Any

import numpy as np


def seed_script(seed: int) -> None:
    """Also where the script asks for a fresh seed, as `random.seed()` and `default_rng()` do."""
    fresh_seeds, real_seed = random.Random(f"fresh seeds {seed}"), random.Random.seed

    def seed_or_draw(generator: random.Random, a: Any = None, version: int = 2) -> None:
        # Temporary files must still get names of their own.
        is_asked_afresh = a is None and not _is_called_by("tempfile")
        real_seed(generator, fresh_seeds.getrandbits(64) if is_asked_afresh else a, version)

    random.seed(seed)
    np.random.seed(seed % 2**32)
    random.Random.seed = seed_or_draw  # type: ignore[assignment, method-assign]
    random.seed = random._inst.seed
    np.random.bit_generator.randbits = fresh_seeds.getrandbits  # type: ignore[attr-defined]


def _is_called_by(module: str) -> bool:
    frame = sys._getframe(2)
    while frame.f_back and frame.f_globals is vars(random):
        frame = frame.f_back
    return frame.f_globals.get("__name__") == module


def restart_with_fixed_hashes() -> None:
    """The order of a set of strings differs in each process, and can be fixed only as Python starts."""
    if "PYTHONHASHSEED" not in os.environ and os.name == "posix":
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONHASHSEED": "0"})
