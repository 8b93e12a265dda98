"""What users hold from the release, and what its manual showed them."""

import json

import pandas as pd
import pytest

import howsure
from tests.project.helpers import RELEASED


def test_its_files(cli):
    def answer(*arguments):
        return json.loads(cli(*arguments, "--json", cwd=RELEASED, check=True).stdout)

    summary = answer("analyze", "labels.csv", "batch.csv", "--gold", "audit.csv")
    assert (summary["judgments"], summary["audit"]["checked"]) == (1_065, 40)
    votes = answer("analyze", "votes.csv")
    assert (votes["judgments"], votes["alpha"]["value"]) == (
        1_035,
        pytest.approx(0.370327, abs=5e-7),
    )
    assert answer("select", "--checkpoints", "checkpoints.csv")["selected"] > 0


def test_its_library_examples():
    frame = pd.read_csv(RELEASED / "labels.csv", dtype=str, keep_default_na=False)
    analysis = howsure.analyze(frame)
    assert analysis.summary.alpha.reading
    assert analysis.overview.headline
    assert (len(pd.DataFrame(analysis.labels)), len(pd.DataFrame(analysis.annotators))) == (
        180,
        analysis.summary.annotators,
    )
    rows = [
        ("a", "first", "yes"),
        ("a", "second", "yes"),
        ("b", "first", "no"),
        ("b", "second", "yes"),
    ]
    assert howsure.agreement(rows).questions[0].percent_agreement.value == 0.5
    assert howsure.plan(analysis, items=5000, cost=0.08, budget=1500).recommendation
    assert len(pd.DataFrame(howsure.next_batch(analysis, judgments=60).rows)) == 60
    gold = {"post-001": "sincere", "post-002": "sarcastic"}
    assert howsure.analyze(analysis, gold=gold).summary.status["gold"] == 2


def test_its_commands(cli, tmp_path):
    (tmp_path / "labels.csv").write_bytes((RELEASED / "labels.csv").read_bytes())
    for command in (
        "analyze labels.csv --out dataset --keep settled --format jsonl --pseudonyms",
        "analyze labels.csv --model dawid-skene --threshold 0.9 --json",
        "agreement labels.csv --by topic --out agreement",
        "plan --items 2000 --accuracy 0.8 --spread 0.1 --shares 0.7,0.2,0.1",
        "next labels.csv --judgments 60 --capacity 15 --escalate-after 8 --out batch.csv",
        "next labels.csv --judgments 60 --items-only --out items.csv",
        "audit labels.csv --size 100 --out audit.xlsx",
        "analyze labels.csv --gold audit.xlsx",
    ):
        assert cli(*command.split(), cwd=tmp_path).returncode == 0, command
