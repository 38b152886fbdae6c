"""Whatever a file holds, reading it gives records that can be stored and exported, or an InputError."""

import gzip
import io
import json
import random
import zipfile
from pathlib import Path

import pytest
from formats.samples import SAMPLES, asreview_project, xls, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from highlit import InputError, read
from highlit.formats import WRITERS, dump
from highlit.records import Result

CASES = Path(__file__).parent / "cases"
SPLINTERS = [
    b'"',
    b"\n",
    b"\r",
    b"{",
    b"}",
    b"[",
    b"]",
    b",",
    b"\0",
    b"\xff",
    b"\\",
    b"<",
    b"&",
    b"-1",
    b"@",
    b"\t",
]
SPLINTERS += [
    b"null",
    b"1e999",
    b"\\ud83d",
    b"ER  - \n",
    b"highlit highlights: [1]",
    b"N1  - highlit label: {}\n",
]


def survives(source, formats=("jsonl",)):
    """Whether the source was read. The only other way out is an InputError of one line."""
    try:
        records = list(read(source))
    except InputError as error:
        assert len(str(error).splitlines()) == 1
        return False
    for record in records:
        json.dumps(
            [record.id, record.title, record.text, record.fields], allow_nan=False, ensure_ascii=False
        ).encode()
        assert all(0 <= one.start < one.end <= len(getattr(record, one.field)) for one in record.highlights)
    for format in formats:
        assert dump(map(Result, records), io.BytesIO(), format) == len(records)
    return True


def mutated(content, rng):
    content = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(content) + 1)
        end = start + rng.choice([0, 1, 1, 5, 40, len(content)])
        other = rng.randrange(len(content) + 1)
        pieces = [b"", rng.choice(SPLINTERS), rng.randbytes(min(end - start, 5)), content[other : other + 30]]
        content[start:end] = rng.choice(pieces)
    return bytes(content)


def exported(format):
    stream = io.BytesIO()
    dump(map(Result, read(CASES / "doccano_emoji_crlf.jsonl")), stream, format)
    return stream.getvalue()


def seeds():
    yield from ((name, content.encode()) for name, content in SAMPLES.items())
    yield from ((f"{format}{writer.suffixes[0]}", exported(format)) for format, writer in WRITERS.items())
    for name in ("latex_accents.bib", "preamble.ris", "utf16.tsv", "label_studio_utf16_units.json"):
        yield name, (CASES / name).read_bytes()
    yield "a.csv.gz", gzip.compress(exported("csv"), mtime=0)
    yield "a.zip", zipped({"a.txt": "Some words.", "b.ris": exported("ris")})
    yield "a.xls", xls({(0, 0): "title", (1, 0): "Walks", (1, 1): 4})
    yield "a.asreview", asreview_project(3)


SEEDS = dict(seeds())
ROUNDS = 60


@pytest.mark.parametrize("name", SEEDS)
def test_a_damaged_file_is_read_or_refused(name, tmp_path):
    rng, path = random.Random(name), tmp_path / name
    path.write_bytes(SEEDS[name])
    assert survives(path)
    for _ in range(ROUNDS):
        path.write_bytes(mutated(SEEDS[name], rng))
        survives(path)


@pytest.mark.parametrize("name", ["xlsx.xlsx", "a.asreview"])
def test_damage_inside_a_sound_archive_is_read_or_refused(name, tmp_path):
    rng, path = random.Random(name), tmp_path / name
    with zipfile.ZipFile(io.BytesIO(SEEDS[name])) as archive:
        parts = {part: archive.read(part) for part in archive.namelist()}
    outcomes = set()
    for _ in range(2 * ROUNDS):
        part = rng.choice(list(parts))
        path.write_bytes(zipped(parts | {part: mutated(parts[part], rng)}))
        outcomes.add(survives(path))
    assert outcomes == {True, False}


KEYS = """text title id label labels highlights spans entities cats data annotations result value
choices taxonomy start end field weight answer accept notes authors year pages doi merged_ids
record_id prediction probabilities evidence included to_name""".split()  # noqa: SIM905
keys = st.sampled_from(KEYS)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.floats() | keys | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=6,
)
spans = st.lists(
    st.fixed_dictionaries({"start": st.integers(0, 3), "end": st.integers(2, 9)}).flatmap(
        lambda span: st.dictionaries(keys, values, max_size=2).map(span.__or__)
    ),
    max_size=2,
)
rows = st.dictionaries(keys, values | spans, max_size=6).map({"text": "Some words"}.__or__)
tasks = st.builds(
    lambda data, value: {"data": data, "annotations": [{"result": [{"value": value}]}]}, rows, rows
)


@settings(max_examples=2 * ROUNDS)
@given(st.lists(rows | tasks, min_size=1, max_size=2))
def test_any_json_is_read_or_refused(tmp_path_factory, items):
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_text(json.dumps(items))
    survives(path, WRITERS)
    survives(items)
