"""How much can run at once."""

import os
import threading
from collections.abc import Callable

from ..core.errors import FastsearchError


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return cores or 1


def start_thread(work: Callable[[], object]) -> threading.Thread:
    """One that does not hold up the program's end."""
    thread = threading.Thread(target=work, daemon=True)
    try:
        thread.start()
    except RuntimeError:
        raise FastsearchError(
            "the system refused to start another thread: use fewer threads, or raise its limits "
            "on processes and memory"
        ) from None
    return thread
