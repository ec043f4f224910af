"""What the trainer and its kernels agree on."""

# mypy: disable-error-code="empty-body"

from fastsearch.engine.compiler.unit import Unit, Words

# A sample's target is a cost, or for REPLY_HEAD the replies, whose costs are labelled apart.
ATTACKER, DEFENDER, HEAD, TARGET, SAMPLE_WORDS = range(5)
# What the model reads of a sample, and its labels: a word for each cell, and then for each line.
LABELS, USEFUL, SHAPES, ROW_WORDS = 0, 64, 128, 160
NO_LABEL = -1
LABEL_STEPS = 6  # to a doubling of the nodes
COST_STEPS = 1024  # likewise, for what the model says


class CostKernel(Unit):
    sources = ("bench.costs.samples",)

    def harvest(
        self, context: Words, samples: Words, room: int, seed: int, always_from: int
    ) -> int: ...
    def describe(self, context: Words, samples: Words, number: int, rows: Words) -> None: ...
    def guess_costs(
        self, context: Words, attacker: int, defender: int, head: int, extras: Words
    ) -> int: ...
