"""The rules of docs/winning.md, with the table as it is printed, against every defence."""

import re
from pathlib import Path

from fastsearch import FOUR, Move, Position
from fastsearch.coach.threats import forcing_runs, forks, threats
from fastsearch.core.move import moves_in

PAGE = (Path(__file__).parents[2] / "docs" / "winning.md").read_text(encoding="utf-8")
TABLE = {
    reply: plan.split(", ")
    for replies, plan in re.findall(r"^\| ([a-z].*) \| (.*) \|$", PAGE, re.MULTILINE)
    for reply in replies.split(", ")
}


def crossing(position):
    def free_end(step):
        own = moves_in(position.x)
        [first] = [cell for cell in own if cell + step in own]
        [end] = [end for end in (first - step, first + 2 * step) if position.empty >> end & 1]
        return Move(end)

    return Move.at(free_end(8).row, free_end(1).column)


def by_the_rules(position, plan):
    """The move, and what is then left of the plan."""
    x, o = position.x, position.o
    if cells := threats(FOUR, x, o) or threats(FOUR, o, x) or forks(FOUR, x, o):
        return moves_in(cells)[0], plan
    if runs := forcing_runs(FOUR, x, o):
        return runs[0][0], plan
    assert plan, f"no rule applies after {position}"
    return crossing(position) if plan[0] == "the crossing" else Move.parse(plan[0]), plan[1:]


def assert_wins(position, plan):
    move, plan = by_the_rules(position, plan)
    position = position.play(move)
    assert not threats(FOUR, position.o, position.x), position
    made = threats(FOUR, position.x, position.o)
    if made.bit_count() < 2:  # else the next move wins, as it does if one threat is not blocked
        for reply in moves_in(made or position.empty):
            assert_wins(position.play(reply), plan)


def test_the_rules_win_against_every_defence():
    opened = Position.parse("e5")
    replies = [move for move in opened.legal_moves() if move.row <= move.column]
    assert len(replies) == 35  # the other 28 are their mirror images
    for reply in replies:
        assert_wins(opened.play(reply), TABLE.get(str(reply), TABLE["any other"]))


def test_the_example_of_a_crossing():
    assert str(crossing(Position.parse("e5 d5 e4 e3 d4 c4"))) == "f6"
