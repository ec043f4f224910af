"""A plain search to a fixed depth, which knows only wins and losses. Boards are sets of cells."""

CELLS = [(row, column) for row in range(8) for column in range(8)]
LINES = [frozenset((row, column + n) for n in range(4)) for row, column in CELLS if column < 5]
LINES += [frozenset((column, row) for row, column in line) for line in LINES]


def gaps(mine, theirs, most):
    """The cells that are missing from each line which lacks at most so many."""
    return [line - mine for line in LINES if len(line - mine) <= most and not line & theirs]


def winning_moves(mine, theirs, moves):
    """Those that force a line within so many moves."""
    for cell in sorted(set().union(*gaps(mine, theirs, moves))):
        if gaps(mine | {cell}, theirs, 0) or not holds(theirs, mine | {cell}, moves - 1):
            yield cell


def holds(mine, theirs, moves):
    return not moves or any(holding_moves(mine, theirs, moves))


def holding_moves(mine, theirs, moves):
    """Those after which the other side has no win within so many moves."""
    free = [cell for cell in CELLS if cell not in mine | theirs]
    if not any(winning_moves(theirs, mine, moves)):
        yield from free or [(0, 0)]
        return
    for cell in sorted(set().union(*gaps(theirs, mine, moves), *gaps(mine, theirs, 2))):
        if gaps(mine | {cell}, theirs, 0) or not any(winning_moves(theirs, mine | {cell}, moves)):
            yield cell


def best_moves(mine, theirs, plies):
    """All that such a search cannot tell apart."""
    for moves in range(1, (plies + 1) // 2 + 1):
        if found := list(winning_moves(mine, theirs, moves)):
            return found
    for moves in range(plies // 2, 0, -1):
        if found := list(holding_moves(mine, theirs, moves)):
            return found
    return [cell for cell in CELLS if cell not in mine | theirs]
