"""Several files as one study, gold among them."""

import pandas as pd
import pytest

import howsure
from howsure.errors import AmbiguousInput, InputError
from howsure.exports import agreement as exports
from howsure.readers import File, read, read_items, read_table
from tests.readers.helpers import (
    PEOPLE,
    SAMPLES,
    as_json,
    by_question,
    checked_read,
    items_of,
    lines,
    long_rows,
    offered,
    offers,
    one,
    own_rows,
    said,
    skipped,
    synthetic,
    table,
    text_of,
    typed,
    wide_rows,
    workbook,
    zipped,
)

TONE = synthetic()
EARLY = {key: label for key, label in TONE.items() if key[0] <= "s10"}
LATE = {key: label for key, label in TONE.items() if key[0] > "s10"}
LABELS = table(long_rows(TONE))
OWN = [table(own_rows(TONE, who), f"{who}.csv") for who in PEOPLE]
KNOWN = {"s01": "neutral", "s02": "positive"}


def batch(rows):
    header = ("item", "annotator", "gain", "text", "label")
    return table([header, *((i, who, 0.4, text_of(i), k) for i, who, k in rows)], "batch.csv")


def test_later_files_in_other_formats_join():
    early = table(long_rows(EARLY, ("task", "worker", "sentiment")))
    records = [{"item": i, "annotator": who, "label": k} for (i, who), k in LATE.items()]
    for late in (table(wide_rows(LATE)), lines(records), workbook({"x": long_rows(LATE)})):
        assert by_question([early, late]) == {"sentiment": TONE}


def test_wide_batches_and_a_newer_export():
    assert one([table(wide_rows(EARLY), "a.csv"), table(wide_rows(LATE), "b.csv")]) == TONE
    assert one([table(wide_rows(EARLY), "a.csv"), table(wide_rows(TONE), "b.csv")]) == TONE


def test_a_later_correction_counts():
    fix = typed("item,annotator,label\ns01,ana,unsure\n", "labels.csv")
    assert one([LABELS, fix]) == TONE | {("s01", "ana"): "unsure"}


def test_a_copy_changes_nothing():
    assert one([*OWN, File("ana (1).csv", OWN[0].data)]) == TONE
    assert skipped(checked_read([LABELS, LABELS])) == {"in a file that was given twice": 60}
    snli = (SAMPLES / "snli.jsonl").read_bytes()
    assert checked_read([File("a.jsonl", snli), File("b.jsonl", snli)]).study().n_judgments == 44


def test_two_people_who_agree_on_everything_are_two():
    assert checked_read([OWN[0], File("ben.csv", OWN[0].data)]).study().n_annotators == 2


def test_files_with_the_same_name():
    assert checked_read([File("labels.csv", f.data) for f in OWN]).study().n_annotators == 3
    assert one([File(f"{f.name[:3]}/labels.csv", f.data) for f in OWN]) == TONE
    assert one([table(own_rows(EARLY, "ana"), "ana.csv"), *OWN]) == TONE
    assert checked_read([table(own_rows(EARLY, "ana"), "ana.csv"), OWN[0]]).study().annotators == (
        "ana",
    )
    assert offers([table(own_rows(synthetic(seed=5), "ana"), "ana.csv"), OWN[0]])


def test_ids_that_restart_in_each_batch_are_not_pooled():
    def file(part, name):
        ids = {item: n for n, item in enumerate(items_of(part))}
        rows = [(ids[i], text_of(i), who, label) for (i, who), label in part.items()]
        return table([("id", "text", "annotator", "label"), *rows], name)

    study = checked_read([file(EARLY, "a.csv"), file(LATE, "b.csv")]).study()
    assert (study.n_items, study.n_judgments) == (20, 60)


def test_a_filled_batch_joins():
    returned = batch([("s01", "dev", "neutral"), ("s21", "ana", "Positive"), ("s22", "ben", "")])
    new = {("s01", "dev"): "neutral", ("s21", "ana"): "positive"}
    for earlier in ([LABELS], [table(wide_rows(TONE))], OWN):
        study = checked_read([*earlier, returned]).study()
        assert one([*earlier, returned]) == TONE | new
        assert (study.unlabelled, study.groupings()) == (("s22",), [])
    assert one([LABELS, batch([("s01", "dev", ""), ("s02", "dev", "")])]) == TONE


def test_a_batch_joins_the_right_question_of_an_export():
    files = [SAMPLES / "label_studio.json", batch([("113", "11", "neutral")])]
    found = by_question(files)
    assert found["sentiment"]["113", "11"] == "neutral"
    assert (len(found["sentiment"]), len(found["clarity"])) == (45, 44)


def test_a_batch_that_fits_two_questions():
    rows = [(*key, label, label) for key, label in TONE.items()]
    both = table([("item", "annotator", "tone", "stance"), *rows])
    returned = batch([("s01", "dev", "neutral")])
    with pytest.raises(AmbiguousInput, match="fit 2 questions"):
        read([both, returned])
    assert len(one([both, returned], question="stance")) == 61
    named = typed("item,annotator,gain,question,label\ns01,dev,0.2,tone,neutral\n", "batch.csv")
    assert {q: len(found) for q, found in by_question([both, named]).items()} == {
        "tone": 61,
        "stance": 60,
    }


def test_clutter_in_a_folder(tmp_path):
    clutter = [
        File(".DS_Store", b"\0\0\0\1Bud1"),
        File("~$ana.xlsx", b"\3ana"),
        File("guidelines.pdf", b"%PDF-1.7"),
        typed("Label each note, please.\nAsk if unsure, any time.\n", "README.txt"),
        typed('{// settings\n"port": 80}', "config.json"),
        as_json({"ana": {"done": 20, "left": 0}, "ben": {"done": 20, "left": 0}}, "progress.json"),
        table([("when", "event"), *((n, "login") for n in range(9))], "events.csv"),
        table(own_rows(TONE, "ana"), "final.csv"),
        table([("item", "label", "p", "p_low", "p_high"), ("s01", "neutral", 1, 1, 1)], "out.csv"),
        File("empty.csv", b""),
    ]
    for file in OWN + clutter:
        (tmp_path / file.name).write_bytes(file.data)
    assert one(tmp_path) == one(zipped(OWN + clutter)) == one(zipped([LABELS, *clutter])) == TONE
    assert "final.csv" in said(checked_read(tmp_path))


def test_a_damaged_file_in_a_folder_is_not_passed_over():
    with pytest.raises(InputError, match=r"dev.json is cut off"):
        read(zipped([*OWN, typed('[{"id": "s01", "lab', "dev.json")]))


def test_a_list_of_items_gives_texts_and_groups():
    rows = [(i, text_of(i), "news" if i < "s08" else "blog") for i in [*items_of(TONE), "s21"]]
    study = checked_read([LABELS, table([("id", "text", "kind"), *rows], "items.csv")]).study()
    assert (study.n_judgments, study.unlabelled) == (60, ("s21",))
    assert (study.texts["s01"], study.fields["kind"]["s01"]) == (text_of("s01"), "news")


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("gold.csv", ("item", "label")),
        ("ground_truth.csv", ("id", "answer")),
        ("answer_key.csv", ("id", "label")),
        ("checked.csv", ("item", "true_label")),
    ],
)
def test_gold_beside_the_labels(name, header):
    gold = table([header, *KNOWN.items()], name)
    for labels in ([LABELS], [table(wide_rows(TONE))], OWN):
        assert one([gold, *labels]) == TONE
        assert checked_read([*labels, gold]).study().gold == KNOWN


def test_a_lone_file_may_be_gold_or_a_person():
    eve = table([("item", "label"), *KNOWN.items()], "eve.csv")
    uses = [own["only_for"]["eve.csv"]["treat_as"] for own in offers([LABELS, eve])]
    assert uses == ["gold", "annotator"]
    assert checked_read([LABELS, eve], treat_as="gold").study().gold == KNOWN
    assert checked_read([LABELS, eve], treat_as="annotator").study().n_annotators == 4
    assert checked_read([LABELS, eve], gold=eve).study().n_annotators == 3


def test_an_audit_sheet():
    rows = [("s01", "", "Neutral", "random"), ("s02", "", "", "random"), ("s03", "", "neutral", "")]
    sheet = table([("item", "text", "label", "sample"), *rows], "dev.csv")
    for dataset in (checked_read([*OWN, sheet]), checked_read(read(LABELS), gold=sheet)):
        study = dataset.study()
        assert (study.gold, study.audited) == ({"s01": "neutral", "s03": "neutral"}, {"s01"})
        assert (study.n_annotators, study.audit_blank) == (3, 1)
    with pytest.raises(InputError, match="together with the labels"):
        read(sheet)


def test_gold_in_other_forms():
    frame = pd.DataFrame(KNOWN.items(), columns=["item", "label"])
    for gold in (KNOWN, pd.Series(KNOWN), frame, as_json(KNOWN), table(KNOWN.items())):
        assert checked_read(LABELS, gold=gold).study().gold == KNOWN


def test_gold_by_line_for_a_bare_matrix():
    matrix = typed("a,a,b\nb,b,b\n\na,b,a\n")
    study = checked_read(matrix, gold=typed("a\nb\n\nb\n", "key.txt")).study()
    assert [study.labels[code] for code in study.gold_label] == ["a", "b", "b"]


def test_a_gold_column():
    def file(gold):
        rows = [(*key, label, gold.get(key[0], "")) for key, label in TONE.items()]
        return table([("item", "annotator", "label", "gold"), *rows])

    assert checked_read(file(KNOWN)).study().gold == KNOWN
    votes = {item: [TONE[item, who] for who in PEOPLE] for item in items_of(TONE)}
    majority = {item: max(labels, key=labels.count) for item, labels in votes.items()}
    assert not checked_read(file(majority)).study().gold
    assert not checked_read(file(dict.fromkeys(votes, "false"))).study().gold


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        ({"x1": "neutral"}, "No item"),
        ({"s01": "1", "s02": "0"}, "annotators chose from"),
        (KNOWN | {"s03": "postive"}, '"postive"'),
        (typed("item,label\ns01,neutral\ns01,positive\n"), "two different labels"),
        (typed("neutral\npositive\n"), "needs a column of items"),
    ],
)
def test_gold_that_does_not_fit(gold, message):
    with pytest.raises(InputError, match=message):
        read(LABELS, gold=gold)


def test_gold_with_a_label_that_nobody_chose():
    study = checked_read(LABELS, gold=KNOWN | {"s03": "mixed"}).study()
    assert study.label_counts["mixed"] == 0
    assert study.labels[study.gold_label[2]] == "mixed"


def test_other_tables():
    assert read_table(typed("id,p\n002,0.50\n")) == {"id": ["002"], "p": ["0.50"]}
    assert read_table(lines([{"id": 2, "p": [0.5]}, {"id": 3}])) == {
        "id": [2, 3],
        "p": [[0.5], None],
    }
    assert read_items(typed("id,text\n1,one\n2,two\n"))[0] == {"1": "one", "2": "two"}
    assert (
        read_items(typed("s1\ns2\n"))[0]
        == read_items(typed("item\ns1\ns2\n"))[0]
        == {"s1": "", "s2": ""}
    )
    assert read_items(as_json([{"id": 7, "data": {"text": "one"}}]))[0] == {"7": "one"}


def test_a_later_file_does_not_turn_gaps_into_labels():
    sparse = synthetic(gaps=0.2)
    files = [
        table(wide_rows(sparse, gap="NA")),
        batch([("s21", "ana", "neutral"), ("s22", "", "")]),
    ]
    assert one(files) == sparse | {("s21", "ana"): "neutral"}


def test_a_known_annotators_own_file_joins_under_their_name():
    late = table(own_rows(LATE, "ana"), "labels_ana.csv")
    assert {who for _, who in one([table(long_rows(EARLY)), late])} == set(PEOPLE)


def test_unnamed_answers_in_a_batch_are_further_answers():
    first = table([("item", "label"), *((f"i{n // 2}", "xy"[n % 3 > 0]) for n in range(40))])
    rows = [(f"i{n}", "", 0.2, "x") for n in range(10)]
    batch = table([("item", "annotator", "gain", "label"), *rows], "batch.csv")
    assert checked_read([first, batch]).study().n_judgments == 50
    week = table([("item", "label"), *((f"i{n // 2}", "y") for n in range(40))], "week 2.csv")
    study = checked_read(
        [first, week], layout="long", annotator_column="none", repeats="apart"
    ).study()
    assert (study.n_items, study.n_judgments) == (20, 80)


def test_a_control_groups_study_is_no_gold():
    answers, more = synthetic(), synthetic(people=("dan", "eva"), seed=1)
    more = {(f"c{item}", who): own for (item, who), own in more.items()}
    control = table(wide_rows(more, ("dan", "eva")), "control.csv")
    study = checked_read([table(wide_rows(answers), "treated.csv"), control]).study()
    assert (study.n_judgments, study.gold) == (len(answers) + len(more), {})


def test_a_file_with_other_labels_and_items_is_asked_about():
    rows = [(f"p{n}", ["red", "blue"][n % 2], ["big", "small"][n % 3 > 0]) for n in range(20)]
    files = [table(long_rows(synthetic())), table([("id", "paint", "girth"), *rows], "shop.csv")]
    assert offered(files, "shop.csv")[0] == {"label": synthetic()}


def test_a_plain_label_column_with_labels_of_its_own_is_another_question():
    tone, topic = synthetic(), synthetic(("art", "law"), seed=1)
    files = [
        table(long_rows(tone, ("item", "annotator", "tone")), "first.csv"),
        table(wide_rows(topic), "topic.csv"),
    ]
    assert list(by_question(files).values()) == [tone, topic]


def test_a_sheet_of_disagreements_in_the_folder_is_no_labels(tmp_path):
    (tmp_path / "labels.csv").write_bytes(table(long_rows(synthetic())).data)
    sheet = exports.file(howsure.agreement(tmp_path), "disagreements.csv")
    (tmp_path / "to discuss.csv").write_bytes(sheet)
    assert one(tmp_path) == synthetic()


def test_one_id_for_two_systems_is_two_items_though_each_has_its_own_annotators():
    def own(system):
        answers = synthetic(people=[f"{who} {system}" for who in PEOPLE], seed=system)
        rows = ((item, system, who, label) for (item, who), label in answers.items())
        return table([("id", "system", "rater", "label"), *rows], f"{system}.csv")

    files = [own("bart"), own("pegasus")]
    study = checked_read(files, **offers(files, '"system"')[0]).study()
    assert study.n_items == 40


@pytest.mark.parametrize(
    "more",
    [
        {(item, who): "neutral" for item in ("s01", "s02") for who in ("dan", "eve")},
        {(item, who): "neutral" for item in ("t01", "t02") for who in PEOPLE},
        synthetic(people=["dan"]),
    ],
)
def test_a_file_without_a_header_goes_on_where_one_with_a_header_left_off(more):
    files = table(long_rows(synthetic()), "week1.csv"), table(long_rows(more)[1:], "week2.csv")
    assert one(files) == synthetic() | more
