"""Runs the kernel that writes a draw's proof, and hands its steps on as they come."""

import ctypes
from collections.abc import Callable

from ...core.position import Position
from ..kernel.abi import certificate_words as layout
from ..kernel.abi.draw_units import DrawKernel
from .blocks import Block
from .budget import UNLIMITED, Budget
from .workers import Workers, boards

_Flush = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_int64, ctypes.c_int64)


class CertificateWriter:
    """Writes within the workers' current budget. `sink` may be called on another thread.

    With `quick_nodes` it writes an outline, without the replies that a search finds in so many.
    """

    def __init__(
        self, workers: Workers, sink: Callable[[bytes], None], quick_nodes: int = 0
    ) -> None:
        self._workers, self._sink = workers, sink
        self._output = Block(8 * layout.WRITER_WORDS)
        self._callback = _Flush(self._flush)
        self._error: BaseException | None = None
        self._output.words[layout.FLUSH] = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        self._output.words[layout.USED] = layout.FIRST_STEP
        self._output.words[layout.QUICK_NODES] = quick_nodes

    @property
    def steps(self) -> int:
        return self._output.words[layout.STEPS]

    def write(
        self, position: Position, slot: int, nodes: int = UNLIMITED, budget: Budget | None = None
    ) -> bool | None:
        """Prove that the side to move cannot win. False if it can; None if the budget ran out."""
        write = self._workers.unit(DrawKernel).write_defence
        arguments = self._output.for_kernel, *boards(position), slot
        result = self._workers.call(write, *arguments, nodes=nodes, budget=budget, threads=1).result
        if self._error:
            raise self._error
        return None if result is None else bool(result)

    def _flush(self, *_: int) -> int:
        words = self._output.words
        steps = words[layout.FIRST_STEP : words[layout.USED]].tobytes()
        words[layout.USED] = layout.FIRST_STEP
        try:
            if not self._error:
                self._sink(steps)
        except BaseException as error:  # it cannot pass through the kernel
            self._error = error
            self._workers.budget.stop.set()
        return 0
