"""All of a cell's channels as one value, in functions that Numba compiles.

Numba's own vectorizer cannot keep running sums of that size in registers. LLVM splits these
vectors to fit whatever registers the processor has. No index is checked, and arrays must be
contiguous: they are indexed as if they were flat.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 16
"""Widths are multiples of this, which is the most that one instruction can compress."""
_FLOAT, _HALF, _INT = ir.FloatType(), ir.HalfType(), ir.IntType(32)

_intrinsic: Callable[[Any], Callable[..., Any]] = cast(Any, intrinsic)(prefer_literal=True)


class _Vector(types.Type):
    def __init__(self, width: int) -> None:
        super().__init__(f"Vector{width}")
        self.width, self.llvm = width, ir.VectorType(_FLOAT, width)


register_model(_Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.llvm))


def _pointer(context: Any, builder: Any, kind: Any, array: Any, at: Any, vector: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), vector.as_pointer())


def _lanes(builder: Any, vector: Any, indices: Any) -> Any:
    picks = list(indices)
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(picks))(picks))


def _repeated(builder: Any, number: Any, width: int) -> Any:
    one = builder.insert_element(ir.VectorType(number.type, 1)(None), number, _INT(0))
    return _lanes(builder, one, [0] * width)


def _call(builder: Any, name: str, *arguments: Any) -> Any:
    """An LLVM function whose result is like its first argument."""
    kind = ir.FunctionType(arguments[0].type, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


@_intrinsic
def load(_: Any, array: Any, at: Any, width: Any) -> Any:
    """From float32, or from float16 viewed as int16, since Numba has no arrays of it."""
    vector = _Vector(width.literal_value)
    stored = ir.VectorType({types.float32: _FLOAT, types.int16: _HALF}[array.dtype], vector.width)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = _pointer(context, builder, array, arguments[0], arguments[1], stored)
        return builder.fpext(builder.load(pointer, align=array.dtype.bitwidth // 8), vector.llvm)

    return vector(array, types.intp, width), build


@_intrinsic
def add_product(_: Any, total: Any, number: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        width = total.width
        factor = _repeated(builder, arguments[1], width)
        return _call(builder, f"llvm.fmuladd.v{width}f32", factor, arguments[2], arguments[0])

    return total(total, types.float32, vector), build


@_intrinsic
def raise_to(_: Any, array: Any, at: Any, vector: Any) -> Any:
    """Store the elements of `vector` that are greater than those in `array`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = _pointer(context, builder, array, arguments[0], arguments[1], vector.llvm)
        old, new = builder.load(pointer, align=4), arguments[2]
        greater = builder.select(builder.fcmp_ordered(">", new, old), new, old)
        builder.store(greater, pointer, align=4)

    return types.void(array, types.intp, vector), build


@_intrinsic
def append_positive(_: Any, values: Any, places: Any, count: Any, vector: Any, first: Any) -> Any:
    """After `count` entries, list the positive elements and their lanes, numbered from `first`.

    Returns the new count. Both arrays need room for the whole vector.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        end, offset = arguments[2], _repeated(builder, arguments[4], LANES)
        for start in range(0, vector.width, LANES):
            lanes = list(range(start, start + LANES))
            part = _lanes(builder, arguments[3], lanes)
            positive = builder.fcmp_ordered(">", part, part.type(None))
            numbers = builder.add(offset, offset.type(lanes))
            for index, (entries, kind) in enumerate([(part, "f32"), (numbers, "i32")]):
                name = f"llvm.experimental.vector.compress.v{LANES}{kind}"
                kept = _call(builder, name, entries, positive, entries.type(ir.Undefined))
                array = signature.args[index], arguments[index]
                builder.store(kept, _pointer(context, builder, *array, end, kept.type), align=4)
            bits = builder.zext(builder.bitcast(positive, ir.IntType(LANES)), end.type)
            end = builder.add(end, builder.ctpop(bits))
        return end

    return types.intp(values, places, types.intp, vector, types.int32), build
