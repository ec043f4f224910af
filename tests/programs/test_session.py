"""Every wait has a deadline, and the machine's troubles are not the program's."""

import sys
import time
from types import SimpleNamespace

import pytest

from fastsearch import FOUR, Side
from fastsearch.programs import meter, process, terminal
from fastsearch.programs.command import Command, Rights
from fastsearch.programs.console import session
from fastsearch.programs.console.dialogue import Dialogue, Question
from fastsearch.programs.console.session import Session
from fastsearch.system import cores

pytestmark = pytest.mark.posix
DIALOGUE = Dialogue((Question("First?", "n", "y"),), "Your move")


def running(code, dialogue=DIALOGUE, patience=60):
    words = sys.executable, "-S", "-c", f"import os, time\n{code}"
    return Session(Command(words, "/", Rights(contained=False)), dialogue, FOUR, patience)


@pytest.fixture
def hasty(monkeypatch):
    """As on a system that does not tell when a program reads, with shorter silences."""
    monkeypatch.setattr(terminal.Terminal, "is_reading", lambda self: False)
    monkeypatch.setattr(process, "_LOOK", 0.02)
    for name in "_SETTLED", "_PAUSED", "_SILENT":
        monkeypatch.setattr(session, name, 0.02)


def test_a_line_is_not_left_with_a_program_that_only_seemed_to_wait(hasty, tmp_path):
    code = f"print('Loading...')\nwhile not os.path.exists('{tmp_path}/go'): time.sleep(0.05)"
    with running(f"{code}\nprint(input('Name? ') * 2)", Dialogue((), None)) as talk:
        assert talk.listen().text == "Loading...\n"
        assert not talk.offer("wrong")
        (tmp_path / "go").touch()
        assert talk.say("ab").text.strip().endswith("abab") or "abab" in talk.listen().text


def test_a_program_that_sleeps_before_its_first_question_is_awaited(hasty):
    with running("time.sleep(0.3); input('First? '); input('Your move: ')") as talk:
        assert talk.start(Side.SECOND, 1, 60).prompts


@pytest.mark.parametrize("code", ["time.sleep(99)", "os.closerange(0, 3); time.sleep(99)"])
def test_one_that_never_speaks_is_late(code):
    with running(code, patience=0.05) as talk:
        assert talk.start(Side.FIRST, 1, 0.05).is_late


def test_its_last_words_are_kept():
    with running("print('x' * 3000, 'bye', end='', flush=True); os._exit(3)") as talk:
        reply = talk.listen()
    assert (reply.text[-3:], reply.exit_code) == ("bye", 3)


def test_the_time_for_which_the_referee_stood_still_is_not_the_programs(monkeypatch):
    with running("input('Your move: '); time.sleep(0.1); input('Your move: ')") as talk:
        talk.listen()
        take, stalls = talk.terminal._take, [0.6]

        def suspended(seconds):
            time.sleep(stalls.pop() if stalls else 0)
            return take(seconds)

        monkeypatch.setattr(talk.terminal, "_take", suspended)
        reply = talk.say("e5")
    assert reply.prompts and reply.seconds >= 0.6 <= reply.held_up


@pytest.mark.parametrize(
    ("own", "files"),
    [
        ("0::/a/b", {"a/cpu.max": "150000 100000", "a/b/cpu.max": "max 100000"}),
        ("0::/outside", {"cpu.max": "150000 100000"}),
        (
            "3:cpuset:/\n2:cpu,cpuacct:/docker/1",
            {"cpu,cpuacct/cpu.cfs_quota_us": "150000", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
        ),
    ],
)
def test_a_containers_quota_limits_the_cores(tmp_path, monkeypatch, own, files):
    for name, text in {"own": own, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    (tmp_path / next(iter(files))).with_name("cpu.stat").write_text("throttled_usec 2500000\n")
    monkeypatch.setattr(cores, "_CGROUPS", tmp_path)
    monkeypatch.setattr(cores, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(cores, "_quotas", cores._quotas.__wrapped__)
    monkeypatch.setattr(cores.os, "sched_getaffinity", lambda pid: range(64), raising=False)
    assert (cores.usable_cores(), cores.throttled_seconds()) == (2, 2.5)


@pytest.mark.parametrize(("used", "held_up"), [(1, 3), (0, 0)])
def test_a_quota_holds_up_only_a_program_that_works(monkeypatch, used, held_up):
    now = SimpleNamespace(wall=0, used=0, throttled=0)
    monkeypatch.setattr(meter, "_TELLS_WAITS", True)
    monkeypatch.setattr(meter, "time", SimpleNamespace(monotonic=lambda: now.wall))
    monkeypatch.setattr(meter, "throttled_seconds", lambda: now.throttled)
    watch = meter.Meter(lambda: meter.Usage({1: now.used}, {}))
    watch.look()
    now.wall, now.used, now.throttled = 4, used, 5
    watch.look()
    assert watch.held_up == held_up
