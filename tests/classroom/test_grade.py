import csv
import json
import shlex
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from fastsearch.arena import as_entrant
from fastsearch.classroom.conversation import Reply
from fastsearch.classroom.examination import examine, retime, untried
from fastsearch.classroom.requirements import REQUIREMENTS, Status
from fastsearch.classroom.strength import Miss, measure_strength
from fastsearch.classroom.trial import Trial
from fastsearch.classroom.verdicts import Findings
from fastsearch.core.move import Move
from fastsearch.core.position import Position, Side
from fastsearch.programs.console.dialogue import Question
from fastsearch.programs.terminal import Terminal
from fastsearch_cli.main import run

pytestmark = pytest.mark.posix
SUBMISSION = Path(__file__).with_name("submission.py")
# The mock's dialogue and switch: the key that fails, and those that then cannot be tried.
CASES = {
    "standard": (),
    "menu": (),
    "numbers": (),
    "apart": (),
    "standard edits-lines": (),
    "standard no-time": ("asks-time", "keeps-time"),
    "menu never-first": ("asks-who-starts", "plays-first"),
    "numbers always-first": ("asks-who-starts", "plays-second"),
    "standard crashes-first": ("plays-first",),
    "standard tires": ("plays-second", "ignores-diagonals"),
    "menu rude": ("plays-second",),
    "standard slow": ("keeps-time",),
    "numbers dots": ("standard-board",),
    "menu swapped": ("standard-board",),
    "apart numbered": ("standard-board",),
    "standard no-board": ("standard-board",),
    "menu mute": ("announces-move",),
    "standard misnames": ("announces-move",),
    "numbers overwrites": ("refuses-occupied",),
    "menu skips": ("refuses-occupied",),
    "apart wraps": ("refuses-off-board",),
    "standard chokes": ("survives-nonsense",),
    "numbers floods": ("survives-nonsense",),
    "menu diagonals": ("ignores-diagonals",),
    "standard one-diagonal": ("ignores-diagonals",),
    "standard no-end-X": ("ends-game",),
    "menu no-end-O": ("ends-game",),
    "numbers no-columns": ("ends-game",),
    "standard careless": (),
}


def command(case, script=SUBMISSION):
    return shlex.join([sys.executable, "-S", str(script), *case.split()])


def graded(line):
    return examine(as_entrant(f"console:{line}"), 0.1)


@pytest.fixture(scope="module")
def grades(request):
    """Those of the cases that are to run, side by side, since they mostly wait."""
    specs = (getattr(item, "callspec", None) for item in request.session.items)
    cases = {spec.params["case"] for spec in specs if spec and spec.params.get("case") in CASES}
    with ThreadPoolExecutor(3) as pool:
        yield {case: pool.submit(graded, command(case)) for case in CASES if case in cases}


@pytest.mark.parametrize("case", CASES)
def test_a_breach_fails_its_own_key_alone(grades, case):
    grade, keys = grades[case].result(), list(CASES[case])
    marks = grade.marked(Status.FAIL), grade.marked(Status.UNTESTED)
    assert marks == (keys[:1], keys[1:]), {k: grade.requirements[k] for k in marks[0] + marks[1]}
    for key in grade.marked(Status.PASS) + grade.marked(Status.FAIL):
        assert grade.requirements[key].exchange.strip(), key


@pytest.mark.parametrize(("case", "misses"), [("standard", False), ("standard careless", True)])
def test_missed_blocks_are_counted(grades, case, misses):
    blocks = grades[case].result().strength.blocks
    assert blocks.chances and bool(blocks.missed) == misses


def test_a_system_that_does_not_tell_when_a_program_reads(monkeypatch):
    monkeypatch.setattr(Terminal, "is_reading", lambda terminal: False)
    monkeypatch.setattr("fastsearch.classroom.examination._MOST_THOUGHT", 0)
    grade = graded(command("standard skips"))
    assert grade.marked(Status.FAIL) == ["refuses-occupied"] and not grade.marked(Status.UNTESTED)


def test_a_disturbed_timing_is_taken_again():
    disturbed = replace(untried("Ann", "the machine was busy"), disturbed=True)
    grade = retime(as_entrant(f"console:{command('standard')}"), 0.1, disturbed)
    assert (grade.marked(Status.PASS), grade.disturbed) == (["keeps-time"], False)


def test_fastsearch_itself_passes_everything(monkeypatch):
    monkeypatch.setattr("fastsearch.classroom.examination._MOST_THOUGHT", 0)  # to be quick
    grade = graded(shlex.join([sys.executable, "-m", "fastsearch_cli", "play", "--threads", "1"]))
    assert {k: v for k, v in grade.requirements.items() if v.result is not Status.PASS} == {}
    assert not any(chances.missed for chances in vars(grade.strength).values())


def test_a_program_that_dies_at_once_passes_nothing():
    grade = graded(command("no-such-dialogue"))
    assert grade.marked(Status.FAIL) == ["plays-first", "plays-second"]
    assert not grade.marked(Status.PASS)
    assert "KeyError" in grade.requirements["plays-first"].reason


@pytest.mark.parametrize(
    ("timings", "result"),
    [
        ([(1.4, 0)] * 4, Status.PASS),
        ([(1, 0)] * 3 + [(1.6, 0)], Status.FAIL),
        ([(1, 0)] * 3 + [(3, 2)], Status.PASS),
        ([(3, 2)] * 4, Status.UNTESTED),
        ([(5, 2.5)] * 4, Status.FAIL),
    ],
)
def test_a_busy_machine_neither_fails_nor_passes_a_program(timings, result):
    replies = [Reply("", "", Position(), Move(0), *timing) for timing in timings]
    trial = Trial(Side.FIRST, asked=[Question("Time?", "{seconds}", "{seconds}")], replies=replies)
    assert Findings([trial], 1.0).verdicts()["keeps-time"].result is result


@pytest.mark.parametrize(
    ("moves", "played", "kind", "best"),
    [
        ("a1 h1 a2 h2 a3 h3", "h4", "wins", "a4"),
        ("a1 h8 a2 f6 a3", "c3", "blocks", "a4"),
        ("e4 b3 e5 b4", "h8", "forced_wins", None),
    ],
)
def test_misses_are_proven(engine, moves, played, kind, best):
    position = Position.parse(moves)
    strength = measure_strength([(position, Move.parse(played, position.rules))], engine)
    [miss] = getattr(strength, kind).missed
    assert miss == Miss(str(position), played, best or miss.best)
    right = measure_strength([(position, Move.parse(miss.best, position.rules))], engine)
    assert str(getattr(right, kind)) == "0 of 1"


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory, run_cli):
    folder = tmp_path_factory.mktemp("class")
    entries = {"=Ann <i>": "standard chokes careless", "Bo/b": "menu"}
    text = ""
    for number, (name, case) in enumerate(entries.items()):
        (folder / str(number)).mkdir()
        shutil.copy(SUBMISSION, folder / str(number))
        line = command(case, SUBMISSION.name)
        text += f'[[entrant]]\nname = "{name}"\nfolder = "{number}"\ncommand = {json.dumps(line)}\n'
    text += '[[entrant]]\nname = "Cy"\ncommand = "./gone"\n[[entrant]]\nplayer = "random"\n'
    (folder / "class.toml").write_text(text)
    options = ["--time", "0.1", "--json", "--csv", "sheet.csv", "--feedback", "pages"]
    done = run_cli("grade", "class.toml", *options, cwd=folder, timeout=280)
    assert done.returncode == 0, done.stderr
    return folder, json.loads(done.stdout)


def test_a_class_is_graded_as_json_and_as_a_sheet(graded_class):
    folder, report = graded_class
    ann, bo, cy, builtin = (entrant["requirements"] for entrant in report["entrants"])
    assert list(ann) == list(REQUIREMENTS)
    assert "<<< hello" in ann["survives-nonsense"]["evidence"]
    assert {each["result"] for each in bo.values()} == {"pass"}
    assert {each["result"] for each in (*cy.values(), *builtin.values())} == {"untested"}
    with open(folder / "sheet.csv", newline="") as file:
        rows = [(r["name"], r["survives-nonsense"], r["passed"]) for r in csv.DictReader(file)]
    assert rows[:3] == [
        ("'=Ann <i>", "fail", "11"),
        ("Bo/b", "pass", "12"),
        ("Cy", "untested", "0"),
    ]


def test_a_students_page_shows_their_own_work_as_text(graded_class, new_tab):
    page = new_tab(360, 700)
    page.goto((graded_class[0] / "pages" / "=Ann _i_.html").as_uri())
    assert page.inner_text("h1") == "=Ann <i>"
    assert "ValueError: <b>no move</b>" in page.inner_text("#survives-nonsense pre")
    assert not page.is_visible("#asks-time pre")
    page.click("#asks-time summary")
    assert "<<< 0.1" in page.inner_text("#asks-time pre")
    assert page.is_visible("figure svg")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert "Bo/b" not in page.content() and "Computer plays" not in page.content()


def test_grading_resumes_and_notices_a_changed_program(graded_class, monkeypatch, capsys):
    folder, report = graded_class
    examined = []

    def spy(entrant, seconds):
        examined.append(entrant.name)
        raise KeyboardInterrupt

    monkeypatch.setattr("fastsearch.classroom.grading.examine", spy)
    monkeypatch.chdir(folder)
    line = ["grade", "class.toml", "--time", "0.1", "--concurrency", "1"]
    assert run([*line, "--json", "--csv", "sheet.csv", "--feedback", "pages"]) == 0
    assert json.loads(capsys.readouterr().out) == report and not examined
    with open(folder / "1" / SUBMISSION.name, "a") as file:
        file.write("# mended\n")
    assert run(line) == 130
    assert examined == ["Bo/b"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["engine"], "no console program"),
        (["Main.java"], "console:java Main"),
        (["three.toml"], "not the rules three"),
        (["empty.toml"], "no entrants"),
        (["console:true", "--csv", "marks.csv"], "is not a sheet"),
        (["console:true", "--feedback", "marks.csv"], "not a folder"),
        (["console:true", "--time", "0"], "seconds above 0"),
    ],
)
def test_bad_input_is_named(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    files = {"three.toml": 'rules = "three"', "empty.toml": "", "marks.csv": "name,mark\nAnn,9\n"}
    for name, text in files.items():
        Path(name).write_text(text)
    assert run(["grade", *arguments]) == 2
    assert cause in capsys.readouterr().err
    assert Path("marks.csv").read_text() == files["marks.csv"]
