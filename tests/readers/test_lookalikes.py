"""Files that resemble another kind, and rows and columns that resemble labels."""

import io
import random

import pandas as pd
import pytest

from tests.readers.helpers import (
    PEOPLE,
    as_json,
    by_question,
    checked_read,
    items_of,
    judgments,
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
from tests.readers.wild import outcome

TONE = synthetic()
SPARSE = synthetic(gaps=0.15)
SCORES = synthetic(tuple("12345"), n_items=60, seed=2)
ITEMS = items_of(TONE)


def with_column(answers, name, cell):
    header, *rows = wide_rows(answers)
    return table([[*header, name], *([*row, cell(row[1:])] for row in rows)])


def frame(answers):
    return pd.DataFrame(long_rows(answers)[1:], columns=["item", "annotator", "label"])


def test_numbered_coders_whose_numbers_are_also_the_codes():
    codes = synthetic(tuple("123"), people=tuple("123"), gaps=0.15)
    rows = ((who, item, label) for (item, who), label in codes.items())
    assert one(table([("judge", "qid", "rel"), *rows])) == codes


def test_a_small_table_of_harsh_and_lenient_judges():
    """Shrout and Fleiss (1979), Table 2."""
    rows = "1,9,2,5,8\n2,6,1,3,2\n3,8,4,6,8\n4,7,1,2,6\n5,10,5,6,9\n6,6,2,4,7\n"
    study = checked_read(typed("Target,J1,J2,J3,J4\n" + rows)).study()
    assert (study.n_items, study.annotators) == (6, ("J1", "J2", "J3", "J4"))


def test_dates_as_items():
    days = {(f"{item[1:]}/01/2024", who): label for (item, who), label in TONE.items()}
    assert one(table(long_rows(days, ("date", "observer", "weather")))) == days


def test_an_item_that_takes_several_columns_to_name():
    rows = [
        (n // 4, f"m{n % 2}", f"t{n % 4 // 2}", who, TONE[item, who])
        for n, item in enumerate(ITEMS)
        for who in PEOPLE
    ]
    file = table([("question_id", "model_a", "turn", "judge", "winner"), *rows])
    assert len(one(file)) == len(TONE)
    assert len(one(file, item_column=["question_id", "model_a", "turn"])) == len(TONE)


def test_a_fact_off_the_scale_is_no_annotator():
    rng = random.Random(0)
    file = with_column(SCORES, "sentences", lambda _: rng.randint(1, 7))
    assert offered(file, '"sentences" has little to do')[0] == {"label": SCORES}


def test_a_careless_annotator_is_never_removed_unasked():
    rng = random.Random(0)
    file = with_column(SCORES, "dev", lambda _: rng.randint(1, 5))
    assert any("dev" in own["label_column"] for own in offers(file, '"dev" has little to do')[:2])
    named = with_column(SCORES, "david", lambda _: rng.randint(1, 5))
    assert "david" in checked_read(named).study().annotators


def test_an_annotator_with_codes_for_gaps_stays():
    rng = random.Random(0)
    file = with_column(SCORES, "dev", lambda row: rng.choice([row[0]] * 5 + [99, -9]))
    assert "dev" in checked_read(file, **offers(file, "stands apart")[0]).study().annotators


@pytest.mark.parametrize("name", ["all_agree", "Mehrheit", "sex", "word_count"])
def test_columns_named_as_summaries_or_facts(name):
    flags = synthetic(("0", "1"))
    file = with_column(flags, name, lambda row: int(len(set(row)) == 1))
    is_summary = name in ("all_agree", "Mehrheit")
    assert (by_question(file) if is_summary else offered(file, "or a fact")[0]) == {"label": flags}


def test_json_keyed_by_annotator():
    maps = {who: dict(own_rows(SPARSE, who)[1:]) for who in PEOPLE}
    assert one(as_json(maps)) == one(as_json(maps), layout="transposed") == SPARSE
    records = {who: [{"id": i, "label": v} for i, v in own.items()] for who, own in maps.items()}
    assert one(as_json(records)) == SPARSE
    lists = {who: [TONE[item, who] for item in ITEMS] for who in PEOPLE}
    assert one(as_json(lists)) == {(str(int(i[1:])), who): v for (i, who), v in TONE.items()}


def test_many_annotators_of_few_items_are_not_asked_about():
    crowd = [f"p{n}" for n in range(30)]
    answers = synthetic(n_items=8, people=crowd)
    assert one(table(wide_rows(answers, crowd))) == answers


def test_three_annotators_ratings_as_lists():
    rows = [row[1:] for row in wide_rows(SCORES)[1:]]
    assert offers(rows, "or three labels")[0]["layout"] == "wide"
    assert checked_read(rows, layout="wide").study().n_judgments == len(SCORES)


def test_a_series_an_open_file_and_a_saved_pivot():
    assert one(frame(SPARSE).set_index(["item", "annotator"])["label"]) == SPARSE
    assert one(io.StringIO(frame(SPARSE).to_csv())) == SPARSE
    assert one(typed(frame(SPARSE).pivot(index="item", columns="annotator").to_csv())) == SPARSE


def test_a_table_as_r_writes_it_with_spaces():
    assert one(table([PEOPLE, *wide_rows(SPARSE, gap="NA")[1:]], separator=" ")) == SPARSE


def test_a_markdown_table():
    header, *rows = wide_rows(TONE)
    text = "".join(f"| {' | '.join(row)} |\n" for row in (header, [":---"] * 4, *rows))
    assert one(typed(text)) == TONE


def test_a_row_that_explains_the_columns():
    def sheet(who):
        header, *rows = own_rows(SCORES, who)
        return [header, ["the article", "1 to 5, see the codebook"], *rows]

    book = workbook({who: sheet(who) for who in PEOPLE})
    assert one(book) == SCORES
    assert skipped(checked_read(book)) == {"a second row of the header": 3}


def test_statistics_under_the_table_but_not_an_item_of_that_name():
    assert one(table([*wide_rows(SCORES), [], ["% agreement", 0.65], ["Kappa", 0.41]])) == SCORES
    words = typed("word,ana,ben\nhouse,1,1\ntree,2,2\nriver,2,1\nalpha,1,1\n")
    assert "alpha" in checked_read(words).study().items


def test_fields_of_answers_with_the_same_keys_are_not_pooled():
    def responses(item, answers):
        status = {who: "submitted" if (item, who) in answers else "discarded" for who in PEOPLE}
        return [
            {"user_id": who, "value": answers.get((item, who), "1"), "status": status[who]}
            for who in PEOPLE
        ]

    scores = synthetic(tuple("123"))
    records = [
        {"id": i, "text": text_of(i), "tone": responses(i, SPARSE), "depth": responses(i, scores)}
        for i in ITEMS
    ]
    assert by_question(lines(records)) == {"tone": SPARSE, "depth": scores}


def test_ids_whose_zeros_a_spreadsheet_dropped():
    padded = {(f"0{item[1:]}", who): label for (item, who), label in TONE.items()}
    early = table(long_rows({key: v for key, v in padded.items() if key[1] != "cho"}))
    late = {(int(item), who): v for (item, who), v in padded.items() if who == "cho"}
    files = [early, table(long_rows(late), "batch.csv")]
    assert one(files) == padded
    assert '"1" was read as "001"' in said(checked_read(files))
    rows = [("item", "label", "sample"), (7, "neutral", "random"), (8, "", "random")]
    audited = checked_read(files, gold=table(rows, "audit.csv"))
    assert (audited.study().audited, audited.study().audit_blank) == ({"007"}, 1)


def test_ids_that_differ_only_in_zeros_stay_apart_where_both_occur():
    first = typed("item,annotator,label\n02,ana,x\n2,ana,y\n", "a.csv")
    second = typed("item,annotator,label\n2,ben,y\n", "b.csv")
    assert one([first, second]).keys() == {("02", "ana"), ("2", "ana"), ("2", "ben")}


def test_na_among_words_is_a_gap_unless_people_agree_on_it():
    sparse = synthetic(n_items=60, gaps=0.15)
    marked = {(i, who): sparse.get((i, who), "NA") for i in items_of(sparse) for who in PEOPLE}
    last, _ = marked.popitem()
    assert one(table(long_rows(marked))) == {k: v for k, v in sparse.items() if k != last}
    meant = synthetic(("yes", "no", "NA"), n_items=60, gaps=0.15)
    assert one(table(long_rows(meant))) == meant


@pytest.mark.parametrize("rated", ["Item", "stimulus", "word"])
def test_an_experiments_subjects_are_its_annotators(rated):
    rows = ((who, item, label) for (item, who), label in SCORES.items())
    assert one(table([("Subject", rated, "Rating"), *rows])) == SCORES


def test_a_melted_table_may_hold_people_or_questions():
    file = table(long_rows(TONE, ("id", "variable", "value")))
    assert one(file) == one(file, annotator_column="variable") == TONE
    unknown = {(item, f"x{PEOPLE.index(who)}"): label for (item, who), label in TONE.items()}
    assert {"value": unknown} in offered(table(long_rows(unknown, ("id", "variable", "value"))))


def test_questions_in_rows_are_not_pooled_where_no_column_names_the_annotator():
    questions = {"tone": TONE, "depth": synthetic(tuple("123"))}

    def rows(*people):
        body = [
            (i, q, own[i, who]) for q, own in questions.items() for i in ITEMS for who in people
        ]
        return [("id", "aspect", "label"), *body]

    assert by_question([table(rows(who), f"{who}.csv") for who in PEOPLE]) == questions
    studies = checked_read(table(rows(*PEOPLE))).studies
    assert {study.question: study.n_judgments for study in studies} == {"tone": 60, "depth": 60}


def test_a_form_that_is_filled_in_once_per_item():
    header = ("Timestamp", "Email Address", "Which one are you rating?", "How positive is it?")
    rows = [(f"1/2/2024 10:{n:02}:00", who, i, v) for n, ((i, who), v) in enumerate(TONE.items())]
    assert one(table([header, *rows])) == TONE


@pytest.mark.parametrize("header", ["Response", "Answer"])
def test_the_texts_in_each_coders_file_are_no_variables(header):
    """Two items share a text, which must not make their other columns look like answers."""
    tone = synthetic(n_items=40)
    shown = {
        item: (f"What do you make of prompt {n // 2}?", text_of(max(item, "s02")), "ab"[n % 2])
        for n, item in enumerate(items_of(tone))
    }

    def file(who):
        rows = [[item, *cells, tone[item, who]] for item, cells in shown.items()]
        if who == "cho":
            rows[5][1] += " (mended)"
        return table([("ID", "Question", header, "Outlet", "Tone"), *rows], f"{who}.csv")

    study = checked_read([file(who) for who in PEOPLE]).study()
    assert judgments(study) == tone
    assert study.texts["s09"] == "\n".join(shown["s09"][:2])
    assert study.groupings() == ["Outlet"]


def test_many_wordy_labels_are_still_labels():
    codes = [f"Travel and transport, topic number {n}" for n in range(30)]
    answers = synthetic(codes, n_items=40)
    assert one(table(long_rows(answers, ("item", "annotator", "answer")))) == answers


@pytest.mark.parametrize("name", ["Human (mean)", "Moyenne", "expert"])
def test_a_mean_is_no_annotator(name):
    file = with_column(SCORES, name, lambda row: f"{sum(map(int, row)) / 3:.3f}")
    assert outcome(file, lambda dataset: judgments(dataset.study()) == SCORES) is not None


def test_raters_numbered_beside_numbered_texts():
    people = [str(n) for n in range(1, 9)]
    answers = synthetic(tuple("12345"), 40, people)
    rows = wide_rows(answers, people)[1:]
    pairs = ([f"w{n // 5}x", f"w{n % 5}y", *row[1:]] for n, row in enumerate(rows))
    file = table([["Word 1", "Word 2", *people], *pairs])
    assert outcome(file, lambda dataset: dataset.studies[0].annotators == tuple(people)) is not None


def test_facts_beside_numbered_items_are_no_items():
    people = [f"R_{n}" for n in range(40)]
    answers = synthetic(tuple("123"), 30, people)
    items = items_of(answers)
    rows = ([who, 1, *(answers[i, who] for i in items), n % 2 + 1] for n, who in enumerate(people))
    file = table([["participant", "Finished", *items, "gender"], *rows])
    assert outcome(file, lambda dataset: judgments(dataset.studies[0]) == answers) is not None


def test_a_forms_numbering_does_not_split_its_question_at_ten():
    answers = synthetic(n_items=20, people=[f"p{n}" for n in range(8)])
    items = items_of(answers)
    header = [f'{n}. How does this sound? "{text_of(item)}"' for n, item in enumerate(items, 1)]
    rows = [[f"1/2/2024 10:0{n}:00", *(answers[i, f"p{n}"] for i in items)] for n in range(8)]
    (study,) = checked_read(table([["Timestamp", *header], *rows])).studies
    assert (study.n_items, study.n_annotators) == (20, 8)


def test_labels_coded_as_numbers_beside_themselves_are_no_second_question():
    answers = synthetic(n_items=40, people=("rater1", "rater2"))
    header, *rows = wide_rows(answers, ("rater1", "rater2"))
    code = sorted(set(answers.values())).index
    rows = [(*row, code(row[1]), code(row[2])) for row in rows]
    file = table([(*header, "rater1_encoded", "rater2_encoded"), *rows])
    assert offered(file)[0] == {"label": answers}


def test_a_file_for_each_system_and_person_names_the_person():
    answers = synthetic(n_items=15, people=("ian", "jo"))
    files = [
        table(
            [("summary", "label")]
            + [(text_of(f"{i} by {system}"), answers[i, who]) for i in items_of(answers)],
            f"{system}_{who}.csv",
        )
        for system in ("bart", "pegasus")
        for who in ("ian", "jo")
    ]
    study = checked_read(files).study()
    assert (study.annotators, study.n_items) == (("ian", "jo"), 30)


def test_teammates_may_each_call_the_one_column_of_labels_otherwise():
    called = {"ana": "label", "ben": "Label", "cho": "sentiment", "dee": "my_label"}
    answers = synthetic(n_items=30, people=tuple(called))
    files = [
        table(
            [("id", "text", name), *((i, text_of(i), answers[i, who]) for i in items_of(answers))],
            f"{who}.csv",
        )
        for who, name in called.items()
    ]
    assert one(files) == answers


def test_a_subject_beside_scorers_columns_may_be_a_part_of_the_item():
    people = ("scorer_LM", "scorer_PK", "scorer_JW")
    header, *rows = wide_rows(synthetic(n_items=60, people=people), people)
    rows = [(f"sub-{n // 20}", n % 20, *row[1:]) for n, row in enumerate(rows)]
    readings = offered(table([("subject", "epoch", *header[1:]), *rows]))
    assert [180] in ([len(own) for own in reading.values()] for reading in readings)
