import pytest

from fastsearch import FastsearchError, GameOverError, Limits, Move, Position, Record, Side
from fastsearch.game.state import GameInProgress
from fastsearch.game.turn import Turn, think
from fastsearch.records.gamefile import format_record, parse_record


def first_cell(position):
    return Turn(position.legal_moves()[0])


def game_of(moves, first="human", second="engine", **fields):
    return GameInProgress(Record(Position.parse(moves), first, second, **fields))


def test_the_loop_waits_for_a_person_and_ends_with_the_game():
    game = game_of("e5")
    assert [str(turn.move) for turn in game.turns({Side.SECOND: first_cell})] == ["a1"]
    assert list(game.turns({Side.SECOND: first_cell})) == []
    assert len(list(game.turns(dict.fromkeys(Side, first_cell)))) + 2 == game.position.stones
    assert game.is_over


def test_an_illegal_answer_leaves_the_turn_where_it_was():
    game = game_of("e5")
    with pytest.raises(FastsearchError, match="already taken"):
        next(game.turns({Side.SECOND: lambda position: Turn(Move.parse("e5"))}))
    game.concede(game.position.turn, "engine forfeits")
    assert (game.winner, game.record.ending) == (Side.FIRST, "engine forfeits")


@pytest.mark.parametrize(
    ("names", "left"),
    [("human engine", "e5 d5"), ("engine human", "e5 d5 e4"), ("human human", "e5 d5 e4")],
)
def test_undo_goes_to_a_persons_turn(names, left):
    game = game_of("e5 d5 e4 e3", *names.split())
    game.undo()
    assert str(game.position) == left


def test_a_resignation_ends_the_game_until_it_is_taken_back():
    game = game_of("e5", "human", "human")
    game.concede(Side.SECOND)
    assert game.ending == "O resigned"
    with pytest.raises(GameOverError):
        game.play("a1")
    game.undo()
    assert (str(game.position), game.winner, game.is_over) == ("e5", None, False)


def test_moves_of_an_opening_that_were_taken_back_are_no_longer_given():
    game = game_of("e5 d5 e4 e3", given=3)
    game.undo()
    assert game.record.given == 2
    game.redo()
    assert str(game.record.start) == "e5 d5 e4"


def test_a_file_keeps_the_opening_the_letters_and_the_time():
    record = game_of("e5 d5 e4", given=1, shown_as_x=Side.FIRST, seconds=0.25).record
    again = parse_record(format_record(record))
    assert (again.given, again.x_side, again.seconds, again.notices) == (1, Side.FIRST, 0.25, ())


def test_a_search_is_followed_only_if_that_is_asked(engine):
    position, infos = Position.parse("e1 a1 e2 a3 e3 a5"), []
    assert think(engine, position, Limits(depth=1)).info is None
    turn = think(engine, position, Limits(depth=1), infos.append)
    assert (str(turn.move), turn.info) == ("e4", infos[-1])
