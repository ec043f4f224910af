import io
import os
import shlex
import shutil
import subprocess
import tarfile
import tomllib
import zipfile
from pathlib import Path

import pytest

from fastsearch.arena.tournamentfile import load_entrants
from fastsearch.classroom import submissions
from fastsearch.classroom.building import SourceTree
from fastsearch_cli.main import run

pytestmark = pytest.mark.posix


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"needs {tool}")


def says(word):
    return f"print({word!r})\n"


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files, links=()):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        for name, target in links:
            info = tarfile.TarInfo(name)
            info.type, info.linkname = tarfile.SYMTYPE, target
            archive.addfile(info)
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content.encode()))
    return data.getvalue()


def write(files, folder="in"):
    for name, content in files.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def outputs():
    """What each entrant of the tournament file prints."""
    found = {}
    for entrant in load_entrants("class.toml", missing_ok=False):
        command = entrant.kind.command
        done = subprocess.run(command.words, cwd=command.folder, capture_output=True, text=True)
        found[entrant.name] = done.stdout.strip() or done.stderr
    return found


def edit(old, new):
    text = Path("class.toml").read_text()
    assert old in text
    Path("class.toml").write_text(text.replace(old, new))


@pytest.fixture
def collect(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def collect(files=(), source="in", code=0):
        write(dict(files))
        assert run(["collect", source, "--out", "class.toml"]) == code
        return "".join(capsys.readouterr())

    return collect


def test_an_export_of_every_shape_is_collected_and_left_alone(collect):
    inner = zipped(
        {"p 3/game.py": "import rules\nrules.go()", "p 3/rules.py": "def go(): print(1)"}
    )
    write(
        {
            "Ann Lee.zip": zipped({"a/main.py": says("ann"), "__MACOSX/a/._main.py": b"\0\5"}),
            "Bo_12_assignsubmission_file_/work.ZIP": zipped({"again.zip": inner}),
            "cy.tar.gz": tarred({"./cy.py": says("cy"), "tests/test_cy.py": says("test")}),
            "CY.py": says("other"),
            'Zo\u00eb "Z"/-m.py': says("zoe"),
            "dee.zip": zipped({"src\\go.py": says("dee"), "old.zip": zipped({"go.py": says("")})}),
            "eve_LATE_101_2001_main-1.py": "import helper\nprint(helper.NAME)",
            "eve_LATE_101_2002_helper.py": "NAME = 'eve'",
            "index.html": "",
            ".DS_Store": "",
        }
    )
    before = contents("in")
    assert "skipped 'index.html'" in collect()
    assert outputs() == {
        **{"Ann Lee": "ann", "Bo_12_assignsubmission_file_": "1", "CY": "other", "cy (2)": "cy"},
        **{"dee": "dee", 'Zo\u00eb "Z"': "zoe", "eve": "eve"},
    }
    assert contents("in") == before


def test_the_export_may_be_an_archive_or_the_current_folder(collect):
    write({"all.zip": zipped({"p3/ann/a.py": says("a"), "p3/bo.py": says("b")})}, ".")
    collect(source="all.zip")
    assert outputs() == {"ann": "a", "bo": "b"}
    os.remove("all.zip")
    write({"cy.py": says("c")}, ".")
    assert "1 of 1" in collect(source=".")
    assert outputs() == {"ann": "a", "bo": "b", "cy": "c"}


@needs("javac")
def test_java_is_built_from_the_source_that_it_uses(collect):
    main = "public static void main(String[] a) { System.out.println(%s); }"
    collect(
        {
            "ann/edu/Go.java": f"\ufeffpackage edu; class A {{}} class Go {{ {main % 'B.N'} }}",
            "ann/edu/Parts.java": b"package edu; // caf\xe9\nclass B { static int N = 7; }",
            "ann/test/GoTest.java": f"import org.junit.*; class GoTest {{ {main % 0} }}",
            "ann/old/B.java": "class B { // static void main(String[] a)\n broken }",
            "ann/bin/edu/Go.class": "stale",
            "ann/stale.jar": zipped({"META-INF/MANIFEST.MF": "Main-Class: Old\n"}),
            "bo.java": f"public class Main {{ static class In {{}} {main % 8} }}",
        }
    )
    compiled = Path("class.programs/bo/fastsearch-build/Main.class").read_bytes()
    jar = zipped({"META-INF/MANIFEST.MF": "Main-Class: Main\n", "Main.class": compiled})
    collect({"cy.jar": jar})
    assert outputs() == {"ann": "7", "bo": "8", "cy": "8"}


@needs("g++")
def test_c_and_cpp_are_built_or_the_compilers_reason_is_given(collect):
    said = collect(
        {
            "ann/src/main.cpp": '#include "n.h"\n#include "say.cpp"\nint main() { say(n()); }',
            "ann/src/say.cpp": '#include <stdio.h>\nint say(int n) { printf("%d", n); }',
            "ann/lib/n.cpp": "int n() { return 5; }".encode("utf-16"),
            "ann/include/n.h": "int n();",
            "ann/a.out": "stale",
            "ann/test_n.cpp": "#include <no/such/framework.h>",
            "bo.c": '#include <stdio.h>\nint\nmain(void)\n{ int new = 6; printf("%d", new); }',
            "cy/main.c": "int main() {\n return missing; }",
        }
    )
    assert outputs() == {"ann": "5", "bo": "6"}
    assert "cy: gcc failed: main.c:2" in said and "missing" in said


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"bad.py": "print 'hello'"}, "bad.py:1: SyntaxError"),
        ({"bad/a.py": says("a"), "bad/b.py": says("b")}, "2 possible entry points: a.py, b.py"),
        ({"bad/Main.java": "class A { void main() {} }"}, "javac is not installed"),
        ({"bad/report.pdf": "", "bad/game.exe": ""}, "it has 1 .exe, 1 .pdf"),
        ({"bad/rules.py": "def go(): pass"}, "no entry point"),
        ({"bad.zip": "no archive"}, "cannot unpack bad.zip"),
        ({"bad.tgz": tarred({"a.py": "x" * 5000})[:-30]}, "cannot unpack bad.tgz"),
        ({"bad.rar": ""}, "unpack it into a folder"),
        ({"bad.zip": zipped({"../../../../escaped.py": "1"})}, "outside its folder"),
        ({"bad.tgz": tarred({"a/../../../../../escaped.py": "1"})}, "outside its folder"),
        ({"bad.zip": zipped({"in.zip": zipped({"a.py": " " * 2_000_001})})}, "too large"),
        ({"bad.zip": zipped({f"{n}.py": "" for n in range(101)})}, "too many files"),
    ],
)
def test_one_students_trouble_is_named_and_the_rest_go_on(collect, monkeypatch, files, cause):
    monkeypatch.setattr(submissions, "MAX_BYTES", 2_000_000)
    monkeypatch.setattr(submissions, "MAX_FILES", 100)
    monkeypatch.setenv("PATH", "")
    said = collect(files | {"good.py": says("good")})
    assert cause in next(line for line in said.splitlines() if line.startswith("bad: "))
    assert cause in Path("class.toml").read_text()
    assert outputs() == {"good": "good"}
    assert not list(Path().rglob("escaped.py"))


def test_links_are_neither_written_through_nor_followed(collect, tmp_path):
    write({"answers.py": says("secret")}, "private")
    files = {"out/planted.txt": "1", "go.py": says("ann")}
    write({"ann.tgz": tarred(files, [("out", str(tmp_path / "private"))]), "bo/b.py": says("bo")})
    Path("in/bo/answers.py").symlink_to(tmp_path / "private/answers.py")
    said = collect()
    assert "ann: left out 'out'" in said and "bo: left out 'answers.py'" in said
    assert os.listdir("private") == ["answers.py"]
    assert outputs() == {"ann": "ann", "bo": "bo"}


def test_running_it_again_keeps_the_teachers_edits(collect):
    files = {f"{name}/main.py": says(name) for name in ("ann", "bo", "cy")}
    collect(files | {"dee/main.py": "print(", "eve/a.py": says("a"), "eve/b.py": says("b")})
    first = Path("class.toml").read_text()
    collect()
    assert Path("class.toml").read_text() == first

    edit('name = "ann"', 'name = "Ann Lee"  # slow\ngrace = 4')
    edit("time = 5", "time = 2")
    edit(next(block for block in first.split("\n\n") if 'name = "bo"' in block), "")
    offer = "#: [[entrant]]" + first.rpartition("#: [[entrant]]")[2]
    edit(offer, offer.replace("#: ", ""))
    write({"dee/main.py": says("mended"), "cy/main.py": says("edited")}, "class.programs")
    os.remove("in/ann/main.py")
    said = collect({"ann/new.py": says("new"), "fay.py": says("late")})
    assert "bo stays out" in said
    assert outputs() == {
        "Ann Lee": "new",
        "cy": "edited",
        "dee": "mended",
        "eve": "b",
        "fay": "late",
    }
    text = Path("class.toml").read_text()
    assert "# slow\ngrace = 4" in text and tomllib.loads(text)["time"] == 2 and "\n#:" not in text

    assert "cy.edited-1" in collect({"cy/main.py": says("again"), "fay.py": "print("})
    assert Path("class.programs/cy.edited-1/main.py").read_text() == says("edited")
    assert outputs()["cy"] == "again" and "fay" not in outputs()
    collect({"fay.py": says("back")})
    assert outputs()["fay"] == "back"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"class.toml": "[project]\nname = 'mine'"}, "is not a tournament file"),
        ({"class.toml": "[[entrant]]\nname = "}, "not valid TOML"),
        ({"class.programs/mine.txt": "mine"}, "was not made by collect"),
        ({"class.programs/collected.json": '{"version": 9, "submissions": {}}'}, "version 9"),
    ],
)
def test_other_files_are_not_replaced(collect, files, cause):
    write(files | {"in/ann.py": says("ann")}, ".")
    before = contents(".")
    assert cause in collect(code=2)
    assert contents(".") == before


@pytest.mark.parametrize(
    ("files", "entries"),
    [
        ({"a.py": "import b\nb.go()", "b.py": "if __name__ == '__main__': input()"}, "a.py"),
        ({"Game.java": "void main(String[] a) System.in", "plot.py": "show()"}, "Game.java"),
        ({"Contest.java": "void main(String[] a)", "TestIt.java": "void main()"}, "Contest.java"),
        ({"a.c": "int main() {}", "b.c": '/* int main() {} */ char *s = "\\nmain() {";'}, "a.c"),
        ({"a/Go.java": "void main(String... a)", "b/go.cpp": "int main() {"}, "a/Go.java b/go.cpp"),
    ],
)
def test_entry_points(tmp_path, files, entries):
    write(files, tmp_path)
    assert shlex.join(map(str, SourceTree.read(tmp_path).entry_points())) == entries
