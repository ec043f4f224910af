"""The writer of draw proofs against the checker, and the checker against brute force."""

import contextlib
import gzip
import inspect
import random
import zlib
from array import array
from functools import cache
from pathlib import Path

import pytest

import fastsearch
from bench.suites import read_suite
from fastsearch import FOUR, FastsearchError, Limits, Position, Result, Rules
from fastsearch.engine.certify.writing import write_draw
from fastsearch.engine.compiler.unit import Unit
from fastsearch.engine.kernel.abi.draw_units import DrawKernel
from fastsearch.engine.kernel.provers import certificates as writer_source
from fastsearch.engine.runtime import certificates
from fastsearch.engine.runtime.budget import Budget
from fastsearch.engine.runtime.workers import Workers, boards
from fastsearch.engine.search.solver import Solver
from fastsearch.proofs.drawchecker import COPY, DEFENCE, SLOTS
from fastsearch.proofs.drawfile import DrawCheck, DrawClaim, ProofError
from tests import naive
from tests.proofs import plain_draw_checker

WORKERS = Workers(FOUR, hash_mb=4, units=())
HEADER = b"fastsearch proof 2\nrules four\nposition b2 d4\nclaim draw with d5\n"
truth = cache(naive.exhaustive_value)


def draws(rules, count, fill=(1, 2, 3, 4, 5, 6)):
    """Seeded drawn positions, with so many tenths of the board taken."""
    rules, found = Rules.parse(rules), 0
    for seed in range(40 * count):
        stones = rules.rows * rules.columns * fill[seed % len(fill)] // 10 + seed // 7 % 2
        position = naive.quiet_game(rules, stones, seed)
        WORKERS.begin(rules, Budget.start(Limits(nodes=100_000)))
        solver = Solver(WORKERS, boards(position))
        if solver.advance(weak=True).result is Result.DRAW:
            yield DrawClaim(position, solver.best)
            if (found := found + 1) == count:
                return
    raise AssertionError(f"only {found} draws under {rules}")


def steps_of(claim):
    WORKERS.begin(claim.position.rules, Budget.start(Limits()))
    pieces = []
    return b"".join(pieces) if write_draw(WORKERS, claim, pieces.append) else None


def passes(claim, steps, compiled=False):
    check = DrawCheck(claim, compiled)
    try:
        check.feed(steps)
        check.finish()
    except ProofError:
        return False
    return True


def is_true(claim):
    attacks = claim.attacks().values()
    return all(p.is_over or truth(p).result is not Result.WIN for p in attacks)


@pytest.mark.parametrize(
    "rules", ["four", "6x7:4", "4x4:4", "6x6:4d", "5x4:4d", "7x7:5d", "3x3:3d"]
)
def test_seeded_draws_are_certified(rules):
    for claim in draws(rules, 12, fill=(1, 2, 5, 6)):
        assert passes(claim, steps_of(claim), compiled=True), claim.position


def benchmark_draws():
    for position, _ in read_suite("draws"):
        WORKERS.begin(FOUR, Budget.start(Limits()))
        solver = Solver(WORKERS, boards(position))
        solver.advance(weak=True)
        yield DrawClaim(position, solver.best)


def test_the_draws_of_the_benchmark_are_certified():
    for claim in benchmark_draws():
        assert passes(claim, steps_of(claim), compiled=True), claim.position


def test_the_writer_finds_no_proof_of_a_win():
    assert steps_of(DrawClaim(Position.parse("e5 d5 e4 e3 d4 c4"), None)) is None


def mutated(steps, rng):
    words = array("Q", steps)
    at = rng.randrange(len(words))
    match rng.randrange(4):
        case 0:
            words[at] ^= 1 << rng.randrange(40)
        case 1:
            words[at] &= words[at] - 1 if words[at] else 0
        case 2:
            words[at] = rng.choice(words)
        case _:
            del words[at : at + rng.randint(1, 6)]
    return words.tobytes()


@pytest.mark.parametrize("rules", ["3x3:3d", "4x4:4d", "5x4:4"])
def test_no_proof_passes_for_a_false_claim(rules):
    """Each proof, whole and damaged, is offered for the false claims nearest to its own."""
    rng, refused = random.Random(1), 0
    for claim in draws(rules, 12, fill={"3x3:3d": (2, 3), "4x4:4d": (5, 6), "5x4:4": (6,)}[rules]):
        position, steps = claim.position, steps_of(claim)
        near = [DrawClaim(position, move) for move in position.legal_moves()]
        for move in position.legal_moves():
            for other in position.play(move), position.undo().play(move):
                near += [] if other.is_over else [DrawClaim(other, None)]
        for false in [each for each in near if not is_true(each)][:4]:
            for offered in steps, *(mutated(steps, rng) for _ in range(4)):
                assert not passes(false, offered), (false.position, false)
                refused += 1
    assert refused > 20


def passes_plainly(claim, steps, position=None):
    lines = f"rules {claim.position.rules}\nposition {position or claim.position}\nclaim {claim}"
    try:
        plain_draw_checker.check(f"fastsearch proof 2\n{lines}\n".encode() + gzip.compress(steps))
    except plain_draw_checker.RefusedError:
        return False
    return True


@pytest.mark.parametrize("rules", ["3x3:3d", "4x5:4d", "5x5:4", "8x8:4", "5x6:5d"])
def test_a_checker_written_from_the_docs_gives_the_same_verdicts(rules):
    rng, verdicts = random.Random(4), set()
    for claim in draws(rules, 5, fill=(5, 6) if rules == "8x8:4" else (0, 1, 2, 3)):
        steps, position = steps_of(claim), claim.position
        assert passes_plainly(claim, steps, Position(position.rules, position.x, position.o))
        for offered in (mutated(steps, rng) for _ in range(12 if len(steps) < 5000 else 0)):
            verdicts.add(verdict := passes(claim, offered))
            assert passes_plainly(claim, offered) == verdict == passes(claim, offered, True)
    assert False in verdicts


def test_no_checker_takes_a_false_pair_or_an_empty_slot_for_a_proof():
    claim, singles = DrawClaim(Position(), None), [1 << cell for cell in range(64)]
    halves = [cell for number, cell in enumerate(singles) if (number + number // 8) % 2]
    overlapping = [3 << 8 * row + 3 for row in range(8)] * 2
    for pairs in [0], halves, overlapping:
        steps = array("Q", [len(pairs) << 8 | DEFENCE, 0, 0, *pairs]).tobytes()
        assert not passes(claim, steps) and not passes_plainly(claim, steps)
    for steps in b"", step(0, 0, ALL, 1), copy(1, 0):
        assert not passes(claim, steps) and not passes_plainly(claim, steps)


def test_a_proof_that_896dc2d_wrote_passes():
    path = Path(__file__).parents[1] / "released" / "v2" / "draw.proof"
    assert str(fastsearch.verify(path, compiled=False).claim).startswith("draw with")
    plain_draw_checker.check(path.read_bytes())


def test_every_fact_that_passes_is_true():
    """Random steps that the checker accepts, against brute force on what they state."""
    rules, rng = Rules.parse("3x4:3"), random.Random(2)
    board = [1 << cell for cell in naive.cells(rules.board)]

    @cache
    def attacker_wins(attacker, defender):
        empty = [cell for cell in board if not cell & (attacker | defender)]
        return any(
            any((attacker | cell) & window == window for window in rules.windows)
            or (
                len(empty) > 1
                and all(
                    not any((defender | reply) & window == window for window in rules.windows)
                    and attacker_wins(attacker | cell, defender | reply)
                    for reply in empty
                    if reply != cell
                )
            )
            for cell in empty
        )

    def passed(words):
        check = DrawCheck(DrawClaim(Position(rules), None), False)
        try:
            check.feed(array("Q", words).tobytes())
        except ProofError:
            return False
        return True

    accepted = 0
    for claim in draws("3x4:3", 40, fill=(2, 3, 4)):
        words, at = list(array("Q", steps_of(claim))), 0
        while at < len(words):
            length = 3 + (words[at] >> 8 & 255) if words[at] & 255 == DEFENCE else 2
            for _ in range(6 if length > 2 else 0):
                head, stones, cells, *pairs = words[at : at + length]
                cell = rng.choice(board)
                stones, cells = rng.choice([(stones & ~cell, cells), (stones, cells & ~cell)])
                head -= (rng.random() < 0.3 and head >> 16 & 255 > 0) << 16
                if passed([*words[:at], head, stones, cells, *pairs]):
                    attacker = rules.board & ~(stones | cells | sum(pairs))
                    assert not any(attacker & window == window for window in rules.windows)
                    assert not attacker_wins(attacker, stones)
                    accepted += 1
            at += length
    assert accepted > 200


def test_a_writer_that_does_not_widen_zones_is_caught(tmp_path, monkeypatch):
    source = inspect.getsource(writer_source).replace("from ...", "from fastsearch.engine.")
    source = source.replace("from ..", "from fastsearch.engine.kernel.")
    source = source.replace("from .", "from fastsearch.engine.kernel.provers.")
    widening = "widen_zone(context, attacker, defender, forced, avoided, 0)"
    assert widening in source
    (tmp_path / "careless.py").write_text(source.replace(widening, "context[ZONE] |= forced"))
    monkeypatch.syspath_prepend(tmp_path)
    members = {"sources": ("careless",), "write_defence": DrawKernel.write_defence}
    monkeypatch.setattr(certificates, "DrawKernel", type("Careless", (Unit,), members))
    assert sum(not passes(claim, steps_of(claim)) for claim in benchmark_draws()) > 5


def step(slot, stones=0, cells=0, replies=0):
    return array("Q", [slot << 24 | replies << 16 | DEFENCE, stones, cells]).tobytes()


def copy(source, target, symmetry=0):
    return array("Q", [target << 24 | symmetry << 8 | COPY, source]).tobytes()


ALL = 2**64 - 1


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        (step(SLOTS), "step 1: it is of no known kind"),
        (step(2**40 - 1), "step 1: it is of no known kind"),
        (step(SLOTS - 1, ALL, 0, 1), "step 1: it is of no known kind"),
        (step(0, ALL) + copy(ALL, 0), "step 2: it is of no known kind"),
        (step(0, ALL) + copy(0, 1, 8), "step 2: it is of no known kind"),
        (copy(5, 0), "no fact"),
        (step(0, ALL, 1), "overlap"),
        (step(0, ALL >> 4, 1 << 63), "could finish the line h5 h6 h7 h8"),
        (step(0, 0, ALL), "no answer to a1"),
        (step(1, ALL) + step(0, 0, ALL, 1), "step 2: a reply needs more than one"),
        (step(0, ALL) + step(1, ALL), "at its end"),
        (step(0, ALL)[:-1], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_fault_is_named(steps, cause, compiled):
    check = DrawCheck(DrawClaim(Position(), None), compiled)
    with pytest.raises(ProofError, match=cause):
        check.feed(steps)
        check.finish()


@pytest.fixture(scope="module")
def proof(tmp_path_factory):
    path = tmp_path_factory.mktemp("proof") / "draw.proof"
    claim = fastsearch.prove("-", path, rules=Rules.parse("6x6:4"))
    assert fastsearch.verify(path).claim == claim
    return path.read_bytes()


def test_a_cut_or_altered_file_is_refused(proof, tmp_path):
    rng, path, start = random.Random(3), tmp_path / "bad.proof", proof.index(b"\x1f\x8b") + 10
    damaged = [proof + b"\n", proof.replace(b"6x6:4", b"7x7:4"), proof.replace(b"\n", b"\r\n")]
    damaged += [proof[: rng.randrange(len(proof))] for _ in range(30)]
    for at in rng.sample(range(start, len(proof)), 30):
        altered = proof[:at] + bytes([proof[at] ^ 16]) + proof[at + 1 :]
        with contextlib.suppress(OSError, EOFError, zlib.error):
            if gzip.decompress(altered[start - 10 :]) == gzip.decompress(proof[start - 10 :]):
                continue  # another spelling of the same steps
        damaged.append(altered)
    for content in damaged:
        path.write_bytes(content)
        with pytest.raises(FastsearchError):
            fastsearch.verify(path)


@pytest.mark.parametrize(
    ("filling", "cause"), [(bytes(24), "step 1:"), (step(9, ALL), "too large")]
)
def test_a_file_that_unpacks_to_something_huge_is_refused_early(filling, cause, tmp_path):
    packer, path, seen = zlib.compressobj(wbits=31), tmp_path / "huge.proof", []
    block = packer.compress(filling * 100_000) + packer.flush(zlib.Z_FULL_FLUSH)
    more = packer.compress(filling * 100_000) + packer.flush(zlib.Z_FULL_FLUSH)
    path.write_bytes(HEADER + block + more * 1000)
    with pytest.raises(ProofError, match=cause):
        fastsearch.verify(path, progress=seen.append)
    assert max(seen, default=0) < 100_000


def test_the_steps_are_plain_gzip(proof):
    assert len(gzip.decompress(proof.split(b"\n", 4)[4])) % 8 == 0
