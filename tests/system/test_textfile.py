import io

import pytest

from fastsearch import FastsearchError
from fastsearch.system.textfile import read_text, stream_lines, write_atomically


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_encodings_and_line_ends(tmp_path, encoding):
    (tmp_path / "file").write_bytes("Zoë\r\ne5\rd5\n".encode(encoding))
    assert read_text(tmp_path / "file") == "Zoë\ne5\nd5\n"


@pytest.mark.posix
def test_an_endless_file_is_refused():
    with pytest.raises(FastsearchError, match="the limit is 1,000,000 bytes"):
        read_text("/dev/zero")


def test_a_binary_file_is_refused(tmp_path):
    (tmp_path / "file").write_bytes(b"PK\3\4\x14\0\0\0")
    with pytest.raises(FastsearchError, match="not a text file"):
        read_text(tmp_path / "file")


@pytest.mark.posix
def test_writing_keeps_a_link_and_the_mode(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(mode=0o600)
    link.symlink_to(file)
    write_atomically(link, "new")
    assert link.is_symlink()
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_failure_names_the_file_that_was_asked_for(tmp_path):
    with pytest.raises(FileNotFoundError) as error:
        write_atomically(tmp_path / "no" / "file", b"")
    assert error.value.filename == str(tmp_path / "no" / "file")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "text", ["", "é", "e5", "Zoë", "e5\xa0d5", "½-½ \u201cJosé\u201d", "° e5 €"]
)
def test_short_files_are_not_mistaken(tmp_path, encoding, text):
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "file") == text


@pytest.mark.parametrize(
    ("text", "encoding"), [("Łukasz", "cp1250"), ("Zoë", "cp1252"), ("Иван", "cp1251")]
)
def test_a_code_page_is_refused_and_not_guessed(tmp_path, text, encoding):
    (tmp_path / "file").write_bytes(text.encode(encoding))
    with pytest.raises(FastsearchError, match="file is not Unicode text: save it as UTF-8"):
        read_text(tmp_path / "file")
    with pytest.raises(FastsearchError, match="save it as UTF-8"):
        stream(text.encode(encoding))


def stream(data):
    return list(stream_lines(io.BufferedReader(io.BytesIO(data))))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_stream_is_read_like_a_file(encoding):
    assert stream("e5\xa0d5\r\nZoë\r-".encode(encoding)) == ["e5\xa0d5\n", "Zoë\n", "-"]


@pytest.mark.parametrize(("data", "cause"), [(b"e5 " * 50_000, "at most"), (b"\0" * 8, "not text")])
def test_a_stream_of_something_else_is_refused(data, cause):
    with pytest.raises(FastsearchError, match=cause):
        stream(data)
