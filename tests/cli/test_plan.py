import json
import re

from howsure.example import example_csv

USUAL = ["plan", "--items", 500, "--accuracy", 0.75, "--classes", 3, "--cost", 0.08]


def test_a_plan_as_json(cli):
    result = json.loads(cli(*USUAL, "--target-ci", 0.10, "--json").stdout)
    assert result["recommended"] == 3
    assert [row["cost"] for row in result["rows"][:2]] == [80, 120]


def test_a_plan_from_a_pilot_leads_with_its_sentence(cli, tmp_path):
    (tmp_path / "pilot.csv").write_bytes(example_csv())
    done = cli("plan", tmp_path / "pilot.csv", "--items", 2000, "--budget", 600, "--cost", 0.1)
    assert re.match(
        r"Expect [\d.]+% to [\d.]+% accuracy on 2,000 items .* budget of 600", done.stdout
    )
    assert "Adaptive stopping" in done.stdout


def test_bad_shares_are_refused(cli):
    done = cli(*USUAL, "--shares", "most,some,few")
    assert (done.returncode, done.stdout) == (2, "")
    assert "--shares takes numbers" in done.stderr
