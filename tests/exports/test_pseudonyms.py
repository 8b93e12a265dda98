import pickle
from dataclasses import replace

import numpy as np
import pytest

import howsure
from howsure.exports.pseudonyms import pseudonymous
from howsure.planning.simulate import even_confusion, simulate
from howsure.readers import File
from howsure.workflows.details import annotator as annotator_detail
from howsure.workflows.details import item as item_detail
from tests.exports.helpers import analysis_files

NAMES = tuple(f"secret{n}@example.org" for n in range(5))
STUDY = replace(
    simulate(80, even_confusion([0.9, 0.8, 0.7, 0.6, 0.4], 3), 5).study, annotators=NAMES
)
VOTES = np.array(["cat", "dog", "fox"])[STUDY.label].reshape(80, 5)


def file(name, header, rows):
    return File(name, "\n".join(",".join(map(str, row)) for row in [header, *rows]).encode())


LONG = [(i, NAMES[j], VOTES[i, j], NAMES[i % 5]) for i, j in np.ndindex(80, 5)]
SOURCES = {
    "long": file("secret.csv", ["item", "annotator", "label", "checked_by"], LONG + LONG[:3]),
    "wide": file("secret.csv", ["item", *NAMES], [(i, *row) for i, row in enumerate(VOTES)]),
    "a file each": [
        file(f"{name}.csv", ["item", "label"], enumerate(VOTES[:, j]))
        for j, name in enumerate(NAMES)
    ],
}


@pytest.mark.parametrize("layout", SOURCES)
def test_no_name_is_left_anywhere(layout):
    analysis = howsure.analyze(SOURCES[layout], exclude=[NAMES[1]])
    assert b"secret" in analysis_files(analysis)["annotators.csv"]
    hidden = pseudonymous(analysis)
    assert b"secret" not in pickle.dumps(hidden) + b"".join(analysis_files(hidden).values())


def test_every_figure_stays_with_its_person():
    analysis = howsure.analyze(STUDY)
    hidden = pseudonymous(analysis)
    by_ability = {row["ability"]: row["annotator"] for row in hidden.annotators.rows()}
    alias = {row["annotator"]: by_ability[row["ability"]] for row in analysis.annotators.rows()}
    assert list(alias.values()) != sorted(alias.values())
    assert hidden.labels == analysis.labels
    for j, name in enumerate(NAMES):
        detail = annotator_detail(analysis, name)
        assert annotator_detail(hidden, alias[name]) == replace(detail, annotator=alias[name])
        place = hidden.study.annotators.index(alias[name])
        assert hidden.fit.skills.informedness[place] == analysis.fit.skills.informedness[j]
    votes = item_detail(analysis, "7").votes
    assert item_detail(hidden, "7").votes == votes | {
        "annotator": [alias[name] for name in votes["annotator"]]
    }
    assert howsure.analyze(hidden).annotators["accuracy"] == hidden.annotators["accuracy"]


def pseudonymous_study(study):
    return pseudonymous(howsure.analyze(study)).study


def test_pseudonyms_owe_nothing_to_the_order_of_names():
    reversed_names = replace(STUDY, label=STUDY.label.reshape(80, 5)[:, ::-1].ravel())
    assert (pseudonymous_study(reversed_names).label == pseudonymous_study(STUDY).label).all()


def test_a_pseudonym_is_nobodys_real_name():
    names = ("A1", "A2", "P3", "a4", "x")
    assert set(pseudonymous_study(replace(STUDY, annotators=names)).annotators).isdisjoint(names)


def test_a_batch_is_not_written_as_if_it_had_pseudonyms(tmp_path):
    analysis = howsure.analyze(STUDY)
    with pytest.raises(howsure.InputError, match="pseudonyms"):
        howsure.write(
            howsure.next_batch(analysis, judgments=5), tmp_path / "b.csv", pseudonyms=True
        )
    assert not list(tmp_path.iterdir())


def test_no_part_of_a_name_is_left_in_notes_or_groups():
    people = [
        "Maria Garcia",
        "zoe.quill@example.org",
        "김민수",
        "Ola Berg",
        "Ida Holm",
        "Uma Rao",
        "Xiomara",
    ]
    rows = [
        (i, who, VOTES[i, j % 5], ["Team Garcia", "Team Rao"][j // 3 % 2])
        for i in range(80)
        for j, who in enumerate(people)
    ]
    notes = ["Maria misread it", "ask zoe.quill", "김민수가 틀렸다", "Xiomara was left out"]
    decisions = file(
        "d.csv", ["item", "decision", "note"], [(i, "cat", own) for i, own in enumerate(notes)]
    )
    source = file("labels.csv", ["item", "annotator", "label", "group"], rows)
    analysis = howsure.analyze(source, exclude=["Xiomara"], decisions=decisions)
    before, after = (
        b"".join(analysis_files(own).values()).decode()
        for own in (analysis, pseudonymous(analysis))
    )
    for part in ("Maria", "Garcia", "zoe", "김민수", "Xiomara"):
        assert (part in before, part in after) == (True, False)
