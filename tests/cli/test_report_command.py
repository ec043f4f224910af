import re

import pytest
from pypdf import PdfReader

from fastsearch_cli.display.rendering import missing_font
from fastsearch_cli.report.pictures import name_pixels


@pytest.fixture
def report(call_cli, tmp_path):
    def write(*args, **options):
        result = call_cli("report", "--out", tmp_path / "games.pdf", "--seed", 1, *args, **options)
        assert result.returncode == 0, result.stderr
        return "".join(page.extract_text() for page in PdfReader(tmp_path / "games.pdf").pages)

    return write


def test_five_games_with_their_figures(report):
    text = report("--human-moves", "a2 (2,2) b3 b4")
    assert re.findall(r"Game \d: (\w+) \(X\) against (\w+)", text) == [
        *[("Beginner", "Human"), ("Beginner", "Advanced"), ("Advanced", "Beginner")],
        *[("Advanced", "Master"), ("Master", "Advanced")],
    ]
    assert "class Beginner" not in text
    assert "h = 3 - 1 = 2" in text
    assert "2. Human: a2 (1,2)" in text
    assert "Human wins after 8 moves" in text
    assert "Nodes expanded: 17\nNodes visited: 257\nCPU time" in text
    assert "Nodes expanded: 3,617\nNodes visited: 47,297\nCPU time" in text


def test_typed_moves_are_played_and_a_game_broken_off_is_kept(report):
    text = report(input="(2,2)\nb2\nquit\n")
    assert "2. Human: b2 (2,2)" in text
    assert "Unfinished: the human stopped after 3 moves" in text


@pytest.mark.parametrize(
    ("moves", "cause"),
    [("a1", "a1 is already taken"), ("b2", "needs another move"), ("<b>", "not a row letter")],
)
def test_bad_moves_write_nothing(call_cli, tmp_path, moves, cause):
    result = call_cli("report", "--out", tmp_path / "games.pdf", "--human-moves", moves)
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
    assert "Left out: no human moves" in text
    assert re.findall(r"Game (\d):", text) == ["2", "3", "4", "5"]


def needs_font(text):
    return pytest.mark.skipif(bool(missing_font(text)), reason="no font has these letters")


def starts_alike(line, start):
    """Whether the picture of `line` begins, on the left, with that of `start`."""
    whole, part = name_pixels(line), name_pixels(start)
    box = (0, 0, part.width - 40, part.height)
    return whole.crop(box).tobytes() == part.crop(box).tobytes()


@needs_font("\u05d3")
def test_hebrew_runs_from_right_to_left():
    assert starts_alike("\u05d3\u05e9", "\u05e9")
    assert not starts_alike("\u05d3\u05e9", "\u05d3")


@needs_font("\u05d3\u0628")
def test_arabic_letters_are_joined_even_beside_hebrew():
    initial_beh, final_reh = "\ufe91", "\ufeae"
    joined, shown = (name_pixels(f"\u05d3 {word}") for word in ("بر", initial_beh + final_reh))
    assert joined.tobytes() == shown.tobytes()


@needs_font("王さ김ד")
def test_east_asian_names_have_shapes_of_their_own_and_can_be_searched(report):
    characters = "王陳陈さ김"
    assert len({name_pixels(character).tobytes() for character in characters}) == len(characters)
    text = report("--author", "王小明", "--author", "דוד כהן")
    assert "王小明" in text
    assert "דוד כהן" in text


def test_a_character_that_no_font_has_is_named(call_cli, tmp_path):
    assert missing_font("Zoë") is None
    result = call_cli("report", "--out", tmp_path / "a.pdf", "--author", "Zoë \U00018b00")
    assert "no font on this computer has the character '\U00018b00'" in result.stderr
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])


@pytest.mark.parametrize("content", [b"My essay", b"%PDF-1.4\n% ReportLab\n/Title (My essay)"])
def test_another_file_is_not_replaced(call_cli, tmp_path, content):
    (essay := tmp_path / "essay.pdf").write_bytes(content)
    result = call_cli("report", "--out", essay)
    assert (result.returncode, result.stdout, essay.read_bytes()) == (2, "", content)
    assert "is not a report of fastsearch" in result.stderr
