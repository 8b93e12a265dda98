import pytest

import howsure
from howsure.page import Session
from howsure.page.jobs.added import Contents, changes
from tests.readers.helpers import synthetic, table


def contents(team, **options):
    answers = synthetic(people=team)
    rows = ((*key, own, own[::-1]) for key, own in answers.items())
    file = table([("item", "annotator", "tone", "stance"), *rows])
    return [Contents.of(study) for study in howsure.read(file, **options).studies]


@pytest.mark.parametrize(
    ("before", "added", "told"),
    [
        (
            ("ana", "ben"),
            ("cho",),
            ['1 annotator is new: "cho".', "In each question, judgments went from 40 to 60."],
        ),
        (("ana", "ben"), ("gpt-4o",), ['1 model is new: "gpt-4o".']),
        (("ana", "ben"), (), ["They added no judgment."]),
        (
            ("gpt-4o", "llama-3"),
            ("ana", "ben"),
            [
                '2 annotators are new: "ana", "ben".',
                "The models now stay out of the figures, and are tested under Judges.",
            ],
        ),
    ],
)
def test_what_added_files_brought(before, added, told):
    found = changes(Session(), contents(before), contents(before + added), None, None)
    assert found == ["The files were added.", *told]


def test_added_gold_is_counted():
    team, asked = ("ana", "ben"), {"question": "tone"}
    now = contents(team, gold={"s01": "neutral"}, **asked)
    found = changes(Session(), contents(team, **asked), now, None, None)
    assert found[1:] == ["Known answers went from 0 to 1."]
