"""The files in tests/wild, and whether a reading of one gives its expected figures."""

import json
from dataclasses import replace
from pathlib import Path

from howsure import AmbiguousReading, read
from howsure.coefficients import alpha

WILD = Path(__file__).parents[1] / "wild"
EXPECTED = {
    f"{folder}/{name}": facts
    for folder in ("ordinary", "tables", "exports")
    for name, facts in json.loads((WILD / folder / "expected.json").read_bytes()).items()
}


def is_right(dataset, facts):
    studies = dataset.studies
    if facts.get("questions") not in (None, len(studies)):
        return False
    if "judgments_in_all" in facts:
        usual = {"items": None if facts["questions"] is None else 12, "annotators": 3}
        total = sum(study.n_judgments for study in studies)
        return total == facts["judgments_in_all"] and _has(studies[0], usual | facts, 1e-3)
    named = [study for study in studies if study.question == facts["question"]]
    return any(_has(study, facts, 1e-6) for study in named or studies)


def _has(study, facts, tolerance):
    found = {"items": study.n_items, "annotators": study.n_annotators}
    found |= {"judgments": study.n_judgments, "labels": list(study.labels), "level": study.level}
    if any(facts.get(name) not in (None, value) for name, value in found.items()):
        return False
    if "alpha_nominal" not in facts:
        return True
    whole = read(study, level="nominal").study()
    value, wanted = alpha(replace(whole, choices=None)).value, facts["alpha_nominal"]
    return value is wanted if None in (value, wanted) else abs(value - wanted) < tolerance


def outcome(source, right):
    """0 if it is read rightly unasked, or the place of the right reading among those offered.

    None if it is misread, or the right reading is not on offer. Every offer must work.
    """
    try:
        return 0 if right(read(source)) else None
    except AmbiguousReading as question:
        found = [right(read(source, **reading.keywords)) for reading in question.readings]
        return found.index(True) + 1 if any(found) else None
