"""Which files are a program's own. Both its identity and its walls follow from that.

A program with a folder of its own has everything in it. Any other has what its command names, the
files beside those that they name in turn, and so on.
"""

import os
import re
import shlex
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from .command import Command, Neighbours

PACKAGE = Path(__file__).resolve().parents[1]
CLASS_RECORD = "collected.json"  # among the copies of a class's programs
SOURCES = frozenset(
    {".py", ".sh", ".js", ".mjs", ".ts", ".rb", ".pl", ".lua", ".jl", ".java", ".kt", ".cs"}
    | {".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".go", ".rs"}
)
# A program chooses what it names, so of the teacher's folder it gets only these kinds of file.
_CODE = SOURCES | {".class", ".jar", ".pyz", ".so", ".pyd", ".dll", ".dylib"}
_MODELS = frozenset({".npy", ".npz", ".onnx", ".pt", ".pth", ".bin", ".nnue"})
_LITTER = re.compile(
    r"\..+|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|venv|site-packages|node_modules|CMakeFiles"
)
_MOST_DEPTH = 100  # folders within folders, which a program can nest beyond any recursion
_MOST_REACHED = 5000  # files
_MOST_TEXT = 1_000_000  # bytes of one file that are searched for names


@dataclass(frozen=True)
class Belongings:
    """`files` make up the program. It may read and write `own` folders, and read `borrowed` ones.

    `loose` are those of its files that lie among other people's.
    """

    files: frozenset[Path]
    own: frozenset[Path] = frozenset()
    borrowed: frozenset[Path] = frozenset()
    loose: frozenset[Path] = frozenset()


def belongings(command: Command) -> Belongings:
    private = private_paths(command)
    if neighbours := command.rights.neighbours:
        found = _among_others(command, private - claim(command), neighbours.rivals)
    elif holds_any(Path(command.folder).resolve(), private):
        found = _among_others(command, private)
    else:
        found = _of_the_user(command, private)
    if not found.files and (engine := shutil.which(command.words[0])):
        return replace(found, files=frozenset({Path(engine)}))  # an installed one, by itself
    return found


def _of_the_user(command: Command, private: frozenset[Path]) -> Belongings:
    """Its folder may hold anything, such as the results, so not all of that counts."""
    folder, named = Path(command.folder).resolve(), _named(command)
    borrowed = _places([*named, Path.cwd()], private)
    files = _Reach(command, private).follow(named)
    outside = (file for file in files if not lies_in(file, {folder, *borrowed}))
    loose = (file for file in outside if _is_lent(file, named, folder))
    return Belongings(files, frozenset({folder}), frozenset(borrowed), frozenset(loose))


def _among_others(
    command: Command, private: frozenset[Path], rivals: Iterable[str] = ()
) -> Belongings:
    folder, named = Path(command.folder).resolve(), _named(command)
    if _has_own_folder(command):
        named = [path for path in named if not path.is_relative_to(folder)]
        own, places = {folder}, _places(named, private)
    else:
        places, claimed = _places(named, private), [*map(Path, rivals)]
        own = {
            each for each in places if each.is_relative_to(folder) and not holds_any(each, claimed)
        }
    reached = _Reach(command, private).follow([path for path in named if not lies_in(path, own)])
    loose = {
        file
        for file in reached
        if not lies_in(file, own | places) and _is_lent(file, named, folder)
    }
    files = loose | {file for file in reached if lies_in(file, places)}
    files.update(file for each in own for file in walk(each) if os.path.isfile(file))
    return Belongings(*map(frozenset, (files, own, places - own, loose)))


def claim(command: Command) -> frozenset[Path]:
    """What tells its program from its rivals': its folder, or else the paths that it names."""
    if _has_own_folder(command):
        return frozenset({Path(command.folder).resolve()})
    return frozenset(_named(command))


def neighbours_of(commands: Sequence[Command], tournament: Path) -> list[Neighbours]:
    """One for each entry of a tournament file. Entries of the same program are no rivals."""
    claims = [frozenset(map(str, claim(command))) for command in commands]
    return [
        Neighbours(str(tournament), frozenset().union(*(c for c in claims if c != own)))
        for own in claims
    ]


def private_paths(command: Command) -> frozenset[Path]:
    """No folder that holds one of these is opened to the program as a whole."""
    if neighbours := command.rights.neighbours:
        return frozenset({_home(), _tournament_folder(neighbours), *map(Path, neighbours.rivals)})
    # What the user types may well be a student's program, so look for a class around it.
    folder, named = Path(command.folder).resolve(), _named(command)
    near = {folder, Path.cwd(), *(path.parent for path in named)}
    near |= {each for path in named for each in path.parents if each.is_relative_to(folder)}
    return frozenset({_home(), *filter(_is_a_class, near)})


def _home() -> Path:
    return Path(os.path.realpath(os.path.expanduser("~")))


def _is_a_class(folder: Path) -> bool:
    """Whether it has a tournament file, or the copies that `collect` made."""
    for file in folder.glob("*.toml"):
        if file.is_file() and re.search(r"\[\[\s*entrant\s*\]\]", _start_of(file)):
            return True
    return os.path.isfile(folder / CLASS_RECORD)


def holds_any(folder: Path, paths: Iterable[Path]) -> bool:
    prefix = _as_prefix(folder)
    return any(_as_prefix(path).startswith(prefix) for path in paths)


def lies_in(path: Path, folders: Iterable[Path]) -> bool:
    return _as_prefix(path).startswith(tuple(map(_as_prefix, folders)))


@lru_cache(maxsize=10_000)
def _as_prefix(path: Path) -> str:
    """Each start compares thousands of paths, which `Path.is_relative_to` does too slowly."""
    return os.path.join(path, "")


def is_code(file: Path) -> bool:
    executable = os.name == "posix" and file.suffix in ("", ".out") and os.access(file, os.X_OK)
    return executable or file.suffix.lower() in _CODE


def is_litter(name: str) -> bool:
    """Whether a file or folder is one that systems, editors and package managers leave about."""
    return bool(_LITTER.fullmatch(name))


def walk(path: Path) -> Iterator[Path]:
    """All at or under `path` but folders and litter. No link below it is followed."""
    if not path.is_dir():
        yield path
    for folder, folders, files in os.walk(path):
        links = [name for name in folders if not _is_real(Path(folder, name))]
        too_deep = len(Path(folder).parts) - len(path.parts) > _MOST_DEPTH
        folders[:] = [] if too_deep else sorted(name for name in folders if not is_litter(name))
        yield from (Path(folder, name) for name in sorted(files + links) if not is_litter(name))


def files_in(path: Path) -> list[Path]:
    """The plain files at or under `path`: no links, pipes or devices."""
    return [
        file for file in walk(path) if os.path.isfile(file) and (file == path or _is_real(file))
    ]


def command_words(command: Command) -> list[str]:
    """With those of a shell's command among them, and each part of a list of paths."""
    words = list(command.words)
    for word in command.words[1:]:
        with suppress(ValueError):
            words += shlex.split(word)
    words += [word.partition("=")[2] for word in words]
    words += [part for word in words for part in word.split(os.pathsep)]
    return [word for word in dict.fromkeys(words) if word]


def _has_own_folder(command: Command) -> bool:
    """No wall could keep the teacher's files from a program whose folder holds them."""
    neighbours, folder = command.rights.neighbours, Path(command.folder).resolve()
    if not (command.alone and neighbours):
        return False
    within = (rival for rival in neighbours.rivals if rival.startswith(_as_prefix(folder)))
    teachers = _home(), _tournament_folder(neighbours)
    return not (holds_any(folder, teachers) or any(map(os.path.isdir, within)))


def _tournament_folder(neighbours: Neighbours) -> Path:
    return Path(neighbours.tournament).parent.resolve()


def _named(command: Command) -> list[Path]:
    """The files and folders that it names, but for interpreters, which the system may update."""
    folder, named = Path(command.folder).resolve(), []
    for word in command_words(command):
        if word == command.words[0] and os.sep not in word:
            continue  # it is found on the PATH
        path = Path(os.path.abspath(folder / word.removesuffix("*")))
        if not path.is_relative_to(folder):
            path = Path(os.path.realpath(path.parent), path.name)
        if os.path.isdir(path):
            if not folder.is_relative_to(path):
                named.append(path)
        elif os.path.isfile(path):
            if not (path.is_relative_to(PACKAGE) or _is_installed(path, folder)):
                named.append(path)
        elif os.path.isfile(java := folder / f"{word.replace('.', os.sep)}.class"):
            named.append(java)
    return named


def _is_installed(file: Path, folder: Path) -> bool:
    own = file.is_relative_to(folder) and _is_real(file)
    return file.parent.name in ("bin", "shims", "Scripts") and not own and file.suffix not in _CODE


def _places(named: list[Path], private: frozenset[Path]) -> set[Path]:
    """The outermost folders of the `named` paths that hold nothing `private`.

    Only these are resolved, since a program may put a link in the place of anything below them.
    """
    folders = {path for path in named if path.is_dir()}
    folders |= {path.parent for path in named if not (path.is_dir() and _is_real(path))}
    free = {folder for folder in folders if not holds_any(folder, private)}
    outermost = {folder.resolve() for folder in free if not lies_in(folder, free - {folder})}
    return {folder for folder in outermost if not holds_any(folder, private)}


class _Reach:
    """Follows names from file to file, and never to a `private` path or a folder that holds one."""

    def __init__(self, command: Command, private: frozenset[Path]) -> None:
        self._private = private
        names = (word for word in command_words(command)[1:] if re.fullmatch(r"[\w.]+", word))
        self._modules = _words(" ".join(names))  # as in `python -m game` and `java edu.Main`
        self._words: set[str] = set()
        self._folders = {Path(command.folder).resolve()}
        self._files: set[Path] = set()

    def follow(self, named: list[Path]) -> frozenset[Path]:
        for path in named:
            if path.is_dir():
                self._add_folder(path, whole=True)
            else:
                self._add(path)
        found = -1
        while found < len(self._files) + len(self._folders):
            found = len(self._files) + len(self._folders)
            for path in [entry for each in self._folders for entry in _entries(each)]:
                if len(self._files) < _MOST_REACHED and path not in self._files:
                    self._consider(path)
        return frozenset(self._files)

    def _consider(self, path: Path) -> None:
        if path.is_dir():
            if path not in self._folders and _words(path.name) <= self._modules and _is_real(path):
                self._add_folder(path, whole=_is_package(path))
        elif path.is_file() and path not in self._private:
            imported = is_code(path) and _words(path.name.partition(".")[0]) <= self._modules
            if imported or path.name in self._words:
                self._add(path)

    def _add_folder(self, folder: Path, whole: bool) -> None:
        if holds_any(folder, self._private):
            return
        self._folders.add(folder)
        for path in _entries(folder) if whole else ():
            if path not in self._files and is_code(path) and os.path.isfile(path):
                self._add(path)

    def _add(self, file: Path) -> None:
        self._files.add(file)
        self._folders.add(file.parent)
        text = _start_of(file)
        if file.suffix == ".py":
            imports = re.findall(r"\b(?:from\s+\S+\s+)?import\b\s*(?:\([^()]*\)|.*)", text)
            self._modules |= _words(" ".join(imports))
            # Its other words may name data, but no code: that would be a way to read it.
            self._words |= {name for name in _file_names(text) if Path(name).suffix not in _CODE}
        elif file.suffix in SOURCES | {".class"} or text.startswith("#!"):
            self._modules |= _words(text)
            self._words |= _file_names(text)


def _start_of(file: Path) -> str:
    with suppress(OSError), file.open("rb") as opened:
        return opened.read(_MOST_TEXT).decode(errors="replace")
    return ""


def _entries(folder: Path) -> list[Path]:
    with suppress(OSError):
        return [path for path in folder.iterdir() if not is_litter(path.name)]
    return []


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _file_names(text: str) -> set[str]:
    return set(re.findall(r"[\w.-]+", text))


def _is_real(path: Path) -> bool:
    return not os.path.islink(path)


def _is_lent(file: Path, named: list[Path], folder: Path) -> bool:
    """A plain folder within a folder is more likely a classmate's upload than a package."""
    if file in named or file.parent in named or file.suffix == ".class":
        return True
    near = {folder, *(path.parent for path in named)} & {*file.parents[:2]}
    is_part = is_code(file) or file.suffix.lower() in _MODELS
    return is_part and bool(near or _is_package(file.parent))


def _is_package(folder: Path) -> bool:
    return os.path.isfile(folder / "__init__.py")
