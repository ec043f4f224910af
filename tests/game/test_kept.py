import os
import shutil
from pathlib import Path

import pytest

from fastsearch import Engine, Limits, Position, Record
from fastsearch.game import kept
from fastsearch.records.gamefile import format_record

WON = "e1 a1 e2 a3 e3 a5 e4"


@pytest.fixture
def keep(tmp_path, monkeypatch):
    monkeypatch.setenv("FASTSEARCH_GAMES", str(tmp_path))

    def keep(day, moves, crashed=False, ending=""):
        path = tmp_path / f"2024010{day}-120000-abcd.txt"
        record = Record(Position.parse(moves), "engine", "human", ending)
        kept.keep_game(path, record, until_left=crashed)
        os.utime(path, (day, day))
        return path

    return keep


def unfinished():
    return [path for path, _ in kept.unfinished_games()]


def test_later_games_bury_no_unfinished_one(keep):
    crashed, left, later = keep(1, "e5 d5", True), keep(2, "a1 b2"), keep(3, "c3 d4")
    keep(4, WON, True), keep(5, "e5"), keep(6, "e5 d5", ending="human resigned")
    keep(7, "e5 d5").write_text("fastsearch game 1\nnonsense e9")
    assert unfinished() == [crashed, later, left]
    kept.leave_game(crashed)
    assert unfinished() == [later, left, crashed]


def test_no_game_is_removed_however_many_there_are(keep, tmp_path):
    (tmp_path / "mine.txt").write_text(WON)
    old = keep(1, WON)
    for number in range(300):
        shutil.copyfile(old, tmp_path / f"20240102-120000-{number:04}.txt")
    kept.leave_game(keep(3, WON, True))
    assert len(kept.kept_files()) == 302
    assert (kept.kept_file(str(old)), kept.kept_file(str(tmp_path / "mine.txt"))) == (old, None)


def test_a_user_without_a_home_can_still_play(monkeypatch):
    def homeless(*_):
        raise RuntimeError("could not determine the home directory")

    monkeypatch.delenv("FASTSEARCH_GAMES", raising=False)
    monkeypatch.setattr("platformdirs.user_data_path", homeless)
    assert kept.new_file() is None


def test_keeping_can_be_turned_off(monkeypatch):
    monkeypatch.setenv("FASTSEARCH_GAMES", "off")
    assert (kept.new_file(), kept.kept_files()) == (None, [])


def test_the_games_that_the_last_release_kept(monkeypatch, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "released/v2/games", tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("FASTSEARCH_GAMES", str(tmp_path))
    (path, left), (_, resigned) = sorted(kept.kept_games())
    assert (unfinished(), str(left.position), left.second) == ([path], "e5 d5 e4 e3", "level2")
    assert (str(resigned.start), resigned.ending) == ("x3/1o2/4/4 x", "human resigned")
    for file, record in kept.kept_games():
        assert format_record(record) == file.read_text()


def test_an_announced_win_is_taken_over_after_a_crash(tmp_path):
    position, path = Position.parse("e5 d5 e4 e3"), tmp_path / "game.txt"
    engine, later = (Engine(hash_mb=1, book=False) for _ in range(2))
    move = engine.choose(position, Limits(nodes=5_000_000))
    kept.KeptGame(path, engine).save(Record(position.play(move), "engine", "human"))
    assert later.strategy(position) is None
    kept.KeptGame(path, later)
    *_, info = later.search(position, Limits(nodes=1))
    assert info.value.result == "win"
