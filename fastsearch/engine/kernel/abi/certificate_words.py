"""What Python and the writer of draw proofs agree on. The checker has its own constants."""

from .context_words import BUCKET_BYTES

DEFENCE, COPY = 1, 2  # kinds of step
# The first slots are a stack. The others keep facts for transpositions, as the writer does.
FIRST_KEPT = 4096
KEPT, KEPT_WORDS = (1 << 19) - FIRST_KEPT, 12

# The writer's words: where its steps end, how many there have been, the address of a C function
# that takes the steps away, the nodes of a reply that an outline leaves out (0 for a whole proof),
# and the links of the pairs that are fixed so far, which every fact repeats.
USED, STEPS, FLUSH, QUICK_NODES, FIXED = range(5)
# Then come the steps, the facts that are kept, and the table in which a reply is tried alone.
FIRST_STEP, STEPS_END = FIXED + 4, 1 << 16
TRIAL_TABLE = STEPS_END + KEPT * KEPT_WORDS
TRIAL_BUCKETS = 1024
TRIAL_WORDS = TRIAL_BUCKETS * BUCKET_BYTES // 8
WRITER_WORDS = TRIAL_TABLE + TRIAL_WORDS
