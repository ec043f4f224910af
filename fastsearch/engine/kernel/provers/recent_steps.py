"""Finding a step again in another position. Most replies leave the attack as it was.

Steps are filed under the attacker's last move of its own choice, in a ring that forgets the oldest.
Threads may garble an entry, which only costs time: the step itself decides whether it fits.
"""

from ...compiler.dialect import Memory, inline, kernel
from ...compiler.memory import load_shared, store_shared
from ..abi.context_words import NODES
from ..abi.step_words import OPEN, RING_ENDS, RING_STEPS, RINGS, SERIAL, STONES
from .steps import fits, length_of, steps_of


@inline
def _entry(last: int, number: int) -> int:
    return RINGS + 3 * (RING_STEPS * last + (number & RING_STEPS - 1))


@inline
def file_step(steps: Memory, last: int, step: int) -> None:
    number = steps[RING_ENDS + last]
    entry, steps[RING_ENDS + last] = _entry(last, number), number + 1
    steps[entry], steps[entry + 1] = steps[step + STONES], steps[step + OPEN]
    store_shared(steps, entry + 2, step)


@kernel
def recent_step(context: Memory, attacker: int, defender: int, last: int, reach: int) -> int:
    """The quickest of the last `reach` steps that fits, or 0."""
    steps = steps_of(context)
    end, found, shortest = steps[RING_ENDS + last], 0, 99
    for number in range(end - 1, max(end - reach, 0) - 1, -1):
        entry = _entry(last, number)
        if not (steps[entry] & ~attacker | steps[entry + 1] & defender):
            step = load_shared(steps, entry + 2)
            if step and length_of(steps, step) < shortest and fits(steps, step, attacker, defender):
                found, shortest = step, length_of(steps, step)
    context[NODES] += min(end, reach) >> 5
    return found


@inline
def step_entry(steps: Memory, step: int) -> int:
    """For the table, in place of a failed attack. A step means nothing in another block."""
    return -(steps[SERIAL] << 32 | step)


@inline
def step_in(steps: Memory, entry: int) -> int:
    return -entry & (1 << 32) - 1 if -entry >> 32 == steps[SERIAL] else 0
