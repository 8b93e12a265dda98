import json

import pytest

import howsure
from howsure.example import example_csv
from tests.exports.helpers import analysis_files


@pytest.fixture
def study(tmp_path):
    (tmp_path / "labels.csv").write_bytes(example_csv())
    return tmp_path / "labels.csv"


def test_the_command_writes_the_librarys_files(cli, study, tmp_path):
    run = cli("analyze", study, "--out", tmp_path / "out", "--json", "--threshold", 0.9)
    written = {path.name: path.read_bytes() for path in (tmp_path / "out").glob("[!.]*")}
    assert written == analysis_files(howsure.analyze(study, threshold=0.9))
    assert json.loads(run.stdout) == json.loads(written["summary.json"])


def test_prose_under_pseudonyms(cli, study, tmp_path):
    options = "--pseudonyms", "--keep", "settled", "--format", "jsonl", "--out", tmp_path / "out"
    said = cli("analyze", study, *options).stdout
    analysis = howsure.analyze(study)
    assert analysis.overview.headline in said
    assert analysis.leads.personnel in said
    everything = said + (tmp_path / "out" / "votes.jsonl").read_text()
    assert not any(name in everything for name in analysis.study.annotators)


def test_the_input_is_not_overwritten(cli, study, tmp_path):
    run = cli("analyze", study, "--out", tmp_path)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert study.read_bytes() == example_csv()


def test_an_audit_goes_out_and_comes_back(cli, study, tmp_path):
    sheet = tmp_path / "audit.csv"
    cli("audit", study, "--size", 20, "--out", sheet)
    assert cli("audit", study, "--size", 20).stdout == sheet.read_text(encoding="utf-8")
    answers = sheet.read_bytes().replace(b",,random", b",sincere,random", 15)
    sheet.write_bytes(answers)
    audit = json.loads(cli("analyze", study, "--gold", sheet, "--json").stdout)["audit"]
    assert (audit["checked"], audit["blank"]) == (15, 5)
    assert cli("audit", study, "--out", sheet).returncode == 2
    assert sheet.read_bytes() == answers
