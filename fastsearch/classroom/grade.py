"""What grading has found about one program."""

from dataclasses import dataclass, field

from .requirements import REQUIREMENTS, Assessment, Status, untested
from .strength import Chances, Strength


@dataclass(frozen=True)
class Grade:
    """`games` has the moves of each trial, and `sight` its chances by the plies that they take.

    It is `disturbed` if the machine's troubles left something untested. An `obstacle` kept it from
    being tried at all.
    """

    name: str
    requirements: dict[str, Assessment]
    strength: Strength = field(default_factory=Strength)
    games: list[str] = field(default_factory=list)
    disturbed: bool = False
    sight: dict[int, Chances] = field(default_factory=dict)
    plies_seen: int | None = None
    obstacle: str | None = None

    def marked(self, mark: Status) -> list[str]:
        return [key for key, verdict in self.requirements.items() if verdict.result is mark]


def untried(name: str, reason: str) -> Grade:
    return Grade(name, dict.fromkeys(REQUIREMENTS, untested(reason)), obstacle=reason)
