"""A table in plain columns."""

from collections.abc import Collection, Sequence

from .terminal import defused, is_terminal, paint


def print_table(rows: Sequence[Sequence[str]], left: Collection[int], title: str = "") -> None:
    """The first row is the heading. Columns are set to the right, but for those in `left`."""
    from rich.cells import cell_len

    rows = [list(map(defused, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def pad(column: int, text: str) -> str:
        space = " " * (widths[column] - cell_len(text))
        return text + space if column in left else space + text

    heading, *body = ("  ".join(pad(*cell) for cell in enumerate(row)).rstrip() for row in rows)
    if title:
        print(paint(title, bold=True))
    rule = ["\u2500" * cell_len(heading)] if is_terminal() else []
    print(paint(heading, bold=True), *rule, *body, sep="\n")
