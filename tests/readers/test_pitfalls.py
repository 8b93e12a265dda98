"""Shapes of real tables that invite a wrong reading. Each is read rightly, or that is on offer."""

import pytest

from tests.readers.helpers import PEOPLE, as_json, items_of, synthetic, table, text_of, typed
from tests.readers.wild import outcome

FIVE = tuple("12345")
TONE = synthetic(n_items=40)
ITEMS = items_of(TONE)
SCORES = [synthetic(FIVE, 40, seed=seed) for seed in range(5)]


def criteria_by_readers():
    header = [f"c{q}_r{n}" for q in range(1, 6) for n in (1, 2, 3)]
    rows = ([i, *(own[i, who] for own in SCORES for who in PEOPLE)] for i in ITEMS)
    return table([["case", *header], *rows]), (5, 3, 40)


def two_columns_name_the_item():
    rows = ([int(i[1:]) // 5, int(i[1:]) % 5, who, k] for (i, who), k in TONE.items())
    return table([["dialog", "utt", "rater", "label"], *rows]), (1, 3, 40)


def raters_one_and_two():
    rows = ([i, n + 1, SCORES[0][i, who]] for i in ITEMS for n, who in enumerate(PEOPLE[:2]))
    return table([["essay", "reading", "mark"], *rows]), (1, 2, 40)


def an_index_and_a_platform_id():
    rows = ([n, text_of(i), f"Z{who}9", k] for n, ((i, who), k) in enumerate(TONE.items()))
    return table([["", "sentence", "mturk_id", "label"], *rows]), (1, 3, 40)


def several_lists_in_an_object():
    votes = [{"item": i, "annotator": who, "label": k} for (i, who), k in TONE.items()]
    labels = [{"id": n, "name": name} for n, name in enumerate(sorted(set(TONE.values())))]
    return as_json({"categories": labels, "annotations": votes}), (1, 3, 40)


def a_form_with_four_scales():
    scales = "Fluency", "Accuracy", "Style", "Overall quality"
    header = [f"Rate translation {n} [{scale}]" for n in range(1, 11) for scale in scales]
    rows = (
        [f"1/2/2024 10:0{n}:00", who, *(SCORES[q][i, who] for i in ITEMS[:10] for q in range(4))]
        for n, who in enumerate(PEOPLE)
    )
    return table([["Timestamp", "Your name", *header], *rows]), (4, 3, 10)


def two_items_with_one_text():
    rows = ([i, text_of(max(i, "s03")), who, k] for (i, who), k in TONE.items())
    return table([["id", "text", "annotator", "label"], *rows]), (1, 3, 40)


def demographics_beside_the_labels():
    about = "annotator,Age,Nationality,Country\nana,31,NL,NL\nben,44,UK,UK\ncho,27,KR,US\n"
    labels = table([["item", "annotator", "label"], *((*key, k) for key, k in TONE.items())])
    return [labels, typed(about, "people.csv")], (1, 3, 40)


def keyed_by_annotator_then_item():
    return as_json(
        {f"{who}7": {i: TONE[i, who] for i in ITEMS} for who in ["ana", "ben", "cho"]}
    ), (1, 3, 40)


def very_many_questions():
    rows = (
        [i, who, f"v{q}", SCORES[q % 5][i, who]]
        for q in range(201)
        for i in ITEMS[:5]
        for who in PEOPLE
    )
    return table([["item", "annotator", "question", "label"], *rows]), (201, 3, 5)


@pytest.mark.parametrize(
    "case",
    [
        criteria_by_readers,
        two_columns_name_the_item,
        raters_one_and_two,
        an_index_and_a_platform_id,
        several_lists_in_an_object,
        a_form_with_four_scales,
        two_items_with_one_text,
        demographics_beside_the_labels,
        keyed_by_annotator_then_item,
        very_many_questions,
    ],
)
def test_it_is_not_misread(case):
    source, (questions, annotators, items) = case()

    def is_right(dataset):
        found = [(own.n_annotators, own.n_items, own.n_judgments) for own in dataset.studies]
        return found == [(annotators, items, annotators * items)] * questions

    assert outcome(source, is_right) is not None
