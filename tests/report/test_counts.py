from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from report.reviews import review, rows, shown

from highlit import InputError, Project, report


def test_a_finished_review(tmp_path):
    with review(tmp_path) as project:
        for n in range(8):
            project.label(f"r{n}", "relevant" if n < 6 else "irrelevant")
        project.start_full_text()
        project.not_retrieved("r0")
        project.label("r1", "irrelevant", reason="Coffee")
        project.label("r2", "irrelevant", reason="No sleep measured")
        project.label("r3", "irrelevant", reason="No sleep measured")
        project.label("r4", "relevant")
        counts, svg = report.flow(project), report.render(project, "prisma.svg")
    assert list(counts.reasons) == ["No sleep measured", "Coffee"]
    expected = {
        "Records identified": 13,
        "Medline": 8,
        "Embase": 5,
        "Duplicate records removed": 3,
        "Records not screened": 2,
        "Records screened": 8,
        "Records excluded": 2,
        "Reports sought for retrieval": 6,
        "Reports not retrieved": 1,
        "Reports awaiting assessment": 1,
        "Reports assessed for eligibility": 4,
        "Reports excluded": 3,
        "No sleep measured": 2,
        "Coffee": 1,
        "Reports of included studies": 1,
    }
    assert {name: shown(svg, name) for name in expected} == expected


def test_records_left_after_a_safe_stop_are_shown_as_unread(tmp_path):
    with Project.create(
        tmp_path / "p.highlit", "screen", criteria="tea", recall=0.6, confidence=0.6
    ) as project:
        project.add([{"id": n, "text": f"{'tea sleep' if n < 30 else 'iron rust'} {n}"} for n in range(200)])
        while not project.stopping().safe:
            for document in project.next(5):
                project.label(document.id, "relevant" if int(document.id) < 30 else "irrelevant")
        counts, svg = report.flow(project), report.render(project, "prisma.svg")
        assert counts.stopped
        assert shown(svg, "left unread") == project.stopping().unread > 0
        assert "The rule was met" in report.methods(project)


def test_an_undone_import_is_no_source(tmp_path):
    with review(tmp_path) as project:
        project.undo_import()
        counts = report.flow(project)
    assert (counts.sources, counts.duplicates) == ({"Medline": 8}, 0)


def test_classification_has_no_diagram(tmp_path):
    with Project.create(tmp_path / "p.highlit", task="classify", labels=["a", "b"]) as project:
        assert report.names(project) == ["methods.txt", "decisions.csv"]
        with pytest.raises(InputError, match="screening"):
            report.render(project, "prisma.pdf")


def both(project, id, label):
    for reviewer in ("ann", "bo"):
        project.label(id, label, reviewer=reviewer, reason="Coffee" * (label == "irrelevant"))


ACTIONS = {
    "include": lambda p, id, who: both(p, id, "relevant"),
    "exclude": lambda p, id, who: both(p, id, "irrelevant"),
    "vote for": lambda p, id, who: p.label(id, "relevant", reviewer=who),
    "vote against": lambda p, id, who: p.label(id, "irrelevant", reviewer=who),
    "maybe": lambda p, id, who: p.maybe(id, reviewer=who),
    "skip": lambda p, id, who: p.skip(id, reviewer=who),
    "undo": lambda p, id, who: p.undo(reviewer=who),
    "resolve": lambda p, id, who: p.resolve(id, "relevant", reviewer=who),
    "not retrieved": lambda p, id, who: p.not_retrieved(id, reviewer=who),
    "unmerge": lambda p, id, who: p.unmerge(id),
    "merge": lambda p, id, who: p.merge_records(id, "r0"),
    "import": lambda p, id, who: p.add(rows(range(int(id[1]), 12), who), name="Scopus"),
    "undo an import": lambda p, id, who: p.undo_import(force=True),
    "reopen": lambda p, id, who: p.reopen_abstracts(),
    "full text": lambda p, id, who: p.start_full_text(),
}
IDS = [f"r{n}" for n in range(7)]
STEP = st.tuples(st.sampled_from(list(ACTIONS)), st.sampled_from(IDS), st.sampled_from(["ann", "bo"]))


@given(st.sampled_from([1, 2]), st.booleans(), st.lists(STEP, max_size=25))
def test_the_counts_add_up_whatever_is_done(tmp_path_factory, votes, full_text, steps):
    start = [("include", id, "ann") for id in IDS[:5]] + [("full text", "", "")] if full_text else []
    with review(tmp_path_factory.mktemp("review"), votes=votes) as project:
        for action, id, who in start + steps:
            with suppress(InputError):  # refusals change nothing
                ACTIONS[action](project, id, who)
        f = report.flow(project)
        works = list(project.results(predictions=False, stage="abstract"))
    assert min(value for value in (getattr(f, name) for name in f.__slots__) if isinstance(value, int)) >= 0
    assert sum(f.sources.values()) == f.identified == f.duplicates + f.unread + f.screened
    assert f.screened == f.excluded + f.unsettled + f.sought
    assert f.sought == f.not_retrieved + f.awaiting + f.assessed
    assert f.assessed == sum(f.reasons.values()) + f.included
    labels = Counter(work.record.labels for work in works)
    assert (f.sought, f.excluded) == (labels["relevant",], labels["irrelevant",])
    assert f.duplicates == sum(len(work.merged_ids) for work in works)
