"""Invented pairs, each written the way that some database writes it."""

from dataclasses import fields, replace

import pytest

from highlit.dedup import find
from highlit.records import Citation, Record

TITLE = "Oral velotrexin for haemolytic anaemia in children: a randomised trial"
ABSTRACT = (
    "We gave velotrexin or a placebo to 240 children with haemolytic anaemia in nine clinics. After "
    "twelve weeks the treated children needed fewer transfusions, and their haemoglobin had risen. Nausea"
    " was the commonest harm."
)
OTHER_ABSTRACT = (
    "Mice were fed a diet rich in iron for one year, and their livers were then studied under the "
    "microscope. Scarring was widespread in the oldest animals but absent from those that had also been "
    "given green tea."
)
PAPER = Record(
    title=TITLE,
    citation=Citation(
        ("Müller, Anna", "Okafor, B.", "Lindqvist, C."),
        "2019",
        "Journal of Invented Haematology",
        "41",
        "3",
        "213-221",
    ),
)
UNPLACED = {"volume": "", "issue": "", "pages": ""}
BARE = {"authors": (), "year": "", "journal": "", **UNPLACED}
TALK = {"issue": "Suppl 1", "pages": "S35", "doi": "10.1000/supplement"}
OTHERS = ("Tanaka, D.", "Reyes, E.")


def paper(**changes):
    cited = {field.name: changes.pop(field.name) for field in fields(Citation) if field.name in changes}
    return replace(PAPER, citation=replace(PAPER.citation, **cited), **changes)


def titled(first, second, **both):
    return both | {"title": first}, both | {"title": second}


def verdict(first, second):
    verdicts = set()
    for pair in ([first, second], [second, first]):
        matches = find([paper(**changes) for changes in pair])
        verdicts.add("merged" if matches.certain else "queued" if matches.doubtful else "apart")
    assert len(verdicts) == 1, "the order of the records decided"
    return verdicts.pop()


ONE_WORK = {
    "a copy": ({}, {}),
    "capitals and a full stop": ({}, {"title": TITLE.upper() + "."}),
    "American spelling": (
        {},
        {"title": "Oral velotrexin for hemolytic anemia in children: a randomized trial"},
    ),
    "a slip": ({"pages": "213"}, {"title": TITLE.replace("velotrexin", "velotrexen")}),
    "markup and Greek": titled(
        "TNF-α and <i>E. coli</i> &amp; sepsis", "TNF-alpha and {E}. coli & sepsis", pages="9"
    ),
    "Ovid's notes": ({}, {"title": f"{TITLE}. [Review] [45 refs]", "pages": ""}),
    "a pointer to the erratum": (
        {},
        {"title": f"{TITLE}.[Erratum appears in J Inv Haem. 2020;42(1):9 [added]]"},
    ),
    "a translated title": ({"title": f"[{TITLE}]"}, {"title": f"{TITLE}. [German]"}),
    "no subtitle": ({}, {"title": TITLE.split(":")[0]}),
    "an abstract's number": titled(TITLE, f"P-104 {TITLE}", **TALK),
    "an acronym": titled(TITLE, TITLE.replace("anaemia", "anaemia (HA)"), **TALK),
    "an abbreviated journal": ({}, {"journal": "J Invent Haematol", "pages": ""}),
    "a translated journal": ({}, {"journal": "Zeitschrift für Blut"}),
    "PubMed's names and pages": ({}, {"authors": ("Muller A", "Okafor B"), "pages": "213-21"}),
    "names run together": ({"pages": ""}, {"authors": ("Mueller A.Okafor B.Lindqvist C.",)}),
    "given names first": ({"pages": ""}, {"authors": ("Anna Müller", "Ben Okafor")}),
    "a study group": ({}, {"authors": ("Velotrexin Trialists",)}),
    "online the year before": ({}, {"year": "2018"}),
    "ahead of print": ({}, UNPLACED),
    "a lost first page": ({}, {"pages": "Suppl-21"}),
    "pages read as a date": ({"pages": "9-11"}, {"pages": "11-Sep"}),
    "a damaged volume": (TALK, TALK | {"volume": "1", "doi": ""}),
    "an article number": (
        {"pages": "e10293"},
        {"volume": "41 (3) (no pagination)", "issue": "e10293", "pages": ""},
    ),
    "a DOI as a link": (
        {"doi": "10.1000/A(1)"},
        {"doi": "https://doi.org/10.1000/a%281%29", "journal": ""} | UNPLACED,
    ),
    "only title and abstract": (
        BARE | {"text": ABSTRACT},
        BARE | {"text": ABSTRACT + " © 2019 The Authors."},
    ),
    "only title and DOI": (BARE | {"doi": "10.1000/a"},) * 2,
    "only a text": (BARE | {"title": "", "text": ABSTRACT},) * 2,
    "Chinese": titled(
        "维洛曲辛治疗儿童溶血性贫血的随机试验", "维洛曲辛治疗儿童溶血性贫血的随机试验。", pages=""
    ),
    "Russian": titled("Лечение анемии у детей велотрексином", "ЛЕЧЕНИЕ АНЕМИИ У ДЕТЕЙ ВЕЛОТРЕКСИНОМ"),
    "one erratum": titled(f"Erratum: {TITLE}", f"{TITLE} (vol 41, pg 213, 2019)", pages="877"),
}

TWO_WORKS = {
    "an erratum": ({}, {"title": f"Erratum: {TITLE}"}),
    "a correction": ({}, {"title": f"Correction to: {TITLE}", **UNPLACED}),
    "Web of Science's erratum": ({}, {"title": f"{TITLE} (vol 41, pg 213, 2019)", **UNPLACED}),
    "Embase's erratum": ({}, {"title": f"{TITLE} (J Invent Haematol (2019) 41 (213-221))", **UNPLACED}),
    "an erratum by its type": ({}, {"kind": "Published Erratum", **UNPLACED}),
    "an unmarked erratum": ({}, {"issue": "9", "pages": "877"}),
    "a retraction": ({}, {"title": f"Retraction: {TITLE}"}),
    "a reply": titled(TITLE, f"{TITLE} - Reply", pages="50-51"),
    "a reply in brackets": titled(TITLE, f"{TITLE} [Authors' reply]", pages="50-51"),
    "a comment": titled(TITLE, f"Re: {TITLE}", **UNPLACED),
    "an unmarked reply": (
        {"pages": "50-52", "doi": "10.1000/c"},
        {"pages": "50-52", "doi": "10.1000/c", "authors": OTHERS},
    ),
    "abstracts that share a DOI": (TALK, TALK | {"title": "Green tea and the livers of old mice"}),
    "like abstracts on a page": titled(TITLE, TITLE.replace("children", "adults"), **TALK),
    "a prefix": titled(
        "Microvascular harm of oral velotrexin", "Macrovascular harm of oral velotrexin", **TALK
    ),
    "a letter of the alphabet": titled(
        "Velotrexin in chronic hepatitis B", "Velotrexin in chronic hepatitis C", **TALK
    ),
    "a negation": titled("Velotrexin does prevent anaemia", "Velotrexin does not prevent anaemia", **TALK),
    "a session's pages": titled(TITLE, TITLE.replace("children", "adults"), pages="101-290"),
    "papers that start at page 1": titled(TITLE, TITLE.replace("children", "adults"), pages="1-9"),
    "parts": titled(f"{TITLE}. Part I", f"{TITLE}. Part II"),
    "parts in brackets": titled(f"{TITLE} [Part 1]", f"{TITLE} [Part 2]", **UNPLACED),
    "bare numerals": titled(f"{TITLE}. I", f"{TITLE}. II", **UNPLACED),
    "years in the title": titled(
        "Anaemia in Norway, report 2018", "Anaemia in Norway, report 2019", **UNPLACED
    ),
    "a talk and its paper": ({}, TALK),
    "a talk without pages": (
        {},
        {"journal": "Journal of Invented Haematology. Conference: 9th Meeting", **UNPLACED},
    ),
    "a page of abstracts": ({"issue": ""}, {"issue": "", "pages": "A1754"}),
    "an unmarked talk without pages": ({}, {"issue": "", "pages": ""}),
    "two supplements": ({"issue": "Suppl 1", "pages": ""}, {"issue": "Supplement 2", "pages": ""}),
    "another journal": (UNPLACED, UNPLACED | {"journal": "Invented Paediatrics"}),
    "a sister journal": (UNPLACED | {"journal": "Marrow"}, UNPLACED | {"journal": "Marrow: Case Reports"}),
    "a like journal": (UNPLACED | {"journal": "Neurology"}, UNPLACED | {"journal": "Neuroradiology"}),
    "a thesis": ({"text": ABSTRACT}, {"text": ABSTRACT, "journal": "", **UNPLACED}),
    "an updated review": (UNPLACED | {"pages": "CD001234"}, UNPLACED | {"pages": "CD001234", "year": "2020"}),
    "two DOIs": ({"doi": "10.1000/a"}, {"doi": "10.1000/a.pub2"}),
    "two abstracts": (UNPLACED | {"text": ABSTRACT}, UNPLACED | {"text": OTHER_ABSTRACT}),
    "twin trials": (
        UNPLACED | {"journal": "", "url": "registry/1"},
        UNPLACED | {"journal": "", "url": "registry/2"},
    ),
    "a column": ({"title": "Editorial", "pages": "1"}, {"title": "Editorial", "pages": "1", "issue": "4"}),
    "a heading without pages": titled("Book reviews", "Book reviews", pages=""),
    "only a title": (BARE, BARE),
    "nothing": (BARE | {"title": ""},) * 2,
    "a placeholder": (BARE | {"title": "Editorial", "text": "[No abstract available]"},) * 2,
    "Chinese": titled("维洛曲辛治疗儿童溶血性贫血", "绿茶对老年小鼠肝脏的影响研究", **TALK),
    "Chinese, one character": titled(
        "维洛曲辛治疗男性溶血性贫血的试验", "维洛曲辛治疗女性溶血性贫血的试验", **TALK
    ),
    "Hindi vowel signs": titled("बच्चों में दिल की बीमारी", "बच्चों में दाल की बीमारी", **TALK),
    "a translation": ({}, {"title": "Лечение анемии у детей велотрексином"}),
}


@pytest.mark.parametrize("name", ONE_WORK)
def test_one_work_is_merged(name):
    assert verdict(*ONE_WORK[name]) == "merged"


@pytest.mark.parametrize("name", TWO_WORKS)
def test_two_works_are_not_merged(name):
    assert verdict(*TWO_WORKS[name]) != "merged"


@pytest.mark.parametrize("name", ["only a title", "a translation", "two DOIs", "a thesis", "a prefix"])
def test_a_likely_pair_is_queued(name):
    assert verdict(*TWO_WORKS[name]) == "queued"


@pytest.mark.parametrize("name", ["an erratum", "a reply", "parts", "abstracts that share a DOI", "nothing"])
def test_nobody_is_asked_about_a_plain_case(name):
    assert verdict(*TWO_WORKS[name]) == "apart"


def test_the_queue_says_what_differs():
    assert find([PAPER, paper(pages="313-321")]).doubtful == [
        (0, 1, "They have the same title, but their pages differ.")
    ]
