import json
from pathlib import Path

import pytest

from highlit import Project, demo

TRUTH = {record.id: record.labels[0] for record in demo.abstracts()}


def rows(path):
    return list(map(json.loads, Path(path).read_bytes().splitlines()))


def test_a_review_from_import_to_export(highlit):
    highlit("init 'ma revue é.highlit' --screen --criteria criteria.txt")
    assert "100 records from abstracts.ris" in highlit("import 'ma revue é.highlit' abstracts.ris")
    read = []
    for _ in range(5):
        (document,) = highlit.json("next 'ma revue é.highlit'")
        read.append(document["id"])
        highlit(f"label 'ma revue é.highlit' {document['id']} {TRUTH[document['id']]}")
    highlit("export 'ma revue é.highlit' out.jsonl")

    assert {row["id"]: row["label"] for row in rows("out.jsonl") if row["label"]} == {
        id: TRUTH[id] for id in read
    }
    assert all(row["prediction"] for row in rows("out.jsonl"))
    status = highlit.json("status 'ma revue é.highlit'")
    assert (status["decided"], status["undecided"], status["stopping"]["safe"]) == (5, 95, False)


def test_next_is_the_librarys(review):
    offered = [document["id"] for document in review.json("next r.highlit -n 3")]
    with demo.create("other.highlit") as project:
        assert offered == [document.id for document in project.next(3)]


def test_highlights_for_and_against(review):
    entry = review.json(
        "label r.highlit a4 irrelevant --highlight meta-analysis "
        "--highlight-for 'relevant=randomised trials' --note 'check its references' --reason review"
    )
    assert [(one["field"], one["label"]) for one in entry["highlights"]][1] == ("text", "relevant")
    shown = review("show r.highlit a4")
    assert all(part in shown for part in ('"meta-analysis"', '"randomised trials"', "check its references"))


def test_explain_gives_spans_of_the_document(review):
    (document,) = review.json("next r.highlit --explain")
    assert document["evidence"]
    assert all(
        document[one["field"]][one["start"] : one["end"]] == one["text"] for one in document["evidence"]
    )
    assert "evidence:" in review(f"show r.highlit {document['id']} --explain")


def test_maybe_skip_and_undo(review):
    review("maybe r.highlit a1")
    review("skip r.highlit a2")
    review("label r.highlit a3 relevant")
    assert review("undo r.highlit") == "Took back a3: relevant.\n"
    status = review.json("status r.highlit")
    assert (status["maybe"], status["skipped"], status["decided"]) == (1, 1, 0)
    assert review("search r.highlit --decision maybe").startswith("a1 ")


def test_next_says_why_there_is_nothing(highlit):
    highlit("init r.highlit --screen")
    assert "highlit import" in highlit("next r.highlit")
    Path("one.csv").write_text("id,title\n1,Sleep\n")
    highlit("import r.highlit one.csv")
    highlit("maybe r.highlit 1")
    assert "--decision maybe" in highlit("next r.highlit")
    assert highlit.json("next r.highlit") == []


def test_search_and_filtered_export(review):
    found = [document["id"] for document in review.json("search r.highlit tai chi")["documents"]]
    assert len(found) == 2
    review(f"label r.highlit {found[0]} relevant")
    review("export r.highlit kept.jsonl --decision relevant --no-predictions")
    assert [(row["id"], row["prediction"]) for row in rows("kept.jsonl")] == [(found[0], None)]


def test_keywords(review):
    review("keywords r.highlit relevant 'tai chi' --remove exercise --strike study")
    listed = {one["text"]: one["label"] for one in review.json("keywords r.highlit")}
    assert (listed["tai chi"], listed["study"], "exercise" in listed) == ("relevant", None, False)
    for id in list(TRUTH)[:40]:
        review(f"label r.highlit {id} {TRUTH[id]}")
    assert review.json("keywords r.highlit --suggest")["suggested"]["relevant"]
    assert "the model relies on" in review("keywords r.highlit --suggest")


def test_settings_reach_the_project(review):
    review("settings r.highlit --recall 0.9 --seed 4 --query random --reason 'wrong design' --reason animals")
    with Project.open("r.highlit") as project:
        settings = project.settings
    assert (settings.recall, settings.seed, settings.query) == (0.9, 4, "random")
    assert settings.reasons == ("wrong design", "animals")
    assert review.json("status r.highlit --recall 0.8")["stopping"]["recall"] == 0.8


def test_imports_are_listed_repeated_and_undone(highlit):
    Path("more.csv").write_text("Ref,Heading,Body\nx1,Sleep,A trial of naps.\n")
    highlit("init r.highlit --screen")
    highlit("import r.highlit abstracts.ris")
    (summary,) = highlit.json(
        "import r.highlit more.csv --column id=Ref --column title=Heading --column text=Body"
    )
    assert summary["columns"] == {"id": "Ref", "title": "Heading", "text": "Body"}
    assert "Nothing was added" in highlit("import r.highlit abstracts.ris")
    assert "more.csv" in highlit("imports r.highlit")
    highlit("imports r.highlit --undo 1")
    assert [one["name"] for one in highlit.json("imports r.highlit")] == ["more.csv"]
    assert highlit.json("status r.highlit")["documents"] == 1


def test_duplicates_are_merged_and_parted(review):
    assert review.json("dedup r.highlit --merge a1 a2")["duplicates"] == 1
    assert review.json("dedup r.highlit --unmerge a2")["duplicates"] == 0


def test_a_doubtful_pair_is_shown_and_settled(highlit):
    title = "Brisk walking for chronic insomnia in older adults: a randomised controlled trial"
    Path("pair.csv").write_text(f"id,title,year\n1,{title},2019\n2,{title},2021\n")
    highlit("init r.highlit --screen")
    assert "highlit dedup" in highlit("import r.highlit pair.csv")
    assert highlit("dedup r.highlit").count(title) == 2
    assert highlit.json("dedup r.highlit --apart 1 2") == {"duplicates": 0, "doubtful": 0, "pairs": []}


def test_a_team_votes_blind_in_copies_and_resolves(review, monkeypatch):
    review("settings r.highlit --votes 2")
    review("backup r.highlit copy.highlit")
    review("label r.highlit a4 relevant --reviewer first --highlight insomnia")
    monkeypatch.setenv("HIGHLIT_REVIEWER", "second")
    assert review.json("show r.highlit a4")[0]["votes"] == []
    assert [one["id"] for one in review.json("next r.highlit -n 5 --catch-up")] == ["a4"]
    review("label copy.highlit a4 irrelevant")

    assert review.json("merge r.highlit copy.highlit")[0]["conflicts"] == 1
    assert review.json("merge r.highlit copy.highlit")[0]["decisions"] == 0
    assert all(part in review("conflicts r.highlit") for part in ("first", "second", '"insomnia"'))
    review("resolve r.highlit a4 irrelevant")
    assert review.json("conflicts r.highlit") == []
    assert review.json("show r.highlit a4")[0]["labels"] == ["irrelevant"]


def test_full_texts_and_the_report(review):
    for id in ("a1", "a2", "a3"):
        review(f"label r.highlit {id} relevant")
    Path("paper.pdf").write_bytes(b"%PDF-1.4\n%%EOF\n")
    assert "3 full texts sought" in review("full-text r.highlit --start")
    review("full-text r.highlit --pdf a1 paper.pdf --link a2 https://example.org/2 --not-retrieved a3")
    review("label r.highlit a2 irrelevant --reason 'wrong design'")

    assert review.json("show r.highlit a1")[0]["attachment"]["name"] == "paper.pdf"
    assert review.json("status r.highlit")["not_retrieved"] == 1
    report = review.json("report r.highlit")
    assert "wrong design" in Path("r-report/prisma.svg").read_text("utf-8")
    assert report["methods"] in review("report r.highlit -o elsewhere")
    assert sorted(Path(file).name for file in report["files"]) == sorted(
        p.name for p in Path("elsewhere").iterdir()
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_criteria_are_read_as_an_editor_saved_them(highlit, encoding):
    Path("saved.txt").write_bytes("Include: trials in a café.\r\nExclude: mice.".encode(encoding))
    highlit("init s.highlit --screen --criteria saved.txt")
    assert highlit.json("settings s.highlit")["criteria"] == "Include: trials in a café.\nExclude: mice."


def test_a_short_batch_says_that_it_is_all(review):
    assert "all there is" not in review("next r.highlit -n 3")
    assert review("next r.highlit -n 500").rstrip().endswith("That is all there is to read for now.")
