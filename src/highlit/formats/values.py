"""Turn whatever a cell holds into plain JSON data, or into text."""

import ast
import base64
import datetime
import json
import math
import re
import reprlib
import warnings
from collections.abc import Mapping
from typing import Any

from highlit.formats import limits

_FLOATED = re.compile(r"(0|[1-9]\d*)\.0")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LONGEST_LITERAL = 100_000  # Python's own parser needs hundreds of bytes for each character

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 60
shown = _brief.repr
"""A user's value as it appears in a message: short, and on one line."""

to_json = json.JSONEncoder(ensure_ascii=False).encode


def plain(value: Any, depth: int = 0) -> Any:
    """The value as JSON can hold it. Every kind of missing value becomes None."""
    if isinstance(value, str):
        return str(value) if value.isascii() else _whole_characters(str(value))
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None if math.isnan(value) else str(value)
    limits.check(depth, limits.MAX_NESTING, "levels of nesting")
    if isinstance(value, (list, tuple, set, frozenset)):
        return [plain(item, depth + 1) for item in value]
    if isinstance(value, Mapping):
        return {as_text(key): plain(item, depth + 1) for key, item in value.items()}
    if hasattr(value, "tolist"):
        return plain(value.tolist(), depth + 1)
    return _plain_object(value)


def plain_row(row: Mapping[str, Any]) -> dict[str, Any]:
    """Like `plain`, without a call for the commonest value."""
    return {name: one if type(one) is str and one.isascii() else plain(one) for name, one in row.items()}


def as_text(value: Any) -> str:
    """The value as a person would type it: 7 and not 7.0, and nothing for a missing value."""
    if type(value) is str and value.isascii():
        return value
    if (value := plain(value)) is None:
        return ""
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    return to_json(value) if isinstance(value, list | dict) else str(whole(value))


def whole(value: Any) -> Any:
    """Spreadsheets and data frames keep whole numbers as floats."""
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**63 else value


def unfloated(text: str) -> str:
    """A data frame saves a column of whole numbers that has a gap as 11.0, 12.0."""
    return text.removesuffix(".0") if _FLOATED.fullmatch(text) else text


def is_blank(value: Any) -> bool:
    return not value.strip() if isinstance(value, str) else value is None or value in ([], {})


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def unpacked(cell: Any) -> Any:
    """The list that JSON or Python wrote into a cell; any other cell as it is."""
    if not (isinstance(cell, str) and cell.startswith("[") and cell.endswith("]")):
        return cell
    for parse in (json.loads, _python_literal):
        try:
            return plain(parse(cell))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return cell


def _python_literal(cell: str) -> Any:
    limits.check(len(cell), _LONGEST_LITERAL, "characters in a list")
    with warnings.catch_warnings(action="ignore"):  # about backslashes in the user's text
        return ast.literal_eval(cell)


def _whole_characters(text: str) -> str:
    """Half an emoji, as in a cut-off tweet, cannot be stored. Its stand-in keeps the offsets."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def _plain_object(value: object) -> str | None:
    if type(value).__name__ in ("NAType", "NaTType"):  # pandas, which highlit does not import
        return None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return base64.b64encode(value).decode()
    return _whole_characters(str(value))
