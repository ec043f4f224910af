import json
import os
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest

from fastsearch.arena.tournamentfile import load_entrants
from fastsearch.classroom import unpacking
from fastsearch.programs.identity import running
from fastsearch.system.outputs import reserved
from fastsearch_cli.main import run
from tests.classroom.exports import contents, edit, outputs, says, tarred, write, zipped

pytestmark = pytest.mark.posix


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
        **{"Ann Lee": "ann", "Bo": "1", "CY": "other", "cy (2)": "cy"},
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
    monkeypatch.setattr(unpacking, "MAX_BYTES", 2_000_000)
    monkeypatch.setattr(unpacking, "MAX_FILES", 100)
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


def test_no_edit_in_a_copy_is_lost_to_a_new_upload(collect):
    files = {"ann/game.py": says("1"), "ann/settings.txt": "old", "ann/book.txt": "old"}
    collect(files | {"bo/game.py": says("1")})
    edits = {"ann/settings.txt": "mine", "ann/book.txt": "mine", "ann/run.sh": "mine"}
    write(edits | {"bo/.notes": "mine"}, "class.programs")
    collect({"ann/game.py": says("2"), "ann/book.txt": "new", "bo/game.py": says("2")})
    assert outputs() == {"ann": "2", "bo": "2"}
    found = {str(path): data for path, data in contents("class.programs").items()}
    for name in "ann/settings.txt", "ann/run.sh", "ann.edited-1/book.txt", "bo.edited-1/.notes":
        assert found[f"class.programs/{name}"] == b"mine"
    assert found["class.programs/ann/book.txt"] == b"new"


def test_any_file_makes_a_new_version_and_what_it_wrote_is_no_edit(collect):
    collect({"ann/game.py": says("1"), "ann/settings.json": "1"})
    (ann,) = load_entrants("class.toml")
    before = ann.fingerprint()
    with running(ann.kind.command):
        write({"ann/log.txt": "played"}, "class.programs")
    collect()
    assert ann.fingerprint() == before
    assert "edited" not in collect({"ann/settings.json": "2"})
    assert ann.fingerprint() != before
    assert not Path("class.programs/ann/log.txt").exists()


def test_an_edited_entry_whose_program_no_longer_builds_is_not_graded(collect, capsys):
    collect({"ann.py": says("1")})
    edit('name = "ann"', 'name = "Ann Lee"')
    collect({"ann.py": "print("})
    assert run(["grade", "class.toml", "--json"]) == 0
    (row,) = json.loads(capsys.readouterr().out)["entrants"]
    assert (row["name"], row["status"]) == ("Ann Lee", "did not build")
    collect({"ann.py": says("2")})
    assert outputs() == {"Ann Lee": "2"}


@pytest.mark.parametrize(
    "name", [" .", " ..", " ", "collected.json", "ann.edited-1", "\u00e9" * 100]
)
def test_an_odd_name_is_one_more_student(collect, name):
    collect({"ann/a.py": says("ann"), "in.py": says("in")})
    write({"ann/mine.txt": ""}, "class.programs")
    collect({"ann/a.py": says("ann 2")})
    collect({f"{name}/a.py": says("odd")})
    assert sorted(outputs().values()) == ["ann 2", "in", "odd"]
    assert Path("class.programs/ann.edited-1/mine.txt").exists()


def test_a_pipe_is_named_and_skipped(collect):
    write({"ann/a.py": says("ann")})
    pipes = "bo.py", "cy.zip", "dee_1001_2002_a.py", "submission_metadata.yml", "ann/b.py"
    for name in pipes:
        os.mkfifo(f"in/{name}")
    said = collect()
    assert all(repr(Path(name).name) in said for name in pipes)
    assert outputs() == {"ann": "ann"}
    assert "no folder or archive" in collect(source="in/cy.zip", code=2)


class Killed(BaseException):
    pass


def test_a_run_that_is_killed_at_any_step_is_made_good_by_the_next(collect, monkeypatch):
    """The store, the tournament file and each copy all take their places by a rename."""
    left = step = 0

    def counted(real):
        def rename(*paths):
            nonlocal left
            if (left := left - 1) < 0:
                raise Killed
            return real(*paths)

        return rename

    while left <= 0:
        left = step = step + 1
        write({"ann.py": says(-step), f"new {step}.py": says("new")})
        with monkeypatch.context() as patch, suppress(Killed):
            patch.setattr(os, "rename", counted(os.rename))
            patch.setattr(os, "replace", counted(os.replace))
            collect()
        collect({"ann.py": says(step)})
        assert Path("class.programs/ann/ann.py").read_text() == says(step)
        assert len(load_entrants("class.toml")) == step + 1
        os.remove(f"in/new {step}.py")
    assert step > 4 and not list(Path("class.programs").glob("*edited*"))


def test_a_second_run_at_the_same_time_is_refused(collect):
    with reserved("class.toml", "collect"):
        assert "in use by another collect" in collect({"ann.py": says("ann")}, code=2)
