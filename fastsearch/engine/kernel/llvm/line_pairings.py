"""Each direction's lines turned into rows, so that one table serves a line of any direction.

Columns are transposed. Diagonals are sheared, each column rotating by its own number of rows;
a row then holds two short diagonals, which is harmless because windows are marked explicitly.
"""

from collections.abc import Callable
from functools import cache
from itertools import combinations
from typing import Any

from llvmlite import ir

from ...compiler.bits import signed
from ...compiler.primitives import FEATURES, WORD, call, primitive
from ..abi.variant import K
from .lanes import VECTOR, WIDTH, Lanes, shuffle

_BYTES = ir.VectorType(ir.IntType(8), 8 * WIDTH)
_ENTRY = ir.IntType(32)
_PAIR, _QUAD = ir.VectorType(WORD, 2), ir.VectorType(_ENTRY, 4)
_SWAPS = ((28, 0x00000000F0F0F0F0), (14, 0x0000CCCC0000CCCC), (7, 0x00AA00AA00AA00AA))
_SHEARS = ((8, 0xAAAAAAAAAAAAAAAA), (16, 0xCCCCCCCCCCCCCCCC), (32, 0xF0F0F0F0F0F0F0F0))


def _transpose(builder: Any, lanes: Any, chosen: list[int]) -> Any:
    """The lanes that are `chosen` with a 1."""
    if {"+gfni", "+avx"} <= set(FEATURES.get()):
        # One instruction multiplies matrices of bits. It reads the second sideways and upside down.
        rows, unit = builder.bitcast(lanes, _BYTES), _BYTES([1 << n for n in range(8)] * WIDTH)
        rows = shuffle(builder, rows, rows, [n ^ 7 for n in range(_BYTES.count)])
        name = f"llvm.x86.vgf2p8affineqb.{64 * WIDTH}"
        turned = builder.bitcast(call(builder, name, _BYTES, unit, rows, _BYTES.element(0)), VECTOR)
        return shuffle(builder, lanes, turned, [n + WIDTH * c for n, c in enumerate(chosen)])
    for distance, cells in _SWAPS:
        shift = VECTOR([distance] * WIDTH)
        low, high = (VECTOR([each * c for c in chosen]) for each in (cells, cells << distance))
        kept = builder.and_(
            lanes, VECTOR([~(cells | cells << distance) if c else -1 for c in chosen])
        )
        up = builder.and_(builder.shl(lanes, shift), high)
        down = builder.and_(builder.lshr(lanes, shift), low)
        lanes = builder.or_(builder.or_(kept, up), down)
    return lanes


def _turn(sense: int) -> Callable[..., Any]:
    def emit(builder: Any, lanes: Any) -> Any:
        lanes = _transpose(builder, lanes, [0, 1, 0, 0][:WIDTH])
        for distance, cells in _SHEARS if WIDTH == 4 else ():
            shift = VECTOR([0, 0, sense * distance % 64, -sense * distance % 64])
            rotated = call(builder, "llvm.fshr.v4i64", VECTOR, lanes, lanes, shift)
            moved = builder.and_(builder.xor(lanes, rotated), VECTOR([signed(cells)] * WIDTH))
            lanes = builder.xor(lanes, moved)
        return lanes

    return emit


def _across(builder: Any, rows: Any) -> Any:
    if WIDTH == 2:  # one transposition takes each direction to the other
        return _transpose(builder, shuffle(builder, rows, rows, [1, 0]), [1, 1])
    cells = _turn(-1)(builder, rows)
    first, second, third = (
        shuffle(builder, cells, cells, [index ^ other for index in range(4)]) for other in (1, 2, 3)
    )
    return _turn(1)(builder, builder.or_(builder.or_(first, second), third))


def _pairings(windows: list[int], taken: int = 0) -> set[int]:
    """The cell sets of the pairings of one line."""
    if not windows:
        return {taken}
    free = [1 << cell for cell in range(8) if (windows[0] & ~taken) >> cell & 1]
    pairs = [first | second for first, second in combinations(free, 2)]
    return {
        cells
        for pair in pairs
        for cells in _pairings([w for w in windows if w & pair != pair], taken | pair)
    }


def _from_centre(cells: int) -> int:
    return sum(abs(2 * cell - 7) for cell in range(8) if cells >> cell & 1)


@cache
def _line_table() -> bytes:
    """Four bytes for each line's window starts and free cells: needed, usable, chosen, solved."""
    table = bytearray()
    for starts in range(1 << 9 - K):
        found = _pairings([(1 << K) - 1 << cell for cell in range(8) if starts >> cell & 1])
        minimal = [one for one in found if not any(o & one == o != one for o in found)]
        minimal.sort(key=lambda cells: (cells.bit_count(), -_from_centre(cells), cells))
        for free in range(256):
            options = [cells for cells in minimal if not cells & ~free]
            needed, usable = 255, 0
            for cells in options:
                needed, usable = needed & cells, usable | cells
            table += bytes([needed, usable, *((options[0], 255) if options else (0, 0))])
    return bytes(table)


def _entries(builder: Any, keys: Any) -> Any:
    """The table's entries for a word of four keys, turned so that each element holds one field.

    Four plain loads are faster than a gather.
    """
    table = builder.bitcast(_table_in(builder.module), _ENTRY.as_pointer())
    entries = _QUAD(ir.Undefined)
    for row in range(4):
        key = builder.and_(builder.lshr(keys, WORD(16 * row)), WORD(0xFFFF))
        entry = builder.load(builder.gep(table, [key]))
        entries = builder.insert_element(entries, entry, _ENTRY(row))
    fields = builder.bitcast(entries, ir.VectorType(ir.IntType(8), 16))
    fields = shuffle(builder, fields, fields, [i % 4 * 4 + i // 4 for i in range(16)])
    return builder.bitcast(fields, _QUAD)


def _look_up(field: int) -> Callable[..., Any]:
    """Fields share their steps as far as they can, so that LLVM does those once for all of them."""

    def emit(builder: Any, windows: Any, free: Any) -> Any:
        starts, cells = builder.bitcast(windows, _BYTES), builder.bitcast(free, _BYTES)
        lanes = []
        for lane in range(WIDTH):
            interleaved = [8 * lane + i // 2 + i % 2 * _BYTES.count for i in range(16)]
            keys = builder.bitcast(shuffle(builder, cells, starts, interleaved), _PAIR)
            low, high = (
                _entries(builder, builder.extract_element(keys, _ENTRY(n))) for n in (0, 1)
            )
            two_fields = shuffle(builder, low, high, [0, 4, 1, 5] if field < 2 else [2, 6, 3, 7])
            lanes.append(builder.bitcast(two_fields, _PAIR))
        order = [field % 2, field % 2 + 2]
        pairs = [shuffle(builder, lanes[n], lanes[n + 1], order) for n in range(0, WIDTH, 2)]
        return pairs[0] if WIDTH == 2 else shuffle(builder, pairs[0], pairs[1], [0, 1, 2, 3])

    return emit


def _table_in(module: Any) -> Any:
    if "line_table" not in module.globals:
        shape = ir.ArrayType(ir.IntType(8), len(_line_table()))
        table = ir.GlobalVariable(module, shape, "line_table")
        table.initializer, table.global_constant = shape(bytearray(_line_table())), True
        table.linkage, table.align = "linkonce_odr", 64
    return module.globals["line_table"]


def _whole_rows(builder: Any, rows: Any) -> Any:
    occupied = builder.icmp_unsigned("!=", builder.bitcast(rows, _BYTES), _BYTES(None))
    return builder.bitcast(builder.sext(occupied, _BYTES), VECTOR)


def _links(builder: Any, rows: Any) -> Any:
    cells = builder.bitcast(rows, _BYTES)
    for distance in (1, 2, 4):
        cells = builder.xor(cells, builder.shl(cells, _BYTES([distance] * _BYTES.count)))
    forwards = builder.shl(builder.bitcast(cells, VECTOR), VECTOR([0, 0, 0, 1][:WIDTH]))
    return _turn(-1)(builder, forwards)


to_rows: Callable[[Lanes], Lanes] = primitive(Lanes, [Lanes], _turn(1))
from_rows: Callable[[Lanes], Lanes] = primitive(Lanes, [Lanes], _turn(-1))
# In each direction's rows, the cells that the other directions have in theirs.
across: Callable[[Lanes], Lanes] = primitive(Lanes, [Lanes], _across)
# The anti-diagonal runs right to left, so as a row its windows start at their other end.
row_starts: Callable[[Lanes], Lanes] = primitive(
    Lanes, [Lanes], lambda b, starts: b.lshr(_turn(1)(b, starts), VECTOR([0, 0, 0, K - 1][:WIDTH]))
)
# Every cell of the rows that are not empty.
whole_rows: Callable[[Lanes], Lanes] = primitive(Lanes, [Lanes], _whole_rows)
# From rows whose cells pair off in order, to the links of those pairs on the board.
links_of: Callable[[Lanes], Lanes] = primitive(Lanes, [Lanes], _links)

# Of each row's windows and free cells: the cells in all of its least pairings, in any of them,
# and in a smallest one; and the whole row if it has a pairing at all.
LineFact = Callable[[Lanes, Lanes], Lanes]
needed_cells: LineFact = primitive(Lanes, [Lanes, Lanes], _look_up(0))
usable_cells: LineFact = primitive(Lanes, [Lanes, Lanes], _look_up(1))
chosen_cells: LineFact = primitive(Lanes, [Lanes, Lanes], _look_up(2))
paired_rows: LineFact = primitive(Lanes, [Lanes, Lanes], _look_up(3))
