"""What every program may read: the system, and the toolchains, wherever they are installed."""

import os
import shutil
import site
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from glob import glob
from importlib.util import find_spec
from pathlib import Path

from ...engine.compiler.cache import kernel_folder
from ..belongings import PACKAGE, command_words, holds_any, private_paths
from ..command import Command

_LINUX = [
    *("/usr", "/bin", "/sbin", "/lib*", "/opt", "/snap", "/nix/store", "/gnu/store"),
    *("/run/current-system", "/home/linuxbrew/.linuxbrew", "/sys/devices/system", "/sys/fs/cgroup"),
    "/sys/kernel/mm",
    # Not all of /etc, which has the machine's keys and passwords.
    *("/etc/ld.so.*", "/etc/ld-musl-*", "/etc/alternatives", "/etc/passwd", "/etc/group"),
    *("/etc/nsswitch.conf", "/etc/hosts", "/etc/localtime", "/etc/timezone", "/etc/locale.*"),
    *("/etc/*-release", "/etc/terminfo", "/etc/inputrc", "/etc/fonts", "/etc/mime.types"),
    *("/etc/java*", "/etc/python*", "/etc/perl", "/etc/mono", "/etc/clang", "/etc/R"),
    *("/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies"),
]
_MAC = [
    *("/usr", "/bin", "/sbin", "/opt", "/nix/store", "/System/Library", "/System/Cryptexes"),
    *("/System/Volumes/Preboot", "/Library", "/Applications/Xcode*", "/private/etc"),
    *("/private/var/db", "/private/var/select"),
]
# Only these parts of an installation, since ~/.local and ~/.cargo also hold secrets.
_PARTS = [
    *("bin", "lib", "lib64", "libexec", "include", "conf", "release", "pyvenv.cfg", "Frameworks"),
    *(
        "*-linux-gnu",
        "ssl/openssl.cnf",
        "share/terminfo",
        "share/zoneinfo",
    ),
    *("Python", "Resources/Python.app"),  # of a framework on a Mac
]
# Those that a script may start, unseen in the command.
_TOOLS = [
    *("python3", "python", "fastsearch", "java", "javac", "kotlin", "node", "ruby", "julia"),
    *("gcc", "g++", "cc", "c++", "make", "cargo", "go"),
]
_BEHIND_LAUNCHERS = ("~/.rustup", "~/Library/Java/JavaVirtualMachines")
_INSTALLATIONS = ("JAVA_HOME", "JDK_HOME", "JRE_HOME", "VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONHOME")
_SEARCH_PATHS = [
    *("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "LIBRARY_PATH"),
    *("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "SDKROOT", "DEVELOPER_DIR", "CLASSPATH"),
    *("PYTHONPATH", "NODE_PATH", "GOROOT", "DOTNET_ROOT", "RUSTUP_HOME"),
]


def system_and_toolchains(
    command: Command,
    environment: Mapping[str, str],
    granted: Mapping[str, str],
) -> list[Path]:
    """None of them holds a private path. Paths in the variables `granted` to it are included."""
    environment = {**environment, **granted}
    paths = [*_system(), *_fastsearch(), _kernels()]
    for word in {*_TOOLS, *command_words(command)}:
        if tool := _tool(word, command.folder, environment.get("PATH")):
            paths += _installation(tool)
    paths += [Path(os.path.expanduser(folder)) for folder in _BEHIND_LAUNCHERS]
    for name in _INSTALLATIONS:
        if os.path.isabs(prefix := environment.get(name, "")):
            paths += _parts(Path(prefix))
    for name in [*_SEARCH_PATHS, *granted]:
        entries = (each.removesuffix("*") for each in environment.get(name, "").split(os.pathsep))
        paths += [Path(entry) for entry in entries if os.path.isabs(entry)]
    private = private_paths(command)
    return [part for path in dict.fromkeys(paths) for part in _without(path, private)]


@cache
def _system() -> list[Path]:
    patterns = _MAC if sys.platform == "darwin" else _LINUX
    return [Path(path) for pattern in patterns for path in glob(pattern)]


@cache
def _fastsearch() -> list[Path]:
    """Bots and collected programs run on its Python, and may import it."""
    libraries = [each for each in sys.path if each.endswith(("site-packages", "dist-packages"))]
    if cli := find_spec("fastsearch_cli"):
        libraries += cli.submodule_search_locations or ()
    paths = [PACKAGE, Path(site.getusersitepackages()), *map(Path, libraries)]
    return [*paths, *_installation(Path(sys.executable)), *_parts(Path(sys.base_prefix))]


def _kernels() -> Path:
    """It has to be there now, since the referee may compile for a bot that is already running."""
    with suppress(OSError):
        kernel_folder().mkdir(parents=True, exist_ok=True)
    return kernel_folder().absolute()


def _tool(word: str, folder: str, search_path: str | None) -> Path | None:
    if os.sep not in word:
        found = shutil.which(word, path=search_path)
        return Path(found) if found and os.path.isabs(found) else None
    path = Path(os.path.abspath(os.path.join(folder, word)))
    # Where its own links lead is for the program to choose, but for those of an environment.
    if path.is_relative_to(folder) and not os.path.exists(path.parent.parent / "pyvenv.cfg"):
        return None
    return path if os.path.isfile(path) else None


def _installation(tool: Path) -> Iterator[Path]:
    """What `tool` needs, which may be a link from one installation into another."""
    for folder in tool.parent, Path(os.path.realpath(tool)).parent:
        if folder.name == "shims":  # of pyenv and its kind, which keep every version beside them
            yield folder.parent
        elif folder.name == "bin":
            yield from _parts(folder.parent)


@cache
def _parts(prefix: Path) -> tuple[Path, ...]:
    return tuple(path for pattern in _PARTS for path in prefix.glob(pattern))


def _without(path: Path, private: frozenset[Path]) -> Iterator[Path]:
    """`path`, or its parts around the `private` ones, as when a class is in /opt or /usr/src."""
    real = Path(os.path.realpath(path))
    if not os.path.exists(real) or real in private:
        return
    if not holds_any(real, private):
        yield path
        return
    with suppress(OSError):
        for part in real.iterdir():
            yield from _without(part, private)
