"""From a loop in Python to the machine code that machine_code.py keeps and calls.

The loop is compiled as a C function, with numba's `cfunc`. Its LLVM code is then cut down to what that one
function needs, so that it can run in a process that has no numba.
"""

from collections.abc import Callable, Iterator
from functools import cache
from inspect import getmembers, isfunction
from itertools import count
from types import ModuleType
from typing import Any

from llvmlite import binding, ir
from numba import cfunc, typeof, types
from numba.extending import intrinsic, overload

_WORD = ir.IntType(64)
# Without numba's run time (nrt) nothing can be allocated, and no time goes on counting references.
OPTIONS = {"error_model": "numpy", "_nrt": False}
INLINED = OPTIONS | {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Let compiled code call a plain function. Python can still call it too."""
    _register(function, forceinline=True)
    return function


def called[Function: Callable[..., Any]](function: Function) -> Function:
    """The same, for a function that is large and seldom needed."""
    _register(function, forceinline=False)
    return function


def inline_all(*modules: ModuleType) -> None:
    """Of their functions, numba compiles only those that a loop calls."""
    for module in modules:
        for _, function in getmembers(module, isfunction):
            if function.__module__ == module.__name__:
                inlined(function)


@cache
def _register(function: Callable[..., Any], forceinline: bool) -> None:
    # Constants stay constants, as `greedy` needs. Else numba tries without first, at every depth of calls.
    options = INLINED | {"forceinline": forceinline}
    overload(function, jit_options=options, strict=False, prefer_literal=True)(lambda *_: function)


def compile_loop(make_loop: Callable[[Any], Any], arguments: tuple[Any, ...]) -> Any:
    """A `cfunc` that runs the loop on arguments of these types, given as words."""
    kind = typeof(arguments)

    @intrinsic
    def unpack(_: Any, words: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            loads = (builder.load(builder.gep(given[0], [_WORD(index)])) for index in count())
            return _assemble(context, builder, kind, loads)

        return kind(words), build

    return cfunc(types.int32(types.CPointer(types.int64)), **OPTIONS)(make_loop(unpack))


def _assemble(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    if isinstance(kind, types.BaseTuple):
        members = [_assemble(context, builder, each, words) for each in kind]
        return context.make_tuple(builder, kind, members)
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder)
        data = builder.inttoptr(next(words), array.data.type)
        shape = [next(words) for _ in range(kind.ndim)]
        strides = [_WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
        for length in shape[:0:-1]:
            strides.insert(0, builder.mul(strides[0], length))
        context.populate_array(
            array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None
        )
        return array._getvalue()
    if kind == types.float64:
        return builder.bitcast(next(words), ir.DoubleType())
    return context.cast(builder, next(words), types.int64, kind)


def standalone_code(loop: Any, name: str, machine: Any) -> bytes | None:
    """An object file with the `cfunc` under this name, or None if it calls on numba or Python.

    It does so if it can raise an exception, as it can when NUMBA_BOUNDSCHECK is set.
    """
    module = binding.parse_assembly(loop.inspect_llvm())
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name == loop.native_name:
            symbol.name = name
        elif not symbol.is_declaration:
            symbol.linkage = "internal"
    # With nothing else visible, LLVM can prove that no error occurs, and drops the code that reports one.
    passes = binding.create_new_module_pass_manager()
    passes.add_ipsccp_pass()
    passes.add_simplify_cfg_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, binding.create_pass_builder(machine, binding.create_pipeline_tuning_options()))
    needed = [each.name for each in (*module.functions, *module.global_variables) if each.is_declaration]
    return bytes(machine.emit_object(module)) if all(each.startswith("llvm.") for each in needed) else None
