"""Which system is better."""

from dataclasses import dataclass, replace
from typing import Any, Unpack

from howsure.checks import check_choice, check_seed, check_source, check_text
from howsure.comparisons import sentences
from howsure.comparisons.clusters import Clusters
from howsure.comparisons.design import Design, Measure, check_direction, design_of
from howsure.comparisons.estimates import means, strengths
from howsure.comparisons.ranking import (
    NO_SWAPS,
    by_whole_raters,
    has_fair_sides,
    has_unequal_prompts,
    has_unfair_prompts,
    largest_group,
    on_shared_prompts,
    ranked,
    side_bias,
)
from howsure.data.results import Estimate, Result, Table
from howsure.project.model import Project, Ranking
from howsure.readers import ReadOptions, Receipt, Source
from howsure.readers.options import said_of
from howsure.stats.arrays import n_distinct
from howsure.wording import digits_for
from howsure.workflows.analyze import Analysis, dataset_of
from howsure.workflows.read import opened

# Worth a prior under which the first side wins 31 to 69% of the time between equal systems.
_USUAL_SIDE_TIES = 25


@dataclass(frozen=True)
class Comparison(Result):
    headline: str
    question: str | None
    by: tuple[str, ...]
    prompt_column: str | None
    measure: Measure
    measure_name: str
    decimals: int  # as many as show the scores to their precision
    systems: Table  # the best first
    pairs: Table  # every two, the better first
    side_bias: Estimate | None  # for preferences: how often the first of two equals wins
    what_it_takes: str
    notes: tuple[str, ...]
    methods: str
    receipt: Receipt

    def _highlights(self) -> dict[str, Any]:
        said = " ".join([self.headline, self.what_it_takes, *self.notes])
        return {
            "Ranking": said,
            "Methods": self.methods,
            "systems": self.systems,
            "pairs": self.pairs,
        }


def compare(
    source: Source | Analysis,
    by: str | None = None,
    *,
    prompt_column: str | None = None,
    label: str | None = None,
    better: str | None = None,
    seed: int | None = None,
    **reading: Unpack[ReadOptions],
) -> Comparison:
    """Rank systems by ratings, by the share of a label, or by preferences between two.

    Args:
        source: Paths of label files or a saved study, a data frame, or an earlier Analysis.
            A saved study lends the choices that were made on the page.
        by: The items' field that names the system, or "first,second" for preferences. It can be
            left out where the columns' names make it plain.
        prompt_column: The field that items share across systems, or "none". By default the finest
            such field.
        label: Rank by the share of this label. Of yes and no, it is yes by default.
        better: "higher" or "lower". It is higher unless the name, as rank or errors, casts doubt.
        seed: Nothing here is random, so it changes nothing.
        reading: The reading options, as in docs/formats.md.
    """
    check_source("source", source)
    for name, value in {"by": by, "prompt_column": prompt_column, "label": label}.items():
        check_text(name, value)
    check_seed(seed)
    source = opened(source)[0]
    dataset = dataset_of(source, **reading)
    study = dataset.study()
    kept = source.ranking_of(study.question) if isinstance(source, Project) else Ranking()
    by, label = by or kept.by or None, label or kept.label or None
    prompt_column = prompt_column or kept.prompt_column or None
    is_ranked = "order" in said_of(str(study.question), dataset.options)
    design = design_of(study, by, prompt_column, label, is_ranked)
    if better := better or kept.better:
        check_choice("better", better, ("higher", "lower"))
        design = replace(design, better=better)
    elif not is_ranked:
        check_direction(study.question, design)
    limits = []
    if whole := by_whole_raters(design):
        design, limits = whole, [sentences.of_raters(design, study)]
    design, more = _comparable(design)
    limits += more
    limits += sentences.of_coding(design, study)
    limits += [sentences.WITHOUT_DECISIONS] * bool(study.decided)
    if design.measure == "preference":
        bias = side_bias(design)
        models, more = _allowing_for_sides(design, bias)
        limits += more
    else:
        bias, models = None, [Clusters(design, means(design))]
    systems, pairs = ranked(design, *models)
    return Comparison(
        headline=sentences.headline(systems, pairs),
        question=study.question,
        by=design.by,
        prompt_column=design.prompt_column,
        measure=design.measure,
        measure_name=sentences.measure_name(design),
        decimals=max(2, digits_for(min(systems["se"]))),
        systems=systems,
        pairs=pairs,
        side_bias=bias,
        what_it_takes=sentences.what_it_takes(design, pairs, turns_on_sides=len(models) > 1),
        notes=tuple(sentences.notes(design, study.undecided, limits, bias)),
        methods=sentences.methods(design, study, dataset.receipt, models[0].samples_raters, limits),
        receipt=dataset.receipt,
    )


def _allowing_for_sides(design: Design, bias: Estimate) -> tuple[list[Clusters], list[str]]:
    """The plain strengths, unless some systems were mostly on a side that annotators may favour."""

    def fitted(*side_ties: int) -> list[Clusters]:
        return [Clusters(design, strengths(design, own)) for own in side_ties]

    if bias.reason == NO_SWAPS:
        return fitted(0, _USUAL_SIDE_TIES), [sentences.SIDES_IN_DOUBT]
    if bias.low is None or bias.high is None or has_fair_sides(design):
        return fitted(0), []
    if bias.low <= 0.5 <= bias.high:
        return fitted(0, _USUAL_SIDE_TIES), [sentences.SIDES_IN_DOUBT]
    if 0.2 < (bias.value or 0) < 0.8:
        return fitted(1), [sentences.SIDES_ALLOWED_FOR]
    # Where one side nearly always wins, the file more likely puts the winner there.
    return fitted(0), [sentences.UNEVEN_SIDES]


def _comparable(design: Design) -> tuple[Design, list[str]]:
    """The part in which systems can be compared fairly, and what a reader must know of that."""
    if design.measure == "preference":
        design, unmet = largest_group(design)
        return design, list(sentences.of_preferences(design, unmet))
    is_unfair = has_unfair_prompts(design)
    if not (is_unfair or has_unequal_prompts(design)):
        return design, []
    shared = on_shared_prompts(design)
    # Without a sign of unfairness, a third of the prompts is the most that is worth giving up.
    if not is_unfair and shared and 3 * n_distinct(shared.prompt) < 2 * n_distinct(design.prompt):
        shared = None
    return shared or design, [sentences.of_prompts(design, shared, is_unfair)]
