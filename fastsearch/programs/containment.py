"""Running other people's programs under the system's own limits and sandbox."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

MEMORY_MB = 2048
PROCESSES = 512  # and threads, above those that run already
FILE_MB = 256
# A JVM says this on standard error as it starts. It is not the program's own output.
JVM_NOTICE = r"Picked up JAVA_TOOL_OPTIONS:.*\n"
_NEEDED = re.compile(
    r"""PATH|HOME|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_[A-Z]+|TZ|TMPDIR|TEMP|TMP|XDG_CACHE_HOME
    |(LD|DYLD|DYLD_FALLBACK)_LIBRARY_PATH|LIBRARY_PATH|CPATH|C(PLUS)?_INCLUDE_PATH|SDKROOT
    |DEVELOPER_DIR|(JAVA|JDK|JRE|CARGO|RUSTUP)_HOME|CLASSPATH|PYTHON(PATH|HOME|USERBASE|UTF8)
    |VIRTUAL_ENV|CONDA_PREFIX|PYENV_(ROOT|VERSION)|NODE_PATH|GO(ROOT|PATH)|DOTNET_ROOT
    |RUSTUP_TOOLCHAIN|(OMP|OPENBLAS|MKL)_NUM_THREADS|FASTSEARCH_(CACHE|CPU|CHECKED)
    |SYSTEM(ROOT|DRIVE)|WINDIR|COMSPEC|PATHEXT|USER(PROFILE|NAME)|HOME(DRIVE|PATH)|(LOCAL)?APPDATA
    |PROGRAM(FILES|DATA)|NUMBER_OF_PROCESSORS|PROCESSOR_[A-Z0-9]+""",
    re.VERBOSE,
)
_PRIVATE_TEMP = "/dev/shm"
# The system exempts root from the limit on processes. So root's programs run as `nobody`, with
# only its right to use files.
_FILE_RIGHTS = "-all,+dac_override,+fowner"
_AS_NOBODY = [
    *("setpriv", "--reuid=65534", "--no-new-privs", "--securebits=+no_setuid_fixup"),
    *(f"--inh-caps={_FILE_RIGHTS}", f"--ambient-caps={_FILE_RIGHTS}", "--"),
]
_MAC_PROFILE = """(version 1) (allow default) (deny network*) (deny file-write*) (deny signal)
(allow signal (target same-sandbox))
(allow file-write* (subpath (param "OWN")) (subpath (param "TEMP")) (subpath "/dev"))"""


@dataclass(frozen=True)
class Rights:
    """What a program may use. Each of `variables` is `NAME`, to pass it on, or `NAME=value`.

    The files `read_only` stay so even if they are in its folder.
    """

    contained: bool = True
    memory_mb: int = MEMORY_MB
    variables: tuple[str, ...] = ()
    read_only: tuple[str, ...] = field(default=(), repr=False)


CONTAINED = Rights()


def contain(
    words: Sequence[str], folder: str, rights: Rights = CONTAINED
) -> tuple[list[str], dict[str, str]]:
    """The command line and the environment with which to run `words` in `folder`."""
    environment = {name: text for name, text in os.environ.items() if _NEEDED.fullmatch(name)}
    environment["PYTHONDONTWRITEBYTECODE"] = "1"
    if rights.contained:
        # Each would otherwise size itself by the machine, and run into the limit on memory.
        environment.setdefault("OPENBLAS_NUM_THREADS", "1")
        environment["JAVA_TOOL_OPTIONS"] = f"-Xmx{rights.memory_mb * 3 // 4}m"
        if _bubblewrap():
            environment["TMPDIR"] = _PRIVATE_TEMP
            environment["JAVA_TOOL_OPTIONS"] += f" -Djava.io.tmpdir={_PRIVATE_TEMP}"
        sandbox = _sandbox(os.path.realpath(folder), [*map(os.path.realpath, rights.read_only)])
        words = [*sandbox, *_unrooted(), *_limits(rights.memory_mb), *words]
    for variable in rights.variables:
        name, given, text = variable.partition("=")
        if given or name in os.environ:
            environment[name] = text if given else os.environ[name]
    return list(words), environment


def protections() -> str:
    """Which protections are in force on this machine, in one line."""
    limited, walled = bool(_limits(MEMORY_MB)), bool(_sandbox("/"))
    found = {
        "a clean environment": True,
        f"a limit on memory ({MEMORY_MB} MB)": limited and sys.platform == "linux",
        "a limit on processes": limited and bool(os.getuid() or _unrooted()),
        "a limit on output": True,
        f"a limit on file size ({FILE_MB} MB)": limited,
        "no network": walled,
        "no writing outside their own folder": walled,
    }
    text = "Programs run with " + ", ".join(name for name, holds in found.items() if holds)
    if lacking := [name for name, holds in found.items() if not holds]:
        text += f". Not in force here: {', '.join(lacking)}"
    return text + (" (these need bubblewrap)" if sys.platform == "linux" and not walled else "")


def _sandbox(folder: str, read_only: Sequence[str] = ()) -> list[str]:
    if bubblewrap := _bubblewrap():
        kept = (word for file in read_only for word in ("--ro-bind-try", file, file))
        return [*bubblewrap, "--bind", folder, folder, *kept, "--chdir", folder, "--"]
    return _seatbelt(folder, read_only) if _has_seatbelt() else []


@cache
def _bubblewrap() -> list[str]:
    if not (program := shutil.which("bwrap")):
        return []
    walls = [program, "--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"]
    if os.path.isdir("/run/user"):  # the desktop's sockets would start any program on request
        walls += ["--tmpfs", "/run/user", "--remount-ro", "/run/user"]
    for size in ["--size", str(FILE_MB << 20)], []:  # which older versions lack
        temp = [*size, "--tmpfs", _PRIVATE_TEMP, "--remount-ro", "/dev"]
        base = [*walls, *temp, "--cap-drop", "ALL"]
        # Root needs no user namespace, in which it could not become `nobody`.
        as_root = base + [f"--unshare-{part}" for part in ("ipc", "pid", "net", "uts")]
        for right in "SETUID", "SETPCAP", "DAC_OVERRIDE", "FOWNER":
            as_root += ["--cap-add", f"CAP_{right}"]
        if os.getuid() == 0 and _works([*as_root, *_AS_NOBODY]):
            return as_root
        if _works(as_user := [*base, "--unshare-all"]):
            return as_user
    return []


@cache
def _unrooted() -> list[str]:
    root = sys.platform == "linux" and os.getuid() == 0
    return _AS_NOBODY if root and _works([*_bubblewrap(), *_AS_NOBODY]) else []


def _seatbelt(folder: str, read_only: Sequence[str] = ()) -> list[str]:
    files = {f"KEPT{at}": file for at, file in enumerate(read_only)}
    kept = "".join(f'(deny file-write* (literal (param "{name}")))' for name in files)
    paths = {"OWN": folder, "TEMP": os.path.realpath(tempfile.gettempdir()), **files}
    parameters = (word for name, path in paths.items() for word in ("-D", f"{name}={path}"))
    return ["sandbox-exec", "-p", _MAC_PROFILE + kept, *parameters]


@cache
def _has_seatbelt() -> bool:
    return sys.platform == "darwin" and _works(_seatbelt("/"))


@cache
def _has_prlimit() -> bool:
    return bool(shutil.which("prlimit"))


def _works(sandbox: list[str]) -> bool:
    """A sandbox may be installed and still be refused, as inside a container."""
    with suppress(FileNotFoundError, PermissionError):
        trial = [*sandbox, "/bin/sh", "-c", ":"]
        return not subprocess.run(trial, input=b"", capture_output=True, check=False).returncode
    return False


def _limits(memory_mb: int) -> list[str]:
    """A launcher that sets them. Doing so between fork and exec is unsafe beside threads."""
    if sys.platform == "darwin":  # which enforces no limit on memory
        import psutil

        most = len(psutil.pids()) + PROCESSES
        script = f'ulimit -c 0 -f {FILE_MB << 10}; ulimit -u {most} 2>/dev/null; exec "$@"'
        return ["/bin/bash", "-c", script, "bash"]
    if sys.platform != "linux" or not _has_prlimit():
        return []
    import resource

    running = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
    wanted = {
        # Not the address space, of which a JVM reserves far more than it uses.
        "data": (resource.RLIMIT_DATA, memory_mb << 20),
        "nproc": (resource.RLIMIT_NPROC, running + PROCESSES),
        "fsize": (resource.RLIMIT_FSIZE, FILE_MB << 20),
        "core": (resource.RLIMIT_CORE, 0),
    }
    lowered = (
        f"--{name}={most}"
        for name, (limit, most) in wanted.items()
        if not 0 <= resource.getrlimit(limit)[1] <= most
    )
    return ["prlimit", *lowered, "--"]
