"""Parquet, in and out, a few hundred rows at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import IO, Any

from highlit.errors import InputError
from highlit.formats import limits, names
from highlit.formats.files import BLOCK, File
from highlit.formats.flat import as_row, spooled
from highlit.formats.table import InputRow, Row, Table
from highlit.formats.values import to_json
from highlit.records import Result

_BATCH, _GROUP = 256, 1000
_BATCH_BYTES = 8 * limits.MIB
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
            sizes = [group.total_byte_size for group in groups]
            file.check_unpacked(sum(sizes))
            size = _unpacked_size(file, table.schema, groups)
            # At worst every row repeats one text as large as its whole group.
            most = min(_BATCH, file.budget // max([1, *sizes]))
            rows, read = min(most, 1 + _BATCH_BYTES * about.num_rows // (size + 1)), 0
            for batch in table.iter_batches(rows, use_threads=False):
                nested = (column for column in batch.columns if column.type.num_fields)  # `metered` is flat
                file.check_unpacked(read := read + sum(map(_repeated_bytes, nested)))
                yield from batch.to_pylist()
    except InputError:
        raise
    except (pa.ArrowException, ValueError, KeyError) as error:
        raise InputError(f"this is not a valid Parquet file ({str(error)[:120]}).") from None


def _unpacked_size(file: File, schema: Any, groups: list[Any]) -> int:
    """Found without unpacking, because a text that is stored once can fill any number of rows and lists."""
    from pyarrow.parquet import ParquetFile

    size, texts = 0, [one.path for one in schema if one.physical_type == "BYTE_ARRAY"]
    options = {"pre_buffer": False, "buffer_size": BLOCK, "read_dictionary": texts}
    with file.open() as stream, ParquetFile(stream, **options) as table:
        for (number, group), (place, column) in product(enumerate(groups), enumerate(schema)):
            chunk, listed = group.column(place), column.max_repetition_level
            each = limits.CELL_BYTES + max(column.length, 0) + (0 if listed else len(column.name))
            file.check_unpacked(size := size + each * chunk.num_values)
            # A large chunk is mostly texts that differ, which are counted as they are read.
            small = chunk.has_dictionary_page and chunk.total_uncompressed_size < _BATCH_BYTES
            at_worst = chunk.num_values * chunk.total_uncompressed_size
            if column.physical_type == "BYTE_ARRAY" and (listed or small) and at_worst > BLOCK:
                read = table.read_row_group(number, [column.path], use_threads=False)
                size += sum(_repeated_bytes(array) for one in read.columns for array in one.chunks)
    file.check_unpacked(size)
    return size


def _repeated_bytes(array: Any) -> int:
    import pyarrow as pa
    from pyarrow import compute

    if pa.types.is_dictionary(array.type):
        return compute.sum(compute.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if pa.types.is_struct(array.type):
        return sum(map(_repeated_bytes, array.flatten()))
    return _repeated_bytes(array.values) if hasattr(array, "values") else int(array.nbytes)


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
