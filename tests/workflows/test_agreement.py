import random

import pandas as pd
import pytest

import howsure
from howsure.data.results import plain
from howsure.errors import AmbiguousInput
from howsure.readers import File

ROWS = [
    f"post{i},{('r10', 'r2', '')[i % 3]},coder{j},{'abc'[(i + (i * j % 7 == 3)) % 2]}"
    for i in range(30)
    for j in range(3)
]


def file(rows):
    return File("labels.csv", "\n".join(["item,round,annotator,label", *rows]).encode())


def test_each_group_is_measured_as_a_study_of_its_own():
    result = howsure.agreement(file(ROWS), by="round")
    assert pd.DataFrame(result.table)["items"].tolist() == [30, 10, 10, 10]
    assert result.table["group"] == [None, "r2", "r10", "(none)"]
    alone = howsure.agreement(file(row for row in ROWS if ",r2," in row))
    assert result.questions[0].groups[0].alpha == alone.questions[0].alpha


def test_an_unknown_column_lists_the_known_ones():
    with pytest.raises(AmbiguousInput) as caught:
        howsure.agreement(file(ROWS), by="week")
    assert caught.value.choices == ("round",)


def test_too_many_groups_are_refused():
    rows = (f"post{i},r{i // 2},coder{j},{'ab'[i % 2]}" for i in range(500) for j in range(2))
    with pytest.raises(howsure.InputError, match="250 values"):
        howsure.agreement(file(rows), by="round")


def test_the_order_of_rows_changes_nothing():
    shuffled = random.Random(0).sample(ROWS, len(ROWS))
    first, second = (howsure.agreement(file(rows), by="round") for rows in (ROWS, shuffled))
    assert plain(first.questions) == plain(second.questions)


def test_detail_can_be_left_for_later():
    assert howsure.agreement(file(ROWS), detail=False).questions[0].detail is None


@pytest.mark.parametrize(
    ("name", "question", "counts", "alpha"),
    [
        ("response", "Q2: Acceptable or Non-acceptable", (480, 199, 1_440, 229), 0.301231),
        ("question", "Q2: Subjective or Objective", (255, 182, 765, 216), -0.052342),
        ("question", "Q3: Sensitive or Non-sensitive", (255, 178, 726, 172), 0.572046),
    ],
)
def test_square(shared, name, question, counts, alpha):
    result = howsure.agreement(shared / "square" / f"{name}_test_ood_annotations.json")
    (found,) = (q for q in result.questions if q.question == question)
    assert (found.items, found.annotators, found.judgments, found.unanimous_items) == counts
    assert found.alpha.value == pytest.approx(alpha, abs=5e-7)
    if name == "response":
        assert sorted(result.table["level"]) == ["masi", "masi", "nominal"]
