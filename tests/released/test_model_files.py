"""The models' one file format, and the three that came before it."""

import struct
import zlib
from pathlib import Path

import pytest

from fastsearch import FastsearchError, Rules
from fastsearch.engine.runtime.attack_model import ATTACK_FILE
from fastsearch.engine.runtime.cost_model import cost_file
from fastsearch.engine.runtime.model_file import ATTACKS, COSTS, NETWORK, format_model, read_model
from fastsearch.engine.runtime.network import NETWORK_FILE

HERE = Path(__file__).parent
RELEASED = {
    NETWORK: HERE / "v1" / "network.bin",
    COSTS: HERE / "v2" / "costs.bin",
    ATTACKS: HERE / "v3" / "attacks.bin",
}
SHIPPED = [(NETWORK, NETWORK_FILE), (ATTACKS, ATTACK_FILE)] + [
    (COSTS, cost_file(Rules(8, 8, k, diagonals))) for k in (3, 4, 5) for diagonals in (False, True)
]


def body(kind):
    return RELEASED[kind].read_bytes().partition(b"\n")[2]


def test_a_network_of_version_1_keeps_every_weight():
    dense = read_model(NETWORK, RELEASED[NETWORK]).dense
    assert struct.unpack("<25760f", dense) == struct.unpack("<25760e", body(NETWORK))


@pytest.mark.parametrize(("kind", "unpack"), [(COSTS, zlib.decompress), (ATTACKS, bytes)])
def test_a_provers_model_of_version_1_keeps_every_weight(kind, unpack):
    keys, dense, shapes = read_model(kind, RELEASED[kind])
    assert struct.pack(f"<{1 + len(keys)}I", len(keys), *keys) + dense + shapes == unpack(
        body(kind)
    )


@pytest.mark.parametrize(("kind", "file"), [*RELEASED.items(), *SHIPPED])
def test_weights_survive_saving(kind, file, tmp_path):
    weights, saved = read_model(kind, file), tmp_path / "model.bin"
    saved.write_bytes(format_model(kind, weights))
    assert read_model(kind, saved) == weights


@pytest.mark.parametrize(("kind", "file"), [*RELEASED.items(), *SHIPPED[:3]])
def test_a_damaged_or_foreign_file_is_refused(kind, file, tmp_path):
    stored, copy = file.read_bytes(), tmp_path / "model.bin"
    first, _, rest = stored.partition(b"\n")
    foreign = RELEASED[ATTACKS if kind is COSTS else COSTS].read_bytes()
    for damaged in b"", stored[:-2], stored[:30], rest, first[:-1] + b"3\n" + rest, foreign:
        copy.write_bytes(damaged)
        with pytest.raises(FastsearchError, match=r"model\.bin: "):
            read_model(kind, copy)
