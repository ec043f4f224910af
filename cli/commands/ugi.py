"""`fastsearch ugi`: the engine behind the Universal Game Interface."""

import gc
import os
import queue
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

from fastsearch import Stop, __version__
from fastsearch.core.errors import FastsearchError, is_closed_pipe, quoted
from fastsearch.core.move import Move
from fastsearch.core.position import Position, Side
from fastsearch.core.rules import FOUR
from fastsearch.core.values import Analysis, Info, Limits, Value
from fastsearch.engine.engine import Engine
from fastsearch.game.following import FollowedGame
from fastsearch.game.turn import Turn
from fastsearch.system.cores import start_thread

from ..options import DEFAULT_HASH_MB, HashOption, RulesOption, SeedOption, ThreadsOption
from ..ugi_input import UgiOptions, after_moves, read_limits, read_position

MAX_LINE = 10_000
NO_MOVE = "0000"
FALLBACK_HASH_MB = 16


def ugi(
    rules: RulesOption = FOUR,
    threads: ThreadsOption = None,
    hash_mb: HashOption = DEFAULT_HASH_MB,
    seed: SeedOption = None,
) -> None:
    """Speak the UGI tournament protocol on standard input and output."""
    session = UgiSession(UgiOptions(hash_mb, 1 if threads is None else threads, rules), seed)
    session.serve(_input_lines())


def _input_lines() -> Iterator[str]:
    while line := sys.stdin.readline(MAX_LINE):
        rest = line
        while len(rest) == MAX_LINE and not rest.endswith("\n"):
            rest = sys.stdin.readline(MAX_LINE)
        yield line


@dataclass(frozen=True)
class UgiSearch:
    """A `go`, with everything as it stood then: later commands do not disturb it."""

    position: Position
    limits: Limits
    options: UgiOptions
    game: int
    stop: Stop = field(default_factory=Stop)

    @property
    def infinite(self) -> bool:
        return self.limits == Limits()


class UgiSession:
    """Commands are read on the calling thread, and searches run in turn on another."""

    def __init__(self, options: UgiOptions, seed: int | None = None) -> None:
        self._options = self._defaults = options
        self._seed = seed
        self._position = Position(options.rules)
        self._game = 0
        self._played: FollowedGame | None = None
        self._engine_settings: object = None
        self._engine_game = 0
        self._pending: list[UgiSearch] = []
        self._queue: queue.Queue[UgiSearch | None] = queue.Queue()
        self._output = threading.Lock()
        self._output_error: OSError | None = None

    def serve(self, lines: Iterable[str]) -> None:
        searcher = start_thread(self._run_searches)
        try:
            for line in lines:
                words = line.lstrip("\ufeff").lower().split()
                if words[:1] == ["quit"] or self._output_error:
                    break
                try:
                    if len(line) >= MAX_LINE:
                        raise FastsearchError(f"a line has fewer than {MAX_LINE:,} characters")
                    if words:
                        self._obey(words[0], words[1:])
                except FastsearchError as error:
                    self._say(f"info string {error}")
        finally:
            self._stop()
            self._queue.put(None)
            searcher.join(timeout=1)  # a search stops at once; compiling is not waited for
        if self._output_error and not is_closed_pipe(self._output_error):
            raise self._output_error

    def _obey(self, command: str, words: list[str]) -> None:
        match command:
            case "ugi":
                self._say(
                    f"id name fastsearch {__version__}",
                    "id author the fastsearch authors",
                    *self._defaults.declarations(),
                    "ugiok",
                )
            case "isready":
                self._get_ready()
            case "setoption":
                self._options = self._options.changed_by(words)
                if self._options.rules != self._position.rules:
                    self._position = Position(self._options.rules)
            case "uginewgame":
                self._game += 1
                self._position = Position(self._options.rules)
            case "position":
                self._position = read_position(words, self._options.rules)
            case "moves":
                self._position = after_moves(self._position, words)
            case "go":
                self._go(words)
            case "stop":
                self._stop()
            case "query":
                self._say(f"response {_answer(' '.join(words), self._position)}")
            case _:
                raise FastsearchError(f"unknown command {quoted(command)}")

    def _say(self, *lines: str) -> None:
        data = "".join(f"{line}\n" for line in lines).encode(errors="replace")
        with self._output:
            while data:
                data = data[os.write(sys.stdout.fileno(), data) :]

    def _running(self) -> list[UgiSearch]:
        return [search for search in self._pending.copy() if not search.stop.is_set()]

    def _stop(self) -> None:
        for search in self._running():
            search.stop.set()

    def _get_ready(self) -> None:
        if not self._running():
            self._queue.join()  # the answer to a stopped search comes first
            try:
                self._prepare(self._options, self._game)
            except (FastsearchError, OSError) as error:
                self._say(f"info string {error}")
        self._say("readyok")

    def _go(self, words: list[str]) -> None:
        if any(search.infinite for search in self._running()):
            raise FastsearchError("a search is running: send stop first")
        limits = read_limits(words, self._position, self._options.overhead_ms)
        search = UgiSearch(self._position, limits, self._options, self._game)
        self._pending.append(search)
        self._queue.put(search)

    def _prepare(self, options: UgiOptions, game: int) -> FollowedGame:
        settings = options.rules, options.hash_mb, options.threads, options.book
        if self._played is None or settings != self._engine_settings:
            self._played, engine = None, None  # free the old table first
            create = partial(Engine, options.rules, book=options.book, seed=self._seed)
            try:
                engine = create(hash_mb=options.hash_mb, threads=options.threads)
            except FastsearchError as error:
                alone = " and one thread" if options.threads > 1 else ""
                self._say(f"info string {error}: using {FALLBACK_HASH_MB} MB{alone}")
            self._played = FollowedGame(engine or create(hash_mb=FALLBACK_HASH_MB))
            self._engine_settings = settings
            gc.freeze()  # a full collection during a move could cost the game
        elif game != self._engine_game:
            self._played.end()
            self._played.engine.new_game()
        self._engine_game = game
        return self._played

    def _run_searches(self) -> None:
        while search := self._queue.get():
            try:
                self._answer_go(search)
            except OSError as error:  # nobody can hear us, so the session ends
                self._output_error = error
            self._queue.task_done()

    def _answer_go(self, search: UgiSearch) -> None:
        started, best = time.perf_counter(), NO_MOVE

        def mover(position: Position) -> Turn:
            nonlocal best
            limits, lines = search.limits, search.options.lines
            if limits.time is not None:
                limits = replace(limits, time=max(0, limits.time + started - time.perf_counter()))
            think = played.engine.search if lines == 1 else played.engine.analyze
            for info in think(position, limits, search.stop):
                best = str(info.best)
                self._say(*_info_lines(info, lines))
            return Turn(info.best, info=None if search.infinite else info)

        try:
            search.position.require_unfinished()
            played = self._prepare(search.options, search.game)
            played.move(search.position, mover)
        except Exception as error:  # whatever went wrong, the manager is waiting for a bestmove
            self._say(f"info string {' '.join(str(error).split())}")
        if search.infinite:
            search.stop.wait()
        self._pending.remove(search)
        self._say(f"bestmove {best}")


def _answer(question: str, position: Position) -> str:
    if question == "p1turn":
        return str(position.turn is Side.FIRST).lower()
    if question == "gameover":
        return str(position.is_over).lower()
    if question != "result":
        raise FastsearchError(f"unknown query {quoted(question)}: use p1turn, gameover or result")
    if position.winner:
        return "p1win" if position.winner is Side.FIRST else "p2win"
    return "draw" if position.is_over else "none"


def _info_lines(info: Info, count: int) -> list[str]:
    def line(label: str, value: Value, moves: Iterable[Move]) -> str:
        score = f"cp {value.estimate}" if value.plies is None else f"mate {value.plies}"
        return (
            f"info depth {info.depth} {label}score {score} nodes {info.nodes} "
            f"nps {round(info.nodes / max(info.seconds, 1e-6))} time {round(info.seconds * 1000)} "
            f"pv {' '.join(map(str, moves))}"
        )

    if not isinstance(info, Analysis):
        return [line("", info.value, info.line)]
    return [
        line(f"multipv {rank} ", value, info.line if move == info.best else [move])
        for rank, (move, value) in enumerate(islice(info.moves.items(), count), 1)
    ]
