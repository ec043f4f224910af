"""The steps of winning strategies, each with the positions that it wins.

A step is the attacker's move, and the steps that answer the defender's replies. It wins wherever
the position *fits*, however the other stones lie: the attacker has its STONES, the defender has
none of its OPEN cells, its TAKEN cells are not empty, and the defender has too few stones in each
window to win the race. Limit j is the windows, among those free of the attacker, in which j of
the defender's stones are too many. docs/proofs.md has the proof.

A step is named by its place in a block. It never changes, and refers only to earlier ones.
"""

from ...compiler.bits import byte, count, first_cell, several, shift_down
from ...compiler.dialect import Memory, inline, kernel
from ...compiler.memory import load_shared, memory_at, part_of, store_shared, swap_if
from ..abi.context_words import ANSWERS, NO_CELL, STEPS, STOPPED
from ..abi.step_words import (
    FREE,
    FULL,
    HEAD,
    LIMITS,
    OPEN,
    SIZE,
    STONES,
    TAKEN,
    TWIN_WORDS,
    TWINS,
)
from ..abi.variant import K
from ..board.lines import cells_of, holding, live, touching
from ..llvm.lanes import WIDTH, Lanes, lane, lanes_at, merged, put_lanes, spread, with_lane
from ..shared.table import position_hash

_ANSWERS = LIMITS + K * WIDTH  # two words each: the replies, and the step


@inline
def steps_of(context: Memory) -> Memory:
    return memory_at(context[STEPS], memory_at(context[STEPS], 1)[SIZE])


@inline
def length_of(steps: Memory, step: int) -> int:
    return byte(steps[step + HEAD], 0)


@inline
def move_of(steps: Memory, step: int) -> int:
    return byte(steps[step + HEAD], 1)


@inline
def first_answer(step: int) -> int:
    return step + _ANSWERS


@inline
def end_of(steps: Memory, step: int) -> int:
    return step + _ANSWERS + 2 * byte(steps[step + HEAD], 2)


@inline
def _limit(steps: Memory, step: int, stones: int) -> Lanes:
    return lanes_at(steps, step + LIMITS + stones * WIDTH) if stones < K else spread(-1)


@inline
def _too_full(steps: Memory, step: int, attacker: int, defender: int, more: int) -> Lanes:
    """The windows that would spoil the step, if the defender had `more` stones in them."""
    windows = spread(0)
    for stones in range(K):
        windows |= _limit(steps, step, stones + more) & holding(defender, stones)
    return windows & live(attacker)


@inline
def fits(steps: Memory, step: int, attacker: int, defender: int) -> bool:
    return not (
        steps[step + STONES] & ~attacker
        | steps[step + OPEN] & defender
        | steps[step + TAKEN] & ~(attacker | defender)
        or merged(_too_full(steps, step, attacker, defender, 0))
    )


@inline
def answered_by(steps: Memory, step: int, attacker: int, defender: int) -> int:
    """The replies after which the position fits. It fits already, or does after one of them."""
    missing = steps[step + TAKEN] & ~(attacker | defender)
    assert not several(missing) and fits(steps, step, attacker, defender | missing)
    return missing or ~(
        steps[step + OPEN] | cells_of(_too_full(steps, step, attacker, defender, 1))
    )


@inline
def answer_list(attacker: int, defender: int) -> int:
    """Where the context collects this position's answers, clear of those of positions above it."""
    return ANSWERS + 128 * count(attacker & ~defender)


@inline
def add_answer(context: Memory, end: int, step: int, attacker: int, defender: int) -> int:
    """Put the step at the `end` of a list, and return the replies that it answers."""
    replies = answered_by(steps_of(context), step, attacker, defender)
    context[end], context[end + 1] = replies, step
    return replies


@kernel
def join_answers(context: Memory, attacker: int, defender: int, cell: int, end: int) -> int:
    """The step that has played `cell`, from the position's list, which answers every reply.

    Each reply goes to the quickest answer, since that asks the least of the position.
    """
    steps, empty = steps_of(context), ~(attacker | defender)
    start = kept = answer_list(attacker, defender)
    left = -1
    while left & empty:
        best, least = kept, 1 << 20
        for index in range(kept, end, 2):
            gain = count(context[index] & left & empty)
            rank = (length_of(steps, context[index + 1]) << 7) - gain
            if gain and rank < least:
                best, least = index, rank
        assert least < 1 << 20
        replies, step = context[best] & left, context[best + 1]
        context[best], context[best + 1] = context[kept], context[kept + 1]
        context[kept], context[kept + 1] = replies, step
        left, kept = left ^ replies, kept + 2
    return add_step(context, steps, cell, 0, part_of(context, start, kept - start), kept - start)


@kernel
def add_step(
    context: Memory, steps: Memory, cell: int, stones: int, answers: Memory, words: int
) -> int:
    """The step with these answers; or with none, the one whose `cell` makes a line of `stones`.

    If the block is full, it stops the search and returns 0.
    """
    digest = position_hash(cell, stones)
    for index in range(0, words, 2):
        digest = position_hash(digest + answers[index + 1], answers[index])
    twin = TWINS + (shift_down(digest, 40) & TWIN_WORDS - 1)
    step = load_shared(steps, twin)
    if step and _is_same(steps, step, cell, stones, answers, words):
        return step
    step = _allocate(steps, _ANSWERS + words)
    if not step:
        context[STOPPED] = 1
        return 0
    move = 0 if cell == NO_CELL else 1 << cell
    opened, taken, unanswered, length = move, 0, -1 if words else 0, 0
    for index in range(0, words, 2):
        answer = answers[index + 1]
        replies = answers[index] & ~steps[answer + OPEN]
        steps[first_answer(step) + index], steps[first_answer(step) + index + 1] = replies, answer
        stones, opened = stones | steps[answer + STONES], opened | steps[answer + OPEN]
        taken |= steps[answer + TAKEN] & (-1 if several(replies) else ~replies)
        unanswered, length = unanswered & ~replies, max(length, length_of(steps, answer))
        for number in range(K):
            # Any of the replies may add a stone to these windows.
            raised = _limit(steps, answer, number + 1) & touching(replies)
            windows = (_limit(steps, answer, number) | raised) & ~touching(move)
            put_lanes(steps, step + LIMITS + number * WIDTH, _limit(steps, step, number) | windows)
    steps[step + STONES], steps[step + OPEN] = stones & ~move, opened
    steps[step + TAKEN] = (taken | unanswered) & ~move
    steps[step + HEAD] = length + int(move != 0) | cell << 8 | words // 2 << 16
    store_shared(steps, twin, step)
    return step


@inline
def finishing_step(context: Memory, attacker: int, defender: int, move: int) -> int:
    line = 0
    windows = live(defender) & holding(attacker, K - 1) & touching(move)
    for direction in range(WIDTH):
        starts = lane(windows, direction)
        if starts:
            line = cells_of(with_lane(spread(0), direction, starts & -starts))
    return add_step(context, steps_of(context), first_cell(move), line ^ move, context, 0)


@inline
def _is_same(steps: Memory, step: int, cell: int, stones: int, answers: Memory, words: int) -> bool:
    if move_of(steps, step) != cell or end_of(steps, step) != first_answer(step) + words:
        return False
    for index in range(words):
        if steps[first_answer(step) + index] != answers[index]:
            return False
    return words > 0 or steps[step + STONES] == stones


@inline
def _allocate(steps: Memory, words: int) -> int:
    while True:
        step = load_shared(steps, FREE)
        if step + words > steps[SIZE]:
            steps[FULL] = 1
            return 0
        if swap_if(part_of(steps, FREE, 1), step, step + words):
            return step
