"""Marks, checklists and reviews, as examiners and review tools keep them."""

from itertools import product

from tests.readers.helpers import (
    PEOPLE,
    as_json,
    by_question,
    checked_read,
    items_of,
    lines,
    offered,
    synthetic,
    table,
    text_of,
    workbook,
)

ASKED = {name: synthetic(seed=seed) for seed, name in enumerate(("Protocol", "Search", "Funding"))}
ONE = ASKED["Protocol"]
ITEMS = items_of(ONE)


def test_a_mark_out_of_twenty_is_no_remark():
    marks = synthetic([str(n) for n in range(4, 20)], n_items=40)
    tone = synthetic(n_items=40)
    rows = ((*key, tone[key], own) for key, own in marks.items())
    dataset = checked_read(table([("id", "Évaluateur", "Ton", "Note sur 20"), *rows]))
    assert {own.question: own.level for own in dataset.studies} == {
        "Ton": "nominal",
        "Note sur 20": "interval",
    }


def test_the_type_of_a_note_is_no_mark():
    kinds = synthetic(tuple("12345"), n_items=60)
    file = table([("item", "annotator", "note_type"), *((*key, own) for key, own in kinds.items())])
    assert checked_read(file).study().level == "nominal"


def test_a_label_that_each_coder_gives_once_is_still_a_label():
    def own(who):
        birds = [f"bird {chr(97 + n)}" for n in range(len(ITEMS))]
        swapped = slice(4 * PEOPLE.index(who), 4 * PEOPLE.index(who) + 2)
        birds[swapped] = birds[swapped][::-1]
        rows = ((i, bird, ONE[i, who]) for i, bird in zip(ITEMS, birds, strict=True))
        return table([("item", "label", "tone"), *rows], f"{who}.csv")

    assert set(by_question(list(map(own, PEOPLE)))) == {"label", "tone"}


def test_participants_in_each_coders_file_are_the_items():
    files = [
        table([("participant", "label"), *((i, ONE[i, who]) for i in ITEMS)], f"coder{n}.csv")
        for n, who in enumerate(PEOPLE)
    ]
    assert list(by_question(files)["label"].values()) == list(ONE.values())


def test_a_checklists_domains_are_not_pooled_unasked():
    rows = ((i, q, *(ASKED[q][i, who] for who in PEOPLE)) for i, q in product(ITEMS, ASKED))
    file = table([("Review", "Domain", "Rater 1", "Rater 2", "Rater 3"), *rows])
    pooled, apart, *_ = offered(file, '"Domain" may')
    assert [len(own) for own in pooled.values()] == [180]
    assert {q: list(own.values()) for q, own in apart.items()} == {
        q: list(own.values()) for q, own in ASKED.items()
    }


def test_a_category_that_every_review_goes_through_says_what_is_asked():
    rows = ((7000 + n, *key, q, own[key]) for n, key in enumerate(ONE) for q, own in ASKED.items())
    file = table([("review_id", "conversation_id", "reviewer", "category", "answer"), *rows])
    assert by_question(file) == ASKED


def test_a_category_whose_texts_are_numbered_anew_is_no_question():
    rows = (
        (i, q, text_of(f"{q} {i}"), *(ASKED[q][i, who] for who in PEOPLE))
        for q, i in product(ASKED, ITEMS)
    )
    file = table([("id", "category", "text", *PEOPLE), *rows])
    assert [len(own) for own in by_question(file).values()] == [180]


def test_nor_is_it_one_beside_an_annotator_and_a_score():
    rows = (
        (f"{i}{who}", q, text_of(f"{q} {i}"), who, own)
        for q, answers in ASKED.items()
        for (i, who), own in answers.items()
    )
    file = table([("id", "category", "text", "annotator", "answer"), *rows])
    assert [len(own) for own in by_question(file).values()] == [180]


def test_the_students_on_each_stations_sheet_are_no_answers():
    def station(answers):
        rows = ([f"{i} Smith", *(answers[i, who] for who in PEOPLE)] for i in ITEMS)
        return [["Student", "Examiner 1", "Examiner 2", "Examiner 3"], *rows]

    (found,) = by_question(workbook({q: station(own) for q, own in ASKED.items()})).values()
    assert list(found.values()) == [ASKED[q][i, who] for i, q, who in product(ITEMS, ASKED, PEOPLE)]


def test_each_file_may_be_an_item():
    def answers(n, item):
        return [
            {
                "acceptanceTime": f"2024-03-01T10:{n:02}:0{j}Z",
                "workerId": who,
                "label": ONE[item, who],
            }
            for j, who in enumerate(PEOPLE)
        ]

    files = [as_json(answers(n, item), f"{item}.json") for n, item in enumerate(ITEMS)]
    assert by_question(files) == {"label": ONE}


def test_the_annotator_may_be_named_inside_an_object_about_the_feedback():
    file = lines(
        {"run_id": i, "label": own, "feedback_source": {"type": "app", "user_id": who}}
        for (i, who), own in ONE.items()
    )
    assert by_question(file) == {"label": ONE}


def test_a_pivot_table_from_pandas_whose_corner_is_empty():
    columns = list(product(ASKED, PEOPLE))
    header = ["", *(q for q, _ in columns)], ["rater", *(who for _, who in columns)]
    rows = ([i, *(ASKED[q][i, who] for q, who in columns)] for i in ITEMS)
    assert by_question(table([*header, ["item", *[""] * len(columns)], *rows])) == ASKED
