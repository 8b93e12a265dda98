"""People who write one item, or one answer, each in their own way."""

import pytest

from howsure import next_batch, save
from tests.readers.helpers import (
    PEOPLE,
    checked_read,
    items_of,
    long_rows,
    offered,
    offers,
    one,
    own_rows,
    said,
    synthetic,
    table,
    text_of,
    wide_rows,
)

ANSWERS = synthetic(n_items=60)
SPELLINGS = {
    "extension": lambda item: f"{item}.jpg",
    "folder": lambda item: f"C:\\data\\{item}.png",
    "address": lambda item: f"https://example.org/a/{item}.jpg?size=2",
    "case": str.upper,
    "padding": lambda item: f"s_0{item[1:]}",
    "number": lambda item: str(int(item[1:])),
}


def respelled(spell, whose=("cho",)):
    return {(spell(i) if who in whose else i, who): own for (i, who), own in ANSWERS.items()}


def files(answers, header=("id", "label")):
    return [table(own_rows(answers, who, header), f"{who}.csv") for who in PEOPLE]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_an_id_in_another_spelling_is_asked_about(spelling):
    answers = respelled(SPELLINGS[spelling])
    for source in (files(answers), table(long_rows(answers))):
        assert offered(source, "may be one item") == [{"label": ANSWERS}, {"label": answers}]


def test_two_pairs_who_each_share_a_spelling_are_asked_about():
    answers = synthetic(n_items=40, people=(*PEOPLE, "dee"))
    written = {(i + ".wav" * (who > "c"), who): own for (i, who), own in answers.items()}
    assert offered(table(long_rows(written)), "may be one item")[0] == {"label": answers}


def test_files_that_share_no_spelling_are_not_matched_by_row():
    written = {(f"/home/{who}/{i}.jpg", who): own for (i, who), own in ANSWERS.items()}
    likeliest = offered(files(written, ("image", "label")))[0]["label"]
    assert likeliest == {(f"/home/ana/{i}.jpg", who): own for (i, who), own in ANSWERS.items()}


def test_a_saved_study_keeps_the_matching(tmp_path):
    save(files(respelled(str.upper)), out=tmp_path / "study.howsure", match_by="stem")
    assert one(tmp_path / "study.howsure") == ANSWERS


def test_one_stem_in_two_folders_is_two_items_where_people_judged_both():
    answers = synthetic(n_items=60, people=(*PEOPLE, "dee", "eli"), gaps=0.45)
    name = {item: f"{'ab'[n % 2]}/{n // 2}.jpg" for n, item in enumerate(items_of(answers))}
    written = {(name[item], who): own for (item, who), own in answers.items()}
    assert one(table(long_rows(written))) == written


def test_a_lone_slip_in_an_id_is_noted():
    answers = respelled(lambda item: item.replace("s07", "S07"))
    assert '"s07" and "S07" may be one item' in said(checked_read(table(long_rows(answers))))


def test_someone_who_shares_no_item_is_named():
    answers = respelled(lambda item: f"t{int(item[1:]) + 100}")
    assert 'Nobody else judged the items of "cho"' in said(checked_read(files(answers)))


@pytest.mark.parametrize("blanks", [1, 5])
def test_rows_without_an_id_may_be_known_by_their_titles(blanks):
    header, *rows = wide_rows(ANSWERS, first="DOI")
    cells = ([text_of(i), i * (not 7 <= n < 7 + blanks), *own] for n, (i, *own) in enumerate(rows))
    expected = {(text_of(item), who): own for (item, who), own in ANSWERS.items()}
    by_title, by_id, *_ = offered(table([["Title", *header], *cells]), '"DOI" is empty')
    assert (by_title["label"], len(by_id["label"])) == (expected, 3 * (60 - blanks))


def test_rows_without_an_id_or_a_title_can_be_kept():
    header, *rows = wide_rows(ANSWERS, first="pmid")
    cells = ([i * (n % 12 != 5), *own] for n, (i, *own) in enumerate(rows))
    assert sorted(offered(table([header, *cells]))[0]["label"].values()) == sorted(ANSWERS.values())


def test_a_signature_under_the_table_is_no_item():
    header, *rows = wide_rows(ANSWERS)
    rows = [[item, text_of(item), *own] for item, *own in rows]
    signed = ["", "Completed by", "AK", "BL", "CM"]
    assert one(table([["id", "text", *header[1:]], *rows, signed])) == ANSWERS


def test_gold_decisions_and_new_items_are_matched_as_the_study_is():
    given = {"S07.jpg": "neutral", "S08.jpg": "positive"}
    source, options = files(respelled(str.upper)), {"match_by": "stem"}
    study = checked_read(source, gold=given, decisions=given, **options).study()
    assert study.gold == study.decided == {"s07": "neutral", "s08": "positive"}
    batch = next_batch(source, judgments=3, unlabelled=[*given, "new"], **options)
    assert set(batch.rows["item"]) == {"new"}


def test_folders_can_be_kept_apart():
    name = {item: f"{'ab'[n % 2]}/{n // 2}.jpg" for n, item in enumerate(items_of(ANSWERS))}
    answers = {(name[item], who): own for (item, who), own in ANSWERS.items()}
    written = {
        (i.replace("/", "\\") if who == "cho" else i, who): own for (i, who), own in answers.items()
    }
    assert offered(table(long_rows(written)))[0] == {"label": answers}


@pytest.mark.parametrize("column", ["rater", "question"])
def test_answers_that_lack_their_rater_or_question_are_asked_about(column):
    rows = [
        {"item": item, "rater": who, "question": asked, "label": own}
        | ({column: ""} if n % 20 == 7 else {})
        for n, ((item, who), own) in enumerate(ANSWERS.items())
        for asked in ("tone", "mood")
    ]
    offers(rows, f'"{column}" is empty in 18 rows')


def test_many_judgments_without_an_item_are_asked_about():
    header, *rows = long_rows(ANSWERS)
    cells = ([item * (n % 20 != 5), *own] for n, (item, *own) in enumerate(rows))
    offers(table([header, *cells]), '"item" is empty in 9 rows')


def recoded(answers, change):
    return {key: change(own) if key[1] == "cho" else own for key, own in answers.items()}


@pytest.mark.parametrize(
    ("points", "change", "spans"),
    [
        ("01", lambda n: n + 1, "1 to 2, beside the others' 0 to 1"),
        ("12345", lambda n: n - 1, "0 to 4, beside the others' 1 to 5"),
        ("12345", lambda n: 2 * n, "2 to 10, beside the others' 1 to 5"),
    ],
)
def test_a_rater_on_another_scale_is_asked_about(points, change, spans):
    answers = recoded(synthetic(points, 60), lambda own: str(change(int(own))))
    source = table(long_rows(answers, ("item", "rater", "rating")))
    assert offers(source, spans) == [{"exclude": ["cho"]}, {"include": ["cho"]}]


def test_a_harsh_rater_is_on_the_same_scale():
    answers = recoded(synthetic("12345", 60), lambda own: str(max(int(own) - 1, 1)))
    assert one(table(long_rows(answers, ("item", "rater", "rating")))) == answers


@pytest.mark.parametrize(("labels", "own"), [(("cat", "dog", "fox"), "wild"), (("1", "0"), "-1")])
def test_one_persons_word_for_a_label_is_offered_for_merging(labels, own):
    answers = synthetic(labels, 60)
    written = recoded(answers, lambda label: own if label == labels[-1] else label)
    assert offered(table(long_rows(written))) == [{"label": answers}, {"label": written}]


@pytest.mark.parametrize(
    "points",
    [
        ("under 18", "18-39", "40-64", "65+"),
        ("0%", "1-25%", "26-50%", ">50%"),
        ("½", "1", "1½", "2", "2½"),
    ],
)
def test_bands_and_halves_are_in_order(points):
    rows = long_rows(synthetic(points, 60), ("item", "rater", "score"))
    study = checked_read(table(rows)).study()
    assert (study.level, study.labels) == ("ordinal", points)


@pytest.mark.parametrize(
    "labels", [("1-0", "0-1", "1-1", "0-2"), ("1-2 hours", "3-6 days", "10-30 minutes")]
)
def test_results_of_matches_and_mixed_units_are_no_bands(labels):
    rows = long_rows(synthetic(labels, 60))
    assert checked_read(table(rows)).study().level == "nominal"


def test_spellings_are_found_among_very_many_ids():
    rows = [(f"p{n}{'.png' * (who == 'cho')}", who, n % 3) for n in range(12_000) for who in PEOPLE]
    assert offers(table([("item", "rater", "label"), *rows]))[0] == {"match_by": "stem"}


def test_a_label_that_says_skipped_is_asked_about():
    answers = {key: own.replace("neutral", "skipped") for key, own in ANSWERS.items()}
    assert offers(table(long_rows(answers))) == [
        {"missing": ["skipped"]},
        {"not_missing": ["skipped"]},
    ]


def test_shuffled_files_whose_ids_differ_are_never_matched_by_position():
    ana, ben = (own_rows(ANSWERS, who) for who in PEOPLE[:2])
    ben[1:] = [(int(item[1:]), label) for item, label in reversed(ben[1:])]
    both = [table(ana, "ana.csv"), table(ben, "ben.csv")]
    expected = {key: label for key, label in ANSWERS.items() if key[1] != "cho"}
    assert {"label": expected} in offered(both)
    assert offered(both, match_by="number")[0] == {"label": expected}


def test_a_foreign_known_answer_does_not_replace_an_exact_one():
    gold = table([("id", "label"), ("s01", "positive"), ("practice_1", "negative")], "gold.csv")
    dataset = checked_read(files(respelled(SPELLINGS["number"])), match_by="number", gold=gold)
    assert dataset.study().gold == {"s01": "positive"}
