"""The manual's examples run, and its links lead somewhere."""

import re
import shlex

import pytest

from howsure.example import example_csv
from howsure.example_annotators import groups_csv, judges_csv
from howsure.example_checkpoints import example_checkpoints_csv
from howsure.example_systems import preferences_csv, ratings_csv
from tools.environment import ROOT
from tools.prerender import manual

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# What the training loop in selection.md leaves to its reader.
A_CLASSIFIER = {
    "labels": ["yes", "no"],
    "model": None,
    "candidates": [{"id": "r1", "group": "q1"}],
    "train_one_epoch": lambda model: None,
    "predict_probabilities": lambda model, candidates: [[0.3, 0.7]],
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def pages_with(language):
    found = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


@pytest.fixture
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "labels.csv").write_bytes(example_csv())
    (tmp_path / "ratings.csv").write_bytes(ratings_csv())
    (tmp_path / "preferences.csv").write_bytes(preferences_csv())
    (tmp_path / "judges.csv").write_bytes(judges_csv())
    (tmp_path / "groups.csv").write_bytes(groups_csv())
    (tmp_path / "checkpoints.csv").write_bytes(example_checkpoints_csv())


@pages_with("python")
def test_python_examples_run(page, examples, capsys):
    names = dict(A_CLASSIFIER)
    for block in blocks(page, "python"):
        exec(block, names)
    assert "nan" not in capsys.readouterr().out.lower().split()


@pages_with("sh")
def test_commands_run(page, examples, cli):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    for line in lines:
        program, *arguments = shlex.split(line, comments=True)
        if program == "howsure":
            finished = cli(*arguments)
            assert finished.returncode == 0, f"{line}\n{finished.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8"))
    for name, heading in links:
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not heading or f'id="{heading}"' in manual(target, 1), f"{name}#{heading}"
