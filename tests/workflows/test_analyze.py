import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import howsure
from howsure import InputError
from howsure.data.results import plain
from howsure.data.study import Study
from howsure.example import example_csv
from howsure.labels import models
from howsure.readers import File
from howsure.workflows.analyze import analysis_of
from tests.exports.helpers import analysis_files

VIEWS = {"labels", "annotators", "agreement", "codebook", "audit", "plan", "next", "export"}


@pytest.fixture(scope="module")
def example():
    return howsure.analyze(File("example.csv", example_csv()))


def check_sound(analysis):
    """What holds of every analysis, however poor the study."""
    files = analysis_files(analysis)
    labels, overview = pd.DataFrame(analysis.labels), analysis.overview
    judged = labels[labels.judgments > 0]
    if analysis.study.n_labels == 1:
        assert judged.filter(regex="^p($|_|:)").isna().all(axis=None)
        assert "settled" not in set(judged.status)
        judged = judged[:0]
    assert ((judged.p_low <= judged.p + 1e-9) & (judged.p <= judged.p_high + 1e-9)).all()
    np.testing.assert_allclose(judged.filter(regex="^p:").astype(float).sum(axis=1), 1)
    assert sum(overview.status["items"]) == len(labels)
    assert sum(overview.confidence["items"]) == (judged.status != "gold").sum()
    assert set(overview.steps["view"]) <= VIEWS
    details = [howsure.item(analysis, item) for item in labels["item"][:3]]
    details += [howsure.annotator(analysis, name) for name in analysis.study.annotators[:3]]
    words = json.dumps(plain([overview, analysis.leads, [d.reading for d in details]]))
    words += files["methods.txt"].decode()
    assert not re.search(r"\bnan\b|\bNone\b|100%|\b1\.00\b", words)
    assert not re.search(rb"\b(nan|inf|NaN)\b", b"".join(files.values()))


@pytest.mark.parametrize("model", models.MODELS)
def test_every_model_gives_a_sound_analysis(example, model):
    analysis = howsure.analyze(example, model=model)
    assert analysis.summary.model == model
    check_sound(analysis)


@given(
    st.dictionaries(st.tuples(st.integers(0, 40), st.integers(0, 3)), st.integers(0, 2), min_size=1)
)
def test_any_small_study_gives_a_sound_analysis(judgments):
    check_sound(howsure.analyze([(*key, label) for key, label in judgments.items()]))


@pytest.mark.parametrize("seed", range(6))
def test_a_crowd_of_guessers_gives_a_sound_analysis(seed):
    rng = np.random.default_rng(seed)
    rows = [(i, j, rng.integers(2)) for i in range(25 * 2**seed) for j in range(3)]
    analysis = howsure.analyze(rows)
    check_sound(analysis)
    assert "reliable" not in analysis.annotators["verdict"]
    assert analysis.codebook.flagged == 0


@pytest.mark.parametrize(
    "rows",
    [
        [(i, "x", i % 2) for i in range(50)],
        [(i, i % 5, i % 2) for i in range(50)],
        [(i, j, "same") for i in range(50) for j in range(4)],
        [(i, j, i % 2) for i in range(50) for j in range(4)],
        [(i, j, (i + (j and i < 9)) % 2) for i in range(50) for j in range(2)],
    ],
    ids=["one annotator", "no overlap", "one label", "unanimous", "two annotators"],
)
def test_a_study_in_warm_up_is_explained_and_keeps_its_counts(rows):
    analysis = howsure.analyze(rows)
    check_sound(analysis)
    summary = analysis.summary
    assert summary.model == "majority"
    assert summary.warm_up.explanation in analysis.overview.caveats
    assert summary.undefined["ability"] == summary.warm_up.explanation
    assert set(analysis.annotators["ability"]) == {None}
    assert set(analysis.annotators["verdict"]) == {"too_little_data"}
    assert pd.DataFrame(analysis.labels).filter(like="votes:").sum(axis=None) == len(rows)


def test_a_file_without_identities(example):
    study = example.study
    anonymous = replace(study, annotators=(), annotator=np.full(study.n_judgments, -1))
    analysis = howsure.analyze(anonymous)
    check_sound(analysis)
    assert (analysis.summary.annotators, analysis.annotators.height) == (None, 0)


def test_unlabelled_items_come_last_with_no_figures(example):
    study = replace(example.study, unlabelled=("new", "known"), gold={"known": "sincere"})
    analysis = howsure.analyze(study)
    check_sound(analysis)
    *_, new, known = analysis.labels.rows()
    assert (new["item"], new["status"], new["judgments"]) == ("new", "unlabelled", 0)
    assert {new[name] for name in ("label", "p", "majority", "p:sincere")} == {None}
    assert (known["label"], known["status"]) == ("sincere", "gold")


def test_a_tie_is_marked_and_does_not_differ_from_the_majority(example):
    labels = pd.DataFrame(example.labels)
    votes = labels.filter(like="votes:")
    leaders = votes.eq(votes.max(axis=1), axis=0)
    assert labels.tie.tolist() == (leaders.sum(axis=1) > 1).tolist()
    outvoted = [not leaders.at[i, f"votes:{label}"] for i, label in enumerate(labels.label)]
    assert labels.differs_from_majority.tolist() == outvoted
    assert labels.tie.any() and any(outvoted)


def test_row_order_changes_nothing(example):
    head, *rows = example_csv().splitlines(keepends=True)
    backwards = howsure.analyze(File("example.csv", b"".join([head, *rows[::-1]])))
    assert analysis_files(backwards) == analysis_files(example)


def test_a_new_threshold_reuses_the_fit(example):
    looser = howsure.analyze(example, threshold=0.8)
    assert looser.fit is example.fit
    assert looser.summary.status["settled"] > example.summary.status["settled"]
    assert analysis_of(looser) is looser


def test_new_gold_refits_and_keeps_the_settings(example):
    item = example.study.items[0]
    again = analysis_of(howsure.analyze(example, threshold=0.8), gold={item: "neutral"})
    assert (again.summary.threshold, again.items["status"][0]) == (0.8, "gold")
    assert again.items["label"][0] == "neutral"


def test_a_fit_that_did_not_converge_says_so(example):
    fits = replace(example.fits, fit=replace(example.fit, converged=False))
    stopped = howsure.analyze(replace(example, fits=fits))
    (caveat,) = set(stopped.overview.caveats) - set(example.overview.caveats)
    assert "stopped" in caveat


@pytest.mark.parametrize("option", [{"seed": -1}, {"seed": 0.5}, {"model": "best"}])
def test_bad_options(option):
    with pytest.raises(InputError, match=next(iter(option))):
        howsure.analyze(Study.from_codes([0], [0], [0], 1), **option)
