"""Invented exports of the same two papers, and builders for archives."""

import io
import json
import sqlite3
import zipfile
from contextlib import closing

import xlwt

TITLES = ["Evening walks and sleep in retired ferry pilots", "Window boxes and mood"]
ABSTRACT = "We followed forty pilots. Those who walked slept longer."

SAMPLES = {
    "refs.ris": """TY  - JOUR
ID  - 11
TI  - Evening walks and sleep in retired ferry pilots
AU  - Marrowby, Ilse
AU  - Quennell, Tobiah
PY  - 2018/03/01/
T2  - Harbour Health Notes
VL  - 4
IS  - 2
SP  - 10
EP  - 19
DO  - https://doi.org/10.1000/walk_1
KW  - sleep
walking
C1  - Ward seven
AB  - We followed forty pilots. Those who walked slept longer.
ER  -

TY  - JOUR
TI  - Window boxes and mood
ER  -
""",
    "refs.nbib": """PMID- 11
TI  - Evening walks and sleep in retired
      ferry pilots
DP  - 2018 Mar
VI  - 4
IP  - 2
PG  - 10-19
LID - S0001 [pii]
LID - 10.1000/walk_1 [doi]
AB  - We followed forty pilots. Those who walked
      slept longer.
FAU - Marrowby, Ilse
AU  - Marrowby I
AD  - Ward seven
FAU - Quennell, Tobiah
AU  - Quennell T
JT  - Harbour Health Notes

PMID- 12
BTI - Window boxes and mood
""",
    "refs.enw": """%0 Journal Article
%A Marrowby, Ilse
%A Quennell, Tobiah
%T Evening walks and sleep in retired ferry pilots
%J Harbour Health Notes
%V 4
%N 2
%P 10-19
%D 2018
%M 11
%X We followed forty pilots.

Those who walked slept longer.

%R 10.1000/walk_1
%+ Ward seven

%0 Book
%T Window boxes and mood
""",
    "refs.ciw": """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Marrowby, I
   Quennell, T
AF Marrowby, Ilse
   Quennell, Tobiah
TI Evening walks and sleep in retired
   ferry pilots
SO Harbour Health Notes
ID SLEEP; WALKING
AB We followed forty pilots.
   Those who walked slept longer.
C1 Ward seven
PY 2018
VL 4
IS 2
BP 10
EP 19
DI 10.1000/walk_1
UT 11
ER

PT J
TI Window boxes and mood
ER

EF
""",
    "wos.tsv": "PT\tAF\tTI\tSO\tID\tAB\tC1\tPY\tVL\tIS\tBP\tEP\tDI\tUT\n"
    f"J\tMarrowby, Ilse; Quennell, Tobiah\t{TITLES[0]}\tHarbour Health Notes\tSLEEP\t{ABSTRACT}\t"
    '"Ward seven" annex\t2018\t4\t2\t10\t19\t10.1000/walk_1\t11\t\n'
    f"J\t\t{TITLES[1]}\t\t\t\t\t\t\t\t\t\t\t12\t\n",
    "refs.csv": "Key,Author,Title,Abstract Note,Publication Title,Publication Year,"
    "Volume,Issue,Pages,DOI,Place\n"
    f'11,"Marrowby, Ilse; Quennell, Tobiah",{TITLES[0]},{ABSTRACT},Harbour Health Notes,2018,4,2,10-19,'
    f"10.1000/walk_1,Ward seven\n12,,{TITLES[1]},,,,,,,,\n",
    "refs.bib": r"""@string{hh = "Harbour Health"}
@article{11,
  author = {Marrowby, Ilse and Quennell, Tobiah},
  title = {Evening walks and \emph{sleep} in retired {ferry} pilots},
  journal = hh # " Notes", year = 2018, volume = 4, number = {2}, pages = {10--19},
  doi = {10.1000/walk\_1}, address = {Ward seven},
  abstract = {We followed forty pilots. Those who walked slept longer.}
}
@book{11, title = {Window boxes and mood}, note = {a}, note = {b}}
""",
    "pubmed.xml": """<?xml version="1.0"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>11</PMID><Article>
<Journal><JournalIssue><Volume>4</Volume><Issue>2</Issue><PubDate><Year>2018</Year></PubDate></JournalIssue>
<Title>Harbour Health Notes</Title></Journal>
<ArticleTitle>Evening walks and <i>sleep</i> in retired ferry pilots</ArticleTitle>
<Pagination><MedlinePgn>10-19</MedlinePgn></Pagination>
<Abstract><AbstractText>We followed forty pilots. Those who walked slept longer.</AbstractText></Abstract>
<AuthorList><Author><LastName>Marrowby</LastName><ForeName>Ilse</ForeName>
<AffiliationInfo><Affiliation>Ward seven</Affiliation></AffiliationInfo></Author>
<Author><LastName>Quennell</LastName><ForeName>Tobiah</ForeName></Author></AuthorList>
</Article></MedlineCitation><PubmedData>
<ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.1000/cited</ArticleId></ArticleIdList>
</Reference></ReferenceList>
<ArticleIdList><ArticleId IdType="doi">10.1000/walk_1</ArticleId></ArticleIdList></PubmedData></PubmedArticle>
<PubmedBookArticle><BookDocument><PMID>12</PMID><Book><BookTitle>Window boxes and mood</BookTitle></Book>
</BookDocument></PubmedBookArticle></PubmedArticleSet>
""",
    "endnote.xml": """<?xml version="1.0" encoding="UTF-8"?><xml><records><record><rec-number>11</rec-number>
<ref-type name="Journal Article">17</ref-type><contributors><authors>
<author><style face="normal">Marrowby, Ilse</style></author><author>Quennell, Tobiah</author>
</authors></contributors><auth-address>Ward seven</auth-address>
<titles><title><style face="normal">Evening walks and </style><style face="italic">sleep</style><style
face="normal"> in retired ferry pilots</style></title><secondary-title>Harbour Health Notes</secondary-title>
</titles><pages>10-19</pages><volume>4</volume><number>2</number><dates><year>2018</year></dates>
<abstract>We followed forty pilots.&#xB;Those who walked slept longer.</abstract>
<electronic-resource-num>10.1000/walk_1</electronic-resource-num></record>
<record><titles><title>Window boxes and mood</title></titles></record></records></xml>
""",
}


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def xls(cells, sheets=1):
    """An Excel 97 workbook. `cells` maps (row, column) to a value."""
    book, stream, dated = xlwt.Workbook(), io.BytesIO(), xlwt.easyxf(num_format_str="yyyy-mm-dd")
    for number in range(sheets):
        sheet = book.add_sheet(str(number))
        for place, value in cells.items():
            sheet.write(*place, value, *[dated] * hasattr(value, "year"))
    book.save(stream)
    return stream.getvalue()


def database(script):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(script)
        return connection.serialize()


def asreview_project(version, mode="oracle", titles=("Walks", "Boxes", "Choirs")):
    """Three records, laid out as that version does: the first is irrelevant, the last relevant."""
    note = "notes" if version == 1 else "note"
    results = f"""CREATE TABLE results (record_id INTEGER, label INTEGER, {note} TEXT);
        INSERT INTO results VALUES (7, 1, 'Ask for it'), (5, 0, NULL), (6, NULL, NULL);"""
    records = """CREATE TABLE record (record_id INTEGER PRIMARY KEY, dataset_row INTEGER, title TEXT);
        INSERT INTO record VALUES (5, 0, 'Walks'), (6, 1, 'Boxes'), (7, 2, 'Choirs');"""
    listed = "CREATE TABLE record_table (record_id INT); INSERT INTO record_table VALUES (5), (6), (7);"
    layouts = {
        1: {"reviews/a1/results.sql": results + listed},
        2: {"reviews/a1/results.db": results, "data_store.db": records},
        3: {"results.db": results + records},
    }
    data = "title,ward\n" + "".join(f"{title},seven\n" for title in titles)
    parts = {"project.json": json.dumps({"mode": mode}), "data/refs.csv": data}
    return zipped(parts | {name: database(script) for name, script in layouts[version].items()})
