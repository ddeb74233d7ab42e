"""Turns the features' definition into vector code. The Python here runs only while compiling."""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ..model.features import TABLE_SIZES, TABLES, TRAITS, Trait
from ..model.layout import (
    ALLITERATES_BIT,
    CASELESS,
    CASELESS_BIT,
    FIRST_LETTER,
    PAIR_REACH,
    PAIR_ROW,
    REACH,
    REPEATED_BIT,
    SYLLABLE_ROW,
)
from .state import BLOCK, LANES, WORKSPACE

ROWS_AT_ONCE = 4
_SUMS = ir.VectorType(ir.IntType(32), max(SYLLABLE_ROW, 2 * REACH + ROWS_AT_ONCE))
_WIDE = ir.VectorType(ir.IntType(32), LANES)
# Half as wide, and so twice as fast. Indexes are built in pieces that fit it.
_NARROW = ir.VectorType(ir.IntType(16), LANES)


def _element(builder: Any, work: Any, column: str, index: Any) -> Any:
    """The address of `work.column[index]`."""
    element = ir.IntType(8 * WORKSPACE[column].base.itemsize)
    offset = WORKSPACE.fields[column][1]  # type: ignore[index]
    start = builder.gep(builder.bitcast(work, ir.IntType(8).as_pointer()), [index.type(offset)])
    return builder.gep(builder.bitcast(start, element.as_pointer()), [index])


def _lanes(builder: Any, work: Any, column: str, index: Any) -> Any:
    """The address of `work.column[index : index + LANES]`, as a vector."""
    first = _element(builder, work, column, index)
    return builder.bitcast(first, ir.VectorType(first.type.pointee, LANES).as_pointer())


def _plus(builder: Any, index: Any, number: int) -> Any:
    return builder.add(index, index.type(number))


def _in_every_lane(vector: Any, number: int) -> Any:
    return vector.type([number] * LANES)


def _read(builder: Any, work: Any, trait: Trait, gap: Any, vector_type: Any) -> Any:
    """A trait of LANES gaps."""
    lanes = _lanes(builder, work, trait.column, _plus(builder, gap, trait.token))
    values = builder.zext(builder.load(lanes, align=1), vector_type)
    values = builder.lshr(values, _in_every_lane(values, trait.first_bit))
    return builder.and_(values, _in_every_lane(values, (1 << trait.bits) - 1))


def _append_bits(builder: Any, high: Any, low: Any, bits: int) -> Any:
    return builder.or_(builder.shl(high, _in_every_lane(high, bits)), low)


def _table_index(builder: Any, work: Any, axes: tuple[str, ...], gap: Any) -> Any:
    """The traits side by side, the first in the highest bits."""
    traits = [TRAITS[axis] for axis in axes]
    index = _WIDE(None)
    while traits:
        piece = _NARROW(None)
        bits = 0
        while traits and bits + traits[0].bits <= _NARROW.element.width:
            trait = traits.pop(0)
            piece = _append_bits(builder, piece, _read(builder, work, trait, gap, _NARROW), trait.bits)
            bits += trait.bits
        index = _append_bits(builder, index, builder.zext(piece, _WIDE), bits)
    return index


@intrinsic
def write_echoes(typing_context: Any, work: Any, gap: Any) -> Any:
    """Fills `work.echo` for LANES gaps. A plain loop would take them only four at a time."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        work, gap = arguments

        def at(column: str, token: int) -> Any:
            return builder.load(_lanes(builder, work, column, _plus(builder, gap, token)), align=1)

        def equals(values: Any, number: int) -> Any:
            return builder.icmp_signed("==", values, _in_every_lane(values, number))

        differences = builder.xor(at("key", 0), at("key", 1))
        flags = {
            REPEATED_BIT: builder.icmp_signed("==", at("mixed", 0), at("mixed", 1)),  # In the spelling being read.
            ALLITERATES_BIT: equals(builder.and_(differences, _in_every_lane(differences, FIRST_LETTER)), 0),
            CASELESS_BIT: equals(at("type", 0), CASELESS),
        }
        target = _lanes(builder, work, "echo", gap)
        none = echoes = target.type.pointee(None)
        for bit, flag in flags.items():
            echoes = builder.or_(echoes, builder.select(flag, _in_every_lane(none, 1 << bit), none))
        builder.store(echoes, target, align=1)

    return types.void(work, types.int64), generate


@intrinsic
def write_table_indexes(typing_context: Any, work: Any, gap: Any, lane: Any) -> Any:
    """For LANES gaps, writes where each finds its weight in each table, from a lane of the block on."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        work, gap, lane = arguments
        indexes = [_table_index(builder, work, axes, gap) for axes in TABLES]
        for table, index in enumerate(indexes):
            builder.store(index, _lanes(builder, work, "table_indexes", _plus(builder, lane, table * BLOCK)), align=1)

    return types.void(work, types.int64, types.int64), generate


@intrinsic
def sum_of_templates(typing_context: Any, work: Any, trait_weights: Any, lane: Any) -> Any:
    """The weights at the indexes that were written for a lane, added up."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        work, table_start, lane = arguments
        total = lane.type(0)
        for table, size in enumerate(TABLE_SIZES):
            index = builder.load(_element(builder, work, "table_indexes", _plus(builder, lane, table * BLOCK)))
            weight = builder.load(builder.gep(table_start, [index]))
            total = builder.add(total, builder.sext(weight, total.type))
            table_start = builder.gep(table_start, [lane.type(size)])
        return total

    return types.int64(work, trait_weights, types.int64), generate


@intrinsic
def write_traits(typing_context: Any, work: Any, gap: Any, out: Any) -> Any:
    """Writes one gap's TRAITS to an array of int32."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        work, gap, array = arguments
        target = context.make_array(out)(context, builder, array).data
        for place, trait in enumerate(TRAITS.values()):
            value = builder.extract_element(_read(builder, work, trait, gap, _WIDE), gap.type(0))
            builder.store(value, builder.gep(target, [gap.type(place)]))

    return types.void(work, types.int64, out), generate


def _picked(builder: Any, vector: Any, places: Iterable[int]) -> Any:
    """Those lanes, and zero for any that the vector lacks."""
    width = vector.type.count
    lanes = [place if 0 <= place < width else width for place in places]
    return builder.shuffle_vector(vector, vector.type(None), ir.VectorType(_SUMS.element, len(lanes))(lanes))


def _row_at(builder: Any, address: Any, width: int, reach: int) -> Any:
    """A row of weights whose first is for place `-reach`, with its place 0 moved to lane REACH."""
    row = builder.load(builder.bitcast(address, ir.VectorType(_NARROW.element, width).as_pointer()), align=2)
    first = reach - REACH
    return builder.sext(_picked(builder, row, range(first, first + _SUMS.count)), _SUMS)


def _rows_of_token(builder: Any, work: Any, syllable_weights: Any, token: Any) -> Any:
    """The weights of its syllable and of the pair that it opens. Lane n is for gap `token + REACH - n`."""
    rows = builder.bitcast(syllable_weights, ir.ArrayType(_NARROW.element, SYLLABLE_ROW).as_pointer())
    row_number = builder.load(_element(builder, work, "syllable_row", token))
    syllable = _row_at(builder, builder.gep(rows, [row_number]), SYLLABLE_ROW, REACH)
    pair = _row_at(builder, _element(builder, work, "pair_weights", token), PAIR_ROW, PAIR_REACH)
    return builder.add(syllable, pair)


@intrinsic
def add_rows(typing_context: Any, work: Any, syllable_weights: Any, first: Any, stop: Any) -> Any:
    """Sets `score` to what the rows add up to. A token's two rows are read once, for all the gaps that see it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        work, syllable_weights, first, stop = arguments
        carried = cgutils.alloca_once_value(builder, _SUMS(None))
        start = _plus(builder, first, -REACH)
        with cgutils.for_range_slice(builder, start, stop, stop.type(ROWS_AT_ONCE)) as (token, _):
            total = builder.load(carried)  # Lane n is for gap `token - REACH + n`.
            for later in range(ROWS_AT_ONCE):
                rows = _rows_of_token(builder, work, syllable_weights, _plus(builder, token, later))
                places = [2 * REACH + later - lane if later <= lane else -1 for lane in range(_SUMS.count)]
                total = builder.add(total, _picked(builder, rows, places))
            builder.store(_picked(builder, total, range(ROWS_AT_ONCE, ROWS_AT_ONCE + _SUMS.count)), carried)
            with builder.if_then(builder.icmp_signed(">", token, first), likely=True):
                finished = _picked(builder, total, range(ROWS_AT_ONCE))
                scores = _element(builder, work, "score", _plus(builder, token, -REACH))
                builder.store(finished, builder.bitcast(scores, finished.type.as_pointer()), align=4)

    return types.void(work, syllable_weights, types.int64, types.int64), generate
