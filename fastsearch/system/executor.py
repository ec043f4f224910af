"""Where independent tasks run: on local processes, or on a Dask cluster."""

import logging
import math
import multiprocessing
import os
import pkgutil
import queue
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from .. import __version__
from ..core.errors import FastsearchError, quoted
from .cores import start_thread
from .interrupts import ctrl_c_deferred, take

T = TypeVar("T")
Key = TypeVar("Key")
MAX_WORKERS = 1024
CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 20  # long enough for Dask to restart a worker that died
_MOST_ON_WINDOWS = 61  # it cannot wait on more processes; further tasks wait their turn
_between_tasks = threading.Lock()  # held in a worker, which may then be sending a result
_abandoned = threading.Event()


@contextmanager
def open_executor(workers: int, scheduler: str | None = None) -> Iterator[Executor]:
    """An executor on `workers` local processes, or on the Dask cluster at `scheduler`.

    Tasks and results must be picklable. Leaving the block abandons unfinished tasks at once.
    """
    if not 1 <= workers <= MAX_WORKERS:
        raise FastsearchError(f"the number of workers runs from 1 to {MAX_WORKERS}, not {workers}")
    with _local(workers) if scheduler is None else _cluster(scheduler) as executor:
        yield executor


class Tasks(Generic[T]):
    """The tasks running on an executor. Unlike `concurrent.futures.wait`, it survives Ctrl-C.

    Without an executor, each runs in this thread when its result is asked for.
    """

    def __init__(self, executor: Executor | None) -> None:
        self.running = 0
        self._executor = executor
        self._waiting: deque[Callable[[], T]] = deque()
        self._finished: queue.SimpleQueue[Future[T]] = queue.SimpleQueue()

    def start(self, task: Callable[[], T]) -> None:
        if self._executor:
            with ctrl_c_deferred():
                self._executor.submit(task).add_done_callback(self._finished.put)
        else:
            self._waiting.append(task)
        self.running += 1

    def next_result(self) -> T:
        """Wait for whichever task ends first."""
        self.running -= 1
        if not self._executor:
            return self._waiting.popleft()()
        future = take(self._finished)
        with ctrl_c_deferred():
            return future.result()

    def results(self, tasks: Iterable[Callable[[], T]], at_once: float = math.inf) -> Iterator[T]:
        """Run all of `tasks`, so many `at_once`, and yield their results as they end."""
        for task in tasks:
            self.start(task)
            if self.running >= at_once:
                yield self.next_result()
        while self.running:
            yield self.next_result()


def results_by_key(
    executor: Executor | None,
    tasks: Iterable[tuple[Key, Callable[[], T]]],
    at_once: float = math.inf,
) -> Iterator[tuple[Key, T]]:
    """Each task's key with its result, as the tasks end. Keys must be picklable."""
    keyed = (partial(_with_key, key, task) for key, task in tasks)
    return Tasks[tuple[Key, T]](executor).results(keyed, at_once)


def results_in_order(
    executor: Executor | None, tasks: Iterable[Callable[[], T]], at_once: float = math.inf
) -> Iterator[T]:
    """The results in the order of `tasks`, each as soon as it and all before it have ended."""
    return in_order(results_by_key(executor, enumerate(tasks), at_once))


def in_order(numbered: Iterable[tuple[int, T]], first: int = 0) -> Iterator[T]:
    """Items that come numbered from `first` but in any order, by their numbers."""
    early: dict[int, T] = {}
    due = first
    for number, item in numbered:
        early[number] = item
        while due in early:
            yield early.pop(due)
            due += 1


def _with_key(key: Key, task: Callable[[], T]) -> tuple[Key, T]:
    return key, task()


@contextmanager
def _local(workers: int) -> Iterator[Executor]:
    if sys.platform == "win32":
        workers = min(workers, _MOST_ON_WINDOWS)
    start_thread(int).join()  # the pool cannot recover from a refusal
    context = multiprocessing.get_context("spawn")  # forking is unsafe beside search threads
    lifeline, held = context.Pipe(duplex=False)
    pool = _LocalPool(workers, context, _follow_parent, (lifeline,))
    with lifeline, pool, held:
        try:
            yield pool
        except BrokenExecutor:
            raise FastsearchError("a worker process died: was it out of memory?") from None


class _LocalPool(ProcessPoolExecutor):
    """Its workers end themselves. Killing their process trees would kill their watchdogs too."""

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        # Workers start here, and inherit the mask: Ctrl-C cannot hit one that is still importing.
        _mask_ctrl_c(True)
        try:
            return super().submit(_run_task, partial(fn, *args, **kwargs))
        finally:
            _mask_ctrl_c(False)


def _mask_ctrl_c(masked: bool) -> None:
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_BLOCK if masked else signal.SIG_UNBLOCK, [signal.SIGINT])


def _run_task(task: Callable[[], T]) -> T:
    if _abandoned.is_set():
        os._exit(0)
    _between_tasks.release()
    try:
        return task()
    finally:
        _between_tasks.acquire()


def _follow_parent(lifeline: Connection) -> None:
    """End this worker when the parent lets go of the pipe, or dies, even by `kill -9`."""

    def leave_when_abandoned() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        _abandoned.set()
        with _between_tasks:  # or the pool would wait for ever for the rest of a result
            os._exit(0)

    def leave_when_orphaned() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the parent's to handle
    _mask_ctrl_c(False)
    _between_tasks.acquire()
    for watch in leave_when_abandoned, leave_when_orphaned:
        start_thread(watch)


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise FastsearchError(
            "a scheduler needs Dask: pip install 'fastsearch-inarow[cluster]'"
        ) from None
    if not address.strip():
        raise FastsearchError("the scheduler's address is empty")
    try:
        # A client that is given a malformed address hangs while it is cleaned up.
        distributed.comm.resolve_address(address)
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise FastsearchError(f"no Dask scheduler answers at {quoted(address)}: {error}") from None
    with distributed.utils.silence_logging_cmgr(logging.CRITICAL), client:
        over, deserted = threading.Event(), threading.Event()
        try:
            _require_ready(client, address)
            start_thread(partial(_watch_workers, client, over, deserted))
            yield _ClusterPool(client)
        except Exception as error:
            dropped = CancelledError, distributed.KilledWorker, distributed.comm.CommClosedError
            if client.status == "running" and not isinstance(error, dropped):
                raise
            cause = (
                f"it has had no worker for {WORKERLESS_SECONDS} s" if deserted.is_set() else error
            )
            raise FastsearchError(f"the cluster at {quoted(address)} failed: {cause}") from None
        finally:
            over.set()


def _require_ready(client: Any, address: str) -> None:
    """The scheduler unpacks each task too, so it needs the package as the workers do."""
    question = pkgutil.resolve_name, "fastsearch:__version__"
    versions = {"scheduler": None}
    with suppress(ImportError):
        versions["scheduler"] = client.run_on_scheduler(*question)
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise FastsearchError(f"the cluster at {quoted(address)} has no workers") from None
        workers = client.run(*question, on_error="return")
        versions |= {f"worker {name} of the cluster": version for name, version in workers.items()}
    for machine, version in versions.items():
        if version != __version__:
            raise FastsearchError(
                f"the {machine} at {quoted(address)} lacks fastsearch {__version__}: "
                "install it for the scheduler and every worker"
            )


def _watch_workers(client: Any, over: threading.Event, deserted: threading.Event) -> None:
    """Cancel all tasks once the workers are gone. Dask would wait for new ones for ever."""
    with suppress(Exception):  # the tasks tell of any other failure
        while not over.wait(WORKERLESS_SECONDS / 10):
            try:
                client.wait_for_workers(1, timeout=WORKERLESS_SECONDS)
            except TimeoutError:
                deserted.set()
                client.close()
                return


class _ClusterPool(Executor):
    """Dask's own executor leaves a future pending for ever if the scheduler goes away."""

    def __init__(self, client: Any) -> None:
        self._client = client

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()

        def settle(remote: Any) -> None:
            try:
                future.set_result(remote.result())
            except BaseException as error:
                future.set_exception(error)

        # A fetch never ends if the client closes meanwhile, and Python would wait for Dask's own
        # thread before it exits.
        remote = self._client.submit(partial(fn, *args, **kwargs), pure=False)
        remote.add_done_callback(lambda done: start_thread(partial(settle, done)))
        return future
