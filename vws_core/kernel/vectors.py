"""Turns the features' definition into vector code. The Python here runs only while compiling."""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ..model.features import TABLE_SIZES, TABLES, TRAITS, Trait
from ..model.layout import PAIR_REACH, PAIR_ROW, REACH, SYLLABLE_ROW
from .state import LANES, WORKSPACE

ROWS_AT_ONCE = 4
_VECTOR = ir.VectorType(ir.IntType(32), LANES)


def _all(value: int) -> Any:
    return _VECTOR([value] * LANES)


def _element(builder: Any, work: Any, column: str, index: Any) -> Any:
    element, offset = WORKSPACE[column].base, WORKSPACE.fields[column][1]  # type: ignore[index]
    start = builder.gep(builder.bitcast(work, ir.IntType(8).as_pointer()), [index.type(offset)])
    return builder.gep(builder.bitcast(start, ir.IntType(8 * element.itemsize).as_pointer()), [index])


def _field(builder: Any, work: Any, column: str, index: Any) -> Any:
    first = _element(builder, work, column, index)
    return builder.bitcast(first, ir.VectorType(first.type.pointee, LANES).as_pointer())


def _read(builder: Any, work: Any, trait: Trait, gap: Any) -> Any:
    values = builder.load(_field(builder, work, trait.column, builder.add(gap, gap.type(trait.token))), align=1)
    return builder.and_(builder.lshr(builder.zext(values, _VECTOR), _all(trait.first_bit)), _all((1 << trait.bits) - 1))


def _writer(compute: Any) -> Any:
    """A kernel function (work, gap) that puts what `compute` gives for LANES gaps into `work.lanes`."""

    def typed(typing_context: Any, work: Any, gap: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            values = {name: _read(builder, arguments[0], trait, arguments[1]) for name, trait in TRAITS.items()}
            for row, vector in enumerate(compute(builder, values)):
                builder.store(vector, _field(builder, arguments[0], "lanes", arguments[1].type(row * LANES)), align=1)

        return types.void(work, types.int64), generate

    return intrinsic(typed)


def _table_indexes(builder: Any, values: dict[str, Any]) -> list[Any]:
    indexes = []
    table_start = 0
    for axes, size in zip(TABLES, TABLE_SIZES, strict=True):
        index = _all(0)
        for axis in axes:
            index = builder.or_(builder.shl(index, _all(TRAITS[axis].bits)), values[axis])
        indexes.append(builder.add(index, _all(table_start)))
        table_start += size
    return indexes


write_traits = _writer(lambda builder, values: values.values())
write_table_indexes = _writer(_table_indexes)


@intrinsic
def add_rows(typing_context: Any, work: Any, syllable_weights: Any, pair_weights: Any, first: Any, stop: Any) -> Any:
    """Sets `score` to what the rows add up to. A token's two rows are read once, for all the gaps that see it."""
    sums = ir.VectorType(ir.IntType(32), max(SYLLABLE_ROW, 2 * REACH + ROWS_AT_ONCE))

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        work, syllable_weights, pair_weights, first, stop = arguments

        def picked(vector: Any, places: Iterable[int]) -> Any:
            """Those lanes, and zero for any that the vector lacks."""
            lanes = [place if 0 <= place < vector.type.count else vector.type.count for place in places]
            return builder.shuffle_vector(vector, vector.type(None), ir.VectorType(sums.element, len(lanes))(lanes))

        def row_of(weights: Any, column: str, token: Any, width: int, reach: int) -> Any:
            """A token's weights, with its place 0 in lane REACH."""
            rows = builder.bitcast(weights, ir.VectorType(ir.IntType(16), width).as_pointer())
            row = builder.load(builder.gep(rows, [builder.load(_element(builder, work, column, token))]), align=2)
            return builder.sext(picked(row, range(reach - REACH, reach - REACH + sums.count)), sums)

        # Lane n of a total belongs to gap `token - REACH + n`, and lane n of a row to gap `its token + REACH - n`.
        carried = cgutils.alloca_once_value(builder, sums(None))
        start = builder.sub(first, stop.type(REACH))
        with cgutils.for_range_slice(builder, start, stop, stop.type(ROWS_AT_ONCE)) as loop:
            token = loop[0]
            total = builder.load(carried)
            for later in range(ROWS_AT_ONCE):
                index = builder.add(token, token.type(later))
                rows = builder.add(
                    row_of(syllable_weights, "syllable_row", index, SYLLABLE_ROW, REACH),
                    row_of(pair_weights, "pair_row", index, PAIR_ROW, PAIR_REACH),
                )
                places = [2 * REACH + later - lane if later <= lane else -1 for lane in range(sums.count)]
                total = builder.add(total, picked(rows, places))
            builder.store(picked(total, range(ROWS_AT_ONCE, ROWS_AT_ONCE + sums.count)), carried)
            with builder.if_then(builder.icmp_signed(">", token, first), likely=True):
                finished = picked(total, range(ROWS_AT_ONCE))
                scores = _element(builder, work, "score", builder.sub(token, token.type(REACH)))
                builder.store(finished, builder.bitcast(scores, finished.type.as_pointer()), align=4)

    return types.void(work, syllable_weights, pair_weights, types.int64, types.int64), generate
