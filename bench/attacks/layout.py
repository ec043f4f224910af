"""What the trainer and its kernels agree on."""

# mypy: disable-error-code="empty-body"

from fastsearch.engine.compiler.unit import Unit, Words

# A sample. Its labels are difficulties, with 0 for a move that has none.
ATTACKER, DEFENDER, TURN, USEFUL, LABEL, LINES = range(6)
MOVE_LABELS = LINES + 16
SAMPLE_WORDS = MOVE_LABELS + 64


class SampleKernel(Unit):
    sources = ("bench.attacks.samples",)

    def list_samples(self, context: Words, samples: Words, room: int, seed: int) -> int: ...
    def label_samples(self, context: Words, samples: Words, number: int, seed: int) -> int: ...
