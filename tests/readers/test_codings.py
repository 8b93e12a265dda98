"""One question in two codings, and someone who only settles the others' disputes."""

import pytest

from tests.readers.helpers import (
    PEOPLE,
    WORDS,
    checked_read,
    long_rows,
    offered,
    offers,
    one,
    own_rows,
    synthetic,
    table,
    wide_rows,
)

TEAM = (*PEOPLE, "dan")
ANSWERS = synthetic(n_items=60, people=TEAM)
CODINGS = [("1", "2", "3"), ("schlecht", "mittel", "gut"), ("neg", "neu", "pos")]
LAYOUTS = [
    lambda answers, people: table(long_rows(answers)),
    lambda answers, people: table(wide_rows(answers, people)),
    lambda answers, people: [table(own_rows(answers, who), f"{who}.csv") for who in people],
]


def recoded(coding, where):
    return {key: coding[WORDS.index(own)] if where(*key) else own for key, own in ANSWERS.items()}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("coding", CODINGS)
def test_half_of_a_team_may_have_words_of_their_own(coding, layout):
    source = layout(recoded(coding, lambda _, who: who in TEAM[2:]), TEAM)
    assert offered(source)[0] == {"label": ANSWERS}


@pytest.mark.parametrize("coding", CODINGS[:2])
def test_items_in_another_coding_are_not_pooled_unasked(coding):
    answers = recoded(coding, lambda item, _: item > "s35")
    first, *_, last = offered(table(long_rows(answers)), "never both")
    assert first["label"] == {key: own for key, own in ANSWERS.items() if key[0] <= "s35"}
    assert last["label"] == answers
    merge = dict(zip(coding, WORDS, strict=True))
    assert one(table(long_rows(answers)), merge=merge) == ANSWERS


def test_abbreviations_are_offered_for_merging():
    answers = recoded(CODINGS[2], lambda item, _: item > "s35")
    assert offered(table(long_rows(answers)), "other ways to write")[0] == {"label": ANSWERS}


@pytest.mark.parametrize("labels", [("no", "noise", "speech"), ("I", "II", "III", "VII", "VIII")])
def test_a_label_may_begin_like_another(labels):
    answers = synthetic(labels, 60)
    assert one(table(long_rows(answers)), level="nominal") == answers


def with_third(is_theirs):
    return {
        (item, who): own
        for (item, who), own in ANSWERS.items()
        if who in PEOPLE[:2] or (who == "cho" and is_theirs(item))
    }


@pytest.mark.parametrize("layout", LAYOUTS[1:])
def test_someone_who_judged_only_the_disputes_is_asked_about(layout):
    answers = with_third(lambda item: ANSWERS[item, "ana"] != ANSWERS[item, "ben"])
    source = layout(answers, PEOPLE)
    studies = [checked_read(source, **own).study() for own in offers(source, "others differ")]
    assert [own.annotators for own in studies] == [PEOPLE[:2], PEOPLE]


def test_the_picture_shows_whose_column_is_left_out():
    dataset = checked_read(table(wide_rows(ANSWERS, TEAM)), exclude=["cho"])
    assert dataset.previews[0].left_out == ("cho",)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_someone_who_judged_a_sample_is_one_of_the_team(layout):
    answers = with_third(lambda item: item < "s21")
    assert one(layout(answers, PEOPLE)) == answers
