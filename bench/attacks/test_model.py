import random

import pytest

torch = pytest.importorskip("torch")

from bench.attacks.layout import ATTACKER, DEFENDER, LINES, MOVE_LABELS, TURN, USEFUL  # noqa: E402
from bench.attacks.model import AttackModel  # noqa: E402
from bench.attacks.searches import AttackSearcher  # noqa: E402
from fastsearch.engine.kernel.abi import attack_words as net  # noqa: E402
from fastsearch.engine.kernel.abi.context_words import DOUBLING  # noqa: E402
from fastsearch.engine.runtime.attack_model import ATTACK_FILE  # noqa: E402
from fastsearch.engine.runtime.model_file import ATTACKS, read_model  # noqa: E402

SHIPPED = read_model(ATTACKS, ATTACK_FILE)


def test_the_model_is_stored_as_it_was_read() -> None:
    assert AttackModel(SHIPPED).stored() == SHIPPED


def test_the_trainer_and_the_kernel_rate_positions_alike() -> None:
    torch.set_num_threads(1)
    searcher, compared = AttackSearcher(20_000, random.Random(1)), 0
    while not len(samples := torch.from_numpy(searcher.search())):
        pass
    useful = (samples[:, USEFUL, None] >> torch.arange(64) & 1).bool()
    model = AttackModel(SHIPPED)
    guesses, _ = model(samples[:, LINES:MOVE_LABELS], useful, samples[:, TURN])
    for sample, guess in zip(samples.tolist(), guesses.tolist(), strict=True):
        searcher.workers.clear()
        searcher.workers.begin(searcher.workers.rules, searcher.workers.budget)
        found = searcher.workers.prove_deeply(sample[ATTACKER], sample[DEFENDER], True, 0)
        if sample[TURN] == net.ATTACKER and found and not found.strategy:
            assert found.difficulty == pytest.approx(max(DOUBLING * guess, 1), abs=DOUBLING / 2)
            compared += 1
    assert compared > 3
