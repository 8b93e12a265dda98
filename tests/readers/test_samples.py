import gzip
import json
from dataclasses import replace

import pytest

from howsure.coefficients import alpha
from howsure.readers import File
from tests.readers.helpers import SAMPLES, checked_read, judgments, one, said, skipped, zipped

EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))


def read_sample(name):
    gold = [SAMPLES / EXPECTED[name]["gold_file"]] if "gold_file" in EXPECTED[name] else []
    return checked_read([SAMPLES / name, *gold], layout="pairs" if name == "recal2.csv" else None)


def as_dropped(name):
    paths = sorted(p for p in (SAMPLES / name).rglob("*") if p.is_file()) or [SAMPLES / name]
    return [File(path.relative_to(SAMPLES).as_posix(), path.read_bytes()) for path in paths]


def check(study, expected):
    assert study.n_items == expected["items"]
    assert study.n_annotators == (expected["annotators"] or 0)
    assert study.n_judgments == expected["judgments"]
    assert study.label_counts == expected["label_counts"]
    assert alpha(replace(study, level="nominal")).value == pytest.approx(
        expected["alpha_nominal"], abs=1e-6
    )


@pytest.mark.parametrize("name", EXPECTED)
def test_counts_and_alpha(name):
    expected, dataset = EXPECTED[name], read_sample(name)
    studies = {study.question: study for study in dataset.studies}
    main = studies.get(expected["question"]) or dataset.studies[0]
    check(main, expected)
    for question, other in expected.get("other_questions", {}).items():
        check(studies[question], other)
    if "gold" in expected:
        assert sorted(main.gold.values()) == sorted(expected["gold"].values())
    elif "gold_file" not in expected:
        assert not main.gold


@pytest.mark.parametrize("name", [name for name in EXPECTED if name != "recal2.csv"])
def test_zipped_and_dropped_twice_reads_the_same(name):
    files = as_dropped(name)
    plain = [study.label_counts for study in checked_read(files).studies]
    clutter = [File("__MACOSX/._x.csv", b"\0\5\x16\7"), File("run.log", b"started\n")]
    for source in (zipped(files + clutter), files + files):
        assert [study.label_counts for study in checked_read(source).studies] == plain


def test_gzip():
    packed = File("study.csv.gz", gzip.compress((SAMPLES / "study.csv").read_bytes()))
    assert one(packed) == one(SAMPLES / "study.csv")


@pytest.mark.parametrize(
    "name",
    [
        "potato_output/",
        "potato_annotations.csv",
        "potato_v1_output/",
        "potato_v1_annotated_instances.tsv",
        "per_annotator/",
        "per_annotator_sheets.xlsx",
    ],
)
def test_every_judgment_keeps_its_item_and_annotator(name):
    main = next(study for study in read_sample(name).studies if study.n_labels == 3)
    assert judgments(main) == one(SAMPLES / "study.csv")


def test_a_gold_file_beside_the_labels():
    assert read_sample("crowdkit.csv").study().gold == {"1": "0", "6": "2"}


def test_what_label_studio_leaves_out_is_counted():
    dataset = read_sample("label_studio_user_objects.json")
    assert skipped(dataset) == {
        "by a machine, and kept apart from the people's": 2,
        "a prediction whose answer the export lacks": 1,
        "cancelled or skipped by the annotator": 2,
        "a draft": 1,
        "rejected": 1,
    }
    assert dataset.studies[0].unlabelled == ("113",)


def test_warnings():
    assert "drafts" in said(read_sample("argilla_records.json"))
    assert read_sample("doccano_csv.zip").receipt.idle_annotators == ("admin",)
    assert read_sample("kalpha.csv").receipt.missing == {"NA": 4}
    ben = read_sample("per_annotator/").receipt.files[1]
    assert "café".encode(ben.encoding) == b"caf\xe9"
    assert "café" in ben.sample


@pytest.mark.parametrize(
    ("file", "question", "counts", "value"),
    [
        ("response", "Q2: Acceptable or Non-acceptable", (480, 199, 1440), 0.301231),
        ("question", "Q2: Subjective or Objective", (255, 182, 765), -0.052342),
        ("question", "Q3: Sensitive or Non-sensitive", (255, 178, 726), 0.572046),
    ],
)
def test_square(shared, file, question, counts, value):
    path = shared / "square" / f"{file}_test_ood_annotations.json"
    study = checked_read(path, question=question).study()
    assert (study.n_items, study.n_annotators, study.n_judgments) == counts
    assert alpha(replace(study, level="nominal")).value == pytest.approx(value, abs=1e-6)
