"""Sheets that set several systems' outputs side by side, each with its own ratings."""

import numpy as np
import pytest

import howsure
from howsure import InputError
from tests.readers.helpers import PEOPLE, as_json, by_question, checked_read, offers, table, text_of

DOCS = range(1, 31)


def ratings(systems, asked):
    """{(document, system, question, rater): rating}, where each system beats the one before."""
    rng = np.random.default_rng(0)
    return {
        (doc, system, question, who): int(np.clip(round(true + rng.normal(0, 0.5)), 1, 5))
        for doc in DOCS
        for place, system in enumerate(systems)
        for question in asked
        for true in [rng.normal(2 + place, 0.7)]
        for who in PEOPLE
    }


def sheets(systems, asked, header, output=None):
    """A file for each rater."""
    given = ratings(systems, asked)

    def row(doc, who):
        cells = {"id": doc}
        for system in systems:
            cells |= {output.format(system): text_of(f"{doc} by {system}")} if output else {}
            cells |= {header.format(system, q): given[doc, system, q, who] for q in asked}
        return cells

    rows = {who: [row(doc, who) for doc in DOCS] for who in PEOPLE}
    return [table([own[0], *(r.values() for r in own)], f"{who}.csv") for who, own in rows.items()]


def as_read(source, **options):
    found = {}
    for study in checked_read(source, **options).studies:
        for i, j, k in zip(study.item, study.annotator, study.label, strict=True):
            doc, system = (study.fields[name][study.items[i]] for name in ("id", "system"))
            found[int(doc), system, study.question, study.annotators[j]] = int(study.labels[k])
    return found


@pytest.mark.parametrize(
    ("systems", "asked", "header", "output"),
    [
        (("bart", "t5", "pegasus"), ("fluency", "relevance"), "{}_{}", "{}_summary"),
        (("bart", "t5", "reference"), ("fluency", "relevance"), "{}_{}", None),
        (("t5", "flan-t5", "gpt-4"), ("label",), "{}", None),
        (("baseline", "ours"), ("score",), "{}_{}", None),
        (("baseline", "ours"), ("fluency", "relevance"), "{1} ({0})", "{} output"),
        (("Model A", "Model B"), ("Fluency", "Adequacy"), "{} {}", "{}"),
        (("system1", "system2"), ("fluency", "relevance"), "{}_{}", "{}_output"),
        (("greedy", "beam", "nucleus"), ("fluency", "relevance"), "{}.{}", "{}.text"),
    ],
)
def test_the_first_reading_ranks_the_systems(systems, asked, header, output):
    files = sheets(systems, asked, header, output)
    first, *others = offers(files, "may be systems")
    assert as_read(files, **first) == ratings(systems, asked)
    ranking = howsure.compare(files, question=asked[0], **first)
    assert ranking.systems["system"] == list(systems[::-1])
    assert len(systems) * len(asked) in [len(by_question(files, **own)) for own in others]


def test_naming_the_systems_is_enough_also_where_they_are_mere_letters():
    files = sheets("AB", ("fluency",), "{1}_{0}", "summary_{}")
    assert as_read(files, unfold=["system=A", "system=B"]) == ratings("AB", ("fluency",))
    with pytest.raises(InputError, match='names the system "bart"'):
        howsure.read(files, unfold="system=bart")


def test_a_saved_study_keeps_its_systems(tmp_path):
    files, path = sheets(("bart", "t5"), ("score",), "{}_{}"), tmp_path / "study.howsure"
    howsure.save(files, out=path, **offers(files)[0])
    assert as_read(path) == ratings(("bart", "t5"), ("score",))


def test_raters_may_have_columns_under_each_system():
    systems = "bart", "t5"
    given, columns = ratings(systems, ["label"]), [(s, who) for s in systems for who in PEOPLE]
    rows = ([doc, *(given[doc, s, "label", who] for s, who in columns)] for doc in DOCS)
    file = table([["id", *map("_".join, columns)], *rows])
    assert as_read(file, **offers(file, "may be systems")[0]) == given


def test_each_system_may_hold_a_list_of_scores():
    systems = "gpt", "fusion", "plan", "s2s"
    given = ratings(systems, ["score"])

    def output(doc, system):
        scores = [given[doc, system, "score", who] for who in PEOPLE]
        return {"text": text_of(f"{doc} by {system}"), "score": scores}

    file = as_json([{"id": doc, "gen": {s: output(doc, s) for s in systems}} for doc in DOCS])
    study = checked_read(file, **offers(file, "may be systems")[0]).study()
    assert (study.n_items, study.n_judgments) == (len(DOCS) * len(systems), len(given))


def test_models_that_judged_are_no_systems():
    judges = "gpt-4o", "llama-3-70b", "human"
    given = ratings(["x"], ["score"])
    rows = ([doc, *(given[doc, "x", "score", who] for who in PEOPLE)] for doc in DOCS)
    dataset = checked_read(table([["id", *judges], *rows]))
    assert set(dataset.receipt.machines) == set(judges[:2])


@pytest.mark.parametrize(
    ("parts", "header", "output"),
    [
        (("correct", "refused", "harmful"), "model_{}", None),
        (("follows", "leaks"), "{}_system_rules", None),
        (("anxiety", "depression"), "baseline_{}", None),
        (("source", "target"), "{}_fluency", "{}"),
        (("headline", "article"), "{}_sentiment", "{}"),
    ],
)
def test_questions_that_share_a_word_or_have_a_text_each_are_no_systems(parts, header, output):
    assert len(by_question(sheets(parts, ("label",), header, output))) == len(parts)


def test_models_predictions_beside_a_label_are_no_systems():
    given, said = ratings(["gpt4", "claude"], ["x"]), ratings(["x"], ["x"])
    rows = (
        [doc, who, *(given[doc, own, "x", PEOPLE[0]] for own in ("gpt4", "claude")), rating]
        for (doc, _, _, who), rating in said.items()
    )
    file = table([["id", "annotator", "gpt4", "claude", "label"], *rows])
    assert list(by_question(file, **offers(file)[0])) == ["label"]
