import errno
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from fastsearch import __version__
from fastsearch_cli.main import COMMANDS, build_app, run

PROGRAM = [sys.executable, "-m", "fastsearch_cli"]


def test_version(capsys):
    assert run(["--version"]) == 0
    assert capsys.readouterr().out == f"fastsearch {__version__}\n"


def test_help_names_every_command_and_gives_examples(capsys):
    assert run(["--help"]) == 0
    output = capsys.readouterr().out
    assert all(f"\n  {name} " in output for name in COMMANDS)
    assert "fastsearch play --level 1" in output
    assert output.index("  play ") < output.index("  bench ") < output.index("  ugi ")
    assert output.index("  ugi ") < output.index("  solve ")


def test_help_cuts_off_no_description(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    assert run(["--help"]) == 0
    output = " ".join(capsys.readouterr().out.split())
    for command in build_app().registered_commands:
        assert " ".join(command.callback.__doc__.split("\n\n")[0].split()) in output


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help(capsys, name):
    assert run([name, "-h"]) == 0
    assert capsys.readouterr().out.startswith(f"Usage: fastsearch {name} ")


@pytest.mark.parametrize(
    ("args", "cause"),
    [("slove", "Did you mean 'solve'"), ("--tim 1", "--time"), ("watch master", "second")],
)
def test_a_usage_error_is_one_line(capsys, args, cause):
    assert run(args.split()) == 2
    output, error = capsys.readouterr()
    assert not output
    assert error.count("\n") == 1
    assert cause.lower() in error.lower()


@pytest.mark.parametrize(
    ("words", "offer"), [("so", "solve"), ("play --le", "--level"), ("watch adv", "advanced")]
)
def test_shell_completion(run_cli, words, offer):
    variables = {
        "_FASTSEARCH_COMPLETE": "complete_bash",
        "COMP_WORDS": f"fastsearch {words}",
        "COMP_CWORD": str(len(words.split())),
    }
    assert run_cli(env=os.environ | variables).stdout.split() == [offer]


@pytest.mark.posix
def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*PROGRAM, "watch", "random", "random"], stdout=writer, stderr=subprocess.PIPE, timeout=60
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_bytes_that_are_no_text_are_just_a_bad_move():
    command = [*PROGRAM, "--opponent", "random"]
    done = subprocess.run(command, input=b"1\r\ny\r\n\xff\r\nE5\r\n", capture_output=True)
    assert (done.returncode, done.stdout.count(b"Not a legal move!")) == (0, 1)
    assert b"1. e5" in done.stdout


@pytest.mark.posix
def test_closed_streams_are_empty_ones():
    command = ["sh", "-c", '"$@" <&- >&-', "sh", *PROGRAM, "--opponent", "random"]
    done = subprocess.run(command, capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(("platform", "code"), [("win32", 141), ("linux", 2)])
def test_on_windows_a_closed_pipe_is_an_invalid_argument(monkeypatch, capsys, platform, code):
    def write(text):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("fastsearch.core.errors.sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(sys.stdout, "write", write)
    assert run(["watch", "random", "random"]) == code
    assert bool(capsys.readouterr().err) == (code == 2)
