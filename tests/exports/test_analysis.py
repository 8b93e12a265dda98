import io
import json
import re

import pandas as pd
import pytest

import howsure
from howsure import InputError, readers
from howsure.example import example_csv
from howsure.exports.analysis import analysis_file
from howsure.exports.references import bibtex
from howsure.exports.tables import FORMATS
from howsure.exports.writeup import methods
from howsure.labels import models
from howsure.readers import File
from tests.exports.helpers import analysis_files

LABELS = (
    "item,label,p,p_low,p_high,judgments,majority,tie,difficulty,discrimination,codebook_flag,"
    "status,p:neutral,p:sarcastic,p:sincere,"
)
ANNOTATORS = "annotator,judgments,ability,ability_se,accuracy,accuracy_low,accuracy_high,verdict,"
SUMMARY = ["question", "items", "annotators", "judgments", "label_counts", "alpha", "model"]


@pytest.fixture(scope="module")
def analysis():
    return howsure.analyze(File("example.csv", example_csv()), seed=7)


def test_the_public_columns_and_fields(analysis):
    files = analysis_files(analysis)
    assert files["labels.csv"].decode().startswith(LABELS)
    assert files["annotators.csv"].decode().startswith(ANNOTATORS)
    summary = json.loads(files["summary.json"])
    assert list(summary)[:8] == [*SUMMARY, "receipt"]
    assert {"value", "low", "high", "level"} <= summary["alpha"].keys()


@pytest.mark.parametrize("format", FORMATS)
def test_the_votes_read_back_as_the_same_study(analysis, format):
    name = f"votes.{format}"
    file = File(name, b"".join(analysis_file(analysis, name)))
    back, study = readers.read(file).study(), analysis.study
    for part in ("items", "annotators", "labels", "item", "annotator", "label"):
        assert list(getattr(back, part)) == list(getattr(study, part))


def test_a_filter_applies_to_labels_and_votes_alike(analysis):
    files = analysis_files(analysis, "unanimous", "jsonl")
    labels, votes = (
        pd.read_json(io.BytesIO(files[f"{name}.jsonl"]), lines=True) for name in ("labels", "votes")
    )
    assert 0 < len(labels) == json.loads(files["summary.json"])["kept"]["items"] < 180
    assert votes.groupby("item").label.nunique().to_dict() == dict.fromkeys(labels["item"], 1)
    assert len(votes) == labels.judgments.sum()
    assert f"We kept the {len(labels)} items" in files["methods.txt"].decode()


def test_an_unknown_file(analysis):
    with pytest.raises(InputError, match=r"labels\.csv"):
        next(analysis_file(analysis, "choices.csv"))


def test_the_methods_paragraph_has_this_studys_numbers(analysis):
    summary = analysis.summary
    for words in (
        f"{summary.judgments:,} judgments from {summary.annotators} annotators",
        f"{summary.alpha.value:.3f} (95% interval {summary.alpha.low:.3f}",
        f"howsure {howsure.__version__} (seed 7)",
        f"{summary.status['settled']} of the {summary.items} items",
    ):
        assert words in methods(analysis)


@pytest.mark.parametrize("model", models.MODELS)
def test_every_citation_has_one_reference(analysis, model):
    other = howsure.analyze(analysis, model=model)
    cited = set(re.findall(r"([A-Z]\w+)(?: et al\.| and \w+)?, (\d{4})", methods(other)))
    keys = re.findall(r"^@\w+\{([a-z]+)(\d{4})", bibtex(methods(other)), re.MULTILINE)
    assert sorted(keys) == sorted((name.lower(), year) for name, year in cited)
    assert bibtex(methods(other)).count("{") == bibtex(methods(other)).count("}")
