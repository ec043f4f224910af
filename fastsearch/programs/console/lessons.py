"""What has been learned of console programs, kept among the cached files."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ...engine.compiler.cache import cache_folder
from ...system.store import Store, StoreError
from .dialogue import Dialogue

_MOST_LESSONS = 1000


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


@dataclass
class _Lessons:
    """The oldest first."""

    lessons: dict[str, Lesson] = field(default_factory=dict)


def lesson_key(*subject: object) -> str:
    """The name of the lesson that depends on all of `subject`."""
    return hashlib.sha256(ascii(subject).encode()).hexdigest()[:32]


def recall(key: str) -> Lesson | None:
    with suppress(OSError, StoreError):  # a lost lesson is learned again
        if lesson := _store().read().lessons.get(key):
            return replace(lesson, recalled=True)
    return None


def remember(key: str, lesson: Lesson) -> None:
    for afresh in False, True:  # a damaged store is replaced
        with suppress(OSError, StoreError):
            with _store().edit(afresh) as content:
                content.lessons.pop(key, None)
                content.lessons = dict([*content.lessons.items(), (key, lesson)][-_MOST_LESSONS:])
            return


def _store() -> Store[_Lessons]:
    return Store(cache_folder() / "dialogues.json", "fastsearch-dialogues", _Lessons)
