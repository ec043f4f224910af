import shlex
from pathlib import Path

import pytest

from fastsearch.classroom.building import SourceTree, entry_points, java
from tests.classroom.exports import needs, outputs, write, zipped

pytestmark = pytest.mark.posix


@needs("javac")
def test_java_is_built_from_the_source_that_it_uses(collect):
    main = "public static void main(String[] a) { System.out.println(%s); }"
    collect(
        {
            "ann/edu/Go.java": f"\ufeffpackage edu; class A {{}} class Go {{ {main % 'B.N'} }}",
            "ann/edu/Parts.java": b"package edu; // caf\xe9\nclass B { static int N = 7; }",
            "ann/test/GoTest.java": f"import org.junit.*; class GoTest {{ {main % 0} }}",
            "ann/old/B.java": "class B { // static void main(String[] a)\n broken }",
            "ann/bin/edu/Go.class": "stale",
            "ann/stale.jar": zipped({"META-INF/MANIFEST.MF": "Main-Class: Old\n"}),
            "bo.java": f"public class Main {{ static class In {{}} {main % 8} }}",
        }
    )
    compiled = Path("class.programs/bo/fastsearch-build/Main.class").read_bytes()
    jar = zipped({"META-INF/MANIFEST.MF": "Main-Class: Main\n", "Main.class": compiled})
    collect({"cy.jar": jar})
    assert outputs() == {"ann": "7", "bo": "8", "cy": "8"}


@needs("g++")
def test_c_and_cpp_are_built_or_the_compilers_reason_is_given(collect):
    said = collect(
        {
            "ann/src/main.cpp": '#include "n.h"\n#include "say.cpp"\nint main() { say(n()); }',
            "ann/src/say.cpp": '#include <stdio.h>\nint say(int n) { printf("%d", n); }',
            "ann/lib/n.cpp": "int n() { return 5; }".encode("utf-16"),
            "ann/include/n.h": "int n();",
            "ann/a.out": "stale",
            "ann/test_n.cpp": "#include <no/such/framework.h>",
            "bo.c": '#include <stdio.h>\nint\nmain(void)\n{ int new = 6; printf("%d", new); }',
            "cy/main.c": "int main() {\n return missing; }",
        }
    )
    assert outputs() == {"ann": "5", "bo": "6"}
    assert "cy: gcc failed: main.c:2" in said and "missing" in said


@pytest.mark.parametrize(
    ("files", "entries"),
    [
        ({"a.py": "import b\nb.go()", "b.py": "if __name__ == '__main__': input()"}, "a.py"),
        ({"Game.java": "void main(String[] a) System.in", "plot.py": "show()"}, "Game.java"),
        ({"Contest.java": "void main(String[] a)", "TestIt.java": "void main()"}, "Contest.java"),
        ({"a.c": "int main() {}", "b.c": '/* int main() {} */ char *s = "\\nmain() {";'}, "a.c"),
        ({"a/Go.java": "void main(String... a)", "b/go.cpp": "int main() {"}, "a/Go.java b/go.cpp"),
    ],
)
def test_entry_points(tmp_path, files, entries):
    write(files, tmp_path)
    assert shlex.join(map(str, entry_points(SourceTree.read(tmp_path)))) == entries


@needs("g++")
def test_cpp_from_windows_and_with_leftovers_is_built_within_walls(collect, tmp_path):
    write({"key.h": "#error the teacher's secret"}, "private")
    main = 'extern "C" int printf(const char *, ...); int main() { printf("%d", n()); }'
    said = collect(
        {
            "ann/src/main.cpp": f'#include "..\\Lib\\N.H"\n{main}',
            "ann/lib/n.h": "int n();",
            "ann/lib/n.cpp": "int m(); int n() { return m(); }",
            "ann/lib/m.cpp": "int m() { return 5; }",
            "ann/lib/n copy.cpp": "int n() { return 0; }",
            "ann/lib/old.cpp": "int gone(); int old() { return gone(); }",
            "bo/main.c": f'#include "{tmp_path}/private/key.h"\nint main() {{}}',
            "cy/main.c": "int n(); int main() { return n(); }",
            "cy/part.c": "int n() { return missing; }",
        }
    )
    assert outputs() == {"ann": "5"}
    assert "bo: gcc failed" in said and "secret" not in said
    assert "cy: gcc failed: part.c:1" in said


READ = "print(open({!r}).read())"
LAYOUTS = {
    "data beside it": {"code/main.py": READ.format("w.txt"), "code/w.txt": "ok", "report.txt": ""},
    "data above it": {"src/main.py": READ.format("data/w.txt"), "data/w.txt": "ok"},
    "data by its folder": {"src/main.py": READ.format("src/w.txt"), "src/w.txt": "ok"},
    "data as on Windows": {"main.py": READ.format("Data\\W.txt"), "data/w.txt": "ok"},
    "package": {"p/__main__.py": "from .a import A\nprint(A)", "p/a.py": "A = 'ok'"},
    "deep package": {
        **{"src/p/__init__.py": "", "src/p/ui/__init__.py": "", "src/p/a.py": "A = 'ok'"},
        **{"src/p/ui/go.py": "from ..a import A\nprint(A)", "setup.py": "setup()"},
    },
    "absolute imports": {"src/go.py": "from src.a import A\nprint(A)", "src/a.py": "A = 'ok'"},
    "both kinds": {
        **{"app/go.py": "import a, lib.b\nprint(a.A + lib.b.B)"},
        **{"app/a.py": "A = 'o'", "lib/b.py": "B = 'k'"},
    },
    "package and data": {
        **{"p/go.py": "from . import a\n" + READ.format("w.txt"), "p/a.py": "", "p/w.txt": "ok"}
    },
}


def test_a_python_program_is_started_as_its_author_did(collect):
    collect({f"{k}.zip": zipped({f"P3/{n}": t for n, t in v.items()}) for k, v in LAYOUTS.items()})
    assert outputs() == dict.fromkeys(LAYOUTS, "ok")


@pytest.mark.parametrize(
    ("code", "types", "stem"),
    [
        ("public record Cell(int r) {} void main() {}", [], "Game"),
        ("record Cell(int r) {} public class Go { enum E {} void main() {} }", ["Go"], "Go"),
        ("class A { static class B { static void main(String[] a) {} } }", ["A", "B"], "Game"),
        ("class A { class B { void main() {} } void main(String[] a) {} }", ["A"], "Game"),
    ],
)
def test_the_main_class_of_java_is_the_one_around_main(code, types, stem):
    assert (java._types_around_main(code), java.required_stem(code, "Game")) == (types, stem)
