import json

import pytest

import howsure
from howsure import page
from howsure.example import example_csv
from howsure.readers import File

TWO_QUESTIONS = b"""item,annotator,tone,rating
a,x,warm,1
a,y,warm,2
b,x,cold,2
b,y,warm,2
c,x,cold,4
c,y,cold,3
"""


def ask(session, job, **request):
    return json.loads(
        page.answer(session, job, json.dumps(request), lambda chunks, _: b"".join(chunks))
    )


def source(**changes):
    return {"files": [1]} | changes


def holding(content):
    session = page.Session()
    session.hold(1, "labels.csv", content)
    return session


@pytest.mark.parametrize(
    "changes",
    [
        {"settings": {"threshold": 0.8}},
        {"settings": {"model": "mace"}},
        {"reading": {"exclude": ["annotator-01"]}},
        {"reading": {"merge": {"neutral": "sincere"}}},
        {"work": {"label": {"decisions": {"post-001": {"label": "neutral"}}}}},
    ],
)
def test_what_was_asked_before_changes_no_answer(changes):
    def answers(session, **changes):
        jobs = "study.analyze", "study.items"
        return [ask(session, job, source=source(**changes))["result"] for job in jobs]

    used = holding(example_csv())
    before, after = answers(used), answers(used, **changes)
    assert after[0] != before[0] and after[1] != before[1]
    assert after == answers(holding(example_csv()), **changes)
    assert answers(used) == before


def test_a_level_belongs_to_its_own_question():
    scaled = source(reading={"only_for": {"rating": {"level": "interval"}}})
    table = ask(holding(TWO_QUESTIONS), "agreement.summary", source=scaled, by="")["result"][
        "table"
    ]
    assert {row["question"]: row["level"] for row in table} == {
        "tone": "nominal",
        "rating": "interval",
    }
    alone = howsure.agreement(File("x.csv", TWO_QUESTIONS), question="rating", level="interval")
    assert alone.questions[0].alpha.value in [row["alpha"] for row in table]


def test_a_refusal_is_an_answer():
    problem = ask(holding(b""), "study.read", source=source())["problem"]
    assert (problem["kind"], problem["reading"]) == ("input", True)
    assert "labels.csv" in problem["message"]
