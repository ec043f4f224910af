import io
import os
import re
import subprocess
import sys

import pytest

from fastsearch import Move, Position
from fastsearch.records.gamefile import load_game
from fastsearch_cli.dialogue import seats
from fastsearch_cli.main import run

TIME = "How long should the computer think about its moves (in seconds)? : "
FIRST = "Would you like to go first? (y/n): "
PROMPT = "Choose your next move: "
OPENING = """
  1 2 3 4 5 6 7 8     Player vs. Opponent
A - - - - - - - -        1. e5
B - - - - - - - -
C - - - - - - - -
D - - - - - - - -
E - - - - X - - -
F - - - - - - - -
G - - - - - - - -
H - - - - - - - -

My current move is: e5

"""
ENDING = """
  1 2 3 4 5 6 7 8     Player vs. Opponent
A - - - - - - - -        1. e5 d5
B - - O - - - - -        2. e4 e3
C - - O - - - - -        3. f4 d4
D - X O O O X - -        4. e6 e7
E - - O X X X O -        5. g4 h4
F - - X X - - - -        6. d6 d3
G - - - X - - - -        7. d2 c3
H - - - O - - - -        8. f3 b3 wins

You win!
"""
QUICK = ("--time", "0.05", "--hash", "1", "--threads", "1")
HUMAN_FIRST = (*QUICK, "--first", "human")


class Script:
    """Plays the moves it is given, then the first empty cell."""

    def __init__(self):
        self.moves, self.limits, self.names = [], [], []

    def choose(self, position, limits):
        self.limits.append(limits.time)
        return Move.parse(self.moves.pop(0)) if self.moves else position.legal_moves()[0]


@pytest.fixture
def play(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def play(typed, *args, code=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        assert run(["play", *args]) == code
        captured = capsys.readouterr()
        return captured.err if code else captured.out

    return play


@pytest.fixture
def script(monkeypatch):
    script = Script()

    def make_player(name, *args, **settings):
        script.names.append(name)
        return script

    monkeypatch.setattr(seats.PlayerSettings, "engine", property(lambda table: script))
    monkeypatch.setattr(seats, "make_player", make_player)
    return script


def last_screen(output):
    return output[output.rindex("  1 2 3") :]


def test_the_standard_game_to_the_character(play, script):
    script.moves = ["e5", "e4", "f4", "e6", "g4", "d6", "d2", "f3"]
    output = play("5\nn\nd5\ne3\nd4\ne7\nh4\nd3\nc3\nb3\n")
    assert output.startswith(TIME + FIRST + OPENING + PROMPT)
    assert output.endswith(PROMPT + ENDING)
    assert output.count(PROMPT) == 8


def test_the_human_is_o_when_moving_first(play, script):
    screen = last_screen(play("e5\n", *HUMAN_FIRST))
    assert "A X - - - - - - -        1. e5 a1\n" in screen
    assert "E - - - - O - - -\n" in screen


@pytest.mark.parametrize(
    "typed", ["E5", " e5 ", "e5\r", "\ufeffe5", "(5,5)", "e5 (5,5)", "My current move is: e5"]
)
def test_moves_as_people_type_them(play, script, typed):
    assert "1. e5 a1" in play(f"{typed}\n", *HUMAN_FIRST)


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("e55", "Not a legal move! e55 is off the board"),
        ("i9", "Not a legal move! i9 is off the board"),
        ("a0", "Not a legal move! a0 is off the board"),
        ("", "Not a legal move! '' is not a row letter"),
        ("e4 e3", "Not a legal move! 'e4 e3' is not a row letter"),
        ("\x1b[2J", "Not a legal move! '\\x1b[2J' is not"),
        ("e4 (1,2)", "Not a legal move! 'e4 (1,2)' names two different cells."),
        ("e5", "Move already taken! There is a stone on e5"),
        ("A1", "Move already taken! There is a stone on a1"),
    ],
)
def test_a_bad_move_keeps_the_turn(play, script, typed, answer):
    output = play(f"e5\n{typed}\nd4\n", *HUMAN_FIRST)
    assert PROMPT + answer in output
    assert "2. d4 a2\n" in last_screen(output)


@pytest.mark.parametrize(
    ("typed", "human_first"),
    [("Y", True), ("yes", True), (" y\r", True), ("N", False), ("No", False), ("\nyy\nn", False)],
)
def test_who_goes_first(play, script, typed, human_first):
    output = play(f"{typed}\n", *QUICK)
    assert ("My current move" not in output) == human_first
    assert output.count(FIRST) == typed.count("\n") + 1
    assert TIME not in output


@pytest.mark.parametrize("typed", ["abc", "0", "-1", "nan", "inf", "31", "1,2,3"])
def test_a_bad_time_is_asked_again(play, script, typed):
    output = play(f"{typed}\n2\nn\n")
    assert f"{TIME}'{typed}' is not a number of seconds above 0 and at most 30.\n{TIME}" in output
    assert "My current move" in output


@pytest.mark.parametrize(
    ("typed", "seconds"), [("0,5", 0.5), ("", 5), ("30", 30), (".01", 0.01), ("2 s\r", 2)]
)
def test_the_time_reaches_the_player_less_a_margin(play, script, monkeypatch, typed, seconds):
    monkeypatch.setattr("fastsearch_cli.dialogue.game.perf_counter", lambda: 100.0)
    monkeypatch.setattr("fastsearch.game.clock.perf_counter", lambda: 100.001)
    play(f"{typed}\nn\n")
    assert 0.5 * seconds < script.limits[0] < seconds - 0.002


@pytest.mark.parametrize(("typed", "prompt"), [("", TIME), ("1\n", FIRST), ("1\ny\n", PROMPT)])
def test_input_may_end_at_any_prompt(play, script, typed, prompt):
    assert play(typed).endswith(prompt + "\n")
    assert play(typed + "quit\nnever read\n").endswith(prompt)


@pytest.mark.parametrize(
    ("first", "typed", "replies"),
    [("human", "b2 a3 b1 c2 c3", "a1 c1 b3 a2"), ("computer", "a1 c1 b3 a2", "b2 a3 b1 c2 c3")],
)
def test_a_full_board_is_a_draw(play, script, first, typed, replies):
    script.moves = replies.split()
    output = play(typed.replace(" ", "\n"), *QUICK, "--first", first, "--rules", "3x3:3d")
    assert output.endswith("\n\nDraw!\n")
    assert "\n               4. c2 a2\n               5. c3\n" in last_screen(output)


def test_the_winning_move_is_announced(play):
    output = play("", *QUICK, "--first", "computer", "--moves", "e1 a1 e2 a3 e3 a5")
    assert "4. e4 wins\n" in output
    assert output.endswith("\n\nMy current move is: e4\n\nComputer wins!\n")


def test_a_finished_game_is_only_shown(play, script):
    assert play("", *HUMAN_FIRST, "--moves", "e1 a1 e2 a3 e3 a5 e4").endswith("\n\nYou win!\n")


def test_the_classic_board_shows_moves_both_ways_with_figures(play):
    output = play("", *QUICK, "--first", "computer", "--rules", "three", "--opponent", "Master")
    move = Move.parse(output.split("My current move is: ")[1][:2])
    assert f"{move} ({move.row + 1},{move.column + 1})\n3,617 nodes expanded, 47,297 vis" in output
    assert " ms of CPU time\n" in output


def test_help_lists_the_commands(play, script):
    output = play("HELP\n", *HUMAN_FIRST)
    assert all(f"  {word}" in output for word in ("hint", "undo", "save FILE", "resign", "quit"))


@pytest.mark.parametrize("opponent", ["engine", "random"])
def test_hint_and_analyze_keep_the_turn(play, opponent):
    output = play(
        "hint\nanalyze\ne4\n", *HUMAN_FIRST, "--moves", "e1 a1 e2 a3 e3 a5", "--opponent", opponent
    )
    assert "Hint: e4 (win in 1)" in output
    assert "O to move: win in 1" in output
    assert output.endswith("You win!\n")


def test_undo_takes_back_a_round(play, script):
    output = play("undo\ne5\nd5\nundo\nh8\n", *HUMAN_FIRST)
    assert output.count("You have no move to take back.") == 1
    assert "1. e5 a1\n" in last_screen(output)
    assert "2. h8 a2\n" in last_screen(output)


def test_redo_replays_what_undo_took_back(play, script):
    script.moves = ["b7", "c7", "g2"]
    output = play("e5\nd5\nundo\nundo\nredo\nREDO\nredo\nundo\nh8\nredo\n", *HUMAN_FIRST)
    assert output.count("2. d5 c7\n") == 2
    assert output.count("There is nothing to redo.") == 2


def test_fix_keeps_every_other_move(play, script):
    script.moves = ["b7", "c7", "g2", "h1"]
    output = play("e5\nd5\na1\nFix 1.  E6\ne5\n", *HUMAN_FIRST)
    assert "Your move in round 1 is now e6, not e5." in output
    assert re.findall(r"\d\. (.*)", last_screen(output)) == ["e6 b7", "d5 c7", "a1 g2", "e5 h1"]


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("fix 1 a2", "Not fixed: a2 is played in round 2."),
        ("fix 3 h8", "Not fixed: there is no move of yours in round 3."),
        ("fix 1 z9", "Not fixed: z9 is off the board"),
        ("fix e5 e6", "Not fixed: 'e5' is not the number of a round"),
        ("fix 1 e5", "Your move in round 1 is e5 already."),
        ("fix", "Give the round and your true move there"),
        ("draw", "A line is still open"),
        ("time 31", "'31' is not a number of seconds"),
        ("retry 9", "there is no move of yours in round 9."),
        ("why z9", "z9 is off the board"),
    ],
)
def test_a_refused_command_changes_nothing(play, script, typed, answer):
    output = play(f"e5\nd5\n{typed}\nboard\n", *HUMAN_FIRST)
    assert PROMPT + answer in output
    assert re.findall(r"\d\. (.*)", last_screen(output)) == ["e5 a1", "d5 a2"]
    assert output.count("2. d5 a2") == 2


def test_time_changes_the_computers_allowance(play, script):
    assert "The computer has 30 s a move." in play("e5\ntime 30\nd5\n", *HUMAN_FIRST)
    assert script.limits[0] < 0.05 < script.limits[1]


def test_why_and_review_use_the_letters_on_the_screen(play):
    start = "--opponent", "beginner", "--moves", "e4 a1 e5 h8"
    output = play("why\nwhy e3\nreview\ne3\n", *HUMAN_FIRST, *start)
    assert "O to move wins in 2." in output
    assert "O e3 makes a fork: it threatens e2 and e6" in output
    assert "human (O) moved first, against beginner (X)." in output
    assert "3. e3 e2" in last_screen(output)


def test_review_blames_nobody_for_the_moves_that_were_given(play):
    start = "--opponent", "beginner", "--rules", "3x3:3d", "--moves", "b2 a2"
    output = play("a1\nreview\n", *HUMAN_FIRST, *start)
    assert "The game began from b2 a2, which nobody chose." in output
    assert "a2??" not in output


def test_explanations_in_a_transcript_are_not_taken_for_moves(play, tmp_path):
    start = "--opponent", "beginner", "--moves", "e4 a1 e5 h8"
    (tmp_path / "log").write_text(play("why\ne3\nanalyze\nwhy\n", *HUMAN_FIRST, *start))
    assert str(load_game("log").position) == "e4 a1 e5 h8 e3 e2"


def test_nothing_is_kept_through_a_pipe(play, script, tmp_path, monkeypatch):
    monkeypatch.setenv("FASTSEARCH_GAMES", str(tmp_path))
    play("e5\n", *HUMAN_FIRST)
    assert os.listdir(tmp_path) == []
    assert "no unfinished game" in play("", "--resume", code=2)


def test_resigning(play, script):
    assert play("resign\ne5\n", *HUMAN_FIRST).endswith("H - - - - - - - -\n\nComputer wins!\n")


def test_a_saved_game_goes_on_with_its_rules_sides_and_opponent(play, script):
    play('e5\nsave "My Game.txt"\n', *QUICK, "--first=computer", "--rules=6x6:4", "--level=2")
    output = play("f6\n", *QUICK, "--load", "My Game.txt")
    assert FIRST not in output
    assert "A X X X - - -        1. a1 e5\nB - - - - - -        2. a2 f6\n" in output
    assert script.names == ["level2", "level2"]


def test_a_transcript_goes_on(play, script, tmp_path):
    (tmp_path / "log").write_text(play("1\ny\ne5\nzz\nd5\n"), encoding="utf-16")
    assert "3. h8 a3" in play("h8\n", *QUICK, "--load", "log")


def test_a_file_cannot_name_a_command_as_the_opponent(play, script, tmp_path):
    (tmp_path / "game").write_text("first: human\nsecond: ugi:false\ne5 d5")
    play("", *QUICK, "--load", "game")
    assert script.names == ["engine"]


def test_a_failed_save_loses_nothing(play, script, tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    play("d4\nsave game\n", *HUMAN_FIRST)
    monkeypatch.setattr(os, "fsync", disk_full)
    output = play("e5\nsave game\nsave no/folder\nsave .\nsave\nsave a\0b\nd5\n", *HUMAN_FIRST)
    assert "Could not save to game: No space left on device." in output
    assert output.count("Could not save") == 4
    assert "2. d5 a2" in output
    assert os.listdir(tmp_path) == ["game"]
    assert load_game("game").position == Position.parse("d4 a1")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("--time 31", "at most 30"),
        ("--first me", "'me'"),
        ("--level 6", "--level"),
        ("--level 1 --opponent master", "not both"),
        ("--moves e5 --load game", "not both"),
        ("--moves e5,e5", "e5 is already taken"),
        ("--load missing", "missing: No such file"),
        ("--opponent nobody", "nobody"),
        ("--rules 9x9:4", "3 to 8"),
        ("--threads 0", "--threads"),
        ("--hash 99999999", "hash"),
    ],
)
def test_bad_arguments(play, args, cause):
    error = play("", *args.split(), code=2)
    assert cause in error
    assert error.count("\n") == 1


def test_two_copies_play_each_other_through_pipes():
    def start(first):
        command = [sys.executable, "-m", "fastsearch_cli", *QUICK, "--first", first]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def next_event(copy):
        events = ("My current move is: ", "Computer wins!", "You win!", "Draw!")
        return next(line for line in copy.stdout if line.startswith(events))

    with start("computer") as first, start("human") as second:
        position, mover, other = Position(), first, second
        while not position.is_over:
            move = next_event(mover).split()[-1]
            position = position.play(move)
            print(move, file=other.stdin, flush=True)
            mover, other = other, mover
        endings = ("Computer wins!\n", "You win!\n") if position.winner else ("Draw!\n",) * 2
        assert (next_event(other), next_event(mover)) == endings
    assert first.returncode == second.returncode == 0


def test_two_people_share_the_commands_and_keep_their_letters(play):
    typed = "e1\na1\nundo\na2\nfix 1 a3\nfix 1 o a3\nsave game\nresign\n"
    output = play(typed, "--opponent", "Human")
    assert not re.search("My current|How long|go first", output)
    assert re.findall(r"(\w) to move", output) == list("XOXOXX")
    assert "Give the round, the side and its true move" in output
    assert "A - - O - - - - -        1. e1 a3\n" in last_screen(output)
    assert output.endswith("O wins!\n")
    assert play("e2\nb1\ne3\nb2\ne4\n", "--load", "game").endswith("\nX wins!\n")


def test_why_explains_the_computers_move(play):
    start = "--opponent", "beginner", "--moves", "e1 a1 e2 h8"
    assert "X e4 blocks" in play("e3\nwhy e4\n", *HUMAN_FIRST, *start)


def test_a_refused_fix_gives_the_next_step(play, script):
    assert "Or type retry 1 to play on" in play("e5\nd5\nfix 1 a2\n", *HUMAN_FIRST)


def test_save_keeps_a_file_of_two_games(play, script, tmp_path):
    (tmp_path / "games").write_text(text := "fastsearch game 1\n1. e5 d5\n" * 2)
    assert "games exists and is not one game" in play("e5\nsave games\n", *HUMAN_FIRST)
    assert (tmp_path / "games").read_text() == text
