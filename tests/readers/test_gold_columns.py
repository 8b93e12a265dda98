"""Which columns of a table of known answers hold the ids and the answers."""

import pytest

import howsure
from tests.readers.helpers import PEOPLE, items_of, long_rows, said, synthetic, table

TONE, TOPIC = synthetic(n_items=40), synthetic(n_items=40, seed=1)
ITEMS = items_of(TONE)[:20]
ANA, BEN = PEOPLE[:2]


def of_two_questions(gold):
    rows = [(*key, TONE[key], TOPIC[key]) for key in TONE]
    labels = table([("item", "annotator", "tone", "topic"), *rows])
    return howsure.read(labels, gold=table(gold, "gold.csv"))


def test_each_question_takes_the_column_that_is_named_for_it():
    rows = [(item, "topic", TONE[item, ANA], TOPIC[item, ANA]) for item in ITEMS]
    dataset = of_two_questions([("item", "question", "gold_tone", "gold_topic"), *rows])
    assert dataset.studies[1].gold == {item: TOPIC[item, ANA] for item in ITEMS}


def test_rows_for_an_unknown_question_are_reported():
    rows = [(item, "tone" if n < 5 else "mood", TONE[item, ANA]) for n, item in enumerate(ITEMS)]
    assert '15 rows for "mood"' in said(of_two_questions([("item", "question", "gold"), *rows]))


@pytest.mark.parametrize("rival", ["human_label", "crowd_consensus"])
def test_an_expert_is_not_passed_over_for_what_may_be_the_crowd(rival):
    rows = [(item, TONE[item, ANA], TONE[item, BEN]) for item in ITEMS]
    with pytest.raises(howsure.InputError, match="the one that counts"):
        howsure.read(
            table(long_rows(TONE)), gold=table([("item", rival, "expert"), *rows], "g.csv")
        )


@pytest.mark.parametrize("key", ["item_id", "sentence_id"])
def test_the_id_of_a_document_does_not_name_its_items(key):
    labels = [
        ("item_id", "annotator", "label"),
        *((int(i[1:]), w, own) for (i, w), own in TONE.items()),
    ]
    gold = {str(int(item[1:])): TONE[item, ANA] for item in ITEMS}
    rows = [(item, n // 5 + 1, own) for n, (item, own) in enumerate(gold.items())]
    dataset = howsure.read(table(labels), gold=table([(key, "doc_id", "gold"), *rows], "g.csv"))
    assert dataset.study().gold == gold
