"""Kernels that turn the table left by a draw search into training samples."""

from fastsearch.engine.compiler.bits import lowest, several, shift_down
from fastsearch.engine.compiler.dialect import Memory, export, inline, kernel
from fastsearch.engine.compiler.memory import memory_at, part_of
from fastsearch.engine.kernel.abi import cost_words as net
from fastsearch.engine.kernel.abi.context_words import AGE, BUCKET_BYTES, BUCKETS, DOUBLING, TABLE
from fastsearch.engine.kernel.abi.cost_words import ATTACKER_HEAD, DEFENDER_HEAD, REPLY_HEAD
from fastsearch.engine.kernel.board.threats import (
    fork_cells,
    sensible_moves,
    useful_cells,
    winning_cells,
)
from fastsearch.engine.kernel.llvm.cell_scores import top_cell
from fastsearch.engine.kernel.provers.answers import attack_scores
from fastsearch.engine.kernel.provers.best_first import difficulty_in
from fastsearch.engine.kernel.provers.cost import (
    LINES,
    extra_cost,
    model_of,
    position_cost,
    read_position,
    space_of,
)
from fastsearch.engine.kernel.provers.pairing import move_for_pairing
from fastsearch.engine.kernel.shared.table import (
    DEFENCES,
    FAILED_DEFENCES,
    age_of,
    kind_of,
    position_hash,
    priority_of,
)

from .layout import (
    ATTACKER,
    COST_STEPS,
    DEFENDER,
    HEAD,
    LABEL_STEPS,
    LABELS,
    NO_LABEL,
    ROW_WORDS,
    SAMPLE_WORDS,
    SHAPES,
    TARGET,
    USEFUL,
)

_LOST = 40.0
_MOST_SURPRISE = 4.0  # by which a failure may exceed the model's guess


@export
def harvest(context: Memory, samples: Memory, room: int, seed: int, always_from: int) -> int:
    """Write samples of the last search, and return how many.

    Small proofs are far more common, so below a cost of `always_from` only some are taken.
    """
    size, found = context[BUCKETS] * BUCKET_BYTES // 8, 0
    table = memory_at(context[TABLE], size)
    for entry in range(0, size, 4):
        header = table[entry]
        kind, effort = kind_of(header), priority_of(header)
        if age_of(header) != context[AGE] or not effort or found + 2 > room:
            continue
        dice = shift_down(position_hash(seed, entry), 20)
        passed_over = dice & (1 << max(2 * (always_from - effort) // 3, 0)) - 1
        if passed_over or (kind != DEFENCES and kind != FAILED_DEFENCES):
            continue
        attacker, defender = table[entry + 1], table[entry + 2]
        forced = winning_cells(defender, attacker)
        attacker, head = attacker | forced, DEFENDER_HEAD if forced else ATTACKER_HEAD
        if forced and _only_reply(attacker, defender):
            continue
        cost = effort - 0.5
        if kind == FAILED_DEFENCES:
            read_position(context, attacker, defender)
            most = position_cost(context, head, COST_STEPS) / COST_STEPS + _MOST_SURPRISE
            cost = max(cost + 1, min(difficulty_in(table[entry + 3]) / DOUBLING, most))
        found = _add(samples, found, attacker, defender, head, int(LABEL_STEPS * cost))
        if not forced:
            attacker |= _likely_attack(attacker, defender, shift_down(dice, 20))
        if _only_reply(attacker, defender):
            continue
        moves = sensible_moves(defender, attacker)
        if several(moves) and not move_for_pairing(context, attacker, defender, moves):
            found = _add(samples, found, attacker, defender, REPLY_HEAD, moves)
    return found


@export
def describe(context: Memory, samples: Memory, number: int, rows: Memory) -> None:
    """Write each sample's row. A reply's label is the model's own cost of the position after it."""
    for index in range(number):
        sample = part_of(samples, index * SAMPLE_WORDS, SAMPLE_WORDS)
        row = part_of(rows, index * ROW_WORDS, ROW_WORDS)
        attacker, defender = sample[ATTACKER], sample[DEFENDER]
        read_position(context, attacker, defender)
        for line in range(LINES):
            row[SHAPES + line] = space_of(context)[net.SHAPES + line]
        for cell in range(64):
            row[USEFUL + cell] = useful_cells(attacker, defender) >> cell & 1
            row[LABELS + cell] = NO_LABEL
            if sample[HEAD] == REPLY_HEAD and sample[TARGET] >> cell & 1:
                cost = _cost_after(context, attacker, defender | 1 << cell)
                row[LABELS + cell] = int(LABEL_STEPS * min(max(cost, 0.0), _LOST))


@export
def guess_costs(context: Memory, attacker: int, defender: int, head: int, extras: Memory) -> int:
    """What the search reads from the model, to compare with PyTorch."""
    read_position(context, attacker, defender)
    for cell in range(64):
        extras[cell] = extra_cost(model_of(context), space_of(context), cell, COST_STEPS)
    return position_cost(context, head, COST_STEPS)


@inline
def _add(samples: Memory, index: int, attacker: int, defender: int, head: int, target: int) -> int:
    sample = part_of(samples, index * SAMPLE_WORDS, SAMPLE_WORDS)
    sample[ATTACKER], sample[DEFENDER] = attacker, defender
    sample[HEAD], sample[TARGET] = head, target
    return index + 1


@kernel
def _only_reply(attacker: int, defender: int) -> int:
    return winning_cells(attacker, defender) or lowest(fork_cells(defender, attacker))


@inline
def _likely_attack(attacker: int, defender: int, dice: int) -> int:
    moves, scores = useful_cells(attacker, defender), attack_scores(attacker, defender)
    for _ in range((dice & 15) * (dice >> 4 & 15) >> 3):
        if several(moves):
            moves ^= top_cell(scores, moves)
    return top_cell(scores, moves)


@kernel
def _cost_after(context: Memory, attacker: int, defender: int) -> float:
    """With the attacker to move, once the forced moves are played."""
    forced = winning_cells(defender, attacker)
    if several(forced):
        return 0.0
    if not forced:
        if fork_cells(attacker, defender):
            return _LOST
        read_position(context, attacker, defender)
        return position_cost(context, ATTACKER_HEAD, COST_STEPS) / COST_STEPS
    attacker |= forced
    reply = _only_reply(attacker, defender)
    if reply:
        return _LOST if several(reply) else _cost_after(context, attacker, defender | reply)
    read_position(context, attacker, defender)
    return position_cost(context, DEFENDER_HEAD, COST_STEPS) / COST_STEPS
