"""The one file format of the network, the cost models and the attack model.

A file is the line `fastsearch KIND 2` and then, compressed with zlib and little-endian: the number
of line keys and the keys, 32 bits each; the dense weights as 32-bit floats; and the vectors of each
shape of line as signed bytes. The weights are in the order of that kind's module in `kernel/abi`.
"""

import struct
import zlib
from pathlib import Path
from typing import NamedTuple

from ...core.errors import FastsearchError, blame
from ..kernel.abi import attack_words, cost_words, network_words

DATA_FOLDER = Path(__file__).parents[1] / "data"
VERSION = 2


class Weights(NamedTuple):
    """`keys` has two for each shape of line: its own, and its reverse's. The network has none."""

    keys: tuple[int, ...]
    dense: bytes
    shapes: bytes


class ModelKind(NamedTuple):
    name: str
    dense_bytes: int
    shape_bytes: int = 0  # for each shape
    keyless_shapes: int = 0  # these come first


NETWORK = ModelKind("network", network_words.WEIGHT_VECTORS * network_words.VECTOR_BYTES)
COSTS = ModelKind(
    "costs",
    dense_bytes=cost_words.DENSE_VECTORS * 4 * cost_words.CHANNELS,
    shape_bytes=8 * 2 * cost_words.CHANNELS,
    keyless_shapes=1,  # the dead line
)
ATTACKS = ModelKind(
    "attacks",
    dense_bytes=attack_words.DENSE_VECTORS * network_words.VECTOR_BYTES,
    shape_bytes=8 * network_words.CHANNELS,
)


def format_model(kind: ModelKind, weights: Weights) -> bytes:
    keys = struct.pack(f"<{1 + len(weights.keys)}I", len(weights.keys), *weights.keys)
    return _first_line(kind, VERSION) + zlib.compress(keys + weights.dense + weights.shapes)


def read_model(kind: ModelKind, file: Path) -> Weights:
    with blame(str(file)):
        try:
            return _parse(kind, _contents(kind, file.read_bytes()))
        except (zlib.error, struct.error):
            raise FastsearchError("the file is damaged") from None


def _first_line(kind: ModelKind, version: int) -> bytes:
    return f"fastsearch {kind.name} {version}\n".encode()


def _contents(kind: ModelKind, stored: bytes) -> bytes:
    """What follows the first line, uncompressed and laid out as in the present version."""
    body = stored.partition(b"\n")[2]
    if stored.startswith(_first_line(kind, VERSION)):
        return zlib.decompress(body)
    if not stored.startswith(_first_line(kind, 1)):
        raise FastsearchError(f"this is no {kind.name} file of version 1 to {VERSION}")
    if kind is NETWORK:  # it held only 16-bit floats
        count = kind.dense_bytes // 4
        return struct.pack(f"<I{count}f", 0, *struct.unpack(f"<{count}e", body))
    return zlib.decompress(body) if kind is COSTS else body


def _parse(kind: ModelKind, contents: bytes) -> Weights:
    (count,) = struct.unpack_from("<I", contents)
    dense = 4 + 4 * count
    shapes = dense + kind.dense_bytes
    if len(contents) != shapes + (kind.keyless_shapes + count // 2) * kind.shape_bytes:
        raise FastsearchError("its weights do not fit this version's model")
    keys = struct.unpack_from(f"<{count}I", contents, 4)
    return Weights(keys, contents[dense:shapes], contents[shapes:])
