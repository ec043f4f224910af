"""Console programs that are entered with only their command."""

import json
import re
import shlex
import shutil
import tomllib
from dataclasses import replace

import pytest

from fastsearch import Limits, Position, Side
from fastsearch.arena import as_entrant, open_player
from fastsearch.arena.checking import check_entrant, entry, learn_dialogue
from fastsearch.arena.entrant import Conditions, Console, Entrant, ScheduledGame
from fastsearch.arena.referee import play_game
from fastsearch.arena.tournamentfile import load_entrant
from fastsearch.programs import process
from fastsearch.programs.command import Command, Rights
from fastsearch.programs.console import learning, lessons, session
from fastsearch.programs.console.dialogue import KEYS, Dialogue, Question
from fastsearch.programs.terminal import Terminal

CONDITIONS = Conditions(limits=Limits(time=0.5), grace=30)
STANDARD = "says=My current move is: {cell}"


class Scattered:
    """Makes no line, and leaves the first row and the diagonal alone."""

    def choose(self, position, limits):
        return ["h2", "f1", "g6", "e8", "d1"][position.stones // 2]


@pytest.fixture(autouse=True)
def nothing_learned_yet(tmp_path, monkeypatch):
    monkeypatch.setattr(lessons, "cache_folder", lambda: tmp_path / "cache")


@pytest.fixture
def student(mock):
    def enter(*style):
        entrant = as_entrant(f"console:{mock('student', *style)}")
        free = replace(entrant.kind.command, rights=Rights(contained=False))  # it starts sooner
        kind = replace(entrant.kind, command=free)
        return CONDITIONS.admit(replace(entrant, name="Ada", kind=kind))

    return enter


def both_sides(entrant):
    other = CONDITIONS.admit(Entrant("other", Scattered()))
    orders = (entrant, other), (other, entrant)
    return [play_game(ScheduledGame(1, *order, Position(), 0)) for order in orders]


def assert_wins_both_sides(entrant):
    assert [(game.moves, game.forfeit) for game in both_sides(entrant)] == [
        ("a1 h2 a2 f1 a3 g6 a4", None),
        ("h2 a1 f1 a2 g6 a3 e8 a4", None),
    ]


@pytest.mark.parametrize(
    "style",
    [
        ("who=reversed", "time=whole", "board=grid", "split=0.01"),
        ("who=menu", "time=5to30", "prompt=list", "board=blanks"),
        ("who=letters", "time=none", "typing=E5", "says=I play {zero}", "board=colour"),
        ("who=digits", "time=ms", "typing=1 1", "prompt=Row and column?", "board=bare"),
        ("who=words", "time=none", "typing=0,0", "prompt=row,col>"),
        ("who=foreign", "time=none", "mode=1", "prompt=Zug:"),
        ("time=none", "typing=apart", "prompt=Row:"),
        ("time=none", STANDARD, "echo=My current move is: {cell}", "split=0.01"),
        ("time=none", STANDARD, "fault=shy", "split=0.01"),
        ("time=none", "says=Computer plays {cell}", "fault=tells"),
        ("time=none", "board=none", "says=Computer plays {cell}.", "echo=You played {cell}."),
        ("time=none", "says=My current move is: a1"),  # true only of its first
        ("time=none", "reads=select"),
        ("time=with-who",),
    ],
    ids=" ".join,
)
def test_a_program_plays_with_only_its_command(student, style):
    checked = learn_dialogue(student(*style), Position())
    assert not checked.troubles
    assert_wins_both_sides(checked.entrant)


@pytest.mark.parametrize(
    ("style", "answer", "note"),
    [("any", "{seconds}", ""), ("whole", "1", "told 1 s"), ("5to30", "5", "told 5 s")],
)
def test_it_is_told_the_nearest_time_that_it_takes(student, style, answer, note):
    checked = learn_dialogue(student(f"time={style}"), Position())
    assert checked.entrant.kind.dialogue.questions[0].first == answer
    assert bool(checked.notes) == bool(note)
    assert note in "".join(checked.notes)


@pytest.mark.parametrize(
    ("style", "side", "reason"),
    [
        ("fault=starts", Side.SECOND, "out of turn: it started with a1 when told to wait"),
        ("who=always", Side.SECOND, "out of turn: it started with a1 when told to wait"),
        ("who=never", Side.FIRST, "no move: it waits for its opponent"),
    ],
)
def test_a_side_that_it_cannot_take_is_named(student, style, side, reason):
    checked = check_entrant(student(style, "time=none"), Position())
    (trouble,) = checked.troubles
    assert (trouble.sides, checked.can_play) == ((side,), True)
    assert trouble.reason.startswith(reason)
    assert "Your move:" in trouble.transcript


@pytest.mark.parametrize("move", ["board", r"My current move is: (\S+)"])
@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("diagonal", "false claim: it ended the game with 'Computer wins!'"),
        ("own", "a2.* already taken"),
        ("theirs", "(f1|g6).* already taken"),
    ],
)
def test_a_program_that_leaves_the_game_forfeits_for_that(mock, move, fault, reason):
    command = Command.parse(mock("student", "time=none", STANDARD, f"fault={fault}"))
    dialogue = Dialogue((Question("go first", "n", "y"),), "Your move", move)
    for game in both_sides(CONDITIONS.admit(Entrant("Ada", Console(command, dialogue)))):
        assert game.loser == "Ada"
        assert re.search(reason, game.forfeit)


def test_a_false_claim_is_named_though_the_program_lives_on(student):
    entrant = learn_dialogue(student("time=none", "fault=diagonal", "again=1"), Position()).entrant
    for game in both_sides(entrant):
        assert game.forfeit.startswith("false claim")
        assert game.forfeit.endswith("(diagonals do not count)")


def test_a_move_announced_wrongly_is_not_scored(mock):
    command = Command.parse(mock("student", "time=none", "says=I take b{cell[1]}"))
    dialogue = Dialogue((Question("go first", "n", "y"),), "Your move", r"I take (\w\d)")
    for game in both_sides(CONDITIONS.admit(Entrant("Ada", Console(command, dialogue)))):
        assert game.forfeit.startswith("illegal move: its board differs from the game's at a1")


def test_the_entry_that_a_check_gives_plays_without_learning(mock, tmp_path):
    style = (
        "who=menu",
        "time=whole",
        "typing=E5",
        'prompt=Say "it" \\ it\'s:',
        "log=log",
    )
    command = json.dumps(mock("student", *style))
    (tmp_path / "cup.toml").write_text(
        f'[[entrant]]\nname = "Ada"\ncommand = {command}\nfolder = "ada"\ngrace = 30'
    )
    (tmp_path / "ada").mkdir()
    own = load_entrant(tmp_path / "cup.toml", "Ada")
    text = entry(check_entrant(CONDITIONS.admit(own), Position()), own)
    assert tomllib.loads(text)["entrant"][0]["typing"] == "E5"
    (tmp_path / "cup.toml").write_text(text)
    (tmp_path / "ada/log").unlink()
    assert_wins_both_sides(load_entrant(tmp_path / "cup.toml", "Ada"))
    assert (tmp_path / "ada/log").read_text().count("started") == 2


def test_given_keys_stand_and_the_rest_is_learned(mock, tmp_path):
    (tmp_path / "cup.toml").write_text(
        f'[[entrant]]\nname = "Ada"\ncommand = "{mock("student", "who=words")}"\n'
        'questions = [{ ask = "how many SECONDS", answer = 7 }]\nprompt = "your move"'
    )
    entrant = CONDITIONS.admit(load_entrant(tmp_path / "cup.toml", "Ada"))
    assert learn_dialogue(entrant, Position()).entrant.kind.dialogue == Dialogue(
        (Question("how many SECONDS", "7", "7"), Question("Who starts [me/you]?", "you", "me")),
        "your move",
        "board",
    )


def test_a_slow_program_is_told_from_a_silent_one(student):
    entrant = replace(student("time=none", "think=0.3"), limits=Limits(time=0.1), grace=0)
    checked = check_entrant(entrant, Position())
    assert [trouble.reason[:21] for trouble in checked.troubles] == ["too slow: a move took"]
    assert checked.notes[0].endswith("and forfeits after 0.1 s")
    assert tomllib.loads(entry(checked, entrant))["entrant"][0]["grace"] > 0.3


def test_an_echo_in_the_prompts_words_is_no_prompt(mock):
    style = "time=none", "echo=Your move: {cell}", "think=2.2", "board=none", STANDARD
    dialogue = Dialogue((Question("go first", "n", "y"),), "Your move")
    entrant = Entrant("Ada", Console(Command.parse(mock("student", *style)), dialogue))
    pairing = ScheduledGame(
        1, Entrant("other", Scattered()), CONDITIONS.admit(entrant), Position(), 0
    )
    assert play_game(pairing, stones=2).moves == "h2 a1"


def test_a_system_that_does_not_tell_when_a_program_reads(student, monkeypatch):
    monkeypatch.setattr(Terminal, "is_reading", lambda self: False)
    style = "time=none", "says=Computer plays {cell}", "fault=tells", "again=1"
    assert_wins_both_sides(learn_dialogue(student(*style), Position()).entrant)


def test_a_program_that_sleeps_before_its_first_question(student, monkeypatch):
    monkeypatch.setattr(session, "_SILENT", 0.2)
    monkeypatch.setattr(process, "_LOOK", 0.05)
    checked = learn_dialogue(student("time=none", "sleeps=0.5"), Position())
    assert [question.first for question in checked.entrant.kind.dialogue.questions] == ["n"]
    assert not checked.troubles


def test_a_program_behind_a_launcher_that_always_reads(mock):
    command = Command.parse(["sh", "-c", f"cat | {mock('student', 'time=none', 'think=0.6')}"])
    entrant = Entrant("Ada", Console(command, unknown=KEYS), Limits(time=30))
    checked = learn_dialogue(entrant, Position())
    assert (checked.troubles, checked.entrant.kind.dialogue.move) == ((), "board")


def test_a_program_is_learned_outside_an_event_too(mock):
    with open_player(f"console:{mock('student', 'who=menu', 'time=none')}") as player:
        assert str(player.choose(Position.parse("a1"), Limits(time=30))) == "a2"


def test_a_dialogue_is_remembered_until_the_program_changes(mock, tmp_path):
    *python, source = shlex.split(mock("student"))
    shutil.copy(source, "ada.py")
    entrant = as_entrant("console:" + shlex.join([*python, "ada.py", "time=none", "log=log"]))

    def learned():
        (tmp_path / "log").write_text("")
        dialogue = learn_dialogue(CONDITIONS.admit(entrant), Position()).entrant.kind.dialogue
        return dialogue.prompt, bool((tmp_path / "log").read_text())

    assert [learned(), learned()] == [("Your move:", True), ("Your move:", False)]
    (tmp_path / "ada.py").write_text((tmp_path / "ada.py").read_text().replace("Your move", "Cell"))
    assert learned() == ("Cell:", True)
    for file in (tmp_path / "cache").rglob("*.json"):
        file.write_text("{")
    assert learned() == ("Cell:", True)


def test_a_check_learns_again_when_what_it_remembers_fails(mock, tmp_path):
    entrant = as_entrant(f"console:sh -c '{mock('student', 'time=none')} $(cat style)'")
    for style in "typing=e5", "typing=E5":
        (tmp_path / "style").write_text(style)
        checked = check_entrant(CONDITIONS.admit(entrant), Position())
        assert (checked.troubles, checked.entrant.kind.dialogue.typing) == ((), style[-2:])


def test_a_range_of_times_in_the_question_is_not_taken_on_trust(student):
    checked = learn_dialogue(student("time=hint"), Position())
    assert (checked.entrant.kind.dialogue.questions[0].first, checked.notes) == ("{seconds}", ())


def test_a_long_think_is_heard_out(student, monkeypatch):
    monkeypatch.setattr(learning, "PATIENCE", 0.1)
    entrant = replace(student("time=none", "who=never", "think=1.3"), grace=0)
    assert learn_dialogue(entrant, Position()).notes[0].startswith("thought for")
