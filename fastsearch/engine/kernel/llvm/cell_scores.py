"""A byte for each cell in vector registers, to score all moves at once and pick the best."""

import operator
from collections.abc import Callable
from typing import Any, Protocol

from llvmlite import ir

from ...compiler.dialect import Memory
from ...compiler.memory import element
from ...compiler.primitives import WORD, call, overload, primitive, value_type
from ..abi.variant import K
from .lanes import STEPS, WIDTH, Lanes, shuffle, splat

_BYTE = ir.IntType(8)
_CELLS = ir.VectorType(_BYTE, 64)


class CellScores(Protocol):
    """A score from 0 to 255 for each cell. Sums saturate."""

    def __add__(self, other: "CellScores") -> "CellScores": ...


class Weights(Protocol):
    """The same for each window: its first cell, in each direction."""

    def __add__(self, other: "Weights") -> "Weights": ...


def _add(builder: Any, first: Any, second: Any) -> Any:
    return call(builder, f"llvm.uadd.sat.v{first.type.count}i8", first.type, first, second)


def _where(builder: Any, bits: Any, values: Any) -> Any:
    """`values` in the bytes whose bit is set, and 0 in the others."""
    size = values.type.count
    packed = builder.bitcast(bits, ir.VectorType(_BYTE, size // 8))
    repeated = shuffle(builder, packed, packed, [index // 8 for index in range(size)])
    probes = values.type([1 << index % 8 for index in range(size)])
    chosen = builder.icmp_unsigned("==", builder.and_(repeated, probes), probes)
    return builder.select(chosen, values, values.type(None))


def _weigh(size: int) -> Callable[..., Any]:
    return lambda b, bits, weight: _where(b, bits, splat(b, b.trunc(weight, _BYTE), size))


def _scores_of(builder: Any, weights: Any) -> Any:
    def moved(cells: Any, distance: int) -> Any:
        sources = [cell - distance if cell >= distance else 64 for cell in range(64)]
        return shuffle(builder, cells, _CELLS(None), sources)

    scores = _CELLS(None)
    for index, step in enumerate(STEPS):
        starts = shuffle(builder, weights, weights, list(range(64 * index, 64 * index + 64)))
        pairs = _add(builder, starts, moved(starts, step))
        for offset in range(0, K, 2):
            scores = _add(
                builder, scores, moved(pairs if offset + 1 < K else starts, offset * step)
            )
    return scores


def _top_cell(builder: Any, scores: Any, moves: Any) -> Any:
    allowed = _where(builder, moves, scores)
    peak = call(builder, "llvm.vector.reduce.umax.v64i8", _BYTE, allowed)
    at_peak = builder.bitcast(builder.icmp_unsigned("==", allowed, splat(builder, peak, 64)), WORD)
    cells = builder.and_(at_peak, moves)
    return builder.and_(cells, builder.neg(cells))


def _load(builder: Any, memory: Any, index: Any) -> Any:
    first = element(builder, memory, index, 8)
    return builder.load(builder.bitcast(first, _CELLS.as_pointer()), align=8)


value_type(CellScores, _CELLS)
value_type(Weights, ir.VectorType(_BYTE, 64 * WIDTH))
for _kind in (CellScores, Weights):
    overload(operator.add, _kind, [_kind, _kind], _add)

weigh_cells: Callable[[int, int], CellScores] = primitive(CellScores, [int, int], _weigh(64))
weigh_windows: Callable[[Lanes, int], Weights] = primitive(
    Weights, [Lanes, int], _weigh(64 * WIDTH)
)
# Each cell gets the weights of the windows through it.
scores_of: Callable[[Weights], CellScores] = primitive(CellScores, [Weights], _scores_of)
load_scores: Callable[[Memory, int], CellScores] = primitive(CellScores, [Memory, int], _load)
# The bit of the best of these moves; the first of them in a tie.
top_cell: Callable[[CellScores, int], int] = primitive(int, [CellScores, int], _top_cell)
