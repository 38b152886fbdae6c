"""Piles of any size, made from one labelled review."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

import highlit
from highlit.formats import screening_label
from highlit.records import IRRELEVANT, RELEVANT

Row = dict[str, str]


def read(file: Path) -> list[Row]:
    """The review's records, shuffled, with a relevant one and an irrelevant one first."""
    rows = [
        {
            "title": one.title,
            "text": one.text,
            "label": screening_label(one.labels[0]) if one.labels else None,
        }
        for one in highlit.read(file)
    ]
    if {row["label"] for row in rows} != {RELEVANT, IRRELEVANT}:
        raise SystemExit(f"{file} needs a decision on every record, some relevant and some irrelevant.")
    random.Random(0).shuffle(rows)
    for label in (IRRELEVANT, RELEVANT):
        rows.insert(0, rows.pop([row["label"] for row in rows].index(label)))
    return rows


def grow(rows: list[Row], size: int) -> Iterator[Row]:
    """Record i has the label of row i modulo their number.

    Past the review's own size, each is spliced from thirds of three records with that label. No two are
    alike, but the vocabulary grows less than a real pile's would.
    """
    rng = random.Random(0)
    thirds = [(_thirds(row["title"]), _thirds(row["text"])) for row in rows]
    alike = {
        label: [own for own, row in zip(thirds, rows, strict=True) if row["label"] == label]
        for label in (RELEVANT, IRRELEVANT)
    }
    for i in range(size):
        row = rows[i % len(rows)]
        title, text = row["title"], row["text"]
        if i >= len(rows):
            parents = rng.choices(alike[row["label"]], k=3)
            title, text = (" ".join(one[field][k] for k, one in enumerate(parents)) for field in (0, 1))
        yield {"id": str(i), "title": title, "text": text}


def write(rows: Iterator[Row], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def _thirds(text: str) -> list[str]:
    words = text.split()
    return [" ".join(words[k * len(words) // 3 : (k + 1) * len(words) // 3]) for k in range(3)]
