"""Telling evidence from repeats: a game that was played before says nothing new."""

from collections import defaultdict, deque

from ..core.errors import blame
from ..core.move import moves_in
from ..records.resultsfile import PlayedGame
from .rating import Sample

MANY_OPENINGS = 20  # enough to stand for openings in general
_MOST_REMEMBERED = 1_000_000  # a game that is likely to repeat has come up by then


class Repeats:
    """Counts the games that are an earlier one, or its mirror image, between the same sides."""

    def __init__(self) -> None:
        self.count = self.in_a_row = 0
        self._seen: set[int] = set()

    def is_new(self, game: PlayedGame) -> bool:
        with blame(f"game {game.number}"):
            start, end = game.start, game.position
        moves = end.history[len(start.history) :]
        stones = moves_in(start.x), moves_in(start.o), moves_in(end.x)
        images = (
            (*(bytes(sorted(image[c] for c in cells)) for cells in stones), *map(image.get, moves))
            for image in end.rules.symmetries
        )
        key = hash((game.first, game.second, game.result, min(images)))
        new = key not in self._seen
        if len(self._seen) < _MOST_REMEMBERED:
            self._seen.add(key)
        if new:
            self.in_a_row = 0
        else:
            self.count += 1
            self.in_a_row += 1
        return new


class MatchSample(Sample):
    """Scores of pairs of new games: one on each of the `sides`, from the same opening.

    With `many_openings`, all pairs of one opening make one score, their mean. An opening may suit
    one player, so playing it again is not playing another, even if the games differ.
    """

    def __init__(self, sides: int = 2, many_openings: bool = False) -> None:
        super().__init__()
        self._sides, self._many = sides, many_openings
        self._unpaired: defaultdict[str, deque[tuple[bool, float]]] = defaultdict(deque)
        self._openings: dict[str, tuple[int, float]] = {}

    def add_game(self, opening: str, moved_first: bool, score: float) -> None:
        if self._sides == 2:
            waiting = self._unpaired[opening]
            if not waiting or waiting[0][0] == moved_first:
                waiting.append((moved_first, score))
                return
            score = (score + waiting.popleft()[1]) / 2
        if self._many and opening != "-":
            pairs, total = self._openings.get(opening, (0, 0.0))
            if pairs:
                self.add(total / pairs, -1)
            self._openings[opening] = pairs + 1, total + score
            score = (total + score) / (pairs + 1)
        self.add(score)
