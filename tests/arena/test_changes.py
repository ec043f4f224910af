"""Results belong to the code that played them, and no name, number or ruling is confused."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from fastsearch.arena import event, roster
from fastsearch.arena.checking import Checked, Trouble
from fastsearch.core.position import Side
from fastsearch.records.resultsfile import read_results
from fastsearch_cli.commands import tournament
from fastsearch_cli.main import run

BOT = "class Bot:\n def choose(self, position, limits):\n  return position.legal_moves()[{}]\n"
V2, V3 = (Path(__file__).parents[1] / "released" / each / "events" for each in ("v2", "v3"))


def write_cup(names, header="", more=""):
    entries = "".join(f'[[entrant]]\nname = "{name}"\nplayer = "random"\n' for name in names)
    Path("cup.toml").write_text(f"seed = 1\ngrace = 30\n{header}\n{entries}{more}", "utf-8")


def games(path="cup.results.jsonl"):
    with read_results(path) as results:
        return {game.number: game for game in results.games()}


@pytest.fixture
def cup(capsys):
    """Runs the tournament, and gives its report and its notices."""

    def play(*options, code=0):
        assert run(["tournament", "cup.toml", "--json", *options]) == code
        out, err = capsys.readouterr()
        return json.loads(out or "null"), err

    return play


def names_in(report, round_number):
    return [
        [row["name"] for row in group] for group in report["rounds"][round_number - 1]["groups"]
    ]


@pytest.mark.parametrize("change", ["folder", "startup", "code"])
def test_a_changed_entry_or_program_plays_again_and_a_lost_ruling_is_named(cup, change):
    for folder in "ann", "v2":
        Path(folder).mkdir()
        Path(folder, "bot.py").write_text(BOT.format(0))
    entry = '[[entrant]]\nname = "Ann"\nplayer = "ann/bot.py:Bot"\n'
    write_cup("b", more=entry)
    cup()
    assert "withdrawn" not in cup("--overrule", "1", "--result", "draw", "--note", "why")[1]
    if change == "code":
        Path("ann/bot.py").write_text(BOT.format(-1))
    else:
        write_cup(
            "b", more=entry.replace("ann/", "v2/") if change == "folder" else entry + "startup = 99"
        )
    notices = cup()[1]
    assert "Games withdrawn: 2 (the entry of Ann has changed" in notices
    assert "The ruling on game 1 is withdrawn with it: b 1/2-1/2 Ann, overruled: why" in notices
    assert games()[1].ruling is None


def test_a_match_never_pools_two_versions_of_a_bot(capsys, monkeypatch):
    match = ["match", "my.py:Bot", "random", "--grace=30"]
    Path("my.py").write_text(BOT.format(0))
    assert run([*match, "--results=m.jsonl"]) == 0
    Path("my.py").write_text(BOT.format(-1))
    assert run([*match, "--results=m.jsonl", "--games=4"]) == 2
    assert "its entry or its program has changed" in capsys.readouterr().err
    assert len(games("m.jsonl")) == 2

    play_game = event.play_game
    monkeypatch.setattr(
        event, "play_game", lambda g: Path("my.py").write_text(BOT.format(1)) and play_game(g)
    )
    assert run(match) == 2
    assert "changed during the run" in capsys.readouterr().err


@pytest.mark.parametrize("winner", ["Ann", "ann"])
def test_names_that_differ_in_case_are_told_apart(cup, winner):
    write_cup(["Ann", "ann"])
    cup()
    cup("--overrule", "1", "--result", winner, "--note", "n")
    assert games()[1].points(winner) == 1
    assert "ambiguous" in cup("--overrule", "1", "--result", "ANN", "--note", "n", code=2)[1]


def test_a_name_that_is_also_a_number_or_a_result_is_ambiguous(cup):
    write_cup(["draw", "2", "3"])
    cup()
    assert "write name:2 or game:2" in cup("--replay", "2", code=2)[1]
    assert "Games withdrawn: 1 " in cup("--replay", "game:2")[1]
    assert "Games withdrawn: 4 " in cup("--replay", "name:2")[1]
    assert "ambiguous" in cup("--overrule", "1", "--result", "draw", "--note", "n", code=2)[1]


def test_names_that_look_the_same_are_refused(cup):
    write_cup(["Zo\xeb", "Zoe\u0308"])
    assert "2 entrants are named" in cup(code=2)[1]


def test_joining_and_withdrawing_from_a_round_robin_keep_every_number(cup):
    write_cup("abc")
    cup()
    before = games()
    write_cup("dcba")
    assert "d has joined" in cup()[1]
    joined = games()
    assert {n: joined[n] for n in before} == before and list(joined) == list(range(1, 13))
    write_cup("acd")
    report, notices = cup()
    assert "Games withdrawn: 6 (b has withdrawn)" in notices
    assert games() == {
        n: game for n, game in joined.items() if "b" not in (game.first, game.second)
    }
    assert (sorted(names_in(report, 1)[0]), report["withdrawn"]) == (list("acd"), ["b"])
    assert cup() == (report, "")
    write_cup("abcd")
    cup()
    assert {n: game.moves for n, game in games().items()} == {n: g.moves for n, g in joined.items()}


def test_a_withdrawal_from_the_classroom_leaves_earlier_rounds_alone(cup):
    names = list("abcdefghi")
    write_cup(names, 'format = "classroom"')
    first = cup()[0]
    before = games()
    names.remove(names_in(first, 1)[0][2])
    write_cup(names, 'format = "classroom"')
    assert cup()[0]["rounds"] == first["rounds"] and games() == before
    names.remove(first["champion"])
    write_cup(names, 'format = "classroom"')
    second = cup()[0]
    assert second["rounds"][0] == first["rounds"][0]
    assert sorted(names_in(second, 2)[0]) == sorted(names_in(first, 2)[0][1:])
    assert len(games()) == 20 and games().items() <= before.items()


@pytest.mark.parametrize("count", [2, 5, 11])
def test_a_classroom_finds_a_champion_whoever_comes_and_goes(cup, count):
    names = [f"p{n}" for n in range(count)]
    for step in range(5):
        write_cup(names, 'format = "classroom"\nrules = "three"')
        report = cup()[0]
        assert report["champion"] in names
        rows = [row for each in report["rounds"] for group in each["groups"] for row in group]
        assert sum(row["games"] for row in rows) == 2 * len(games())
        assert cup() == (report, "")
        names = [n for n in names if n != report["champion"]] if step % 2 else [*names, f"q{step}"]


def test_another_event_cannot_take_over_a_results_file(cup):
    write_cup("abc")
    cup()
    write_cup("axy")
    assert "mostly of other entrants" in cup(code=2)[1]
    assert len(games()) == 6


def test_one_choice_covers_all_slow_programs_and_shows_with_the_results(cup, monkeypatch, capsys):
    def check(entrant, _):
        late = (Trouble(tuple(Side), "too slow"),)
        return Checked(entrant, late, seconds=40) if entrant.name < "c" else Checked(entrant)

    graces, questions, play_game = {}, [], event.play_game
    monkeypatch.setattr(roster, "check_entrant", check)
    monkeypatch.setattr(
        event, "play_game", lambda g: graces.update({g.first.name: g.first.grace}) or play_game(g)
    )
    monkeypatch.setattr(tournament, "is_interactive", lambda: True)
    monkeypatch.setattr("builtins.input", lambda prompt: questions.append(prompt) or "y")
    write_cup("abc")
    cup("--csv", "out.csv")
    assert graces == {"a": 81, "b": 81, "c": 30}
    clocks = {
        row["name"]: row["clock"]
        for row in csv.DictReader(Path("out.csv").read_text().splitlines())
    }
    assert clocks == {name: f"1 s + {grace} s grace" for name, grace in graces.items()}
    for command in "tournament", "games":
        assert run([command, "cup.toml"]) == 0
        assert capsys.readouterr().out.count("1 s + 81 s grace") == 2
    assert "the grace of a has changed" in cup("--slow", "forfeit")[1]
    assert (set(graces.values()), len(questions)) == ({30}, 1)


def test_a_game_entered_by_hand_and_then_overruled_keeps_its_history(cup):
    write_cup("ab")
    cup()
    refereed = games()[1].result
    entered = "0-1" if refereed == "1-0" else "1-0"
    cup("--enter", "1", "--result", entered)
    cup("--overrule", "1", "--result", "draw", "--note", "why")
    assert games()[1].remark == f"overruled: why (was {entered})"
    assert [game.result for game in games()[1].earlier] == [entered, refereed]
    assert "Games withdrawn: 1 (a replay of a was asked for): 2" in cup("--replay", "a")[1]


@pytest.mark.parametrize(
    ("stage", "advice", "options"),
    [
        ((roster, "check_entrant"), "The same command goes on", ["--replay", "a"]),
        ((event, "play_game"), "The same command without --replay goes on", []),
    ],
)
def test_the_advice_after_ctrl_c_finishes_a_replay(cup, monkeypatch, stage, advice, options):
    def ctrl_c(*_):
        raise KeyboardInterrupt

    write_cup("ab")
    cup()
    with monkeypatch.context() as patch:
        patch.setattr(*stage, ctrl_c)
        assert advice in cup("--replay", "a", code=130)[1]
    cup(*options)
    with read_results("cup.results.jsonl") as results:
        assert [line.number for line in results.history() if hasattr(line, "number")] == [1, 2] * 2


def test_the_files_of_version_2_go_on(cup, capsys):
    shutil.copytree(V2, ".", dirs_exist_ok=True)
    before = games()
    report, notices = cup("--html", "cup.html", "--csv", "cup.csv")
    assert (report["champion"], games()) == ("engine", before)
    assert "did not record the code of engine, Ann" in notices
    overruled = next(game for game in before.values() if game.ruling == "overruled")
    assert overruled.replaces.forfeit
    match = ["match", "bot.py:Bot", "random", "--results", "match.jsonl", "--games", "6"]
    assert run(match) == 0
    assert Path("match.jsonl").read_bytes().startswith((V2 / "match.jsonl").read_bytes())
    Path("bot.py").write_text(BOT.format(0))
    assert run(match) == 2


@pytest.mark.posix
def test_the_files_of_version_3_go_on_without_playing_anything_again(cup):
    shutil.copytree(V3, ".", dirs_exist_ok=True)
    before = games()
    for _ in range(2):
        report, notices = cup()
        assert (report["champion"], games()) == ("engine", before)
        assert "withdrawn" not in notices
    assert [game.ruling for game in (before[1], *before[1].earlier)] == [
        "overruled",
        "entered",
        None,
    ]
    assert 'content="fastsearch tournament"' in Path("cup.html").read_text("utf-8")
    assert Path("cup.html").read_bytes() != (V3 / "cup.html").read_bytes()
    for match in ["bot.py:Bot", "random"], ["ugi:sh ugi.sh", "console:sh dee/talk.sh"]:
        results = Path(f"{match[0][:3]}.jsonl")
        before = games(results)
        assert run(["match", *match, "--grace=30", f"--results={results}"]) == 0
        assert games(results) == before


@pytest.mark.posix
@pytest.mark.parametrize(
    ("file", "old", "new"),
    [("helper.py", "0", "-1"), ("cup.toml", "bot.py:Bot", "random")],
)
def test_a_change_since_version_3_is_noticed(cup, monkeypatch, file, old, new):
    def ctrl_c(_):
        raise KeyboardInterrupt

    shutil.copytree(V3, ".", dirs_exist_ok=True)
    Path(file).write_text(Path(file).read_text().replace(old, new))
    monkeypatch.setattr(event, "play_game", ctrl_c)
    assert "(the entry of Ann has changed, or its program):" in cup(code=130)[1]
