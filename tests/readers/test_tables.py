"""Plain tables, in the shapes that people give them."""

import numpy as np
import pandas as pd
import pytest

from howsure.errors import AmbiguousInput, InputError
from tests.readers.helpers import (
    PEOPLE,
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
)

TONE = synthetic()
SPARSE = synthetic(gaps=0.15)
TOPIC = synthetic(("sport", "politics", "arts"), seed=1)
FLAGS = {name: synthetic(("0", "1"), seed=seed) for seed, name in enumerate(("v1", "v2", "v3"))}
ITEMS = items_of(TONE)


@pytest.mark.parametrize(
    "header",
    [
        ("Item ID", "Coder", "Code"),
        ("task", "performer", "label"),
        ("tweet_id", "workerId", "sentiment"),
        ("unit", "observer", "value"),
        ("ID", "user", "rating"),
        ("image", "annotator_name", "class"),
        ("question", "worker", "answer"),
        ("example_id", "rater_id", "response"),
        ("comment_id", "judge", "toxic"),
        ("subject", "rater", "score"),
        ("sentence", "participant", "choice"),
        ("_unit_id", "_worker_id", "what_is_the_tone"),
        ("Artikel", "Person", "Ton"),
        ("stuk", "wie", "oordeel"),
        ("문항", "평가자", "라벨"),
    ],
)
def test_long_under_usual_and_unusual_names(header):
    assert one(table(long_rows(SPARSE, header))) == SPARSE


def test_long_without_a_header():
    assert one(table(long_rows(SPARSE)[1:])) == SPARSE
    coded = synthetic(("0", "1"), people="0123", gaps=0.2)
    coded = {(str(int(item[1:])), who): label for (item, who), label in coded.items()}
    assert one(table(long_rows(coded)[1:], separator=" ")) == coded
    worded = {(f"item{item[1:]}", f"rater{who}"): label for (item, who), label in coded.items()}
    assert one(table(long_rows(worded)[1:])) == worded


def test_long_among_other_columns():
    header = ["id", "created_at", "post_id", "text", "source", "annotator", "annotator_age"]
    header += ["label", "confidence", "seconds", "comment", "device"]
    rows = [
        [
            n,
            f"2025-03-04 10:{n:02}",
            item,
            text_of(item),
            "web" if item < "s10" else "app",
            who,
            ord(who[0]) - 70,
            label,
            n % 5,
            n * 1.5,
            "hard" * (n % 7 == 0),
            "ab"[n % 2],
        ]
        for n, ((item, who), label) in enumerate(TONE.items())
    ]
    study = checked_read(table([header, *rows])).study()
    assert one(table([header, *rows])) == TONE
    assert study.texts["s03"] == text_of("s03")
    assert study.groupings() == ["source"]
    assert study.fields["source"]["s12"] == "app"


def test_a_row_id_is_not_the_item():
    rows = [(n, text_of(item), who, label) for n, ((item, who), label) in enumerate(TONE.items())]
    expected = {(text_of(item), who): label for (item, who), label in TONE.items()}
    assert one(table([("id", "text", "annotator", "label"), *rows])) == expected


def test_two_columns_make_the_item():
    rows = [(item[1], item[2], who, label) for (item, who), label in TONE.items()]
    found = one(table([("doc_id", "sentence_id", "annotator", "label"), *rows]))
    assert found == {(f"{i[1]} / {i[2]}", who): label for (i, who), label in TONE.items()}


def test_rejected_rows_of_a_plain_table():
    rows = [(*row, "done") for row in long_rows(TONE)[1:]] + [("s01", "eve", "neutral", "Rejected")]
    dataset = checked_read(table([("item", "annotator", "label", "status"), *rows]))
    assert skipped(dataset) == {"rejected": 1}
    assert dataset.receipt.idle_annotators == ("eve",)


def test_long_with_several_variables():
    never = dict.fromkeys(TONE, "0")
    variables = {"tone": TONE, "frame": TOPIC, **FLAGS, "v4": never}
    rows = [
        (*key, "Times" if key[0] < "s09" else "Post", *(v[key] for v in variables.values()))
        for key in TONE
    ]
    assert by_question(table([("article", "coder", "paper", *variables), *rows])) == variables


def test_a_second_question_beside_label():
    rows = [(*key, TONE[key], TOPIC[key]) for key in TONE]
    found = by_question(table([("item", "annotator", "label", "frame"), *rows]))
    assert found == {"label": TONE, "frame": TOPIC}


@pytest.mark.parametrize("name", ["question", "variable", "Aspect", "task"])
def test_long_with_a_question_column(name):
    rows = [(item, who, q, FLAGS[q][item, who]) for item, who in TONE for q in FLAGS]
    file = table([("item", "annotator", name, "label"), *rows])
    assert by_question(file) == FLAGS
    with pytest.raises(AmbiguousInput, match='`question`: "v1", "v2", "v3"'):
        one(file)
    assert one(file, question="V2") == FLAGS["v2"]


def test_an_unknown_column_that_explains_repeats_is_asked_about():
    rows = [(item, who, q, FLAGS[q][item, who]) for item, who in TONE for q in FLAGS]
    file = table([("item", "annotator", "what", "label"), *rows])
    assert FLAGS in offered(file, '"what" may')[:2]
    assert by_question(file, question_column="what") == FLAGS
    last = {"item_column": "item", "label_column": "label", "repeats": "last"}
    assert one(file, question_column="none", **last) == FLAGS["v3"]


def test_long_without_annotators():
    study = checked_read(
        table([("item", "label"), *((i, k) for (i, _), k in TONE.items())])
    ).study()
    assert (study.anonymous, study.n_items, study.n_judgments) == (True, 20, 60)


def test_numbered_pairs_of_annotator_and_label():
    header = ["id", *(f"{what}_{n}" for n in (1, 2, 3) for what in ("annotator", "label"))]
    turns = {item: PEOPLE[n % 3 :] + PEOPLE[: n % 3] for n, item in enumerate(ITEMS)}
    rows = [[i, *(cell for who in turns[i] for cell in (who, TONE[i, who]))] for i in ITEMS]
    assert one(table([header, *rows])) == TONE


@pytest.mark.parametrize("first", ["item", "ID", "", "Artikel", "name", "file", "code", "Nr."])
def test_wide(first):
    assert one(table(wide_rows(SPARSE, first=first))) == SPARSE


@pytest.mark.parametrize(
    "people",
    [
        ("rater1", "rater2", "rater3"),
        ("Coder A", "Coder B", "Coder C"),
        ("Ann", "Mark", "Page"),
        ("Ana Silva", "Ben Silva", "Cho Park"),
        ("coder", "reviewer", "expert"),
        ("1", "2", "3"),
        ("A", "B", "C"),
        ("label_ana", "label_ben", "label_cho"),
        ("annotator_1", "annotator_2", "gpt-4o"),
    ],
)
def test_wide_under_any_names(people):
    answers = synthetic(n_items=60, people=people, gaps=0.1)
    assert one(table(wide_rows(answers, people)), pool_machines="yes") == answers


def test_wide_among_other_columns():
    header = ["", "id", "user", "text", "topic", *PEOPLE, "dev", "majority", "notes"]
    rows = [
        [n, item, f"author{n % 9}", text_of(item), TOPIC[item, "ana"], *labels, "", labels[0], ""]
        for n, (item, *labels) in enumerate(wide_rows(TONE)[1:])
    ]
    file = table([header, *rows, ["Total", *[""] * 4, 20, 20, 20]])
    dataset = checked_read(file)
    assert one(file) == TONE
    assert dataset.receipt.idle_annotators == ("dev",)
    assert dataset.study().fields["topic"]["s01"] == TOPIC["s01", "ana"]


def test_wide_numbers_beside_numeric_ids_and_facts():
    answers = synthetic(tuple("12345"))
    rows = [[n, 2000 + n, 40 + 13 * n, *row[1:]] for n, row in enumerate(wide_rows(answers)[1:], 1)]
    found = one(table([["Fall", "Jahr", "Wörter", *PEOPLE], *rows]))
    assert found == {(str(int(item[1:])), who): label for (item, who), label in answers.items()}


def test_measurements_with_decimal_commas():
    values = np.random.default_rng(0).normal(50, 10, (30, 1)) + np.arange(3) * 0.37
    file = table([[f"{v:.2f}".replace(".", ",") for v in row] for row in values], separator=";")
    study = checked_read(file, level="interval").study()
    read_back = np.array(study.labels, dtype=float)[study.label].reshape(30, 3)
    assert read_back == pytest.approx(values, abs=0.005)
    assert checked_read(file).study().level == "interval"
    with pytest.raises(InputError, match="`level` interval"):
        checked_read(file, level="nominal")


@pytest.mark.parametrize("name", ["{q}_{who}", "{who}.{q}", "{q} ({who})", "{who} - {q}"])
def test_a_column_for_each_question_and_annotator(name):
    header = ["id", *(name.format(q=q, who=who) for q in FLAGS for who in PEOPLE)]
    rows = [[item, *(FLAGS[q][item, who] for q in FLAGS for who in PEOPLE)] for item in ITEMS]
    assert by_question(table([header, *rows])) == FLAGS


def test_coders_over_merged_cells():
    top = ["", "ana", "", "", "ben", "", "", "cho", "", ""]
    rows = [[item, *(FLAGS[q][item, who] for who in PEOPLE for q in FLAGS)] for item in ITEMS]
    assert by_question(workbook({"Sheet1": [top, ["id", *[*FLAGS] * 3], *rows]})) == FLAGS


def test_wide_with_a_question_column():
    rows = [[item, q, *(FLAGS[q][item, who] for who in PEOPLE)] for item in ITEMS for q in FLAGS]
    assert by_question(table([["item", "variable", *PEOPLE], *rows])) == FLAGS


def test_annotators_in_rows():
    rows = list(zip(*wide_rows(SPARSE, first="coder"), strict=True))
    assert one(table(rows)) == SPARSE
    unnamed = table([("", *rows[0][1:]), *rows[1:]])
    assert one(unnamed) == one(unnamed, layout="transposed") == SPARSE


def test_a_bare_matrix_offers_the_swap():
    file = typed("0,1,0,1,2,2\n0,1,0,1,2,1\n")
    studies = [checked_read(file, **own).studies[0] for own in offers(file)]
    assert {(2, 6), (6, 2)} <= {(study.n_items, study.n_annotators) for study in studies}
    swapped = checked_read(file, layout="transposed").study()
    assert (swapped.n_items, swapped.n_annotators) == (6, 2)


@pytest.mark.parametrize("seed", range(30))
def test_three_columns_of_ratings_are_not_a_long_table(seed):
    answers = synthetic(tuple("12345"), n_items=5 + seed, seed=seed)
    study = checked_read(table([row[1:] for row in wide_rows(answers)[1:]])).study()
    assert (study.n_items, study.n_annotators) == (5 + seed, 3)


def test_a_matrix_as_pandas_and_r_save_it():
    frame = pd.DataFrame([row[1:] for row in wide_rows(FLAGS["v1"])[1:]])
    from_r = "\n".join(['"a","b","c"', *frame.to_csv(header=False).splitlines()]) + "\n"
    for source in (typed(frame.to_csv()), typed(from_r), frame, frame.to_numpy()):
        study = checked_read(source).study()
        assert (study.n_items, study.n_annotators, study.n_labels) == (20, 3, 2)


def test_counts_of_votes_are_asked_about():
    labels = sorted(set(TONE.values()))
    rows = [[i, *(sum(TONE[i, who] == k for who in PEOPLE) for k in labels)] for i in ITEMS]
    file = table([["item", *labels], *rows])
    assert [own["layout"] for own in offers(file, "count votes")[:2]] == ["counts", "wide"]
    study = checked_read(file, layout="counts").study()
    assert study.anonymous
    assert study.votes.T.tolist() == [row[1:] for row in rows]


def coders_sheet(who, variables):
    return [
        ["id", "headline", *variables],
        *([i, text_of(i), *(v[i, who] for v in variables.values())] for i in ITEMS),
    ]


@pytest.mark.parametrize("variables", [FLAGS, {"tone": TONE, "frame": TOPIC, **FLAGS}])
def test_a_sheet_per_coder_with_many_variables(variables):
    sheets = {who: coders_sheet(who, variables) for who in PEOPLE}
    codebook = [
        ["variable", "value", "meaning"],
        *([q, n, f"{q} is {n}"] for q in FLAGS for n in "01"),
    ]
    assert by_question(workbook({"Variables": codebook, **sheets})) == variables
    books = [workbook({"Read me": [["Fill in"]], "Coding": sheets[w]}, f"{w}.xlsx") for w in PEOPLE]
    assert by_question(books) == variables
    assert by_question([table(sheets[w], f"coding_{w}_final.csv") for w in PEOPLE]) == variables


def test_a_sheet_per_variable_is_never_pooled():
    unlike = workbook({"tone": wide_rows(TONE), "topic": wide_rows(TOPIC)})
    assert by_question(unlike) == {"tone": TONE, "topic": TOPIC}
    assert by_question(workbook({q: long_rows(FLAGS[q]) for q in FLAGS})) == FLAGS
    alike = workbook({q: wide_rows(FLAGS[q]) for q in FLAGS})
    assert by_question(alike) == by_question(alike, layout="wide") == FLAGS


@pytest.mark.parametrize("column", ["label", "my answer", "label_{}", "{}"])
def test_a_file_per_annotator(column):
    files = [table(own_rows(SPARSE, w, ("id", column.format(w))), f"{w}.csv") for w in PEOPLE]
    assert one(files) == SPARSE


def test_files_with_no_ids_are_matched_by_text():
    def rows(who, items):
        return [
            ["", "text", "label"],
            *([n, text_of(i), TONE[i, who]] for n, i in enumerate(items)),
        ]

    files = [table(rows("ana", ITEMS), "ana.csv"), table(rows("ben", ITEMS[::-1]), "ben.csv")]
    study = checked_read(files).study()
    found = {(study.texts[item], who): label for (item, who), label in one(files).items()}
    assert found == {(text_of(i), who): k for (i, who), k in TONE.items() if who != "cho"}


def test_files_of_labels_alone_are_matched_by_position():
    files = [table([["label"], *([TONE[i, w]] for i in ITEMS)], f"{w}.csv") for w in PEOPLE]
    assert "by position" in said(checked_read(files))
    assert list(one(files).values()) == list(TONE.values())
    with pytest.raises(InputError, match="their rows do not line up"):
        checked_read([*files, typed("label\nneutral\nneutral\n", "dev.csv")])


def test_a_posts_author_is_not_its_annotator():
    def rows(who):
        return [
            ["id", "user", "label"],
            *([i, f"u{n % 7}", TONE[i, who]] for n, i in enumerate(ITEMS)),
        ]

    assert one([table(rows(who), f"{who}.csv") for who in PEOPLE]) == TONE


def test_rows_frames_and_records():
    rows = long_rows(SPARSE)[1:]
    frame = pd.DataFrame(rows, columns=["item", "annotator", "label"])
    records = frame.to_dict("records")
    pivot = frame.pivot(index="item", columns="annotator", values="label")
    nested = [{"item": i, "annotator": {"id": w}, "label": k} for i, w, k in rows]
    sources = [rows, iter(rows), frame, records, frame.to_dict("list"), pivot, lines(records)]
    sources += [frame.astype("category"), lines(nested), as_json({"data": records, "version": 2})]
    sources += [typed(frame.to_json(orient=o), "x.json") for o in ("records", "columns", "split")]
    sources += [typed(pivot.to_json(orient="index"), "x.json"), as_json(rows)]
    for source in sources:
        assert one(source) == SPARSE


def test_numbers_in_a_frame():
    frame = pd.DataFrame({"a": [1, 2, 3, None], "b": [1.0, 2.0, np.nan, 0.0]})
    assert checked_read(frame).study().label_counts == {"0": 1, "1": 2, "2": 2, "3": 1}


def test_columns_can_be_assigned():
    rows = [(who, TOPIC[item, who], item, label) for (item, who), label in TONE.items()]
    file = table([("item", "label", "annotator", "text"), *rows])
    assert one(file, item_column="Annotator", annotator_column="1", label_column="text") == TONE
    wide = table(wide_rows(TONE))
    assert {who for _, who in one(wide, label_column=["ana", "cho"])} == {"ana", "cho"}
    with pytest.raises(InputError, match=r'no column "nope" for `item_column`\. There are "item"'):
        checked_read(wide, item_column="nope")


def test_a_wrong_column_is_pointed_at():
    constant = "item,annotator,label\n" + "".join(f"x,{w},{k}\n" for w in "ab" for k in "010")
    with pytest.raises(InputError, match=r'item column "item".*one item'):
        checked_read(typed(constant))
    rows = [(n, text_of(key[0]), "b1", *key, k) for n, (key, k) in enumerate(TONE.items())]
    file = table([("row", "text", "batch", "item", "annotator", "label"), *rows])
    with pytest.raises(InputError, match=r'label column "row".*each row'):
        checked_read(file, label_column="row")
    with pytest.raises(InputError, match=r'label column "text".*each item'):
        checked_read(file, label_column="text")
    with pytest.raises(InputError, match='item column "batch"'):
        checked_read(file, item_column="batch")


def test_rows_without_an_id_are_not_dropped_in_silence():
    rows = [(item if who == "ana" else "", who, label) for (item, who), label in TONE.items()]
    rows[3:] = sorted(rows[3:], key=lambda row: row[1])  # so that no id heads its rows
    with pytest.raises(InputError, match=r"no item id.*row 3"):
        checked_read(table([("item", "annotator", "label"), *rows]))


@pytest.mark.parametrize("fact", ["category", "label", "topic", "round"])
@pytest.mark.parametrize("labels", [("a", "b"), ("1", "2", "3")])
def test_a_fact_beside_annotators_is_no_annotator(fact, labels):
    people = ("Ann", "Bob", "Cy")
    answers = synthetic(labels, 60, people)
    rows = [
        [item, n % 3 + 1, *own] for n, (item, *own) in enumerate(wide_rows(answers, people)[1:])
    ]
    file = table([["item", fact, *people], *rows])
    assert one(file) == answers
    assert checked_read(file).study().groupings() == [fact]


@pytest.mark.parametrize(
    "header", [("tone1", "tone2", "topic1", "topic2"), ("tone",) * 2 + ("topic",) * 2]
)
def test_numbered_or_repeated_variables(header):
    rows = [[i, *(answers[i, w] for answers in (TONE, TOPIC) for w in PEOPLE[:2])] for i in ITEMS]
    found = by_question(table([["id", *header], *rows]))
    assert (found["tone"]["s01", "1"], found["topic"]["s20", "2"]) == (rows[0][1], rows[-1][-1])


def test_whether_there_is_a_header_can_be_said():
    assert checked_read(typed("dog,cat\na,a\nb,b\n"), header="no").study().n_items == 3
    assert checked_read(typed("1,2\n1,1\n2,2\n"), header="yes").study().annotators == ("1", "2")


def test_questions_in_an_object_per_row():
    def records(who):
        return [{"id": i, "labels": {"tone": TONE[i, who], "topic": TOPIC[i, who]}} for i in ITEMS]

    expected = {"tone": TONE, "topic": TOPIC}
    assert by_question([lines(records(who), f"{who}.jsonl") for who in PEOPLE]) == expected
    assert by_question(lines(r | {"user": who} for who in PEOPLE for r in records(who))) == expected


def test_a_row_id_beside_an_item_column_of_an_unknown_name():
    rows = [(n, *row) for n, row in enumerate(long_rows(TONE)[1:])]
    assert one(table([("id", "Artikel", "coder", "label"), *rows])) == TONE


def test_items_named_like_raters_and_a_person_named_like_a_role():
    people = ("Ann", "Bob", "Cy")
    answers = {(f"r{i[1:]}", who): k for (i, who), k in synthetic(people=people).items()}
    file = table(wide_rows(answers, people))
    assert one(file) == answers
    assert one(file, layout="transposed") == {(who, i): k for (i, who), k in answers.items()}
