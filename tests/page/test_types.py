"""The page's types are Python's, and real answers fit them."""

import json
from itertools import product

import msgspec
import pytest

from howsure import page
from howsure.example_checkpoints import example_checkpoints_csv
from howsure.page.jobs import example as examples
from tests.project.helpers import RELEASED
from tools import answers, reference

TYPES = answers.job_types()
SOURCE = {"files": [1, 2], "work": {"label": {"decisions": {"post-001": {"label": "neutral"}}}}}
BATCH = {"judgments": "20", "away": [], "newcomers": "", "unlabelled": None, "items_only": False}
REQUESTS = {
    "study.read": {},
    "study.analyze": {},
    "study.items": {},
    "study.item": {"item": "post-001"},
    "study.annotator": {"annotator": "annotator-01"},
    "agreement.summary": {"by": "topic"},
    "agreement.detail": {},
    "audit.sample": {"size": "5"},
    "export.curate": {"keep": "settled", "format": "csv", "pseudonyms": False},
    "export.report": {"by": "", "keep": "all", "pseudonyms": True},
    "planning.plan": {"items": "500", "cost": "1", "budget": "1,500"},
    "planning.next_batch": BATCH,
    "planning.select": {"checkpoints": 3},
    "reading.tried": {"changes": {}, "roles": {}},
}


def test_the_typescript_is_not_stale():
    assert answers.TARGET.read_text("utf-8") == answers.typescript(), "run: python build.py types"


def test_the_reference_is_not_stale():
    assert reference.TARGET.read_text("utf-8") == reference.markdown(), "run: python build.py types"


@pytest.fixture(scope="module")
def session():
    session = page.Session()
    for number, name in enumerate(["labels.csv", "audit.csv"], start=1):
        session.hold(number, name, (RELEASED / name).read_bytes())
    session.hold(3, "checkpoints.csv", example_checkpoints_csv())
    return session


@pytest.mark.parametrize(
    ("job", "example", "fields"),
    [
        ("systems.compare", "ratings", {}),
        ("systems.compare", "preferences", {}),
        (
            "judges.judge",
            "judges",
            {"work": {"label": {"judge_test": {"sample": "random", "by": "system"}}}},
        ),
        *product(["study.analyze", "study.items"], ["ratings", "groups", "weeks"], [{}]),
    ],
)
def test_an_examples_answer_has_its_type(job, example, fields):
    session = page.Session()
    session.hold(1, "example.csv", getattr(examples, example)(session))
    check(session, job, {"source": {"files": [1]} | fields})


@pytest.mark.parametrize("job", REQUESTS)
def test_an_answer_has_its_type(session, job):
    check(session, job, {"source": SOURCE} | REQUESTS[job])


def check(session, job, arguments):
    request = json.dumps(arguments)
    reply = json.loads(page.answer(session, job, request, lambda chunks, _: b"".join(chunks)))
    assert msgspec.convert(reply.get("result", reply), TYPES[job]), reply
