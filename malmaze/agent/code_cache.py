"""Where compiled loops are kept, when they are out of date, and which process compiles one."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from zlib import crc32

_PACKAGE = Path(__file__).parents[1]
_COMPILED_FOLDERS = ("agent", "envs", "missions/model", "missions/formats/generation")
_LONGEST_WAIT = 60  # seconds, in case the process that is compiling has been paused


@cache
def checksum_of_sources() -> int:
    """Of every file from which a loop could take a function or a constant."""
    files = (file for folder in _COMPILED_FOLDERS for file in sorted((_PACKAGE / folder).glob("*.py")))
    return crc32(b"".join(file.read_bytes() for file in files))


def cache_folders() -> list[Path]:
    """The first that can be written is used. numba chooses for its own files in the same way."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen, "malmaze")]
    users = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "malmaze")
    return [Path(__file__).parent / "__pycache__", *([users] if users.is_absolute() else [])]


@contextmanager
def compiling_alone(name: str) -> Iterator[None]:
    """Of processes that start together, one compiles a loop, and the others wait here to load it."""
    from filelock import FileLock

    with ExitStack() as stack:
        for folder in cache_folders():
            with suppress(OSError, NotImplementedError):  # a time-out, or a folder that takes no lock
                folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(folder / f"{name}.lock", timeout=_LONGEST_WAIT))
                break
        yield
