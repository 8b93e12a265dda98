"""A ranking in words."""

from collections.abc import Iterator

import numpy as np

from howsure.comparisons.design import Design
from howsure.comparisons.estimates import meetings, reaches
from howsure.data.cells import quoted
from howsure.data.results import Estimate, Table
from howsure.data.scales import grades
from howsure.data.study import Study
from howsure.readers.receipt import Receipt, cleaning
from howsure.stats.arrays import n_distinct
from howsure.version import __version__
from howsure.wording import count, for_question, listed, percent, sentences, team

_MOST_NAMED = 5
_FEW_PROMPTS = 13  # the fewest with which the intervals have been tried

UNEVEN_SIDES = (
    "Some systems are mostly on one side. If they were shown so, a liking for that side would "
    "pass for strength."
)
WITHOUT_DECISIONS = "Scores go by the annotators' own judgments, and not by later decisions."
SIDES_IN_DOUBT = (
    "Some systems are mostly on one side, so intervals and differences were made to hold both with "
    "and without a term for the side."
)
SIDES_ALLOWED_FOR = (
    "Some systems were mostly shown on a side that annotators favour, so the model has a term "
    "for the side."
)


def measure_name(design: Design) -> str:
    names = {"rating": "Mean rating", "preference": "Bradley-Terry score"}
    return names.get(design.measure, f"Share of “{design.label}”")


def headline(systems: Table, pairs: Table) -> str:
    first, n = f"“{systems['system'][0]}”", systems.height
    if not any(pairs["different"]):
        return sentences(
            f"{'The two' if n == 2 else f'These {n:,}'} systems cannot be told apart.",
            f"{first} is ahead, but that may be chance." if systems["rank"][1] > 1 else None,
        )
    rivals = [row["other"] for row in pairs.take(range(n - 1)).rows() if not row["different"]]
    if not rivals:
        return f"{first} is the best of {count(n, 'system')}, clearly ahead of every other."
    beaten = f"It is clearly ahead of {n - 1 - len(rivals):,} of the {n - 1:,} others." * (
        len(rivals) < n - 1
    )
    if len(rivals) < _MOST_NAMED:
        names = listed([first, *(f"“{name}”" for name in rivals)])
        return sentences(
            f"At the top, {names} cannot be told apart.", beaten.replace("It", first, 1)
        )
    return sentences(
        f"{first} comes first of {count(n, 'system')}, but cannot be told apart from "
        f"{len(rivals):,} of them.",
        beaten,
    )


def what_it_takes(design: Design, pairs: Table, turns_on_sides: bool) -> str:
    """Of the best pair that is not yet told apart."""
    row = next((own for own in pairs.rows() if not own["different"]), None)
    if row is None:
        return ""
    both = f"“{row['system']}” from “{row['other']}”"
    if turns_on_sides:
        return f"To tell {both}, judge more pairs, with each system on either side equally often."
    if row["more_items"] is None:
        return (
            f"It is not clear that more items would tell {both}: the gap is small, beside how much "
            "these raters differ over it."
        )
    unit = "prompt" if design.prompt_column else "item"
    return (
        f"To tell {both} would take about {count(_rounded(row['more_items']), f'more {unit}')}, "
        "each judged as now, if the gap is as large as it looks."
    )


def of_coding(design: Design, study: Study) -> Iterator[str]:
    """Words count from 1, and a point of their scale that nobody chose may not be known."""
    if design.measure == "rating" and grades(study) is None:
        yield (
            f"The labels were scored in equal steps, from 1 for “{study.labels[0]}” to "
            f"{study.n_labels} for “{study.labels[-1]}”."
        )


def of_preferences(design: Design, unmet: list[str]) -> Iterator[str]:
    if unmet:
        yield (
            "Left out, since they never met these systems, even by way of others: "
            f"{quoted(unmet, 12)}."
        )
    if not reaches(meetings(design) > 0).all():
        yield (
            "Some systems never lost, or never won, against the rest, so nothing bounds their "
            "distance. Each system was given one more tie with an average one, to keep scores "
            "finite."
        )


def of_raters(design: Design, study: Study) -> str:
    names = quoted(study.annotators[j] for j in design.partial_raters)
    return f"The judgments of {names} were left out, since they do not cover every system."


def of_prompts(design: Design, shared: Design | None, is_unfair: bool) -> str:
    cause = f"Some systems had {'easier' if is_unfair else 'other'} prompts than the rest"
    if shared is None and not is_unfair:
        return f"{cause}. The ranking holds if chance decided which each had."
    if shared is None:
        return f"{cause}, and too few prompts are common to all. A gap may be the prompts' doing."
    kept, every = (n_distinct(own.prompt) for own in (shared, design))
    return f"{cause}, so all were compared on the {kept:,} of {every:,} prompts that they share."


def notes(
    design: Design, is_undecided: bool, limits: list[str], bias: Estimate | None
) -> Iterator[str]:
    if is_undecided and design.measure == "rating":
        yield (
            f"The numbers were taken for ratings, with {design.better} as better. If they name "
            "categories, this ranking means nothing."
        )
    yield from limits
    if design.left_out:
        yield (
            f"Left out {count(design.left_out, 'judgment')} with no system, or with one system on "
            "both sides."
        )
    if bias:
        yield bias.reason or _bias(bias)
    if design.prompt_column and (prompts := n_distinct(design.document)) < _FEW_PROMPTS:
        few = count(prompts, "document" if design.document_column else "prompt")
        yield f"With only {few}, treat the intervals as a first look."


def methods(
    design: Design, study: Study, receipt: Receipt, samples_raters: bool, limits: list[str]
) -> str:
    prompts, items = n_distinct(design.prompt), n_distinct(design.item)
    raters = [] if design.rater is None else [study.annotators[j] for j in np.unique(design.rater)]
    machines = len(study.machines.intersection(raters))
    by = f" by {team(len(raters) - machines, machines)}" * bool(raters)
    rater = "rater" if machines else "annotator"
    on = f", on {count(prompts, 'prompt')} (“{design.prompt_column}”)" * bool(design.prompt_column)
    scored = {
        "rating": "A system's score is the mean of its items' mean ratings.",
        "share": f"A system's score is the share of “{design.label}”, each item counting the same.",
        "preference": "Scores are log strengths, centred on 0, in the model of Bradley and Terry "
        "(1952), with a tie as half a win for each side.",
    }
    unit = "prompt" if design.prompt_column else "item"
    unit = f"“{design.document_column}”" if design.document_column else unit
    evened = listed(["prompt"] * bool(design.prompt_column) + [rater] * (design.panel is not None))
    return sentences(
        f"We compared {count(len(design.systems), 'system')} with howsure {__version__}, from "
        f"{count(len(design.outcome), 'judgment')} of {count(items, 'item')}{by}{on}"
        f"{for_question(study.question)}.",
        cleaning(receipt),
        scored[design.measure],
        "A lower score is better." if design.better == "lower" else None,
        f"Judgments were weighted so that each {evened} has the same say in every system's score."
        if design.measure != "preference" and design.evening.max() > 1 + 1e-9
        else None,
        *limits,
        f"Standard errors are clustered by {unit} and by {rater} (Cameron et al., 2011)."
        if samples_raters
        else "Standard errors are clustered by "
        f"{unit}{f', and speak for these {rater}s only' * bool(raters)}.",
        "Two systems count as different at the 5% level after Holm's correction (Holm, 1979) over "
        "all pairs, and a system's range of ranks follows from those that it differs from.",
    )


def _bias(bias: Estimate) -> str:
    if bias.value is None or bias.low is None or bias.high is None:
        return "There are too few prompts to look for a bias toward one side."
    share = f"{percent(bias.value)} of the time ({percent(bias.low)} to {percent(bias.high)})"
    if bias.low <= 0.5 <= bias.high:
        return (
            f"Between equal systems, the side shown first would win {share}, which does not show "
            "a bias."
        )
    return (
        f"Annotators favour the side shown {'first' if bias.low > 0.5 else 'second'}: between "
        f"equal systems, the first would win {share}."
    )


def _rounded(n: int) -> int:
    return int(float(f"{n:.2g}"))
