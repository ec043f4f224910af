import pytest

from fastsearch import FastsearchError
from fastsearch_cli.board.study import Line, Study


def study_of(*lines, **fields):
    study = Study(**fields)
    for moves in lines:
        study.visit(Line(moves=tuple(moves.split())))
    return study


def lines_of(study):
    return [" ".join(line.moves) for line in study.lines]


@pytest.mark.parametrize(
    ("deleted", "left"),
    [
        ("a1 b1 c1", ["a1 b1", "h8", "a1 b2"]),
        ("a1 b1", ["a1 b2", "h8"]),
        ("a1 b2", ["a1 b1 c1", "h8"]),
        ("a1", ["h8"]),
    ],
)
def test_a_deletion_leaves_the_nearest_line_as_the_main_one_and_can_be_undone(deleted, left):
    study = study_of("a1 b1 c1", "h8", "a1 b2", deleted)
    study.delete()
    assert (lines_of(study), " ".join(study.here.moves)) == (left, deleted[:-2].strip())
    study.visit(Line(moves=("g7",)))
    study.restore()
    assert (lines_of(study), study.here.moves) == (["a1 b1 c1", "h8", "a1 b2", "g7"], ("g7",))


def test_looking_around_never_changes_a_game_that_is_played():
    study = study_of("a1 b1", "a1 b1 c1", "a1 b1 c1 d1", seconds=1)
    assert lines_of(study) == ["a1 b1", "a1 b1 c1 d1"]
    with pytest.raises(FastsearchError, match="what was played"):
        study.promote()
    study.at = 2
    with pytest.raises(FastsearchError, match="only a move of your analysis"):
        study.delete()
