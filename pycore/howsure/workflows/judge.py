"""Can this judge replace my annotators, and what can it help to estimate?"""

from dataclasses import dataclass
from typing import Any, Unpack

from howsure.checks import check_choice, check_number, check_seed, check_source, check_text
from howsure.comparisons.design import field_named
from howsure.data.results import Result, Table
from howsure.data.scales import is_ordered
from howsure.judges import likeness, sentences
from howsure.judges.alternative import FEWEST_PEOPLE, PASS_MARK, Matching
from howsure.judges.answers import Answers, blind_guess, people_and_judges
from howsure.judges.estimates import estimates_of
from howsure.project.model import Project
from howsure.readers import ReadOptions, Receipt, Source
from howsure.workflows.analyze import Analysis, dataset_of
from howsure.workflows.read import opened

_LEAST_BEHIND = 0.2  # in agreement


@dataclass(frozen=True)
class Judging(Result):
    headline: str
    question: str | None
    epsilon: float
    judges: Table  # the best first
    people: Table  # each judge against each person
    misses: Table  # where a judge parts from unanimous people
    estimates: Table  # where people labelled only a part of a judge's items
    sample: str | None  # how that part was chosen, if that is known
    sample_size: int  # the study's items, by which to tell when it has grown
    estimates_reading: str
    notes: tuple[str, ...]
    methods: str
    receipt: Receipt

    def _highlights(self) -> dict[str, Any]:
        return {
            "Judges": " ".join([self.headline, self.estimates_reading, *self.notes]),
            "Methods": self.methods,
            "judges": self.judges,
            "estimates": self.estimates,
        }


def judge(
    source: Source | Analysis,
    *,
    epsilon: float | None = None,
    by: str | None = None,
    sample: str | None = None,
    seed: int | None = None,
    **reading: Unpack[ReadOptions],
) -> Judging:
    """Test whether each machine could replace an annotator, and correct its figures by people's.

    Args:
        source: People's and machines' labels of the same items, or an earlier Analysis. A saved
            study lends the choices that were made on the page.
        epsilon: How far a person may lead a judge that costs less: 0.2 for experts, 0.15 for
            trained annotators and 0.1 for a crowd. If not given, 0.15.
        by: A field of the items, such as the system, to give the estimates for each value of.
        sample: "random" if the items that people labelled were drawn at random, else "picked".
            Only then is a judge's figure corrected.
        seed: Nothing here is random, so it changes nothing.
        reading: The reading options, as in docs/formats.md. `machines` names the judges.
    """
    check_source("source", source)
    check_number("epsilon", epsilon, 0, 1, optional=True)
    check_text("by", by)
    check_seed(seed)
    source = opened(source)[0]
    dataset = dataset_of(source, **reading)
    kept = (source if isinstance(source, Project) else Project()).judge_options(dataset.study())
    epsilon = kept["epsilon"] if epsilon is None else epsilon
    by = (kept["by"] if by is None else by) or None
    sample = sample or (None if reading.get("gold") else reading.get("gold_sample"))
    if sample := sample or kept["sample"] or None:
        check_choice("sample", sample, ("random", "picked"))
    people, judges = people_and_judges(dataset.study())
    by = by and field_named(people, by, "by")
    matchings = [Matching(people, is_ordered(people)), *[Matching(people, True)] * people.undecided]
    rows, contests, misses = [], [], []
    for own in judges:
        row, against, missed = _assessed(matchings, own, float(epsilon))
        rows.append(row)
        contests += against
        misses += missed
    rows.sort(key=lambda row: (-(row["advantage"] or 0), -(row["agreement"] or 0)))
    rows.sort(key=lambda row: (not row["passes"], row["people"] < FEWEST_PEOPLE))
    table, ranked = Table.from_rows(rows), {own.name: own for own in judges}
    found = [
        row for name in table["judge"] for row in estimates_of(people, ranked[name], by, sample)
    ]
    estimates = Table.from_rows(found)
    return Judging(
        headline=sentences.headline(table, people.n_items),
        question=people.question,
        epsilon=float(epsilon),
        judges=table,
        people=Table.from_rows(contests),
        misses=Table.from_rows(misses),
        estimates=estimates,
        sample=sample,
        sample_size=dataset.study().n_items,
        estimates_reading=sentences.estimates_reading(estimates, sample),
        notes=(
            *sentences.of_sides(dataset.study(), people),
            *sentences.notes(people, table, judges),
            *[sentences.NOTHING_TO_ESTIMATE] * bool(by and not found),
        ),
        methods=sentences.methods(
            people, dataset.receipt, table, float(epsilon), bool(found) and sample == "random"
        ),
        receipt=dataset.receipt,
    )


def _assessed(
    matchings: list[Matching], own: Answers, epsilon: float
) -> tuple[dict[str, Any], list[dict[str, Any]], list[dict[str, Any]]]:
    """Its row, those against each person, and its misses. It must pass under each matching."""
    matching, people = matchings[0], matchings[0].people
    baseline = blind_guess(people, own)
    contests = [] if people.anonymous else [each.contest(own, epsilon) for each in matchings]
    tested = len(contests[0].who) if contests else 0
    beats = [each.beats(own, baseline) for each in matchings]
    alike = [likeness.agreement(each, own) for each in matchings]
    passes = {
        bool(len(contest.who) and contest.winning_rate >= PASS_MARK)
        and is_above
        and not _is_far_behind(agreement, epsilon)
        for contest, is_above, agreement in zip(contests, beats, alike, strict=False)
    }
    parted, missed, confusion = likeness.misses(matching, own)
    row = {
        "judge": own.name,
        "winning_rate": contests[0].winning_rate if tested else None,
        "advantage": float(contests[0].advantage.mean()) if tested else None,
        "passes": tested >= FEWEST_PEOPLE and passes == {True},
        "people": tested,
        "baseline": baseline.name,
        "baseline_advantage": float(matching.contest(baseline, epsilon).advantage.mean())
        if tested
        else None,
        "miss": matching.miss(own),
        "baseline_miss": matching.miss(baseline),
        "beats_baseline": all(beats),
        **alike[0],
        "confusion": confusion,
        "parts_from_unanimous": parted,
    }
    row["verdict"] = sentences.verdict(row, depends=len(passes) > 1)
    figures = (
        {name: getattr(contests[0], name).tolist() for name in ("items", "advantage", "p", "won")}
        if tested
        else {}
    )
    names = [people.annotators[j] for j in contests[0].who] if tested else []
    return row, list(Table(judge=[own.name] * tested, annotator=names, **figures).rows()), missed


def _is_far_behind(alike: dict[str, Any], epsilon: float) -> bool:
    """The test counts a tie as a win, and so forgives missing all the rarer answers."""
    behind = (alike["people_agreement"] or 0) - (alike["compared_agreement"] or 0)
    return bool(behind > max(2 * epsilon, _LEAST_BEHIND))
