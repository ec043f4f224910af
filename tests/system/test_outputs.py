import subprocess
import sys

import pytest

from fastsearch import FastsearchError
from fastsearch.system.outputs import OutputKind
from fastsearch.system.textfile import replacing, write_atomically

BY_PATTERN = OutputKind("a list", rb"list.*end")
BY_FUNCTION = OutputKind("a list", lambda path: path.read_text("ascii").startswith("list"))


@pytest.mark.parametrize("kind", [BY_PATTERN, BY_FUNCTION])
def test_only_a_file_of_its_own_kind_may_be_replaced(tmp_path, kind):
    file = tmp_path / "out"
    assert kind.check(file) == file
    for content in b"", b"list\n\0end":
        file.write_bytes(content)
        assert kind.check(file) == file
    for content in b"my list\nend", b"\xff\xfe":
        file.write_bytes(content)
        with pytest.raises(FastsearchError, match="out exists and is not a list"):
            kind.check(file)


def test_a_place_that_cannot_be_written_is_refused(tmp_path):
    with pytest.raises(FastsearchError, match="is a folder"):
        BY_PATTERN.check(tmp_path)
    with pytest.raises(FastsearchError, match="there is no folder"):
        BY_PATTERN.check(tmp_path / "no" / "out")


def test_the_draft_of_a_killed_writer_goes_and_that_of_a_live_one_stays(tmp_path):
    code = "import os, fastsearch.system.textfile as t\nwith t.replacing('a'): os._exit(0)"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert len(list(tmp_path.iterdir())) == 1
    with replacing(tmp_path / "b"):
        write_atomically(tmp_path / "c", "")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["b", "c"]
