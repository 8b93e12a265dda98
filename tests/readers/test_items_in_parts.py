"""Items that two things name together: a query and a document, or a video and an interval."""

import random

import pytest

from tests.readers.helpers import PEOPLE, by_question, checked_read, offered, one, table, typed


def graded(firsts, seconds, seed=0):
    """{(first, second, annotator): grade}"""
    rng = random.Random(seed)
    return {
        (first, second, who): str(min(max(true + rng.choice([-1, 0, 0, 0, 0, 1]), 0), 3))
        for first in firsts
        for second in seconds(first)
        for true in [rng.randrange(4)]
        for who in PEOPLE
    }


def expected(grades):
    return {(f"{first} / {second}", who): own for (first, second, who), own in grades.items()}


RELEVANCE = graded(range(401, 409), lambda topic: (f"d{topic * 18 + n}" for n in range(20)))
INTERVALS = graded([f"c{n}" for n in range(10)], lambda _: range(1, 21))


@pytest.mark.parametrize("line", ["{} 0 {} {}\n", "{}\tQ0\t{}\t{}\n"])
def test_qrels_are_matched_by_topic_and_document(line):
    def qrels(who):
        rows = [line.format(*key[:2], own) for key, own in RELEVANCE.items() if key[2] == who]
        return typed("".join(random.Random(who).sample(rows, len(rows))), f"{who}.txt")

    files = list(map(qrels, PEOPLE))
    assert one(files) == expected(RELEVANCE)
    assert checked_read(files).study().level == "interval"


def test_a_bare_matrix_with_an_idle_rater_is_no_qrels():
    rng = random.Random(0)
    rows = [[rng.randrange(3), 0, rng.randrange(3), rng.randrange(3)] for _ in range(40)]
    assert checked_read(table(rows), layout="wide").study().n_annotators == 4


def test_files_that_line_up_keep_their_ids():
    def sheet(who):
        rows = ((f"q{a}", b, own) for (a, b, by), own in RELEVANCE.items() if by == who)
        return table([("query-id", "corpus-id", "score"), *rows], f"{who}.csv")

    found = one(list(map(sheet, PEOPLE)))
    assert found == {(f"q{item}", who): own for (item, who), own in expected(RELEVANCE).items()}


def side_by_side(name):
    header = [name.format(n) for n in range(1, 21)]
    rows = {
        (child, who): [INTERVALS[child, n, who] for n in range(1, 21)]
        for child, _, who in INTERVALS
    }
    long = table([("child", "coder", *header), *((*key, *own) for key, own in rows.items())])
    files = [
        table(
            [("child", *header), *((c, *own) for (c, by), own in rows.items() if by == who)],
            f"{who}.csv",
        )
        for who in PEOPLE
    ]
    return long, files


@pytest.mark.parametrize("name", ["interval_{}", "Trial {}", "clip{}"])
def test_numbered_intervals_are_first_offered_as_items(name):
    for source in side_by_side(name):
        assert list(offered(source, "may each be an item")[0].values()) == [expected(INTERVALS)]


def test_numbered_intervals_can_still_be_questions():
    long, _ = side_by_side("interval_{}")
    assert 20 in map(len, offered(long))


def test_numbered_questions_are_not_asked_about():
    long, _ = side_by_side("item{}")
    assert len(by_question(long)) == 20
