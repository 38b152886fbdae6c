"""Drive a project at random, beside a model of it that is too simple to be wrong."""

from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from project.piles import exported, ids, records

from highlit import InputError, Project

LABELS = st.sampled_from(["relevant", "irrelevant"])
REVIEWERS = st.sampled_from("ab")
PICK = st.integers(0, 3)


class Review(RuleBasedStateMachine):
    """The model is a list of acts. Undo strikes one out, and the state is a replay of the rest."""

    @initialize(votes=st.sampled_from([1, 2]))
    def start(self, votes):
        self.folder = TemporaryDirectory()
        self.path = Path(self.folder.name) / "p.highlit"
        self.project = Project.create(self.path, "screen", votes=votes)
        self.votes, self.works, self.acts, self.written = votes, [], [], 0
        self.add(3)

    def teardown(self):
        if hasattr(self, "project"):
            self.project.close()
            self.folder.cleanup()

    def work(self, pick):
        return self.works[pick % len(self.works)]

    def state(self, work):
        """The settled label, and whether there is a conflict."""
        own = [act for act in self.acts if act["id"] in work]
        if resolutions := [act["label"] for act in own if act["reviewer"] == "owner"]:
            return resolutions[-1], False
        last = {act["reviewer"] if self.votes == 2 else "": act["label"] for act in own}
        answers = set(last.values()) if len(last) == self.votes else set()
        return (answers.pop(), False) if len(answers) == 1 else (None, bool(answers))

    def did(self, reviewer, id, label):
        self.acts.append({"reviewer": reviewer, "id": id, "label": label})
        self.written += 1

    @rule(count=st.integers(1, 2))
    def add(self, count):
        new = records(count, start=sum(map(len, self.works)))
        self.project.add(new, deduplicate=False)
        assert self.project.add(deepcopy(new)).repeated
        self.works += [[row["id"]] for row in new]

    @rule(
        pick=PICK, labels=st.lists(st.tuples(REVIEWERS, LABELS), min_size=1, max_size=3), away=st.booleans()
    )
    def label(self, pick, labels, away):
        """Either here, or in a copy that is then merged in."""
        work = self.work(pick)
        if any(act["id"] in work and act["reviewer"] == "owner" for act in self.acts):
            with pytest.raises(InputError, match="resolved"):
                self.project.label(work[-1], "relevant", reviewer="a")
            return
        path = self.path.with_name("copy.highlit") if away else self.path
        if away:
            self.project.backup(path)
        with Project.open(path) as other:
            for reviewer, label in labels:
                other.label(work[-1], label, [(0, 4)], reviewer=reviewer)
                self.did(reviewer, work[-1], label)
        if away:
            assert [self.project.merge(path).decisions for _ in range(2)] == [len(labels), 0]

    @rule(reviewer=st.sampled_from(["a", "b", "owner"]))
    def undo(self, reviewer):
        own = [place for place, act in enumerate(self.acts) if act["reviewer"] == reviewer]
        if own:
            assert self.project.undo(reviewer=reviewer).id == self.acts.pop(own[-1])["id"]
            self.written += 1
        else:
            with pytest.raises(InputError, match="nothing to undo"):
                self.project.undo(reviewer=reviewer)

    @precondition(lambda self: any(self.state(work)[1] for work in self.works))
    @rule(label=LABELS)
    def resolve(self, label):
        id = next(work[0] for work in self.works if self.state(work)[1])
        self.project.resolve(id, label, reviewer="owner")
        self.did("owner", id, label)

    @rule(pick=PICK)
    def merge_with_an_unread_work(self, pick):
        work, touched = self.work(pick), {act["id"] for act in self.acts}
        for other in self.works:
            if other is not work and not touched & {*other}:
                self.project.merge_records(work[0], other[0])
                work += other
                self.works.remove(other)
                return

    @rule(pick=PICK)
    def unmerge_an_unread_record(self, pick):
        work, touched = self.work(pick), {entry.id for entry in self.project.log(unblind=True)}
        if len(work) > 1 and (unread := [id for id in work if id not in touched]):
            self.project.unmerge(unread[0])
            work.remove(unread[0])
            self.works.append(unread[:1])

    @rule()
    def reopen(self):
        self.project.close()
        self.project = Project.open(self.path)

    @rule(reviewer=REVIEWERS)
    def offer(self, reviewer):
        for name in "ab":
            self.project.release(name)
        read = {act["id"] for act in self.acts if self.votes == 1 or act["reviewer"] in (reviewer, "owner")}
        offered = [{one.id, *one.merged_ids} for one in self.project.next(99, reviewer=reviewer)]
        assert sorted(map(sorted, offered)) == sorted(sorted(w) for w in self.works if not read & {*w})

    @invariant()
    def agrees_with_the_model(self):
        rows = exported(self.project, predictions=False)
        states = {frozenset(work): self.state(work) for work in self.works}
        conflicts, status = ids(self.project.conflicts()), self.project.status()
        found = {
            frozenset([row["id"], *row["merged_ids"]]): (row["label"], row["id"] in conflicts) for row in rows
        }
        assert found == states and len(rows) == status.documents
        assert status.decided == sum(label is not None for label, _ in states.values())
        assert len(list(self.project.log(unblind=True))) == self.written


TestReview = Review.TestCase
TestReview.settings = settings(max_examples=20, stateful_step_count=25)
