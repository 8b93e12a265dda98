import csv
import io
import json

import pytest

from howsure.example import example_csv


@pytest.fixture
def labels(tmp_path):
    (tmp_path / "labels.csv").write_bytes(example_csv())
    return tmp_path / "labels.csv"


def test_standard_output_holds_only_the_sheet(cli, labels):
    done = cli("next", labels, "--judgments", 6, "--available", "annotator-01,annotator-03")
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert len(rows) == 6
    assert {row["annotator"] for row in rows} == {"annotator-01", "annotator-03"}
    assert "Settled" in done.stderr


def test_a_first_batch_as_label_studio_tasks(cli, tmp_path):
    (tmp_path / "todo.csv").write_text("id,text\na,First\nb,Second\n")
    options = ["--unlabelled", "todo.csv", "--available", "x,y,z", "--out", "tasks.json"]
    done = cli("next", "--judgments", 6, *options, cwd=tmp_path)
    tasks = json.loads((tmp_path / "tasks.json").read_text())
    assert sorted(task["data"]["text"] for task in tasks) == ["First", "Second"]
    assert "Warm-up: 0%" in done.stdout


def test_the_batch_never_overwrites_the_labels(cli, labels):
    assert cli("next", labels, "--judgments", 5, "--out", labels).returncode == 2
    assert labels.read_bytes() == example_csv()


def test_a_batch_with_answers_is_not_overwritten(cli, labels, tmp_path):
    sheet = tmp_path / "batch.csv"
    assert cli("next", labels, "--judgments", 3, "--out", sheet).returncode == 0
    assert cli("next", labels, "--judgments", 5, "--out", sheet).returncode == 0
    answered = sheet.read_bytes().replace(b",\r\n", b",sincere\r\n", 1)
    sheet.write_bytes(answered)
    assert cli("next", labels, "--judgments", 5, "--out", sheet).returncode == 2
    assert sheet.read_bytes() == answered
