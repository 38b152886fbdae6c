"""What is measured. A case yields rows of the table, and its docstring is its line in --help."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks import data, served
from benchmarks.bench import HIGHLIT, Bench
from benchmarks.table import Row
from benchmarks.timing import FIRST, STEP, WARM_UP
from highlit import Record
from highlit.learn.methods import METHODS
from highlit.records import RELEVANT, SCREENING_CLASSES
from highlit.text.choice import ENGLISH
from highlit.text.sentences import passage_texts

LIBRARY, COMMAND = "library", "command line"
SETFIT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
ENDINGS = ("ris", "csv", "jsonl", "parquet", "xlsx", "bib")
Rows = Iterator[Row]


def commands(bench: Bench) -> Rows:
    """--help, status, label and next, from start to exit"""
    yield Row("`--help`", COMMAND, 0, bench.command("--help", repeats=5))
    for size in (bench.sizes.small, bench.sizes.large):
        project = bench.project(size)
        yield Row("import and deduplicate", COMMAND, size, bench.imported(size))
        yield Row("`status`", COMMAND, size, bench.command("status", project, repeats=3))
        yield Row("`label`", COMMAND, size, bench.command("label", project, 0, RELEVANT, repeats=3))
        yield Row("`next`", COMMAND, size, bench.command("next", project))


def screen(bench: Bench) -> Rows:
    """the first offer and a step, beside ASReview"""
    for size in (bench.sizes.small, bench.sizes.large):
        arguments = bench.pile(size), bench.truth, WARM_UP
        # Its own cache, as another case may have left the features of these very records in the usual one.
        ours = bench.probe("screen_records", *arguments, cache="cold")
        theirs = bench.peer("ASReview", "screen_records", *arguments)
        yield from (Row(work, LIBRARY, size, ours[work], theirs.get(work)) for work in (FIRST, STEP))


def deep(bench: Bench) -> Rows:
    """a step after 5,000 decisions with deep vectors, beside ASReview; encodes the file into your cache"""
    size = len(bench.rows)
    arguments = bench.pile(size), bench.truth, (decisions := min(5000, size * 3 // 5))
    ours = bench.probe("screen_records", *arguments, ENGLISH, cache=None)
    theirs = bench.peer("ASReview", "screen_records", *arguments)
    yield Row(
        f"step after {decisions:,} decisions, deep vectors", LIBRARY, size, ours[STEP], theirs.get(STEP)
    )


def simulate(bench: Bench) -> Rows:
    """replay 1,000 decisions, with a refit after each, beside `asreview simulate`"""
    path = bench.folder / "labelled.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = ([row["title"], row["text"], int(row["label"] == RELEVANT)] for row in bench.rows)
        csv.writer(file).writerows([["title", "abstract", "label_included"], *rows])
    alike = "--screen", "--seeds=1", "--batch=1", "--budget=1000", "--encoder=none", "--highlights=none"
    ours, report = bench.run(*HIGHLIT, "simulate", path, *alike, "--json")
    read, theirs = len(json.loads(report)["runs"][0]["order"]), None  # fewer if all were found sooner
    if bench.peers:
        start = "--n-prior-included=1", "--n-prior-excluded=1", "--prior-seed=0", "--seed=0", "--n-query=1"
        cost, _ = bench.run(bench.peers, "-m", "asreview", "simulate", path, *start, f"--n-stop={read}")
        theirs = cost._replace(by="ASReview")
    yield Row(f"`simulate`, {read:,} decisions", COMMAND, len(bench.rows), ours, theirs)


def refit(bench: Bench) -> Rows:
    """learn a tenth label and predict again, beside SetFit"""
    arguments = bench.pile(bench.sizes.sample), _examples(bench)
    ours = bench.probe("refit", *arguments, ENGLISH, cache=None)["refit"]
    theirs = bench.peer("SetFit", "refit", *arguments, SETFIT_MODEL).get("refit")
    yield Row("one more label, refit and predict", LIBRARY, bench.sizes.sample, ours, theirs)


def encoder(bench: Bench) -> Rows:
    """the same sentences through the same model, beside sentence-transformers"""
    records = [Record(title=row["title"], text=row["text"]) for row in bench.rows[: bench.sizes.sample]]
    path = bench.folder / "passages.json"
    path.write_text(json.dumps([text for record in records for text in passage_texts(record)]))
    ours = bench.probe("encode", path, ENGLISH)["encode"]
    theirs = bench.peer("sentence-transformers", "encode", path, ENGLISH).get("encode")
    yield Row(f"encode with {ENGLISH}", LIBRARY, len(records), ours, theirs)


def predict(bench: Bench) -> Rows:
    """predict for a file, for one ten times larger, and with --explain"""
    project, out = bench.project(bench.sizes.small), bench.folder / "predictions.jsonl"
    for size in (bench.sizes.small, bench.sizes.large):
        yield Row("`predict`", COMMAND, size, bench.command("predict", project, bench.pile(size), "-o", out))
    cost = bench.command("predict", project, bench.pile(bench.sizes.sample), "-o", out, "--explain")
    yield Row("`predict --explain`", COMMAND, bench.sizes.sample, cost)


def encoded(bench: Bench) -> Rows:
    """prepare a project, then predict with its encoder for text that the encoder has not seen"""
    project, size = bench.new_project("encoded", "--encoder", ENGLISH), 4 * bench.sizes.sample
    bench.command("import", project, _examples(bench))
    yield Row("`prepare`", COMMAND, 10, bench.command("prepare", project))
    cost = bench.command("predict", project, bench.pile(size), "-o", bench.folder / "encoded.jsonl")
    yield Row("`predict` with the encoder", COMMAND, size, cost)


def cluster(bench: Bench) -> Rows:
    """predict from partitions to partitions, alone and on a scheduler with two workers"""
    from distributed import LocalCluster

    size, folder, project = bench.sizes.large, bench.folder / "partitions", bench.project(bench.sizes.small)
    folder.mkdir()
    lines = bench.pile(size).read_bytes().splitlines(keepends=True)
    for part in range(20):
        (folder / f"{part:02}.jsonl").write_bytes(b"".join(lines[part::20]))
    arguments = "predict", project, folder, "--format=jsonl", "-o"
    yield Row("`predict`, 20 partitions", COMMAND, size, bench.command(*arguments, f"{folder}-alone/"))
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as local:
        cost = bench.command(*arguments, f"{folder}-spread/", "--scheduler", local.scheduler_address)
    yield Row("the same on two workers (memory: the command's own)", COMMAND, size, cost)


def formats(bench: Bench) -> Rows:
    """export to each format, and import that file again"""
    size = bench.sizes.small
    for ending in ENDINGS:
        file = bench.folder / f"export.{ending}"
        cost = bench.command("export", bench.project(size), file, "--no-predictions")
        yield Row(f"export .{ending}", COMMAND, size, cost)
        yield Row(
            f"import .{ending}", COMMAND, size, bench.command("import", bench.new_project(ending), file)
        )


def features(bench: Bench) -> Rows:
    """search, explain, stopping, mistakes, keywords, undo, backup, merge and report"""
    for size in (bench.sizes.small, bench.sizes.large):
        costs = bench.probe("features", bench.project(size))
        yield from (Row(work, LIBRARY, size, cost) for work, cost in costs.items())


def http(bench: Bench) -> Rows:
    """the reading page's requests"""
    for size in (bench.sizes.small, bench.sizes.large):
        yield from (
            Row(work, "HTTP", size, cost) for work, cost in served.requests(bench, bench.project(size))
        )


def methods(bench: Bench) -> Rows:
    """each method, from a cold start: fit on ten highlighted documents and predict"""
    for method in METHODS:
        cost = bench.probe("fit", bench.pile(bench.sizes.sample), _examples(bench), method)["fit"]
        yield Row(f"fit `{method}` and predict", LIBRARY, bench.sizes.sample, cost)


def million(bench: Bench) -> Rows:
    """import, screen and reopen the huge pile"""
    size = bench.sizes.huge
    yield Row("import and deduplicate", COMMAND, size, bench.imported(size))
    yield from (Row(work, LIBRARY, size, cost) for work, cost in bench.screened(size).items())
    yield Row("reopen: `next`", COMMAND, size, bench.command("next", bench.project(size)))
    yield Row("`status`", COMMAND, size, bench.command("status", bench.project(size)))


def _examples(bench: Bench) -> Path:
    """Five labelled records of each class, from the end of the file."""
    chosen = [
        row for label in SCREENING_CLASSES for row in [r for r in bench.rows if r["label"] == label][-5:]
    ]
    path = bench.folder / "examples.jsonl"
    data.write((row | {"id": f"example-{i}"} for i, row in enumerate(chosen)), path)
    return path


CASES = {
    case.__name__: case
    for case in (
        commands,
        screen,
        deep,
        simulate,
        refit,
        encoder,
        predict,
        encoded,
        cluster,
        formats,
        features,
        http,
        methods,
        million,
    )
}
