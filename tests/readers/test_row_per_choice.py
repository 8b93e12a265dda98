"""Several choices, written as a database keeps them: a row for each."""

import random

from tests.readers.helpers import PEOPLE, long_rows, offered, offers, one, synthetic, table


def row_per_choice(seed=0):
    rng, topics = random.Random(seed), ("delivery", "price", "quality", "service", "staff")
    answers = {}
    for n in range(60):
        right = {own for own in topics if rng.random() < 0.3} | {rng.choice(topics)}
        for who in PEOPLE:
            chosen = [own for own in topics if (own in right) != (rng.random() < 0.06)]
            answers[f"r{n}", who] = chosen or ["price"]
    rows = [(*key, choice) for key, chosen in answers.items() for choice in chosen]
    return rows, {key: " + ".join(chosen) for key, chosen in answers.items()}


def test_a_row_for_each_choice_is_the_first_reading():
    rows, answers = row_per_choice()
    files = [
        table([("id", "tag"), *((item, own) for item, by, own in rows if by == who)], f"{who}.csv")
        for who in PEOPLE
    ]
    for source in table([("doc", "coder", "tag"), *rows]), files:
        assert offered(source, "answers an item again")[0] == {"tag": answers}


def test_choices_that_stand_apart_are_still_offered_as_one_answer():
    rows, answers = row_per_choice()
    source = table([("doc", "coder", "tag"), *sorted(rows, key=lambda row: row[2])])
    assert {"tag": answers} in offered(source)


def test_a_rejected_or_empty_row_is_no_choice():
    rows, answers = row_per_choice()
    more = [("r0", "ana", "other", "rejected"), ("r1", "ana", "", "approved")]
    source = table([("doc", "coder", "tag", "status"), *more, *((*r, "approved") for r in rows)])
    assert one(source, repeats="together", status_column="status") == answers


def test_a_second_pass_is_not_offered_as_choices():
    passes = [long_rows(synthetic(n_items=40, seed=seed)) for seed in (0, 1)]
    found = offers(table([*passes[0], *passes[1][1:]]))
    assert "together" not in [own.get("repeats") for own in found]
