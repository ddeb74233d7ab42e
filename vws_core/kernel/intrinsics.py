"""The few machine operations that Numba's Python subset cannot spell."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, typeof, types
from numba.core import cgutils
from numba.core.typing import signature as signature_of
from numba.extending import intrinsic

CHUNK_BYTES = 16
_I8, _I16, _I32, _I64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))
_BYTES = ir.VectorType(_I8, CHUNK_BYTES)

# NumPy arrays, Numba records and raw pointers all index alike inside the kernel.
Buffer = Any


def address_as(target: Any) -> Callable[[int], Buffer]:
    def typed(typing_context: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

        return signature_of(target, types.int64), generate

    return intrinsic(typed)  # type: ignore[no-any-return]


int16_at = address_as(types.CPointer(types.int16))
int64_at = address_as(types.CPointer(types.int64))


@intrinsic
def unchecked(typing_context: Any, array: Any) -> Any:
    """An array as a bare pointer, which skips the test for negative indexes, unless bounds checks are on."""
    if config.BOUNDSCHECK:
        return array(array), lambda context, builder, signature, arguments: arguments[0]

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    return types.CPointer(array.dtype)(array), generate


def _data(context: Any, builder: Any, buffer_type: Any, buffer: Any, position: Any) -> Any:
    if not isinstance(buffer_type, types.CPointer):
        buffer = context.make_array(buffer_type)(context, builder, buffer).data
    return builder.gep(buffer, [position])


@intrinsic
def load_chunk(typing_context: Any, text: Any, position: Any, limit: Any) -> Any:
    """Reads 16 bytes. Gives how many precede a space, a control or `limit`, and those bytes as two integers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        source = _data(context, builder, text, arguments[0], arguments[1])
        loaded = builder.load(builder.bitcast(source, _BYTES.as_pointer()), align=1)
        stops = builder.bitcast(builder.icmp_unsigned("<=", loaded, _BYTES([32] * CHUNK_BYTES)), _I16)
        length = builder.cttz(
            builder.or_(builder.zext(stops, _I64), _I64(1 << CHUNK_BYTES)), cgutils.true_bit
        )
        length = builder.select(builder.icmp_signed("<", length, arguments[2]), length, arguments[2])
        first_lane = builder.insert_element(_BYTES(None), builder.trunc(length, _I8), _I32(0))
        lengths = builder.shuffle_vector(first_lane, first_lane, ir.VectorType(_I32, CHUNK_BYTES)(None))
        inside = builder.icmp_signed("<", _BYTES(list(range(CHUNK_BYTES))), lengths)
        halves = builder.bitcast(builder.select(inside, loaded, _BYTES(None)), ir.VectorType(_I64, 2))
        low, high = (builder.extract_element(halves, _I32(half)) for half in (0, 1))
        return context.make_tuple(builder, signature.return_type, [length, low, high])

    return types.UniTuple(types.int64, 3)(text, types.int64, types.int64), generate


@intrinsic
def copy_bytes(typing_context: Any, target: Any, to: Any, source: Any, start: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        destination = _data(context, builder, target, arguments[0], arguments[1])
        origin = _data(context, builder, source, arguments[2], arguments[3])
        cgutils.raw_memcpy(builder, destination, origin, arguments[4], 1)

    return types.void(target, types.int64, source, types.int64, types.int64), generate


@intrinsic
def choose(typing_context: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """`if_true if condition else if_false` with no branch, for conditions that the CPU cannot guess."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64, types.int64), generate


@intrinsic
def as_integers(typing_context: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.cast(builder, arguments[0], values, signature.return_type)

    return types.UniTuple(types.int64, len(values))(values), generate


@intrinsic
def bit_length(typing_context: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sub(_I64(64), builder.ctlz(arguments[0], cgutils.false_bit))

    return types.int64(types.int64), generate


def constant(build: Callable[[], np.ndarray]) -> Callable[[], Buffer]:
    """Turns a table's builder into a kernel function. The table is built while compiling, never at start-up."""

    def typed(typing_context: Any) -> Any:
        table = cached_build()
        array = typeof(table)

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return context.make_constant_array(builder, array, table)

        return array(), generate

    cached_build = cache(build)
    return intrinsic(typed)  # type: ignore[no-any-return]
