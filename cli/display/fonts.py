"""Fonts for names in any script."""

from functools import cache

from matplotlib.font_manager import FontEntry, fontManager, get_font
from noto_cjk_sans_jp_regular import FONT_PATH  # type: ignore[import-untyped]

_OURS = "DejaVu Sans", "Noto Sans CJK JP"


def font_families(text: str) -> list[str]:
    """For matplotlib, which takes each character from the first that has it."""
    return list(dict.fromkeys([_OURS[0], *filter(None, map(family_with, text))]))


@cache
def family_with(character: str) -> str | None:
    having = (font for font in _fonts() if get_font(font.fname).get_char_index(ord(character)))
    return next((font.name for font in having), None)


@cache
def _fonts() -> list[FontEntry]:
    """Those that come with the program, then this computer's. "Last Resort" draws only boxes."""
    fontManager.addfont(str(FONT_PATH))
    plain = [font for font in fontManager.ttflist if (font.style, font.weight) == ("normal", 400)]
    usable = [font for font in plain if "Resort" not in font.name]
    return sorted(usable, key=lambda font: (font.name not in _OURS, font.name))
