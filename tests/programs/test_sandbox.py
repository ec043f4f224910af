"""What a program can reach, under each means that this machine has.

Every file, server and process that a program tries to reach here is made by the test.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import venv
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest

from fastsearch import FastsearchError, Limits, Position, play_match
from fastsearch.arena import as_entrant, open_player
from fastsearch.arena.tournamentfile import load_entrant
from fastsearch.programs.sandbox import Enclosure, protections, walls
from fastsearch.programs.sandbox.walls import Means
from fastsearch_cli.main import run

pytestmark = pytest.mark.posix
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
OLD_KERNEL = "Landlock of Linux 5.13"
MEANS = [Means.SEATBELT]
if sys.platform == "linux":
    MEANS = [Means.BUBBLEWRAP, Means.LANDLOCK, OLD_KERNEL]
PROBE = """
import json, os, socket, subprocess, sys, tempfile
done = []
for name, attempt in {attempts!r}.items():
    try:
        exec(attempt)
        done.append(name)
    except (OSError, ImportError, subprocess.CalledProcessError):
        pass
print(json.dumps(done))
"""
BOT = """
import _thread, mmap, time
class Bot:
    def choose(self, position, limits):
        {}
        return position.legal_moves()[0]
"""
trial = cache(walls._trial)


@pytest.fixture(autouse=True)
def in_a_class(tmp_path, monkeypatch):
    """The class lies in the teacher's home."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv(walls.CONSENT, raising=False)
    (tmp_path / "class").mkdir()
    monkeypatch.chdir(tmp_path / "class")


@pytest.fixture(params=MEANS, ids=lambda each: getattr(each, "value", each))
def means(request, monkeypatch, tmp_path):
    using = Means.LANDLOCK if request.param == OLD_KERNEL else request.param
    if cause := trial(using):
        pytest.skip(f"{using.value} {cause}")
    if request.param == OLD_KERNEL:
        text = walls._LAUNCHER.read_text()
        assert "abi = _landlock_abi()" in text
        write(tmp_path / "old.py", text.replace("abi = _landlock_abi()", "abi = 1"))
        monkeypatch.setattr(walls, "_LAUNCHER", tmp_path / "old.py")
    monkeypatch.setattr(walls, "_found", lambda: (using, ""))
    return using


def write(path, text=""):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def ann(keys, rival='command = "cat"\nfolder = "bo"'):
    write("bo/game.py", "theirs")
    write("class.toml", f'[[entrant]]\nname = "Ann"\n{keys}\n[[entrant]]\nname = "Bo"\n{rival}')
    return load_entrant("class.toml", "Ann").kind.command


def finish(enclosure):
    return subprocess.run(
        enclosure.words,
        cwd=enclosure.folder,
        env=enclosure.environment,
        input="",
        capture_output=True,
        text=True,
        start_new_session=True,
    )


def output(command):
    with closing(Enclosure(command)) as enclosure:
        done = finish(enclosure)
    assert not done.returncode, done.stderr
    return done.stdout


def achieved(attempts, script="ann/game.py", keys=None, python=sys.executable, top="", **rival):
    write(script, top + PROBE.format(attempts=attempts))
    keys = keys or f'command = "{python} game.py"\nfolder = "ann"'
    return set(json.loads(output(ann(keys, **rival))))


def test_it_uses_its_own_files_and_nobody_elses(means, tmp_path):
    write("../secret.txt", "key"), write("class.grades.json", "{}"), write("ann/data.txt")
    os.chmod("../secret.txt", 0o644)
    secret = str(tmp_path / "secret.txt")
    own = {
        "read": "open('data.txt').read()",
        "write": "os.mkdir('logs'); open('logs/mine', 'w')",
        "copy": "import shutil; shutil.copy2('data.txt', 'copy.txt')",
        "temporary": "tempfile.TemporaryFile()",
        "tool": "subprocess.run(['ls', '/usr'], check=True, stdout=subprocess.DEVNULL)",
        "child": "child = subprocess.Popen(['sleep', '60']); child.kill(); child.wait()",
    }
    others = {
        "home": f"open({secret!r})",
        "classmate": "open('../bo/game.py')",
        "list classmate": "os.listdir('../bo')",
        "grades": "open('../class.grades.json', 'w')",
        "new": "open('../planted', 'w')",
        "remove": "os.remove('../class.toml')",
        "move": "os.rename('../class.toml', 'taken')",
        "truncate": f"os.truncate({secret!r}, 0)",
        "link": f"os.symlink({secret!r}, 'soft'); open('soft')",
        "hard link": f"os.link({secret!r}, 'hard'); open('hard')",
        "shared temporary": f"open({tempfile.gettempdir()!r} + '/{tmp_path.name}-planted', 'x')",
        "chmod": f"os.chmod({secret!r}, 0); os.chmod({secret!r}, 0o700); raise OSError",
        "toolchain": "open(os.path.join(sys.prefix, 'pyvenv.cfg'), 'r+')",
    }
    assert achieved(own | others) == own.keys()
    assert Path("ann/logs/mine").exists()
    assert (Path(secret).read_text(), Path(secret).stat().st_mode & 0o777) == ("key", 0o644)


def test_it_reaches_no_server_and_no_other_process(means):
    name = f"\0fastsearch-test-{os.getpid()}"
    with (
        tempfile.TemporaryDirectory() as run_folder,  # as /run/WSL, and short enough for a socket
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_server(f"{run_folder}/interop", family=socket.AF_UNIX) as local,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as log,
        socket.socket(socket.AF_UNIX) as abstract,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other,
    ):
        log.bind(f"{run_folder}/log")
        unix = "socket.socket(socket.AF_UNIX).connect({!r})"
        pair = "socket.socketpair(type=socket.SOCK_DGRAM)[0]"
        attempts = {
            "tcp": f"socket.create_connection({server.getsockname()}, 5)",
            "unix": unix.format(local.getsockname()),
            "datagram": f"{pair}.sendto(b'x', {log.getsockname()!r})",
            "signal": f"os.kill({other.pid}, 0)",
        }
        if sys.platform == "linux":
            abstract.bind(name), abstract.listen()
            attempts["abstract"] = unix.format(name)
            attempts["limits"] = f"import resource; resource.prlimit({other.pid}, 7)"
            for part in "environ", "cmdline", "cwd/class.toml":
                attempts[part] = f"open('/proc/{other.pid}/{part}').read()"
        assert achieved(attempts) == set()
        free = f'command = "{sys.executable} game.py"\nfolder = "ann"\ncontain = false'
        assert achieved(attempts, keys=free) == attempts.keys()


@pytest.mark.parametrize("folder", ["", 'folder = "."'])
def test_one_beside_the_tournament_file_has_only_its_own_code(means, folder):
    for name in (
        "helper.py",
        "weights.npy",
        "bo.py",
        "solution.py",
        "notes.txt",
        "class.grades.json",
    ):
        write(name, "1")
    attempts = {name: f"open({name!r})" for name in [*os.listdir(), "class.toml"]}
    for upload in "uploads/cy_1_2_game.py", "uploads/dee/game.py":
        write(upload)
        attempts[upload] = f"open({upload!r})"
    attempts |= {f"real {name}": f"open({os.path.abspath(name)!r}, 'r+')" for name in attempts}
    attempts["write"] = "open('class.grades.json', 'w').write('forged')"
    keys = f'command = "{sys.executable} game.py"\n{folder}'
    top = "import helper\nif 0: import bo, uploads.dee.game\n"
    done = achieved(attempts, "game.py", keys, top=top, rival='command = "cat bo.py"')
    assert done == {"helper.py", "weights.npy", "write"}
    assert Path("class.grades.json").read_text() == "1"
    assert "Without a folder of their own: Ann." in protections({"Ann": ann(keys)})[-1]


def test_without_the_key_its_folder_is_the_one_that_it_names(means):
    write("subs/ann/data.txt"), write("subs/bo/game.py")
    attempts = {
        "own": "open('subs/ann/data.txt'); open('subs/ann/log.txt', 'w')",
        "classmate": f"open({os.path.abspath('subs/bo/game.py')!r})",
    }
    keys = f'command = "{sys.executable} subs/ann/game.py"'
    assert achieved(attempts, "subs/ann/game.py", keys) == {"own"}
    assert Path("subs/ann/log.txt").exists()


@pytest.mark.parametrize(
    ("folder", "script"),
    [
        ("class", "class.programs/ann/game.py"),
        ("class", "game.py"),
        ("class/class.programs", "ann/game.py"),
        ("class/class.programs/ann", "../../game.py"),
        ("elsewhere", "../class/game.py"),
        (".", "class/class.programs/ann/game.py"),
        (".", "game.py"),
    ],
)
def test_a_typed_program_gets_neither_the_class_nor_the_home(folder, script, tmp_path, monkeypatch):
    if walls.means() is Means.NONE:
        pytest.skip(walls.obstacle())
    others = ["../secret.txt", "class.grades.json", "class.programs/bo/notes.txt"]
    others = [os.path.abspath(name) for name in others]
    for name in *others, "class.programs/collected.json", tmp_path / folder / "anything":
        write(name)
    write("class.toml", "[[entrant]]")
    monkeypatch.chdir(tmp_path / folder)
    attempts = {name: f"open({name!r})" for name in others} | {"own": "open('log', 'w')"}
    write(script, PROBE.format(attempts=attempts))
    command = as_entrant(f"console:{sys.executable} {script}").kind.command
    assert json.loads(output(command)) == ["own"]


def test_a_typed_program_has_the_whole_of_its_project(means):
    write("data.txt"), write("pyproject.toml", "[project]")
    write("src/game.py", "open('data.txt').read(); open('log', 'w')")
    output(as_entrant(f"console:{sys.executable} src/game.py").kind.command)
    assert Path("log").exists()


def test_a_link_that_it_plants_opens_nothing_in_its_next_run(means, tmp_path):
    write("../private/secret.txt"), write("ann/lib/x.jar")
    attempts = {"secret": f"open({str(tmp_path / 'private/secret.txt')!r})"}
    shutil.rmtree("ann/lib")
    os.symlink(tmp_path / "private", "ann/lib")
    keys = f'command = "{sys.executable} ann/game.py ann/lib ann/lib/secret.txt"'
    assert achieved(attempts, keys=keys) == set()


def test_a_toolchain_in_the_home_opens_nothing_else_of_it(means, tmp_path):
    venv.create(tmp_path / ".local", symlinks=True)
    (library,) = (tmp_path / ".local/lib").glob("*/site-packages")
    write(library / "installed.py"), write("../.local/share/key"), write("../solver/licence")
    attempts = {
        "library": "import installed",
        "key": f"open({str(tmp_path / '.local/share/key')!r})",
        "granted": "open(os.environ['SOLVER'] + '/licence')",
    }
    keys = f'command = "{tmp_path}/.local/bin/python game.py"\nfolder = "ann"\n'
    keys += f'env = ["SOLVER={tmp_path}/solver", "PYTHONPATH={tmp_path}"]'
    assert achieved(attempts, keys=keys) == {"library", "granted"}


def test_it_reads_the_kernels_that_are_compiled_later_and_no_more_of_the_cache(means, monkeypatch):
    monkeypatch.setenv("FASTSEARCH_CACHE", os.path.abspath("../cache"))
    write("../cache/dialogues.json")
    write("ann/go.sh", 'cat "$FASTSEARCH_CACHE"/kernels/new "$FASTSEARCH_CACHE"/dialogues.json')
    with closing(Enclosure(ann('command = "sh go.sh"\nfolder = "ann"'))) as enclosure:
        write("../cache/kernels/new", "code")
        done = finish(enclosure)
    assert done.stdout == "code" and "dialogues.json" in done.stderr


def test_python_may_use_a_pool_of_processes(means):
    pool = "with multiprocessing.get_context('fork').Pool(1) as pool: pool.map(abs, [1])"
    assert achieved({"pool": f"import multiprocessing\n{pool}"}) == {"pool"}


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_it_may_build_itself(means):
    write("ann/a.c", 'int puts(const char *); int main() { puts("built"); }')
    assert output(ann("""command = 'sh -c "cc a.c && ./a.out"'\nfolder = "ann" """)) == "built\n"


def forfeit(body, keys=""):
    write("ann/bot.py", BOT.format(body))
    ann(f'player = "bot.py:Bot"\nfolder = "ann"\n{keys}')
    with open_player("class.toml:Ann") as player, pytest.raises(FastsearchError) as caught:
        player.choose(Position(), Limits(time=60))
    return str(caught.value)


SHARED = "m = mmap.mmap(-1, 150 << 20); m[::4096] = bytes(150 << 8); time.sleep(60)"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        pytest.param("bytes(3 << 30)", "MemoryError", marks=linux),
        (SHARED, "it used over 128 MB of memory"),
        ("open('big', 'w').truncate(1 << 30)", "too large"),
    ],
    ids=["memory", "shared memory", "file"],
)
def test_memory_and_files_are_limited(body, cause):
    assert cause in forfeit(body, "memory = 128")


@linux
def test_the_number_of_processes_is_limited(monkeypatch):
    monkeypatch.setattr(walls, "_tasks", lambda: 0)
    monkeypatch.setattr(walls, "PROCESSES", 300)
    threads = "[_thread.start_new_thread(time.sleep, (99,)) for _ in range(400)]"
    body = f"_thread.stack_size(1 << 18); {threads}"
    assert "can't start new thread" in forfeit(body)


def test_too_little_memory_for_java_is_named_before_it_runs():
    write("ann/java"), os.chmod("ann/java", 0o755)
    command = ann('command = "./java Main"\nfolder = "ann"\nmemory = 256')
    with pytest.raises(FastsearchError, match=r"Ann: memory = 256 .* 384 MB or more"):
        protections({"Ann": command})


@pytest.fixture
def refused_bubblewrap(tmp_path, monkeypatch):
    write(
        "../bin/bwrap", "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1"
    )
    os.chmod("../bin/bwrap", 0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    for name in "_found", "_namespaces", "_shared_memory":
        monkeypatch.setattr(walls, name, cache(getattr(walls, name).__wrapped__))


@linux
def test_landlock_stands_in_for_a_refused_bubblewrap(refused_bubblewrap):
    if cause := trial(Means.LANDLOCK):
        pytest.skip(cause)
    assert achieved({"classmate": "open('../bo/game.py')", "own": "open('game.py')"}) == {"own"}
    assert walls.means() is Means.LANDLOCK


@linux
def test_without_walls_only_ones_own_runs_until_the_teacher_agrees(
    refused_bubblewrap, tmp_path, monkeypatch, capsys
):
    text = walls._LAUNCHER.read_text()
    write(tmp_path / "none.py", text.replace("= 444, 445, 446", "= 9444, 9445, 9446"))
    monkeypatch.setattr(walls, "_LAUNCHER", tmp_path / "none.py")
    write("ann/bot.py", BOT.format("open('ran', 'w')"))
    ann('player = "ann/bot.py:Bot"', 'player = "random"')
    assert run(["tournament", "class.toml"]) == 2
    said = capsys.readouterr().err
    assert "uid map: Permission denied" in said and "Landlock is not available" in said
    with pytest.raises(FastsearchError, match=walls.CONSENT):
        play_match("class.toml:Ann", "random", 1)
    assert not Path("ann/ran").exists()

    play_match("ann/bot.py:Bot", "random", 1, grace=30)
    os.remove("ann/ran")
    monkeypatch.setenv(walls.CONSENT, "optional")
    play_match("class.toml:Ann", "random", 1, grace=30)
    assert Path("ann/ran").exists()


def test_a_macs_profile_holds_no_name_of_a_students():
    folder = Path('/tmp/a") (allow default')
    words = walls._seatbelt(walls.Access([Path("/usr")], [folder], str(folder)))
    assert folder.name not in words[2] and words[-1].endswith(folder.name)
    assert '(allow file-read-data file-write* (subpath (param "P1")))' in words[2]
