"""Whether a program keeps its time. What a busy machine takes from it is never held against it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..programs.console.dialogue import Question
from ..programs.console.reply import Reply, excerpt
from .requirements import Assessment, Status, untested

SLACK = 0.5  # seconds that a move may run over
_MENU_LINE = re.compile(r"^\W?(\w) ?[-.):\]] +\D*?(\d+(?:\.\d+)?) ?s", re.MULTILINE)


@dataclass(frozen=True)
class Timing:
    """`replies` are its moves, and those that never came. It was `told` its `limit`, or not."""

    replies: Sequence[Reply]
    limit: float
    told: bool

    @property
    def late(self) -> list[Reply]:
        """Those that no busy machine explains."""
        return [reply for reply in self.replies if reply.own_seconds > self.limit + SLACK]

    @property
    def doubtful(self) -> list[Reply]:
        """Those that may have been late only for want of a core, unless others settle it."""
        return [] if self.late else [r for r in self.replies if r.seconds > self.limit + SLACK]

    @property
    def is_unsettled(self) -> bool:
        return len(self.doubtful) * 3 > len(self.replies)

    def verdict(self) -> Assessment:
        if not self.replies:
            return untested("it made no move")
        slowest = max(self.replies, key=lambda reply: reply.own_seconds)
        if self.is_unsettled:
            return untested("the machine was too busy to time it", excerpt(slowest))
        held = f"given {self.limit:g} s" if self.told else f"held to {self.limit:g} s"
        took = "its slowest move took" if slowest.move else "it made no move in"
        reason = f"{held}, {took} {slowest.own_seconds:.1f} s"
        return Assessment(Status.FAIL if self.late else Status.PASS, reason, excerpt(slowest))


def seconds_told(question: Question, text: str, offered: float) -> float | None:
    """The time that its answer gives to a `question` for the time, which it asked in `text`."""
    menu = dict(_MENU_LINE.findall(text))
    answer = question.first.replace("{seconds}", f"{offered:g}")
    if len(menu) > 1 and answer in menu:
        return float(menu[answer])
    if "seconds}" in question.first:
        return offered
    if not re.fullmatch(r"\d+(\.\d+)?", answer):
        return None
    return float(answer) / (1000 if re.search(r"\bms\b|millis", question.ask, re.I) else 1)
