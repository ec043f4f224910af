"""The means that a system has to wall a program in, and the command line for each."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache
from pathlib import Path

import psutil

from ...core.errors import FastsearchError
from ..belongings import lies_in
from ..command import MEMORY_MB, Command
from .readable import system_and_toolchains

PROCESSES = 512  # and threads, above those that run already
FILE_MB = 256
CONSENT = "FASTSEARCH_WALLS"  # "optional" lets other people's programs run where none can be had
_TRIAL_SECONDS = 60
_MOST_LINKS = 40  # in one path, as in the kernel
_LAUNCHER = Path(__file__).resolve().with_name("launcher.py")
_MAC_PROFILE = """(version 1) (allow default)
(deny network* file-write* file-read-data signal process-info* mach-lookup appleevent-send lsopen)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo")
  (global-name "com.apple.bsd.dirhelper"))
(allow file-read-data (literal "/") (literal "/dev/random") (literal "/dev/urandom")
  (regex #"/xcrun_db$"))
(allow file-read-data file-write-data (literal "/dev/null") (literal "/dev/zero")
  (subpath "/dev/fd"))
"""


class WallsError(FastsearchError):
    """Someone else's program is not run, since this machine cannot wall it in."""


class Means(Enum):
    BUBBLEWRAP = "bubblewrap"
    LANDLOCK = "Landlock"
    SEATBELT = "sandbox-exec"
    NONE = "none"


@dataclass(frozen=True)
class Access:
    """All that a program may `read` and `write`, and the `folder` that it starts in."""

    read: Sequence[Path]
    write: Sequence[Path]
    folder: str
    semaphores: bool = False
    executables: bool = False


def means() -> Means:
    return _found()[0]


def obstacle() -> str:
    """Why there are no walls."""
    return _found()[1]


def require_walls() -> None:
    if means() is Means.NONE and os.environ.get(CONSENT, "").strip().lower() != "optional":
        raise WallsError(
            f"other people's programs are not run, since nothing here can keep them from your "
            f"files: {obstacle()}. To run them all the same, set the variable {CONSENT}=optional"
        )


def launch_words(words: Sequence[str], memory_mb: int, access: Access | None) -> list[str]:
    """The command line that runs `words` within the limits, and within walls if given `access`."""
    return _launch_words(means() if access else Means.NONE, words, memory_mb, access)


def _launch_words(
    using: Means, words: Sequence[str], memory_mb: int, access: Access | None
) -> list[str]:
    if os.name != "posix":
        return list(words)
    # A launcher sets the limits, since doing so between fork and exec is unsafe beside threads.
    limits = memory_mb << 20, _tasks() + PROCESSES, FILE_MB << 20
    launcher = [sys.executable, "-I", "-S", str(_LAUNCHER), using.name, *map(str, limits)]
    if access and using is Means.BUBBLEWRAP:
        return [*_bubblewrap(access), *launcher, "--", *words]
    if access and using is Means.SEATBELT:
        return [*launcher, "--", *_seatbelt(access), *words]
    if access and using is Means.LANDLOCK:
        launcher += [f"read={path}" for path in access.read]
        launcher += [f"write={path}" for path in access.write]
        if access.semaphores:  # Landlock cannot give it a /dev/shm of its own
            launcher.append("share=/dev/shm")
        if access.executables:  # nor keep a change of mode to its own files
            launcher.append("executables")
    return [*launcher, "--", *words]


def _tasks() -> int:
    """The limit counts all the user's processes, and on Linux their threads."""
    if sys.platform == "linux":
        return int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
    return len(psutil.pids())


@cache
def _found() -> tuple[Means, str]:
    """Bubblewrap comes first, since it also hides other processes and the names of files."""
    offered = {"linux": [Means.BUBBLEWRAP, Means.LANDLOCK], "darwin": [Means.SEATBELT]}
    if sys.platform == "win32":
        return Means.NONE, "Windows has no sandbox for them, though WSL 2 has"
    causes = []
    for each in offered.get(sys.platform, []):
        if not (cause := _trial(each)):
            return each, ""
        causes.append(f"{each.value} {cause}")
    return Means.NONE, ", and ".join(causes) or f"{sys.platform} has no sandbox that is known"


def _trial(using: Means) -> str | None:
    """What keeps it from working. It may be installed and still be refused, as in a container."""
    if using is Means.BUBBLEWRAP and not shutil.which("bwrap"):
        return "is not installed"
    command = Command(("/bin/sh", "-c", ":"), "/usr")
    tools = system_and_toolchains(command, {}, {})
    try:
        words = _launch_words(using, command.words, MEMORY_MB, Access(tools, [], command.folder))
        done = _run(words)
    except (FileNotFoundError, PermissionError, subprocess.TimeoutExpired) as error:
        return f"cannot be started ({getattr(error, 'strerror', 'it hangs')})"
    if not done.returncode:
        return None
    said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    state = "is installed but refused" if using is Means.BUBBLEWRAP else "is not available"
    return f"{state} ({said or f'exit code {done.returncode}'})"


def _bubblewrap(access: Access) -> list[str]:
    """An empty root, with nothing of /run, where the desktop and WSL start programs on request."""
    words = [shutil.which("bwrap") or "bwrap", *_namespaces()]
    words += ["--proc", "/proc", "--dev", "/dev", *_shared_memory(), "--remount-ro", "/dev"]
    written = {Path(os.path.realpath(path)) for path in access.write}
    bound: list[Path] = []
    for path in sorted({Path(os.path.realpath(path)) for path in access.read} | written):
        if path in written or not lies_in(path, bound):
            words += ["--bind-try" if path in written else "--ro-bind-try", str(path), str(path)]
            bound.append(path)
    for link in dict.fromkeys(link for path in access.read for link in _links(path)):
        if not lies_in(link, [*bound, Path("/proc"), Path("/dev")]):
            words += ["--symlink", os.readlink(link), str(link)]
    return [*words, "--remount-ro", "/", "--chdir", access.folder, "--"]


@cache
def _namespaces() -> list[str]:
    """Root needs no user namespace, in which the launcher could not become `nobody`."""
    as_root = ["--cap-drop", "ALL", *(f"--unshare-{part}" for part in ("ipc", "pid", "net", "uts"))]
    for right in "SETUID", "SETPCAP", "DAC_OVERRIDE", "FOWNER":
        as_root += ["--cap-add", f"CAP_{right}"]
    if os.getuid() == 0 and _bubblewrap_takes(as_root):
        return as_root
    return ["--cap-drop", "ALL", "--unshare-all"]


@cache
def _shared_memory() -> list[str]:
    sized = ["--size", str(FILE_MB << 20), "--tmpfs", "/dev/shm"]  # older versions have no size
    return sized if _bubblewrap_takes([*_namespaces(), "--dev", "/dev", *sized]) else sized[2:]


def _bubblewrap_takes(options: list[str]) -> bool:
    words = ["bwrap", "--ro-bind", "/", "/", *options, "/bin/sh", "-c", ":"]
    return not _run(words).returncode


def _run(words: list[str]) -> "subprocess.CompletedProcess[bytes]":
    return subprocess.run(words, input=b"", capture_output=True, cwd="/", timeout=_TRIAL_SECONDS)


def _links(path: Path, depth: int = 0) -> Iterator[Path]:
    """The links that are passed on the way to `path`."""
    for step in (*reversed(path.parents), path):
        if depth < _MOST_LINKS and step.is_symlink():
            link = Path(os.path.realpath(step.parent), step.name)
            yield link
            yield from _links(link.parent / os.readlink(link), depth + 1)


def _seatbelt(access: Access) -> list[str]:
    """Paths go in as parameters, so that no name can be taken for a rule."""
    rules = [("file-read-data", path) for path in access.read]
    rules += [("file-read-data file-write*", path) for path in access.write]
    profile, parameters = _MAC_PROFILE, []
    for number, (rights, path) in enumerate(rules):
        profile += f'(allow {rights} (subpath (param "P{number}")))\n'
        parameters += ["-D", f"P{number}={os.path.realpath(path)}"]
    return ["/usr/bin/sandbox-exec", "-p", profile, *parameters]
