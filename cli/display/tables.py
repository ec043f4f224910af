"""Tables of results, in plain columns."""

from collections.abc import Sequence

from fastsearch.arena.match import MatchResult
from fastsearch.arena.standings import Standing

from .columns import print_table
from .terminal import defused, is_terminal


def print_standings(
    group: Sequence[Standing], title: str, clocks: bool, crosstable: bool = True
) -> None:
    """Column N of a crosstable holds each entrant's points against the entrant of rank N."""
    rivals = group if crosstable else []
    figures = ["Points", "First", "Second", "Forfeits", "Slowest"]
    words = ["Given", "Tie-break"] if clocks else ["Tie-break"]
    rows = [["#", "Entrant", *(str(rival.rank) for rival in rivals), *figures, *words]]
    for standing in group:
        score = standing.score
        against = (score.against.get(rival.score.name) for rival in rivals)
        tallies = score.total, score.as_first, score.as_second
        rows.append(
            [
                str(standing.rank),
                score.name,
                *("-" if points is None else f"{points:.10g}" for points in against),
                *(f"{tally.points:.10g}/{tally.games}" for tally in tallies),
                str(score.forfeits),
                f"{score.slowest:.2f} s",
                *([score.clock] if clocks else []),
                standing.tie_break or "",
            ]
        )
    print_table(rows, (1, *range(len(rows[0]) - len(words), len(rows[0]))), title)
    print()


def print_match(result: MatchResult) -> None:
    if not is_terminal():
        print(result)
        return
    rows = [["Player", "Points", "As first", "As second", "Forfeits", "Slowest", "Given"]]
    for score in result.scores:
        figures = score.total, score.as_first, score.as_second, score.forfeits
        rows.append([score.name, *map(str, figures), f"{score.slowest:.3f} s", score.clock])
    if not result.unequal_clocks:
        rows = [row[:-1] for row in rows]
    print_table(rows, (0, 1, 2, 3, 6))
    print("", *map(defused, result.conclusion), sep="\n")
