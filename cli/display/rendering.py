"""Turns a drawing into pixels, and into a picture file."""

import io
import struct
import zlib
from importlib.util import find_spec
from pathlib import Path

from fastsearch.core.drawing import Drawing, text
from fastsearch.core.errors import quoted
from fastsearch.system.textfile import write_atomically

from ..arguments import IMAGE, IMAGE_MARK, notify

_ZOOM = 2  # pixels of a PNG file for each of the drawing's
_PNG_HEADER_BYTES = 33
# The font that comes with ReportLab, so that a computer without fonts still draws Latin text.
_FAMILY = "Bitstream Vera Sans"
_OUR_SYMBOLS = str.maketrans("", "", "\u2264\u2248")  # it has these too
_IN_NO_FONT = "\U0010fffd"


def save_picture(drawing: Drawing, path: Path) -> None:
    """Write a PNG or an SVG file, as the suffix says, with the mark by which it can be replaced."""
    drawing = drawing.padded(14)
    content: str | bytes
    if path.suffix.lower() == ".svg":
        content = f"<!-- {IMAGE_MARK} -->\n{drawing.svg()}\n"
    else:
        content = _marked(png(drawing, _ZOOM))
        if problem := missing_font(drawing.elements):
            notify(f"the picture shows a box, as {problem}")
    write_atomically(IMAGE.check(path), content)


def png(drawing: Drawing, zoom: float) -> bytes:
    """What our font lacks is taken from the computer's fonts, or from the extra `cjk`."""
    import resvg_py

    is_plain = drawing.elements.translate(_OUR_SYMBOLS).isascii()
    reportlab = Path(_package_folders("reportlab")[0])
    return resvg_py.svg_to_bytes(
        svg_string=drawing.svg(),
        background="white",
        zoom=zoom,
        sans_serif_family=_FAMILY,
        font_files=[str(reportlab / "fonts" / name) for name in ("Vera.ttf", "VeraBd.ttf")],
        font_dirs=[] if is_plain else _package_folders("noto_cjk_sans_jp_regular"),
        skip_system_fonts=is_plain,  # listing them can take longer than drawing
    )


def missing_font(words: str) -> str | None:
    """Says which of the characters no font has, if any, and what to do about it.

    The renderer does not report such a character, but draws the same box for each.
    """
    unusual = {c for c in words.translate(_OUR_SYMBOLS) if not c.isascii()}
    characters = sorted(filter(str.isprintable, unusual))
    if not characters:
        return None
    from PIL import Image

    size, samples = 48, [_IN_NO_FONT, *characters]
    elements = (text("caption", 12, size * row + 30, c) for row, c in enumerate(samples))
    strip = png(Drawing(size, size * len(samples), "".join(elements)), zoom=1)
    with Image.open(io.BytesIO(strip)) as image:
        box, *shapes = (
            image.crop((0, size * row, size, size * (row + 1))).tobytes()
            for row in range(len(samples))
        )
    if box not in shapes:
        return None
    return (
        f"no font on this computer has the character {quoted(characters[shapes.index(box)])}: "
        "install one that does. For Chinese, Japanese and Korean, the extra cjk has one"
    )


def _package_folders(name: str) -> list[str]:
    """Where a package is installed, found without running it. Empty if it is not."""
    spec = find_spec(name)
    return list(spec.submodule_search_locations or []) if spec else []


def _marked(picture: bytes) -> bytes:
    """The PNG with a text chunk that holds the mark."""
    data = f"Description\0{IMAGE_MARK}".encode()
    chunk = b"tEXt" + data
    framed = struct.pack(">I", len(data)) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return picture[:_PNG_HEADER_BYTES] + framed + picture[_PNG_HEADER_BYTES:]
