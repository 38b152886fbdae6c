"""The formats of databases and reference managers."""

from dataclasses import replace

import pytest
from formats.samples import ABSTRACT, SAMPLES, TITLES, asreview_project

from highlit import InputError, read
from highlit.formats import write
from highlit.formats.latex import from_latex
from highlit.records import Citation, Result

AUTHORS = ("Marrowby, Ilse", "Quennell, Tobiah")
RELEVANT, IRRELEVANT = ("relevant",), ("irrelevant",)


def check_papers(records):
    first, second = records
    assert (first.id, first.text, [first.title, second.title]) == ("11", ABSTRACT, TITLES)
    cited = Citation(AUTHORS, "2018", "Harbour Health Notes", "4", "2", "10-19", "10.1000/walk_1")
    assert replace(first.citation, kind="") == cited
    assert "Ward seven" in str(first.fields)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_every_format_gives_the_same_papers_whatever_the_file_is_called(save, name, encoding, line_end):
    check_papers(read(save("export.txt", SAMPLES[name].replace("\n", line_end).encode(encoding))))


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("out", ["out.ris", "out.bib", "out.csv"])
def test_any_format_converts_to_any_other(save, tmp_path, name, out):
    write(map(Result, read(save(name, SAMPLES[name]))), tmp_path / out)
    check_papers(read(tmp_path / out))


@pytest.mark.parametrize("name", ["refs.ris", "refs.nbib", "refs.enw", "refs.ciw", "refs.bib", "refs.csv"])
def test_files_joined_end_to_end_lose_no_record(save, name):
    assert [record.title for record in read(save(name, ("\ufeff" + SAMPLES[name]) * 2))] == TITLES * 2


def test_ris_without_any_er_still_has_its_records(save):
    records = read(save("a.ris", "1.\nTY  - JOUR\nTI  - One\n\n2.\nTY  - JOUR\nTI  - Two\n"))
    assert [record.title for record in records] == ["One", "Two"]


def test_one_space_before_the_dash_is_a_tag_only_in_files_that_write_it_so(save):
    (loose,) = read(save("a.ris", "TY - JOUR\nTI - One\nER -\n"))
    (strict,) = read(save("b.ris", "TY  - JOUR\nAB  - Tumours were\nER - positive.\nER  -\n"))
    assert (loose.title, strict.text) == ("One", "Tumours were ER - positive.")


def test_a_tag_after_er_stays_with_the_record_before_it(save):
    one, two = read(
        save("a.ris", "TY  - JOUR\nTI  - A\nER  -\nNL  - Short\n\nLink\n\nTY  - JOUR\nTI  - B\nER  -\n")
    )
    assert (one.fields["NL"], two.fields) == ("Short", {"TY": "JOUR"})


def test_a_user_can_name_a_tag_as_the_label(save):
    path = save("a.ris", "TY  - JOUR\nTI  - A\nER  -\n" * 300 + "TY  - JOUR\nTI  - B\nLB  - Include\nER  -\n")
    assert [one.labels for one in read(path, columns={"label": "LB"}, task="screen")][-2:] == [None, RELEVANT]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", SAMPLES["refs.ciw"][:200], "a.txt, line 3: .*cut off"),
        ("a.xml", SAMPLES["pubmed.xml"][:400], "a.xml, line 6: this is not valid XML"),
        (
            "a.bib",
            "@misc{a, title={A}}\n@misc{b, title={B",
            "a.bib, line 2: this is not a valid BibTeX entry",
        ),
        ("a.ris", "<!DOCTYPE html><html><body>Sign in</body></html>", "a.ris: this is an HTML web page"),
        ("a.ris", "Nothing was found.", "a.ris: its content is not RIS"),
        ("a.xml", "<feed><entry/></feed>", "a.xml: its content is not PubMed XML or EndNote XML"),
    ],
)
def test_a_broken_export_is_refused(save, name, content, message):
    with pytest.raises(InputError, match=message):
        list(read(save(name, content)))


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"Gr{\o}nvik, Fran\c{c}ois {\'\i} {\ss} \v S", "Grønvik, François í ß Š"),
        (r"\textit{E. coli} and {\em mice}", "E. coli and mice"),
        (r"TNF-$\alpha$ at p $\leq$ 0.05", "TNF-α at p ≤ 0.05"),
        (r"Stra\ss e, p {\textless} 1, a\textendash b", "Straße, p < 1, a–b"),
        (r"From $5 to $10 in 40% of R&D", "From $5 to $10 in 40% of R&D"),
        (r"C:\Users\Ilse", r"C:\Users\Ilse"),
    ],
)
def test_latex_becomes_text(latex, text):
    assert from_latex(latex) == text


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_asreview_project_brings_its_decisions(save, version):
    records = list(read(save("a.asreview", asreview_project(version))))
    assert [record.labels for record in records] == [IRRELEVANT, None, RELEVANT]
    assert (records[2].fields["ward"], records[2].fields["asreview_note"]) == ("seven", "Ask for it")


def test_an_asreview_simulation_decided_nothing(save):
    assert [one.labels for one in read(save("a.asreview", asreview_project(3, "simulate")))] == [None] * 3


@pytest.mark.parametrize(("version", "titles"), [(1, ["Walks", "Choirs"]), (3, ["Choirs", "Boxes", "Walks"])])
def test_an_asreview_decision_never_lands_on_another_record(save, version, titles):
    with pytest.raises(InputError, match="do not line up"):
        list(read(save("a.asreview", asreview_project(version, titles=titles))))


@pytest.mark.parametrize(
    ("stage", "labels"),
    [("included", RELEVANT), ("select", RELEVANT), ("irrelevant", IRRELEVANT), ("screen", None)],
)
def test_covidence_names_the_decision_in_the_file_name(save, stage, labels):
    (record,) = read(save(f"review_12_{stage}_csv_20260101120000.csv", "Title,Covidence #\nWalks,#4\n"))
    assert (record.id, record.labels) == ("#4", labels)


def test_joined_ris_files_may_space_their_tags_differently(save):
    strict, loose = "TY  - JOUR\nTI  - Tumours,\nER - positive\nER  - \n", "TY - JOUR\nTI - Walks\nER -\n"
    titles = [one.title for one in read(save("a.ris", strict + loose + strict))]
    assert titles == ["Tumours, ER - positive", "Walks", "Tumours, ER - positive"]


@pytest.mark.parametrize("name", ["refs.ris", "refs.nbib", "refs.enw", "refs.ciw"])
def test_tags_copied_from_a_web_page_with_no_break_spaces(save, name):
    first, second = read(save(name, SAMPLES[name].replace(" ", "\xa0")))
    assert [" ".join(text.split()) for text in (first.title, second.title, first.text)] == [*TITLES, ABSTRACT]


def test_bibtex_strings_and_line_numbers_hold_through_a_long_file(save):
    entries = "@string{w = {Walks}}\n" + "@misc{a,\n  title = w}\n" * 4000
    assert [one.title for one in read(save("a.bib", entries))] == ["Walks"] * 4000
    with pytest.raises(InputError, match="line 8002: this is not a valid BibTeX entry"):
        list(read(save("b.bib", entries + "@misc{b, title = {")))
