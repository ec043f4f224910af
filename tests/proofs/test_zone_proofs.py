"""Version 3: the checker that rests on zones, beside playing a strategy against every reply."""

import inspect
import random
import re
from collections import Counter
from functools import cache

import pytest

from fastsearch import FOUR, THREE, Engine, FastsearchError, Position, Rules, prove, verify
from fastsearch.core.move import Move
from fastsearch.engine.certify.writing import write_proof
from fastsearch.proofs import prooffile, zonechecker
from fastsearch.proofs.drawfile import ProofError
from fastsearch.proofs.prooffile import verify_proof
from tests import naive

# c1 threatens b1, and after the block b2 threatens both a3 and c3.
SMALL = """\
fastsearch proof 3
rules 3x3:3d
position a1 a2
claim x wins in 3
1 c1 b1=2 *=5
2 b2 a3=3 *=4
3 c3 with a1,b2
4 a3 with b2,c1
5 b1 with a1,c1
"""


@pytest.fixture(scope="module")
def proof_of(engine, tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("proofs")

    def write(position, rules=FOUR):
        position = Position.parse(position, rules) if isinstance(position, str) else position
        write_proof(engine, position, tmp_path / "win.proof", False, 60)
        return (tmp_path / "win.proof").read_text()

    return write


def wins_against_every_reply(text):
    """Plays the steps out, and knows only what a line is."""
    _, rules, start, claim, *lines = text.splitlines()
    start = Position.parse(start.split(" ", 1)[1], Rules.parse(rules.split()[1]))
    steps = {number: words for number, *words in map(str.split, lines)}
    _, winner, _, _, allowed = claim.split()

    @cache
    def wins(position, number, moves):
        move, *answers = steps[number]
        if move != "-":
            if not moves or position.stone_at(Move.parse(move)) not in (None, winner):
                return False
            position = position.play(
                position.legal_moves()[0] if position.stone_at(Move.parse(move)) else move
            )
            moves -= 1
        if position.is_over or answers[:1] == ["with"]:
            return position.winner == winner
        table = {
            cell: step
            for word in answers
            for cells, step in [word.split("=")]
            for cell in cells.split(",")
        }
        for reply in position.legal_moves():
            step, after = table.get(str(reply), table.get("*", "-")), position.play(reply)
            if step == "-" or after.is_over or not wins(after, step, moves):
                return False
        return True

    return wins(start, "1", int(allowed))


def test_a_proof_written_by_hand_holds():
    assert (str(verify_proof(SMALL).claim), verify_proof(SMALL).steps) == ("x wins in 3", 5)
    assert wins_against_every_reply(SMALL)


def test_step_numbers_may_have_gaps_and_any_order():
    *head, first, second, third, fourth, fifth = SMALL.replace("*=5", "*=90").splitlines()
    text = "\n".join([*head, fifth.replace("5 ", "90 "), fourth, first, third, second])
    assert verify_proof(text).steps == 5


def test_the_star_includes_the_steps_own_move():
    with pytest.raises(ProofError, match="step 1: its answer to c1 needs that cell"):
        verify_proof(SMALL.replace("5 b1 with a1,c1", "5 c1 with a1,b1"))


def test_a_lone_reply_fills_its_cell_only_for_its_own_answer():
    checker, a1, a2 = zonechecker.ZoneChecker(THREE), 1, 2
    needs_a1 = zonechecker.Zone(moves=1, stones=0, open_cells=0, taken=a1, limits=0)
    free = needs_a1._replace(taken=0)
    assert not checker.step(0, [(a1, needs_a1), (a2, free)]).taken & a1
    assert checker.step(0, [(a1, free), (a2, needs_a1)]).taken & a1


@pytest.mark.parametrize(
    ("old", "new", "failure"),
    [
        ("3 c3 with a1,b2\n", "", "step 2: no later step has the number '3'"),
        ("a1,b2", "a2,b2", "step 3: its cells are no line"),
        ("a3=3 *=4", "*=4", "step 2: its answer to a3 needs that cell"),
        ("a3=3 *=4", "a3=3", "step 1: a stone at .. has no answer"),
        ("a3=3 *=4", "a3=- *=4", "step 1: a stone at a3 has no answer"),
        ("a3=3", "a3=3 a3=3", "step 2: a reply is answered twice"),
        ("a3=3 *=4", "*=2", "step 2: no later step"),
        ("2 b2 a3=3 *=4", "2 b2", "step 2: it answers no reply"),
        ("2 b2", "2 -", "step 2: '-' is not a move"),
        ("2 b2", "2 b2,b3", "step 2: 'b2,b3' is not a move"),
        ("in 3", "in 2", "more moves than are claimed"),
        ("claim x", "claim o", "step 1: 'c1' is not a move of the side to move"),
        ("a1 a2", "b3 a2", "it needs the winner's stone at a1"),
        ("a1 a2", "a1 b2", "it needs b2, which the loser has"),
        ("5 b1", "6 a2 with a1,a3\n5 b1", "no line of play reaches step 6"),
    ],
)
def test_an_altered_proof_fails_at_its_step(old, new, failure):
    with pytest.raises(ProofError, match=failure):
        verify_proof(SMALL.replace(old, new))


@pytest.mark.parametrize(
    ("position", "rules", "claim"),
    [
        ("a1 b1 a2 b2 a3 b3", FOUR, "x wins in 1"),
        ("e3 a1 e4 a3 e5", FOUR, "x wins in 1"),
        ("e5 d5 e4 e3", FOUR, "x wins in 5"),
        ("b7 d6 c6 d7 d5 e7 f7 e5 e6 f4 c5", FOUR, "x wins in 3"),
        ("e5 d5 e4 e3 f4 d4 e6", FOUR, "o wins in 5"),
        ("-", THREE, "x wins in 3"),
        ("-", FOUR, "x wins in 7"),
    ],
)
def test_a_built_proof_holds_and_no_shorter_claim_does(proof_of, position, rules, claim):
    text = proof_of(position, rules)
    assert str(verify_proof(text).claim) == claim
    with pytest.raises(ProofError, match="more moves"):
        verify_proof(text.replace(claim, f"{claim[:-1]}{int(claim[-1]) - 1}"))
    for cut in range(text.index("\n1 "), len(text) - 1, 1 + len(text) // 40):
        with pytest.raises(ProofError):
            verify_proof(text[:cut])


@pytest.fixture(scope="module")
def small_proofs(engine, proof_of):
    proofs = []
    for rules in map(Rules.parse, ("4x4:3", "4x5:3", "5x5:4d", "5x6:4", "6x6:5d")):
        for seed in range(60):
            position = naive.quiet_game(rules, rules.rows * rules.columns // 3 + seed % 5, seed)
            if 2 < (engine.solve(position).value.moves or 0) < 6:
                proofs.append(proof_of(position))
    return proofs


def with_other_stones(text, dice):
    """The same steps, for a position in which each side has one or two more stones."""
    _, rules, start, *_ = text.splitlines()
    position = Position.parse(start.split(" ", 1)[1], Rules.parse(rules.split()[1]))
    for _ in range(dice.choice([2, 4])):
        position = (
            position if position.is_over else position.play(dice.choice(position.legal_moves()))
        )
    return text.replace(start, f"position {position}")


def verdicts(proofs, trials):
    """Whether each altered proof is "refused", or passes and is "true" or "false"."""
    dice = random.Random(1)
    for trial in range(trials):
        text = dice.choice(proofs)
        if trial % 2:
            text = with_other_stones(text, dice)
        else:
            cell = dice.choice([*re.finditer(r"\b[a-f][1-6]\b", text)])
            text = (
                text[: cell.start()]
                + dice.choice("abcd")
                + dice.choice("1234")
                + text[cell.end() :]
            )
        try:
            verify_proof(text)
        except FastsearchError:
            yield "refused"
        else:
            yield "true" if wins_against_every_reply(text) else "false"


def test_whatever_passes_wins_against_every_reply(small_proofs):
    assert len(small_proofs) > 20 and all(map(wins_against_every_reply, small_proofs))
    counts = Counter(verdicts(small_proofs, 800))
    assert not counts["false"] and min(counts["true"], counts["refused"]) > 50


@pytest.mark.parametrize(
    ("condition", "broken"),
    [
        ("lowered & self._touching(replies)", "self._full_lines >> self._width"),  # one plain zone
        ("(zone.limits | self._full_lines)", "zone.limits"),
        ("stones |= zone.stones", "pass"),
        ("open_cells |= zone.open_cells", "pass"),
        ("if replies & zone.open_cells", "if False"),
    ],
)
def test_each_condition_is_needed(small_proofs, monkeypatch, condition, broken):
    source, module = inspect.getsource(zonechecker), dict(vars(zonechecker))
    assert condition in source
    exec(source.replace(condition, broken), module)
    monkeypatch.setattr(prooffile, "ZoneChecker", module["ZoneChecker"])
    assert "false" in verdicts(small_proofs, 1500)


@pytest.mark.parametrize("moves", ["c1 a4", "a1 a7 d3", "h8 g8"])
def test_the_books_wins_are_proven_in_any_image(moves, tmp_path):
    announced = Engine().solve(moves, weak=True).value
    claim = prove(moves, tmp_path / "win.proof")
    assert verify(tmp_path / "win.proof").claim == claim and claim.moves <= announced.moves


def test_a_proof_replaces_only_a_proof(tmp_path):
    (essay := tmp_path / "essay.txt").write_text("My essay")
    with pytest.raises(FastsearchError, match="not a proof"):
        prove("e5 d5 e4 e3", essay)
    assert essay.read_text() == "My essay"
