"""How numba compiles the camera's loops, and keeps them on disk."""

from contextlib import suppress
from typing import Any

from numba import njit

Array = Any  # numba has no types

_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "nsz", "nnan"}, "_nrt": False}
inlined = njit(forceinline=True, **_OPTIONS)


def compiled(function: Any) -> Any:
    compiled = njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder can be written, as in a read-only container
        compiled.enable_caching()
    return compiled
