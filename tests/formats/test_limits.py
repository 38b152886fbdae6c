"""A small file that stands for a huge one is refused quickly: each import runs under a cap.

The cap is far below what these files would take if they were loaded, so a missing check kills the process.
"""

import gzip
import io
import json
import os
import random
import struct
import subprocess
import sys
import zipfile

import pyarrow as pa
import pytest
import xlsxwriter
from formats.samples import SAMPLES, database, xls, zipped
from pyarrow.parquet import write_table

from highlit.formats.limits import MIB

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")

IMPORT = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (512 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
import highlit
with highlit.Project.create(sys.argv[1] + ".highlit", task="classify") as project:
    try:
        print(project.add(highlit.read(sys.argv[1]), deduplicate=False).records, "records")
    except highlit.InputError as error:
        assert not project.imports()
        print(error)
"""
# Pools of threads and of memory reserve more than they use.
LEAN = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}


def imported(path):
    run = subprocess.run(
        [sys.executable, "-c", IMPORT, path], env=os.environ | LEAN, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr[-500:]
    return run.stdout


def packed(start, filler, mebibytes):
    """The start, then the filler over and over, gzipped."""
    block = (filler * (MIB // len(filler))).encode()
    return gzip.compress(start.encode()) + gzip.compress(block) * mebibytes


def zip_bomb(name):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive, archive.open(name, "w") as part:
        part.writelines([b"a" * MIB] * 90)
    return stream.getvalue()


def xlsx(cells, edit=(b"", b"")):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        for place, column in cells.items():
            sheet.write_column(place, column)
    with zipfile.ZipFile(stream) as archive:
        assert any(edit[0] in archive.read(name) for name in archive.namelist())
        return zipped({name: archive.read(name).replace(*edit) for name in archive.namelist()})


def diagonal(size):
    return xlsx({xlsxwriter.utility.xl_rowcol_to_cell(n, n): ["title"] for n in range(size)})


def circular_xls():
    """Its workbook is said to lie in the container's short sectors, and the first of them follows itself."""
    content = bytearray(xls({(0, 0): "title"}))
    root, table = (512 * (1 + struct.unpack_from("<i", content, place)[0]) for place in (48, 76))
    added, end_of_chain = len(content) // 512 - 1, -2
    struct.pack_into("<3i", content, 56, MIB, added, 1)
    struct.pack_into("<i", content, table + 4 * added, end_of_chain)
    struct.pack_into("<2i", content, root + 116, end_of_chain, 64)
    return bytes(content) + bytes(512)


def parquet(**columns):
    stream = io.BytesIO()
    write_table(pa.table(columns), stream, compression="zstd", store_schema=False)
    return stream.getvalue()


def repeated(size, times):
    return pa.DictionaryArray.from_arrays(pa.repeat(0, times), ["a" * size])


def in_one_list(values):
    return pa.ListArray.from_arrays([0, len(values)], values)


def in_struct(values):
    return pa.StructArray.from_arrays([values], ["a"])


def fixed(size, times):
    return pa.repeat(pa.scalar(b"a" * size, pa.binary(size)), times)


def noise(size, times):
    return [random.Random(seed).randbytes(size) for seed in range(times)]


def asreview(column):
    """A project with 9,000 empty results, which then get a further column."""
    results = database(f"""CREATE TABLE results (label); INSERT INTO results
        WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 9000) SELECT NULL FROM n;
        ALTER TABLE results ADD {column}""")
    return zipped({"project.json": "{}", "data/a.csv": "title\nWalks", "results.db": results})


WALKS, PAGE = {"A1": ["title", "Walks"]}, "word " * 6000
LONG_RECORD, UNPACKS, NESTING = "characters in a record", "unpacks to more than", "levels of nesting"
DOUBLING = "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(60))
REFUSED = {
    "bomb.csv.gz": (lambda: packed("text\n", "a", 700), UNPACKS),
    "bomb.zip": (lambda: zip_bomb("a.csv"), UNPACKS),
    "bomb.xlsx": (lambda: zip_bomb("xl/workbook.xml"), UNPACKS),
    "diagonal.xlsx": (lambda: diagonal(4500), "cells in a workbook"),
    "thin.xlsx": (lambda: diagonal(4000), UNPACKS),
    "shared.xlsx": (lambda: xlsx({"A1": ["text", *[PAGE] * 20_000]}), UNPACKS),
    "corners.xls": (lambda: xls({(0, 0): "title", (65535, 255): "x"}, sheets=100), UNPACKS),
    "circular.xls": (circular_xls, "run in a circle"),
    "shared.xls": (lambda: xls({(n, 0): PAGE if n else "text" for n in range(20_000)}), UNPACKS),
    "shared.parquet": (lambda: parquet(text=repeated(MIB, 10_000)), UNPACKS),
    "list.parquet": (lambda: parquet(text=["a"], x=in_one_list(repeated(MIB, 10_000))), UNPACKS),
    "struct.parquet": (lambda: parquet(text=["a"] * 3000, x=in_struct(repeated(MIB, 3000))), UNPACKS),
    "padded.parquet": (lambda: parquet(text=repeated(5 * MIB, 3000), x=noise(2000, 3000)), UNPACKS),
    "fixed.parquet": (lambda: parquet(text=["a"], x=in_one_list(fixed(2**16, 2000))), UNPACKS),
    "lines.csv.gz": (lambda: packed("text\na\n", "\n", 60), UNPACKS),
    "nulls.parquet": (lambda: parquet(text=["a"], x=in_one_list(pa.nulls(10**7, pa.int8()))), UNPACKS),
    "default.asreview": (lambda: asreview(f"note DEFAULT '{'a' * MIB}'"), UNPACKS),
    "computed.asreview": (lambda: asreview("note AS (zeroblob(9e8))"), "do not line up"),
    "gaps.csv": (lambda: "text" + "".join(f",{n:0200}" for n in range(4000)) + "\na" * 10_000, UNPACKS),
    "wide.csv.gz": (lambda: packed("id,text\n", ",", 15), "columns"),
    "names.json": (lambda: json.dumps({"text": ["a"] * 10_000, "b" * 100_000: [0] * 10_000}), UNPACKS),
    "lists.json.gz": (lambda: packed('[{"text": "a"},', "[],", 30), UNPACKS),
    "lists.jsonl.gz": (lambda: packed('{"text": "a", "x": [', "[],", 18), UNPACKS),
    "deep.json": (lambda: '[{"text": "a", "x": ' + "[" * 10**6, NESTING),
    "deep.xml": (lambda: "<xml><records>" + "<record>" * 10**6, NESTING),
    "deep.bib": (lambda: "@misc{a, title = " + "{" * 200_000, "not a valid BibTeX entry"),
    "entities.xml": (lambda: '<!DOCTYPE x [<!ENTITY a "&b;&b;">]><records><record>&a;', "XML entity"),
    "strings.bib": (lambda: f'@string{{s0 = "ha"}}\n{DOUBLING}@misc{{a, title = s60}}', "@string may add"),
    "document.txt.gz": (lambda: packed("", "word ", 30), "characters in a document"),
}
ENDLESS = {
    "csv": "text\n",
    "jsonl": '{"text": "',
    "bib": "@misc{a, title = {",
    "xml": "<records><record><abstract>",
    **{suffix: SAMPLES[f"refs.{suffix}"] for suffix in ("ris", "nbib", "enw", "ciw")},
}
READ = {
    "declared.xlsx": lambda: xlsx(WALKS, (b'dimension ref="A1:A2"', b'dimension ref="A1:XFD1048576"')),
    "counted.xlsx": lambda: xlsx(WALKS, (b'uniqueCount="2"', b'uniqueCount="4000000000"')),
    "far.xls": lambda: xls({(0, 0): "title", (0, 255): "x", (65535, 0): "Walks"}),
    "far.xlsx": lambda: xlsx({"A1": ["title"], "C1": ["x"], "A1048576": ["Walks"]}),
    "corner.xlsx": lambda: xlsx({"A1": ["title"], "XFD1": ["x"], "A1048576": ["Walks"]}),
    "formatted.xlsx": lambda: xlsx(WALKS, (b"</sheetData>", b'<row><c r="XFD99999"></c></row></sheetData>')),
    "braces.bib": lambda: "@misc{a, title = " + "{" * 50_000 + "Walks" + "}" * 50_001,
    "defaults.xml": lambda: (
        f'<!DOCTYPE x [<!-- <records> --><!ATTLIST i x CDATA "{"a" * MIB}">]>'
        f"<records><record><abstract>Walks{'<i/>' * 10_000}</abstract></record></records>"
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_past_a_limit_is_refused_under_the_cap(save, name):
    build, cause = REFUSED[name]
    assert cause in imported(save(name, build()))


@pytest.mark.parametrize("suffix", ENDLESS)
def test_one_endless_line_is_refused_under_the_cap(save, suffix):
    path = save(f"a.{suffix}", ENDLESS[suffix] + "é" * 100_000 + "a" * 21_000_000)
    os.truncate(path, 600 * MIB)  # a sparse file: larger than the cap, and no work to write
    assert LONG_RECORD in imported(path)


@pytest.mark.parametrize("name", READ)
def test_a_file_that_only_claims_to_be_large_is_read_under_the_cap(save, name):
    assert imported(save(name, READ[name]())) == "1 records\n"
