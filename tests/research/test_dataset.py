import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from fastsearch import (
    FOUR,
    THREE,
    FastsearchError,
    Position,
    Rules,
    from_planes,
    label_planes,
    load_dataset,
    make_dataset,
    to_planes,
    write_dataset,
)
from fastsearch.research.sampling import PlayStyle, sample_planes
from tests import naive

TINY = Rules.parse("3x3:3d")
RELEASED = Path(__file__).parents[1] / "released" / "v3" / "dataset"
NUMBERS = {"win": 1, "draw": 0, "loss": -1}


def canonical(position):
    return min((p.x, p.o) for p in map(position.transformed, position.rules.symmetries))


def exhaustive_labels(position):
    labels = np.full((position.rules.rows, position.rules.columns), np.nan)
    for move in position.legal_moves():
        after = position.play(move)
        value = 1 if after.winner else -NUMBERS[naive.exhaustive_value(after).result]
        labels[move.row, move.column] = value
    return labels


class Stopped(Exception):
    pass


def stop_at(labelled):
    def progress(state):
        if state.labelled >= labelled:
            raise Stopped

    return progress


@pytest.mark.parametrize(
    ("rules", "stones", "play"),
    [("3x3:3d", (2, 8), "random"), ("3x5:3d", (8, 11), "plausible"), ("5x4:4", (13, 19), "random")],
)
def test_labels_are_those_of_exhaustive_minimax(rules, stones, play):
    data = make_dataset(40, rules := Rules.parse(rules), seed=1, stones=stones, play=play)
    positions = from_planes(data.planes, rules)
    assert len(set(map(canonical, positions))) == 40
    assert all(stones[0] <= p.stones <= stones[1] and not p.is_over for p in positions)
    np.testing.assert_array_equal(data.move_values, list(map(exhaustive_labels, positions)))
    assert data.values.tolist() == [NUMBERS[naive.exhaustive_value(p).result] for p in positions]


def test_asking_for_more_positions_than_there_are(tmp_path):
    # Noughts and crosses has 627 unfinished positions up to symmetry.
    with pytest.raises(FastsearchError, match="only 627 distinct positions"):
        write_dataset(tmp_path / "all.npz", 628, TINY, seed=1, stones=(0, 8))
    assert not list(tmp_path.iterdir())


def test_plausible_play_never_misses_a_win_and_random_play_does():
    def missed_wins(style):
        planes = sample_planes(FOUR, (30, 30), style, np.random.default_rng(1))[:100]
        sides = [(naive.cells(p.opponent), naive.cells(p.mover)) for p in from_planes(planes)]
        # Whichever stone came last, a win was there before it.
        return sum(
            all(naive.winning_cells(FOUR, last - {move}, other) for move in last)
            for last, other in sides
        )

    assert missed_wins(PlayStyle.PLAUSIBLE) == 0 < missed_wins(PlayStyle.RANDOM)


def test_the_command_writes_the_same_file_on_any_number_of_workers(call_cli, tmp_path):
    one, two = tmp_path / "one.npz", tmp_path / "two.npz"
    done = write_dataset(one, 70, seed=3, stones=(10, 30), nodes=2000)
    options = "--count 70 --seed 3 --stones 10-30 --nodes 2000 --workers 2"
    result = call_cli("dataset", *options.split(), "--out", two)
    assert one.read_bytes() == two.read_bytes()
    assert f"left out: {done.undecided} (" in result.stdout
    with np.load(two) as file:
        shapes = [file[name].shape for name in ("planes", "move_values", "values", "undecided")]
        assert shapes == [(70, 2, 8, 8), (70, 8, 8), (70,), (done.undecided, 2, 8, 8)]
        assert done.undecided
        assert (np.isnan(file["move_values"]) == file["planes"].any(axis=1)).all()
        open_cells = np.isnan(label_planes(file["undecided"], nodes=2000))
        assert (open_cells != file["undecided"].any(axis=1)).any(axis=(1, 2)).all()


def test_a_dask_cluster_gives_the_same_labels():
    from distributed import LocalCluster

    settings = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    with LocalCluster(processes=False, protocol="tcp", host="127.0.0.1", **settings) as cluster:
        far = make_dataset(70, TINY, seed=1, scheduler=cluster.scheduler_address)
    np.testing.assert_array_equal(far.move_values, make_dataset(70, TINY, seed=1).move_values)


def test_a_run_goes_on_with_its_own_seed_and_no_other_settings(tmp_path):
    out, seen = tmp_path / "set.npz", []
    with pytest.raises(Stopped):
        write_dataset(out, 100, TINY, seed=7, progress=stop_at(64))
    with pytest.raises(FastsearchError, match=r"unfinished run with --rules 3x3:3d .* --seed 7"):
        write_dataset(out, 100, TINY, seed=8)
    assert write_dataset(out, 100, TINY, progress=seen.append).seed == 7
    assert [state.labelled for state in seen] == [64, 96, 100]
    assert list(tmp_path.iterdir()) == [out]
    resumed = out.read_bytes()
    write_dataset(out, 100, TINY, seed=7)
    assert out.read_bytes() == resumed


@pytest.mark.posix
def test_a_killed_run_loses_nothing_and_a_second_run_is_refused(tmp_path):
    code = """
import os, signal, sys, fastsearch
def progress(state):
    if state.labelled:
        print(flush=True)
        signal.pause()
fastsearch.write_dataset(sys.argv[1], 50, fastsearch.Rules.parse("3x3:3d"), progress=progress)
"""
    out, seen = tmp_path / "set.npz", []
    with subprocess.Popen([sys.executable, "-c", code, out], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            with pytest.raises(FastsearchError, match="another run that is making this dataset"):
                write_dataset(out, 50, TINY)
        finally:
            process.send_signal(signal.SIGKILL)
    write_dataset(out, 50, TINY, progress=seen.append)
    assert [state.labelled for state in seen] == [32, 50]
    assert list(tmp_path.iterdir()) == [out]


def test_damage_anywhere_in_an_unfinished_run_costs_only_that_part(tmp_path):
    out, journal, dice = tmp_path / "set.npz", tmp_path / "set.npz.unfinished", random.Random(1)
    with pytest.raises(Stopped):
        write_dataset(out, 70, TINY, seed=7, progress=stop_at(64))
    saved = journal.read_bytes()
    write_dataset(out, 70, TINY)
    right = out.read_bytes()
    line_ends = [at for at, byte in enumerate(saved) if byte == ord("\n")]
    for at in [0, 18, *line_ends, *dice.sample(range(len(saved)), 8)]:
        damaged, seen = bytearray(saved), []
        damaged[at] ^= 1 << dice.randrange(8)
        journal.write_bytes(damaged)
        done = write_dataset(out, 70, TINY, progress=seen.append)
        assert out.read_bytes() == right
        assert done.damaged or at == len(saved) - 1  # which is as if a kill had cut it short
        assert seen[0].labelled >= 32 or at == line_ends[1]  # which joins both parts


def test_ctrl_c_and_other_rules_leave_an_unfinished_run_whole(tmp_path):
    out, journal = tmp_path / "set.npz", tmp_path / "set.npz.unfinished"
    with pytest.raises(Stopped):
        write_dataset(out, 100, TINY, progress=stop_at(32))
    saved = journal.read_bytes()
    with pytest.raises(Stopped):
        write_dataset(out, 100, TINY, progress=stop_at(0))
    with pytest.raises(FastsearchError, match="holds an unfinished run"):
        write_dataset(out, 100, THREE)
    assert journal.read_bytes() == saved


def test_a_released_dataset_opens_and_a_released_journal_goes_on(tmp_path):
    shutil.copy(RELEASED / "begun.npz.unfinished", tmp_path)
    seen = []
    write_dataset(tmp_path / "begun.npz", 100, TINY, progress=seen.append)
    assert (seen[0].labelled, seen[0].seed) == (64, 7)
    assert (tmp_path / "begun.npz").read_bytes() == (RELEASED / "finished.npz").read_bytes()
    assert len(load_dataset(RELEASED / "finished.npz")) == 100


@pytest.mark.parametrize("place", [0, 4096, 4 * 4096, 11 * 4096, b"symmetry_key", b"nodes"])
def test_a_damaged_released_journal_goes_on(tmp_path, place):
    damaged = bytearray((RELEASED / "begun.npz.unfinished").read_bytes())
    damaged[place if isinstance(place, int) else damaged.index(place)] ^= 0x40
    (tmp_path / "begun.npz.unfinished").write_bytes(damaged)
    write_dataset(tmp_path / "begun.npz", 100, TINY, seed=7)
    assert (tmp_path / "begun.npz").read_bytes() == (RELEASED / "finished.npz").read_bytes()


def test_a_finished_dataset_is_not_replaced_without_a_seed(tmp_path):
    write_dataset(out := tmp_path / "set.npz", 5, TINY)
    before = out.read_bytes()
    with pytest.raises(FastsearchError, match="holds a finished dataset"):
        write_dataset(out, 5, TINY)
    assert (out.read_bytes(), list(tmp_path.iterdir())) == (before, [out])


def test_without_a_seed_two_datasets_differ():
    assert (make_dataset(20, TINY).planes != make_dataset(20, TINY).planes).any()


@pytest.mark.parametrize("name", ["set.npz", "set.npz.unfinished"])
def test_another_file_is_not_replaced(tmp_path, name):
    with open(tmp_path / name, "wb") as file:
        np.savez(file, format="mine", planes=[1])
    before = (tmp_path / name).read_bytes()
    with pytest.raises(FastsearchError, match="exists and is not"):
        write_dataset(tmp_path / "set.npz", 5, TINY)
    assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"count": 0}, "the count runs from 1"),
        ({"stones": (9, 3)}, "greatest number of stones runs from 9 to 63"),
        ({"stones": 12}, "a pair"),
        ({"play": "good"}, "random or plausible"),
        ({"seed": -1}, "the seed runs from 0"),
        ({"nodes": 0}, "nodes must be 1 or more"),
        ({"workers": 0}, "number of workers"),
        ({"rules": 3}, "rules are a Rules"),
        ({"stones": (4, 4), "nodes": 1}, "allow more nodes"),
    ],
)
def test_bad_settings_leave_nothing_behind(tmp_path, settings, cause):
    with pytest.raises(FastsearchError, match=cause):
        write_dataset(tmp_path / "set.npz", **{"count": 200, "seed": 1} | settings)
    assert not list(tmp_path.iterdir())


def test_a_damaged_or_foreign_file_is_named(tmp_path):
    write_dataset(good := tmp_path / "good.npz", 5, TINY)
    (tmp_path / "cut.npz").write_bytes(good.read_bytes()[:-100])
    with np.load(good) as file:
        np.savez(tmp_path / "newer.npz", **{**file, "format": "fastsearch dataset 2"})
        np.savez(tmp_path / "edited.npz", **{**file, "planes": file["planes"][:2]})
        np.savez(tmp_path / "pickled.npz", **{**file, "planes": np.array([print])})
    np.savez(tmp_path / "foreign.npz", x=[1])
    for name in "cut", "newer", "edited", "pickled", "foreign":
        with pytest.raises(FastsearchError, match=f"{name}.npz is damaged, or is not a dataset"):
            load_dataset(tmp_path / f"{name}.npz")


def test_arrays_in_and_out():
    planes = to_planes(["b2", "b2 a1"], TINY)
    assert planes[:, :, 1, 1].tolist() == [[0, 1], [1, 0]]
    positions = from_planes(planes.astype(float), TINY)
    assert positions == [Position.parse("b2", TINY), Position.parse("b2 a1", TINY)]
    np.testing.assert_array_equal(
        label_planes(planes, TINY), list(map(exhaustive_labels, positions))
    )
    assert label_planes(to_planes([], TINY), TINY).shape == (0, 3, 3)


@pytest.mark.parametrize(
    ("planes", "cause"),
    [
        (to_planes(["b2"], THREE)[0], "have the shape"),
        (2 * to_planes(["b2"], THREE), "only 0 and 1"),
        (to_planes(["-", "b2"], THREE)[:, ::-1], r"planes\[1\]: the first plane is the mover's"),
        (to_planes(["a1 b1 a2 b2 a3"], THREE), "already over"),
    ],
)
def test_bad_planes(planes, cause):
    with pytest.raises(FastsearchError, match=cause):
        label_planes(planes, THREE)
