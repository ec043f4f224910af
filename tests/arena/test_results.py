import json
import tracemalloc

import pytest

from fastsearch import THREE, FastsearchError, play_match
from fastsearch.arena import event
from fastsearch.records.gamefile import load_game
from fastsearch.records.resultswriter import open_results
from fastsearch_cli.main import run


@pytest.fixture
def path(tmp_path):
    return tmp_path / "results.jsonl"


def play(path, games=4, **settings):
    return play_match("random", "random", games, results=path, **{"rules": THREE} | settings)


def games_in(path):
    games = map(json.loads, path.read_text().splitlines()[1:])
    return [(game["number"], game["moves"]) for game in games]


def test_a_file_cut_anywhere_resumes_with_the_same_games(path):
    points = play(path, seed=1).points
    whole, games = path.read_bytes(), games_in(path)
    ends = [at + step for at, byte in enumerate(whole) if byte == 10 for step in (-1, 0, 1, 2)]
    for length in [*range(0, len(whole), 53), *ends]:
        path.write_bytes(whole[:length])
        assert play(path, seed=1).points == points
        assert games_in(path) == games
        assert path.read_bytes().startswith(whole[: whole.rfind(b"\n", 0, length) + 1])


def test_a_drawn_seed_is_kept_and_a_match_can_be_extended(path, tmp_path):
    seed = play(path).seed
    assert play(path, games=8).seed == seed
    play(tmp_path / "fresh", games=8, seed=seed)
    assert games_in(path) == games_in(tmp_path / "fresh")


def test_only_a_missing_game_is_played_again(path):
    play(path)
    games, lines = games_in(path), path.read_text().splitlines()
    path.write_text("\r\n".join([*lines[:2], "", *lines[3:], ""]))
    play(path)
    assert path.read_text().splitlines()[:5] == [*lines[:2], "", *lines[3:]]
    assert json.loads(path.read_text().splitlines()[5])["moves"] == games[1][1]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 3', '"version": 4', "version '4'"),
        ("\n", "\r", "not a results file"),
        ('"format"', '"f"', "not a results file"),
        ('"time": 1.0', '"time": 2.0', r"other settings \(entrant random"),
        ('"seed": 1', '"seed": 2', r"other settings \(seed\)"),
        ('"number": 2', '"number": ', "line 3 is damaged"),
        ('"number": 2', '"number": []', "line 3 is damaged"),
        ('"first": "random"', '"first": "x"', "game 1 has other players"),
    ],
)
def test_a_foreign_or_damaged_file_is_refused_and_left_alone(path, old, new, cause):
    play(path, seed=1)
    path.write_text(text := path.read_text().replace(old, new))
    with pytest.raises(FastsearchError, match=cause):
        play(path, seed=1)
    assert path.read_bytes() == text.encode()


def test_a_line_of_notes_is_not_taken_for_a_torn_header(path):
    path.write_text("notes")
    with pytest.raises(FastsearchError, match="not a results file"):
        play(path)
    assert path.read_text() == "notes"


def test_two_referees_cannot_share_a_file(path):
    with open_results(path, {}), pytest.raises(FastsearchError, match="in use"):
        play(path)


def test_a_saved_game_can_be_reviewed(path):
    play(path)
    position = load_game(f"{path}:3").position
    assert (position.rules, str(position)) == (THREE, games_in(path)[2][1])


def test_memory_does_not_grow_with_the_games(tmp_path):
    def peak(games):
        tracemalloc.start()
        play(tmp_path / str(games), games)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    play(tmp_path / "first", 2)  # which imports
    assert peak(400) < peak(100) + 300 * 250  # a number for each, which spots repeats


def meddling(monkeypatch, meddle):
    """Call `meddle` while game 3 is played."""
    play_game = event.play_game
    monkeypatch.setattr(event, "play_game", lambda g: (g.number == 3 and meddle(), play_game(g))[1])


@pytest.mark.posix
@pytest.mark.parametrize("lines", [None, 2, 3])
def test_a_file_that_is_removed_or_swapped_for_a_copy_loses_nothing(path, monkeypatch, lines):
    def swap():
        copy = path.read_text().splitlines(keepends=True)[:lines]
        path.unlink()
        if lines:
            path.write_text("".join(copy))

    meddling(monkeypatch, swap)
    play(path, 6)
    assert [number for number, _ in games_in(path)] == [1, 2, 3, 4, 5, 6]


@pytest.mark.posix
def test_another_file_in_its_place_is_spared_and_so_are_the_games(path, monkeypatch):
    meddling(monkeypatch, lambda: (path.unlink(), path.write_text("notes")))
    with pytest.raises(FastsearchError, match="was replaced during the run"):
        play(path)
    (rescue,) = path.parent.glob("results-*.jsonl")
    assert (path.read_text(), len(games_in(rescue))) == ("notes", 3)


def test_a_file_that_is_overwritten_stops_the_run(path, monkeypatch):
    meddling(monkeypatch, lambda: path.write_text("notes"))
    with pytest.raises(FastsearchError, match="another program wrote to"):
        play(path)
    assert path.read_text() == "notes"


@pytest.mark.posix
def test_a_failed_write_names_the_file_and_the_match_resumes(path, run_cli, call_cli):
    import resource

    match = "match", "random", "random", "--games=40", "--results", path
    full = run_cli(
        *match, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
    )
    assert (full.returncode, full.stderr.count("\n")) == (2, 1)
    assert f"cannot write {path}: File too large" in full.stderr and "same command" in full.stderr
    assert call_cli(*match).returncode == 0
    assert len(games_in(path)) == 40


@pytest.mark.parametrize("flag", ["--html", "--csv"])
@pytest.mark.parametrize(
    "content", [None, "<!DOCTYPE html><p>Mine", "round,group,rank,name,grade\n"]
)
def test_an_output_replaces_only_its_own_kind(path, flag, content):
    play(path)
    path.write_text(content := content or path.read_text())
    assert run(["match", "random", "random", flag, str(path)]) == 2
    assert path.read_text() == content
    assert [run(["match", "random", "random", flag, "own"]) for _ in range(2)] == [0, 0]


def test_a_file_of_any_size_can_be_reviewed(path):
    play(path, openings=["b2 c3"])
    header, line, *_ = path.read_text().splitlines()
    game = json.loads(line) | {"transcript": "\ud800" * 700}
    path.write_text("\n".join([header, *(json.dumps(game | {"number": n}) for n in range(10_000))]))
    assert path.stat().st_size > 41_000_000
    record = load_game(f"{path}:9999")
    assert (str(record.position), record.given) == (game["moves"], 2)
