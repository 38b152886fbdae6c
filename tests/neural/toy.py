"""An invented corpus in which two words of each document give its class away."""

import numpy as np

from highlit.learn.protocol import Example, Lesson
from highlit.records import Record
from highlit.text.corpus import Corpus
from highlit.text.spans import locate

SIGNS = {
    "food": ["bread", "cheese", "soup"],
    "space": ["rocket", "orbit", "planet"],
    "sport": ["tennis", "goal", "referee"],
}
FILLER = """
    morning window people letter street yellow quiet table garden market paper little
""".split()  # noqa: SIM905
CLASSES = tuple(SIGNS)


def documents(count, seed=0):
    """Records, their labels, and their telling words."""
    rng, rows = np.random.default_rng(seed), []
    for i in range(count):
        label = CLASSES[i % len(CLASSES)]
        signs = rng.choice(SIGNS[label], 2, replace=False).tolist()
        words = rng.permutation(signs + rng.choice(FILLER, rng.integers(4, 9)).tolist())
        rows.append((Record(title=words[0].title(), text=" ".join(words[1:]) + "."), label, signs))
    return tuple(zip(*rows, strict=True))


def taught(labelled=12, size=30):
    records, labels, signs = documents(size)
    examples = tuple(
        Example(row, (labels[row],), locate(records[row], signs[row])) for row in range(labelled)
    )
    return Corpus(records), Lesson("classify", CLASSES, examples)
