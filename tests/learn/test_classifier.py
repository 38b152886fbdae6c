import copy

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from highlit import Classifier, Highlight, InputError

FOOD = [
    "pizza with cheese",
    "a bowl of soup",
    "fresh bread and butter",
    "rice and beans",
    "apple pie",
    "roast chicken",
]
SPORT = [
    "a football match",
    "the tennis final",
    "he scored a goal",
    "marathon runners",
    "hockey league",
    "golf course",
]
TEXTS, LABELS = FOOD + SPORT, ["food"] * 6 + ["sport"] * 6


def test_it_works_in_scikit_learn_s_tools():
    model = clone(Classifier(query="entropy"))
    assert model.get_params()["query"] == "entropy"
    assert cross_val_score(model, pd.Series(TEXTS, index=range(50, 62)), pd.Series(LABELS), cv=3).mean() > 0.9
    pipeline = make_pipeline(FunctionTransformer(lambda frame: frame[["body"]]), model)
    search = GridSearchCV(pipeline, {"classifier__query": ["random"]}, cv=2).fit(
        pd.DataFrame({"body": TEXTS}), LABELS
    )
    assert search.predict(pd.DataFrame({"body": ["basketball"]})).tolist() == ["sport"]
    assert search.best_estimator_[-1].get_params()["query"] == "random"
    with pytest.raises(NotFittedError):
        model.predict(TEXTS)


def test_labels_keep_their_type():
    assert Classifier().fit(TEXTS, np.repeat([10, 2], 6)).predict(["cheese", "tennis"]).tolist() == [10, 2]


def test_a_number_is_one_class_however_it_is_written():
    whole, against = np.repeat([0, 1], 6), [[Highlight(0, 5, label=1)]] + [[]] * 11
    mixed = [0.0, 0, False, 0, 0, 0, True, 1, 1.0, 1, 1, 1]
    model, plain = (Classifier().fit(TEXTS, own, against, {1: ["tea"]}) for own in (mixed, whole))
    np.testing.assert_allclose(model.predict_proba(["tea"]), plain.predict_proba(["tea"]), atol=0.01)
    assert model.score(TEXTS, whole) == plain.score(TEXTS, whole.astype(float)) == 1


def test_a_blank_cell_is_no_label_and_no_highlight_and_is_not_scored():
    labels = ["", " ", np.nan, *LABELS[3:]]
    model = Classifier().fit(TEXTS, labels, [""] * 12)
    assert model.classes_.tolist() == ["food", "sport"]
    assert model.score(TEXTS, labels) == 1
    assert model.score(TEXTS[:3], [None, "food", "sport"], sample_weight=[9, 3, 1]) == 0.75


@pytest.mark.parametrize("header", [("title", "body"), ("Article Title", "Abstract"), ("TITLE", "text")])
def test_both_the_title_and_the_text_of_a_table_are_read(header):
    frame = pd.DataFrame([("soup", None), (None, "I love a golf match")], columns=header).assign(year=2020)
    model = Classifier().fit(TEXTS, LABELS)
    for texts in frame, frame.to_dict("records"):
        found = [(own[0].field, own[0].label) for own in model.explain(texts)]
        assert found == [("title", "food"), ("text", "sport")]


def test_of_two_spellings_of_a_column_the_later_one_is_read():
    frame = pd.DataFrame({"Text": ["soup"], "text": ["I love a golf match"]})
    assert Classifier().fit(TEXTS, LABELS).predict(frame).tolist() == ["sport"]


def test_names_or_keywords_alone_are_enough():
    named = Classifier().fit([], [], descriptions={"food": "", "sport": ""}, unlabelled=TEXTS)
    coded = Classifier().fit(
        [], [], keywords={"c0": ["food", "meal"], "c1": ["sport", "game"]}, unlabelled=TEXTS
    )
    assert named.score(TEXTS, LABELS) > 0.9
    assert coded.score(TEXTS, np.repeat(["c0", "c1"], 6)) > 0.9


def test_highlights_settle_what_labels_leave_open():
    texts, pool = (
        ["red car", "blue boat"],
        ["red boat", "blue car", "red house", "blue house", "old car", "old boat"],
    )

    def predicted(highlights):
        return Classifier().fit(texts, [0, 1], highlights, unlabelled=pool).predict(pool[:2]).tolist()

    assert predicted([["red"], ["blue"]]) == [0, 1]
    assert predicted([["car"], [(5, 9)]]) == [1, 0]


def test_highlighting_everything_changes_nothing():
    whole = Classifier().fit(TEXTS, LABELS, [[(0, len(text))] for text in TEXTS])
    np.testing.assert_array_equal(
        whole.predict_proba(["tea"]), Classifier().fit(TEXTS, LABELS).predict_proba(["tea"])
    )


def test_a_long_text_is_explained_by_its_sentence():
    text = "Nothing much happened on that day. " * 20 + "😀 We watched the football and the tennis."
    (evidence,) = Classifier().fit(TEXTS, LABELS).explain([text.replace("Nothing much", "The hockey game")])
    assert evidence[0].label == "sport"
    assert evidence[0].text.endswith("the tennis.")


def test_a_short_text_is_explained_by_its_words():
    ((first, *_),) = Classifier().fit(TEXTS, LABELS).explain(["😀 I love football"])
    assert (first.start, first.end, first.text, first.label) == (9, 17, "football", "sport")


def test_text_without_spaces():
    model = Classifier().fit(["很好吃", "味道好", "太难吃了", "送餐太慢"], [1, 1, 0, 0])
    assert model.predict(["真好", "太慢了"]).tolist() == [1, 0]


def test_several_classes_per_text():
    labels = [[label] for label in LABELS] + [["food", "sport"], [], []]
    model = Classifier().fit([*TEXTS, "pizza at the football match", "my tax form", "a quiet day"], labels)
    assert model.predict(["soup and bread", "tennis match", "tax"]).tolist() == [[1, 0], [0, 1], [0, 0]]


def test_a_table_of_labels_keeps_its_columns():
    table = pd.DataFrame({"sport": np.repeat([0, 1], 6), "never": 0, "food": np.repeat([1, 0], 6)})
    model = Classifier().fit(TEXTS, table)
    assert model.classes_.tolist() == ["sport", "never", "food"]
    assert model.predict(TEXTS).tolist() == table.to_numpy().tolist()
    assert model.score(TEXTS, table) == 1


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, csr_array, pd.DataFrame])
def test_a_table_of_labels_may_come_in_any_form(form):
    table = np.repeat([[1, 0, 1], [0, 1, 0]], 6, axis=0)
    assert Classifier().fit(TEXTS, form(table)).predict(TEXTS).tolist() == table.tolist()


def test_a_table_with_no_names_is_scored_under_the_classes():
    model = Classifier().fit(TEXTS, [[label] for label in LABELS])
    assert model.score(TEXTS, model.predict(TEXTS)) == 1


def test_one_example_each_of_many_classes_that_may_come_together():
    assert Classifier().fit(TEXTS, np.eye(12, dtype=int)).predict(TEXTS).tolist() == np.eye(12).tolist()


def test_evidence_against_may_name_a_number():
    def chance(label):
        highlights = [[Highlight(0, 5, label=label)]] + [[]] * 11
        return Classifier().fit(TEXTS, np.repeat([1, 0], 6), highlights).predict_proba(["pizza"])[0, 1]

    assert chance(0) == chance("0") < chance(None)


def test_keywords_need_no_texts():
    model = Classifier().fit([], [], keywords={1: ["great"], 0: ["awful"]})
    assert model.predict(["awful soup", "great soup"]).tolist() == [0, 1]


def test_a_fitted_model_can_be_copied():
    assert copy.deepcopy(Classifier().fit(TEXTS, LABELS)).predict(["soup"]).tolist() == ["food"]


def test_before_fit_it_offers_a_varied_sample_and_empty_texts_last():
    pool = ["", *["apple pie"] * 5, *["golf course"] * 5]
    assert {pool[i] for i in Classifier().query(pool, 2)} == {"apple pie", "golf course"}
    assert Classifier().fit(TEXTS, LABELS).query(["", "soup", "tax"], 3)[-1] == 0


def test_one_class_and_empty_texts():
    model = Classifier().fit(["pizza", "", None], ["food", "food", None])
    assert model.predict(["", "golf"]).tolist() == ["food", "food"]
    assert model.predict([]).shape == (0,)
    assert model.explain([""]) == [[]]
    assert sorted(model.query(TEXTS, 99)) == list(range(12))


def test_it_asks_about_what_it_is_unsure_of():
    assert Classifier().fit(TEXTS, LABELS).query([*TEXTS, "income tax"], 1).tolist() == [12]


def test_a_missing_default_encoder_is_reported_and_done_without(monkeypatch):
    monkeypatch.setenv("HIGHLIT_ENCODER", "nobody/nothing")
    with pytest.warns(UserWarning, match="nobody/nothing"):
        model = Classifier().fit(TEXTS, LABELS)
    assert (model.encoder_, model.score(TEXTS, LABELS)) == (None, 1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Classifier().fit("one text", ["a"]), "must be a list"),
        (lambda: Classifier().fit(TEXTS, LABELS[1:]), "12 texts but 11 labels"),
        (lambda: Classifier().fit([1], ["a"]), "must be a string"),
        (lambda: Classifier().fit(["a", "b"], ["a", 1]), "all strings or all numbers"),
        (lambda: Classifier().fit(["a"], ["a"], [["z"]]), "Text 0: The highlight 'z'"),
        (lambda: Classifier().fit([], []), "no classes"),
        (lambda: Classifier().fit(["a"], ["a"], keywords=["b"]), "keywords"),
        (lambda: Classifier().fit(["a"], ["a"], keywords={"a": [3]}), "keywords"),
        (lambda: Classifier().fit(["a"], ["a"]).query(["b"], -1), "whole number"),
        (lambda: Classifier("magic").fit(["a"], ["a"]), "Unknown method"),
        (lambda: Classifier(options={"depth": 3}).fit(["a"], ["a"]), "depth"),
        (lambda: Classifier(query="magic").query(["a"]), "Unknown query"),
        (lambda: Classifier(random_state="a").fit(["a"], ["a"]), "random_state"),
        (lambda: Classifier().fit(csr_array(np.eye(2)), [0, 1]), "texts themselves"),
        (lambda: Classifier().fit(pd.DataFrame({"a": ["x"], "b": ["y"]}), [0]), "name it 'text'"),
        (lambda: Classifier().fit(["a"], pd.DataFrame([[0, 1]], columns=["x", "x"])), "one column for each"),
        (lambda: Classifier().fit(["a"], np.array([[0, 1]]), keywords={5: "a"}), "no column for 5"),
        (lambda: Classifier().fit(["a"], np.array([[0, 2]])), "must hold 0 or 1"),
        (lambda: Classifier().fit(["a"], ["a"]).score(["a"], [None]), "no labelled text"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_classes_with_a_name_alone_compete_with_those_that_have_examples():
    names = ["football", "cheese", "rain", "piano", "taxes", "horses", "trains", "doctors"]
    pool = [f"{start} {name}" for name in names for start in ("all about", "news of", "a word on")]
    model = Classifier().fit(pool[:6:3], names[:2], descriptions=dict.fromkeys(names, ""), unlabelled=pool)
    assert model.score(pool, np.repeat(names, 3)) == 1
