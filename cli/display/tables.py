"""Tables of results: drawn by Rich on a terminal, and plain columns through a pipe."""

from collections.abc import Collection, Sequence

from fastsearch.arena.match import MatchResult
from fastsearch.arena.standings import Standing

from .terminal import is_terminal

Rows = Sequence[Sequence[str]]


def defused(text: str) -> str:
    """`text` with nothing in it that a terminal would obey. Spaces and emoji stay as they are."""
    return "".join(c for c in text.expandtabs() if c.isprintable() or c == "\u200d")


def print_table(rows: Rows, left: Collection[int], title: str = "") -> None:
    """The first row is the heading. Columns are set to the right, but for those in `left`."""
    rows = [list(map(defused, row)) for row in rows]
    if not is_terminal():
        print((f"{title}\n" if title else "") + plain_table(rows, left))
        return

    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, heading in enumerate(rows[0]):
        text = column in left
        table.add_column(
            Text(heading), justify="left" if text else "right", no_wrap=not text, overflow="fold"
        )
    for row in rows[1:]:
        table.add_row(*map(Text, row))
    console = Console(highlight=False)
    if title:
        console.print(Text(title, "bold"))
    if console.measure(table, options=console.options.update_width(10_000)).minimum > console.width:
        print(plain_table(rows, left))  # Rich would drop figures to make it fit
    else:
        console.print(table)


def plain_table(rows: Rows, left: Collection[int]) -> str:
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def pad(column: int, text: str) -> str:
        space = " " * (widths[column] - cell_len(text))
        return text + space if column in left else space + text

    return "\n".join("  ".join(pad(*cell) for cell in enumerate(row)).rstrip() for row in rows)


def print_standings(
    group: Sequence[Standing], title: str, clocks: bool, crosstable: bool = True
) -> None:
    """Column N of a crosstable holds each entrant's points against the entrant of rank N."""
    rivals = group if crosstable else []
    figures = ["Points", "First", "Second", "Forfeits", "Slowest"]
    words = [*["Given"] * clocks, "Tie-break"]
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
                *[score.clock] * clocks,
                standing.tie_break or "",
            ]
        )
    print_table(rows, (1, *range(len(rows[0]) - len(words), len(rows[0]))), title)
    print()


def print_match(result: MatchResult) -> None:
    if not is_terminal():
        print(result)
        return
    clocks = result.scores[0].clock != result.scores[1].clock
    rows = [
        ["Player", "Points", "As first", "As second", "Forfeits", "Slowest", *["Given"] * clocks]
    ]
    for score in result.scores:
        figures = score.total, score.as_first, score.as_second, score.forfeits
        rows.append(
            [score.name, *map(str, figures), f"{score.slowest:.3f} s", *[score.clock] * clocks]
        )
    print_table(rows, (0, 1, 2, 3, 6))
    print("", *map(defused, result.conclusion), sep="\n")
