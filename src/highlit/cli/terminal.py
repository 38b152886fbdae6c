"""Output. Text reaches the terminal only through here, so no document can act as markup or an escape."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from highlit.records import Progress

_CONTROLS = [*range(0x20), *range(0x7F, 0xA0)]
# One character for one, so that offsets into the text still hold.
_HARMLESS = dict.fromkeys(_CONTROLS, "\N{REPLACEMENT CHARACTER}") | {9: " ", 10: "\n", 13: " "}


def one_line(text: str) -> str:
    return " ".join(text.split()).translate(_HARMLESS)


def say(text: str = "", style: str = "", marks: Iterable[tuple[str, int, int]] = ()) -> None:
    """Print text, with a style for all of it and a (style, start, end) for each marked stretch."""
    from rich.console import Console
    from rich.text import Text

    styled = Text(text.translate(_HARMLESS), style)
    for mark in marks:
        styled.stylize(*mark)
    console = Console()
    console.print(styled, soft_wrap=not console.is_terminal)


def warn(message: str) -> None:
    print(one_line(message), file=sys.stderr)


def emit(data: Any) -> None:
    """Print JSON. It is all ASCII, which survives any code page."""
    print(json.dumps(data, indent=2, default=_plain))


def table(rows: Iterable[Sequence[Any]], header: Sequence[str] = ()) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    cells = [[Text(_cell(value)) for value in row] for row in rows]
    names = header or [""] * max(map(len, cells), default=0)
    columns = [Column(Text(one_line(name)), overflow="fold") for name in names]
    grid = Table(*columns, box=None, show_header=bool(header), pad_edge=False)
    for row in cells:
        grid.add_row(*row)
    console = Console(width=None if sys.stdout.isatty() else 10_000)  # lines stay whole for grep
    with console.capture() as drawn:
        console.print(grid)
    for line in drawn.get().splitlines():
        print(line.rstrip())


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal. It is gone when the work ends."""
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn(one_line(title).replace("{", "{{").replace("}", "}}"), markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    )
    with bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)


def _plain(value: Any) -> Any:
    return dict(value) if isinstance(value, Mapping) else asdict(value)


def _cell(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.3g}" if abs(value) < 100 else f"{value:,.0f}"
        case Mapping():
            return ", ".join(f"{_cell(key)}: {_cell(item)}" for key, item in value.items())
        case list() | tuple():
            return ", ".join(map(_cell, value))
    return one_line(str(value))
