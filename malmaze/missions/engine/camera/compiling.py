"""How numba compiles the camera's loops, and keeps them on disk."""

from contextlib import suppress
from typing import Any

from numba import njit

Array = Any  # numba has no types

_OPTIONS = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"contract", "nsz", "nnan"},
    "_nrt": False,
    "no_cfunc_wrapper": True,
}
# Python never calls these, so no time goes into compiling the wrappers by which it could.
inlined = njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)


def compiled(function: Any) -> Any:
    compiled = njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder can be written, as in a read-only container
        compiled.enable_caching()
    return compiled
