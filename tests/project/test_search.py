import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from project.piles import ids, is_relevant, records, truth

from highlit import Classifier, Record

TEXTS = {
    "zh": "这家餐厅的菜很好吃，送餐也快",
    "ja": "東京タワーに行きました",
    "fr": "Le café était fermé",
    "en": "Running shoes AND socks, not NEAR the door",
    "order": "socks running",
}


@pytest.fixture
def library(create):
    return create("classify", [Record(id, text=text) for id, text in TEXTS.items()])


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("好吃", ["zh"]),
        ("菜", ["zh"]),
        ("吃好", []),
        ("タワー", ["ja"]),
        ("CAFE ferme", ["fr"]),
        ("run sock", ["en", "order"]),
        ('"run"', []),
        ('"running shoes"', ["en"]),
        ("socks NOT shoes", ["en"]),
        ("café OR socks", []),
        ("text:socks", []),
        ("socks - *", ["en", "order"]),
        ("zh", ["zh"]),
    ],
)
def test_words_are_found_and_are_never_syntax(library, query, found):
    assert sorted(ids(library.search(query).documents)) == found


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.sampled_from("\"'()*^:-+{}, \0aé好\u0301ORNEAR")) | st.text())
def test_any_text_can_be_searched_for(library, query):
    assert set(ids(library.search(query).documents)) <= TEXTS.keys()


def test_filters_combine_and_pages_cover_the_answer(review):
    assert review.search("sleep").total == 8
    later = review.add(records(10, start=40), deduplicate=False)
    for id, reviewer in [("d0", "a"), ("d45", "b"), ("d1", "b")]:
        review.label(id, truth(id), reviewer=reviewer)
    review.skip("d2")

    def found(text="", **filters):
        return ids(review.search(text, **filters).documents)

    assert found(decision="relevant") == ["d0", "d45"]
    assert found(by="b") == ["d1", "d45"] and found("soil", by="b") == ["d1"]
    assert found("sleep", source=later.id, decision="undecided") == ["d40"]
    assert found(decision=["decided", "skipped"], order="recent") == ["d2", "d1", "d45", "d0"]
    guesses = dict(zip(found(), review.predict(found()), strict=True))
    for label in review.classes:
        assert found(prediction=label) == [id for id in guesses if guesses[id].labels == (label,)]
    assert [id for start in range(0, 50, 20) for id in found(offset=start, limit=20)] == found()
    page = review.search(order="score", limit=12)
    scores = [one.probabilities["relevant"] for one in page.predictions]
    assert page.total == 50 and scores == sorted(scores, reverse=True)
    assert page.predictions[0].probabilities == pytest.approx(
        review.predict(page.documents[0].id)[0].probabilities
    )


def test_a_work_is_found_once_by_the_words_of_any_duplicate(review):
    review.merge_records("d0", "d1")
    assert review.search("sleep").total == 8 and review.search("soil").total == 32
    assert review.search("d0").documents == review.search("d1").documents == [review.document("d0")]


def test_a_slip_is_listed_as_a_likely_mistake(create):
    project = create("classify", records(60), labels=["irrelevant", "relevant"])
    for number in range(50):
        project.label(f"d{number}", truth(f"d{number}"))
    assert project.mistakes() == []
    project.label("d7", "relevant")
    (mistake,) = project.mistakes()
    assert (mistake.document.id, mistake.prediction.labels) == ("d7", ("irrelevant",))


def test_the_model_explains_itself_and_can_be_taken_away(review, tmp_path):
    for number in range(12):
        review.label(f"d{number}", truth(f"d{number}"))
    text = review.document("d15").text
    evidence = [one for one in review.explain("d15") if one.field == "text"]
    assert evidence and all(text[one.start : one.end] == one.text for one in evidence)
    assert (
        "sleep" in dict(review.top_words()["relevant"]) and "sleep" in review.suggest_keywords()["relevant"]
    )
    review.classifier().save(tmp_path / "model")
    rows = records(10, start=100)
    chances = Classifier.load(tmp_path / "model").predict_proba([row["text"] for row in rows])[:, 1]
    assert all(is_relevant(rows[index]["id"]) for index in chances.argsort()[-2:])
    review.strike_out("sleep")
    assert "sleep" not in dict(review.top_words()["relevant"])
