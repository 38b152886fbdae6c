"""Fonts that can write the users' names, and lines broken to fit a box."""

from collections.abc import Iterator

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path

BASE = "DejaVu Sans"  # comes with matplotlib, and is wider than any font that a viewer puts in its place


def families(text: str) -> list[str]:
    """The base font, then installed fonts for the characters that it lacks."""
    chosen = [BASE]
    missing = _lacking(get_font(findfont(BASE)), set(text))
    upright = {font.name for font in fontManager.ttflist if font.style == "normal" and font.weight == 400}
    for name in sorted(upright, key=lambda name: ("Sans" not in name, len(name), name)):
        if not missing:
            break
        if "Last Resort" in name or "Emoji" in name:  # placeholders and bitmaps
            continue
        left = _lacking(get_font(findfont(FontProperties(family=[name]))), missing)
        if left != missing:
            chosen.append(name)
        missing = left
    return chosen


def _lacking(font: FT2Font, characters: set[str]) -> set[str]:
    return {character for character in characters if not font.get_char_index(ord(character))}


def wrap(text: str, font: FontProperties, width: float) -> list[str]:
    """Lines no wider than `width` points."""

    def fits(line: str) -> bool:
        return bool(text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] <= width)

    def pieces() -> Iterator[str]:
        for word in text.split(" "):
            yield " "
            yield from [word] if fits(word) else word  # a long file name, or a script without spaces

    lines = [""]
    for piece in pieces():
        if piece == " " or fits((lines[-1] + piece).strip(" ")):
            lines[-1] += piece
        else:
            lines.append(piece)
    return [line.strip(" ") for line in lines]
