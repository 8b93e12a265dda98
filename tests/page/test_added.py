import pytest

import howsure
from howsure.data.study import Decision
from howsure.exports.writeup import methods
from howsure.page import Session
from howsure.page.jobs.added import Contents, changes
from howsure.project.model import Audit, Project
from tests.readers.helpers import items_of, long_rows, synthetic, table, text_of

ONE_MORE = Project(files=(1,)), Project(files=(1, 2))


def holding(*files):
    session = Session()
    for file_id, file in enumerate(files or (table([], "a.csv"), table([], "b.csv")), start=1):
        session.hold(file_id, file.name, file.data)
    return session


def contents(team, seed=0, **options):
    answers = synthetic(people=("ana", "ben", "cho", "gpt-4o", "llama-3"), seed=seed)
    rows = ((*key, own, own[::-1]) for key, own in answers.items() if key[1] in team)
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
    found = changes(holding(), contents(before), contents(before + added), None, *ONE_MORE)
    assert found == ["The files were added.", *told]


def test_a_corrected_file_is_not_said_to_add_nothing():
    team = ("ana", "ben", "cho")
    found = changes(holding(), contents(team), contents(team, seed=1), None, *ONE_MORE)
    assert found[1:] == ["In each question, some answers changed."]
    found = changes(holding(), contents(team), contents(team[:2]), None, *ONE_MORE)
    assert '"cho" no longer counts.' in found


def test_added_gold_is_counted():
    team, asked = ("ana", "ben"), {"question": "tone"}
    now = contents(team, gold={"s01": "neutral"}, **asked)
    found = changes(holding(), contents(team, **asked), now, None, *ONE_MORE)
    assert found[1:] == ["Known answers went from 0 to 1."]


def test_a_sheet_says_whose_answers_it_replaced():
    team, labels = contents(("ana", "ben")), Project(files=(1,))
    earlier = labels.with_work("tone", decisions={"s01": Decision("neutral", "")})
    now = labels.with_work(
        "tone",
        decisions=dict.fromkeys(["s01", "s02"], Decision("positive", "")),
        audit=Audit(("s03",), ("s03",), {"s03": "neutral"}),
    )
    assert changes(Session(), team, team, None, earlier, now) == [
        "The sheet brought 1 new decision.",
        'The sheet replaced your decision on "s01".',
        "The sheet brought 1 new audit answer.",
    ]


def test_a_list_of_items_says_what_it_brought():
    labels = table(long_rows(answers := synthetic()))
    texts = table([("item", "text"), *((i, text_of(i)) for i in items_of(answers))], "items.csv")
    before, now = ([Contents.of(howsure.read(own).study())] for own in (labels, [labels, texts]))
    assert changes(holding(), before, now, None, *ONE_MORE)[1:] == ['The items now have "text".']
    assert "left out" not in methods(howsure.analyze([labels, texts]))
