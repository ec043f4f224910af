"""The pages of `fastsearch report`."""

import io
from dataclasses import dataclass, field
from importlib.resources import files

from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    CondPageBreak,
    Flowable,
    PageBreak,
    Paragraph,
    Preformatted,
    SimpleDocTemplate,
    Spacer,
    Table,
)

from fastsearch.players.open_twos import Minimax, completing_cells, open_twos
from fastsearch.position import Position, Side
from fastsearch.rules import THREE, Rules
from fastsearch.system.outputs import OutputKind

from ..display.render import show_move
from .report_names import name_lines
from .report_style import (
    BAND,
    BOARD,
    BODY,
    CAPTION,
    CODE,
    COVER,
    GREY,
    HEADING,
    INK,
    MARGIN,
    PART,
    RULE,
    WIDTH,
    draw_board,
)

_TITLE = "Beginner, Advanced and Master"
REPORT = OutputKind(
    "a report of fastsearch", rb"%%PDF.{0,40}ReportLab.*/Title \(%b\)" % _TITLE.encode()
)
_BOARDS_IN_A_ROW = 4
_LEAST_LISTING = 150  # points of room for a file to start on a page

_PARTS = {"Beginner": "I", "Advanced": "II", "Master": "III"}
_SOURCES = {
    "players/classic.py": "The three players.",
    "players/open_twos.py": "The root of the search, with its counts and its clock.",
    "kernel/minimax.py": "Minimax below the root. A side's marks are the bits of one integer.",
    "kernel/board/lines.py": "Finding finished lines and open twos.",
}
_PLAYERS = (
    "<b>Beginner</b> completes its own open two. Failing that it blocks the opponent's, and "
    "failing that it takes the first blank cell by row and then column: (1,1), (1,2), and so on.",
    "<b>Advanced</b> runs plain minimax, without pruning, 2 plies deep, and scores an unfinished "
    "position there by h. A win outranks any h, and a sooner win a later one. It breaks ties at "
    "random, uniformly over all tied moves.",
    "<b>Master</b> does as Advanced does, but 4 plies deep, which lets it see a double threat "
    "coming.",
)
_FIGURES = (
    "Each board shows the position after a move, with that move shaded and h for the side that "
    "made it. A node is <b>visited</b> when the search reaches it, the root included, and "
    "<b>expanded</b> when its moves are generated. <b>CPU time</b> leaves out compiling."
)


@dataclass(frozen=True)
class Ply:
    """The position after a move, and the search that chose the move, if one did."""

    position: Position
    search: Minimax | None


@dataclass(frozen=True)
class Game:
    """A game without plies is one that was left out."""

    first: str
    second: str
    plies: list[Ply] = field(default_factory=list)

    def name(self, side: Side) -> str:
        return self.first if side is Side.FIRST else self.second

    @property
    def subject(self) -> str:
        """The stronger player, whose part of the report has this game."""
        return [name for name in _PARTS if name in (self.first, self.second)][-1]

    @property
    def result(self) -> str:
        if not self.plies:
            return "Left out: no human moves were typed or given"
        end = self.plies[-1].position
        if end.winner:
            return f"{self.name(end.winner)} wins after {end.stones} moves"
        return "Draw" if end.is_over else f"Unfinished: the human stopped after {end.stones} moves"


def build_pdf(
    games: list[Game], rules: Rules, seed: int, gaps: bool, author: str, code: bool
) -> bytes:
    story: list[Flowable] = [Paragraph(_TITLE, COVER), *name_lines(author), Spacer(0, 6)]
    story += _introduction(games, rules, seed, gaps)
    for (name, numeral), description in zip(_PARTS.items(), _PLAYERS, strict=True):
        story += [
            PageBreak(),
            Paragraph(f"Part {numeral}: {name}", PART),
            Paragraph(description, BODY),
        ]
        own = [(number, game) for number, game in enumerate(games, 1) if game.subject == name]
        for number, game in own:
            story += [] if game is own[0][1] else [PageBreak()]
            story += (
                _steps(number, game, gaps) if game.plies else [Paragraph(f"{game.result}.", BODY)]
            )
    story += _appendix() if code else []
    pdf = io.BytesIO()
    document = SimpleDocTemplate(pdf, pagesize=A4, title=_TITLE, author=author or "fastsearch")
    document.leftMargin = document.rightMargin = MARGIN
    document.topMargin = document.bottomMargin = MARGIN
    document.build(story, onFirstPage=_footer, onLaterPages=_footer)
    return pdf.getvalue()


def _introduction(games: list[Game], rules: Rules, seed: int, gaps: bool) -> list[Flowable]:
    lines = "row, column or diagonal" if rules.diagonals else "row or column"
    run = "two of a player's marks" if rules.k == 3 else f"{rules.k - 1} of a player's marks"
    gap_rule = "counts too in these games" if gaps else "is not one"
    rows = [
        ["Part", "Game", "X (moves first)", "O", "Result"],
        *(
            [_PARTS[game.subject], str(n), game.first, game.second, game.result]
            for n, game in enumerate(games, 1)
        ),
    ]
    summary = Table(rows, [36, 44, 100, 70, WIDTH - 250], hAlign="LEFT", spaceAfter=8)
    summary.setStyle(
        [
            ("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold"),
            ("BACKGROUND", (0, 0), (-1, 0), BAND),
            ("LINEBELOW", (0, 0), (-1, -1), 0.4, RULE),
            ("TEXTCOLOR", (0, 0), (-1, -1), INK),
        ]
    )
    return [
        Paragraph(
            f"X and O take turns on a {rules.rows}x{rules.columns} board, X first. "
            f"The first to have {rules.k} marks in a {lines} wins. A full board is a draw.",
            BODY,
        ),
        Paragraph("The evaluation", HEADING),
        Paragraph(
            f"An <b>open two</b> is {run} side by side in a line, with a blank cell at one end "
            "that would finish the line. It counts once for each such end. A line with its one "
            f"blank cell inside {gap_rule}. <b>h</b> is a player's open twos minus the opponent's.",
            BODY,
        ),
        *(_example(gaps) if rules == THREE else []),
        Paragraph("The players", HEADING),
        *(Paragraph(text, BODY) for text in _PLAYERS),
        Paragraph("The games", HEADING),
        summary,
        Paragraph(f"{_FIGURES} Ties were broken with seed {seed}.", BODY),
    ]


def _appendix() -> list[Flowable]:
    """The players' source, from the package that is running."""
    story: list[Flowable] = [PageBreak(), Paragraph("Appendix: the players' source code", PART)]
    for name, job in _SOURCES.items():
        lines = (files("fastsearch") / name).read_text(encoding="utf-8").splitlines()
        listing = "\n".join(f"{number:>3}  {line}" for number, line in enumerate(lines, 1))
        story += [
            CondPageBreak(_LEAST_LISTING),
            Paragraph(f"fastsearch/{name}", HEADING),
            Paragraph(job, BODY),
            Preformatted(listing, CODE),
        ]
    return story


def _example(gaps: bool) -> list[Flowable]:
    position = Position.parse("1ox1/xoox/oxx1/4 o", THREE)
    caption = Paragraph(f"For X on this board, {_h(position, Side.FIRST, gaps)}.", BODY)
    style = [("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
    return [Table([[draw_board(position), caption]], [BOARD + 36, None], style=style)]


def _steps(number: int, game: Game, gaps: bool) -> list[Flowable]:
    cells = [
        [draw_board(ply.position), Paragraph(_caption(game, ply, gaps), CAPTION)]
        for ply in game.plies
    ]
    rows = [cells[i : i + _BOARDS_IN_A_ROW] for i in range(0, len(cells), _BOARDS_IN_A_ROW)]
    grid = Table(rows, WIDTH / _BOARDS_IN_A_ROW, hAlign="LEFT")
    grid.setStyle(
        [
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("LEFTPADDING", (0, 0), (-1, -1), 0),
            ("BOTTOMPADDING", (0, 0), (-1, -1), 12),
        ]
    )
    return [
        Paragraph(f"Game {number}: {game.first} (X) against {game.second} (O)", HEADING),
        Paragraph(f"{game.result}.", BODY),
        grid,
    ]


def _caption(game: Game, ply: Ply, gaps: bool) -> str:
    position, search = ply.position, ply.search
    side, move = position.turn.other, position.history[-1]
    lines = [
        f"<b>{position.stones}. {game.name(side)}: {show_move(move, position.rules)}</b>",
        f"{side.upper()} wins" if position.winner else _h(position, side, gaps),
    ]
    if search:
        tied = list(search.scores.values()).count(search.scores[move])
        lines += [
            f"Nodes expanded: {search.expanded:,}",
            f"Nodes visited: {search.visited:,}",
            f"CPU time: {search.cpu_seconds * 1000:.3f} ms",
            f"One of {tied} tied moves" if tied > 1 else "The single best move",
        ]
    elif game.name(side) == "Beginner":
        before = position.undo()
        if completing_cells(before, side, gaps):
            lines.append("Completes its open two")
        elif completing_cells(before, side.other, gaps):
            lines.append("Blocks an open two")
        else:
            lines.append("Takes the first blank cell")
    return "<br/>".join(lines)


def _h(position: Position, side: Side, gaps: bool) -> str:
    own, other = open_twos(position, side, gaps), open_twos(position, side.other, gaps)
    return f"h = {own} - {other} = {own - other}"


def _footer(canvas: Canvas, document: SimpleDocTemplate) -> None:
    canvas.setFont("Helvetica", 8)
    canvas.setFillColor(GREY)
    canvas.drawCentredString(A4[0] / 2, MARGIN / 2, f"fastsearch - page {document.page}")
