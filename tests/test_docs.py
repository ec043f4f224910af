"""The manual's examples run: every Python block, and every `$ fastsearch` line of a console block.

What stands under a command must be its output, with `...` for anything.
The blocks of a page run in order, in one scratch folder. A block fenced as, say,
`toml title="league.toml"` is saved there under that name.
"""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
EXAMPLE = re.compile(r"^```python$|^\$ .*fastsearch", re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
SHELL = "set -e -o pipefail; "
PATH = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
EXPECTED = re.compile(r"^print\(.*\)  # (.*)", re.MULTILINE)


def is_shown(printed, shown):
    printed, shown = (" ".join(text.split()) for text in (printed, shown))
    return re.fullmatch(".*".join(re.escape(part.strip()) for part in shown.split("...")), printed)


def read(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(read(page))], ids=lambda page: page.name
)
def test_examples(page, tmp_path):
    def run(*command):
        done = subprocess.run(
            command,
            input="",
            capture_output=True,
            text=True,
            cwd=tmp_path,
            env=os.environ | {"PATH": PATH},
            timeout=300,
        )
        assert done.returncode == 0, f"{command[-1]}\n{done.stderr}"
        return done.stdout

    for language, title, text in BLOCK.findall(read(page)):
        if title:
            (tmp_path / title).write_text(text, encoding="utf-8")
        elif language == "python":
            (tmp_path / "example.py").write_text(text, encoding="utf-8")
            printed = run(sys.executable, "example.py").splitlines()
            assert [line for line in EXPECTED.findall(text) if line not in printed] == []
        elif language == "console":
            if os.name != "posix":
                pytest.skip("the commands are for a POSIX shell")
            for command, shown in COMMAND.findall(text):
                printed = run("bash", "-c", SHELL + command)
                assert not shown or is_shown(printed, shown), f"{command}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", BLOCK.sub("", read(page)))
    assert [target for target in targets if not (page.parent / target).exists()] == []
