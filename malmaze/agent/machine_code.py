"""Calling a compiled loop without importing numba, which takes longer to load than 50 million steps take.

numba compiles the loop once, and its machine code is kept in a file. From then on only llvmlite is loaded, to
link that code. The loop's arguments cross as one array of 64-bit words: a number is one word, an array is its
address and its shape, and a tuple is its members in turn. compiling.py puts them together again.
"""

import ctypes
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple
from zlib import crc32

import llvmlite
import numpy as np
from llvmlite import binding

_ENTRY = "malmaze_entry"
# numba's calling convention: room for a result and for an exception, then the arguments. It returns a status.
_CALL = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)
MakeLoop = Callable[[Any], Any]  # from a function that unpacks the words, to a function of the words


class _Linked(NamedTuple):
    function: Callable[..., int]
    engine: Any  # which owns the function's memory


_linked: dict[str, _Linked] = {}
_lock = Lock()


def run(name: str, sources: tuple[Path, ...], make_loop: MakeLoop, *arguments: Any) -> None:
    """Call the loop that `make_loop` gives. It must not allocate, and Python's lock is let go meanwhile.

    `name` tells loops apart. An edit to one of the `sources` has the loop compiled again.
    """
    leaves = list(_leaves(arguments))
    key = f"{name} {[_kind(leaf) for leaf in leaves]}"
    with _lock:
        if key not in _linked:
            _linked[key] = _link(_object_code(key, sources, make_loop, arguments))
    words = np.array([word for leaf in leaves for word in _words(leaf)], np.int64)
    result, exception = ctypes.c_void_p(), ctypes.c_void_p()
    if _linked[key].function(ctypes.byref(result), ctypes.byref(exception), words.ctypes.data):
        raise AssertionError(f"the compiled loop {name} was called with tables that do not fit it")


def _leaves(values: Sequence[Any]) -> Iterator[Any]:
    for value in values:
        yield from _leaves(value) if isinstance(value, tuple) else [value]


def _kind(leaf: Any) -> tuple[str, int]:
    return np.asarray(leaf).dtype.str, np.ndim(leaf)


def _words(leaf: Any) -> Sequence[int]:
    if isinstance(leaf, np.ndarray):
        assert leaf.flags.c_contiguous
        return leaf.ctypes.data, *leaf.shape
    return [int(np.float64(leaf).view(np.int64) if isinstance(leaf, float) else leaf)]


def _object_code(key: str, sources: tuple[Path, ...], make_loop: MakeLoop, arguments: Any) -> bytes:
    """A file begins with a checksum of its code and of all that went into it."""
    key += _processor()
    edition = crc32(key.encode() + b"".join(source.read_bytes() for source in sources))
    paths = [folder / f"loop-{crc32(key.encode()):08x}.bin" for folder in _cache_folders()]
    for path in paths:
        with suppress(OSError):
            saved = path.read_bytes()
            if saved[:4] == crc32(saved[4:], edition).to_bytes(4, "big"):
                return saved[4:]
    from .compiling import compile_to_object

    code = compile_to_object(make_loop, arguments, _ENTRY)
    for path in paths:
        with suppress(OSError):  # no folder can be written in a read-only container
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(crc32(code, edition).to_bytes(4, "big") + code)
            break
    return code


def _cache_folders() -> list[Path]:
    """Where numba would keep it."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen, "malmaze")]
    users = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "malmaze")
    return [Path(__file__).parent / "__pycache__", *([users] if users.is_absolute() else [])]


@cache
def _processor() -> str:
    """Machines that share a folder may differ."""
    facts = [llvmlite.__version__, binding.get_process_triple(), binding.get_host_cpu_name()]
    with suppress(RuntimeError):  # LLVM cannot tell on every system
        facts.append(binding.get_host_cpu_features().flatten())
    return repr([*facts, os.environ.get("NUMBA_CPU_NAME"), os.environ.get("NUMBA_CPU_FEATURES")])


def _link(code: bytes) -> _Linked:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(jit=True)
    engine = binding.create_mcjit_compiler(binding.parse_assembly(""), machine)
    engine.add_object_file(binding.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return _Linked(_CALL(engine.get_function_address(_ENTRY)), engine)
