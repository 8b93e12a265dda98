"""What howsure wrote, met again beside the files that it was made from."""

import random

import pytest

import howsure
from tests.project.helpers import write_csv
from tests.readers.helpers import checked_read, long_rows, offered, one, synthetic, table

ANSWERS = synthetic()
TOPICS = ("price", "delivery", "service")


def topics(separator, people=("ana", "ben", "cho")):
    rng = random.Random(0)
    return {
        (f"r{n}", who): separator.join(sorted(rng.sample(TOPICS, rng.randint(1, 2))))
        for n in range(30)
        for who in people
    }


@pytest.mark.parametrize("pseudonyms", [False, True])
@pytest.mark.parametrize("out", ["results", "."])
def test_earlier_votes_do_not_undo_a_correction_or_double_the_team(tmp_path, out, pseudonyms):
    source = write_csv(tmp_path / "study.csv", long_rows(ANSWERS))
    howsure.write(howsure.analyze(source), tmp_path / out, pseudonyms=pseudonyms)
    key = next(key for key in ANSWERS if ANSWERS[key] != "neutral")
    corrected = ANSWERS | {key: "neutral"}
    write_csv(source, long_rows(corrected))
    assert offered(tmp_path, "written by howsure")[0] == {"label": corrected}


def test_a_folder_of_results_is_read_with_a_returned_batch(tmp_path):
    analysis = howsure.analyze(table(long_rows(topics(", "))))
    howsure.write(analysis, tmp_path)
    assert len(one(tmp_path)) == 90
    batch = table([("item", "annotator", "gain", "label"), ("r1", "dee", 1.1, "price")], "b.csv")
    assert len(one([tmp_path, batch])) == 91


@pytest.mark.parametrize("other", [" + ", ";", "|"])
def test_files_may_join_the_same_choices_in_different_ways(other):
    def read(separator):
        later = table(long_rows(topics(separator, ("dee",))), "later.csv")
        return [table(long_rows(topics(", "))), later]

    assert checked_read(read(other)).study().choice_names == tuple(sorted(TOPICS))
    assert one(read(other)) == one(read(", "))


def test_a_choice_may_hold_another_separator():
    answers = {key: own.replace("price", "price, tax") for key, own in topics(";").items()}
    assert "price, tax" in checked_read(table(long_rows(answers))).study().choice_names
