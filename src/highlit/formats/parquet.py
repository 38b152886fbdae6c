"""Parquet, in and out, a few hundred rows at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

from highlit.errors import InputError
from highlit.formats import limits, names
from highlit.formats.files import BLOCK, File
from highlit.formats.flat import as_row, spooled
from highlit.formats.table import InputRow, Row, Table
from highlit.formats.values import to_json
from highlit.records import Result

_BATCH, _GROUP = 256, 1000
_SPAN = ("field", "start", "end", "text", "label", "weight")


def recognises(file: File) -> bool:
    return file.magic.startswith(b"PAR1")


def read(file: File) -> Iterator[Table]:
    yield Table(file.metered(enumerate(_rows(file), 1)), "row")


def write(results: Iterable[Result], stream: IO[bytes], multilabel: bool) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    kinds: dict[str, set[str]] = defaultdict(set)
    classes: dict[str, None] = {}
    given: set[str] = set()

    def noting_types() -> Iterator[Row]:
        for result in results:
            if isinstance(result.record, InputRow):
                given.update(result.record.row.keys() & {"label", "highlights", names.OWN_MARK})
            row = as_row(result, multilabel)
            classes.update(dict.fromkeys(row["probabilities"] or ()))
            for name, value in row.items():
                if value is not None:
                    kinds[name].add(_kind(value))
            yield row

    with spooled(noting_types()) as (header, rows):
        own = _own_types(multilabel, list(classes), "spans" in kinds["evidence"])
        own = {name: type for name, type in own.items() if name not in given}
        schema = pa.schema([(name, own.get(name) or _type(kinds[name])) for name in header])
        mixed = [name for name in header if schema.field(name).type == pa.string() and kinds[name] - {"text"}]
        with ParquetWriter(stream, schema) as writer:
            while group := [_as_json(row, mixed) for row in islice(rows, _GROUP)]:
                writer.write_table(pa.Table.from_pylist(group, schema))
                group.clear()


def _rows(file: File) -> Iterator[Row]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    try:
        # Unless told otherwise, Arrow holds on to every row group that it has read.
        with file.open() as stream, ParquetFile(stream, pre_buffer=False, buffer_size=BLOCK) as table:
            about = table.metadata
            limits.check(about.num_columns, limits.MAX_COLUMNS, "columns")
            groups = [about.row_group(number) for number in range(about.num_row_groups)]
            values = sum(group.column(one).num_values for group in groups for one in range(about.num_columns))
            sizes = [group.total_byte_size for group in groups]
            file.check_unpacked(max(sum(sizes), limits.CELL_BYTES * values))
            _check_lists(file, table.schema)
            # At worst every row repeats one text as large as its whole group.
            rows = min(_BATCH, file.budget // max([1, *sizes]))
            for batch in table.iter_batches(rows, use_threads=False):
                yield from batch.to_pylist()
    except InputError:
        raise
    except (pa.ArrowException, ValueError, KeyError) as error:
        raise InputError(f"this is not a valid Parquet file ({str(error)[:120]}).") from None


def _check_lists(file: File, schema: Any) -> None:
    """A list can repeat one text any number of times within a single row."""
    from pyarrow.parquet import ParquetFile

    lists = [one.path for one in schema if one.max_repetition_level and one.physical_type == "BYTE_ARRAY"]
    with file.open() as stream, ParquetFile(stream, pre_buffer=False, read_dictionary=lists) as table:
        groups = (table.read_row_group(one, lists, use_threads=False) for one in range(table.num_row_groups))
        arrays = (array for group in groups for column in group.columns for array in column.chunks)
        file.check_unpacked(sum(map(_repeated_bytes, arrays)))


def _repeated_bytes(array: Any) -> int:
    import pyarrow as pa
    from pyarrow import compute

    if pa.types.is_dictionary(array.type):
        return compute.sum(compute.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if pa.types.is_struct(array.type):
        return sum(map(_repeated_bytes, array.flatten()))
    return _repeated_bytes(array.values) if hasattr(array, "values") else 0


def _kind(value: Any) -> str:
    if isinstance(value, list):
        if all(isinstance(item, str) for item in value):
            return "texts"
        spans = all(isinstance(item, dict) and item.keys() == set(_SPAN) for item in value)
        return "spans" if spans else "other"
    if type(value) is int:
        return "small" if abs(value) <= 2**53 else "large" if abs(value) < 2**63 else "other"
    return {str: "text", bool: "flag", float: "real"}.get(type(value), "other")


def _type(kinds: set[str]) -> Any:
    """A column whose values differ in type, or nest, holds JSON."""
    import pyarrow as pa

    choices = (
        ({"text"}, pa.string()),
        ({"flag"}, pa.bool_()),
        ({"small", "large"}, pa.int64()),
        ({"small", "real"}, pa.float64()),
        ({"texts"}, pa.list_(pa.string())),
    )
    return next((type for held, type in choices if kinds <= held), pa.string())


def _own_types(multilabel: bool, classes: list[str], explained: bool) -> dict[str, Any]:
    """Fixed, so that the parts of one job have one schema."""
    import pyarrow as pa

    text, number = pa.string(), pa.int64()
    span = list(zip(_SPAN, (text, number, number, text, text, pa.float64()), strict=True))
    types = {
        "highlights": pa.list_(pa.struct([*span, ("accepted", pa.bool_())])),
        "merged_ids": pa.list_(text),
    }
    if multilabel:
        types |= {"label": pa.list_(text), "prediction": pa.list_(text)}
    if classes:
        types["probabilities"] = pa.struct([(name, pa.float64()) for name in classes])
    if explained:
        types["evidence"] = pa.list_(pa.struct(span))
    return types


def _as_json(row: Row, columns: list[str]) -> Row:
    for name in columns:
        if not isinstance(row.get(name), str | None):
            row[name] = to_json(row[name])
    return row
