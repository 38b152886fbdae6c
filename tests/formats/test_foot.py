"""Totals and stray cells below a table are passed over and listed, and no record goes with them."""

import pytest
import xlsxwriter

from highlit import Project, read

SOUP = "The soup was wonderful."
WORDS = f"text,words\n{SOUP},40\n{SOUP},50\n{SOUP},30\n"
VOTES = "id,title,year,included\n1,Walks,2019,1\n2,Boxes,2020,0\n3,Choirs,2020,1\n"


@pytest.mark.parametrize(
    ("table", "foot"),
    [
        (WORDS, "Total,120"),
        (WORDS, "TOTAL:,3"),
        (WORDS, "Grand Total,120.00"),
        (WORDS, "合计,120"),
        (WORDS, "Total,120\nAverage,40"),
        (WORDS.replace(",", ";").replace("0\n", "0,5\n"), "Summe;121,5"),
        (WORDS.replace("0\n", "00\n"), 'Total,"1,200"'),
        (WORDS + f"{SOUP},1\n" * 300, "Total,420"),
        (f"text,share\n{SOUP},0.2\n{SOUP},0.3\n{SOUP},0.5\n", "Total,1"),
        ("title,included\n" + "".join(f"Walk {n},{int(100 < n < 105)}\n" for n in range(300)), "Total,4"),
        ("title,included\n" + "".join(f"Walk {n},{'1' * (100 < n < 105)}\n" for n in range(300)), "Total,4"),
        (f"text,id,words\n{SOUP},7,40\n{SOUP},9,50\n", "Total,2,90"),
        (VOTES, "Total,3,,"),
        (VOTES, "Total,,,"),
        (VOTES, ",Total,,2"),
        (VOTES, ",Total,6059,"),
        (f"text,label\n{SOUP},good\n{SOUP},bad\n", "Total,120"),
    ],
)
def test_a_table_with_totals_reads_as_one_without(save, table, foot):
    source, first = read(save("a.csv", f"{table}\n{foot}\n")), table.count("\n") + 2
    assert list(source) == list(read(save("b.csv", table)))
    assert source.skipped == [f"line {first + n}, a row of totals" for n in range(len(foot.splitlines()))]


@pytest.mark.parametrize(
    "table",
    [
        WORDS + "Total",
        WORDS + "Total,45",
        WORDS + "Total hip replacement,120",
        WORDS + "Average,120",
        WORDS + f"Total,120\n{SOUP},20",
        VOTES + "4,Total,2021,1",
        VOTES + ",Total,2021,",
        "title,id,cited\nWalks,1,1\nBoxes,2,2\nTotal,3,7",
        "title,year,cited\nWalks,2019,1\nBoxes,2020,2\nTotal,2020,7",
        "title,label,cited\nWalks,1,1\nBoxes,0,2\nTotal,1,7",
        "label,text\nshop,Corner shop\ndate,3 May\ntotal,99.50",
        f"text,label,\n{SOUP},1,\n{SOUP},0,\n,,x\nAverage,0,",
        f"text,label,\n{SOUP},1,\n{SOUP},0,\n,,x\nTotal,,",
        f"title,abstract,n\nWalks,{SOUP},1\nBoxes,{SOUP},2\nTotal,{SOUP},3",
        f"text,label\n{SOUP},0\n{SOUP},0\nTotal,1",
        f"text,id\n{SOUP},1\n{SOUP},2\nTotal,3",
        "label,text\ntotal,12\nshop,Corner shop\ntotal,99",
        "text,words\nTotal,120",
        f"text,note\n{SOUP},\n,see above",
        f"text,\n{SOUP},a\n,b",
        "text,\n" + f"{SOUP},\n" * 200 + f"{SOUP},a\n" * 10 + ",b",
        f"text,\n{SOUP},\n,{SOUP} {SOUP}",
        f"text,score\n{SOUP},0\n{SOUP},0\n{SOUP},0\nTotal,2",
        f"text,score\n{SOUP},-4\n{SOUP},1\n{SOUP},1\nTotal,2",
        f"text,year\n{SOUP},\n{SOUP},\nTotal,2021",
        f"text,year\n{SOUP},2019\n{SOUP},\nTotal,2021",
        "text,year\n" + f"{SOUP},n.d.\n" * 200 + f"{SOUP},2019\n{SOUP},2020\nTotal,2021",
        f"text,words,merged_ids\n{SOUP},40,\n{SOUP},80,\nTotal,120,",
    ],
)
def test_a_row_that_could_be_a_record_is_one(save, table):
    source = read(save("a.csv", table))
    assert (len(list(source)), source.skipped) == (table.count("\n"), [])


def test_predictions_get_every_row(save):
    assert list(read(save("a.csv", WORDS + "Total,120")).keeping_rows())[-1].text == "Total"


@pytest.mark.parametrize("first_with_foot", [True, False])
def test_a_file_is_known_again_whether_or_not_its_foot_was_imported(save, tmp_path, first_with_foot):
    source = read(save("a.csv", WORDS + "Total,120"))
    with Project.create(tmp_path / "a.highlit", task="classify") as project:
        assert (
            project.add(source.keeping_foot() if first_with_foot else source).records == 3 + first_with_foot
        )
        assert project.add(source).repeated
        assert not project.add(save("b.csv", WORDS.replace("soup", "stew") + "Total,120")).repeated


def test_an_import_lists_the_foot_of_each_sheet(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for name in "AB":
            sheet = book.add_worksheet(name)
            sheet.write_column("B2", ["title", "Walks", "Boxes", "Total"])
            sheet.write_column("C2", ["pupils", 50, 70])
            sheet.write_formula("C5", "=SUM(C3:C4)", None, 120)
        sheet.write("XFD1048576", "x")
    with Project.create(tmp_path / "a.highlit", task="screen") as project:
        summary = project.add(read(tmp_path / "a.xlsx"), deduplicate=False)
    assert summary.records == 4
    assert list(summary.skipped) == [
        "sheet 'A', row 5, a row of totals",
        "sheet 'B', row 5, a row of totals",
        "sheet 'B', row 1048576, a stray cell",
    ]
