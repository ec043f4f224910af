"""Tables, sentences, tags and position files, and what a save may replace."""

import pytest

from fastsearch import THREE, FastsearchError, Position
from fastsearch.records.gamefile import load_game, parse_record, parse_records, save_game
from fastsearch.records.positionfile import position_lines
from fastsearch_cli.display.render import screen
from tests.records.test_transcripts import GAMES, OTHER, G, boards

SIX = G[:-3]


def table(head, row, moves=G):
    cells = [*moves.split(), ""]
    rounds = enumerate(zip(cells[::2], cells[1::2], strict=False), 1)
    return "\n".join([head, *(row.format(n=n, a=a, b=b) for n, (a, b) in rounds)])


def plies(head, row):
    rows = (row.format(n=n, m=m, s="OX"[n % 2]) for n, m in enumerate(G.split(), 1))
    return "\n".join([head, *rows])


@pytest.mark.parametrize(
    ("name", "moves", "start", "ending"),
    [
        ("column-per-player", G, "-", ""),
        ("semicolon-before-a-cell", "d4 c3 d5", "-", ""),
        ("semicolon-comment", G, "-", ""),
        ("game-without-moves.txt:1", "", "-", "the result is given as 0-1"),
        ("game-without-moves.txt:2", G, "-", ""),
        ("resigned", "d4 c3 d5 d6", "-", "the result is given as 0-1"),
        ("from-a-set-up", G[3:], "d4", ""),
        ("from-an-opening", G, "d4 c3", ""),
        ("sentences", G, "-", ""),
    ],
)
def test_moves_start_and_result(name, moves, start, ending):
    record = load_game(GAMES / (name if ":" in name else f"{name}.txt"))
    assert " ".join(map(str, record.position.history)) == moves
    assert (record.start, record.ending) == (Position.parse(start), ending)


@pytest.mark.parametrize(
    "text",
    [
        table("Round,O,X", "{n},{b},{a}"),
        table("Black;White;Seconds;#", "{b};{a};0,5;{n}"),
        table("#,Player,Computer,Best move", "{n},{b},{a},e5"),
        table("Ann\tBo\tComment", '{a}\t{b}\t"e4, or so"'),
        table("| Round | Ann | Bo |\n|---|---|---|", "| {n} | {b} | {a} |"),
        table("Player Computer", "{b:6} {a}"),
        table("Player vs. Computer", "{n}. {b:4} {a}"),
        table("", "{n},{b},{a}"),
        "12/11/24\n" + G,
        table("Round   Ann   Bo", "{n}.      {a}    {b}"),
        table("My notes\n\nRound,X,O,", "{n},{a},{b},") + "\n,,,\nWinner,Ann,,",
        "Round,You,Computer\n1,,d4\n2,c3,d5\n3,d6,d3\n4,h8,d2",
        plies("time,move,player,ply", "0.25,{m},{s},{n}"),
        plies("Game,Move,Side,Cell,Best", "1,{n},{s},{m},a1"),
        f"number,first,second,moves,plies\n1,Ann,Bo,{OTHER},7\n2,Bo,Ann,{G},7",
        "I played d4. Then the computer moved to c3.\n" + plies("", "{s} chose {m}.")[24:],
        plies("", "{n}. Player {s} plays {m}").replace("X", "1").replace("O", "2"),
        plies("", "{s} placed a stone at {m}!").replace("X", "Ann").replace("O", "Bo"),
        f"startpos moves {OTHER}\nstartpos moves {G} // the second",
        '[FEN "startpos moves d4"]\n1... c3 2. d5 d6 3. d3 h8 4. d2',
        '[FEN "startpos moves d4 c3"]\n2. d5 d6 3. d3 h8 4. d2',
    ],
)
def test_layouts_of_one_game(text):
    assert str(parse_record(text).position) == G


def test_each_game_of_a_table_has_its_own_order_and_result():
    text = "Game,Ann,Bo,Result\n1,d4,c3,\n1,d5,,0-1\n2,c3,d4,\n2,,d5,"
    games = [(str(game.position), game.first, game.ending[-3:]) for game in parse_records(text)]
    assert games == [("d4 c3 d5", "Ann", "0-1"), ("d4 c3 d5", "Bo", "")]


def test_a_table_without_a_gap_needs_its_order():
    text = table("Round,Player,Computer", "{n},{b},{a}", SIX)
    with pytest.raises(FastsearchError, match=r"line 1: the order is ambiguous.*first: Player"):
        parse_record(text)
    assert str(parse_record(f"first: Computer\n{text}").position) == SIX
    assert str(parse_record(table("O,X", "{b},{a}", SIX)).position) == SIX


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table("Round,X,O", "{n},{a},{b}").replace("d6", ""), "line 3: a move is missing"),
        (table("Round,X,O", "{n},{a},{b}").replace("d6", "ds"), "line 3: illegal move 'ds'"),
        (plies("side,move", "{s},{m}").replace("d6", "ds"), "line 5: illegal move 'ds'"),
        ("move,player\nd4,Ann\nd5,Ann", "line 3: d5 is marked as out of turn"),
        ("You played d4\nYou played d5", "line 2: d5 is marked as out of turn"),
        ("You played d4\nYou should have played d5", "line 2: illegal move"),
    ],
)
def test_faults_in_a_layout_are_named(text, message):
    with pytest.raises(FastsearchError, match=message):
        parse_record(text)


def test_a_result_that_the_moves_contradict_is_noticed():
    assert parse_record(f"{G} 0-1").notices == (
        "the result is given as 0-1, but the moves end 1-0",
    )


def test_cells_in_a_pgn_comment_are_noticed():
    record = parse_record('[White "Ann"]\nd4;c3;d5')
    assert (str(record.position), record.notices) == ("d4", ("line 2: skipped 'Comment: ;c3;d5'",))


def test_a_board_whose_empty_cells_show_their_numbers():
    board = load_game(GAMES / "numbered-cells.txt", THREE).position
    assert board.board_string() == "x3/1o2/2x1/4 o"


def test_the_mistakes_of_a_rating_are_games():
    board = Position.parse("e5 d5").board_string()
    text = "".join(f"# a1 turns a draw into a loss\n{each}\n" for each in ("b2", "c3 d4", board))
    assert [str(game.position) for game in parse_records(text)] == ["b2", "c3 d4", board]
    assert parse_record("# rules: three\n" + text, game=2).position.rules == THREE


def test_a_position_file_takes_the_spellings_of_an_openings_file():
    lines = position_lines(["// mine", "startpos moves e5 d5 // level", "e5 d5//too"])
    assert [str(Position.parse(line.text)) for line in lines] == ["e5 d5"] * 2


OURS = "".join(
    f"\n{screen(Position.parse(G[: 3 * n]))}\n\nMy current move is: {G[3 * n - 3 : 3 * n]}\n\n"
    f"Choose your next move: {G[3 * n : 3 * n + 2]}\n"
    for n in (1, 3, 5)
)


@pytest.mark.parametrize("text", [OURS, boards(G, 1, 2, 3)], ids=["ours", "plain"])
def test_a_transcript_may_be_cut_off_anywhere(text):
    after_a_board = text.index("\n", text.index("H -"))
    for end in range(after_a_board, len(text), 3):
        record = parse_record(text[:end])
        assert record.position.history and G.startswith(str(record.position)), text[:end]
        tail = text[:end].rpartition("7 8")[2].rstrip()
        assert record.notices or "\nH" in tail or "\nA" not in tail, text[:end]


@pytest.mark.parametrize("old", ["Dear diary", "{0}{0}", "{0}# a note", G])
def test_a_save_replaces_only_a_saved_game(tmp_path, old):
    path = tmp_path / "game.txt"
    for game in OTHER, G:
        save_game(path, game)
    path.write_text(text := old.format(path.read_text()))
    with pytest.raises(FastsearchError, match="exists and is not one game"):
        save_game(path, "e5")
    assert path.read_text() == text
