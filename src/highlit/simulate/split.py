"""Which documents are held out, and which are read first."""

from collections import defaultdict

import numpy as np

from highlit.errors import InputError
from highlit.learn.protocol import Rows
from highlit.records import Record
from highlit.simulate.job import Protocol, Split
from highlit.simulate.pile import Pile


def draw_split(pile: Pile, protocol: Protocol, seed: int) -> Split:
    rng = np.random.default_rng(seed)
    held_out = np.zeros(len(pile), bool)
    if pile.task == "classify":
        held_out[_named_test(pile) or _drawn_test(pile, protocol.test_share, rng)] = True
        if not held_out.any():
            raise InputError(f"{len(pile)} documents are too few to hold any out for testing.")
    # A file sorted by label must not decide ties. One shuffle for all seeds lets them share features.
    rows = np.random.default_rng(len(pile)).permutation(len(pile))
    pool = rows[~held_out[rows]]
    return Split(pool, rows[held_out[rows]], _start(pile, rng.permutation(pool), protocol.start))


def _named_test(pile: Pile) -> list[int]:
    """The file's own test set, where a `split` field names one."""
    rows = [row for row, record in enumerate(pile.records) if _is_test(record)]
    return rows if len(rows) < len(pile) else []


def _is_test(record: Record) -> bool:
    fields = record.fields.items()
    return any(name.strip().lower() == "split" and str(own).strip().lower() == "test" for name, own in fields)


def _drawn_test(pile: Pile, share: float, rng: np.random.Generator) -> list[int]:
    """A stratified sample: evenly spaced places in the pile, shuffled and then grouped by label."""
    groups = defaultdict(list)
    for row in rng.permutation(len(pile)).tolist():
        groups[pile.labels[row]].append(row)
    rows = [row for group in groups.values() for row in group]
    count = min(int(share * len(rows)), len(rows) - 1)
    return [rows[int((i + 0.5) * len(rows) / count)] for i in range(count)]


def _start(pile: Pile, shuffled: Rows, each: int) -> Rows:
    wanted, rows = dict.fromkeys(pile.classes, each), []
    for row in shuffled:
        if any(wanted[label] > 0 for label in pile.labels[row]):
            rows.append(row)
            for label in pile.labels[row]:
                wanted[label] -= 1
    return np.array(rows, int)
