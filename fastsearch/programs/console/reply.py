"""What a console program did between one typed line and its wait for the next."""

import re
from dataclasses import dataclass

from ...core.move import Move
from ...core.position import Position
from ...records.screen import boards
from ..troubles import ForfeitError

TYPED = "<<< "
_RAISED = re.compile(r"Traceback\b|Exception\b")
_WIDEST = 200  # characters of a line in an excerpt
_FIRST_LINES, _LAST_LINES = 6, 12  # of an excerpt
_LAST_BOARDS = 3


@dataclass(frozen=True)
class Reply:
    """`text` is all that it printed, and `move` the legal move that this shows in `position`.

    `asked` is the end of the dialogue before, with what was typed. `error` is why it did not come
    to wait again, and `prompts` says that it waits at its prompt for a move. Of the `seconds`
    until its move showed, `held_up` were lost to the machine.
    """

    text: str
    asked: str = ""
    position: Position | None = None
    move: Move | None = None
    seconds: float = 0.0
    held_up: float = 0.0
    error: ForfeitError | None = None
    exit_code: int | None = None
    prompts: bool = False

    @property
    def waits(self) -> bool:
        return self.error is None

    @property
    def ended(self) -> bool:
        return self.exit_code is not None

    @property
    def crashed(self) -> bool:
        """Students end a game with `exit(1)`, the very code of an exception in Java or Python."""
        raised = bool(_RAISED.search(self.text))
        return self.exit_code is not None and (raised or self.exit_code < 0)

    @property
    def is_late(self) -> bool:
        return self.error is not None and self.error.forfeit.is_late

    @property
    def own_seconds(self) -> float:
        return max(0.0, self.seconds - self.held_up)


def last_line(text: str) -> str:
    return text.rstrip().rpartition("\n")[2].strip()


def excerpt(*replies: Reply) -> str:
    """Replies in a row, as a person would have seen them. Boards and typed lines always stay."""
    parts = []
    for number, reply in enumerate(replies):
        # The reply before has shown the question already.
        parts.append(reply.asked[max(0, reply.asked.find(TYPED)) if number else 0 :])
        parts.append(_shortened(reply.text))
    return "".join(parts)


def _shortened(text: str) -> str:
    lines = text.split("\n")
    kept = {*range(_FIRST_LINES), *range(len(lines) - _LAST_LINES, len(lines))}
    for board in list(boards(text))[-_LAST_BOARDS:]:
        # With the lines around it, which tell the move.
        kept.update(range(text.count("\n", 0, board.start) - 2, text.count("\n", 0, board.end) + 3))
    shown = (line[:_WIDEST] if at in kept else "\0" for at, line in enumerate(lines))
    return re.sub(r"\0(\n\0)*", "[...]", "\n".join(shown))
