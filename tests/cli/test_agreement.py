import json

import pytest

from howsure.example import example_csv


@pytest.fixture
def labels(tmp_path):
    (tmp_path / "labels.csv").write_bytes(example_csv())
    return tmp_path / "labels.csv"


def test_prose_json_and_files_agree(cli, labels, tmp_path):
    (question,) = json.loads(cli("agreement", labels, "--by", "topic", "--json").stdout)[
        "questions"
    ]
    assert {"question", "items", "annotators", "judgments", "label_counts"} <= question.keys()
    assert sum(group["items"] for group in question["groups"]) == question["items"]
    prose = cli("agreement", labels, "--by", "topic", "--details", "--out", tmp_path / "out").stdout
    assert question["alpha"]["reading"] in prose
    assert "topic = food" in prose and "Disagreements to discuss" in prose
    assert f"{question['alpha']['value']:.3f}" in (tmp_path / "out/agreement.tex").read_text()
    disputed = (tmp_path / "out/disagreements.csv").read_text().splitlines()
    assert len(disputed) - 1 == question["compared_items"] - question["unanimous_items"]


def test_a_bad_column_is_one_message(cli, labels):
    run = cli("agreement", labels, "--by", "week")
    assert (run.returncode, run.stdout) == (2, "")
    assert '"topic"' in run.stderr and "Traceback" not in run.stderr
