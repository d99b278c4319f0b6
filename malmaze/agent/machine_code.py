"""Calling a compiled loop without importing numba, which takes longer to load than 50 million steps take.

numba compiles the loop once, as a C function, and its machine code is kept in a file. From then on only
llvmlite is loaded, to link that code. The file needs nothing of numba, so it outlasts an upgrade of numba.

The loop's arguments cross as one array of 64-bit words: a number is one word, an array is its address and its
shape, and a tuple is its members in turn. compiling.py puts them together again.
"""

import ctypes
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from threading import Lock
from typing import Any, NamedTuple
from zlib import crc32

import llvmlite
import numpy as np
from llvmlite import binding

from .code_cache import cache_folders, checksum_of_sources, compiling_alone

_ENTRY = "malmaze_entry"
_C_FUNCTION = ctypes.CFUNCTYPE(
    ctypes.c_int32, ctypes.c_void_p
)  # of the words; it tells whether all went well
_CHECKSUM_BYTES = 4
MakeLoop = Callable[[Any], Any]  # from a function that unpacks the words, to a function of the words


class _Loaded(NamedTuple):
    address: int
    owner: Any  # of the memory at that address


class Processor(NamedTuple):
    triple: str
    name: str
    features: str


_loaded: dict[str, _Loaded] = {}
_lock = Lock()


def run(name: str, make_loop: MakeLoop, *arguments: Any) -> None:
    """Call the loop that `make_loop` gives. It must not allocate, and Python's lock is let go meanwhile.

    `name` tells loops apart.
    """
    leaves = list(_leaves(arguments))
    key = f"{name} {[(np.asarray(leaf).dtype.str, np.ndim(leaf)) for leaf in leaves]}"
    with _lock:
        if key not in _loaded:
            _loaded[key] = _load(key, make_loop, arguments)
    words = np.array([word for leaf in leaves for word in _words(leaf)], np.int64)
    if not _C_FUNCTION(_loaded[key].address)(words.ctypes.data):
        raise AssertionError(f"the compiled loop {name} failed")


def _leaves(values: Sequence[Any]) -> Iterator[Any]:
    for value in values:
        yield from _leaves(value) if isinstance(value, tuple) else [value]


def _words(leaf: Any) -> Sequence[int]:
    if isinstance(leaf, np.ndarray):
        assert leaf.flags.c_contiguous
        return leaf.ctypes.data, *leaf.shape
    return [int(np.float64(leaf).view(np.int64) if isinstance(leaf, float) else leaf)]


def _load(key: str, make_loop: MakeLoop, arguments: tuple[Any, ...]) -> _Loaded:
    """Each processor has its own file, since machines may share a folder."""
    identity = f"{key} {processor()} {llvmlite.__version__}".encode()
    file_name, edition = f"loop-{crc32(identity):08x}.bin", crc32(identity, checksum_of_sources())
    if code := _read(file_name, edition):
        return _link(code)
    with compiling_alone(file_name):
        if code := _read(file_name, edition):  # another process was quicker
            return _link(code)
        from .compiling import compile_loop, standalone_code

        loop = compile_loop(make_loop, arguments)
        if code := standalone_code(loop, _ENTRY, _target_machine()):
            _write(file_name, edition, code)
            return _link(code)
    return _Loaded(loop.address, loop)


def _checksum(code: bytes, edition: int) -> bytes:
    """A file begins with this. Code that is out of date, damaged or half written fails it, and is not run."""
    return crc32(code, edition).to_bytes(_CHECKSUM_BYTES, "big")


def _read(file_name: str, edition: int) -> bytes | None:
    for folder in cache_folders():
        with suppress(OSError):
            saved = (folder / file_name).read_bytes()
            checksum, code = saved[:_CHECKSUM_BYTES], saved[_CHECKSUM_BYTES:]
            if checksum == _checksum(code, edition):
                return code
    return None


def _write(file_name: str, edition: int, code: bytes) -> None:
    for folder in cache_folders():
        with suppress(OSError):  # no folder can be written in a read-only container
            folder.mkdir(parents=True, exist_ok=True)
            (folder / file_name).write_bytes(_checksum(code, edition) + code)
            return


@cache
def processor() -> Processor:
    """This machine's, unless numba's variables name another."""
    name, features = os.environ.get("NUMBA_CPU_NAME", binding.get_host_cpu_name()), ""
    if name != "generic":
        with suppress(RuntimeError):  # LLVM cannot tell on every system
            features = binding.get_host_cpu_features().flatten()
    return Processor(binding.get_process_triple(), name, os.environ.get("NUMBA_CPU_FEATURES", features))


def _target_machine() -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    triple, name, features = processor()
    return binding.Target.from_triple(triple).create_target_machine(name, features, opt=3, jit=True)


def _link(code: bytes) -> _Loaded:
    machine = _target_machine()
    engine = binding.create_mcjit_compiler(binding.parse_assembly(""), machine)
    engine.add_object_file(binding.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return _Loaded(engine.get_function_address(_ENTRY), engine)
