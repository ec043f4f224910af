import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import pytest

from fastsearch.system.store import Store, StoreError


@dataclass
class Counts:
    counts: dict[str, int] = field(default_factory=dict)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "new/s.json", "counts", Counts, [lambda old: {"counts": old["tally"]}])


def test_edits_at_the_same_time_all_stand(store):
    def add(name):
        with store.edit() as content:
            content.counts[name] = 1

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, "abcdefgh"))
    assert store.read() == Counts(dict.fromkeys("abcdefgh", 1))


def test_an_edit_that_fails_is_not_saved(store):
    with pytest.raises(KeyError), store.edit() as content:
        content.counts["a"] = 1
        content.counts["b"] += 1
    assert store.read() == Counts()


def test_an_older_version_is_upgraded(store):
    store.path.parent.mkdir()
    store.path.write_text('{"version": 1, "tally": {"a": 1}}')
    with store.edit() as content:
        content.counts["a"] += 1
    assert json.loads(store.path.read_text()) == {
        "format": "counts",
        "version": 2,
        "counts": {"a": 2},
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"version": 3}', "version 3"),
        ('{"format": "other", "version": 1}', "not a counts file"),
        ('{"version": 2, "counts": 5}', "damaged"),
        ('{"version": 1}', "damaged"),
        ("[", "damaged"),
    ],
)
def test_what_cannot_be_read_is_named_and_replaced_only_on_request(store, text, cause):
    store.path.parent.mkdir()
    store.path.write_text(text)
    with pytest.raises(StoreError, match=cause), store.edit():
        pass
    assert store.path.read_text() == text
    with store.edit(afresh=True):
        pass
    assert store.read() == Counts()
