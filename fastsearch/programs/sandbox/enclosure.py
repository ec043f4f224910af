"""All that surrounds one run of a program: its environment, limits, walls and temporary folder."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ...core.errors import FastsearchError, blame
from .. import watchdog
from ..belongings import Belongings, belongings, lies_in
from ..command import Command, Rights
from ..identity import running
from .memory import MemoryWatch
from .readable import system_and_toolchains
from .walls import Access, Means, launch_words, means, obstacle, require_walls

LEAST_JVM_MB = 384  # it sets much aside besides its heap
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
_BUILD_TOOLS = re.compile(r"(.*\.|ba|da|z)?sh|g?make|cargo")
_SEMAPHORES = re.compile(rb"multiprocessing|ProcessPool|joblib")


class Enclosure:
    """Start `words` in `folder` with `environment`, as the leader of a process group.

    Then `watch` that group, and `close` this when it has ended.
    """

    def __init__(self, command: Command) -> None:
        _check(command)
        rights = command.rights
        self.words, self.folder = list(command.words), command.folder
        self.environment = {n: text for n, text in os.environ.items() if _NEEDED.fullmatch(n)}
        self.environment["PYTHONDONTWRITEBYTECODE"] = "1"
        self.memory_mb = rights.memory_mb
        self._contained = rights.contained
        self._memory: MemoryWatch | None = None
        with ExitStack() as stack:
            if not command.builds:
                stack.enter_context(running(command))
            if rights.contained:
                self._contain(command, stack.enter_context(_scratch()))
            self.environment |= _variables(rights)
            self._cleanup = stack.pop_all()

    def watch(self, group: int) -> None:
        if self._contained and os.name == "posix":
            self._memory = MemoryWatch(group, self.memory_mb << 20)
            self._cleanup.callback(self._memory.stop)

    @property
    def out_of_memory(self) -> bool:
        """Whether it was killed for using more than `memory_mb`, which is its own fault."""
        return self._memory is not None and self._memory.exceeded

    def close(self) -> None:
        self._cleanup.close()

    def _contain(self, command: Command, scratch: Path) -> None:
        (temporary := scratch / "tmp").mkdir()
        self.environment |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary))
        # Each would otherwise size itself by the machine, and run into the limit on memory.
        self.environment.setdefault("OPENBLAS_NUM_THREADS", "1")
        self.environment["JAVA_TOOL_OPTIONS"] = (
            f"-Xms{self.memory_mb // 8}m -Xmx{self.memory_mb * 3 // 4}m -XX:-UsePerfData "
            f"'-Djava.io.tmpdir={temporary}'"
        )
        access = None
        if means() is not Means.NONE:
            own = belongings(command)
            self.folder = os.path.realpath(command.folder)
            if not lies_in(Path(self.folder), own.own):
                self._stage(own, scratch / "copy")
            tools = system_and_toolchains(command, self.environment, _variables(command.rights))
            read = [*tools, *own.borrowed, *own.loose]
            write = [*own.own, scratch]
            access = Access(read, write, self.folder, _uses_semaphores(own), _may_link(command))
        self.words = launch_words(self.words, self.memory_mb, access)

    def _stage(self, own: Belongings, stage: Path) -> None:
        """Run it among copies of its own files, since its folder is not its alone.

        The stage mirrors whole paths, so that every relative path still leads to the same file.
        """

        def staged(path: Path) -> Path:
            return stage / path.relative_to(path.anchor)

        for path in sorted(own.own | own.borrowed):
            staged(path).parent.mkdir(parents=True, exist_ok=True)
            staged(path).symlink_to(path)
        for file in own.loose:
            staged(file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, staged(file))
        self.folder = str(staged(Path(self.folder)))
        os.makedirs(self.folder, exist_ok=True)
        for index, word in enumerate(self.words):
            path = Path(os.path.realpath(os.path.dirname(word)), os.path.basename(word))
            if os.path.isabs(word) and path in own.loose:
                self.words[index] = str(staged(path))


def protections(commands: Mapping[str, Command]) -> list[str]:
    """Lines that say how these programs, by name, are held. Call it before any of them runs.

    It raises an error if one of them must not, or cannot, run on this machine.
    """
    held = {name: command for name, command in commands.items() if command.rights.contained}
    for name, command in held.items():
        if command.rights.neighbours:
            require_walls()
        with blame(name):
            _check(command)
    if not held:
        return []
    lines = [summary()]
    if free := [name for name in commands if name not in held]:
        lines.append(f"Not contained: {', '.join(free)}")
    if means() is not Means.NONE:
        lines += _without_a_folder(held)
    return lines


def summary() -> str:
    """Which protections are in force on this machine, in one line."""
    limits = "a clean environment and a limit on output"
    if os.name == "posix":
        limits = "a clean environment and limits on memory, processes, output and file size"
    if means() is Means.NONE:
        return (
            f"Programs run with {limits}, but without walls, so they can use your files and the "
            f"network: {obstacle()}"
        )
    return (
        f"Programs run within walls ({means().value}), with no network and no files but the "
        f"system's and their own, and with {limits}"
    )


def _without_a_folder(commands: Mapping[str, Command]) -> list[str]:
    names = [
        name
        for name, command in commands.items()
        if (own := belongings(command)).loose and not own.own
    ]
    if not names:
        return []
    return [
        f"Without a folder of their own: {', '.join(names)}. Each runs on a copy of its code, "
        "without data files, and what it writes is not kept"
    ]


def _check(command: Command) -> None:
    rights = command.rights
    if not rights.contained:
        return
    if rights.neighbours:
        require_walls()
    is_java = re.search(r"(^|[\s/])java(\s|$)", " ".join(command.words))
    if is_java and rights.memory_mb < LEAST_JVM_MB:
        raise FastsearchError(
            f"memory = {rights.memory_mb} is too little for Java to start: "
            f"give it {LEAST_JVM_MB} MB or more"
        )


@contextmanager
def _scratch() -> Iterator[Path]:
    folder = TemporaryDirectory(prefix="fastsearch-", ignore_cleanup_errors=True)
    with watchdog.if_we_die(watchdog.REMOVE, Path(folder.name)):
        try:
            yield Path(folder.name).resolve()
        finally:
            with suppress(RecursionError):  # a program may have nested folders without end
                folder.cleanup()


def _variables(rights: Rights) -> dict[str, str]:
    found = {}
    for variable in rights.variables:
        name, given, text = variable.partition("=")
        if given or name in os.environ:
            found[name] = text if given else os.environ[name]
    return found


def _may_link(command: Command) -> bool:
    """Only its first word counts, which `collect` never lets a student choose."""
    return command.builds or bool(_BUILD_TOOLS.fullmatch(os.path.basename(command.words[0])))


def _uses_semaphores(own: Belongings) -> bool:
    for file in own.files:
        if file.suffix == ".py":
            with suppress(OSError):
                if _SEMAPHORES.search(file.read_bytes()):
                    return True
    return False
