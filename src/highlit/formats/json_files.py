"""JSON Lines and JSON, in and out."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

from highlit.errors import InputError
from highlit.formats import doccano, label_studio, limits, prodigy
from highlit.formats.files import File
from highlit.formats.flat import as_row
from highlit.formats.table import PlacedError, Row, Rows, Table
from highlit.formats.values import as_text, shown, to_json
from highlit.records import Result

Shape = Callable[[Result, bool], Row]

_SIGNS_OF_TOOLS = frozenset(("data", "answer", "record_id"))
_LONG_LINE = 8192
_DECODER = json.JSONDecoder(strict=False)  # people leave tabs and line breaks in strings
_VALUE = re.compile(r"[^\s\ufeff\x1a]")
_ONE_OBJECT_A_LINE = re.compile(r'\s*\{\s*".*\}[ \t]*\n\s*\{')
_START = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*"[^"]*"\s*[,\]]')
# Python's JSON leaves these raw, and some readers break lines at them.
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")


def recognises_lines(file: File) -> bool:
    if file.suffix in (".jsonl", ".ndjson"):
        return not re.match(r"\s*(\[|\{[ \t]*\n)", file.head)
    return bool(_ONE_OBJECT_A_LINE.match(file.head))


def recognises(file: File) -> bool:
    return file.suffix in (".json", ".jsonl", ".ndjson") or bool(_START.match(file.head))


def read_lines(file: File) -> Iterator[Table]:
    yield Table(_lines(file))


def read(file: File) -> Iterator[Table]:
    text = file.text()
    file.check_unpacked(_weight(text))
    items = enumerate(_items(text), 1)
    yield Table(file.metered((number, _row(item, number, "record")) for number, item in items), "record")


def write_lines(results: Iterable[Result], stream: IO[bytes], multilabel: bool, row: Shape = as_row) -> None:
    stream.writelines(_encoded(row(result, multilabel)) + b"\n" for result in results)


def write(results: Iterable[Result], stream: IO[bytes], multilabel: bool, row: Shape = as_row) -> None:
    stream.write(b"[")
    for number, result in enumerate(results):
        stream.write((b",\n" if number else b"\n") + _encoded(row(result, multilabel)))
    stream.write(b"\n]\n")


def _encoded(row: Row) -> bytes:
    line = to_json(row)
    if "\u2028" in line or "\u2029" in line or "\x85" in line:
        line = _LINE_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
    return line.encode()


def _weight(text: str) -> int:
    """Once parsed, the three characters of "[]," take 64 bytes."""
    return len(text) + limits.CELL_BYTES * sum(map(text.count, ",[{"))


def _lines(file: File) -> Rows:
    weight = 0
    for number, line in enumerate(file.lines(), 1):
        if len(line) > _LONG_LINE:
            file.check_unpacked(weight := weight + _weight(line))
        if line := line.strip("\ufeff\x1a \t\r\n"):
            item, end = _parsed(line, 0, number)
            if end < len(line):
                raise PlacedError.at(number, f"this is not valid JSON (Extra data at column {end + 1}).")
            yield number, _row(item, number, "line")


def _parsed(text: str, start: int, line: int) -> tuple[Any, int]:
    """The value that starts there, and where it ends."""
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})."
        raise PlacedError.at(line + error.lineno - 1, cause) from None
    except RecursionError:
        raise PlacedError.at(line, f"over the limit of {limits.MAX_NESTING} levels of nesting.") from None
    except ValueError:
        raise PlacedError.at(line, "a number has too many digits.") from None


def _items(text: str) -> Iterable[Any]:
    """The records of a whole file: a list, a list inside an object, or the columns of a data frame."""
    values, position = [], 0
    while start := _VALUE.search(text, position):
        value, position = _parsed(text, start.start(), 1)
        values.append(value)
    if len(values) == 1 and isinstance(values[0], dict):
        return _inside(values[0])
    return (item for value in values for item in (value if isinstance(value, list) else [value]))


def _inside(whole: Row) -> Iterable[Any]:
    if any(isinstance(whole.get(name), str) for name in ("text", "abstract")) or label_studio.is_task(whole):
        return [whole]
    lists = [one for one in whole.values() if one and isinstance(one, list) and isinstance(one[0], dict)]
    if len(lists) > 1:
        raise InputError("it holds several lists of records. Save each as a file of its own.")
    return lists[0] if lists else by_row(whole)


def by_row(columns: Row) -> Iterable[Row]:
    """The rows of a mapping from names to equally long columns; any other mapping is one row."""
    if not all(isinstance(column, list | dict) for column in columns.values()):
        return [columns]
    cells = [list(column.values()) if isinstance(column, dict) else column for column in columns.values()]
    if len(set(map(len, cells))) > 1:
        raise InputError("its columns differ in length.")
    return (dict(zip(columns, row, strict=True)) for row in zip(*cells, strict=True))


def _row(item: Any, number: int, unit: str) -> Row:
    if isinstance(item, str):
        return {"text": item}
    if not isinstance(item, dict):
        raise PlacedError.at(number, f"a record is an object with a text, not {shown(item)}.", unit)
    if not _SIGNS_OF_TOOLS.isdisjoint(item):
        item = doccano.flattened(prodigy.flattened(label_studio.flattened(item)))
    return item if "".join(item).isascii() else {as_text(name): value for name, value in item.items()}
