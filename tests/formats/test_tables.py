"""Tables as people make them: which column is which, and what a cell means."""

import datetime
import json

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from formats.samples import xls

from highlit import Highlight, InputError, Record, read
from highlit.formats import screening_label

SOUP, LIFT = "The soup was wonderful.", "The lift was broken again."
RELEVANT, IRRELEVANT = ("relevant",), ("irrelevant",)


def pairs(source):
    return [(record.text, record.labels) for record in source]


@pytest.mark.parametrize(
    "header",
    ["text,label", "Review,Sentiment", "tweet,class", "BODY,category", "answer_3,label", "Why?,label"],
)
def test_the_text_and_the_label_are_found(save, header):
    source = read(save("a.csv", f"{header}\n{SOUP},good\n{LIFT},\n"))
    assert pairs(source) == [(SOUP, ("good",)), (LIFT, None)]
    assert list(source.columns.values()) == header.split(",")


@pytest.mark.parametrize("header", ["", "text\n", "answers\n", "What did you think of the hotel?\n"])
def test_a_single_column_keeps_its_commas_and_its_first_text(save, header):
    texts = ["Hot soup, cold bread.", "Slow lift, kind staff.", "Clean rooms, thin walls."]
    assert [record.text for record in read(save("a.csv", header + "\n".join(texts)))] == texts


def test_columns_without_a_header_are_numbered(save):
    path = save("a.tsv", f"good\t{SOUP}\nbad\t{LIFT}\n")
    assert pairs(read(path)) == [(SOUP, None), (LIFT, None)]
    assert pairs(read(path, columns={"label": "column 1"})) == [(SOUP, ("good",)), (LIFT, ("bad",))]


def test_a_row_of_usual_words_below_the_header_is_data(save):
    path = save("a.csv", f"said,label\n{SOUP} {LIFT},good\nreview,comment\n{LIFT},bad\n")
    assert [record.text for record in read(path)] == [f"{SOUP} {LIFT}", "review", LIFT]


def test_two_columns_of_prose_need_a_choice(save):
    path = save("a.csv", f"liked,disliked\n{SOUP},{LIFT}\n")
    with pytest.raises(InputError, match=r"any of 'liked', 'disliked'.*--column text=NAME"):
        list(read(path))
    assert read(path).header == ["liked", "disliked"]
    (record,) = read(path, columns={"text": "Disliked"})
    assert (record.text, record.fields) == (LIFT, {"liked": SOUP})


def test_two_columns_of_classes_need_a_choice_only_where_labels_matter(save):
    path = save("a.csv", f"text,topic,sentiment\n{SOUP},food,good\n")
    assert pairs(read(path)) == [(SOUP, None)]
    with pytest.raises(InputError, match="--column label=NAME"):
        list(read(path).for_task("classify"))


@pytest.mark.parametrize(("task", "labels"), [("classify", ("food",)), ("screen", RELEVANT)])
def test_the_task_chooses_between_classes_and_decisions(save, task, labels):
    assert pairs(read(save("a.csv", f"text,category,include\n{SOUP},food,yes\n"), task=task)) == [
        (SOUP, labels)
    ]


@pytest.mark.parametrize("header", ["abstract,category,include", "text,category,decision"])
def test_classes_beside_decisions_need_a_choice_where_either_may_be_meant(save, header):
    with pytest.raises(InputError, match=r"the labels could be in any of 'category', '(include|decision)'"):
        list(read(save("a.csv", f"{header}\n{SOUP},food,yes\n"), task="classify"))
    (record,) = read(save("b.csv", f"{header}\n{SOUP},,relevant\n"), task="classify")
    assert record.labels == RELEVANT


def test_one_class_typed_in_several_ways_is_one_class(save):
    typed = ["CAFÉ", "café", "Café.", "cafe\u0301", "ｃａｆé", "café", "cafe"]
    path = save("a.csv", "text,label\n" + "".join(f"{SOUP},{label}\n" for label in typed))
    assert [one.labels for one in read(path)] == [("café",)] * 6 + [("cafe",)]
    assert [one.labels[0] for one in read([{"text": SOUP, "label": label} for label in typed])] == typed


def test_the_fence_around_a_copied_table_is_no_record(save):
    assert pairs(read(save("a.csv", f"```csv\ntext,label\n{SOUP},good\n```\n"))) == [(SOUP, ("good",))]


def test_remarks_and_categories_in_a_list_of_references_are_only_fields(save):
    (record,) = read(save("a.csv", f"Title,DOI,Comments,Category\nWalks,10.1000/x,{SOUP},Sleep\n"))
    assert (record.text, record.labels, record.fields["Comments"]) == ("", None, SOUP)


@pytest.mark.parametrize("role", ["text", "label"])
def test_a_named_column_must_exist(save, role):
    with pytest.raises(InputError, match=f"no column 'verdict' for the {role}. The columns are 'title'"):
        list(read(save("a.csv", "title\nWalks\n"), columns={role: "verdict"}))


@pytest.mark.parametrize(
    "options", [{"columns": {"abstract": "x"}}, {"format": "doc"}, {"encoding": "zip"}, {"task": "sort"}]
)
def test_an_unknown_option_is_refused(options):
    with pytest.raises(InputError, match="Unknown"):
        read([], **options)


@pytest.mark.parametrize(
    ("column", "cells", "labels"),
    [
        ("label", ["a; b", "a|b", "['a', 'b']", '["a", "b"]'], [("a", "b")] * 4),
        ("label", ["a, b", "a", "a#b"], [("a", "b"), ("a",), ("a", "b")]),
        ("label", ["Arts, crafts", "C#", "C"], [("Arts, crafts",), ("C#",), ("C",)]),
        ("labels", ["a,b", "[]"], [("a", "b"), None]),
        ("label", ["1.0", "0", "-1", "nan"], [("1",), ("0",), ("-1",), None]),
    ],
)
def test_labels_in_cells(save, column, cells, labels):
    content = pd.DataFrame({"text": SOUP, column: cells}).to_csv(index=False)
    assert [record.labels for record in read(save("a.csv", content))] == labels


@pytest.mark.parametrize(
    ("label", "spellings"),
    [
        ("relevant", [1, 1.0, True, " Yes ", "INCLUDE", "１", "1,0", np.int64(1)]),
        ("irrelevant", [0, False, "Not_Relevant", "E", "excluded"]),
        (None, [None, float("nan"), "", -1, "Maybe", pd.NA]),
    ],
)
def test_decisions_as_people_type_them(label, spellings):
    assert [screening_label(spelling) for spelling in spellings] == [label] * len(spellings)


def test_an_unknown_decision_names_its_line_and_the_way_out(save):
    path = save("a.csv", 'title,label\n"Two\nlines",yes\nBoxes,shelf 4\n')
    with pytest.raises(InputError, match=r"a.csv, line 4: 'shelf 4' is not a screening decision.*label=,"):
        list(read(path, task="screen"))
    assert [one.fields["label"] for one in read(path, task="screen", columns={"label": None})] == [
        "yes",
        "shelf 4",
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [('"Walks,Slept\nBoxes,"Calm"', "not closed"), ("Walks,Slept, then woke", "beyond the header")],
)
def test_a_row_that_would_be_misread_is_refused(save, row, cause):
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        list(read(save("a.csv", f"title,abstract\nChoirs,Sang\n{row}\n")))


def test_repeated_and_missing_column_names_lose_nothing(save):
    (record,) = read(save("a.csv", ",title,x,x,\n0,Walks,1,2,\n"))
    assert record.fields == {"column 1": "0", "x": "1", "x (column 4)": "2"}


def test_a_late_accent_decides_the_encoding(save):
    content = "text\n" + f"{SOUP}\n" * 9000 + "A café in São Brelo served crème brûlée to José.\n"
    for encoding in ("utf-8", "cp1252"):
        assert list(read(save("a.csv", content.encode(encoding))))[-1].text.endswith("crème brûlée to José.")


@pytest.mark.parametrize("plain_rows", [0, 50])
@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("cp1252", "The patient\u2019s view"),
        ("cp1252", "Behçet disease"),
        ("cp1252", "Price £5 only"),
        ("mac-roman", "The patient\u2019s view"),
        ("mac-roman", "Ménière disease"),
        ("cp1250", "Jedzenie było bardzo dobre, ale dostawa się spóźniła"),
        ("cp1251", "Очень вкусная еда"),
        ("iso8859-5", "Очень вкусная еда и быстрая доставка"),
        ("koi8-u", "Дуже смачна їжа і швидка доставка"),
        ("iso8859-7", "Άριστο φαγητό και γρήγορη παράδοση"),
        ("gbk", "送餐很快味道很好吃分量也很足"),
    ],
)
def test_one_line_in_a_legacy_encoding_is_read(save, encoding, title, plain_rows):
    content = "id,title,abstract\n" + f"1,Soup,{SOUP}\n" * plain_rows + f'2,"{title}",We did a study.\n'
    assert list(read(save("a.csv", content.encode(encoding))))[-1].title == title


def test_a_stray_byte_does_not_garble_a_unicode_file(save):
    with pytest.raises(InputError, match="line 22: it is not valid utf-8"):
        list(read(save("a.csv", ("text\n" + "Müller café\n" * 20).encode() + b"Caf\xe9\n")))


def test_a_stray_null_beside_an_accent_is_still_text(save):
    content = "text\n" + f"{SOUP}\n" * 50 + "A café\0\n"
    assert list(read(save("a.csv", content.encode())))[-1].text == "A café\0"


def test_two_stray_quotes_in_a_tabbed_file_swallow_no_rows(save):
    records = read(save("a.tsv", 'text\tlabel\n" a film\t1\nof two halves\t0\nit ends "\t1\n'))
    assert [one.text for one in records] == ['" a film', "of two halves", 'it ends "']
    (quoted,) = read(save("b.tsv", 'text\tlabel\n"a film\nof two halves"\t1\n'))
    assert quoted.text == "a film\nof two halves"


def test_a_heading_may_say_how_to_answer(save):
    records = read(save("a.csv", "Title,Include (Y/N)\nWalks,Y\nMice,N\n"))
    assert [one.labels for one in records] == [("relevant",), ("irrelevant",)]


def test_one_long_line_of_chinese_is_not_cut_inside_a_character(save):
    text = "晚间散步对睡眠的影响" * 60_000
    assert [one.text for one in read(save("a.json", json.dumps([text], ensure_ascii=False)))] == [text]


def test_bytes_outside_the_encoding_name_their_line(save):
    with pytest.raises(InputError, match="line 3: it is not valid utf-8"):
        list(read(save("a.csv", b"text\nSoup\nCaf\xe9\n"), encoding="utf-8"))


def test_a_workbook_gives_every_sheet_of_records_and_names_the_rest(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        book.add_worksheet("Read me").write("A1", "Searched in March")
        for name, id in (("Scopus", 102199191), ("PubMed", 7)):
            sheet = book.add_worksheet(name)
            sheet.write_row("B3", ["ID", "Title", "Added"])
            sheet.write_row("B4", [id, 1984, datetime.date(2026, 3, 1)])
    source = read(tmp_path / "a.xlsx")
    assert [(one.id, one.title, one.fields) for one in source] == [
        ("102199191", "1984", {"sheet": "Scopus", "Added": "2026-03-01"}),
        ("7", "1984", {"sheet": "PubMed", "Added": "2026-03-01"}),
    ]
    assert source.skipped == ["sheet Read me"]


def workbook(save, suffix, cells):
    if suffix == "xls":
        return save("a.xls", xls(cells))
    with xlsxwriter.Workbook(path := save("a.xlsx", "")) as book:
        sheet = book.add_worksheet("0")
        for place, value in cells.items():
            sheet.write(*place, value)
    return path


@pytest.mark.parametrize("suffix", ["xlsx", "xls"])
def test_cells_far_apart_keep_their_rows_and_columns(save, suffix):
    cells = {(2, 1): "title", (2, 30): "label", (9, 1): "Walks", (9, 200): 7}
    path = workbook(save, suffix, cells | {(60_000, 1): "Boxes", (60_000, 30): "shelf 4"})
    assert [(one.title, one.labels, one.fields) for one in read(path)] == [
        ("Walks", None, {"column 201": 7}),
        ("Boxes", ("shelf 4",), {}),
    ]
    with pytest.raises(InputError, match="sheet '0', row 60001: 'shelf 4'"):
        list(read(path, task="screen"))


def test_an_excel_97_workbook(save):
    rows = [["ID", "Title", "Added", "Included"], [7, "Café", datetime.date(2026, 3, 1), True], [8, "Boxes"]]
    cells = {(row + 2, column + 1): one for row, own in enumerate(rows) for column, one in enumerate(own)}
    assert [(one.id, one.title, one.labels, one.fields) for one in read(save("a.xls", xls(cells)))] == [
        ("7", "Café", RELEVANT, {"Added": "2026-03-01", "Included": True}),
        ("8", "Boxes", None, {"Added": "", "Included": ""}),
    ]


def test_a_data_frame_with_missing_values():
    frame = pd.DataFrame(
        {
            "text": [SOUP, np.nan],
            "label": [1.0, np.nan],
            "seen": pd.to_datetime(["2026-03-01", None]),
            "stars": pd.array([4, None], "Int64"),
            "vector": [np.array([1, 2]), None],
        },
        index=pd.Index([7, 8], name="id"),
    )
    assert list(read(frame)) == [
        Record(
            "7",
            text=SOUP,
            labels=("1",),
            fields={"seen": "2026-03-01T00:00:00", "stars": 4, "vector": [1, 2]},
        ),
        Record("8", fields={"seen": None, "stars": None, "vector": None}),
    ]


def test_python_data_can_be_read_twice_and_mixed():
    ready = Record("r", text=LIFT, labels=("no",))
    marked = {"id": 1, "text": SOUP, "label": 1, "highlights": ["soup", (13, 22), Highlight(0, 3, label="x")]}
    source = read(iter([marked, ready, LIFT]), task="screen")
    assert pairs(source) == pairs(source) == [(SOUP, RELEVANT), (LIFT, IRRELEVANT), (LIFT, None)]
    assert next(iter(source)).highlights == (Highlight(4, 8), Highlight(13, 22), Highlight(0, 3, label="x"))
    assert read(source) is source
    assert list(read([])) == []


def test_a_label_may_first_appear_on_the_last_row():
    rows = [{"text": SOUP}] * 1000 + [{"text": LIFT, "label": "bad"}]
    assert pairs(read(rows))[-2:] == [(SOUP, None), (LIFT, ("bad",))]


def test_a_blank_label_is_not_filled_from_another_column():
    assert pairs(read([{"text": SOUP, "label": "good"}, {"text": LIFT, "category": "lifts"}]))[1] == (
        LIFT,
        None,
    )


@pytest.mark.parametrize("source", [7, b"text", [7], [None], [[SOUP]]])
def test_what_is_not_records_is_refused(source):
    with pytest.raises(InputError):
        list(read(source))


def test_a_column_of_key_points_is_highlights_only_if_named_so(save):
    path = save("a.csv", f"text,highlights\n{SOUP},wonderful\n")
    assert next(iter(read(path))).fields == {"highlights": "wonderful"}
    assert next(iter(read(path, columns={"highlights": "highlights"}))).highlights == (Highlight(13, 22),)


@pytest.mark.parametrize("year", ["2018", "2018.0", "2,018", "２０１８", "3 March 2018", "20180303"])
def test_a_year_as_spreadsheets_write_it(year):
    assert next(iter(read([{"title": "Walks", "year": year}]))).citation.year == "2018"


def test_reading_a_source_again_keeps_the_chosen_columns():
    source = read([{"text": SOUP, "other": LIFT}], columns={"text": "other"})
    assert pairs(read(source, task="screen")) == [(LIFT, None)]


@pytest.mark.parametrize(
    ("typed", "classes", "meant"),
    [
        ("Bad bad bad. bad", "", "bad bad bad bad"),
        ("C C++ C# A a 1 1.", "", "C C++ C# A a 1 1"),
        ("Bad Bad bad", "bad good", "bad bad bad"),
        ("US us us Us", "US us", "US us us Us"),
    ],
)
def test_the_spellings_of_one_class_are_joined_and_no_others(save, typed, classes, meant):
    path = save("a.csv", "text,label\n" + "".join(f"{SOUP},{label}\n" for label in typed.split()))
    records = read(path).for_task("classify", classes.split())
    assert [record.labels for record in records] == [(label,) for label in meant.split()]


@pytest.mark.parametrize(
    ("task", "labels", "marked", "meant"),
    [
        ("classify", "Bad bad bad good", "Bad BAD Good PER", [None, None, "good", "PER"]),
        ("screen", "Include Exclude", "include Exclude I", [None, "irrelevant", "I"]),
    ],
)
def test_a_highlight_s_label_is_read_as_a_document_s_is(save, task, labels, marked, meant):
    rows = [{"text": SOUP, "label": label} for label in labels.split()]
    rows[0]["highlights"] = [[start, start + 3, label] for start, label in enumerate(marked.split())]
    first, *_ = read(save("a.jsonl", "\n".join(map(json.dumps, rows))), task=task)
    assert [one.label for one in first.highlights] == meant


@pytest.mark.parametrize(
    ("saved", "meant"), [(["11.0", "", "120.0"], ["11", "", "120"]), (["1.0", "1.1"], ["1.0", "1.1"])]
)
def test_whole_numbers_that_a_data_frame_saved_with_a_point(save, saved, meant):
    rows = "".join(f"{id},{SOUP},12.0,3.0,10.0,19.0\n" for id in saved)
    records = list(read(save("a.csv", f"PMID,Title,Volume,Issue,Start Page,End Page\n{rows}")))
    assert [record.id for record in records] == meant
    cited = records[0].citation
    assert (cited.volume, cited.issue, cited.pages) == ("12", "3", "10-19")


def test_a_record_full_of_usual_words_is_not_taken_for_the_header(save):
    path = save("a.csv", f"Title,Abstract,Sort,Ann,Bo\nAbstracts,{SOUP},Review,y,Include\nLifts,{LIFT},,,\n")
    assert [(record.title, record.text) for record in read(path)] == [("Abstracts", SOUP), ("Lifts", LIFT)]


def test_nor_is_a_note_above_the_table_that_names_both_fields(save):
    path = save("a.csv", f"Searched in,Title,Abstract\nID,Title,Abstract,Year\n7,Soup,{SOUP},2020\n")
    assert [(record.id, record.text) for record in read(path)] == [("7", SOUP)]
