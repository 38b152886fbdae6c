"""JSON Lines and JSON, in and out."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from highlit.errors import InputError
from highlit.formats import doccano, label_studio, limits, prodigy
from highlit.formats.files import File
from highlit.formats.flat import as_row
from highlit.formats.table import PlacedError, Row, Table
from highlit.formats.values import as_text, plain, shown, to_json
from highlit.records import Result

_TOOLS = (label_studio.flattened, prodigy.flattened, doccano.flattened)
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
    lines = ((number, line.strip("\ufeff\x1a \t\r\n")) for number, line in enumerate(file.lines(), 1))
    yield Table(_rows(((number, _parsed(line, number)) for number, line in lines if line), "line"))


def read(file: File) -> Iterator[Table]:
    yield Table(_rows(enumerate(_items(file.text()), 1), "record"), "record")


def write_lines(results: Iterable[Result], stream: IO[bytes], multilabel: bool) -> None:
    dump_lines((as_row(result, multilabel) for result in results), stream)


def write(results: Iterable[Result], stream: IO[bytes], multilabel: bool) -> None:
    dump_list((as_row(result, multilabel) for result in results), stream)


def write_doccano(results: Iterable[Result], stream: IO[bytes], multilabel: bool) -> None:
    dump_lines((doccano.example(result, multilabel) for result in results), stream)


def write_label_studio(results: Iterable[Result], stream: IO[bytes], multilabel: bool) -> None:
    dump_list((label_studio.task(result, multilabel) for result in results), stream)


def dump_lines(rows: Iterable[Row], stream: IO[bytes]) -> None:
    for row in rows:
        stream.write(_encoded(row) + b"\n")


def dump_list(rows: Iterable[Row], stream: IO[bytes]) -> None:
    stream.write(b"[")
    for number, row in enumerate(rows):
        stream.write((b",\n" if number else b"\n") + _encoded(row))
    stream.write(b"\n]\n")


def _encoded(row: Row) -> bytes:
    line = to_json(row)
    if "\u2028" in line or "\u2029" in line or "\x85" in line:
        line = _LINE_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
    return line.encode()


def _parsed(text: str, line: int) -> Any:
    try:
        return json.loads(text, strict=False) if "\t" in text else json.loads(text)
    except (ValueError, RecursionError) as error:
        raise _refusal(error, line) from None


def _refusal(error: Exception, line: int) -> InputError:
    if isinstance(error, json.JSONDecodeError):
        cause = f"this is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})."
        return PlacedError.at(line + error.lineno - 1, cause)
    if isinstance(error, RecursionError):
        return PlacedError.at(line, f"over the limit of {limits.MAX_NESTING} levels of nesting.")
    return PlacedError.at(line, "a number has too many digits.")


def _items(text: str) -> list[Any]:
    """The records of a whole file: a list, a list inside an object, or the columns of a data frame."""
    values, position, decoder = [], 0, json.JSONDecoder(strict=False)
    while start := re.compile(r"[^\s\ufeff\x1a]").search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            raise _refusal(error, 1) from None
        values.append(value)
    if len(values) == 1 and isinstance(values[0], dict):
        return _inside(values[0])
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def _inside(whole: Row) -> list[Any]:
    if any(isinstance(whole.get(name), str) for name in ("text", "abstract")) or label_studio.is_task(whole):
        return [whole]
    lists = [one for one in whole.values() if one and isinstance(one, list) and isinstance(one[0], dict)]
    if len(lists) > 1:
        raise InputError("it holds several lists of records. Save each as a file of its own.")
    return lists[0] if lists else by_row(whole)


def by_row(columns: Row) -> list[Row]:
    """The rows of a mapping from names to equally long columns; any other mapping is one row."""
    if not all(isinstance(column, list | dict) for column in columns.values()):
        return [columns]
    cells = [list(column.values()) if isinstance(column, dict) else column for column in columns.values()]
    if len(set(map(len, cells))) > 1:
        raise InputError("its columns differ in length.")
    return [dict(zip(columns, row, strict=True)) for row in zip(*cells, strict=True)]


def _rows(items: Iterable[tuple[int, Any]], unit: str) -> Iterator[tuple[int, Row]]:
    for number, item in items:
        try:
            yield number, _row(item)
        except InputError as error:
            raise PlacedError.at(number, error, unit) from None


def _row(item: Any) -> Row:
    if isinstance(item, str):
        return {"text": item}
    if not isinstance(item, dict):
        raise InputError(f"a record is an object with a text, not {shown(plain(item))}.")
    for flattened in _TOOLS:
        item = flattened(item)
    return item if all(map(str.isascii, item)) else {as_text(name): value for name, value in item.items()}
