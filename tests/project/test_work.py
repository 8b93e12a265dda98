"""Decisions and audits, from sheets."""

import pytest

import howsure
from howsure import InputError
from tests.project.helpers import RELEASED, filled, read_csv, weeks, write_csv
from tests.readers import helpers as files

LABELS = RELEASED / "labels.csv"
TONE, MOOD = files.synthetic(), files.synthetic(seed=3)
TWO = files.table(
    [("item", "annotator", "tone", "mood"), *((*k, v, MOOD[k]) for k, v in TONE.items())]
)


def test_the_disagreements_come_back_as_decisions(cli, tmp_path):
    cli("agreement", LABELS, "--out", tmp_path, check=True)
    sheet = filled(
        filled(tmp_path / "disagreements.csv", "Neutral ", 5, "decision"), "=why", 6, "note"
    )
    items = [row["item"] for row in read_csv(sheet)]
    cli("analyze", LABELS, "--decisions", sheet, "--out", tmp_path / "out", check=True)
    rows = {row["item"]: row for row in read_csv(tmp_path / "out" / "labels.csv")}
    decided = {
        (rows[i]["label"], rows[i]["status"], rows[i]["note"], rows[i]["p"]) for i in items[:5]
    }
    assert decided == {("neutral", "decided", "'=why", "")}
    assert rows[items[5]]["status"] != "decided"
    assert rows[items[5]]["note"] == "'=why"
    assert "decided the labels of 5 items" in (tmp_path / "out" / "methods.txt").read_text()


def test_a_decision_changes_nothing_else():
    before = howsure.analyze(LABELS)
    item = before.labels["item"][before.labels["status"].index("open")]
    after = howsure.analyze(LABELS, decisions={item: "neutral"})
    pairs = zip(before.labels.rows(), after.labels.rows(), strict=True)
    assert [new["item"] for old, new in pairs if old != new] == [item]
    assert (after.summary.alpha, after.annotators) == (before.summary.alpha, before.annotators)
    assert item in howsure.kept(after, "settled")["item"]
    assert item not in howsure.next_batch(after, judgments=300).rows["item"]


def test_a_slip_in_a_sheet_is_refused(tmp_path):
    with pytest.raises(InputError, match='"snicere" for post-001'):
        howsure.read(LABELS, decisions={"post-001": "snicere"})
    howsure.write(howsure.audit(LABELS, size=10), tmp_path / "audit.csv")
    sheet = filled(filled(tmp_path / "audit.csv", "sincere"), "honest", 1)
    with pytest.raises(InputError, match='has the label "honest"'):
        howsure.read(LABELS, gold=sheet)


def test_work_belongs_to_its_question(tmp_path):
    howsure.write(howsure.audit(TWO, size=5, question="mood"), tmp_path / "audit.csv")
    decisions = write_csv(
        tmp_path / "d.csv", [("question", "item", "decision"), ("tone", "s01", "neutral")]
    )
    audit = filled(tmp_path / "audit.csv", "positive")
    howsure.save([TWO, audit], tmp_path / "s.howsure", decisions=decisions)
    for dataset in (
        howsure.read(tmp_path / "s.howsure"),
        howsure.read([TWO, audit], decisions=decisions),
    ):
        found = {own.question: (len(own.audited), len(own.decided)) for own in dataset.studies}
        assert found == {"tone": (0, 1), "mood": (5, 0)}


def test_gold_measures_accuracy_only_if_it_is_a_random_sample():
    gold = {f"post-{n:03}": "sincere" for n in range(1, 21)}
    assert howsure.analyze(LABELS, gold=gold).summary.audit is None
    assert howsure.analyze(LABELS, gold=gold, gold_sample="random").summary.audit.checked == 20
    assert (
        howsure.analyze(LABELS, gold=RELEASED / "audit.csv", gold_sample="picked").summary.audit
        is None
    )


def test_the_audit_and_the_review_show_both_responses():
    def shown(item):
        return [
            f"The {part} of {item}, which goes on for a while."
            for part in ("prompt", "first", "second")
        ]

    header = ("id", "prompt", "response_a", "response_b", "annotator", "winner")
    file = files.table([header, *((i, *shown(i), who, k) for (i, who), k in TONE.items())])
    row = next(howsure.audit(file).rows.rows())
    assert [row[f"item:{name}"] for name in header[1:4]] == shown(row["item"])
    assert list(howsure.item(howsure.analyze(file), "s01").fields.values()) == shown("s01")


def test_a_merge_outlives_the_only_coder_who_used_it():
    answers = TONE | {("s01", "cho"): "odd"}
    file = files.table(files.long_rows(answers))
    assert howsure.read(file, merge={"odd": "neutral"}, exclude=["cho"]).study().n_judgments == 40


def test_a_new_label_can_be_placed_on_a_scale():
    file, order = (
        files.table(files.long_rows(TONE | {("s01", "cho"): "glowing"})),
        list(files.WORDS),
    )
    placed = [
        howsure.read(file, order=order, **own).study().labels
        for own in files.offers(file, order=order)
    ]
    assert placed[:2] == [(*order, "glowing"), ("glowing", *order)]


def test_a_later_version_of_a_coders_file_is_asked_about():
    own = [
        files.table(files.own_rows(TONE, who), f"coder{n}.csv")
        for n, who in enumerate(files.PEOPLE, 1)
    ]
    given = [*own, files.table(files.own_rows(MOOD, "ana"), "coder1_final.csv")]
    offers = files.offers(given, "later version")
    joined, apart = (howsure.read(given, **own).study() for own in offers[:2])
    assert (joined.n_annotators, apart.n_annotators) == (3, 4)
    assert all(
        files.judgments(joined)[item, "coder1"] == MOOD[item, "ana"] for item in joined.items
    )


def test_decisions_on_another_question_than_the_open_one_are_saved(tmp_path):
    item = next(iter(TONE))[0]
    rows = [("question", "item", "decision"), ("tone", item, "neutral"), ("mood", item, "positive")]
    howsure.save(TWO, tmp_path / "s.howsure", question="tone")
    sheet = write_csv(tmp_path / "d.csv", rows)
    howsure.save(tmp_path / "s.howsure", tmp_path / "t.howsure", decisions=sheet)
    for question, _, label in rows[1:]:
        first = next(howsure.analyze(tmp_path / "t.howsure", question=question).labels.rows())
        assert (first["item"], first["label"], first["status"]) == (item, label, "decided")


@pytest.mark.parametrize(("drawn_after", "added"), [(1, 20), (2, 0)])
def test_a_sheet_that_comes_back_late_speaks_for_the_files_that_it_knew(
    tmp_path, drawn_after, added
):
    labels = weeks(tmp_path)
    howsure.write(howsure.audit(labels[:drawn_after], size=40), tmp_path / "audit.csv")
    sheet = filled(tmp_path / "audit.csv", "neutral")
    howsure.save([*labels, sheet], tmp_path / "s.howsure")
    assert howsure.analyze(tmp_path / "s.howsure").study.audit_behind == added


def test_saving_over_a_study_does_not_drop_its_files(tmp_path):
    first, second = weeks(tmp_path)
    howsure.save([first, second], tmp_path / "s.howsure")
    with pytest.raises(InputError, match="would lose"):
        howsure.save(first, tmp_path / "s.howsure")
    second.write_text(second.read_text().replace("neutral", "positive"))
    howsure.save([first, second], tmp_path / "s.howsure")
    assert howsure.read(tmp_path / "s.howsure").study().n_items == 180


def test_neither_sheet_is_taken_for_the_other(cli, tmp_path):
    cli("agreement", LABELS, "--out", tmp_path, check=True)
    decisions = filled(tmp_path / "disagreements.csv", "neutral", 5, "decision")
    with pytest.raises(InputError, match="sheet of decisions, not of known answers"):
        howsure.read(LABELS, gold=decisions)
    howsure.write(howsure.audit(LABELS, size=10), tmp_path / "audit.csv")
    with pytest.raises(InputError, match="an audit sheet, not one of decisions"):
        howsure.read(LABELS, decisions=filled(tmp_path / "audit.csv", "sincere"))


def test_a_decision_against_the_audit_is_told_and_the_audit_still_counts(tmp_path):
    howsure.write(howsure.audit(LABELS, size=10), tmp_path / "audit.csv")
    sheet = filled(tmp_path / "audit.csv", "sincere")
    item = read_csv(sheet)[0]["item"]
    analysis = howsure.analyze(LABELS, gold=sheet, decisions={item: "neutral"})
    assert f'You decided "{item}" otherwise' in " ".join(analysis.summary.audit.notes)
    assert "Known labels for 10 items" in howsure.methods(analysis)


def test_the_methods_say_how_a_worded_scale_was_counted():
    points = ("disagree", "neutral", "agree", "strongly agree")
    analysis = howsure.analyze(files.table(files.long_rows(files.synthetic(points, 40))))
    assert "a scale of 5 points" in howsure.methods(analysis)
    assert "from 1 (“strongly disagree”) to 5 (“strongly agree”)" in howsure.methods(analysis)


@pytest.mark.parametrize("option", ["gold", "decisions"])
@pytest.mark.parametrize(
    "header",
    [
        ("original_label", "corrected_label"),
        ("label", "expert_label"),
        ("label_ana", "final_label"),
        ("majority", "final"),
        ("predicted_label", "label"),
    ],
)
def test_of_two_columns_of_labels_the_last_word_counts(option, header):
    rows = [(n, f"post-00{n + 4}", "neutral", "sincere") for n in (1, 2, 3)]
    study = howsure.read(LABELS, **{option: files.table([("No", "id", *header), *rows], "a.csv")})
    assert (study.study().gold or study.study().decided) == {row[1]: "sincere" for row in rows}


@pytest.mark.parametrize("option", ["gold", "decisions"])
def test_two_columns_of_like_standing_are_refused(option):
    rows = [("id", "label_ana", "label_ben"), ("post-001", "neutral", "sincere")]
    with pytest.raises(InputError, match='has labels in "label_ana", "label_ben"'):
        howsure.read(LABELS, **{option: files.table(rows, "a.csv")})


def test_a_flag_beside_yes_and_no_is_not_taken_for_the_gold():
    study = files.table(files.long_rows(files.synthetic(("0", "1"))))
    gold = files.table([("id", "label", "resolved"), ("s01", "0", "1")], "a.csv")
    with pytest.raises(InputError, match='has labels in "label", "resolved"'):
        howsure.read(study, gold=gold)


@pytest.mark.parametrize("option", ["gold", "decisions"])
@pytest.mark.parametrize("header", [("item", "id"), ("No", "id")])
def test_the_ids_are_in_the_column_that_the_study_has_them_in(option, header):
    votes = [(n, who, files.WORDS[n % 3]) for n in range(1, 21) for who in files.PEOPLE]
    study = files.table([("id", "rater", "label"), *votes])
    rows = [(n, n + 10, "neutral") for n in (1, 2, 3)]
    found = howsure.read(study, **{option: files.table([(*header, "label"), *rows], "a.csv")})
    ids = [str(row[header.index("id")]) for row in rows]
    assert [*(found.study().gold or found.study().decided)] == ids


@pytest.mark.parametrize("header", [("id", "item_id"), ("item_id", "ticket_id")])
def test_a_row_count_and_ids_that_both_fit_are_refused(header):
    votes = [(n, who, files.WORDS[n % 3]) for n in range(1, 21) for who in files.PEOPLE]
    gold = files.table([(*header, "label"), *((n, n + 10, "neutral") for n in (1, 2, 3))], "a.csv")
    with pytest.raises(InputError, match="has ids in"):
        howsure.read(files.table([("id", "rater", "label"), *votes]), gold=gold)


@pytest.mark.parametrize("other", ["human_label", "consensus", "final", "gpt4_final"])
def test_a_column_called_decision_has_the_last_word(other):
    rows = [("id", other, "decision"), ("post-001", "neutral", "sincere")]
    found = howsure.read(LABELS, decisions=files.table(rows, "a.csv"))
    assert found.study().decided == {"post-001": "sincere"}


def test_a_column_that_amends_only_some_labels_is_not_taken_for_all():
    rows = [("post-001", "neutral", "sincere"), ("post-002", "neutral", "")]
    gold = files.table([("id", "label", "corrected_label"), *rows], "a.csv")
    with pytest.raises(InputError, match="has labels in"):
        howsure.read(LABELS, gold=gold)


@pytest.mark.parametrize("column", ["question", "Variable"])
def test_known_answers_go_to_the_question_that_their_row_names(column):
    asked = {
        name: files.synthetic(("yes", "no"), seed=n) for n, name in enumerate(["spam", "rude"])
    }
    rows = [("s01", "spam", "yes"), ("s01", "rude", "no"), ("s02", "Rude", "yes")]
    gold = files.table([("item", column, "label"), *rows], "a.csv")
    known = {"spam": {"s01": "yes"}, "rude": {"s01": "no", "s02": "yes"}}
    dataset = howsure.read(files.long_table(asked), gold=gold)
    assert {study.question: study.gold for study in dataset.studies} == known
    for question, own in known.items():
        assert (
            howsure.analyze(files.long_table(asked), question=question, gold=gold).study.gold == own
        )
        alone = howsure.analyze(files.long_table(asked), question=question)
        assert howsure.analyze(alone, gold=gold).study.gold == own
    spam = files.table([("item", column, "label"), rows[0]], "a.csv")
    assert howsure.analyze(alone, gold=spam).study.gold == {}


def test_giving_every_file_again_brings_back_none_that_was_left_out(tmp_path):
    own = [files.table(files.own_rows(TONE, who), f"{who}.csv") for who in files.PEOPLE]
    howsure.save(own, tmp_path / "s.howsure", only_for={"cho.csv": {"treat_as": "nothing"}})
    assert howsure.read([tmp_path / "s.howsure", *own]).study().annotators == ("ana", "ben")
    assert howsure.read([tmp_path / "s.howsure", own[-1]]).study().annotators == files.PEOPLE


def test_an_unfinished_audit_keeps_its_warning_when_the_study_grows(tmp_path):
    labels = weeks(tmp_path)
    howsure.write(howsure.audit(labels[0], size=20), tmp_path / "audit.csv")
    howsure.save([*labels, filled(tmp_path / "audit.csv", "neutral", 8)], tmp_path / "s.howsure")
    audit = howsure.analyze(tmp_path / "s.howsure").summary.audit
    assert "10 of the new ones" in audit.reading and "12 of the earlier ones" in audit.reading
    assert audit.notes[0].startswith("12 rows are still blank")
