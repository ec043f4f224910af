"""What Python and the writer of draw proofs agree on. The checker has its own constants."""

DEFENCE, COPY = 1, 2  # kinds of step
# The first slots are a stack. The others keep facts for transpositions, as the writer does.
FIRST_KEPT = 4096
KEPT, KEPT_WORDS = (1 << 19) - FIRST_KEPT, 12

# The writer's words: where its steps end, how many there have been, the address of a C function
# that takes the steps away, and the links of the pairs that are fixed so far, which every fact
# repeats. Then come the steps, and the facts that are kept.
USED, STEPS, FLUSH, FIXED = range(4)
FIRST_STEP, STEPS_END = FIXED + 4, 1 << 16
WRITER_WORDS = STEPS_END + KEPT * KEPT_WORDS
