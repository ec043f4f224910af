"""Finding where a submission's program starts, and building it from its source."""

import ast
import json
import os
import re
import shutil
import sys
import time
import warnings
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import FastsearchError
from ..programs.command import Command
from ..programs.terminal import Terminal
from .submissions import HEADERS, SOURCES, files_in, is_runnable_jar

BUILD_SECONDS = 120.0
BUILT = "fastsearch-build"  # the folder for what the compiler writes
_MAX_SOURCE = 5_000_000  # bytes
_NOT_CODE = re.compile(r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")
_JAVA_TYPE = r"\b(?:class|interface|enum|record)\s+([\w$]+)"
_JAVA_MAIN = re.compile(r"\bvoid\s+main\s*\(\s*(?:final\s+)?(?:String|java\.lang|\))")
_C_MAIN = re.compile(r"^[ \t]*(?:(?:int|void|auto)\s+)?main\s*\([^()]*\)[^;{}]*\{", re.MULTILINE)
_READS = re.compile(r"System\s*\.\s*(in|console)|\b(input|stdin|cin|scanf|getchar|gets|readln)\b")
_TEST = re.compile(r"(^|[/_\W])(tests?|TESTS?)([/_\W]|$)|Test(?![a-z])|Tests|Tester")
_ERROR = re.compile(
    r"^.*(?:\berror\b|undefined reference|multiple definition|Undefined sym).*\n", re.M
)
# Optimised, a function that forgets its `return` crashes, though it ran well for its author.
_C_FLAGS = (("-O2", "-Werror=return-type"), ("-O0", "-w"))
# Visual Studio includes these in every new project, and nothing in them is needed.
_VISUAL_STUDIO = ("SDKDDKVer.h", "tchar.h", "targetver.h", "stdafx.h", "pch.h")
_CPP_STANDARDS = ("-std=gnu++20", "-std=gnu++14")


@dataclass(frozen=True)
class SourceTree:
    """A submission's sources by their paths from `folder`, and its jars."""

    folder: Path
    texts: dict[Path, str]
    jars: list[Path]

    @staticmethod
    def read(folder: Path) -> "SourceTree":
        files = source_files(folder)
        jars = [path for path in files if _language(path) == "jar"]
        return SourceTree(folder, {p: _text(folder / p) for p in files if p not in jars}, jars)

    def code(self, language: str) -> dict[Path, str]:
        """The files in one language, without comments and strings unless it is Python."""
        return {
            path: text if language == "python" else _NOT_CODE.sub(" ", text)
            for path, text in self.texts.items()
            if _language(path) == language
        }

    def entry_points(self) -> list[Path]:
        """Where the program may start. Tests, and languages that read no input, come last."""
        found = [path for path, code in self.code("java").items() if _JAVA_MAIN.search(code)]
        found += [path for path, code in self.code("c").items() if _C_MAIN.search(code)]
        found += _scripts(self.code("python"))
        if not found:  # beside source, a jar may be stale
            return [jar for jar in self.jars if is_runnable_jar(self.folder / jar)]
        found = [path for path in found if not _TEST.search(path.as_posix())] or found
        talking = {_language(path) for path, text in self.texts.items() if _READS.search(text)}
        return [path for path in found if _language(path) in talking] or found

    def build(self, entry: Path, place: str = "") -> list[str]:
        """The command that runs the program from `folder`. Each `place` holds one build."""
        built = Path(BUILT, place)
        if (language := _language(entry)) in ("java", "c"):
            (self.folder / built).mkdir(parents=True, exist_ok=True)
            return self._java(entry, built) if language == "java" else self._c(entry, built)
        if language == "jar":
            return [_tool("java"), "-jar", _argument(entry)]
        code = self.code("python")
        for path in _reached(entry, {path: _imports(path, code) for path in code}):
            _parsed(path, code[path])
        return [sys.executable, _argument(entry)]

    def clean(self) -> None:
        if (built := self.folder / BUILT).is_symlink() or built.is_file():
            built.unlink()
        shutil.rmtree(built, ignore_errors=True)

    def _java(self, entry: Path, built: Path) -> list[str]:
        """Only the files that it uses are compiled: tests and old copies often do not."""
        code = self.code("java")
        homes: dict[str, Path] = {}
        for path in sorted(code, key=lambda path: (path == entry, _nearness(path, entry))):
            homes |= dict.fromkeys(re.findall(_JAVA_TYPE, code[path]), path)
        uses = {
            path: {homes[word] for word in set(re.findall(r"[\w$]+", text)) & homes.keys()}
            | {other for other in code if other.stem in text and _beside(other, path, text)}
            for path, text in code.items()
        }
        libraries = [jar for jar in self.jars if not is_runnable_jar(self.folder / jar)]
        class_path = ["-cp", os.pathsep.join(map(str, [built, *libraries]))]
        sources = map(_argument, _reached(entry, uses))
        options = ["-encoding", "UTF-8", "-nowarn", "-proc:none", "-J-XX:TieredStopAtLevel=1"]
        self._compile([_tool("javac"), *options, *class_path, "-d", str(built), *sources])
        package = re.search(r"\bpackage\s+([\w.]+)\s*;", code[entry])
        main = _main_class(code[entry]) or entry.stem
        return [_tool("java"), *class_path, f"{package[1]}.{main}" if package else main]

    def _c(self, entry: Path, built: Path) -> list[str]:
        code = self.code("c")
        mains = [path for path in code if _C_MAIN.search(code[path])]
        included = re.findall(r'#\s*include\s*"(?:[^"\n]*/)?(.+?)"', "\n".join(self.texts.values()))
        sources = [entry] + [
            path
            for path in code
            if path.suffix.lower() in SOURCES
            and not (path in mains or path.name in included)
            and (not _TEST.search(path.stem) or any(Path(n).stem == path.stem for n in included))
            and _nearness(path, entry) == max(_nearness(path, main) for main in mains)
        ]
        plain = all(path.suffix == ".c" for path in sources)
        folders = sorted({p.parent for p in code}, key=lambda p: (-_nearness(p / "_", entry), p))
        rest = [word for folder in folders for word in ("-iquote", _argument(folder))]
        rest += [*map(_argument, sources), "-o", str(built / "program"), "-pthread", "-lm"]
        for name in _VISUAL_STUDIO:
            (self.folder / built / name).touch()
        rest += ["-idirafter", str(built)]
        compiler = _tool("cc" if plain else "c++")
        fast, lenient = (
            [compiler, *flags, *([] if plain else [standard]), *rest]
            for flags, standard in zip(_C_FLAGS, _CPP_STANDARDS, strict=True)
        )
        try:
            self._compile(fast)
        except FastsearchError:
            self._compile(lenient)
        return [_argument(built / "program")]

    def _compile(self, words: list[str]) -> None:
        """Run as a student's program is, and so contained alike."""
        terminal = Terminal(Command.parse(words, str(self.folder)))
        errors: list[str] = []

        def ended(text: str) -> tuple[int, int] | None:
            errors.extend(_ERROR.findall(text)[: not errors])
            return None if terminal.exit_code is None else (terminal.exit_code, 0)

        try:
            if not terminal.read(ended, time.monotonic() + BUILD_SECONDS, "end of the build"):
                return
            reason = terminal.transcript.strip().rpartition("\n")[2] or "it gave no reason"
        except FastsearchError as error:
            reason = str(error)
        finally:
            terminal.close()
        if errors:
            symbol = re.search(r"symbol: +(.*)", terminal.transcript.partition(errors[0])[2][:400])
            reason = errors[0].strip().removeprefix("./") + (f" {symbol[1]}" if symbol else "")
        raise FastsearchError(f"{words[0]} failed: {reason[-300:]}")


def source_files(folder: Path) -> list[Path]:
    """The paths from `folder` of all that a build may read."""
    paths = (file.relative_to(folder) for file in files_in(folder))
    kinds = SOURCES | HEADERS | {".jar"}
    return [path for path in paths if path.suffix.lower() in kinds and BUILT not in path.parts]


def tidy(folder: Path) -> None:
    """Undo in a fresh copy what editors and course sites do that compilers refuse."""
    tree = SourceTree.read(folder)
    for path, text in tree.texts.items():
        if _language(path) != "python":
            (folder / path).write_text(text, encoding="utf-8")
    for path, code in tree.code("java").items():
        name = re.search(rf"\bpublic\s+(?:final\s+|abstract\s+)*{_JAVA_TYPE}", _top_level(code))
        if name and not (right := folder / path.with_name(f"{name[1]}.java")).exists():
            (folder / path).rename(right)


def no_program(folder: Path) -> FastsearchError:
    """Why a folder without an entry point has none."""
    kinds = Counter(file.suffix.lower() or file.name for file in files_in(folder))
    if SOURCES & kinds.keys():
        return FastsearchError("no entry point: none of its source files has a main")
    listed = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common(4)) or "no files"
    return FastsearchError(
        f"no Java, C, C++ or Python source, and no jar that runs: it has {listed}"
    )


def _text(file: Path) -> str:
    if file.stat().st_size > _MAX_SOURCE:
        raise FastsearchError(f"{file} is too large: the limit is {_MAX_SOURCE // 10**6} MB")
    data = file.read_bytes()  # only its ASCII is looked at, so any code page will do
    return data.decode(json.detect_encoding(data), "replace")


def _language(path: Path) -> str:
    return {".java": "java", ".py": "python", ".jar": "jar"}.get(path.suffix.lower(), "c")


def _tool(name: str) -> str:
    """A compiler under the name by which people know it, if the machine has that."""
    names = {"cc": ("gcc", "cc", "clang"), "c++": ("g++", "c++", "clang++")}.get(name, (name,))
    if found := next(filter(shutil.which, names), None):
        return found
    raise FastsearchError(f"{names[0]} is not installed, or not on the PATH")


def _argument(path: Path) -> str:
    """A student's file name must not pass for an option."""
    return f"./{path}"


def _nearness(one: Path, other: Path) -> int:
    return len(Path(os.path.commonpath([one.parent, other.parent])).parts)


def _beside(other: Path, path: Path, code: str) -> bool:
    """Whether `code` names the class of `other`, though a nearer file may declare one too."""
    named = re.search(
        rf"\bimport\s+[\w.]*\b{re.escape(other.parent.name)}\.{re.escape(other.stem)}\s*;", code
    )
    return bool(named) and other.parent != path.parent


def _reached(start: Path, uses: dict[Path, set[Path]]) -> list[Path]:
    found = [start]
    for path in found:
        found += sorted(uses[path].difference(found))
    return found


def _top_level(code: str) -> str:
    """`code`, blank wherever it is between braces."""
    depth, pieces = 0, []
    for piece in re.split(r"([{}])", code):
        depth += (piece == "{") - (piece == "}")
        pieces.append(" " * len(piece) if depth > 0 else piece)
    return "".join(pieces)


def _main_class(code: str) -> str | None:
    main = _JAVA_MAIN.search(code)
    names = re.findall(_JAVA_TYPE, _top_level(code)[: main.start() if main else 0])
    return names[-1] if names else None


def _parsed(path: Path, code: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code, str(path))
    except SyntaxError as error:
        raise FastsearchError(
            f"python failed: {path}:{error.lineno}: SyntaxError: {error.msg}"
        ) from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise FastsearchError(f"python failed: {path}: {error!r}") from None


def _imports(path: Path, code: dict[Path, str]) -> set[Path]:
    lines = re.findall(r"^[ \t]*(?:from|import)\s.*", code[path], re.MULTILINE)
    words = set(re.findall(r"\w+", " ".join(lines)))
    return {other for other in code if other.stem in words and other != path}


def _scripts(code: dict[Path, str]) -> list[Path]:
    """The files that do something when run. One that another of them imports is its helper."""
    found = [path for path in code if _acts(path, code[path])]
    uses = {path: _imports(path, code) for path in code}
    reach = {path: _reached(path, uses) for path in found}
    scripts = [p for p in found if not any(p in reach[q] and q not in reach[p] for q in found)]
    return [p for p in scripts if any(_READS.search(code[q]) for q in reach[p])] or scripts


def _acts(path: Path, code: str) -> bool:
    with suppress(FastsearchError):  # a file with a syntax error may well be the program
        return any(
            isinstance(node, ast.While | ast.For | ast.Try | ast.With)
            or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call))
            or (isinstance(node, ast.If) and "TYPE_CHECKING" not in ast.dump(node.test))
            or (
                isinstance(node, ast.Assign)
                and node is body[-1]
                and isinstance(node.value, ast.Call)
            )
            for body in [_parsed(path, code).body]
            for node in body
        )
    return True
