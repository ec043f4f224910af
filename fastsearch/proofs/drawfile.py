"""The proof file of a draw: a claim in text, then compressed steps for `drawchecker`."""

import mmap
import re
import zlib
from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import IO, Any, Literal

from ..core.errors import FastsearchError
from ..core.move import Move, moves_in
from ..core.position import Position
from ..core.rules import Rules
from . import drawchecker
from .drawchecker import FAULTS, OPEN, SIZE, SLOT_WORDS, SLOTS, STONES

TITLE = b"fastsearch proof 2"
NO_WIN_SLOT, NO_LOSS_SLOT = 0, 1
MAX_DRAW_BYTES = 4_000_000_000
_MOST_RATIO, _FREE_BYTES = 100, 1 << 20  # real proofs unpack to far fewer times their size
_CHUNK, _GZIP = 1 << 18, 31
_COMPILED_FROM = 1 << 21  # unpacked bytes; loading numba takes longer than checking fewer
_CLAIM = re.compile(r"rules (.+)\nposition (.+)\nclaim (?:no win|(draw|no loss) with (.+))\n")
Sink = Callable[[bytes], None]


class ProofError(FastsearchError):
    """The file is not a proof."""


@dataclass(frozen=True)
class DrawClaim:
    """With `no_win`, the side to move cannot win. Nor can the other after `move`, if any."""

    position: Position
    move: Move | None
    no_win: bool = True

    def __str__(self) -> str:
        if self.move is None:
            return "no win"
        return f"{'draw' if self.no_win else 'no loss'} with {self.move}"

    def attacks(self) -> dict[int, Position]:
        """By slot, the positions in which the side to move cannot win."""
        positions = {NO_WIN_SLOT: self.position} if self.no_win else {}
        if self.move is not None:
            positions[NO_LOSS_SLOT] = self.position.play(self.move)
        return positions


class DrawCheck:
    """Takes the unpacked steps in pieces of any size. `compiled` of None decides by their size."""

    def __init__(self, claim: DrawClaim, compiled: bool | None = None) -> None:
        self.steps = 0
        self._claim, self._compiled = claim, compiled
        self._rules = rules = claim.position.rules
        self._slots = mmap.mmap(-1, 8 * SLOTS * SLOT_WORDS)
        self._geometry = array("Q", _geometry(rules)).tobytes()
        self._images = array("Q", _checked_images(rules)).tobytes()
        self._rest, self._bytes = b"", 0

    def feed(self, data: bytes) -> None:
        self._bytes += len(data)
        if self._compiled is None and self._bytes > _COMPILED_FROM:
            self._compiled = True
        data = self._rest + data
        # Numba's integers are signed, and Python's have no top bit. The checker works with either.
        kind: Literal["q", "Q"] = "q" if self._compiled else "Q"
        parts = data[: len(data) // 8 * 8], self._slots, self._geometry, self._images
        check = _compiled_checker() if self._compiled else drawchecker.check_steps
        words, steps, fault, cells = check(*(memoryview(part).cast(kind) for part in parts))
        self._rest, self.steps = data[8 * words :], self.steps + steps
        if fault:
            named = " ".join(map(str, moves_in(cells & self._rules.board)[:8])) or "no cell"
            raise self.failure(FAULTS[fault].format(named))

    def finish(self) -> None:
        """The last facts must fit the claim's positions."""
        if self._rest:
            raise self.failure("it is cut short")
        slots = memoryview(self._slots).cast("Q")
        for slot, position in self._claim.attacks().items():
            fact = slots[slot * SLOT_WORDS : (slot + 1) * SLOT_WORDS].tolist()
            taken = any(cells & ~position.empty for cells in fact[OPEN : fact[SIZE]])
            if not fact[SIZE] or fact[STONES] & ~position.opponent or taken:
                raise ProofError(
                    f"the proof fails at its end: it does not show that {position.turn} cannot "
                    f"win from {position}"
                )

    def failure(self, reason: str) -> ProofError:
        return ProofError(f"the proof fails at step {self.steps + 1:,}: {reason}")


def _geometry(rules: Rules) -> list[int]:
    """The rules as `check_steps` takes them."""
    starts = Counter[int]()
    for first, second, *_ in map(moves_in, rules.windows):
        starts[second - first] |= 1 << first
    return [rules.board, rules.k, *chain(*starts.items())]


def _checked_images(rules: Rules) -> Iterator[int]:
    for symmetry in rules.symmetries:
        images = [symmetry.get(cell, cell) for cell in range(64)]
        windows = {sum(1 << images[cell] for cell in moves_in(each)) for each in rules.windows}
        if sorted(images) != list(range(64)) or windows != set(rules.windows):
            raise AssertionError(f"a symmetry of {rules} does not keep its lines")
        yield from images


@cache
def _compiled_checker() -> Any:
    import numba

    try:
        return numba.njit(drawchecker.check_steps, cache=True)
    except RuntimeError:  # no folder can hold the cache
        return numba.njit(drawchecker.check_steps)


@contextmanager
def packing(file: IO[bytes], claim: DrawClaim) -> Iterator[Sink]:
    """Write the claim, and then the steps that the block gives."""
    lines = f"\nrules {claim.position.rules}\nposition {claim.position}\nclaim {claim}\n"
    file.write(TITLE + lines.encode())
    packer = zlib.compressobj(1, wbits=_GZIP)

    with ThreadPoolExecutor(1) as aside:  # compressing takes as long as finding the steps
        packed = aside.submit(bytes)

        def write(steps: bytes) -> None:
            nonlocal packed
            file.write(packed.result())
            packed = aside.submit(packer.compress, steps)

        yield write
        file.write(packed.result())
    file.write(packer.flush())


def verify_draw(
    file: IO[bytes], compiled: bool | None, progress: Callable[[int], None]
) -> tuple[DrawClaim, int]:
    """The claim and its number of steps, from a file whose first line has been read."""
    claim = _parse_claim(b"".join(file.readline(3000) for _ in range(3)).decode(errors="replace"))
    check, unpacker = DrawCheck(claim, compiled), zlib.decompressobj(_GZIP)
    packed = unpacked = 0
    while not unpacker.eof:
        fresh = b"" if unpacker.unconsumed_tail else file.read(_CHUNK)
        try:
            steps = unpacker.decompress(unpacker.unconsumed_tail + fresh, _CHUNK)
        except zlib.error:
            raise check.failure("the compressed data is damaged, here or earlier") from None
        if not (fresh or steps or unpacker.eof):
            raise check.failure("the file is cut short")
        packed, unpacked = packed + len(fresh), unpacked + len(steps)
        used = packed - len(unpacker.unconsumed_tail)
        if packed > MAX_DRAW_BYTES or unpacked > _MOST_RATIO * used + _FREE_BYTES:
            raise check.failure(
                f"it is too large: a proof has at most {MAX_DRAW_BYTES:,} bytes, and unpacks to "
                f"at most {_MOST_RATIO} times its size"
            )
        check.feed(steps)
        progress(check.steps)
    if unpacker.unused_data or file.read(1):
        raise check.failure("the file goes on after the last step")
    check.finish()
    return claim, check.steps


def _parse_claim(header: str) -> DrawClaim:
    if not (match := _CLAIM.fullmatch(header)):
        raise ProofError("the proof should go on with a line each for rules, position and claim")
    position = Position.parse(match[2], Rules.parse(match[1]))
    position.require_unfinished()
    move = Move.parse(match[4], position.rules) if match[4] else None
    claim = DrawClaim(position, move, no_win=match[3] != "no loss")
    claim.attacks()  # the move must be legal
    return claim
