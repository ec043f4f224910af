import pytest

from fastsearch.records.positionfile import Line, position_lines


def test_titles_comments_and_blank_lines():
    text = "My openings\n=====\n# note\n\nE5 D5 ; W 7\n,,\nnonsense\n- # empty"
    assert list(position_lines(text.split("\n"))) == [
        Line(1, "my openings", True),
        Line(2, "=====", True),
        Line(5, "e5 d5", False),
        Line(7, "nonsense", False),
        Line(8, "-", False),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "e5",
        "z9",
        "1. e5",
        "-",
        "startpos",
        "xo2/4/4/4",
        "xox/3/3",
        "xo../..../..../....",
        "ee5 d5",
        "es d5",
    ],
)
def test_a_position_is_never_taken_for_a_title(text):
    assert list(position_lines([text])) == [Line(1, text, False)]


def test_a_comment_may_name_the_rules():
    lines = position_lines(["a1", "# rules: three", "b2"])
    assert [line.rules and str(line.rules) for line in lines] == [None, "three"]


def test_whatever_is_left_out_is_quoted():
    text = "After e5\ne5;d5;e4\ne5 d5 ; x to move: win in 6, best e4\nb2 ; W 7 # e5;d5"
    title, semicolons, *others = (line.notice for line in position_lines(text.split("\n")))
    assert title == "line 1: skipped as a title: 'After e5'"
    assert semicolons.startswith("line 2: the moves after ; are ignored: 'd5;e4'")
    assert others == ["", ""]
