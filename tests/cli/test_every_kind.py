"""Every command on every kind of study ends in a result, or in a message that says why not."""

import re

import pytest

from howsure.example import example_csv
from howsure.example_annotators import groups_csv, judges_csv, weeks_csv
from howsure.example_systems import preferences_csv, ratings_csv

STUDIES = example_csv, groups_csv, judges_csv, weeks_csv, preferences_csv, ratings_csv
COMMANDS = [
    "analyze --pseudonyms --out pseudonymous",
    "agreement",
    "plan --items 300 --sims 100",
    "plan --items 300 --sims 100 --budget 100 --cost 0.1",
    "next --judgments 30 --available newcomer --out batch.csv",
]
OF_SOME = "compare", "judge", "audit --size 10", "plan --items 300 --sims 100 --target-accuracy 0.9"


@pytest.mark.parametrize("truth", ["one", "none"])
@pytest.mark.parametrize("study", STUDIES)
def test_a_result_or_a_reason(cli, tmp_path, study, truth):
    (tmp_path / "study.csv").write_bytes(study())
    for command in *COMMANDS, *OF_SOME:
        done = cli(*command.split(), "study.csv", "--truth", truth, cwd=tmp_path)
        if done.returncode:
            assert command in OF_SOME, done.stderr
            assert done.stderr.startswith("howsure: ")
        assert not re.search(r"\b(nan|None|inf)\b", done.stdout)
