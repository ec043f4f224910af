"""A classic player's search as text and as JSON."""

from fastsearch.core.move import Move
from fastsearch.core.position import Position, Side
from fastsearch.players.minimax_trace import TracedMove
from fastsearch.players.textbook import WIN, h, open_twos

from .render import grid, show_move

Trace = dict[Move, TracedMove]


def trace_text(position: Position, trace: Trace, plies: int, gaps: bool, x_side: Side) -> str:
    rules, mover, totals = position.rules, position.turn.letter(x_side), _totals(trace)
    tied = _tied(trace)
    choice = tied[0] if len(tied) == 1 else f"any of {' '.join(tied)}"
    lines = []
    for side in position.turn, position.turn.other:
        lines += [*_marked_board(position, side, gaps, x_side), ""]
    lines += [
        f"h for {mover} = {h_sum(position, position.turn, gaps)}",
        "",
        f"Minimax to depth {plies}, with scores for {mover}:",
        f"{'Move':<8} {'Score':>6} {'Nodes':>13} {'With pruning':>13}  Line",
        *(
            f"{show_move(move, rules):<8} {each.score:>6} {each.nodes:>13,} "
            f"{each.pruned_nodes:>13,}  {' '.join(map(str, each.line))}"
            for move, each in trace.items()
        ),
        f"{'With the root':<15} {totals['nodes']:>13,} {totals['pruned_nodes']:>13,}",
        "",
        f"It plays {choice}.",
    ]
    if any(abs(each.score) >= WIN for each in trace.values()):
        lines.append(f"A win scores {WIN} and the plies left unused; a loss, the negative.")
    return "\n".join(lines)


def trace_json(position: Position, trace: Trace, plies: int, gaps: bool) -> dict[str, object]:
    return {
        "position": str(position),
        "depth": plies,
        "h": h(position, position.turn, gaps),
        "open_twos": {
            side: [
                {"blank": str(blank), "cells": list(map(str, cells))}
                for blank, cells in open_twos(position, side, gaps)
            ]
            for side in Side
        },
        "score": max(each.score for each in trace.values()),
        "best": _tied(trace)[0],
        "tied": _tied(trace),
        **_totals(trace),
        "moves": [
            {"move": str(move), **vars(each), "line": list(map(str, each.line))}
            for move, each in trace.items()
        ],
    }


def h_sum(position: Position, side: Side, gaps: bool) -> str:
    """`3 - 1 = 2`."""
    own, other = (len(open_twos(position, each, gaps)) for each in (side, side.other))
    return f"{own} - {other} = {own - other}"


def _marked_board(position: Position, side: Side, gaps: bool, x_side: Side) -> list[str]:
    """The marks of the side's open twos are in brackets, and a blank shows how many it ends."""
    rules, twos = position.rules, open_twos(position, side, gaps)
    blanks = [blank for blank, _ in twos]

    def shown(cell: Move) -> str:
        if not (stone := position.stone_at(cell)):
            return f"({blanks.count(cell)})" if cell in blanks else " - "
        mark = stone.letter(x_side)
        return f"[{mark}]" if any(cell in cells for _, cells in twos) else f" {mark} "

    lines = [f"Open twos of {side.letter(x_side)}: {len(twos)}"]
    for end, cells in twos:
        lines.append(f"  {' '.join(str(cell) for cell in cells if cell != end)}, open at {end}")
    if twos:
        heading, *rows = grid(rules, shown, 3)
        lines += [heading, *(f"{row[0]} {row[1:]}".rstrip() for row in rows)]  # marks are centred
    return lines


def _totals(trace: Trace) -> dict[str, int]:
    return {
        "nodes": 1 + sum(each.nodes for each in trace.values()),
        "pruned_nodes": 1 + sum(each.pruned_nodes for each in trace.values()),
    }


def _tied(trace: Trace) -> list[str]:
    best = max(each.score for each in trace.values())
    return [str(move) for move, each in trace.items() if each.score == best]
