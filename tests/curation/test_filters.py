from dataclasses import replace

import pytest

import howsure
from howsure import InputError, readers
from howsure.curation.filters import curate

VOTES = {"a": "yyyyyyyyyyyy", "b": "yy", "c": "n", "d": "nny", "e": "yn"}


@pytest.fixture(scope="module")
def analysis():
    rows = [(item, j, vote) for item, votes in VOTES.items() for j, vote in enumerate(votes)]
    study = replace(readers.read(rows).study(), unlabelled=("f",), gold={"e": "y"})
    return howsure.analyze(study)


@pytest.mark.parametrize(
    ("keep", "items"),
    [("all", "abcdef"), ("unanimous", "ab"), ("settled", "ae"), ("ambiguous", "bcd")],
)
def test_what_each_filter_keeps(analysis, keep, items):
    assert "".join(analysis.items.take(curate(analysis, keep).rows)["item"]) == items


def test_the_shift_in_balance(analysis):
    curation = curate(analysis, "ambiguous")
    assert (curation.balance["before"], curation.balance["after"]) == ([2, 3], [2, 1])
    assert "“y” falls from 60% to 33%" in curation.reading
    assert "none of the 2 items labelled “n”" in curate(analysis, "unanimous").reading


def test_an_unknown_filter(analysis):
    with pytest.raises(InputError, match="unanimous"):
        curate(analysis, "best")


def test_the_unanimous_items_of_square(shared):
    path = next((shared / "square").glob("response*.json"))
    question = next(
        q for q in readers.read(path).receipt.all_questions if "acceptable" in q.lower()
    )
    curation = curate(howsure.analyze(path, question=question), "unanimous")
    assert (curation.items, curation.of) == (229, 480)
