"""The pages of `fastsearch report`."""

import io
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files
from typing import NamedTuple

from reportlab import rl_config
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

from fastsearch.core.player import Player
from fastsearch.core.position import Position, Side
from fastsearch.core.rules import THREE, Rules
from fastsearch.core.values import Limits
from fastsearch.game.state import GameInProgress
from fastsearch.game.turn import think
from fastsearch.players.minimax import Minimax
from fastsearch.players.textbook import open_twos
from fastsearch.records.record import Record
from fastsearch.system.outputs import OutputKind

from ..display.minimax import h_sum
from ..display.render import show_move
from . import style
from .pictures import board_picture, name_lines
from .style import BODY, HEADING, PART, WIDTH

_TITLE = "Beginner, Advanced and Master"
REPORT = OutputKind(
    "a report of fastsearch", rb"%%PDF.{0,40}ReportLab.*/Title \(%b\)" % _TITLE.encode()
)
_BOARDS_IN_A_ROW = 4
_LEAST_LISTING = 150  # points of room for a file to start on a page

_PARTS = {"Beginner": "I", "Advanced": "II", "Master": "III"}
_SOURCES = {
    "players/textbook.py": "The evaluation and the search. A <i>Position</i> is a board: "
    "<i>play</i> gives the board after a move, and <i>stone_at</i> is None for a blank cell.",
    "players/classic.py": "The three players.",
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
    "Each board shows the position after a move, with that move ringed and h for the side that "
    "made it. A node is <b>visited</b> when the search reaches it, the root included, and "
    "<b>expanded</b> when its moves are generated. <b>CPU time</b> leaves out compiling."
)


class Ply(NamedTuple):
    """The position after a move, and the search that chose the move, if one did."""

    position: Position
    search: Minimax | None


@dataclass(frozen=True)
class ShownGame:
    """A game without plies is one that was left out."""

    first: str
    second: str
    rules: Rules
    plies: list[Ply] = field(default_factory=list)

    def play(self, *players: Player) -> None:
        game = GameInProgress(Record(Position(self.rules)))
        movers = [partial(think, player, limits=Limits()) for player in players]
        for number, _ in enumerate(game.turns(dict(zip(Side, movers, strict=True)))):
            self.plies.append(Ply(game.position, getattr(players[number % 2], "last_search", None)))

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
    games: list[ShownGame], rules: Rules, seed: int, gaps: bool, author: str, code: bool
) -> bytes:
    story: list[Flowable] = [Paragraph(_TITLE, style.COVER), *name_lines(author), Spacer(0, 6)]
    story += _introduction(games, rules, seed, gaps)
    for (name, numeral), description in zip(_PARTS.items(), _PLAYERS, strict=True):
        story += [
            PageBreak(),
            Paragraph(f"Part {numeral}: {name}", PART),
            Paragraph(description, BODY),
        ]
        own = [(number, game) for number, game in enumerate(games, 1) if game.subject == name]
        for place, (number, game) in enumerate(own):
            if place > 0:
                story.append(PageBreak())
            story += _steps(number, game, gaps)
    if code:
        story += _appendix()
    rl_config.useA85 = 0  # pictures as bytes, since coding them as text is slow
    pdf = io.BytesIO()
    document = SimpleDocTemplate(pdf, pagesize=A4, title=_TITLE, author=author or "fastsearch")
    document.leftMargin = document.rightMargin = style.MARGIN
    document.topMargin = document.bottomMargin = style.MARGIN
    document.build(story, onFirstPage=_footer, onLaterPages=_footer)
    return pdf.getvalue()


def _introduction(games: list[ShownGame], rules: Rules, seed: int, gaps: bool) -> list[Flowable]:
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
    summary = Table(rows, [36, 44, 100, 70, WIDTH - 250], style=style.SUMMARY, spaceAfter=8)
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
            Preformatted(listing, style.CODE),
        ]
    return story


def _example(gaps: bool) -> list[Flowable]:
    position = Position.parse("1ox1/xoox/oxx1/4 o", THREE)
    caption = Paragraph(f"For X on this board, h = {h_sum(position, Side.FIRST, gaps)}.", BODY)
    middle = [("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
    return [Table([[board_picture(position), caption]], [style.BOARD + 36, None], style=middle)]


def _steps(number: int, game: ShownGame, gaps: bool) -> list[Flowable]:
    if not game.plies:
        return [Paragraph(f"{game.result}.", BODY)]
    cells = [
        [board_picture(ply.position), Paragraph(_caption(game, ply, gaps), style.CAPTION)]
        for ply in game.plies
    ]
    rows = [cells[i : i + _BOARDS_IN_A_ROW] for i in range(0, len(cells), _BOARDS_IN_A_ROW)]
    return [
        Paragraph(f"Game {number}: {game.first} (X) against {game.second} (O)", HEADING),
        Paragraph(f"{game.result}.", BODY),
        Table(rows, WIDTH / _BOARDS_IN_A_ROW, style=style.GRID, hAlign="LEFT"),
    ]


def _caption(game: ShownGame, ply: Ply, gaps: bool) -> str:
    position, search = ply.position, ply.search
    side, move = position.turn.other, position.history[-1]
    lines = [
        f"<b>{position.stones}. {game.name(side)}: {show_move(move, position.rules)}</b>",
        f"{side.upper()} wins" if position.winner else f"h = {h_sum(position, side, gaps)}",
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
        if open_twos(before, side, gaps):
            lines.append("Completes its open two")
        elif open_twos(before, side.other, gaps):
            lines.append("Blocks an open two")
        else:
            lines.append("Takes the first blank cell")
    return "<br/>".join(lines)


def _footer(canvas: Canvas, document: SimpleDocTemplate) -> None:
    canvas.setFont("Helvetica", 8)
    canvas.setFillColor(style.GREY)
    canvas.drawCentredString(A4[0] / 2, style.MARGIN / 2, f"fastsearch - page {document.page}")
