import os
from pathlib import Path

import pytest

from fastsearch import FastsearchError, Limits
from fastsearch.arena.entrant import BuiltIn, Entrant
from fastsearch.arena.tournamentfile import load_tournament
from fastsearch.engine.settings import EngineSettings
from fastsearch.programs.console.dialogue import Question

TWO = '\n[[entrant]]\nplayer = "random"\n[[entrant]]\nname = "B"\n'
PLAYERS = TWO + 'player = "master"\n'
PROGRAM = TWO + 'command = "cat"\n'


def load(tmp_path, text, encoding="utf-8"):
    if os.name != "posix" and ("command =" in text or "ugi =" in text):
        pytest.skip("outside programs need a pseudo-terminal")
    (tmp_path / "openings.txt").write_text(
        "My openings\n# level\ne5 d5 ; note\nstartpos moves a1\n"
    )
    (tmp_path / "cup.toml").write_text(text, encoding)
    return load_tournament(tmp_path / "cup.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read(tmp_path, encoding):
    text = (
        f'format = "Round robin"\ntime = 2\nopenings = "openings.txt"{PLAYERS}depth = 3\nhash = 8'
    )
    tournament = load(tmp_path, text.replace("\n", "\r\n"), encoding)
    assert tournament.entrants[1] == Entrant(
        "B", BuiltIn("master", EngineSettings(hash_mb=8)), Limits(depth=3)
    )
    assert tournament.conditions.limits == Limits(time=2)
    assert list(map(str, tournament.conditions.openings)) == ["e5 d5", "a1"]


def test_pasted_spaces_and_emoji_are_read(tmp_path):
    text = PLAYERS.replace("B", "Zo\xeb \U0001f469\u200d\U0001f52c").replace(" ", "\xa0")
    assert load(tmp_path, text).entrants[1].name == "Zo\xeb \U0001f469\u200d\U0001f52c"


def test_a_console_entry_is_read(tmp_path):
    text = (
        PROGRAM + 'questions = [{ask = "Depth?", answer = 4}, {ask = "Go?", first = 0, second = 1}]'
    )
    kind = load(tmp_path, text).entrants[1].kind
    assert kind.dialogue.questions == (Question("Depth?", "4", "4"), Question("Go?", "0", "1"))
    assert kind.command.folder == str(tmp_path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time = ", "not valid TOML"),
        pytest.param("\na" + ".a" * 20_000 + " = 1", "line 2: a key is nested", id="dots"),
        pytest.param("[a" + ' . "b.c"' * 20_000 + "]", "a key is nested", id="quoted dots"),
        (PROGRAM + "typing = '{row}'", "typing must be"),
        (PROGRAM + "typing = '{row} {col}'", "typing must be"),
        (TWO + 'player = "bot.py:Bot"', "'bot.py' is not found"),
        ("", "2 to 1000 entrants, not 0"),
        ("version = 2\nfuture = 1", "version 2 is unknown"),
        ("tmie = 1" + PLAYERS, "unknown key 'tmie': did you mean time"),
        ('time = "1"' + PLAYERS, "time must be a number"),
        ("time = nan" + PLAYERS, "time must be above 0"),
        ("grace = -1" + PLAYERS, "grace must be .* from 0"),
        ("games = 3" + PLAYERS, "must be even"),
        ("games = true" + PLAYERS, "whole number"),
        ('format = "swiss"' + PLAYERS, "unknown format 'swiss'"),
        ('rules = "9x9:4"' + PLAYERS, "outside the limits"),
        ('rules = "three"\nopenings = "openings.txt"' + PLAYERS, "openings.txt, line 3"),
        ('openings = "openings.txt"' + PROGRAM, "B is a console program"),
        ('[entrant]\nplayer = "random"', r"written \[\[entrant\]\]"),
        ("entrant = [1, 2]", "entrant 1: expected a table"),
        (TWO, r"entrant 2 \('B'\): give exactly one of"),
        (TWO + 'player = "mastre"', "unknown player 'mastre'"),
        (TWO + 'ugi = "./missing"', "'./missing' is not found"),
        (PLAYERS.replace('"B"', '"random"'), "2 entrants are named 'random'"),
        (PLAYERS.replace('"B"', r'"\u001b[2J"'), "printable"),
        (PLAYERS + 'prompt = ">"', "prompt does not go with player"),
        (PLAYERS + 'format = "classroom"', "format belongs above the first"),
        (PROGRAM + 'move = "(\\w\\d)"', "single quotes"),
        (PROGRAM + "move = '('", "no pattern"),
        (PROGRAM + "move = 'I play'", "in parentheses"),
        (PROGRAM + "prompt = ' '", "cannot be empty"),
        (PROGRAM + "questions = [{ask = 'Go?', first = 'y'}]", "both first and second"),
        (TWO + 'ugi = "cat"\noptions = {Hash = "1\\nquit"}', "one line"),
        (TWO + 'ugi = "cat"\noptions = {Hash = [1]}', "options must be a table of values"),
        (PROGRAM + 'folder = "nowhere"', "the folder 'nowhere' is not found"),
        (PROGRAM + 'env = "HOME"', "env must be a list"),
        (PROGRAM + 'env = ["=1"]', "env must be a list"),
        (PROGRAM + "memory = 2", "memory must be a number of MB"),
        (PLAYERS + "contain = false", "contain does not go with a built-in player"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    with pytest.raises(FastsearchError, match=f"cup.toml: .*{cause}"):
        load(tmp_path, text)


@pytest.mark.posix
def test_entries_that_the_last_release_printed_are_read():
    file = Path(__file__).parents[1] / "released" / "v2" / "checked.toml"
    zoe, program, dice = load_tournament(file, missing_ok=True).entrants
    assert (zoe.name, zoe.kind.dialogue.typing, zoe.kind.unknown) == ("Zo\xeb", "E5", set())
    assert program.kind.options == (("Own Book", "true"), ("Hash", "8"))
    assert (program.limits, dice.grace) == (Limits(depth=2), 3)
