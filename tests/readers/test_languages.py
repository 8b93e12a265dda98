"""Columns named in other languages are read as their English twins are."""

import pytest

from howsure.readers import names
from tests.readers.helpers import by_question, checked_read, long_rows, one, synthetic, table

ASKED = {"one": synthetic(tuple("12345"), seed=1), "two": synthetic(tuple("12345"), seed=2)}


@pytest.mark.parametrize(
    "header",
    [
        ("Dokument", "Kodiererin", "Kriterium", "Wert", "Dauer"),
        ("id_texto", "evaluador", "criterio", "puntuacion", "duración"),
        ("документ", "Аннотатор", "критерий", "оценка", "длительность"),
        ("문항번호", "평가자ID", "평가항목", "점수", "소요시간"),
        ("文本编号", "标注员", "指标", "得分", "用时"),
    ],
)
def test_a_melted_table_is_read_unasked(header):
    rows = [(*key, name, own) for name, answers in ASKED.items() for key, own in answers.items()]
    file = table([header, *((*row, 3 + n * 7 % 5) for n, row in enumerate(rows))])
    assert by_question(file) == ASKED
    assert checked_read(file).plan.tables[0].duration_column == header[-1]


def test_a_question_keeps_its_own_name():
    def sheet(who):
        rows = (
            (item, own, ASKED["two"][item, by])
            for (item, by), own in ASKED["one"].items()
            if by == who
        )
        return table([("id", f"Bewertung_{who}", f"Antwort_{who}"), *rows], f"{who}.csv")

    assert by_question([sheet(who) for who in ("ana", "ben", "cho")]).keys() == {
        "bewertung",
        "antwort",
    }


def test_words_with_one_meaning_are_still_different_columns():
    assert names.key("Kodierer") != names.key("Bewerter")


@pytest.mark.parametrize("name", ["id_comentario", "ID_Kommentar", "id_comment"])
def test_an_id_may_come_before_what_it_names(name):
    answers = synthetic()
    assert one(table(long_rows(answers, (name, "anotador", "etiqueta")))) == answers
