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

from .compiling import inlined

_I8, _I32, _I64 = (ir.IntType(bits) for bits in (8, 32, 64))

# NumPy arrays, Numba records and raw pointers all index alike inside the kernel.
Buffer = Any
# A cast to the kernel's one integer type, from a byte, an unsigned hash or a constant.
as_int: Callable[[Any], int] = np.int64  # type: ignore[assignment]


def address_as(target: Any) -> Callable[[int], Buffer]:
    def typed(typing_context: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

        return signature_of(target, types.int64), generate

    return intrinsic(typed)


int16_at = address_as(types.CPointer(types.int16))
int32_at = address_as(types.CPointer(types.int32))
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


def _load(context: Any, builder: Any, buffer_type: Any, arguments: Any, value_type: Any) -> Any:
    address = _data(context, builder, buffer_type, arguments[0], arguments[1])
    return builder.load(builder.bitcast(address, value_type.as_pointer()), align=1)


@intrinsic
def eight_bytes(typing_context: Any, text: Any, position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _load(context, builder, text, arguments, _I64)

    return types.int64(text, types.int64), generate


@intrinsic
def store_eight_bytes(typing_context: Any, out: Any, position: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _data(context, builder, out, arguments[0], arguments[1])
        builder.store(arguments[2], builder.bitcast(address, _I64.as_pointer()), align=1)

    return types.void(out, types.int64, types.int64), generate


def _range_matcher(element: Any, lanes: int) -> Callable[[Buffer, int, int, int], int]:
    """A function that sets bit n if the nth element from an index lies from `least` to `least + width`."""
    vector = ir.VectorType(element, lanes)

    def typed(typing_context: Any, buffer: Any, index: Any, least: Any, width: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            def in_every_lane(value: Any) -> Any:
                first_lane = builder.insert_element(vector(None), builder.trunc(value, element), _I32(0))
                return builder.shuffle_vector(first_lane, first_lane, ir.VectorType(_I32, lanes)(None))

            excess = builder.sub(_load(context, builder, buffer, arguments, vector), in_every_lane(arguments[2]))
            matches = builder.icmp_unsigned("<=", excess, in_every_lane(arguments[3]))
            return builder.zext(builder.bitcast(matches, ir.IntType(lanes)), _I64)

        return types.int64(buffer, types.int64, types.int64, types.int64), generate

    return intrinsic(typed)


match_64_bytes = _range_matcher(_I8, 64)
match_64_integers = _range_matcher(_I32, 64)
match_4_integers = _range_matcher(_I64, 4)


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
def prefetch(typing_context: Any, table: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_data(context, builder, table, *arguments), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _I32, _I32, _I32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _I32(0), _I32(3), _I32(1)])  # To read, into every cache, as data.

    return types.void(table, types.int64), generate


@intrinsic
def clear(typing_context: Any, array: Any, start: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        size = builder.mul(arguments[2], _I64(array.dtype.bitwidth // 8))
        cgutils.memset(builder, _data(context, builder, array, *arguments[:2]), size, 0)

    return types.void(array, types.int64, types.int64), generate


def _bit_counter(count: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typed(typing_context: Any, value: Any) -> Any:
        return types.int64(types.int64), lambda context, builder, signature, arguments: count(builder, arguments[0])

    return intrinsic(typed)


bit_length = _bit_counter(lambda builder, value: builder.sub(_I64(64), builder.ctlz(value, cgutils.false_bit)))
trailing_zeros = _bit_counter(lambda builder, value: builder.cttz(value, cgutils.false_bit))
bit_count = _bit_counter(lambda builder, value: builder.ctpop(value))


@inlined
def without_lowest_bit(bits: int) -> int:
    return bits & as_int(np.uint64(bits) - np.uint64(1))


@inlined
def first_bits(bits: int, count: int) -> int:
    return bits & ~(-1 << count) if count < 64 else bits


def constant(build: Callable[[], np.ndarray]) -> Callable[[], Buffer]:
    """Turns a table's builder into a kernel function. The table is built while compiling, never at start-up."""

    def typed(typing_context: Any) -> Any:
        table = cached_build()
        array = typeof(table)

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return context.make_constant_array(builder, array, table)

        return array(), generate

    cached_build = cache(build)
    return intrinsic(typed)
