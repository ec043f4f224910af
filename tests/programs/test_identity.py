"""A program is all its files, whatever their suffix, and nothing that it writes itself."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from fastsearch import play_match
from fastsearch.arena import as_entrant
from fastsearch.arena.tournamentfile import load_entrant
from fastsearch.programs.identity import program_digest, running

pytestmark = pytest.mark.posix
FILES = {
    "bot.py": "import util\nfrom helpers.pick import pick\nload('weights.npy')",
    "util.py": "import deeper",
    "deeper.py": "",
    "weights.npy": "",
    "helpers/pick.py": "",
    "helpers/settings.json": "",
    "helpers/.DS_Store": "",
    "other.py": "",
    "notes.txt": "",
    "__pycache__/bot.pyc": "",
    "Main.class": "Board",
    "Board.class": "",
    "ada/Ada.class": "",
    "ada/openings": "",
    "lib/gson.jar": "",
    "cup.results.jsonl": "",
}
LEARNER = """
class Bot:
    def choose(self, position, limits):
        for name in "memory.bin", "log.txt":
            with open(name, "a") as file:
                file.write("x")
        return position.legal_moves()[0]
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(path, text=""):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def ann(keys='command = "cat"\nfolder = "ann"', file="cup.toml"):
    write(file, f'[[entrant]]\nname = "Ann"\n{keys}')
    return load_entrant(file, "Ann").kind.command


@pytest.mark.parametrize(
    ("keys", "own"),
    [
        ('player = "bot.py:Bot"', "bot.py util.py deeper.py helpers/pick.py weights.npy"),
        ('command = "cat other.py"\nfolder = "."', "other.py"),
        ('command = "cat -cp . Main"', "Main.class Board.class"),
        ('ugi = "cat -cp ada:lib/* Ada"', "ada/Ada.class ada/openings lib/gson.jar"),
        ("""ugi = 'sh -c "python3 util.py"'""", "util.py deeper.py"),
        ('command = "cat"\nfolder = "helpers"', "helpers/pick.py helpers/settings.json"),
    ],
)
def test_it_changes_with_its_own_files_alone(keys, own):
    for name, text in FILES.items():
        write(f"class/{name}", text)
    command, noticed = ann(keys, "class/cup.toml"), []
    for name, text in FILES.items():
        before = program_digest(command)
        write(f"class/{name}", text + "\n")
        if program_digest(command) != before:
            noticed.append(name)
    assert sorted(noticed) == sorted(own.split())


def test_what_it_writes_is_left_out_even_after_the_event_has_moved():
    write("class/ann/memory.bin", "handed in"), write("class/ann/old.txt")
    command = ann(file="class/cup.toml")
    before = program_digest(command)
    with running(command):
        write("class/ann/memory.bin", "learned"), write("class/ann/made.py")
        Path("class/ann/old.txt").unlink()
        assert program_digest(command) == before
        write("class/ann/log.txt")
    Path("class").rename("moved")
    command = ann(file="moved/cup.toml")
    Path("moved/ann/log.txt").unlink()
    assert program_digest(command) == before
    write("moved/ann/memory.bin", "trained by its author")
    assert program_digest(command) != before


def test_an_edit_of_its_source_counts_even_while_it_runs():
    write("ann/game.py")
    before = program_digest(command := ann())
    with running(command):
        write("ann/game.py", "mended")
    assert program_digest(command) != before


@pytest.mark.parametrize("edited", [False, True])
def test_what_it_wrote_before_its_referee_was_killed_is_left_out(eventually, edited):
    write("ann/game.py")
    before = program_digest(command := ann())
    code = """
import os
from fastsearch.arena.tournamentfile import load_entrant
from fastsearch.programs.identity import running
with running(load_entrant("cup.toml", "Ann").kind.command):
    open("ann/log.txt", "w").close()
    os._exit(0)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
    eventually(lambda: any(Path(".cup.manifests").glob("*.died")))
    if edited:
        write("ann/settings.json")
        os.utime("ann/settings.json", (time.time() + 1,) * 2)  # past a coarse clock's next tick
    assert (program_digest(command) != before) == edited


def test_a_damaged_ledger_is_replaced():
    write("ann/game.py")
    before = program_digest(command := ann())
    (ledger,) = Path(".cup.manifests").glob("*.json")
    ledger.write_text("{")
    assert program_digest(command) == before
    assert json.loads(ledger.read_text())["version"] == 1


@pytest.mark.parametrize("name", ["ann/bot.py:Bot", "cup.toml:Ann"])
def test_the_results_of_a_bot_that_keeps_a_memory_stand(name):
    write("ann/bot.py", LEARNER), write("ann/memory.bin")
    ann('player = "ann/bot.py:Bot"')
    before = program_digest(as_entrant(name).kind.command)
    play_match(name, "random", 1, grace=30, results="r.jsonl")
    learned = Path("ann/memory.bin").read_text()
    play_match(name, "random", 1, grace=30, results="r.jsonl")
    assert Path("ann/memory.bin").read_text() == learned != ""
    assert program_digest(as_entrant(name).kind.command) == before
