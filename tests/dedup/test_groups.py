from itertools import combinations, permutations

import pytest
from dedup.measure import PILES, gold, invented, score
from dedup.test_pairs import ABSTRACT, ONE_WORK, PAPER, TWO_WORKS, UNPLACED, paper
from hypothesis import given
from hypothesis import strategies as st

from highlit.dedup import Matches, find, fullest, groups
from highlit.dedup.candidates import candidates
from highlit.dedup.comparison import Comparison
from highlit.dedup.places import read_doi
from highlit.dedup.titles import Likeness, Title, likeness, resemble_next
from highlit.records import Citation, Record

EXAMPLES = [paper(**changes) for pair in (*ONE_WORK.values(), *TWO_WORKS.values()) for changes in pair]
LATER = paper(issue="9", pages="877-885")
VAGUE = paper(**UNPLACED)


@pytest.mark.parametrize("records", list(permutations([PAPER, LATER, VAGUE])))
def test_a_record_that_fits_two_works_joins_neither(records):
    matches = find(records)
    assert matches.certain == []
    assert sum(records.index(VAGUE) in pair[:2] for pair in matches.doubtful) == 2


def test_a_vague_record_merged_earlier_does_not_bring_in_another_work():
    assert find([PAPER, VAGUE, LATER], new_from=2, together=[[0, 1]]).certain == []


def test_a_group_that_grows_lists_its_old_members():
    records = [PAPER, paper(title="Merged by a person"), PAPER]
    assert find(records, new_from=2, together=[[0, 1]]).certain == [[0, 1, 2]]


def test_old_pairs_are_left_alone():
    assert find([PAPER, PAPER, Record(title="Something else")], new_from=2) == Matches([], [])


def test_separated_records_do_not_meet_through_a_third():
    matches = find([PAPER] * 3, apart=[(0, 1)])
    assert matches == Matches([[0, 2]], [])


def test_two_works_are_asked_about_once():
    other = paper(pages="313-321")
    matches = find([PAPER, PAPER, other, other])
    assert matches.certain == [[0, 1], [2, 3]]
    assert len(matches.doubtful) == 1


@given(st.lists(st.sampled_from(EXAMPLES), max_size=12))
def test_groups_are_disjoint_and_hold_one_doi(records):
    matches = find(records)
    members = [i for group in matches.certain for i in group]
    assert len(members) == len(set(members))
    for group in matches.certain:
        assert len({read_doi(records[i].citation.doi) for i in group} - {""}) <= 1
        assert not set(combinations(group, 2)) & {pair[:2] for pair in matches.doubtful}


FIELD = st.text(max_size=20) | st.text("0123456789-–([]). Se²٣", max_size=20)


@given(
    st.builds(Record, title=FIELD, text=FIELD, citation=st.builds(Citation, st.tuples(FIELD), *[FIELD] * 6))
)
def test_any_text_in_any_field_leaves_other_records_alone(record):
    assert [2, 3] in find([record, record, PAPER, PAPER]).certain


@pytest.mark.parametrize("filler", ["[", "(", "9", "a ", "... ", "<a", "[see "])
def test_huge_fields_are_read_only_in_part(filler):
    huge = filler * 200_000
    record = Record(title=huge, text=huge, citation=Citation((huge,), *[huge] * 8))
    assert [2, 3] in find([record, record, PAPER, PAPER]).certain


@pytest.mark.parametrize("pile", PILES)
def test_crowds_are_matched_with_a_bounded_number_of_comparisons(pile):
    records, works = invented(600, pile)
    counts = score(records, works)
    assert (counts["missed"], counts["false merges"]) == (0, 0)
    assert len(candidates(records, 0)) < 25 * len(records)
    assert len(candidates(records, len(records) - 1)) < 50


@given(*[st.text("ab", min_size=10, max_size=40)] * 2)
def test_titles_that_are_passed_over_in_bulk_are_those_that_differ(a, b):
    keys = [a, b, a + b, b + a, a[1:]]
    alike = [likeness(Title.of(a), Title.of(other)) != Likeness.DIFFERENT for other in keys[1:]]
    found = resemble_next(keys, 6)
    assert found[0].tolist() == [*alike, False, False] and not found[-1].any()


def test_copies_of_a_work_cost_one_comparison_each(monkeypatch):
    made = []
    monkeypatch.setattr(groups, "Comparison", lambda *pair: made.append(pair) or Comparison(*pair))
    assert find([paper(text=f"{n} {ABSTRACT}") for n in range(50)]).certain == [list(range(50))]
    assert len(made) == 49


def test_only_the_records_that_are_compared_are_read_again():
    asked = []

    class Lazy(list):
        def __getitem__(self, i):
            asked.append(i)
            return super().__getitem__(i)

    others = [Record(title=f"{n**7} {(n + 1000) ** 7}") for n in range(100, 5000, 7)]
    assert find(Lazy([PAPER, *others, PAPER])).certain == [[0, len(others) + 1]]
    assert sorted(asked) == [0, len(others) + 1]


def test_the_fullest_record_has_the_abstract_and_then_the_citation():
    assert fullest([PAPER, paper(text=ABSTRACT, **UNPLACED), VAGUE]) == 1
    assert fullest([VAGUE, PAPER, PAPER]) == 1


def test_public_gold_sets(shared):
    counts = [score(*gold(path)) for path in (shared / "files" / "dedup").glob("*.gz")]
    assert sum(count["false merges"] for count in counts) == 0
    assert sum(count["missed"] for count in counts) < 0.02 * sum(count["duplicates"] for count in counts)
