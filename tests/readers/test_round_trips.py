"""What howsure wrote, met again beside the files that it was made from."""

import random

import pytest

import howsure
from howsure.example_annotators import groups_csv
from howsure.readers import File
from tests.project.helpers import read_csv, write_csv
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


PADDED = {(f"{int(item[-2:], 36):05}", who): own for (item, who), own in ANSWERS.items()}


def test_unlabelled_items_whose_ids_lost_their_zeros_are_not_new():
    listed = [*{str(int(item)) for item, _ in PADDED}, "99999"]
    batch = howsure.next_batch(table(long_rows(PADDED)), judgments=50, unlabelled=listed)
    assert set(batch.rows["item"]) == {"99999"}


def test_checkpoints_that_a_spreadsheet_saved_again_pick_the_same():
    rng, labels = random.Random(0), table(long_rows(PADDED))
    header = ("item", "checkpoint", "p:negative", "p:neutral", "p:positive")
    rows = [
        (item, step, *(f"{rng.random() / 3:.4f}" for _ in range(3)))
        for item in sorted({item for item, _ in PADDED})
        for step in (1, 2, 3)
    ]
    saved = [(int(item), step, *(p.replace(".", ",") for p in rest)) for item, step, *rest in rows]
    clean, again = (
        howsure.select(labels, checkpoints=own, pick="demonstrations").table
        for own in (table([header, *rows]), table([header, *saved], separator=";"))
    )
    assert clean.height > 0
    assert again == clean


def test_answers_typed_into_a_sheet_of_picks_stay_with_their_candidates():
    parts = {f"c{n}": (f"What is said of {n}?", f"Only this, of {n}.") for n in range(20)}
    picks = [
        (item, "\n".join(own), *own, who, ("yes", "no")[n % 2])
        for n, (item, own) in enumerate(list(parts.items())[:10])
        for who in ("ana", "ben")
    ]
    made = [(item, *own, "yes", 2, "model-generated") for item, own in parts.items()]
    study = checked_read(
        [
            table([("item", "text", "question", "response", "annotator", "label"), *picks]),
            table([("item", "question", "response", "class", "round", "origin"), *made], "2.csv"),
        ]
    ).study()
    assert (study.n_items, len(study.unlabelled)) == (10, 10)
    assert {study.fields["round"][item] for item in study.items} == {"2"}


@pytest.mark.parametrize("format", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("labels", "scale"),
    [
        ("1234", {"level": "interval"}),
        ("1248", {"level": "ratio"}),
        (("tepid", "icy", "warm"), {"order": ["icy", "tepid", "warm"]}),
        ("123", {"order": ["3", "1", "2"]}),
    ],
)
@pytest.mark.parametrize("people", [("ana", "ben", "cho"), ("ana", "ben", "gpt-4o"), None])
def test_votes_come_back_on_their_scale(tmp_path, labels, scale, people, format):
    rows = long_rows(synthetic(labels, 40, people or "abc"))
    before = howsure.analyze(table([row if people else row[::2] for row in rows]), **scale)
    howsure.write(before, tmp_path, format=format)
    after = howsure.analyze(tmp_path / f"votes.{format}")
    assert (after.study.level, after.study.labels) == (before.study.level, before.study.labels)
    assert after.summary.alpha == before.summary.alpha
    assert not after.study.fields and bool(after.study.judges) == bool(before.study.judges)


def test_a_batch_of_ratings_joins_the_votes_on_their_scale(tmp_path):
    howsure.write(howsure.analyze(table(long_rows(synthetic("1234"))), level="interval"), tmp_path)
    batch = table([("item", "annotator", "gain", "label"), ("s01", "dee", 1.1, "5")], "b.csv")
    study = checked_read([batch, tmp_path / "votes.csv"]).study()
    assert (study.level, study.n_judgments) == ("interval", 61)
    assert checked_read(tmp_path / "votes.csv", level="nominal").study().level == "nominal"


def test_votes_keep_the_groups_that_the_labels_rest_on(tmp_path):
    before = howsure.analyze(File("groups.csv", groups_csv()))
    howsure.write(before, tmp_path)
    after = howsure.analyze(tmp_path / "votes.csv")
    assert after.groups.differ and after.summary.status == before.summary.status
    howsure.write(before, tmp_path, pseudonyms=True)
    assert (tmp_path / "votes.csv").read_text("utf-8-sig").startswith("item,annotator,label\n")


def test_votes_that_were_edited_by_hand_keep_their_scale(tmp_path):
    order = ["icy", "tepid", "warm"]
    howsure.write(howsure.analyze(table(long_rows(synthetic(order))), order=order), tmp_path)
    rows = read_csv(tmp_path / "votes.csv")
    next(row for row in rows if row["label"] == "icy")["label"] = "Warm"
    edited = [[name.title() for name in rows[0]], *(list(row.values()) for row in rows)]
    study = checked_read(table([row[::-1] for row in edited])).study()
    assert (study.level, study.labels) == ("ordinal", tuple(order))
