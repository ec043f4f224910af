import re

import pytest
from pypdf import PdfReader

from fastsearch import FastsearchError
from fastsearch_cli.report.names import name_lines


@pytest.fixture
def report(run_cli, tmp_path):
    def write(*args, **options):
        result = run_cli("report", "--out", tmp_path / "games.pdf", "--seed", 1, *args, **options)
        assert result.returncode == 0, result.stderr
        return "".join(page.extract_text() for page in PdfReader(tmp_path / "games.pdf").pages)

    return write


def test_five_games_with_their_figures(report):
    text = report("--human-moves", "a2 (2,2) b3 b4")
    assert re.findall(r"Game \d: (\w+) \(X\) against (\w+)", text) == [
        *[("Beginner", "Human"), ("Beginner", "Advanced"), ("Advanced", "Beginner")],
        *[("Advanced", "Master"), ("Master", "Advanced")],
    ]
    assert "h = 3 - 1 = 2" in text
    assert "2. Human: a2 (1,2)" in text
    assert "Human wins after 8 moves" in text
    assert "Nodes expanded: 17\nNodes visited: 257\nCPU time" in text
    assert "Nodes expanded: 3,617\nNodes visited: 47,297\nCPU time" in text


def test_typed_moves_give_the_same_games_as_given_ones(report):
    typed, given = report(input="b2\nb2\n(2,3)\n"), report("--human-moves", "b2 b3")
    assert re.sub("CPU time.*", "", typed) == re.sub("CPU time.*", "", given)


def test_without_moves_the_humans_game_is_left_out(report):
    text = report()
    assert "Left out: no human moves" in text
    assert re.findall(r"Game (\d):", text) == ["2", "3", "4", "5"]


def test_a_game_broken_off_is_kept(report):
    assert "Unfinished: the human stopped after 3 moves" in report(input="b2\nquit\n")


@pytest.mark.parametrize(
    ("moves", "cause"),
    [("a1", "a1 is already taken"), ("b2", "needs another move"), ("<b>", "not a row letter")],
)
def test_bad_moves_write_nothing(run_cli, tmp_path, moves, cause):
    result = run_cli("report", "--out", tmp_path / "games.pdf", "--human-moves", moves)
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
    assert cause in result.stderr


def test_parts_authors_and_code(report):
    names = "Zoë <b>O'Neil</b> & Nguyễn Văn"
    text = report("--author", names, "--code")
    assert f"Master\n{names}\n" in text
    assert re.findall(r"Part (I+): (\w+)", text) == [
        *[("I", "Beginner"), ("II", "Advanced"), ("III", "Master")]
    ]
    for definition in ("class Beginner", "class Master", "def minimax", "def open_twos"):
        assert definition in text
    assert "Lanes" not in text
    assert "class Beginner" not in report()


def outlines(text):
    """The shapes that are drawn for a text, from left to right, each moved to x = 0."""
    [line] = name_lines(text)
    shapes = sorted(line._outline.to_polygons(), key=lambda shape: shape[:, 0].min())
    return [(shape - (shape[:, 0].min(), 0)).round().tolist() for shape in shapes]


def test_hebrew_runs_from_right_to_left():
    assert outlines("דן") == outlines("ן") + outlines("ד")  # noqa: RUF001


def test_arabic_letters_are_joined():
    initial_beh, final_reh = "\ufe91", "\ufeae"
    assert outlines("بر") == outlines(final_reh) + outlines(initial_beh)


def test_east_asian_names_have_shapes_of_their_own_and_can_be_searched(report):
    characters = "王陳陈𠮷さ김"
    assert len({str(outlines(character)) for character in characters}) == len(characters)
    text = report("--author", "王小明", "--author", "דוד כהן")
    assert "王小明" in text
    assert "דוד כהן" in text


def test_a_character_that_no_font_has_is_named():
    with pytest.raises(FastsearchError, match="no font on this computer has the character"):
        name_lines("Ann \U000e0fff")


@pytest.mark.parametrize("content", [b"My essay", b"%PDF-1.4\n% ReportLab\n/Title (My essay)"])
def test_another_file_is_not_replaced(run_cli, tmp_path, content):
    (essay := tmp_path / "essay.pdf").write_bytes(content)
    result = run_cli("report", "--out", essay)
    assert (result.returncode, result.stdout, essay.read_bytes()) == (2, "", content)
    assert "is not a report of fastsearch" in result.stderr
