"""Game files are read rightly or refused, and nothing like a move is left out in silence."""

import json
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from fastsearch import FOUR, FastsearchError, Move, Position, Side
from fastsearch.records.gamefile import load_game, parse_record, rounds
from fastsearch_cli.display.render import screen
from tests.naive import quiet_game
from tests.records.test_gamefile import results

GAMES = Path(__file__).parent / "games"
G, OTHER = "d4 c3 d5 d6 d3 h8 d2", "a1 c3 a2 c4 a3 h8 a4"
LIST = "\n".join(rounds(Position.parse(G)))


def board(moves, x_side=Side.FIRST, empty="-"):
    position = Position.parse(" ".join(map(str, moves)) or "-")
    marks = {x_side: "X", x_side.other: "O", None: empty}
    rows = [[marks[position.stone_at(Move.at(r, c))] for c in range(8)] for r in range(8)]
    return "  1 2 3 4 5 6 7 8\n" + "".join(
        f"{'ABCDEFGH'[r]} {' '.join(rows[r])}\n" for r in range(8)
    )


def boards(game, *lengths):
    return "".join(board(game.split()[:length]) for length in lengths)


@pytest.mark.parametrize(
    ("name", "moves", "notice"),
    [
        *(
            (name, G, None)
            for name in ("boards-with-prompts", "unlabelled-boards", "joined", "pgn")
        ),
        *((name, G, None) for name in ("board-then-bare-list", "screen-then-numbered-notes")),
        ("comment-on-first-line", G, None),
        ("dotted-boards", OTHER, None),
        ("note-after", "e5 d5 e4 e3", "line 2: skipped 'Notes: d4 wins'"),
        ("two-games", OTHER, "two-games.txt:N picks another"),
    ],
)
def test_files_as_students_publish_them(name, moves, notice):
    record = load_game(GAMES / f"{name}.txt")
    assert str(record.position) == moves
    assert [notice in each for each in record.notices] == ([True] if notice else [])


@pytest.mark.parametrize(
    "text",
    [
        "Round: 3\nOpening: d4 c3\nd5 d6 d3 h8 d2 1-0\nNotes: e4 was better",
        '[Event "club"]\n1. d4 c3 ; better is e4\n2. d5 d6 3. d3 h8 4. d2',
        "d4-c3 d5-d6 d3-h8 d2",
        "{a comment\nof e5, on two lines} d4 c3 d5 d6 // e4\nd3 h8 d2",
        '[Event "#1 {club"]\n1. d4! c3?! $2 (1... e5 2. e4) 2. d5 {e1} 2... d6 3. d3 h8 4. d2# 1-0',
        "d4 (4,4) c3 (3,3) d5 (a good move) d6 d3 h8 d2",
        "\n".join(
            f"{name}: {move}" for name, move in zip(["Ann", "Bo"] * 4, G.split(), strict=False)
        ),
        "\n".join(f"{'XO'[n % 2]} plays {move}" for n, move in enumerate(G.split())),
        f"CS 420\nMe vs AI\n{G}\nAnn won with d2.",
        f"Club night, room B2\n\n{G}",
        f"Room: B2\n{LIST}",
        f"{LIST}\n\nNotes\n1. Centre cells score best.",
        f"{LIST}\n\n{boards(G, 4)}",
        boards(G, 0, 2, 4, 6, 7),
        boards(G, 1, 1, 3, 5, 7),
        boards(G, 1, 2) + "Typed: d5\nReply: d6\nTyped: d3\n" + boards(G, 5, 6, 7),
        boards(G, 1, 2) + board(["d4", "c3", "a1"]) + boards(G, 2, 3, 4, 5, 6, 7),
        screen(Position.parse(G)).replace("X", "\x1b[91mX\x1b[0m").replace(" 1 ", "\u200b 1 "),
    ],
)
def test_more_ways_to_write_a_game(text):
    assert str(parse_record(text).position) == G


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ((GAMES / "typo-first-move.txt").read_text(), "line 1: illegal move 'es'"),
        ("d4 is the best start\nc3 d5", "line 1: illegal move 'is'"),
        ("I opened with d4\nc3 d5", "line 1: illegal move 'I opened with d4'"),
        ("e5 d5\nAlternative: d4", "line 2: illegal move 'Alternative: d4'"),
        ("e5 d5\nBest move: d4", "line 2: illegal move 'Best move: d4'"),
        ("e5 d5\nWins: d4", "a note goes after #"),
        ("e5 d5 44", "line 1: illegal move '44'"),
        ("1. e5\n2. e4 e3", "line 2: e3 does not fit the numbering"),
        ("1... d5 2. e4", "line 1: d5 is marked as out of turn"),
        ("X: e5\nO: d5\nO: e3", "line 3: e3 is marked as out of turn"),
        ("e5 {d5\ne4", "line 1: the comment that starts with { is never closed"),
        (f"{G}\ne5", "line 2: illegal move 'e5': the game is already over"),
        (boards(G, 1, 5), "line 10: the board adds c3 d3 d5 d6, out of turn or in an order"),
        (boards(G, 2, 4), "nothing shows who moved first"),
    ],
)
def test_what_might_be_misread_is_refused(text, message):
    with pytest.raises(FastsearchError) as error:
        parse_record(text)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("text", "moves", "notice"),
    [
        ("e5 d5\n5 4", "e5 d5", "line 2: skipped '5 4'"),
        ("Type a cell: c3\n" + boards(G, 2, 4), "c3 d4 d6 d5", "c3 is taken for the first move"),
        ("My best game\ne5 d5", "e5 d5", "line 1: skipped 'My best game'"),
        ("e5 d5\nd4 wins", "e5 d5 d4", "line 2: d4 is read as a move, but it does not win"),
        (boards(G, 1, 2, 3) + "I think about e1", "d4 c3 d5", "line 28: skipped 'e1'"),
        (boards(G, 1, 2, 3)[:-36], "d4 c3", "line 19: skipped part of a board"),
        (boards(G, 3, 4), "d6", "line 1: nothing shows the order of these 3 stones"),
        (boards(G, 4), "", "X is taken to move"),
        (boards(G, 2), "d4 c3", "X is taken to move"),
    ],
)
def test_what_is_left_out_or_assumed_is_said(text, moves, notice):
    record = parse_record(text)
    assert " ".join(map(str, record.position.history)) == moves
    assert any(notice in each for each in record.notices)


@pytest.mark.parametrize(
    "text",
    [
        (GAMES / "two-games.txt").read_text(),
        f"{G}\n{OTHER}",
        f"{G}\n\n{OTHER}".replace(" ", "\n"),
        f"Game 1: {G}\nGame #2: {OTHER}",
        f"{LIST}\n" + "\n".join(rounds(Position.parse(OTHER))),
        f'[White "A"]\n{G} 1-0\n[White "B"]\n{OTHER} 1-0',
        f"fastsearch game 1\n{G}\nfastsearch game 1\n{OTHER}",
        boards(G, *range(8)) + boards(OTHER, *range(1, 8)),
    ],
)
def test_a_file_of_several_games(text):
    assert [str(parse_record(text, game=n).position) for n in (1, 2, None)] == [G, OTHER, OTHER]
    assert "the last of 2 games" in parse_record(text).notices[-1]
    with pytest.raises(FastsearchError, match="there is no game 3"):
        parse_record(text, game=3)


games = st.builds(quiet_game, st.just(FOUR), st.integers(3, 24), st.integers(0, 10**6))


@settings(max_examples=30)
@given(games, st.sampled_from(Side), st.sampled_from("-._"), st.sampled_from([1, 2]))
def test_successive_boards_give_the_game_and_its_letters(game, x_side, empty, step):
    lengths = [*range(1, game.stones, step), game.stones]
    record = parse_record("\n".join(board(game.history[:n], x_side, empty) for n in lengths))
    assert (record.position.history, record.x_side, record.notices) == (game.history, x_side, ())


@given(games, st.sampled_from([" ", "\n"]), st.data())
def test_a_mistyped_move_never_vanishes(game, gap, data):
    words = [str(move) for move in game.history]
    at, key = data.draw(st.integers(0, len(words) - 1)), data.draw(st.sampled_from("sjq09"))
    row, column = words[at]
    words[at] = data.draw(
        st.sampled_from([row + key, key + column, row + row + column, column + row, row])
    )
    assume(not words[at].isdigit())  # a bare number may number the moves
    with pytest.raises(FastsearchError, match=f"line {1 if gap == ' ' else at + 1}:"):
        parse_record(gap.join(words))


def test_names_come_from_tags_and_from_a_watched_game():
    tagged = load_game(GAMES / "pgn.txt")
    assert (tagged.first, tagged.second) == ("v1", "v2")
    watched = parse_record(
        f"human (X) plays e5\nlevel2 (O) plays d5\n{screen(Position.parse('e5 d5'))}"
    )
    assert (watched.first, watched.second, watched.x_side) == ("human", "level2", Side.FIRST)


def test_results_give_each_game_as_it_stands():
    opening, end = "8/8/8/4o3/4x3/8/8/8 x", Position.parse("e5 d5 e4").board_string()
    players = {"first": "A", "second": "B", "result": "1-0"}
    text = results(
        {
            "number": 1,
            **players,
            "opening": opening,
            "played": "e4",
            "moves": end,
            "forfeit": "late",
        },
        *({"number": number, **players, "moves": "a1"} for number in (2, 3, 4)),
        {"action": "void", "games": [2, 3]},
        {"number": 2, **players, "moves": "b2"},
        {"number": 4, **players, "moves": "-", "ruling": "entered", "note": "on paper"},
        {"number": 5, **players, "opening": opening, "moves": end},
    )
    first, replayed, entered, old = (parse_record(text, game=n) for n in (1, 2, 4, 5))
    assert (first.start.board_string(), first.position.board_string()) == (opening, end)
    assert first.ending == "B forfeited: late"
    assert str(replayed.position) == "b2"
    assert entered.ending == "the result was entered by hand as 1-0: on paper"
    assert (str(old.position), "without its moves" in old.notices[0]) == (end, True)
    with pytest.raises(FastsearchError, match="game 3 was withdrawn"):
        parse_record(text, game=3)


def test_a_list_of_moves_as_json():
    assert str(parse_record(json.dumps({"moves": [{"move": "e5"}, "d5"]})).position) == "e5 d5"
