import pytest

from howsure.example_checkpoints import example_checkpoints_csv


@pytest.fixture
def checkpoints(tmp_path):
    (tmp_path / "checkpoints.csv").write_bytes(example_checkpoints_csv())
    return tmp_path / "checkpoints.csv"


def test_standard_output_holds_only_the_selection(cli, checkpoints, tmp_path):
    run = cli("select", "--checkpoints", checkpoints, "--extra", 2)
    assert "each of 6 groups" in run.stderr
    assert len(run.stdout.splitlines()) == 1 + 6 + 2
    cli("select", "--checkpoints", checkpoints, "--extra", 2, "--out", tmp_path / "next.csv")
    assert (tmp_path / "next.csv").read_text("utf-8") == run.stdout


def test_the_checkpoints_are_never_overwritten(cli, checkpoints):
    run = cli("select", "--checkpoints", checkpoints, "--out", checkpoints)
    assert run.returncode == 2
    assert checkpoints.read_bytes() == example_checkpoints_csv()
