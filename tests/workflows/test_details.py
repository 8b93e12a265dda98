import numpy as np
import pandas as pd
import pytest

import howsure
from howsure import InputError
from howsure.planning.simulate import even_confusion, simulate
from howsure.workflows.details import annotator as annotator_detail
from howsure.workflows.details import item as item_detail


@pytest.fixture(scope="module")
def analysis():
    return howsure.analyze(simulate(300, even_confusion([0.95, 0.9, 0.8, 0.35], 3), 4).study)


def test_an_item_shows_who_said_what_and_what_it_weighed(analysis):
    study = analysis.study
    i = int(np.flatnonzero(study.votes.max(axis=0) == 4)[0])
    detail = item_detail(analysis, study.items[i])
    assert sorted(detail.votes["annotator"]) == list(study.annotators)
    assert detail.votes["annotator"][-1] == "3"  # the guesser weighs least
    assert detail.votes["agrees"] == [True] * 4
    assert max(detail.probabilities["p"]) == analysis.items["p"][i]
    assert sorted(detail.probabilities["votes"]) == [0, 0, 4]


def test_an_annotators_confusions_account_for_their_judgments(analysis):
    detail = annotator_detail(analysis, "0")
    cells = pd.DataFrame(detail.confusions)
    assert cells.groupby("vote").judgments.sum().tolist() == pytest.approx(
        detail.usage["judgments"], abs=0.02
    )
    assert (cells[cells.truth == cells.vote].share > 0.75).all()
    others = analysis.study.label[analysis.study.annotator != 0]
    assert detail.usage["crowd_share"] == pytest.approx(np.bincount(others) / len(others))


def test_an_annotators_misses_are_theirs_and_the_clearest_come_first(analysis):
    study, misses = analysis.study, annotator_detail(analysis, "2").misses
    theirs = study.annotator == 2
    said = dict(zip(map(str, study.item[theirs]), map(str, study.label[theirs]), strict=True))
    assert misses.height > 10
    assert all(said[row["item"]] == row["vote"] != row["label"] for row in misses.rows())
    assert np.diff(misses["p"]).max() < 1e-9


@pytest.mark.parametrize("detail", [item_detail, annotator_detail])
def test_an_unknown_name(analysis, detail):
    with pytest.raises(InputError, match="nobody"):
        detail(analysis, "nobody")


def test_the_only_label_of_a_study_is_not_called_likely():
    analysis = howsure.analyze([(i, j, "same") for i in range(30) for j in range(3)])
    assert "no other label" in item_detail(analysis, "0").reading
    assert "the same one" in analysis.overview.headline
