"""What has been learned of console programs, kept among the cached files."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from ...engine.compiler.cache import cache_folder
from ...system.textfile import write_atomically
from .dialogue import Dialogue

VERSION = 1


@dataclass(frozen=True)
class Lesson:
    """The best dialogue found, and the `obstacle` if the program replied to no move with it.

    `seconds` is the time that the program is told, if it did not play when told the limit.
    `thought` is how long a reply took. It is `recalled` if an earlier run learned it.
    """

    dialogue: Dialogue
    obstacle: str | None = None
    transcript: str = ""
    seconds: float | None = None
    thought: float = 0.0
    recalled: bool = False


def lesson_file(*subject: object) -> Path:
    """Where the lesson is kept that depends on all of `subject`."""
    name = hashlib.sha256(ascii(subject).encode()).hexdigest()[:32]
    return cache_folder() / f"dialogues-{VERSION}" / f"{name}.json"


def recall(file: Path) -> Lesson | None:
    with suppress(OSError, ValueError):  # a lost lesson is learned again
        return replace(msgspec.json.decode(file.read_bytes(), type=Lesson), recalled=True)
    return None


def remember(file: Path, lesson: Lesson) -> None:
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, msgspec.json.encode(lesson))
