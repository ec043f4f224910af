"""What the trainer and its kernels agree on."""

# mypy: disable-error-code="empty-body"

from fastsearch.compiler.unit import Unit, Words

# A sample's target is a cost, or for REPLY_HEAD the replies, whose costs are labelled apart.
ATTACKER, DEFENDER, HEAD, TARGET, SAMPLE_WORDS = range(5)
LABEL_STEPS = 6  # to a doubling of the nodes
COST_STEPS = 1024  # likewise, for what the model says


class CostKernel(Unit):
    sources = "bench.costs.samples", "bench.costs.gradient"

    def harvest(
        self, context: Words, samples: Words, room: int, seed: int, always_from: int
    ) -> int: ...
    def label_replies(self, context: Words, samples: Words, number: int, labels: Words) -> None: ...
    def add_gradients(
        self,
        context: Words,
        dense: Words,
        gradient: Words,
        samples: Words,
        labels: Words,
        number: int,
    ) -> int: ...
