"""The order of a group, with its tie-breaks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from .score import Score


class TieBreak(StrEnum):
    """In the order in which they apply."""

    HEAD_TO_HEAD = "head to head"
    FASTER_WINS = "faster wins"
    LONGER_DEFENCES = "longer defences"
    LOTS = "lots"


@dataclass(frozen=True)
class Standing:
    """`tie_break` names what put this entrant above the next, if they are level on points."""

    rank: int
    score: Score
    tie_break: TieBreak | None


def rank(scores: Iterable[Score], lots: Mapping[str, float]) -> list[Standing]:
    """Best first, by points a game, so that entrants from groups of two sizes compare fairly."""

    def share(score: Score) -> float:
        return score.total.share

    standings: list[Standing] = []
    for _, group in groupby(sorted(scores, key=share, reverse=True), share):
        level = list(group)
        keys = {
            score.name: (
                -sum(score.against.get(rival.name, 0) for rival in level),
                score.win_length,
                -score.defence_length,
                lots[score.name],
            )
            for score in level
        }
        level.sort(key=lambda score: keys[score.name])
        for score, below in zip(level, [*level[1:], level[-1]], strict=True):
            steps = zip(TieBreak, keys[score.name], keys[below.name], strict=True)
            decider = next((name for name, own, other in steps if own != other), None)
            standings.append(Standing(len(standings) + 1, score, decider))
    return standings
