"""Kernels that turn the table left by a search for a deep win into training samples."""

from fastsearch.engine.compiler.bits import bit, count, first_cell, lowest, shift_down
from fastsearch.engine.compiler.dialect import Memory, export, inline, kernel
from fastsearch.engine.compiler.memory import memory_at, part_of
from fastsearch.engine.kernel.abi import attack_words as net
from fastsearch.engine.kernel.abi.context_words import (
    AGE,
    BUCKET_BYTES,
    BUCKETS,
    CONNECTED,
    DOUBLING,
    NEVER,
    NEXT_POLL,
    NO_CELL,
    NODE_LIMIT,
    NODES,
    STOPPED,
    TABLE,
)
from fastsearch.engine.kernel.abi.step_words import NUMBER
from fastsearch.engine.kernel.board.threats import sensible_moves, winning_cells
from fastsearch.engine.kernel.provers.attack_model import (
    find_shapes,
    move_difficulty,
    rate_moves,
    rate_position,
)
from fastsearch.engine.kernel.provers.deep_wins import attack_deeply, defend_deeply, turn_cost
from fastsearch.engine.kernel.provers.recent_steps import step_in
from fastsearch.engine.kernel.provers.steps import (
    end_of,
    first_answer,
    length_of,
    move_of,
    steps_of,
)
from fastsearch.engine.kernel.provers.strategies import step_after, step_for
from fastsearch.engine.kernel.provers.wins import connected_attack, prove_loss
from fastsearch.engine.kernel.shared.inference import network_space
from fastsearch.engine.kernel.shared.table import (
    FAILED_ATTACKS,
    age_of,
    kind_of,
    position_hash,
    priority_of,
)

from .layout import ATTACKER, DEFENDER, LABEL, LINES, MOVE_LABELS, SAMPLE_WORDS, TURN, USEFUL

_HARDEST = 28 * DOUBLING
_ALWAYS_FROM = 14  # doublings of the work; smaller searches are far more common, so some are left
_PLAIN_WIN = 4  # the search finds one so short without asking the model
_LOOK_NODES = 1600  # for a sample's own label
_DOUBTED, _BOUNDED_NODES = 5 * DOUBLING, 5000  # above that label, the bounded prover looks too
_LIKELY_MOVES, _OTHER_MOVES = 8, 4  # that are labelled


@export
def list_samples(context: Memory, samples: Memory, room: int, seed: int) -> int:
    """Write positions of the last search and some that it left out, and return how many."""
    size, found = context[BUCKETS] * BUCKET_BYTES // 8, 0
    table, steps = memory_at(context[TABLE], size), steps_of(context)
    for entry in range(0, size, 4):
        header = table[entry]
        if age_of(header) != context[AGE] or kind_of(header) != FAILED_ATTACKS:
            continue
        dice, step = shift_down(position_hash(seed, entry), 16), step_in(steps, table[entry + 3])
        rarity = (_ALWAYS_FROM - priority_of(header)) * 3 // 4 + int(not step)
        if (
            found + 2 > room
            or dice & (1 << max(rarity, 0)) - 1
            or (step and length_of(steps, step) <= _PLAIN_WIN)
        ):
            continue
        own, other, turn = table[entry + 1], table[entry + 2], net.ATTACKER
        if count(own | other) == 64 and count(own & other) > 16:  # a defender's turn is inverted
            own, other, turn = ~other, ~own, net.DEFENDER
        found = _add(samples, found, own, other, turn, step)
        # The table has no entry for the position after a winning move.
        move = bit(move_of(steps, step)) & ~own if step else winning_cells(other, own)
        if not (move or step) and dice >> 16 & 7 == 0:
            move = _some_cell(sensible_moves(own, other), dice >> 20)
        if move:
            found = _add(samples, found, other, own | move, 1 - turn, step)
    return found


@inline
def _add(samples: Memory, index: int, own: int, other: int, turn: int, step: int) -> int:
    """Until it is labelled, a sample's LABEL is the step that wins it, or 0."""
    if winning_cells(own, other) | winning_cells(other, own) or not sensible_moves(own, other):
        return index
    sample = part_of(samples, index * SAMPLE_WORDS, SAMPLE_WORDS)
    sample[ATTACKER], sample[DEFENDER] = (other, own) if turn else (own, other)
    sample[TURN], sample[LABEL] = turn, step
    return index + 1


@export
def label_samples(context: Memory, samples: Memory, number: int, seed: int) -> int:
    """By short searches, which start from what the table holds."""
    for index in range(number):
        sample = part_of(samples, index * SAMPLE_WORDS, SAMPLE_WORDS)
        attacker, defender, turn = sample[ATTACKER], sample[DEFENDER], sample[TURN]
        result = -sample[LABEL] or _search(context, attacker, defender, turn, 0)
        context[NODE_LIMIT] = context[NEXT_POLL] = context[NODES] + _LOOK_NODES
        while 0 < result < _HARDEST:
            deeper = _search(context, attacker, defender, turn, result + 14)
            if context[STOPPED]:
                break
            result = deeper
        if result > _DOUBTED:
            result = -_overlooked_win(context, attacker, defender, turn) or result
        context[NODE_LIMIT], context[STOPPED] = 1 << 62, 0
        sample[LABEL] = _label(context, result)
        moves = _moves_to_label(context, sample, position_hash(seed, index))
        for cell in range(64):
            sample[MOVE_LABELS + cell] = 0
        while moves:
            move, moves = lowest(moves), moves & moves - 1
            if turn == net.ATTACKER:
                after = _search(context, attacker | move, defender, net.DEFENDER, 0)
            else:
                after = _search(context, attacker, defender | move, net.ATTACKER, 0)
                if after > 0 > result:
                    after = -_answer_to(steps_of(context), -result, move) or after
            sample[MOVE_LABELS + first_cell(move)] = _label(context, after)
        if result < 0 and turn == net.ATTACKER:
            cell = move_of(steps_of(context), -result)
            if cell != NO_CELL and sample[USEFUL] >> cell & 1:
                sample[MOVE_LABELS + cell] = sample[LABEL]
    return number


@inline
def _overlooked_win(context: Memory, attacker: int, defender: int, turn: int) -> int:
    """The model would never learn of a win that it leads the search away from. 0 if none."""
    context[NODE_LIMIT] = context[NEXT_POLL] = context[NODES] + _BOUNDED_NODES
    context[STOPPED] = 0
    for moves in range(5, 10):
        if turn == net.ATTACKER:
            length = connected_attack(context, attacker, defender, moves)
        else:
            length = prove_loss(context, defender, attacker, moves, 0)
        if length > 0:
            context[NODE_LIMIT] += 20 * _BOUNDED_NODES
            if turn == net.ATTACKER:
                return step_for(context, attacker, defender, length, CONNECTED, 0)
            return step_after(context, attacker, defender, NO_CELL, length, 1, 0)
        if length == NEVER or context[STOPPED]:
            break
    return 0


@inline
def _answer_to(steps: Memory, step: int, reply: int) -> int:
    for answer in range(first_answer(step), end_of(steps, step), 2):
        if steps[answer] & reply:
            return steps[answer + 1]
    return 0


@inline
def _moves_to_label(context: Memory, sample: Memory, dice: int) -> int:
    attacker, defender, turn = sample[ATTACKER], sample[DEFENDER], sample[TURN]
    sample[USEFUL] = find_shapes(context, attacker, defender)
    for line in range(16):
        sample[LINES + line] = network_space(context)[net.SHAPES + line]
    rate_position(context, attacker, defender, turn)
    rate_moves(context, turn)
    rest = moves = (
        sensible_moves(defender, attacker) if turn else sensible_moves(attacker, defender)
    )
    while rest:
        cell, rest = first_cell(rest), rest & rest - 1
        sample[MOVE_LABELS + cell] = move_difficulty(context, cell) * (-1 if turn else 1)
    left = moves
    for _ in range(min(_LIKELY_MOVES, count(moves))):
        rest, best = left, first_cell(left)
        while rest:
            cell, rest = first_cell(rest), rest & rest - 1
            best = cell if sample[MOVE_LABELS + cell] < sample[MOVE_LABELS + best] else best
        left ^= 1 << best
    for number in range(_OTHER_MOVES):
        left ^= _some_cell(left, shift_down(dice, 16 + 12 * number))
    return moves ^ left


@kernel
def _search(context: Memory, attacker: int, defender: int, turn: int, limit: int) -> int:
    if turn == net.ATTACKER:
        return attack_deeply(context, attacker, defender, limit, 0)
    return defend_deeply(context, attacker, defender, NO_CELL, limit, 0)


@inline
def _label(context: Memory, result: int) -> int:
    return min(result, _HARDEST) if result > 0 else _difficulty_of(context, -result) + 1


@kernel
def _difficulty_of(context: Memory, step: int) -> int:
    """As the search would have counted it. A negative NUMBER remembers it."""
    steps = steps_of(context)
    if steps[step + NUMBER] >= 0 and length_of(steps, step) > 2:
        hardest, answers = 0, (end_of(steps, step) - first_answer(step)) // 2
        for answer in range(first_answer(step), end_of(steps, step), 2):
            hardest = max(hardest, _difficulty_of(context, steps[answer + 1]))
        steps[step + NUMBER] = -hardest - turn_cost(context, answers - 1)
    return max(-steps[step + NUMBER], 0)


@inline
def _some_cell(cells: int, dice: int) -> int:
    for _ in range((dice & 4095) * count(cells) >> 12):
        cells &= cells - 1
    return lowest(cells)
