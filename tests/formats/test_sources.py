"""Folders, archives, limits, and reading in constant memory."""

import gzip
import json
import tracemalloc
from collections import deque

import pytest
from formats.samples import SAMPLES, TITLES, database, zipped

from highlit import InputError, Record, read
from highlit.formats import NoRecords, limits, write
from highlit.records import Result

RIS = SAMPLES["refs.ris"].encode()


def refused(path, message):
    with pytest.raises(InputError, match=message):
        list(read(path))


def test_compression_changes_nothing(save):
    files = {
        "é b.ris": RIS,
        "a.ris.gz": gzip.compress(RIS),
        "a.zip": zipped({"in/a.ris.gz": gzip.compress(RIS)}),
    }
    sources = [read(save(name, content)) for name, content in files.items()]
    assert [[record.title for record in source] for source in sources] == [TITLES] * 3
    assert {source.format for source in sources} == {"ris"}


def test_a_folder_and_its_zip_give_the_same_and_name_what_they_skip(save, tmp_path):
    parts = {
        "good/1.txt": "Title\r\nKind staff. ",
        "bad/1.txt": "Slow lift.",
        "scan.pdf": "%PDF",
        ".DS_Store": "x",
    }
    for name, content in parts.items():
        save(f"pile/{name}", content)
    for path in (tmp_path / "pile", save("pile.zip", zipped(parts | {"__MACOSX/good/1.txt": "x"}))):
        source = read(path, columns={"label": "folder"})
        assert [(one.id, one.text, one.labels) for one in source] == [
            ("bad/1.txt", "Slow lift.", ("bad",)),
            ("good/1.txt", "Title\r\nKind staff. ", ("good",)),
        ]
        assert source.skipped == ["scan.pdf"]


def test_a_refusal_names_the_file_inside_the_archive(save):
    refused(save("a.zip", zipped({"a.ris": RIS, "b.jsonl": '{"text": "a"}\n{'})), "^a.zip/b.jsonl, line 2: ")


def test_a_lone_text_file_is_one_document_unless_it_may_be_a_list(save):
    assert [one.text for one in read(save("a.txt", "One.\n\nTwo.\n" * 9))] == ["One.\n\nTwo.\n" * 9]
    path = save("b.txt", "The soup was fine.\n" * 12)
    refused(path, "one document, or one on each line")
    assert [len(list(read(path, format=format))) for format in ("text", "lines")] == [1, 12]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "a.csv: it is empty"),
        ("a.csv", b"title,abstract\n", "a.csv: it holds no records"),
        ("a.ris.gz", gzip.compress(RIS)[:-20], "a.ris.gz: it cannot be read .*cut off"),
        ("a.zip", zipped({"a.ris": RIS})[:-20], "a.zip: it cannot be read"),
        (
            "a.zip",
            zipped({"b.zip": zipped({"a.ris": RIS})}),
            "a.zip/b.zip: this is an archive inside an archive",
        ),
        ("a.docx", zipped({"[Content_Types].xml": ""}), "office document"),
    ],
    ids=range(6),
)
def test_a_file_without_records_is_refused(save, name, content, message):
    refused(save(name, content), message)


def test_a_missing_file_is_refused_at_once(tmp_path):
    with pytest.raises(InputError, match=r"no such file or folder: .*gone\.ris"):
        read(tmp_path / "gone.ris")


@pytest.mark.parametrize("entity", ['"&b;&b;&b;"', 'SYSTEM "secret.txt"'])
def test_xml_entities_are_refused(save, entity):
    content = f"<!DOCTYPE x [\n<!ENTITY a {entity}>]><xml><records><record><abstract>&a;</abstract></record>"
    refused(save("a.xml", content), "line 2: it uses the XML entity 'a'")


@pytest.mark.parametrize(
    ("name", "content", "what"),
    [
        ("a.jsonl", '{"text": "a", "x": ' + "[" * 60 + "]" * 60 + "}", "levels of nesting"),
        ("a.jsonl", '{"text": "a", "x": ' + "[" * 100_000, "levels of nesting"),
        ("a.csv", "text\n" + "a" * (limits.MAX_DOCUMENT_CHARS + 1), "characters in a document"),
        ("a.jsonl", json.dumps({"text" + "." * n: "a" for n in range(501)}), "columns with usual names"),
        ("a.csv", "text" + ",x" * 6000 + "\na", "columns"),
        ("a.jsonl", json.dumps({"text": "a", "spans": [[0, 1]] * 10_001}), "highlights"),
    ],
    ids=range(6),
)
def test_past_a_limit(save, name, content, what):
    refused(save(name, content), f"over the limit of [\\d,]+ {what}")


@pytest.mark.parametrize(
    ("name", "start", "filler"),
    [
        ("a.ris", "TY  - JOUR\nN1  - ", "word\n"),
        ("a.jsonl", '{"text": "', "word"),
        ("a.xml", "<records><record>", "a "),
        ("a.bib", "@misc{a, title = {", "word\n"),
    ],
)
def test_a_record_that_never_ends_is_refused(save, monkeypatch, name, start, filler):
    monkeypatch.setattr(limits, "MAX_RECORD_CHARS", 100_000)
    refused(save(name, start + filler * 100_000), "line 1: over the limit of 100,000 characters in a record")


def test_a_file_over_the_limit_is_refused_unread(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100)
    refused(save("a.ris", RIS), "over the limit of 100 bytes in a file")


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".ris", ".parquet", ".csv.gz"])
def test_converting_a_larger_file_takes_no_more_memory(tmp_path, suffix):
    def peak(count):
        path = tmp_path / f"in{suffix}"
        write((Result(Record(str(n), "Title", f"Words of {n}. " * 300)) for n in range(count)), path)
        tracemalloc.start()
        deque(read(path), maxlen=0)
        write(map(Result, read(path)), tmp_path / f"out{suffix}")
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    assert peak(3000) < 1.3 * peak(1000)


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.parquet", "a.ris"])
def test_an_empty_partition_can_be_told_from_a_fault(tmp_path, name):
    write([], tmp_path / name)
    with pytest.raises(NoRecords):
        list(read(tmp_path / name))


def test_control_characters_do_not_make_a_text_binary(save):
    text = "_\bO_\bl_\bd mail, from a café"
    assert [record.text for record in read(save("a.txt", text))] == [text]


def test_an_export_never_replaces_a_project(save):
    path = save("a.csv", content := database("CREATE TABLE records (id)"))
    with pytest.raises(InputError, match="it is a project"):
        write([], path)
    assert path.read_bytes() == content
