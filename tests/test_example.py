import pytest

from howsure import analyze
from howsure.example import example_csv, example_texts
from howsure.readers import File


@pytest.fixture(scope="module")
def analysis():
    return analyze(File("example.csv", example_csv()))


def test_every_item_has_its_own_text_and_a_topic(analysis):
    study = analysis.study
    assert len(set(study.texts.values())) == study.n_items == 180
    assert len(study.fields["topic"]) == 180


def test_the_annotators_are_seen_for_what_they_were_made(analysis):
    people = {row["annotator"]: row for row in analysis.annotators.rows()}
    assert people["annotator-01"]["verdict"] == "reliable"
    assert people["annotator-05"]["verdict"] == "chance"
    assert people["annotator-07"]["verdict"] == "inverted"
    assert people["annotator-09"]["judgments"] == 12
    widths = {name: row["accuracy_high"] - row["accuracy_low"] for name, row in people.items()}
    assert max(widths, key=widths.get) == "annotator-09"


def test_the_model_beats_the_majority_and_flags_misleading_texts(analysis):
    truth = {row["item"]: row for row in example_texts()}
    rows = list(analysis.items.rows())
    model, majority = (
        sum(row[by] == truth[row["item"]]["label"] for row in rows) for by in ("label", "majority")
    )
    assert model > majority
    flagged = [truth[row["item"]]["style"] for row in rows if row["codebook_flag"]]
    assert flagged.count("misleading") > len(flagged) / 2
