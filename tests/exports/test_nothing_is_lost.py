"""Only what howsure wrote, and nobody has changed, is replaced."""

import pytest

import howsure
from howsure.exports.agreement import latex
from howsure.exports.pseudonyms import pseudonymous_groups
from tests.project.helpers import RELEASED, filled
from tests.readers import helpers as files

VOTES = RELEASED / "votes.csv"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["analyze", VOTES, "--out", "."], "references.bib"),
        (["agreement", VOTES, "--out", "."], "disagreements.csv"),
        (["next", VOTES, "--judgments", 5, "--out", "mine.csv"], "mine.csv"),
        (["audit", VOTES, "--out", "mine.csv"], "mine.csv"),
        (
            ["select", "--checkpoints", RELEASED / "checkpoints.csv", "--out", "mine.csv"],
            "mine.csv",
        ),
        (["save", VOTES, "--out", "mine.howsure"], "mine.howsure"),
    ],
    ids=lambda value: value[0],
)
def test_somebodys_file_needs_force(cli, tmp_path, command, name):
    (tmp_path / name).write_text("id,coder1,coder2\n1,a,b\n")
    before = contents(tmp_path)
    refused = cli(*command, cwd=tmp_path)
    assert (refused.returncode, contents(tmp_path)) == (2, before)
    assert name in refused.stderr
    cli(*command, "--force", cwd=tmp_path, check=True)
    assert contents(tmp_path)[name] != before[name]


def test_a_rerun_replaces_untouched_outputs_but_no_added_work(tmp_path):
    howsure.write(howsure.agreement(VOTES), tmp_path)
    first = contents(tmp_path)
    howsure.write(howsure.agreement(VOTES, exclude=["annotator-01"]), tmp_path)
    assert contents(tmp_path) != first
    filled(tmp_path / "disagreements.csv", "neutral", 1, "decision")
    edited = contents(tmp_path)
    with pytest.raises(howsure.InputError, match=r"disagreements\.csv"):
        howsure.write(howsure.agreement(VOTES), tmp_path)
    assert contents(tmp_path) == edited


def test_older_named_files_beside_a_pseudonymous_export_are_mentioned(cli, tmp_path):
    cli("analyze", VOTES, "--out", tmp_path, check=True)
    done = cli("analyze", VOTES, "--out", tmp_path, "--pseudonyms", "--format", "jsonl", "--json")
    assert '"annotators.csv"' in done.stderr
    assert '"votes.csv"' in done.stderr


@pytest.mark.parametrize(("column", "is_kept"), [("checked_by", False), ("topic", True)])
def test_groups_that_may_be_people_are_numbered(column, is_kept):
    rows = [
        (i, who, k, ("Okafor", "Lindqvist")[i < "s10"]) for (i, who), k in files.synthetic().items()
    ]
    agreement = howsure.agreement(
        files.table([("item", "annotator", "label", column), *rows]), by=column
    )
    hidden = pseudonymous_groups(agreement)
    assert ("Okafor" in latex(hidden), "Okafor" in hidden.table["group"]) == (is_kept, is_kept)
    assert hidden.table["alpha"] == agreement.table["alpha"]


def test_a_note_names_nobody_under_pseudonyms():
    sheet = files.typed("item,decision,note\npost-001,neutral,Annotator-02 was right\n")
    analysis = howsure.pseudonymous(howsure.analyze(VOTES, decisions=sheet))
    assert analysis.labels["note"][0] == "(an annotator) was right"
