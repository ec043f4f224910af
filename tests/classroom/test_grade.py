import csv
import io
import json
import shlex
import shutil
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

import pytest

from fastsearch.arena import as_entrant
from fastsearch.classroom import grading
from fastsearch.classroom.agenda import Agenda
from fastsearch.classroom.examination import Examination
from fastsearch.classroom.requirements import REQUIREMENTS, Status
from fastsearch.classroom.strength import Miss, measure_strength
from fastsearch.classroom.students import Build, Student, record_of
from fastsearch.classroom.timing import Timing, seconds_told
from fastsearch.core.move import Move
from fastsearch.core.position import Position
from fastsearch.programs.command import Rights
from fastsearch.programs.console import lessons, session
from fastsearch.programs.console.dialogue import Question
from fastsearch.programs.console.reply import Reply
from fastsearch.programs.terminal import Terminal
from fastsearch_cli.main import run

pytestmark = pytest.mark.posix
SUBMISSION = Path(__file__).with_name("submission.py")
RELEASED = Path(__file__).parents[1] / "released" / "v3" / "class.grades.json"
GRADE = ["grade", "class.toml", "--time", "5", "--concurrency", "1"]
OUTPUTS = ["--json", "--csv", "sheet.csv", "--feedback", "pages"]
OPTIONAL_GAMES = "_offers", "_other_lines", "_full_boards"
# The mock's dialogue and switches: the keys that fail, and those that then cannot be tried.
# Breaches that do not hinder each other share a case.
CASES = {
    "standard edits-lines blank-quits": ("", ""),
    "menu pauses": ("", ""),
    "numbers late-board from-0": ("", ""),
    "insists late-board": ("", ""),
    "tokens": ("", ""),
    "menu never-first swapped": ("asks-who-starts standard-board", "plays-first"),
    "numbers always-first dots": ("asks-who-starts standard-board", "plays-second"),
    "standard crashes-first no-board": ("plays-first standard-board", ""),
    "standard tires misnames": ("plays-second announces-move", "ignores-diagonals"),
    "menu rude mute": ("plays-second announces-move", ""),
    "numbers overwrites floods": ("refuses-occupied survives-nonsense", ""),
    "menu skips two-signs diagonals": ("refuses-occupied refuses-off-board ignores-diagonals", ""),
    "apart wraps numbered no-end-X": ("standard-board refuses-off-board ends-game", ""),
    "standard one-letter no-end-O": ("survives-nonsense ends-game", ""),
    "standard wrong-winner no-time": ("asks-time ends-game", ""),
    "standard player-wins": ("ends-game", ""),
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(lessons, "cache_folder", lambda: tmp_path)


@pytest.fixture
def only(monkeypatch):
    """Leave out the games that a test does not need, since they are most of the work."""

    def keep(*wanted):
        for games in {*OPTIONAL_GAMES, "_rules"} - set(wanted):
            monkeypatch.setattr(Agenda, games, lambda self: iter(()))

    return keep


def command(case, script=SUBMISSION):
    return shlex.join([sys.executable, "-S", str(script), *case.split()])


def examination(case, seconds=5.0, limit=5.0):
    """The mock does not use its time, so plenty of it keeps a busy machine out of the test."""
    entrant = as_entrant(f"console:{command(case)}")
    free = replace(entrant.kind.command, rights=Rights(contained=False))
    return Examination(replace(entrant, kind=replace(entrant.kind, command=free)), seconds, limit)


def graded(case, **times):
    return examination(case, **times).sit().grade


@pytest.mark.parametrize("case", CASES)
def test_a_breach_fails_its_own_key_alone(only, case):
    only("_rules")
    grade, (failed, untested) = graded(case), CASES[case]
    marks = grade.marked(Status.FAIL), grade.marked(Status.UNTESTED)
    expected = failed.split(), [*untested.split(), "ends-draw"]
    assert marks == expected, {key: grade.requirements[key] for key in marks[0] + marks[1]}
    for key in grade.marked(Status.PASS) + grade.marked(Status.FAIL):
        assert grade.requirements[key].exchange.strip(), key


@pytest.mark.parametrize(
    ("case", "key"),
    [("standard one-diagonal", "ignores-diagonals"), ("numbers no-columns", "ends-game")],
)
def test_lines_are_tried_in_each_direction(only, case, key):
    only("_other_lines")
    assert graded(case).marked(Status.FAIL) == [key]


@pytest.mark.parametrize(
    ("case", "result", "reason"),
    [
        ("menu", Status.PASS, "ended the game"),
        ("standard taunts", Status.PASS, "ended the game"),
        ("standard taunts no-draw", Status.FAIL, "asked for another move"),
        ("standard no-draw", Status.FAIL, "asked for another move"),
        ("standard no-draw always-first", Status.FAIL, "crashed with 'IndexError"),
        ("standard draw-is-won", Status.FAIL, "named a winner"),
    ],
)
def test_a_game_is_played_to_a_full_board(only, case, result, reason):
    only("_full_boards")
    verdict = graded(case).requirements["ends-draw"]
    assert verdict.result is result and reason in verdict.reason


def test_one_that_only_completes_and_blocks_sees_two_plies(only):
    only("_offers")
    grade = graded("standard")
    assert grade.plies_seen == 2 and grade.sight[4].missed


def test_the_evidence_keeps_the_boards_among_many_lines_of_log(only):
    only("_rules")
    exchange = graded("standard overwrites logs").requirements["refuses-occupied"].exchange
    before, after = exchange.rsplit("<<< ", 1)
    assert "1 2 3 4 5 6 7 8" in before and after.count("1 2 3 4 5 6 7 8") == 2
    assert "[...]" in after


def test_a_system_that_does_not_tell_when_a_program_reads(only, monkeypatch):
    only()
    monkeypatch.setattr(Terminal, "is_reading", lambda terminal: False)
    monkeypatch.setattr(session, "_SETTLED", 0.02)
    grade = graded("menu wrong-winner")
    assert grade.marked(Status.FAIL) == ["ends-game"]
    assert {"plays-first", "plays-second"} <= set(grade.marked(Status.PASS))


def test_fastsearch_itself_names_the_right_winner(only):
    only()
    line = shlex.join([sys.executable, "-m", "fastsearch_cli", "play", "--threads", "1"])
    grade = Examination(as_entrant(f"console:{line}"), 0.1).sit().grade
    assert not set(grade.marked(Status.FAIL)) - {"keeps-time"}
    assert "plays-first" in grade.marked(Status.PASS)


def test_a_program_that_dies_at_once_passes_nothing():
    grade = graded("no-such-dialogue")
    assert grade.marked(Status.FAIL) == ["plays-first", "plays-second"]
    assert not grade.marked(Status.PASS)
    assert "KeyError" in grade.requirements["plays-first"].reason


@pytest.mark.parametrize("always", ["", "always"])
def test_a_kill_is_tried_again_and_is_never_a_fail(only, always):
    only()
    grade = graded(f"standard killed {always}")
    assert (grade.marked(Status.FAIL), grade.disturbed) == ([], bool(always))
    assert ("plays-first" in grade.marked(Status.PASS)) != bool(always)


def slowed(exam, seconds, held_up):
    for trial in exam.trials:
        trial.replies[:] = [replace(r, seconds=seconds, held_up=held_up) for r in trial.replies]
        trial.chances[:] = [
            (c, replace(r, seconds=seconds, held_up=held_up)) for c, r in trial.chances
        ]
    return exam


def test_one_that_asks_for_no_time_is_held_to_the_limit(only):
    only()
    exam = slowed(examination("standard no-time", limit=3).sit(), 4, 0)
    verdict = exam.sit().grade.requirements["keeps-time"]
    assert verdict.result is Status.FAIL
    assert verdict.reason == "held to 3 s, its slowest move took 4.0 s"


def test_what_a_busy_machine_spoilt_is_not_held_against_it_and_is_tried_again(only):
    only()
    exam = slowed(examination("standard careless").sit(), 9, 8.5).sit()
    assert exam.is_spoilt and exam.grade.disturbed
    assert exam.grade.requirements["keeps-time"].result is Status.UNTESTED
    assert not any(chances.missed for chances in exam.grade.sight.values())
    assert exam.resit().grade.requirements["keeps-time"].result is Status.PASS


@pytest.mark.parametrize(
    ("timings", "result", "quoted"),
    [
        ([(1.4, 0)] * 4, Status.PASS, "1.4 s"),
        ([(1, 0)] * 3 + [(1.6, 0)], Status.FAIL, "1.6 s"),
        ([(1, 0)] * 3 + [(3, 2.2)], Status.PASS, "took 1.0 s"),
        ([(3, 2)] * 4, Status.UNTESTED, "busy"),
        ([(5, 2.5)] * 4, Status.FAIL, "2.5 s"),
    ],
)
def test_a_busy_machine_neither_fails_nor_passes_a_program(timings, result, quoted):
    replies = [Reply("", "", Position(), Move(0), *timing) for timing in timings]
    verdict = Timing(replies, 1.0, told=True).verdict()
    assert verdict.result is result and quoted in verdict.reason


def test_a_time_from_a_menu_is_the_one_on_its_line():
    question = Question("Time limit", "{seconds}", "{seconds}")
    assert seconds_told(question, "Time limit\n1) 5 s\n2) 30 seconds\n> ", 1) == 5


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
def graded_class(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    entries = {"=Ann <i>": "standard chokes careless", "Bo/b": "menu"}
    text = ""
    for number, (name, case) in enumerate(entries.items()):
        (copy := folder / "class.programs" / str(number)).mkdir(parents=True)
        shutil.copy(SUBMISSION, copy)
        text += f'[[entrant]]\nname = "{name}"\nfolder = "class.programs/{number}"\n'
        text += f"command = {json.dumps(command(case, SUBMISSION.name))}\n"
    text += '[[entrant]]\nname = "Cy"\ncommand = "./gone"\n[[entrant]]\nplayer = "random"\n'
    (folder / "class.toml").write_text(text)
    with record_of(folder / "class.toml").edit() as record:
        record.students["0"] = Student("0", "1001", late=True)
        record.students["Di"] = Student("Di", "2002", build=Build.FAILED, problem="a.c:1: <no>")
    shutil.copy(RELEASED, folder)
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(io.StringIO()) as printed:
        patch.chdir(folder)
        for games in OPTIONAL_GAMES:
            patch.setattr(Agenda, games, lambda self: iter(()))
        assert run([*GRADE, *OUTPUTS]) == 0
    return folder, json.loads(printed.getvalue())


def test_a_class_is_graded_as_json_and_as_a_sheet(graded_class):
    folder, report = graded_class
    ann, bo, cy, builtin, di = (entrant["requirements"] for entrant in report["entrants"])
    assert list(ann) == list(REQUIREMENTS)
    assert "<<< hello" in ann["survives-nonsense"]["evidence"]
    assert "fail" not in {each["result"] for each in bo.values()}
    assert {each["result"] for each in (*cy.values(), *builtin.values(), *di.values())} == {
        "untested"
    }
    with open(folder / "sheet.csv", newline="") as file:
        columns = "name", "id", "late", "status", "survives-nonsense", "passed"
        rows = [tuple(row[column] for column in columns) for row in csv.DictReader(file)]
    assert rows == [
        ("'=Ann <i>", "1001", "yes", "graded", "fail", "11"),
        ("Bo/b", "", "", "graded", "pass", "12"),
        ("Cy", "", "", "not graded", "untested", "0"),
        ("random", "", "", "not graded", "untested", "0"),
        ("Di", "2002", "", "did not build", "untested", "0"),
    ]
    page = (folder / "pages" / "Di.html").read_text()
    assert "did not build" in page and "a.c:1: &lt;no&gt;" in page


def test_a_renamed_entrants_page_goes_and_no_other(tmp_path, monkeypatch):
    def grade(file, name):
        Path(file).write_text(f'[[entrant]]\nname = "{name}"\nplayer = "random"\n')
        assert run(["grade", file, "--feedback", "pages"]) == 0

    monkeypatch.chdir(tmp_path)
    grade("morning.toml", "leeann")
    grade("evening.toml", "Bo")
    shutil.copy("pages/leeann.html", "pages/with my notes.html")
    grade("morning.toml", "Ann Lee")
    assert {page.stem for page in Path("pages").iterdir()} == {"Ann Lee", "Bo", "with my notes"}


def test_the_grades_of_an_earlier_release_open_whole(graded_class):
    old = json.loads(RELEASED.read_text())["grades"]["Eve"]["grade"]
    grade = grading.grades_store(graded_class[0] / RELEASED.name).read().grades["Eve"].grade
    assert {key: vars(each) for key, each in grade.requirements.items()} == old["requirements"]
    assert grade.games == old["games"]


def test_a_students_page_shows_their_own_work_as_text(graded_class, new_tab):
    page = new_tab(360, 700)
    page.goto((graded_class[0] / "pages" / "=Ann _i_.html").as_uri())
    assert page.inner_text("h1") == "=Ann <i>"
    assert "ValueError: <b>no move</b>" in page.inner_text("#survives-nonsense pre")
    assert page.get_attribute("details >> nth=0", "id") == "survives-nonsense"
    assert not page.is_visible("#asks-time pre")
    page.click("#asks-time summary")
    assert "<<< 5" in page.inner_text("#asks-time pre")
    assert page.is_visible("figure svg")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert "Bo/b" not in page.content() and "Computer plays" not in page.content()


def test_grading_resumes_and_notices_a_changed_program(graded_class, monkeypatch, capsys):
    folder, report = graded_class
    examined = []

    def spy(self, thought):
        examined.append(self.entrant.name)
        raise KeyboardInterrupt

    monkeypatch.setattr(Examination, "sit", spy)
    monkeypatch.chdir(folder)
    assert run([*GRADE, *OUTPUTS]) == 0
    assert json.loads(capsys.readouterr().out) == report and not examined
    with open(folder / "class.programs" / "1" / SUBMISSION.name, "a") as file:
        file.write("# mended\n")
    assert run(GRADE) == 130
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
