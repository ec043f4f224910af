"""Version 1, which is checked against every reply."""

import random
import re
from functools import cache
from pathlib import Path

import pytest

from fastsearch.core.errors import FastsearchError
from fastsearch.proofs import checker
from fastsearch.proofs.checker import RefutationError
from fastsearch.proofs.drawfile import ProofError
from fastsearch.proofs.prooffile import verify_proof

# Tic-tac-toe: c1 threatens b1, and after the block b2 threatens both a3 and c3.
SMALL = """\
fastsearch proof 1
rules 3x3:3d
position a1 a2
claim x wins in 3
1 c1 *=2
2 b2
"""


@cache
def wins_within(position, winner, moves):
    """Exhaustive minimax, as a second opinion on the checker."""
    if position.is_over or not moves:
        return position.winner is winner
    children = map(position.play, position.legal_moves())
    if position.turn is winner:
        return any(wins_within(child, winner, moves - 1) for child in children)
    return all(wins_within(child, winner, moves) for child in children)


def test_a_proof_written_by_hand_holds():
    verified = verify_proof(SMALL)
    assert (str(verified.claim), verified.steps, verified.positions) == ("x wins in 3", 2, 2)


def test_case_comments_and_blank_lines_do_not_matter():
    assert verify_proof(SMALL.upper().replace("\n", "  # note\r\n\r\n")) == verify_proof(SMALL)


@pytest.mark.parametrize(
    ("old", "new", "failure"),
    [
        ("2 b2\n", "", "after c1 b1: step 2 is missing"),
        ("2 b2\n", "2 b", "after c1 b1: step 2 is damaged"),
        ("2 b2", "2 b1", "after c1 b1: step 2 has no legal move"),
        ("2 b2", "2 -", "after c1 b1: step 2 has no legal move"),
        ("2 b2", "2 a3", "after c1 b1 a3 b2: this reply has no answer"),
        ("*=2", "*=1", "after c1 b1: step 1 has no legal move"),
        ("*=2", "b3=2", "after c1 b1: this reply has no answer"),
        ("*=2", "*=2 *=2", "at the start: step 1 is damaged"),
        ("in 3", "in 2", "after c1 b1 b2: the claimed moves are used up"),
        ("in 3", "in 0", "at the start: the claimed moves are used up"),
        ("claim x", "claim o", "at the start: step 1 moves for o, but x is to move"),
        ("3x3:3d", "3x3:3", "after c1 b1 b2 a3: this reply has no answer"),
        ("a1 a2", "a1 a2 a3 b2", "after c1 b1: step 2 has no legal move"),
    ],
)
def test_an_altered_proof_fails_with_its_line_of_play(old, new, failure):
    with pytest.raises(RefutationError, match=failure):
        verify_proof(SMALL.replace(old, new))


@pytest.mark.parametrize(
    ("position", "step", "failure"),
    [
        ("a1 b1 c3 b2", "a3", "after a3 b3: the other side has made a line"),
        ("xox/xoo/ox1", "c3", "after c3: the board is full"),
    ],
)
def test_the_loser_may_win_first_or_fill_the_board(position, step, failure):
    text = SMALL.replace("a1 a2", position).replace("c1 *=2\n2 b2", step)
    with pytest.raises(RefutationError, match=failure):
        verify_proof(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a proof"),
        ("e5 d5", "not a proof"),
        (SMALL.replace("proof 1", "proof 2"), "has version 2"),
        (SMALL.replace("rules 3x3:3d\n", ""), "rules, position and claim"),
        (SMALL + "3 a3", "no line of play reaches step 3"),
        (SMALL + "2 a3", "line 7: step 2 is given twice"),
        (SMALL + "2", "line 7: step 2 is given twice"),
        (SMALL + "qed", "line 7: 'qed' is not a numbered step"),
    ],
)
def test_other_text_is_refused_with_its_cause(text, cause):
    with pytest.raises(ProofError, match=cause):
        verify_proof(text)


def test_a_check_ends_at_its_limit(monkeypatch):
    monkeypatch.setattr(checker, "MAX_POSITIONS", 1)
    with pytest.raises(FastsearchError, match="too large"):
        verify_proof(SMALL)


def test_a_proof_cut_anywhere_fails_with_its_line_of_play():
    text = (Path(__file__).parents[1] / "released/v1/win.proof").read_text().rstrip()
    assert verify_proof(text).steps >= 10
    for cut in range(text.index("\n1 "), len(text)):
        with pytest.raises(RefutationError):
            verify_proof(text[:cut])


def test_whatever_the_checker_accepts_is_true():
    dice, proofs = random.Random(1), [SMALL, SMALL.replace("c1 *=2\n2 b2", "b2 *=2\n2 c1")]
    accepted = refused = 0
    for _ in range(4000):
        text = dice.choice(proofs)
        cell = dice.choice([*re.finditer(r"\b[a-c][1-3]\b", text)])
        text = text[: cell.start()] + dice.choice("abc") + dice.choice("123") + text[cell.end() :]
        try:
            claim = verify_proof(text).claim
        except FastsearchError:
            refused += 1
        else:
            accepted += 1
            assert wins_within(claim.position, claim.winner, claim.moves), text
    assert min(accepted, refused) > 100
