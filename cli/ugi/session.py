"""A UGI session: it reads commands, and runs the searches that they ask for."""

import gc
import os
import queue
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from fastsearch import Stop, __version__
from fastsearch.core.errors import FastsearchError, is_closed_pipe, quoted
from fastsearch.core.position import Position
from fastsearch.core.values import Info, Limits
from fastsearch.engine.engine import Engine
from fastsearch.game.following import FollowedGame
from fastsearch.game.turn import Turn
from fastsearch.system.cores import start_thread

from . import replies
from .reading import MAX_LINE, Go, UgiOptions, after_moves, read_go, read_position

NO_MOVE = "0000"
FALLBACK_HASH_MB = 16


@dataclass(frozen=True)
class UgiSearch:
    """A `go`, with everything as it stood then: later commands do not disturb it."""

    position: Position
    go: Go
    options: UgiOptions
    game: int
    stop: Stop = field(default_factory=Stop)

    def run(self, engine: Engine, limits: Limits) -> Iterator[Info]:
        if self.go.moves or self.options.lines > 1:
            return engine.analyze(self.position, limits, self.stop, moves=self.go.moves)
        if self.go.infinite:
            return engine.search_deeply(self.position, limits, self.stop)
        return engine.search(self.position, limits, self.stop)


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
                self._say(f"response {replies.query_answer(' '.join(words), self._position)}")
            case "d":
                self._say(*replies.board_lines(self._position))
            case "help":
                self._say(*replies.HELP)
            case _:
                raise FastsearchError(f"unknown command {quoted(command)}: try help")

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
        if any(search.go.infinite for search in self._running()):
            raise FastsearchError("a search is running: send stop first")
        go = read_go(words, self._position, self._options.overhead_ms)
        search = UgiSearch(self._position, go, self._options, self._game)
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
            limits, remarked = search.go.limits, None
            if limits.time is not None:
                limits = replace(limits, time=max(0, limits.time + started - time.perf_counter()))
            for info in search.run(played.engine, limits):
                best = str(info.best)
                if (remark := replies.remark(info)) not in (None, remarked):
                    remarked = remark
                    self._say(f"info string {remark}")
                self._say(*replies.info_lines(info, search.options.lines))
            # An analysis says nothing of how a game went, so the engine must not learn from it.
            is_analysis = search.go.infinite or search.go.moves
            return Turn(info.best, info=None if is_analysis else info)

        try:
            search.position.require_unfinished()
            played = self._prepare(search.options, search.game)
            played.move(search.position, mover)
        except Exception as error:  # whatever went wrong, the manager is waiting for a bestmove
            self._say(f"info string {' '.join(str(error).split())}")
        if search.go.infinite:
            search.stop.wait()
        self._pending.remove(search)
        self._say(f"bestmove {best}")
