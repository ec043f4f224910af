"""Nothing that an entrant does spoils an event, and nothing of the teacher's reaches it."""

import errno
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from fastsearch import FastsearchError, Limits, Position, Rules, play_match
from fastsearch.arena import as_entrant, open_player
from fastsearch.arena.checking import check_entrant
from fastsearch.arena.entrant import Entrant, ScheduledGame
from fastsearch.arena.referee import play_game
from fastsearch.arena.tournamentfile import load_entrant
from fastsearch.programs import bot as script
from fastsearch.programs import meter
from fastsearch.programs.troubles import ForfeitError, ShortageError
from fastsearch_cli.main import run

FIRST_CELL = "return position.legal_moves()[0]"
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def write(path, text=""):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def bot(body=FIRST_CELL, top="", path="ann/bot.py"):
    lines = "".join(f"        {line}\n" for line in body.splitlines())
    head = f"import os, sys, time\n{top}\nclass Bot:\n    def choose(self, position, limits):\n"
    write(path, head + lines)
    return f"{path}:Bot"


def cup(keys, time=30, file="cup.toml"):
    entries = f'[[entrant]]\nname = "Ann"\n{keys}\n[[entrant]]\nplayer = "random"'
    write(file, f"time = {time}\ngrace = 0.1\n{entries}")
    return file


def ann(keys='player = "ann/bot.py:Bot"', file="cup.toml"):
    return load_entrant(cup(keys, file=file), "Ann")


def first_move(entrant, seconds=30):
    entrant = replace(entrant, limits=Limits(time=seconds), grace=0)
    return play_game(ScheduledGame(1, entrant, as_entrant("random"), Position(), 0), stones=1)


DEEPENING = "while True:\n    try: time.sleep(1)\n    except: pass"
RECURSION = "sys.setrecursionlimit(10**8)\nreturn self.choose(position, limits)"


@pytest.mark.parametrize(
    ("body", "reason", "shown"),
    [
        ("exit()", "crash: SystemExit", "exit()"),
        ("print('bye'); os._exit(0)", "crash: it exited with code 0", "bye"),
        ("[0] * 3**32", "crash: MemoryError", "3**32"),
        ("raise KeyboardInterrupt", "crash: KeyboardInterrupt", "line 5"),
        ("raise OSError(24, '\\udc80')", "crash: OSError", "line 5"),
        ("input()", "crash: EOFError", "input()"),
        ("import ctypes; ctypes.string_at(0)", "crash", "in choose"),
        ("os.closerange(0, 99); time.sleep(99)", ("crash", "too slow"), ""),
        ("os.write(4, b'[' * 5000 + b'\\n'); time.sleep(99)", "crash", ""),
        ("while True: print('thinking' * 999)", "endless output", "thinking"),
        (RECURSION, ("crash", "too slow"), ""),
        (DEEPENING, "too slow: no move after", "try: time.sleep(1)"),
    ],
)
def test_whatever_a_bot_does_it_forfeits(body, reason, shown):
    bot(body)
    hangs = "too slow" in str(reason)
    game = first_move(ann('player = "ann/bot.py:Bot"\nmemory = 200'), 0.3 if hangs else 30)
    assert game.forfeit.startswith(reason)
    assert shown in game.transcript


def test_the_event_goes_on_and_its_outputs_stay_the_teachers(tmp_path):
    name = bot("os._exit(0)", "os.chdir(os.path.dirname(__file__))")
    write("ann/out.csv", "Ann's own")
    assert run(["tournament", cup(f'player = "{name}"'), "--check"]) == 1
    assert run(["tournament", "cup.toml", "--csv", "out.csv"]) == 0
    assert (tmp_path / "ann/out.csv").read_text() == "Ann's own"
    assert "random" in (tmp_path / "out.csv").read_text()


def test_two_bots_keep_their_own_packages():
    for folder, at in (("ann", 0), ("bo", -1)):
        bot("return pick(position.legal_moves())", "from helpers.pick import *", f"{folder}/bot.py")
        write(f"{folder}/helpers/__init__.py")
        write(f"{folder}/helpers/pick.py", f"def pick(moves): return moves[{at}]")
    play_match("ann/bot.py:Bot", "bo/bot.py:Bot", 1, grace=30, results="r")
    assert json.loads(Path("r").read_text().splitlines()[-1])["moves"].startswith("a1 h8 a2 h7")


def test_a_bot_is_loaded_once_for_a_match(capfd):
    name = bot(top="print('loaded')")
    play_match(name, "random", 3, grace=30)
    assert capfd.readouterr().err.split().count("loaded") == 1


def test_the_referee_compiles_for_a_bot_that_imports_the_engine(monkeypatch):
    asked = []
    monkeypatch.setattr(script, "_compile_engine", asked.append)
    assert (first_move(as_entrant(bot())).moves, asked) == ("a1", [])
    game = first_move(as_entrant(bot(top="from fastsearch import Engine", path="keen.py")))
    assert (game.moves, asked) == ("a1", [Position().rules])


def test_a_bot_answers_again_after_a_failure():
    with open_player(bot("return [lambda: 'z9', exit, lambda: 'h8'][position.stones]()")) as player:
        for moves, kind in ("-", "illegal move"), ("a1", "crash"):
            with pytest.raises(ForfeitError, match=kind):
                player.choose(Position.parse(moves), Limits(time=30))
        assert str(player.choose(Position.parse("a1 a2"), Limits(time=30))) == "h8"


def test_a_closed_pipe_on_windows_is_the_bots_crash():
    def invalid(data):
        raise OSError(errno.EINVAL, "Invalid argument")

    player = as_entrant(bot()).create(Position().rules)
    player.start(Rules())
    real = player._process._input
    player._process._input = SimpleNamespace(write=invalid, close=real.close)
    real.close()
    with pytest.raises(FastsearchError, match="crash: it exited"):
        player.choose(Position(), Limits(time=30))


def test_an_object_that_runs_out_of_memory_forfeits():
    greedy = Entrant("greedy", SimpleNamespace(choose=lambda *_: [0] * 3**32))
    assert first_move(greedy).forfeit.startswith("crash: MemoryError")


@pytest.mark.parametrize(
    "keys", ['player = "ann/bot.py:Bot"', pytest.param('ugi = "env"', marks=pytest.mark.posix)]
)
def test_only_needed_and_named_variables_are_passed(monkeypatch, keys):
    for name in "GRADES_TOKEN", "PATH_TO_SECRET", "LICENCE", "JAVA_HOME":
        monkeypatch.setenv(name, "x")
    bot("for item in os.environ.items(): print(*item, sep='=')\nos._exit(1)")
    monkeypatch.setenv("PATH", os.defpath)  # a long one would crowd the transcript
    shown = first_move(ann(keys + '\nenv = ["LICENCE", "LEVEL=3", "UNSET"]')).transcript
    assert {"LICENCE=x", "LEVEL=3", "JAVA_HOME=x"} <= set(shown.split())
    assert not any(word in shown for word in ("TOKEN", "SECRET", "UNSET"))


@pytest.mark.posix
@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
def test_an_ordinary_jvm_runs():
    write(
        "ann/Main.java",
        "class Main { public static void main(String[] words) throws Exception {"
        'java.io.File.createTempFile("any", "");'
        'System.out.println("kept " + new byte[300 << 20].length); } }',
    )
    game = first_move(ann('ugi = "java Main.java"\nfolder = "ann"'))
    assert game.transcript.replace("<<< ugi\n", "") == f"kept {300 << 20}\n"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("Hsah = 32, Hash = 4096", "no option 'Hsah'.*'Hash'.*from 1 to 64, not 4096"),
        ("Hash = 1.5", "whole number"),
        ("'Own Book' = 1", "one of true, false"),
        ("Style = 'Bold'", "one of Solid, Very Bold"),
    ],
)
def test_a_wrong_option_stops_the_event_before_any_game(mock, capsys, options, cause):
    file = cup(f'ugi = "{mock("ugi", "", "log")}"\ncontain = false\noptions = {{ {options} }}')
    assert run(["tournament", file]) == 2
    assert "go" not in Path("log").read_text().split()
    with pytest.raises(FastsearchError, match=f"Ann: .*{cause}"):
        play_match("random", "cup.toml:Ann")


def test_options_are_sent_as_the_program_spells_them(mock):
    options = "options = { 'own book' = true, style = 'very bold' }"
    assert (
        first_move(ann(f'ugi = "{mock("ugi", "", "log")}"\ncontain = false\n{options}')).moves
        == "a1"
    )
    log = Path("log").read_text()
    assert "name Own Book value true" in log
    assert "name Style value Very Bold" in log


def test_running_out_of_terminals_on_a_mac_is_nobodys_loss(mock, monkeypatch):
    def none_left():
        raise OSError(errno.ENXIO, "Device not configured")

    monkeypatch.setattr(os, "openpty", none_left)
    with pytest.raises(ShortageError, match="pseudo-terminals"):
        play_match(f"ugi:{mock('ugi')}", "random")


WORK = "end = time.process_time() + {}\nwhile time.process_time() < end: pass\nreturn 'a1'"


@linux
@pytest.mark.skipif(not meter._TELLS_WAITS, reason="needs the scheduler's statistics")
def test_a_move_that_a_busy_machine_made_late_is_played_again(capfd):
    pin = f"import os; os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])"
    late = "print('asked')\n" + WORK.format(0.42).replace("process_time", "monotonic")
    entrant, spin = as_entrant(bot(late, pin)), [sys.executable, "-c", f"{pin}\nwhile True: pass"]
    with subprocess.Popen(spin, start_new_session=True) as hog:
        try:
            game = first_move(entrant, 0.4)
        finally:
            hog.kill()
    assert (game.moves, game.forfeit) == ("a1", None)
    assert capfd.readouterr().err.count("asked") > 1


@pytest.mark.parametrize(
    ("body", "least", "most"), [(WORK.format(99), 0.03, 9), (DEEPENING, 0, 0.02)]
)
def test_a_late_move_shows_its_processor_time(body, least, most):
    forfeit = first_move(as_entrant(bot(body)), 0.3).forfeit
    assert forfeit.endswith(" s of processor time)")
    assert least <= float(forfeit.rpartition("(")[2].split()[0]) <= most


@pytest.mark.parametrize(("idle", "used", "held_up"), [(0, 2, 8), (5, 2, 0), (0, 0, 0), (0, 20, 0)])
def test_elsewhere_a_working_program_is_excused_while_no_core_is_idle(
    monkeypatch, idle, used, held_up
):
    looks = iter([(0, 0, 0), (10, idle * os.cpu_count(), used)])
    monkeypatch.setattr(meter, "_TELLS_WAITS", False)
    monkeypatch.setattr(meter, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(meter.psutil, "cpu_times", lambda: SimpleNamespace(idle=now[1]))
    watch = meter.Meter(lambda: meter.Usage({1: now[2]}, {}))
    for now in looks:  # noqa: B007
        watch.look()
    assert (watch.processor, watch.held_up) == (used, held_up)


def test_a_check_offers_a_slow_program_a_grace_with_room():
    entrant = replace(as_entrant(bot("time.sleep(0.4)\n" + FIRST_CELL)), limits=Limits(time=0.1))
    checked = check_entrant(replace(entrant, grace=0), Position())
    assert checked.troubles[-1].reason.startswith("too slow: a move took")
    assert checked.grace > 2 * checked.seconds > 0.8


def test_a_fingerprint_changes_with_any_key():
    bot(), bot(path="v2/bot.py")
    usual = 'player = "ann/bot.py:Bot"\n'
    more = "", "startup = 5", "env = ['A']", "memory = 99", "contain = false", "time = 2"
    entries = [usual + key for key in more] + ['player = "v2/bot.py:Bot"']
    entries += ['player = "engine"', 'player = "engine"\nbook = false']
    assert len({ann(keys).fingerprint() for keys in entries}) == len(entries)
    assert ann(usual + "time = 2").fingerprint() == ann(usual + "time = 2.0").fingerprint()


def test_the_engine_of_an_event_has_its_book():
    assert as_entrant("engine").kind.settings.book
    assert ann('player = "engine"').kind.settings.book


def test_the_engine_is_told_the_earlier_games_on_its_side(monkeypatch):
    told, earlier = [], Position.parse("a1 h8 a2 h7 a3 h6 a4")
    engine = SimpleNamespace(choose=lambda *_: "h8", learn=lambda *game: told.append(game))
    monkeypatch.setattr("fastsearch.arena.entrant.make_player", lambda *_, **__: engine)
    other = Entrant("other", SimpleNamespace(choose=lambda *_: "a1", learn=None))
    play_game(ScheduledGame(2, other, as_entrant("engine"), Position(), 0, (earlier,)), stones=2)
    assert told == [(earlier, "o")]
