"""What the assignment asks of a program, and what can be said of each point."""

from dataclasses import dataclass
from enum import StrEnum

REQUIREMENTS = {
    "asks-time": "Asks for its time limit",
    "asks-who-starts": "Asks who moves first",
    "plays-first": "Plays a whole game when it moves first",
    "plays-second": "Plays a whole game when it moves second",
    "keeps-time": "Moves within the time given",
    "standard-board": "Prints columns 1 to 8, rows A to H, - for empty, X for itself, O for you",
    "announces-move": "Says which cell it chose",
    "refuses-occupied": "Asks again after a move on an occupied cell",
    "refuses-off-board": "Asks again after a move off the board",
    "survives-nonsense": "Asks again after input that is no move",
    "ignores-diagonals": "Does not end the game on four in a diagonal",
    "ends-game": "Ends the game on four in a row or column, and names no wrong winner",
    "ends-draw": "Ends the game on a full board, and names no winner",
}


class Status(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    UNTESTED = "untested"


@dataclass(frozen=True)
class Assessment:
    """`exchange` is the part of the dialogue that shows it, with `<<<` before what was typed."""

    result: Status
    reason: str
    exchange: str = ""

    def as_dict(self) -> dict[str, str]:
        evidence = f"{self.reason}\n{self.exchange}".strip()
        return {"result": self.result, "reason": self.reason, "evidence": evidence}


def untested(reason: str, exchange: str = "") -> Assessment:
    return Assessment(Status.UNTESTED, reason, exchange)
