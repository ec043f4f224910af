"""Why a player lost a game that the stones did not decide."""

from dataclasses import dataclass
from enum import StrEnum


class ForfeitKind(StrEnum):
    ILLEGAL_MOVE = "illegal move"
    NO_MOVE = "no move"
    OUT_OF_TURN = "out of turn"
    FALSE_CLAIM = "false claim"
    CRASH = "crash"
    TOO_SLOW = "too slow"
    SILENCE = "silence"  # it was late, and hardly ran
    ENDLESS_OUTPUT = "endless output"


@dataclass(frozen=True)
class Forfeit:
    """Code goes by the `kind`, and the `detail` is for people.

    A late answer has the `seconds` that it was awaited, and those that it spent on a `processor`.
    """

    kind: ForfeitKind
    detail: str
    seconds: float | None = None
    processor: float | None = None

    @property
    def is_late(self) -> bool:
        return self.kind in (ForfeitKind.TOO_SLOW, ForfeitKind.SILENCE)

    def __str__(self) -> str:
        text = f"{self.kind}: {self.detail}"
        if self.seconds is not None:
            text += f" after {self.seconds:.2f} s"
        if self.processor is not None:
            text += f" ({self.processor:.2f} s of processor time)"
        return text
