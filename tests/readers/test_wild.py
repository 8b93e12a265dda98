"""Files as people publish them: each is read rightly, or the right reading is on offer."""

import json

import pytest

import howsure
from howsure import InputError
from howsure.readers.apply import apply
from howsure.readers.containers.sources import open_source
from tests.readers.wild import EXPECTED, WILD, is_right, outcome

SPANS = "exports/prodigy_spans.jsonl"
READABLE = [name for name in EXPECTED if name != SPANS]


@pytest.fixture(scope="module")
def outcomes():
    return {n: outcome(WILD / n, lambda read, n=n: is_right(read, EXPECTED[n])) for n in READABLE}


def settled(name):
    try:
        return howsure.read(WILD / name)
    except howsure.AmbiguousReading as question:
        return howsure.read(WILD / name, **question.readings[-1].keywords)


def test_nothing_is_misread(outcomes):
    assert [name for name, found in outcomes.items() if found is None] == []


def test_most_need_no_question(outcomes):
    asked = {name for name, found in outcomes.items() if found != 0}
    tables = [name for name in outcomes if not name.startswith("exports/")]
    assert asked <= set(tables)
    assert len(asked) <= 0.4 * len(tables)


def test_spans_are_refused_as_such():
    with pytest.raises(InputError, match="spans or boxes"):
        howsure.read(WILD / SPANS)


@pytest.mark.parametrize("name", READABLE)
def test_a_plan_can_be_applied_and_given_as_options(name):
    guessed = settled(name)
    opened = open_source(WILD / name, {})
    applied = apply(opened, guessed.plan)
    assert [own.label_counts for own in applied.studies] == [
        o.label_counts for o in guessed.studies
    ]
    assert applied.receipt.questions == guessed.receipt.questions
    told = howsure.read(WILD / name, **guessed.plan.options(opened.names))
    assert told.receipt.questions == guessed.receipt.questions


def test_the_terminal_lists_readings_that_work(cli, outcomes):
    for name in [name for name, found in outcomes.items() if found][::7]:
        asked = cli("agreement", WILD / name, "--json")
        reply = json.loads(asked.stdout)
        assert (asked.returncode, set(reply)) == (2, {"error", "readings"})
        assert 1 <= len(reply["readings"]) <= 4
        first = reply["readings"][0]
        assert set(first) == {"summary", "options"}
        assert first["summary"] in " ".join(asked.stderr.split())
        assert cli("agreement", WILD / name, *first["options"]).returncode == 0


def test_a_declared_label_counts_though_nobody_chose_it(cli):
    name = "tables/declared_label_unused.csv"
    done = cli("agreement", WILD / name, *EXPECTED[name]["options"], "--json")
    found = json.loads(done.stdout)["questions"][0]["brennan_prediger"]["value"]
    assert found == pytest.approx(EXPECTED[name]["brennan_prediger"], abs=5e-7)


def test_nobody_is_condemned_on_a_vote_or_two():
    file = WILD / "ordinary/long_with_rater_demographics.csv"
    columns = {"item_column": "Meme ID", "annotator_column": "User ID"}
    people = howsure.analyze(file, **columns, label_column="hatespeech").annotators
    assert max(people["judgments"]) == 6
    assert set(people["verdict"]) == {"too_little_data"}
