import json
import os
import time

import pytest

from fastsearch import FOUR, FastsearchError, Limits, Position, play_match
from fastsearch.arena import as_entrant, idle, open_player, referee
from fastsearch.arena.entrant import Conditions, Console, Entrant, ScheduledGame, Ugi
from fastsearch.programs.command import Command
from fastsearch.programs.console.dialogue import Dialogue, Question

QUESTIONS = (
    Question("Who starts [me/you]?", "you", "me"),
    Question("Milliseconds (1-9999)?", "{milliseconds}", "{milliseconds}"),
)
DIALOGUES = {
    "standard": Dialogue(),
    "board": Dialogue(QUESTIONS, "your  TURN>", "board"),
    "numbers": Dialogue(QUESTIONS, "Your turn>", r"row (\d), column (\d)"),
}


class Bot:
    def __init__(self, choose=lambda position: position.legal_moves()[-1]):
        self._choose = choose

    def choose(self, position, limits):
        return self._choose(position)


@pytest.fixture
def console(mock):
    return lambda style, *args: Console(
        Command.parse(mock("console", style, *args)), DIALOGUES[style]
    )


def play(first, second, grace=30, startup=60, opening="-"):
    conditions = Conditions(limits=Limits(time=0.05), grace=grace)
    first, second = (
        conditions.admit(Entrant(name, kind, startup=startup))
        for name, kind in (("A", first), ("B", second))
    )
    return referee.play_game(ScheduledGame(1, first, second, Position.parse(opening), 0))


@pytest.mark.parametrize("style", DIALOGUES)
def test_a_console_program_plays_either_side(console, style):
    first, second = play(console(style, "stutter"), Bot()), play(Bot(), console(style))
    assert (first.moves, first.result, first.forfeit) == ("a1 h8 a2 h7 a3 h6 a4", "1-0", None)
    assert (second.moves, second.result, second.forfeit) == ("h8 a1 h7 a2 h6 a3 h5", "1-0", None)


@pytest.mark.parametrize(
    ("style", "fault", "reason"),
    [
        ("standard", "taken", "illegal move: h8 is already taken"),
        ("standard", "offboard", "illegal move: z9 is off the board"),
        ("standard", "pass", "no move"),
        ("standard", "crash", "crash: it exited with code 3"),
        ("standard", "killed", "crash: it was ended by SIGTERM"),
        ("standard", "flood", "endless output"),
        ("standard", "silent", "silence: no move"),
        ("standard", "drip", "silence: no move"),
        ("board", "flood", "endless output"),
        ("board", "taken", "no move"),
        ("board", "twice", "illegal move: its board differs from the game's at a1 h7"),
    ],
)
def test_a_faulty_console_program_forfeits(console, style, fault, reason):
    game = play(Bot(), console(style, fault), grace=0.2 if "silence" in reason else 30)
    assert (game.moves, game.result) == ("h8", "1-0")
    assert game.forfeit.startswith(reason)
    assert 0 < len(game.transcript) <= 4000


def test_the_transcript_has_both_sides_of_the_dialogue(console):
    transcript = play(console("standard", "crash"), Bot()).transcript
    assert transcript.endswith("<<< n\noops, out of cheese\n")
    assert "<<< 0.05\n" in transcript


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("null", "illegal move: '0000'"),
        ("crash", "crash: it exited with code 4"),
        ("helper", "crash: it exited with code 3"),
        ("silent", "silence: no bestmove"),
        ("mute", ("silence: no ugiok", "too slow: no ugiok")),  # which is its start-up
    ],
)
def test_a_faulty_ugi_program_forfeits(mock, fault, reason):
    program = Ugi(Command.parse(mock("ugi", fault)))
    game = play(program, Bot(), 0.2 if fault == "silent" else 30, 0.2 if fault == "mute" else 60)
    assert game.result == "0-1"
    assert game.forfeit.startswith(reason)
    assert "<<< ugi\n" in game.transcript


@pytest.mark.parametrize(
    ("choose", "reason"),
    [
        (lambda position: 1 / 0, "crash: ZeroDivisionError"),
        (lambda position: None, "illegal move: 'None' is not a move"),
        (lambda position: 1.5, "illegal move"),
        (lambda position: 64, "illegal move: cell 64 is off the board"),
        (lambda position: "h8", "illegal move: h8 is already taken"),
        (lambda position: time.sleep(0.1) or "a1", "too slow"),
    ],
)
def test_a_faulty_bot_forfeits(choose, reason):
    game = play(Bot(), Bot(choose), grace=0.04 if reason == "too slow" else 30)
    assert game.forfeit.startswith(reason)
    assert (game.loser, game.plies) == ("B", 1)


@pytest.mark.posix
def test_a_file_that_cannot_run_forfeits(tmp_path):
    (program := tmp_path / "program").write_bytes(b"MZ\0\0")
    program.chmod(0o755)
    assert play(Console(Command.parse(str(program))), Bot()).forfeit.startswith(
        "crash: cannot start"
    )


def test_a_program_and_its_children_end_with_the_game(console, tmp_path, eventually, running):
    play(Bot(), console("standard", "stubborn", tmp_path / "pids"), grace=1.5)
    assert len((tmp_path / "pids").read_text().split()) == 2
    eventually(lambda: not running(tmp_path))


def test_commands_see_no_shell(mock, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = play_match(f"ugi:{mock('ugi')} none $HOME;x > y", Bot(), grace=30)
    assert result.points == 1
    assert [path.name for path in tmp_path.iterdir()] == ["$HOME;x"]


def test_one_ugi_process_serves_a_match_and_then_ends(mock, tmp_path, eventually, running):
    play_match(f"ugi:{mock('ugi', '', tmp_path / 'log')}", Bot(), 4, time=0.25, grace=30)
    _, lines = zip(
        *(line.split(" ", 1) for line in (tmp_path / "log").read_text().splitlines()), strict=True
    )
    assert lines.count("uginewgame") == 4
    assert "position startpos moves a1 h8|isready|go movetime 250" in "|".join(lines)
    assert lines[-1] == "quit"
    assert lines.count("ugi") == 1
    eventually(lambda: not running(tmp_path))


def test_standard_error_is_no_part_of_ugi(mock):
    game = play(Ugi(Command.parse(mock("ugi", "noisy"))), Bot())
    assert (game.moves, game.forfeit) == ("a1 h8 a2 h7 a3 h6 a4", None)


def test_an_idle_ugi_program_is_closed(mock, tmp_path, monkeypatch, eventually, running):
    monkeypatch.setattr(idle, "IDLE_SECONDS", 0.01)
    play(Ugi(Command.parse(mock("ugi", "", tmp_path / "log"))), Bot())
    eventually(lambda: not running(tmp_path))


def test_a_ugi_program_is_given_options_and_a_set_up_board(mock, tmp_path):
    board = "8/8/8/4o3/4x3/8/8/8 x"
    program = Ugi(Command.parse(mock("ugi", "", tmp_path / "log")), (("Hash", "4"),))
    game = play(program, Bot(), opening=board)
    log = (tmp_path / "log").read_text()
    assert f"position fen {board} moves a1 h8\n" in log
    assert "setoption name Hash value 4\n" in log
    assert Position.parse(game.moves).winner == "x"
    assert game.played == "a1 h8 a2 h7 a3 h6 a4" == " ".join(map(str, game.position.history))


def test_a_match_goes_on_after_forfeits(mock, tmp_path):
    results = tmp_path / "results.jsonl"
    result = play_match(Bot(), f"ugi:{mock('ugi', 'crash')}", 4, results=results, grace=30)
    assert (result.points, result.scores[1].forfeits) == (4, 4)
    games = [json.loads(line) for line in results.read_text().splitlines()[1:]]
    assert ["<<< go movetime 1000" in game["transcript"] for game in games] == [True] * 4


@pytest.mark.parametrize("text", ["ugi:{ugi}", "console:{console}"])
def test_outside_programs_play_without_a_referee(mock, text):
    text = text.format(ugi=mock("ugi"), console=mock("console", "standard"))
    with open_player(text, FOUR) as player:
        moves = [player.choose(Position.parse(at), Limits(time=30)) for at in ("-", "a1 a2", "a1")]
    assert list(map(str, moves)) == ["a1", "a3", "a2"]


@pytest.mark.parametrize(
    ("player", "cause"),
    [
        ("enigne", "unknown player 'enigne'"),
        ("ugi:", "command is empty"),
        ("ugi:'unclosed", "No closing quotation"),
        ("console:./no-such-program", "not found"),
        (Bot, "not an object with choose"),
    ],
)
def test_a_bad_player_is_refused(player, cause):
    if os.name != "posix" and ":" in str(player):
        cause = "pseudo-terminal"
    with pytest.raises(FastsearchError, match=cause):
        as_entrant(player)
