"""What the engine says over UGI, as lines of text."""

from collections.abc import Iterable
from itertools import islice

from fastsearch.core.errors import FastsearchError, quoted
from fastsearch.core.move import Move
from fastsearch.core.position import Position, Side
from fastsearch.core.values import Analysis, Info, Result, Value

from ..display.render import grid

HELP = """\
position startpos moves e5 d5   set the position; moves e4 adds to it
d                               show the board
go movetime 1000                choose a move in so many ms; or go depth 12, go nodes 1000000
go infinite                     analyse until stop; add searchmoves e4 d4 for only these moves
setoption name NAME value V     set an option; ugi lists them
uginewgame, isready, query p1turn|gameover|result, quit""".splitlines()


def query_answer(question: str, position: Position) -> str:
    if question == "p1turn":
        return str(position.turn is Side.FIRST).lower()
    if question == "gameover":
        return str(position.is_over).lower()
    if question != "result":
        raise FastsearchError(f"unknown query {quoted(question)}: use p1turn, gameover or result")
    if position.winner:
        return "p1win" if position.winner is Side.FIRST else "p2win"
    return "draw" if position.is_over else "none"


def board_lines(position: Position) -> list[str]:
    def cell(move: Move) -> str:
        side = position.stone_at(move)
        return f" {side.letter()}" if side else " -"

    if position.winner:
        state = f"{position.winner.letter()} has won."
    else:
        state = "The game is drawn." if position.is_over else f"{position.turn.letter()} to move."
    return [*grid(position.rules, cell, 2), f"Fen: {position.board_string()}", state]


def remark(info: Info) -> str | None:
    """What a score alone cannot tell the reader."""
    if info.from_book:
        return f"from the book: {info.value}" if info.value.proven else "from the book"
    if info.value.result is Result.DRAW:
        return "proven draw"
    return "proven not to lose" if info.safe and not info.value.proven else None


def info_lines(info: Info, count: int) -> list[str]:
    """One line, or with a `count` above 1 a line for each of an analysis's best moves."""
    if count == 1 or not isinstance(info, Analysis):
        return [_info_line(info, _score(info.value), info.line)]
    lines = []
    for rank, (move, value) in enumerate(islice(info.moves.items(), count), 1):
        line = info.line if move == info.best else [move]
        lines.append(_info_line(info, f"multipv {rank} {_score(value)}", line))
    return lines


def _score(value: Value) -> str:
    if value.plies is not None:
        return f"score mate {value.plies}"
    if value.result is Result.DRAW:
        return "score cp 0 wdl 0 1000 0"  # wins, draws and losses in 1000, as in chess
    return f"score cp {value.estimate}"


def _info_line(info: Info, score: str, line: Iterable[Move]) -> str:
    speed = round(info.nodes / max(info.seconds, 1e-6))
    return (
        f"info depth {info.depth} {score} nodes {info.nodes} nps {speed} "
        f"time {round(info.seconds * 1000)} pv {' '.join(map(str, line))}"
    )
