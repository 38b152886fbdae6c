"""Where each class lies before any label is learnt, by its name, its keywords and its highlights."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from highlit.learn.default import hints
from highlit.learn.default.space import Space
from highlit.learn.protocol import Example, Floats, Lesson, Mask
from highlit.records import Highlight
from highlit.text.corpus import Corpus
from highlit.text.embedding import embed, of_rows, unit
from highlit.text.sentences import Passage, passages
from highlit.text.tokens import UNSPACED

CONTEXT = 0.7  # how much a highlighted passage counts, beside what the highlight adds to it
MOST_HIGHLIGHTED = 300  # the latest documents; by then the labels carry the model

_TEMPLATES = ("{}", "This is about {}.", "It is {}.")
_MEANINGFUL = re.compile(rf"[^\W\d_]{{2}}|[{UNSPACED}]")
_NUMBERED = re.compile(r"(class|label|category|group|cluster|topic)? ?(\d+|[a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class Highlighted:
    """One document: its centred passages, which of them are highlighted, and what each highlight says."""

    vectors: Floats
    salient: Floats
    labels: list[str]
    directions: Floats


def names(lesson: Lesson) -> dict[str, str]:
    """Each class in words. Codes such as "c0" or "class 1" say nothing."""
    spelt = {label: re.sub(r"(?<=[a-z])(?=[A-Z])|[_./]", " ", label) for label in lesson.classes}
    told = {
        label: [name] * bool(_MEANINGFUL.search(name) and not _NUMBERED.fullmatch(name))
        + [text for text in [lesson.descriptions.get(label)] if text]
        for label, name in spelt.items()
    }
    return {label: ": ".join(parts) for label, parts in told.items() if parts}


def of_names(corpus: Corpus, space: Space, named: dict[str, str], classes: Sequence[str]) -> Floats:
    """One column per class. Names are set against each other, which cancels what all short texts share."""
    templates = _TEMPLATES if space.encoder else _TEMPLATES[:1]
    texts = tuple(template.format(name) for name in named.values() for template in templates)
    directions = np.zeros((len(space.centre), len(classes)), np.float32)
    if named:
        vectors = _remembered(corpus, space, texts).reshape(len(named), len(templates), -1).mean(axis=1)
        others = vectors.mean(axis=0) if len(named) > 1 else space.passage_centre
        directions[:, [classes.index(label) for label in named]] = unit(vectors - others).T
    return directions


def highlighted(corpus: Corpus, space: Space, examples: Sequence[Example]) -> list[Highlighted]:
    marked = [example for example in examples if hints.marks(corpus, example)][-MOST_HIGHLIGHTED:]
    memory: dict[Example, Highlighted] = corpus.feature(
        ("highlighted", space.encoder, space.passage_centre.tobytes()), dict
    )
    if cuts := {example: _cuts(corpus, example) for example in marked if example not in memory}:
        rests = list({cut.rest: None for own in cuts.values() for cut in own if cut.rest})
        vector_of = dict(zip(rests, embed(space.encoder, rests), strict=True))
        documents = of_rows(corpus, space.encoder, [example.row for example in cuts])
        memory |= zip(
            cuts, map(partial(_highlighted, space, vector_of), documents, cuts.values()), strict=True
        )
    return [memory[example] for example in marked]


def of_highlights(
    corpus: Corpus, space: Space, documents: Sequence[Highlighted], lesson: Lesson
) -> tuple[Floats, Floats]:
    """One column per class, from its highlights and keywords, and how many there are of them."""
    keywords = [keyword for keyword in lesson.keywords if keyword.label in lesson.classes]
    labels = [label for document in documents for label in document.labels] + [k.label for k in keywords]
    vectors = [np.zeros((0, len(space.centre)), np.float32), *(document.directions for document in documents)]
    if keywords:
        vectors.append(of_words(corpus, space, [keyword.text for keyword in keywords]))
    member = (np.array(labels, object)[:, None] == np.array(lesson.classes, object)).astype(np.float32)
    counts = member.sum(axis=0)
    return unit(member.T @ np.concatenate(vectors)).T * (counts / (counts + 1)), counts


def of_words(corpus: Corpus, space: Space, words: Sequence[str]) -> Floats:
    """Each word against one that says nothing, which cancels what all single words share."""
    vectors = _remembered(corpus, space, ("thing", *words))
    return unit(vectors[1:] - vectors[0])


def _remembered(corpus: Corpus, space: Space, texts: tuple[str, ...]) -> Floats:
    return corpus.feature(("vectors", space.encoder, texts), lambda: embed(space.encoder, texts))


@dataclass(frozen=True)
class _Cut:
    """A passage with the highlights of one class taken out; `rest` is empty if little is left."""

    label: str
    passage: int
    weight: float
    rest: str


def _cuts(corpus: Corpus, example: Example) -> list[_Cut]:
    marks, own = hints.marks(corpus, example), passages(corpus.records[example.row])
    cuts = []
    for label, (i, passage) in product(dict.fromkeys(mark.label for mark in marks), enumerate(own)):
        if inside := [h for name, _, h in marks if name == label and _overlap(h, passage)]:
            rest = _rest(passage, hints.covered(passage.end, inside)[passage.start :])
            cuts.append(_Cut(label, i, max(h.weight for h in inside), rest))
    return cuts


def _overlap(highlight: Highlight, passage: Passage) -> bool:
    return (
        highlight.field == passage.field and highlight.start < passage.end and passage.start < highlight.end
    )


def _rest(passage: Passage, cut: Mask) -> str:
    return (
        ""
        if cut.mean() > hints.WHOLE
        else "".join(c for c, gone in zip(passage.text, cut, strict=True) if not gone)
    )


def _highlighted(
    space: Space, vector_of: dict[str, Floats], raw: Floats, cuts: Sequence[_Cut]
) -> Highlighted:
    """A highlight says what its passage loses without it, as in Zaidan et al.'s contrast examples."""
    vectors, places = unit(raw - space.passage_centre), [cut.passage for cut in cuts]
    rests = np.array([vector_of.get(cut.rest, space.passage_centre) for cut in cuts], np.float32).reshape(
        len(cuts), raw.shape[1]
    )
    weights = np.array([cut.weight for cut in cuts], np.float32)[:, None]
    salient = np.isin(np.arange(len(raw)), places).astype(np.float32)
    directions = weights * (unit(raw[places] - rests) + CONTEXT * vectors[places])
    return Highlighted(vectors, salient - salient.mean(), [cut.label for cut in cuts], directions)
