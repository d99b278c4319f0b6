"""The operations of primitives.py without branches. numba does not find these forms by itself.

A row of values is one of LLVM's vectors, which it turns into the instructions that the processor has.
"""

from functools import partial, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import int64, njit, types, uint64
from numba.extending import intrinsic, overload

from .compiling import INLINED
from .machine_code import processor
from .primitives import count_bits, greedy, highest, nth_bit, total

_WORD = ir.IntType(64)
_BYTE = 8
_SLOW_TO_DEPOSIT = ("bdver4", "znver1", "znver2")  # AMD's processors before Zen 3 do it in microcode
_BIT_IN_BYTE = np.array(  # by a byte's bits, and how many of those that are set to skip
    [[nth_bit(bits, skipped, _BYTE) for skipped in range(_BYTE)] for bits in range(2**_BYTE)], np.uint8
)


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
        highest = builder.module.declare_intrinsic(f"llvm.vector.reduce.fmax.v{size}f64", fnty=kind)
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
def _deposited_bit(_: Any, bits: Any, skipped: Any) -> Any:
    """x86's `pdep` moves bit n of one word to where another has its nth bit set."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_WORD, [_WORD, _WORD])
        deposit = builder.module.declare_intrinsic("llvm.x86.bmi.pdep.64", fnty=kind)
        wanted = builder.call(deposit, [builder.shl(_WORD(1), arguments[1]), arguments[0]])
        return builder.cttz(wanted, ir.IntType(1)(1))

    return types.int64(types.int64, types.int64), build


_plain_nth_bit = njit(**INLINED)(nth_bit)
_compiled_as = partial(overload, jit_options=INLINED, prefer_literal=True)
_compiled_as(greedy)(lambda values, first, count: lambda values, first, count: _greedy(values, first, count))
_compiled_as(highest)(
    lambda values, first, count: lambda values, first, count: _greedy(values, first, count)[0]
)
_compiled_as(total)(lambda values, first, count: lambda values, first, count: _total(values, first, count))
_compiled_as(count_bits)(lambda bits: lambda bits: _count_bits(bits))


@_compiled_as(nth_bit)
def _nth_bit(bits, skipped, width):  # type: ignore[no-untyped-def]  # numba compares annotations too
    if isinstance(width, types.IntegerLiteral) and width.literal_value <= _BYTE:
        return lambda bits, skipped, width: int64(_BIT_IN_BYTE[uint64(bits), uint64(skipped)])
    if "+bmi2" in processor().features and processor().name not in _SLOW_TO_DEPOSIT:
        return lambda bits, skipped, width: _deposited_bit(bits, skipped)
    return lambda bits, skipped, width: _plain_nth_bit(bits, skipped, width)
