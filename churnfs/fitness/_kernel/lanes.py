"""Sixteen 32-bit integers as one numba value.

Numba's auto-vectoriser cannot keep several running sums in registers, so the kernel uses explicit
vectors. These are plain LLVM vector operations, which LLVM maps to the CPU's instruction set. The
`pair_` operations read each lane as two 16-bit integers.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.datamodel import default_manager
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
Lanes = Any  # how a vector is annotated; it exists only inside compiled code
ZERO: Any = np.intp(0)  # numba would compile a callee twice: for a literal 0, and for any integer
unsigned = np.uintp  # an unsigned index skips numba's check for negative indices

_WORDS = ir.VectorType(ir.IntType(32), LANES)
_HALVES = ir.VectorType(ir.IntType(16), 2 * LANES)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)


class _LanesType(types.Type):
    """The numba type of a vector."""


lanes = _LanesType("lanes")
register_model(_LanesType)(
    lambda manager, value_type: models.PrimitiveModel(manager, value_type, _WORDS)
)


def _define_intrinsic(result: Any, *operands: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn a function that emits LLVM instructions into one that compiled code can call."""

    def decorate(emit: Callable[..., Any]) -> Any:
        def resolve_types(*actual_types: Any) -> Any:
            operand_types = [
                value_type or actual
                for value_type, actual in zip(operands, actual_types, strict=False)
            ]
            return result(*operand_types), lambda context, builder, _, values: emit(
                builder, *values
            )

        # Numba reads the number of operands from the signature.
        by_arity: list[Callable[..., Any]] = [
            lambda context, a: resolve_types(a),
            lambda context, a, b: resolve_types(a, b),
            lambda context, a, b, c: resolve_types(a, b, c),
        ]
        return intrinsic(by_arity[len(operands) - 1])

    return decorate


def _emit_address(builder: Any, array: Any, offset: Any, value_type: Any) -> Any:
    data = default_manager[types.int32[::1]].get(builder, array, "data")
    return builder.bitcast(builder.gep(data, [offset]), value_type.as_pointer())


def _emit_broadcast(builder: Any, value: Any) -> Any:
    vector = ir.VectorType(value.type, LANES)(ir.Undefined)
    first = builder.insert_element(vector, value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, vector, _WORDS([0] * LANES))


def _emit_select(builder: Any, comparison: str, a: Any, b: Any) -> Any:
    return builder.select(builder.icmp_signed(comparison, a, b), a, b)


def _emit_call(builder: Any, name: str, result: Any, operand: Any) -> Any:
    function_type = ir.FunctionType(result, [operand.type])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, function_type, name), [operand]
    )


@_define_intrinsic(lanes, None, types.intp)
def load(builder: Any, array: Any, offset: Any) -> Any:
    """The sixteen values from a flat offset of a contiguous int32 array."""
    return builder.load(_emit_address(builder, array, offset, _WORDS), align=4)


@_define_intrinsic(lanes, None, types.intp)
def load_broadcast(builder: Any, array: Any, offset: Any) -> Any:
    """The value at a flat offset, in every lane."""
    return _emit_broadcast(
        builder, builder.load(_emit_address(builder, array, offset, _WORDS.element))
    )


@_define_intrinsic(lanes, None, types.intp, lanes)
def store(builder: Any, array: Any, offset: Any, value: Any) -> Any:
    """Write sixteen values at a flat offset, and return them."""
    builder.store(value, _emit_address(builder, array, offset, _WORDS), align=4)
    return value


@_define_intrinsic(lanes, types.int32)
def broadcast(builder: Any, value: Any) -> Any:
    """One value in every lane."""
    return _emit_broadcast(builder, value)


@_define_intrinsic(lanes, lanes, lanes)
def _add(builder: Any, a: Any, b: Any) -> Any:
    return builder.add(a, b)


@_define_intrinsic(lanes, lanes, lanes)
def _subtract(builder: Any, a: Any, b: Any) -> Any:
    return builder.sub(a, b)


@overload(operator.sub, strict=False)
def _overload_subtract(a: Any, b: Any) -> Any:
    return (lambda a, b: _subtract(a, b)) if a == b == lanes else None


@overload(operator.add, strict=False)
@overload(operator.iadd, strict=False)
def _overload_add(a: Any, b: Any) -> Any:
    return (lambda a, b: _add(a, b)) if a == b == lanes else None


@_define_intrinsic(lanes, lanes, lanes)
def minimum(builder: Any, a: Any, b: Any) -> Any:
    """The smaller value in each lane."""
    return _emit_select(builder, "<", a, b)


@_define_intrinsic(lanes, lanes, lanes)
def maximum(builder: Any, a: Any, b: Any) -> Any:
    """The larger value in each lane."""
    return _emit_select(builder, ">", a, b)


@_define_intrinsic(types.int32, lanes)
def reduce_max(builder: Any, a: Any) -> Any:
    """The largest of the sixteen values."""
    return _emit_call(builder, f"llvm.vector.reduce.smax.v{LANES}i32", _WORDS.element, a)


@_define_intrinsic(types.int64, lanes, lanes)
def compare_le(builder: Any, a: Any, b: Any) -> Any:
    """One bit for each lane in which a <= b."""
    bits = builder.bitcast(builder.icmp_signed("<=", a, b), ir.IntType(LANES))
    return builder.zext(bits, ir.IntType(64))


@_define_intrinsic(lanes, lanes, lanes, lanes)
def select_le(builder: Any, a: Any, b: Any, value: Any) -> Any:
    """`value` in each lane in which a <= b, and 0 in the others."""
    return builder.select(builder.icmp_signed("<=", a, b), value, _WORDS(None))


@_define_intrinsic(lanes, lanes, lanes, lanes)
def select_ne(builder: Any, a: Any, b: Any, value: Any) -> Any:
    """`value` in each lane in which a != b, and 0 in the others."""
    return builder.select(builder.icmp_signed("!=", a, b), value, _WORDS(None))


@_define_intrinsic(lanes, lanes, types.float32)
def add_margin(builder: Any, squared: Any, margin: Any) -> Any:
    """(sqrt(squared) + margin) ** 2, rounded down."""
    root = _emit_call(builder, f"llvm.sqrt.v{LANES}f32", _FLOATS, builder.sitofp(squared, _FLOATS))
    padded_root = builder.fadd(root, _emit_broadcast(builder, margin))
    return builder.fptosi(builder.fmul(padded_root, padded_root), _WORDS)


@_define_intrinsic(lanes, lanes, lanes)
def pair_subtract(builder: Any, a: Any, b: Any) -> Any:
    """a - b in each half of each lane."""
    difference = builder.sub(builder.bitcast(a, _HALVES), builder.bitcast(b, _HALVES))
    return builder.bitcast(difference, _WORDS)


@_define_intrinsic(lanes, lanes, lanes)
def pair_maximum(builder: Any, a: Any, b: Any) -> Any:
    """The larger value in each half of each lane."""
    selected = _emit_select(builder, ">", builder.bitcast(a, _HALVES), builder.bitcast(b, _HALVES))
    return builder.bitcast(selected, _WORDS)


@_define_intrinsic(lanes, lanes, lanes)
def pair_dot(builder: Any, a: Any, b: Any) -> Any:
    """a[0] * b[0] + a[1] * b[1] in each lane: one instruction on x86 (pmaddwd)."""
    wide = ir.VectorType(ir.IntType(32), 2 * LANES)
    wide_a, wide_b = (builder.sext(builder.bitcast(x, _HALVES), wide) for x in (a, b))
    products = builder.mul(wide_a, wide_b)
    even, odd = (
        builder.shuffle_vector(products, products, _WORDS(list(range(start, 2 * LANES, 2))))
        for start in (0, 1)
    )
    return builder.add(even, odd)


@_define_intrinsic(types.int64, types.int64)
def count_trailing_zeros(builder: Any, bits: Any) -> Any:
    """The index of the lowest set bit."""
    return builder.cttz(bits, ir.IntType(1)(0))
