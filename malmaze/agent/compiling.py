"""From a loop in Python to the machine code that machine_code.py keeps and calls."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, TypeVar

from llvmlite import binding, ir
from numba import njit, typeof, types
from numba.extending import intrinsic, overload

_WORD = ir.IntType(64)
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
Function = TypeVar("Function", bound=Callable[..., Any])


def inlined(function: Function) -> Function:
    """Let compiled code call a plain function. Python can still call it too."""
    return called(function, forceinline=True)


def called(function: Function, **options: bool) -> Function:
    # Constants stay constants, as `greedy` needs. Else numba tries without first, at every depth of calls.
    overload(function, jit_options=_OPTIONS | options, strict=False, prefer_literal=True)(lambda *_: function)
    return function


def compile_to_object(make_loop: Callable[[Any], Any], arguments: tuple[Any, ...], name: str) -> bytes:
    """The code of a function `name`, which runs the loop on arguments of these types, given as words."""
    kind = typeof(arguments)

    @intrinsic
    def unpack(_: Any, words: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            loads = (builder.load(builder.gep(given[0], [_WORD(index)])) for index in count())
            return _assemble(context, builder, kind, loads)

        return kind(words), build

    signature = types.void(types.CPointer(types.int64))
    entry = njit(signature, **_OPTIONS)(make_loop(unpack))
    module = binding.parse_assembly(entry.inspect_llvm(signature.args))
    module.get_function(entry.overloads[signature.args].fndesc.mangled_name).name = name
    outside = [each.name for each in module.functions if each.is_declaration]
    assert all(each.startswith("llvm.") for each in outside), f"the loop needs numba's run time: {outside}"
    triple, processor, features = entry.targetctx.codegen().magic_tuple()
    machine = binding.Target.from_triple(triple).create_target_machine(processor, features, opt=3, jit=True)
    return bytes(machine.emit_object(module))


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
