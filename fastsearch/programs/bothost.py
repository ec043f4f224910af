"""What runs in a bot's own process.

A request is a pickle: None for a new game, or a position, its limits and the seconds allowed. The
answer is a line of JSON: the move, or a forfeit's kind, detail and traceback. A bot could forge it,
so it is no pickle. A late move's stack comes on the same pipe.
"""

import faulthandler
import io
import json
import os
import pickle
import sys
import threading
import traceback
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import IO, Any

from ..core.forfeit import ForfeitKind
from .troubles import ForfeitError, after_answer, crash

NEEDS_ENGINE = "[]\n"
_MOST_FRAMES = 20


class _EngineWatch:
    """Has the referee compile the engine when the bot imports it. A bot cannot save the code."""

    def __init__(self, requests: IO[bytes], answers: IO[str]) -> None:
        self._requests, self._answers = requests, answers

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "fastsearch.engine.engine":
            self._answers.write(NEEDS_ENGINE)
            pickle.load(self._requests)


def serve(path: str, name: str) -> None:
    """Answer for the class or object `name` in the file `path`, until the input closes."""
    requests, answers = (
        os.fdopen(os.dup(0), "rb"),
        os.fdopen(os.dup(1), "w", 1, "utf-8", "replace", ""),
    )
    # The bot's own reading and printing must stay out of the dialogue.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    faulthandler.enable(2)
    sys.meta_path.insert(0, _EngineWatch(requests, answers))
    found = bot = None
    while requests.peek():
        request, answer = pickle.load(requests), [""]
        try:
            if request is None:
                found = _load(Path(path), name) if found is None else found
                bot = found() if isinstance(found, type) else found
            else:
                answer[0] = _move(bot, answers, *request)
        except BaseException as error:
            lost = error if isinstance(error, ForfeitError) else crash(error)
            answer = [lost.forfeit.kind, lost.forfeit.detail, lost.traceback]
        answers.write(json.dumps(answer) + "\n")


def _move(bot: Any, answers: IO[str], position: Any, limits: Any, seconds: float) -> str:
    # Not faulthandler's timer, which reads the stack while it changes and may crash on that.
    timer = threading.Timer(min(seconds, 1e6), _tell_stack, [answers])
    timer.start()
    try:
        return str(after_answer(position, bot.choose(position, limits)).history[-1])
    finally:
        timer.cancel()
        timer.join()


def _tell_stack(answers: IO[str]) -> None:
    frame = sys._current_frames()[threading.main_thread().ident or 0]
    stack = traceback.extract_stack(frame, _MOST_FRAMES)
    own = [each for each in stack if each.filename not in (__file__, "<string>")]
    answers.write("".join(["It was here (most recent call last):\n", *traceback.format_list(own)]))


def _load(path: Path, name: str) -> object:
    sys.argv[:] = [str(path)]
    sys.path.insert(0, str(path.parent))
    # A file such as random.py must not take the place of a module that is in use.
    taken = path.stem in sys.modules or path.stem in sys.stdlib_module_names
    spec = spec_from_file_location(f"bot_{path.stem}" if taken else path.stem, path)
    if not (spec and spec.loader):
        raise ForfeitError.of(ForfeitKind.CRASH, f"{path} is no Python file")
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    if not callable(getattr(found := getattr(module, name, None), "choose", None)):
        detail = f"{path.name} has no class or object {name} with choose(position, limits)"
        raise ForfeitError.of(ForfeitKind.CRASH, detail)
    return found
