"""The operations of primitives.py without branches. numba does not find these instructions by itself."""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, overload

from .primitives import count_bits, greedy, highest, nth_bit, total

_WORD = ir.IntType(64)


def _load_row(context: Any, builder: Any, values: Any, arguments: Any, size: int) -> Any:
    start = builder.gep(context.make_array(values)(context, builder, arguments[0]).data, [arguments[1]])
    return builder.load(builder.bitcast(start, ir.VectorType(ir.DoubleType(), size).as_pointer()), align=8)


@intrinsic
def _greedy(_: Any, values: Any, first: Any, count: Any) -> Any:
    if not isinstance(count, types.IntegerLiteral):
        return None
    size = count.literal_value
    vector = ir.VectorType(ir.DoubleType(), size)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        row = _load_row(context, builder, values, arguments, size)
        kind = ir.FunctionType(ir.DoubleType(), [vector])
        highest = get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fmax.v{size}f64")
        best = builder.call(highest, [row], fastmath=("nnan",))
        zeros = ir.Constant(ir.VectorType(ir.IntType(32), size), None)
        everywhere = builder.shuffle_vector(builder.insert_element(row, best, _WORD(0)), row, zeros)
        ties = builder.bitcast(builder.fcmp_ordered("==", row, everywhere), ir.IntType(size))
        return context.make_tuple(builder, signature.return_type, [best, builder.zext(ties, _WORD)])

    return types.Tuple((types.float64, types.int64))(values, types.int64, count), build


@intrinsic
def _total(_: Any, values: Any, first: Any, count: Any) -> Any:
    if not isinstance(count, types.IntegerLiteral):
        return None

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        row, odd_ones = _load_row(context, builder, values, arguments, count.literal_value), []
        while row.type.count > 1:
            half = row.type.count // 2
            if row.type.count % 2:
                odd_ones.append(builder.extract_element(row, _WORD(2 * half)))
            picks = ir.VectorType(ir.IntType(32), half)
            low = builder.shuffle_vector(row, row, picks(list(range(half))))
            high = builder.shuffle_vector(row, row, picks(list(range(half, 2 * half))))
            row = builder.fadd(low, high)
        return reduce(builder.fadd, odd_ones, builder.extract_element(row, _WORD(0)))

    return types.float64(values, types.int64, count), build


@intrinsic
def _count_bits(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, given: builder.ctpop(given[0])


@intrinsic
def _nth_bit(_: Any, bits: Any, skipped: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if "+bmi2" not in context.codegen().magic_tuple()[2]:
            return context.compile_internal(builder, nth_bit, signature, arguments)
        deposit = get_or_insert_function(
            builder.module, ir.FunctionType(_WORD, [_WORD, _WORD]), "llvm.x86.bmi.pdep.64"
        )
        wanted = builder.call(deposit, [builder.shl(_WORD(1), arguments[1]), arguments[0]])
        return builder.cttz(wanted, ir.IntType(1)(1))

    return types.int64(types.int64, types.int64), build


_INLINED = {"forceinline": True, "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
overload(greedy, jit_options=_INLINED, prefer_literal=True)(
    lambda values, first, count: lambda values, first, count: _greedy(values, first, count)
)
overload(highest, jit_options=_INLINED, prefer_literal=True)(
    lambda values, first, count: lambda values, first, count: _greedy(values, first, count)[0]
)
overload(total, jit_options=_INLINED, prefer_literal=True)(
    lambda values, first, count: lambda values, first, count: _total(values, first, count)
)
overload(count_bits, jit_options=_INLINED)(lambda bits: lambda bits: _count_bits(bits))
overload(nth_bit, jit_options=_INLINED)(lambda bits, skipped: lambda bits, skipped: _nth_bit(bits, skipped))
