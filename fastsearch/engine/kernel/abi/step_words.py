"""What Python and the kernels agree on about a block of steps, which make winning strategies."""

# The block's first words. Python sets the first three.
SIZE = 0
SERIAL = 1  # no other block of this process has it
FREE = 2
FULL = 3
PACKINGS = 4  # how many strategies have been packed from it
RING_ENDS = 8  # how many steps each ring has been given
# A step's copy, by a hash of its contents, so that equal steps are stored once.
TWINS, TWIN_WORDS = RING_ENDS + 64, 1 << 14
# For each of the attacker's moves, the last steps found after it: STONES, OPEN and the step.
RINGS, RING_STEPS = TWINS + TWIN_WORDS, 256
FIRST_STEP = RINGS + 64 * 3 * RING_STEPS

# A step, from its first word. After these come its limits on windows, and then its answers.
HEAD = 0  # a byte each: the winner's moves, its cell, and the answers
STONES = 1  # that the attacker must have
OPEN = 2  # cells that the defender must not have
TAKEN = 3  # cells that either side must have
NUMBER = 4  # the last packing that it was in, and its number there
LIMITS = 5
