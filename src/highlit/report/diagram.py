"""The PRISMA 2020 flow diagram, drawn. Lengths are in points, from the top left."""

import io
import threading
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, Literal

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import FancyArrow, FancyBboxPatch, Rectangle

from highlit.report.boxes import HEADING, Line, footnotes, steps
from highlit.report.counts import Flow
from highlit.report.lettering import BASE, families, wrap

MARGIN, PADDING, GAP, INDENT = 14, 8, 26, 7
SIZE, LEADING, NOTE_SIZE, NOTE_LEADING = 9, 13, 7, 10
BAND, BOX = 22, 228
MAIN = MARGIN + BAND + 14
SIDE = MAIN + BOX + 36
WIDTH = SIDE + BOX + MARGIN
_LOWEST_BOX = 56  # leaves room for the name of its phase

_SETTINGS = threading.Lock()  # matplotlib's settings are global, and the app draws in several threads


@dataclass(frozen=True, slots=True)
class _Row:
    phase: str
    top: float
    height: float
    main: list[Line]
    side: list[Line]


def draw(flow: Flow, format: Literal["svg", "pdf"]) -> bytes:
    """The same counts give the same bytes. An SVG's text stays text, so that it can be edited."""
    with _SETTINGS, matplotlib.style.context("default"):
        fonts = families(" ".join(line.text for step in steps(flow) for line in step.main + step.side))
        # Journals ask for TrueType, but fonts for other scripts often have no TrueType outlines.
        matplotlib.rcParams["pdf.fonttype"] = 42 if fonts == [BASE] else 3
        matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "highlit"})
        about = {"Title": "PRISMA 2020 flow diagram", "Date" if format == "svg" else "CreationDate": None}
        _Page(flow, fonts).figure.savefig(out := io.BytesIO(), format=format, metadata=about)
    return out.getvalue()


class _Page:
    def __init__(self, flow: Flow, fonts: list[str]) -> None:
        self._fonts = [*fonts, "sans-serif"]
        rows = self._rows(flow)
        width = WIDTH - MAIN - MARGIN
        notes = [line for note in footnotes(flow) for line in wrap(note, self._font(NOTE_SIZE), width)]
        foot = rows[-1].top + rows[-1].height + GAP
        height = foot + NOTE_LEADING * len(notes) + MARGIN
        self.figure = Figure(figsize=(WIDTH / 72, height / 72))
        self._axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(height, 0))
        self._axes.set_axis_off()
        self._band(HEADING, MAIN, MARGIN, width, BAND, "#ffc000")
        self._chart(rows)
        for number, note in enumerate(notes):
            self._text(note, MAIN, foot + NOTE_LEADING * number, NOTE_SIZE)

    def _rows(self, flow: Flow) -> list[_Row]:
        rows, top = [], MARGIN + BAND + 14.0
        for step in steps(flow):
            main, side = self._wrapped(step.main), self._wrapped(step.side)
            height = max(LEADING * max(len(main), len(side)) + 2 * PADDING, _LOWEST_BOX)
            rows.append(_Row(step.phase, top, height, main, side))
            top += height + GAP
        return rows

    def _wrapped(self, lines: list[Line]) -> list[Line]:
        return [
            Line(text, line.indent + (number > 0))  # a hanging indent shows where an item goes on
            for line in lines
            for number, text in enumerate(wrap(line.text, self._font(SIZE), BOX - 2 * PADDING - 2 * INDENT))
        ]

    def _chart(self, rows: list[_Row]) -> None:
        for row in rows:
            self._box(row.main, MAIN, row)
            if row.side:
                self._box(row.side, SIDE, row)
                self._arrow(MAIN + BOX, row.top + row.height / 2, SIDE - MAIN - BOX, 0)
        for _, row in pairwise(rows):
            self._arrow(MAIN + BOX / 2, row.top - GAP, 0, GAP)
        for phase, group in groupby(rows, key=lambda row: row.phase):
            own = list(group)
            height = own[-1].top + own[-1].height - own[0].top
            self._band(phase, MARGIN, own[0].top, BAND, height, "#9dc3e6")

    def _box(self, lines: list[Line], left: float, row: _Row) -> None:
        self._axes.add_patch(Rectangle((left, row.top), BOX, row.height, fill=False, linewidth=0.8))
        baseline = row.top + (row.height - LEADING * len(lines)) / 2 + SIZE + 0.5
        for number, line in enumerate(lines):
            self._text(line.text, left + PADDING + INDENT * line.indent, baseline + LEADING * number, SIZE)

    def _band(self, text: str, left: float, top: float, width: float, height: float, colour: str) -> None:
        shape = FancyBboxPatch((left, top), width, height, "round,pad=0,rounding_size=5", fc=colour, lw=0.8)
        self._axes.add_patch(shape)
        style: dict[str, Any] = {"ha": "center", "va": "center", "rotation": 90 if height > width else 0}
        font = FontProperties(family=[BASE, "sans-serif"], size=SIZE, weight="bold")
        self._axes.text(left + width / 2, top + height / 2, text, fontproperties=font, **style)

    def _arrow(self, x: float, y: float, dx: float, dy: float) -> None:
        head: dict[str, Any] = {"head_width": 5, "head_length": 6, "length_includes_head": True}
        self._axes.add_patch(FancyArrow(x, y, dx, dy, width=0.8, color="black", linewidth=0, **head))

    def _text(self, text: str, x: float, baseline: float, size: float) -> None:
        # A leading left-to-right mark keeps a line that starts in Arabic or Hebrew from being mirrored.
        mark = "\u200e" if "\u200e" in text else ""
        self._axes.text(x, baseline, mark + text, fontproperties=self._font(size), parse_math=False)

    def _font(self, size: float) -> FontProperties:
        return FontProperties(family=self._fonts, size=size)
