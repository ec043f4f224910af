"""The referee's own troubles are nobody's forfeit."""

import errno
import json
import os
import signal
import subprocess
import sys
import time

import pytest

from fastsearch import FastsearchError, play_match
from fastsearch.programs.troubles import ShortageError


class Bot:
    def __init__(self, *mishaps):
        self._mishaps = list(mishaps)

    def choose(self, position, limits):
        if self._mishaps:
            self._mishaps.pop()()
        return position.legal_moves()[-1]


def raising(error):
    def mishap(*args, **kwargs):
        raise error

    return mishap


SHORTAGES = {
    "open files": OSError(errno.EMFILE, "Too many open files"),
    "processes": OSError(errno.EAGAIN, "Resource temporarily unavailable"),
    "memory": MemoryError(),
}


@pytest.mark.parametrize("lack", SHORTAGES)
def test_a_passing_shortage_replays_the_game(lack):
    assert play_match(Bot(raising(SHORTAGES[lack])), "random", 1).scores[0].forfeits == 0


@pytest.mark.parametrize("lack", SHORTAGES)
def test_a_lasting_shortage_stops_with_its_cause(mock, monkeypatch, tmp_path, lack):
    monkeypatch.setattr(subprocess, "Popen", raising(SHORTAGES[lack]))
    with pytest.raises(ShortageError, match=f"ran out of {lack} .* nobody has lost"):
        play_match(f"ugi:{mock('ugi')}", "random", results=tmp_path / "r")
    assert len((tmp_path / "r").read_text().splitlines()) == 1


def test_idle_programs_do_not_use_up_the_files(mock, run_cli, tmp_path):
    import resource

    entries = (f'[[entrant]]\nname = "p{n}"\nugi = "{mock("ugi")}"\n' for n in range(12))
    (tmp_path / "cup.toml").write_text('format = "classroom"\ngrace = 30\n' + "".join(entries))
    done = run_cli(
        "tournament",
        tmp_path / "cup.toml",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (20, 20)),
    )
    games = [*map(json.loads, (tmp_path / "cup.results.jsonl").read_text().splitlines())][1:]
    assert (done.returncode, [game["forfeit"] for game in games]) == (0, [None] * 42)


def wake():
    time.sleep(1.1)
    os.kill(os.getpid(), signal.SIGCONT)


@pytest.mark.posix
def test_a_move_made_late_by_a_suspension_is_played_again():
    assert play_match(Bot(wake), "random", 1, time=0.01).scores[0].forfeits == 0


@pytest.mark.posix
def test_endless_suspensions_stop_the_event():
    def pause():
        os.kill(os.getpid(), signal.SIGCONT)
        time.sleep(0.002)

    with pytest.raises(FastsearchError, match="suspended"):
        play_match(Bot(*[pause] * 50), "random", time=0.001, grace=0)


def test_a_program_does_not_lose_while_the_referee_is_stopped(mock, tmp_path, eventually):
    (log := tmp_path / "log").touch()
    match = ["match", f"ugi:{mock('ugi', 'slow', log)}", "random", "--games=1", "--time=1"]
    command = [sys.executable, "-m", "fastsearch_cli", *match, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as referee:
        eventually(lambda: " go " in log.read_text())
        referee.send_signal(signal.SIGSTOP)
        time.sleep(2.2)
        referee.send_signal(signal.SIGCONT)
        assert json.load(referee.stdout)["players"][0]["forfeits"] == 0


@pytest.mark.parametrize("death", ["kill -9 $$", "exit 1"])
def test_a_program_that_fails_to_start_once_gets_its_game_again(mock, tmp_path, death):
    once = f"test -e {tmp_path}/x || {{ touch {tmp_path}/x; {death}; }}; exec {mock('ugi')}"
    assert play_match(f'ugi:sh -c "{once}"', "random", 1, grace=30).scores[0].forfeits == 0
