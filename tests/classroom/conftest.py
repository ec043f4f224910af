import pytest

from fastsearch_cli.main import run
from tests.classroom.exports import write


@pytest.fixture
def collect(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def collect(files=(), source="in", code=0):
        write(dict(files))
        assert run(["collect", source, "--out", "class.toml"]) == code
        return "".join(capsys.readouterr())

    return collect
