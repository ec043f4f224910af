"""Labelled positions, and the `.npz` file that holds them."""

import os
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..core.errors import FastsearchError
from ..core.rules import Rules
from ..system.outputs import OutputKind
from ..system.textfile import replacing
from .planes import Array

FORMAT = "fastsearch dataset 1"
DATASET = OutputKind(
    "a dataset of fastsearch", rb"PK.{28}format\.npy.{0,200}f\0\0\0a\0\0\0s\0\0\0t"
)
_MOST_BYTES = 16 << 30


@dataclass(frozen=True, eq=False)
class Dataset:
    """Positions whose every move is proven, with values for the side to move.

    `planes` is (N, 2, rows, columns), the mover's stones first. `move_values` is (N, rows,
    columns): 1, 0 or -1, and NaN on a stone. `undecided` holds the planes of those left out.
    """

    rules: Rules
    planes: Array
    move_values: Array
    undecided: Array

    @property
    def values(self) -> Array:
        """Of shape (N,): the value of each position's best move."""
        return best_values(self.move_values)

    def __len__(self) -> int:
        return len(self.planes)

    def __getitem__(self, rows: slice | Array) -> "Dataset":
        """Some of the positions, as for a split into training and test sets."""
        planes, move_values = self.planes[rows], self.move_values[rows]
        if planes.ndim != 4:
            raise TypeError("a dataset takes a slice or an array of rows; one row is in its planes")
        return replace(self, planes=planes, move_values=move_values)


def best_values(move_values: Array) -> Array:
    values: Array = np.fmax.reduce(move_values, axis=(1, 2))
    return values


def load_dataset(path: str | os.PathLike[str]) -> Dataset:
    """Read a file of `fastsearch dataset`. It never runs code from the file."""
    try:
        with zipfile.ZipFile(os.path.expanduser(path)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise ValueError(f"it unpacks to over {_MOST_BYTES >> 30} GB")

            def read(name: str) -> Array:
                with archive.open(f"{name}.npy") as member:
                    return np.lib.format.read_array(member)

            if (found := str(read("format"))) != FORMAT:
                raise ValueError(f"its format is {found!r:.40}, and this version reads {FORMAT!r}")
            rules = Rules.parse(str(read("rules")))
            data = Dataset(rules, read("planes"), read("move_values"), read("undecided"))
        grid = len(data), rules.rows, rules.columns
        if data.move_values.shape != grid or data.planes.shape != (grid[0], 2, *grid[1:]):
            raise ValueError(f"its arrays do not fit one another and the rules {rules}")
        if (np.isnan(data.move_values) != data.planes.any(axis=1)).any():
            raise ValueError("its labels do not fit its positions")
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise FastsearchError(
            f"{path} is damaged, or is not a dataset of fastsearch: {error.args[0]}"
        ) from None
    return data


def write_arrays(
    path: Path, texts: Mapping[str, str], arrays: Mapping[str, tuple[int, Iterable[Array]]]
) -> None:
    """Write what `numpy.load` reads. An array is its length and its pieces, so it is never held
    whole. The same content gives the same bytes."""
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in {"format": FORMAT, **texts}.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:  # not compressed
                np.lib.format.write_array(member, np.array(text, "<U"))
        for name, (length, pieces) in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                for number, piece in enumerate(pieces):
                    if not number:
                        shape = length, *piece.shape[1:]
                        header = {"descr": piece.dtype.str, "fortran_order": False, "shape": shape}
                        np.lib.format.write_array_header_1_0(member, header)
                    member.write(piece.tobytes())
