import random
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import pytest
from project.piles import exported, ids, is_relevant, labels, records, truth
from sklearn.metrics import cohen_kappa_score

from highlit import Highlight, InputError, Project
from highlit.project import deciding
from highlit.project.learning import models
from highlit.project.rules import agreement
from highlit.project.stored import offers

PDF = b"%PDF-1.7 an invented paper"


def vote(project, id, *answers, **about):
    for reviewer, answer in zip("abc", answers, strict=False):
        project.label(id, answer, reviewer=reviewer, **about)


def test_shared_work_is_never_in_two_hands(review, monkeypatch):
    with Project.open(review.path) as elsewhere:
        mine, theirs = ids(review.next(30, reviewer="a")), ids(elsewhere.next(30, reviewer="b"))
    assert len(theirs) == 10 and not {*mine} & {*theirs} and review.next(reviewer="c") == []
    assert ids(review.next(30, reviewer="a", exclude=mine[:1])) == mine[1:]
    review.release("b")
    assert sorted(ids(review.next(30, reviewer="c"))) == sorted(theirs)
    later = time.time() + offers.HOLD_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert len(review.next(40, reviewer="d")) == 40


@pytest.mark.parametrize("votes", [1, 2])
def test_reviewers_in_parallel_lose_and_double_nothing(create, votes):
    project = create(rows=records(60), votes=votes)

    def work(number):
        reviewer, done = f"r{number}", []
        with Project.open(project.path) as own:
            through = project if number % 2 else own
            while offered := through.next(3, reviewer=reviewer):
                done += [through.label(id, truth(id), reviewer=reviewer).seq for id in ids(offered)]
            return done

    with ThreadPoolExecutor(4) as threads:
        acknowledged = sorted(seq for done in threads.map(work, range(4)) for seq in done)
    log = list(project.log(unblind=True))
    assert acknowledged == [entry.seq for entry in log]
    assert len({(entry.id, entry.reviewer) for entry in log}) == len(log) == 60 * votes
    assert project.status().decided == 60


def test_a_label_needs_all_its_votes_and_their_agreement(team):
    vote(team, "d0", "relevant", highlights=["sleep"], note="secret")
    vote(team, "d1", "irrelevant", "irrelevant")
    vote(team, "d2", "relevant", "irrelevant", highlights=["soil"])
    rows = exported(team)
    assert [row["label"] for row in rows[:3]] == [None, "irrelevant", None]
    assert "secret" not in str(rows) and not rows[0]["highlights"]
    assert "d0" in ids(team.next(40, reviewer="b")) and "d0" not in ids(team.next(40, reviewer="a"))
    (conflict,) = team.conflicts()
    assert [(one.reviewer, one.labels) for one in conflict.votes] == [
        ("a", ("relevant",)),
        ("b", ("irrelevant",)),
    ]
    assert all(one.highlights for one in conflict.votes)
    assert ids(team.conflicts(reviewer="b")) == ["d2"] and team.conflicts(reviewer="c") == []
    assert team.document("d2", reviewer="c").votes == ()
    team.resolve("d2", "irrelevant", note="talked")
    assert labels(team)["d2"] == ("irrelevant",) and not team.conflicts()
    assert [entry.action for entry in team.log(id="d2")] == ["label", "label", "resolve"]
    with pytest.raises(InputError, match="resolved"):
        vote(team, "d2", "relevant")
    team.undo()
    assert ids(team.conflicts()) == ["d2"]
    with pytest.raises(InputError, match="name the reviewer"):
        team.label("d3", "relevant")


def everything_shown(project, reviewer):
    own = {"reviewer": reviewer}
    shown = [project.next(8, **own), project.status(**own), list(project.log(**own)), project.keywords(**own)]
    shown += [project.top_words(**own), project.suggest_keywords(**own), project.mistakes(**own)]
    shown += [project.conflicts(**own), project.agreement(), list(project.results())]
    for filters in [{"decision": "relevant"}, {"decision": "maybe"}, {"by": "a"}, {"order": "score"}]:
        shown.append(project.search(**filters, **own))
    for id in ("d10", "d11"):
        shown += [project.document(id, **own), project.explain(id, **own), project.predict(id, **own)]
    if project.task == "screen":
        return [*shown, project.stopping(**own), project.recall_curve(**own), project.exclusion_reasons()]
    return [*shown, project.accuracy(**own)]


@pytest.mark.parametrize(("task", "votes"), [("screen", 2), ("screen", 3), ("classify", 2)])
def test_flipping_an_open_vote_changes_nothing_for_another_reviewer(create, monkeypatch, task, votes):
    monkeypatch.setattr(deciding, "now", lambda: "2030-01-01T00:00:00+00:00")
    shown = {"a": [], "b": []}
    for label, word in [("relevant", (0, 3)), ("irrelevant", (4, 9)), (None, (1, 2))]:
        project = create(task, labels=["irrelevant", "relevant"], votes=votes)
        project.add(records(40), name="pile", deduplicate=False)
        for id in ("d0", "d1", "d2"):
            vote(project, id, *[truth(id)] * votes)
        project.label("d10" if votes == 3 else "d5", "relevant", reviewer="b")
        if label:
            project.label("d10", label, [word], reviewer="a", note=label, reason=label)
            project.add_keywords(label, "soil", reviewer="a")
        else:
            project.maybe("d10", [word], reviewer="a")
        for reviewer, answers in shown.items():
            answers.append(everything_shown(project, reviewer))
    assert shown["b"][0] == shown["b"][1] == shown["b"][2]
    assert shown["a"][0][0] != shown["a"][1][0]


def test_a_team_stops_only_once_every_vote_is_in(create):
    project = create(rows=records(10), votes=2)
    for id in ids(project.next(10, reviewer="a")):
        project.label(id, truth(id), reviewer="a")
    assert not any(project.stopping(reviewer=name).safe for name in ("a", "b", None))
    project.unlabel(id, reviewer="a")
    waiting = ids(project.next(10, reviewer="b", catch_up=True))
    assert len(waiting) == 9 and id not in waiting
    for other in waiting:
        project.label(other, truth(other), reviewer="b")
    vote(project, id, truth(id), truth(id))
    assert all(project.stopping(reviewer=name).safe for name in ("a", "b", None))


def test_highlights_are_merged_by_agreement(team):
    team.label("d0", "relevant", [(0, 10), (2, 4)], reviewer="a")
    team.label("d0", "relevant", [(6, 14), Highlight(0, 2, label="irrelevant")], reviewer="b")
    weights = {
        (place, one.label): one.weight
        for one in team.document("d0").highlights
        for place in range(one.start, one.end)
    }
    assert [weights.get((place, None)) for place in range(15)] == [*[0.5] * 6, *[1] * 4, *[0.5] * 4, None]
    assert weights[0, "irrelevant"] == 0.5
    with team._loop(team._seen("a")) as loop:
        assert loop.lesson.examples[0].highlights == team.document("d0").highlights


def test_kappa_is_of_the_votes_as_first_cast(team):
    assert team.agreement() is None
    rng = random.Random(0)
    cast = [[rng.choice([truth(f"d{n}")] * 3 + ["relevant"]) for _ in "ab"] for n in range(40)]
    for number, answers in enumerate(cast):
        vote(team, f"d{number}", *answers)
    for document in team.conflicts():
        vote(team, document.id, "relevant", "relevant")
    found = team.agreement()
    assert (found.statistic, found.documents, found.reviewers) == ("Cohen's kappa", 40, ("a", "b"))
    assert found.value == pytest.approx(cohen_kappa_score(*zip(*cast, strict=True))) and found.value < 1


def test_alpha_matches_a_worked_example():
    # Ten values: 0 four times, 1 six times. Two of the coincidences differ in each direction.
    units = [{"a": 0, "b": 0}, {"a": 1, "c": 1}, {"a": 0, "b": 1, "c": 1}, {"a": 1, "b": 1, "c": 0}]
    assert agreement.measure(units).value == pytest.approx(1 - (4 / 10) / (2 * 4 * 6 / (10 * 9)))
    assert agreement.measure([{"a": 1, "b": 1}]).value is None


def test_the_full_text_stage(team):
    for id in ("d0", "d5", "d10", "d1"):
        vote(team, id, truth(id), truth(id))
    team.maybe("d15", reviewer="a")
    for cause in ("short of votes", "a maybe"):
        with pytest.raises(InputError, match=cause):
            team.start_full_text()
        team.maybe("d15", reviewer="b")
    team.resolve("d15", "relevant")
    team.start_full_text()
    assert ids(team.next(9, reviewer="a")) == ["d0", "d5", "d10", "d15"]
    with pytest.raises(InputError, match="needs a reason"):
        vote(team, "d5", "irrelevant")
    with pytest.raises(InputError, match="not included"):
        vote(team, "d1", "relevant")
    vote(team, "d0", "relevant", "relevant")
    vote(team, "d5", "irrelevant", "irrelevant", reason="Wrong age")
    team.not_retrieved("d10", reviewer="a")
    status = team.status()
    assert (status.documents, status.decided, status.not_retrieved, status.undecided) == (4, 2, 1, 1)
    assert team.exclusion_reasons() == {"Wrong age": 1} and team.status(stage="abstract").decided == 5
    rows = {row["id"]: (row["label"], row["full_text_decision"]) for row in exported(team)}
    assert [rows[id] for id in ("d0", "d1", "d5", "d10")] == [
        *(("relevant", "relevant"), ("irrelevant", ""), ("irrelevant", "irrelevant"), (None, "not_retrieved"))
    ]
    assert labels(team, stage="abstract")["d5"] == ("relevant",)
    team.reopen_abstracts()
    vote(team, "d0", "irrelevant", "irrelevant")
    team.start_full_text()
    assert (team.status().documents, team.status().decided) == (3, 1)


def test_attachments(review):
    review.attach("d0", pdf=PDF, name="paper.pdf")
    review.attach("d1", url="https://example.org/paper")
    assert review.pdf("d0") == PDF and review.document("d0").attachment.size == len(PDF)
    assert review.document("d1").attachment.url == "https://example.org/paper"
    for bad in ({"pdf": b"<html>"}, {"url": "javascript:alert(1)"}, {"url": "https://[x"}, {}):
        with pytest.raises(InputError):
            review.attach("d0", **bad)
    review.detach("d0")
    assert review.document("d0").attachment is None
    with pytest.raises(InputError, match="No PDF"):
        review.pdf("d0")


def test_open_votes_cannot_be_laid_bare_by_asking_for_fewer(team):
    vote(team, "d0", "relevant")
    with pytest.raises(InputError, match="open ones"):
        team.configure(votes=1)
    team.label("d0", "irrelevant", reviewer="b")
    team.configure(votes=1)
    assert ids(team.conflicts()) == ["d0"]


def test_two_blind_reviewers_who_read_in_different_orders_stop_before_the_end(create):
    rows = [row for row in records(700) if not is_relevant(row["id"]) or int(row["id"][1:]) < 400]
    project = create(rows=rows, criteria="sleep", votes=2)
    project.add_keywords("irrelevant", "wheat", reviewer="a")
    project.add_keywords("irrelevant", "compost", reviewer="b")
    assert project.next(700) and len(project.next(700, reviewer="b", catch_up=True)) == 0
    for reviewer in cycle("ab"):
        for id in ids(project.next(60, reviewer=reviewer)):
            project.label(id, truth(id), reviewer=reviewer)
        if (verdict := project.stopping()).safe:
            break
    assert verdict.found == 80 and verdict.unread > 0


def test_the_team_is_judged_on_who_first_came_to_each_record(team):
    team.add_keywords("relevant", "sleep", reviewer="a")
    team.add_keywords("relevant", "wheat", reviewer="b")
    offered = [
        id
        for reviewer, count in zip("aba", (2, 40, 40), strict=True)
        for id in ids(team.next(count, reviewer=reviewer))
    ]
    assert [f"d{position}" for position in team._pile().reached(None)] == list(dict.fromkeys(offered))


def test_only_a_crowd_is_served_by_a_model_that_is_seconds_old(review, monkeypatch):
    def examples():
        with review._loop(review._seen()) as loop:
            return len(loop.lesson.examples)

    monkeypatch.setattr(models, "FRESH_SECONDS", 1000)
    assert examples() == 0
    review.label("d0", "relevant")
    assert examples() == 1
    monkeypatch.setattr(models, "CROWD", 1)
    review.label("d1", "irrelevant")
    assert examples() == 1
    later = time.monotonic() + 1001
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert examples() == 2


def test_asking_for_more_votes_can_be_taken_back_until_a_secret_one_would_show(review):
    review.label("d0", "relevant")
    review.configure(votes=2)
    assert review.document("d0").label is None
    review.configure(votes=1)
    assert review.document("d0").label == "relevant"

    review.configure(votes=2)
    vote(review, "d1", "irrelevant")
    review.configure(votes=3)
    review.configure(votes=2)
    with pytest.raises(InputError, match="still waiting: 1"):
        review.configure(votes=1, reviewer="b")
    review.configure(votes=1, reviewer="a")
    assert review.document("d1").label == "irrelevant"


def test_an_open_vote_behind_an_imported_decision_is_not_laid_bare(create):
    project = create(rows=[{"id": "d0", "text": "Tea and sleep", "label": "relevant"}], votes=2)
    vote(project, "d0", "irrelevant")
    with pytest.raises(InputError, match="open ones"):
        project.configure(votes=1)


def test_one_reader_of_abstracts_can_be_followed_by_blind_votes_on_full_texts(review):
    review.label("d0", "relevant")
    review.start_full_text()
    assert review.configure(votes=2).votes == 2 and review.votes == {"abstract": 1, "full_text": 2}
    assert ids(review.next(reviewer="a")) == ["d0"] and review.status(stage="abstract").decided == 1
    review.label("d0", "irrelevant", reviewer="a", reason="secret")
    assert review.document("d0", reviewer="b").state == "undecided"
    with pytest.raises(InputError, match="open ones"):
        review.configure(votes=1)
    review.reopen_abstracts()
    assert review.settings.votes == 1
    review.label("d5", "relevant")
    shown = [list(review.log(reviewer="b")), review.document("d0", reviewer="b", stage="full_text")]
    assert "secret" not in str([*shown, exported(review, stage="full_text")])


def test_blind_votes_on_abstracts_can_be_followed_by_one_reader_of_full_texts(team):
    vote(team, "d0", "relevant", "relevant")
    vote(team, "d1", "irrelevant", "irrelevant")
    team.start_full_text()
    team.configure(votes=1)
    team.label("d0", "relevant")
    assert team.status().decided == 1 and team.agreement() is None
    assert team.agreement(stage="abstract").documents == 2
    team.label("d2", "relevant", reviewer="a", stage="abstract")
    assert team.document("d2", reviewer="b", stage="abstract").state == "undecided"


def test_fewer_votes_on_abstracts_do_not_lay_bare_those_on_full_texts(team):
    vote(team, "d0", "relevant", "relevant")
    team.start_full_text()
    vote(team, "d0", "relevant")
    team.reopen_abstracts()
    with pytest.raises(InputError, match="open ones"):
        team.configure(votes=1)
