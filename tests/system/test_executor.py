import json
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from functools import partial
from types import SimpleNamespace

import pytest

from fastsearch import FastsearchError
from fastsearch.system import executor
from fastsearch.system.executor import in_order, open_executor, results_in_order


def test_each_item_comes_as_soon_as_all_before_it_have():
    arrivals = iter([(2, "b"), (1, "a"), (4, "d"), (3, "c")])
    items = in_order(arrivals, first=1)
    assert [next(items), next(items)] == ["a", "b"]
    assert next(arrivals) == (4, "d")  # it had not been asked for


def test_results_come_in_the_order_of_their_tasks():
    assert list(results_in_order(None, (partial(str, n) for n in range(5)), 2)) == list("01234")


def test_tasks_run_in_other_processes_and_are_abandoned_on_leaving():
    with open_executor(2) as pool:
        assert pool.submit(os.getpid).result() != os.getpid()
        endless = [pool.submit(time.sleep, 600) for _ in range(4)]
    assert all(future.exception(timeout=60) for future in endless)


@pytest.mark.posix
def test_ctrl_c_does_not_reach_a_worker_that_is_starting():
    with open_executor(1) as pool:
        answer = pool.submit(os.getpid)
        (worker,) = multiprocessing.active_children()
        os.kill(worker.pid, signal.SIGINT)
        assert answer.result(timeout=60) == worker.pid


@pytest.mark.parametrize("pause", [0.01, 0.05])
def test_leaving_does_not_wait_for_a_result_that_is_half_sent(pause):
    with open_executor(1) as pool:
        pool.submit(int).result()
        bulky = [pool.submit(bytes, 5_000_000) for _ in range(200)]
        time.sleep(pause)
    assert all(future.done() for future in bulky)


def test_windows_gets_no_more_processes_than_it_can_wait_on(monkeypatch):
    monkeypatch.setattr(executor, "sys", SimpleNamespace(platform="win32"))
    with open_executor(62) as pool:
        assert pool._max_workers == 61


def test_a_dead_worker_is_a_clear_error():
    with pytest.raises(FastsearchError, match="worker process died"), open_executor(1) as pool:
        pool.submit(os._exit, 1).result()


def test_the_number_of_workers_is_checked():
    with pytest.raises(FastsearchError, match="from 1 to"), open_executor(0):
        pass


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(FastsearchError, match=r"\[cluster\]"), open_executor(1, "127.0.0.1:1"):
        pass


def test_an_absent_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(executor, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(FastsearchError, match="no Dask scheduler"), open_executor(1, address):
            pass


@pytest.mark.parametrize("address", ["bad://", "tcp://127.0.0.1:x", "tcp://"])
def test_a_malformed_address_is_refused_before_a_client_is_made(monkeypatch, address):
    monkeypatch.delattr("distributed.Client")
    with pytest.raises(FastsearchError, match="no Dask scheduler"), open_executor(1, address):
        pass


@pytest.fixture
def cluster():
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster


def test_a_match_on_a_cluster_equals_one_at_home(call_cli, cluster):
    match = ["match", "random", "random", "--games", "20", "--seed", "1", "--json"]
    away = call_cli(*match, "--scheduler", cluster.scheduler_address, "--concurrency", "2")
    # A check of each player, and the games.
    assert sum(worker.state.executed_count for worker in cluster.workers.values()) == 2 + 20
    away, home = (json.loads(done.stdout)["players"][0] for done in (away, call_cli(*match)))
    assert (away["as_first"], away["as_second"]) == (home["as_first"], home["as_second"])


def test_a_cluster_that_goes_away_is_a_clear_error(cluster, monkeypatch):
    monkeypatch.setattr(executor, "CONNECT_SECONDS", 2)
    address = cluster.scheduler_address
    with pytest.raises(FastsearchError, match="cluster at"), open_executor(1, address) as pool:
        assert isinstance(pool.submit(int, "x").exception(timeout=60), ValueError)
        cluster.close()
        pool.submit(int, "1").result(timeout=60)


def test_a_result_that_never_comes_does_not_hold_up_the_end_of_the_program(cluster, monkeypatch):
    from distributed import Future

    def daemon_status(remote):
        return threading.current_thread().daemon  # Python waits for every other thread at its exit

    with open_executor(1, cluster.scheduler_address) as pool:
        monkeypatch.setattr(Future, "result", daemon_status)
        assert pool.submit(int, "1").result(timeout=60) is True


def test_losing_the_last_worker_is_a_clear_error(cluster, monkeypatch):
    monkeypatch.setattr(executor, "WORKERLESS_SECONDS", 0.5)
    address = cluster.scheduler_address
    with pytest.raises(FastsearchError, match="no worker for"), open_executor(1, address) as pool:
        cluster.scale(0)
        while True:
            pool.submit(time.sleep, 0.01).result(timeout=60)


def test_a_scheduler_without_the_package_is_a_clear_error(tmp_path, eventually):
    (tmp_path / "fastsearch.py").write_text("raise ModuleNotFoundError('fastsearch')")
    file = tmp_path / "scheduler.json"
    command = [sys.executable, "-m", "distributed.cli.dask_scheduler", "--scheduler-file", file]
    command += ["--host=127.0.0.1", "--port=0", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as scheduler:
        try:
            eventually(lambda: file.exists() and file.read_text().endswith("}"))
            address = json.loads(file.read_text())["address"]
            with pytest.raises(FastsearchError, match=r"scheduler at .* lacks fastsearch"):
                open_executor(1, address).__enter__()
        finally:
            scheduler.kill()


def test_bots_play_and_are_cut_short_on_a_worker_with_threads(call_cli, cluster, tmp_path):
    for name, body in {"a": "return position.legal_moves()[0]", "b": "time.sleep(600)"}.items():
        text = f"import time\nclass Bot:\n    def choose(self, position, limits): {body}"
        (tmp_path / f"{name}.py").write_text(text)
    bots = (f"{tmp_path / name}.py:Bot" for name in "ab")
    options = "--scheduler", cluster.scheduler_address, "--concurrency=2", "--time=0.1", "--json"
    players = json.loads(call_cli("match", *bots, *options).stdout)["players"]
    assert [(each["points"], each["forfeits"]) for each in players] == [(2, 0), (0, 2)]
