"""Measure duplicate matching: `measure.py GOLD.csv...` for accuracy, `measure.py --size N` for time."""

import argparse
import random
import string
import time
from dataclasses import replace

import highlit
from highlit.dedup import find
from highlit.records import Citation, Record

PILES = ("varied", "one title", "one author", "one DOI", "one work")


def score(records, works):
    """Missed duplicates and false merges, counted on the records that are left after merging."""
    kept = list(range(len(records)))
    groups = find(records).certain
    for group in groups:
        for i in group:
            kept[i] = group[0]
    return {
        "duplicates": len(works) - len(set(works)),
        "missed": len(set(zip(kept, works, strict=True))) - len(set(works)),
        "false merges": sum(len({works[i] for i in group}) > 1 for group in groups),
    }


def gold(path):
    records = list(highlit.read(path))
    random.Random(0).shuffle(records)
    return records, [record.fields["group"] for record in records]


def invented(size, pile="varied"):
    """Records and their works. About a third repeat the work before them, written another way."""
    rng = random.Random(0)
    vocabulary = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(4, 10))) for _ in range(20_000)]
    rows = []
    while len(rows) < size:
        record, work = _work(rng, vocabulary, len(rows), pile), len(rows)
        rows.append((record, work))
        while rng.random() < 0.33 or (pile == "one work" and len(rows) < size):
            citation = replace(record.citation, doi="", authors=record.citation.authors[: rng.randint(1, 5)])
            rows.append((replace(record, title=record.title.upper() + ".", citation=citation), work))
    rows = rng.sample(rows[:size], size)
    return [record for record, _ in rows], [work for _, work in rows]


def _work(rng, vocabulary, number, pile):
    def phrase(length):
        return " ".join(rng.choices(vocabulary, k=length)).capitalize()

    authors = [f"{phrase(1)}, A." for _ in range(5)]
    page = rng.randint(2, 3000)
    citation = Citation(
        authors=("Wang, Y.", *authors[1:]) if pile == "one author" else tuple(authors),
        year=str(rng.randint(1990, 2025)),
        journal=f"Journal of {rng.choice(vocabulary[:500])}",
        volume=str(rng.randint(1, 200)),
        pages=f"{page}-{page + 8}",
        doi=f"10.1000/{0 if pile == 'one DOI' else number}",
    )
    title = "Annual report of the study group" if pile == "one title" else f"{phrase(8)}: a systematic review"
    return Record(title=title, text=phrase(150), citation=citation)


def _timed(name, records, works):
    start = time.process_time()
    counts = score(records, works)
    middle = time.process_time()
    find(records, new_from=len(records) - 10)
    end = time.process_time()
    print(f"{name}: {len(records)} records, {counts}, {middle - start:.2f} s; ten more: {end - middle:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", help="tables whose `group` column names each record's work")
    parser.add_argument("--size", type=int, help="time this many invented records")
    parser.add_argument("--pile", choices=PILES, action="append", help="what the invented records share")
    options = parser.parse_args()
    for path in options.files:
        _timed(path, *gold(path))
    for pile in (options.pile or PILES) if options.size else ():
        _timed(pile, *invented(options.size, pile))
