import os
import queue
import re
import subprocess
import sys
import threading

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsearch import FOUR, Limits, Position
from fastsearch_cli.ugi.reading import read_go, read_position

BLOCK_AT_A4 = "position startpos moves a1 h8 a2 h6 a3"
WON = "position startpos moves d3 a1 d4 a8 d5 h1"
FINISHED = f"{WON} d6"
DRAWN = "position startpos moves e6 e4 d5"
WITHOUT_BOOK = "setoption name OwnBook value false"
OPEN = "position startpos moves b2 d4 e5"
INFO = (
    r"info depth \d+ (multipv \d+ )?score (cp|mate) -?\d+ (wdl 0 1000 0 )?"
    r"nodes \d+ nps \d+ time \d+ pv( [a-h][1-8])+"
)


class Manager:
    def __init__(self, **options):
        command = [sys.executable, "-m", "fastsearch_cli", "ugi", "--hash", "8"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **options
        )
        self.lines = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        with self.process.stdout as output:
            for line in output:
                self.lines.put(line.removesuffix("\n"))

    def ask(self, *commands, until):
        self.process.stdin.write("".join(f"{command}\n" for command in commands))
        self.process.stdin.flush()
        lines = [self.lines.get(timeout=120)]
        while not lines[-1].startswith(until):
            lines.append(self.lines.get(timeout=120))
        return lines

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.stdin.close()
        try:
            assert self.process.wait(timeout=30) == 0
        finally:
            self.process.kill()


@pytest.fixture(scope="module")
def running():
    with Manager() as manager:
        yield manager


@pytest.fixture
def ugi(running):
    defaults = "setoption name MultiPV value 1", "setoption name OwnBook value true"
    running.ask("stop", "uginewgame", *defaults, "isready", until="readyok")
    return running


def test_ugiok_needs_no_compiled_code(tmp_path):
    with Manager(env=os.environ | {"FASTSEARCH_CACHE": str(tmp_path)}) as manager:
        lines = manager.ask("ugi", until="ugiok")
    assert not list(tmp_path.iterdir())
    assert lines[0].startswith("id name fastsearch")
    names = [line.split()[2] for line in lines if line.startswith("option")]
    assert names == ["Hash", "Threads", "Rules", "OwnBook", "MoveOverhead", "MultiPV"]
    assert "option name OwnBook type check default true" in lines


@pytest.mark.parametrize(
    "limit",
    ["movetime 0", "nodes 1", "depth 0", "p1time 3 p2time 3 p1inc 0 p2inc 0", "p1time 9 p2time -5"],
)
def test_no_time_still_gives_a_legal_move_and_the_block(ugi, limit):
    assert ugi.ask(BLOCK_AT_A4, f"go {limit}", until="bestmove")[-1] == "bestmove a4"
    _, move = ugi.ask(OPEN, f"go {limit}", until="bestmove")[-1].split(" ")
    assert Position.parse("b2 d4 e5").play(move).stones == 4


def test_go_infinite_waits_for_stop_even_when_won(ugi):
    assert " score mate 1 " in ugi.ask(WON, "go infinite", until="info")[-1]
    assert ugi.ask("isready", until="readyok") == ["readyok"]
    assert ugi.ask("stop", until="bestmove") in (["bestmove d2"], ["bestmove d6"])


def test_a_book_move_claims_no_depth(ugi):
    remark, info, _ = ugi.ask("position startpos moves b2", "go depth 12", until="bestmove")
    assert remark == "info string from the book: draw"
    assert info.startswith("info depth 0 score cp 0 wdl 0 1000 0 ")


def test_a_draw_that_is_kept_in_a_hurry_is_not_a_mere_estimate(ugi):
    *_, answer = ugi.ask("position startpos moves c4 e4", "go nodes 1", until="bestmove")
    reply = "c6" if answer != "bestmove c6" else "c2"
    said = ugi.ask(f"moves {answer.split()[1]} {reply}", "go nodes 1", until="bestmove")
    assert any(line.endswith(("proven not to lose", "proven draw")) for line in said)


def test_go_infinite_reports_each_depth_once_and_tells_a_draw_from_an_estimate(ugi):
    *estimates, _ = ugi.ask(WITHOUT_BOOK, DRAWN, "go infinite", until="info string proven draw")
    draw, _ = ugi.ask("stop", until="bestmove")
    assert [int(line.split()[2]) for line in [*estimates, draw]] == [*range(1, len(estimates) + 2)]
    assert estimates and not any("wdl" in line for line in estimates)
    assert " score cp 0 wdl 0 1000 0 " in draw


@pytest.mark.parametrize(
    ("position", "go", "score", "best"),
    [
        (WON, "searchmoves b7 D6 depth 3", "mate 1", "d6"),
        (WON, "depth 3 searchmoves b7", "mate 3", "b7"),
        (BLOCK_AT_A4, "searchmoves b7 movetime 0", "mate -2", "b7"),
        ("position startpos", "nodes 99999 searchmoves h8", "mate -16", "h8"),
    ],
)
def test_searchmoves_values_only_those_moves(ugi, position, go, score, best):
    *_, info, answer = ugi.ask(position, f"go {go}", until="bestmove")
    assert f" score {score} " in info
    assert answer == f"bestmove {best}"


def test_searchmoves_goes_with_multipv(ugi):
    commands = "setoption name MultiPV value 9", "go depth 2 searchmoves d5 a1 e4"
    lines = ugi.ask("position startpos", *commands, until="bestmove")
    assert [line.partition(" pv ")[2][:2] for line in lines[-4:-1]] == ["d5", "e4", "a1"]


def test_d_shows_the_board(ugi):
    lines = ugi.ask("position startpos moves a1 b3", "d", "isready", until="readyok")
    assert lines[:3] == ["  1 2 3 4 5 6 7 8", "A X - - - - - - -", "B - - O - - - - -"]
    assert lines[-3:-1] == [f"Fen: {Position.parse('a1 b3').board_string()}", "X to move."]


def test_a_stray_stop_does_not_end_the_next_search(ugi):
    commands = WITHOUT_BOOK, "stop", "position startpos moves a1", "stop", "go depth 20"
    *_, info, _ = ugi.ask(*commands, until="bestmove")
    assert " score mate " in info


def test_commands_during_a_search_neither_end_it_nor_garble_its_lines(ugi):
    during = ["isready"] * 200 + [
        "uginewgame",
        "setoption name Hash value 4",
        "isready",
        "go depth 1",
    ]
    lines = ugi.ask(OPEN, "go infinite", *during, until="info string a search is running")[:-1]
    assert lines.count("readyok") == 201
    *rest, best, _ = ugi.ask("stop", "isready", until="readyok")
    assert all(
        re.fullmatch(f"readyok|info string (proven|from the book:) draw|{INFO}", line)
        for line in lines + rest
    )
    assert re.fullmatch("bestmove [a-h][1-8]", best)


def test_searches_sent_together_are_answered_in_turn(ugi):
    first = ugi.ask(BLOCK_AT_A4, "go depth 2", FINISHED, "go depth 2", until="bestmove")
    assert first[-1] == "bestmove a4"
    assert ugi.ask(until="bestmove")[-1] == "bestmove 0000"


@pytest.mark.parametrize("last", [[], ["quit"]])
def test_quit_or_the_end_of_input_ends_a_search(last):
    with Manager() as manager:
        manager.ask("isready", OPEN, "go infinite", until="info")
        manager.ask("isready", *last, until="readyok")
        if last:
            manager.process.wait(timeout=30)
    assert manager.process.returncode == 0


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("position startpos moves e5 e5", "illegal move 2: e5 is already taken"),
        ("moves z9", "off the board"),
        ("position fen 8/8 x", "2 rows"),
        ("position", "expected: position"),
        ("setoption name Hash value 99999999999", "Hash runs from 1 to"),
        ("setoption name hash value lots", "whole number"),
        ("setoption name Rules value chess", "unknown rules"),
        ("setoption name OwnBook value maybe", "true or false"),
        ("setoption", "expected: setoption"),
        ("go movetime", "movetime needs a whole number"),
        ("go sideways", "go has no 'sideways'"),
        ("go depth 3 4", "go has no '4'"),
        ("go depth 3 searchmoves", "searchmoves: name one move or more"),
        ("go searchmoves a4 a1 depth 3", "searchmoves: a1 is already taken"),
        ("query weather", "unknown query"),
        ("frobnicate", "unknown command 'frobnicate'"),
        pytest.param("x" * 50_000, "fewer than 10,000", id="long line"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(ugi, command, cause):
    said, _ = ugi.ask(BLOCK_AT_A4, command, "isready", until="readyok")
    assert said.startswith("info string ")
    assert cause in said
    assert ugi.ask("go nodes 100", until="bestmove")[-1] == "bestmove a4"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_a_table_that_does_not_fit_gives_way_to_a_small_one():
    with Manager() as manager:
        psutil.Process(manager.process.pid).rlimit(psutil.RLIMIT_AS, (8 << 30, 8 << 30))
        said, _ = manager.ask("setoption name Hash value 16384", "isready", until="readyok")
        assert said.endswith("using 16 MB")
        assert manager.ask(BLOCK_AT_A4, "go nodes 1", until="bestmove")[-1] == "bestmove a4"


def test_go_on_a_finished_game_says_so_and_does_not_hang_the_manager(ugi):
    lines = ugi.ask(FINISHED, "go movetime 10", until="bestmove")
    assert lines == ["info string the game is already over: x has won", "bestmove 0000"]


@pytest.mark.parametrize(
    ("commands", "answers"),
    [
        (["position startpos"], "true false none"),
        (["POSITION  startpos\r", "moves E5", "setoption name Debug value 1"], "false false none"),
        ([FINISHED], "false true p1win"),
        (["position startpos moves h8 a1 h6 a2 h4 a3 h2 a4"], "true true p2win"),
        (["setoption name RULES value 3x3:3", "position fen xox/oxo/oxx o"], "false true draw"),
    ],
)
def test_queries(ugi, commands, answers):
    queries = ["query p1turn", "query gameover", "query result"]
    lines = ugi.ask(
        *commands, *queries, "setoption name Rules value four", "isready", until="readyok"
    )
    assert lines[:-1] == [f"response {answer}" for answer in answers.split()]


def test_multipv_ranks_several_moves(ugi):
    lines = ugi.ask("setoption name MultiPV value 3", WON, "go depth 2", until="bestmove")
    assert all(re.fullmatch(INFO, line) for line in lines[:-1])
    assert [line.split()[4] for line in lines[-4:-1]] == ["1", "2", "3"]
    assert {line.split()[-1] for line in lines[-4:-2]} == {"d2", "d6"}


@pytest.mark.parametrize(
    "text",
    [
        "startpos moves e5 d5 e4",
        "fen startpos moves e5 moves d5 e4",
        "fen 8/8/8/4o3/4x3/8/8/8 x moves e4",
    ],
)
def test_positions_as_managers_send_them(text):
    assert read_position(text.split(), FOUR) == Position.parse("e5 d5 e4")


@given(st.integers(1, 10**7), st.integers(0, 10**5))
def test_the_clock_is_never_half_spent_on_one_move(left, increment):
    words = f"p1time 999999999 p2time {left} p1inc 0 p2inc {increment}".split()
    seconds = read_go(words, Position.parse("e5"), 10).limits.time
    assert max(0, left / 12 - 11) <= seconds * 1000 < left / 2


def test_movetime_leaves_the_overhead():
    assert read_go(["movetime", "50", "depth", "3"], Position(), 10).limits == Limits(0.04, 3)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full disk")
@pytest.mark.parametrize("commands", ["ugi\n", "go depth 2\nstop\nisready\n", "go infinite\n"])
def test_a_full_disk_ends_the_session_with_one_line(commands):
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [sys.executable, "-m", "fastsearch_cli", "ugi", "--hash", "1"],
            input=f"{commands}stop\nisready\n",
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
            timeout=120,
        )
    assert (done.returncode, done.stderr) == (2, "fastsearch: No space left on device\n")
