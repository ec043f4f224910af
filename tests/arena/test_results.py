import json
import tracemalloc

import pytest

from fastsearch import THREE, FastsearchError, play_match
from fastsearch.arena.results import open_results
from fastsearch.records.gamefile import load_game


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
    for length in [*range(0, len(whole), 17), *ends]:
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

    assert peak(1000) < peak(100) + 100_000
