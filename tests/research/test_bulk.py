import os
import time
from functools import partial

from fastsearch import Position
from fastsearch.engine import bulk

POSITIONS = [Position().play(move) for move in range(8)]


def nap(seconds, position, threads=1):
    """Earlier positions take longer, so they end out of order."""
    time.sleep(seconds * (8 - position.history[0]))
    return os.getpid(), threads


class Napping:
    """Sent by value, since a worker cannot import this file."""

    def __call__(self, position, threads=1):
        return nap(0.01, position, threads)

    def __reduce__(self):
        code = "lambda p: (__import__('time').sleep((8 - p.history[0]) / 100), str(p))[1]"
        return eval, (code,)


def test_many_slow_positions_go_to_other_processes_and_stay_in_order(monkeypatch):
    monkeypatch.setattr(bulk, "_STARTING", 0.01)
    answers = list(bulk.search_each([POSITIONS, POSITIONS[:1]], Napping(), cores=2, threads=2))
    here = POSITIONS[0], (os.getpid(), 2)  # the first to be timed, and one that comes alone
    assert answers == [here, *((position, str(position)) for position in POSITIONS[1:]), here]


def test_quick_positions_start_no_process(monkeypatch):
    monkeypatch.setattr(bulk, "_STARTING", 60)
    answers = bulk.search_each([POSITIONS], partial(nap, 0), cores=2, threads=2)
    assert {answer for _, answer in answers} == {(os.getpid(), 2)}
