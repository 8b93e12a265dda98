"""What the test and the estimates say, in words."""

from collections.abc import Iterator, Mapping
from typing import Any

from howsure.data.cells import quoted
from howsure.data.results import Table
from howsure.data.scales import is_ordered
from howsure.data.study import Study
from howsure.judges.alternative import FEWEST_ITEMS, FEWEST_PEOPLE, PASS_MARK
from howsure.judges.answers import EVERYTHING, FOREIGN, Answers
from howsure.readers.receipt import Receipt, cleaning
from howsure.version import __version__
from howsure.wording import count, figure, for_question, listed, sentences, team

_TO_COLLECT = (
    f"Have at least {FEWEST_PEOPLE} named people each label {FEWEST_ITEMS} or more of the same "
    "items as the judge. A hundred items make a fairer test."
)
NOTHING_TO_ESTIMATE = (
    "There are no estimates by group. They need a judge that answered the people's items, and more."
)
_FAR = 0.2  # in agreement
_UNTESTED = "Too little data"
_DEPENDS = "Depends on the scale"
_AS_BASELINE = "Not clearly above the baseline"
_BEHIND = "Agrees far less than the people"


def verdict(row: Mapping[str, Any], depends: bool) -> str:
    if row["people"] < FEWEST_PEOPLE:
        return _UNTESTED
    if depends:
        return _DEPENDS
    if row["winning_rate"] >= PASS_MARK and not row["beats_baseline"]:
        return _AS_BASELINE
    if row["winning_rate"] >= PASS_MARK and not row["passes"]:
        return _BEHIND
    return "Passes" if row["passes"] else "Does not pass"


def _outcome(row: Mapping[str, Any]) -> str:
    if row["verdict"] == _DEPENDS:
        return "undecided until it is known whether the numbers are ratings"
    return "passed" if row["passes"] else "did not pass"


def _on_few(row: Mapping[str, Any], n_items: int) -> str:
    """Where a judge left many of the people's items unanswered."""
    is_partial: bool = row["items"] < EVERYTHING * n_items
    return f" on the {row['items']:,} of {n_items:,} items that it answered" * is_partial


def _on_the_compared(row: Mapping[str, Any]) -> str | None:
    """Where it does far worse on the items of one person, which the test never sees."""
    if (row["compared_agreement"] or 0) - (row["agreement"] or 0) < _FAR:
        return None
    tested, whole = (figure(row[key], 2) for key in ("compared_agreement", "agreement"))
    return (
        f"But “{row['judge']}” was tested only on the {row['compared_items']:,} items that several "
        f"people labelled. Its agreement is {tested} there, and {whole} over all {row['items']:,}, "
        "so have some of the rest labelled again before you rely on it."
    )


def _agreement(row: Mapping[str, Any]) -> str | None:
    if row["agreement"] is None:
        return None
    value, low, high = (figure(row[f"agreement{end}"], 2) for end in ("", "_low", "_high"))
    return (
        f"On {count(row['items'], 'item')}, the agreement of “{row['judge']}” with the people is "
        f"{value} ({low} to {high}), where 0 is chance and 1 is full."
    )


def headline(judges: Table, n_items: int) -> str:
    rows = list(judges.rows())
    best, passing = rows[0], [f"“{row['judge']}”" for row in rows if row["passes"]]
    if set(judges["verdict"]) == {_UNTESTED}:
        return sentences(
            _agreement(best),
            "There is too little data to say whether a judge can replace your annotators.",
            _TO_COLLECT,
        )
    if _DEPENDS in judges["verdict"] and not passing:
        return (
            "Whether a judge can replace your annotators depends on whether the numbers are "
            "ratings."
        )
    name, won = f"“{best['judge']}”", round((best["winning_rate"] or 0) * best["people"])
    record = f"holds its own against {won or 'none'} of the {best['people']:,} people"
    record += _on_few(best, n_items)
    if passing:
        others = (
            f" The other {count(len(rows) - len(passing), 'judge does', 'judges do')} not pass."
            * (len(passing) < len(rows))
        )
        return sentences(
            f"{listed(passing)} can replace an annotator on this question. "
            f"{name if passing[1:] else 'It'} {record}.{others}",
            *(_on_the_compared(row) for row in rows if row["passes"]),
        )
    opening = f"None of the {len(rows)} judges" if rows[1:] else name
    why = (
        f"{record}, but over all items it is not clearly closer to them than always answering "
        f"“{best['baseline']}” is"
        if best["people"] and best["winning_rate"] >= PASS_MARK
        else f"{record}, and passing takes half"
    )
    if best["verdict"] == _BEHIND:
        own, theirs = (figure(best[key], 2) for key in ("compared_agreement", "people_agreement"))
        why = f"agrees with them far less than they do with each other: {own} against {theirs}"
    subject = f"The best in the test, {name}," if rows[1:] else "It"
    return (
        f"{opening} is {'not ' * (not rows[1:])}shown to be able to replace your annotators. "
        f"{subject} {why}."
    )


def estimates_reading(estimates: Table, sample: str | None) -> str:
    if not estimates.height:
        return ""
    row = next(estimates.rows())
    part = (
        f"People labelled {row['labelled']:,} of the {count(row['items'], 'item')} that "
        f"“{row['judge']}” was given."
    )
    if sample is None:
        return (
            f"{part} Were those drawn at random? Only then can they correct its figures, which "
            "are biased."
        )
    if sample != "random":
        return (
            f"{part} Those were picked, so they cannot correct its figures, which are biased. "
            "Have people label a random sample."
        )
    if row["estimate"] is None:
        return f"{part} That is too few, in all or of some kind of item, to correct its figures."
    value, low, high, alone = (
        figure(row[name], 2) for name in ("estimate", "low", "high", "judge_alone")
    )
    return sentences(
        f"Corrected by the people's labels, the {row['measure']} is {value} (between {low} and "
        f"{high}).",
        f"“{row['judge']}” alone says {alone}.",
        f"People alone would have had to label {count(int(row['items_saved']), 'more item')} to "
        "be as precise."
        if row["items_saved"]
        else "The judge adds no precision to theirs.",
    )


def of_sides(study: Study, people: Study) -> Iterator[str]:
    """`people` are the study's, with swapped comparisons turned to the judges' order."""
    if turned := len({*study.items} - {*people.items, *people.unlabelled}):
        yield (
            f"People saw {count(turned, 'comparison')} the other way round than the judge. Here "
            f"their answers are turned to match, which leaves {count(people.n_items, 'item')}."
        )


def notes(people: Study, judges: Table, answers: list[Answers]) -> Iterator[str]:
    for own in answers:
        if own.failures:
            yield f'From "{own.name}", {quoted(own.failures)} is off the scale, so was left out.'
        foreign = own.given.take(own.label == FOREIGN)
        if not (is_ordered(people) or people.choices) and len(foreign) > own.given.n_filled / 20:
            yield (
                f'"{own.name}" gave {count(len(foreign), "answer")} that no person gave, such as '
                f"{quoted(foreign.values, 3)}. They count as wrong, unless you merge them."
            )
    if people.undecided:
        yield (
            "These numbers may be ratings or the names of categories. The figures take them for "
            "names, and a judge passes only if it does either way. Set the level to say which."
        )
    if _UNTESTED in judges["verdict"] and len(set(judges["verdict"])) > 1:
        yield f"Some judges share too few items with the people. {_TO_COLLECT}"
    if partial := [row["judge"] for row in judges.rows() if _on_few(row, people.n_items)]:
        yield (
            f"{quoted(partial)} left many of the people's items unanswered. Such a judge's figures "
            "speak only for the rest, and cannot be corrected by the people's."
        )
    if left_out := _of_whom(people, judges):
        yield left_out
    yield from (_as_baseline(people, r) for r in judges.rows() if r["verdict"] == _AS_BASELINE)
    if any(
        r["passes"] and r["agreement_high"] < (r["people_agreement"] or 0) for r in judges.rows()
    ):
        yield (
            "A judge can pass though it agrees less than the people do, since the test counts a "
            "tie as a win and forgives a gap of epsilon."
        )
    if any(judges["passes"]):
        yield (
            "A pass holds for this question and items like these. It says that a judge is about "
            "as good as one more annotator, and not that it is right."
        )


def _as_baseline(people: Study, row: Mapping[str, Any]) -> str:
    own, baseline = row["miss"], row["baseline_miss"]
    how = (
        f"is typically {own:.3g} away from a person's answer, and the baseline {baseline:.3g}"
        if is_ordered(people) or people.choices
        else f"differs from {own:.1%} of the people's answers, and the baseline from {baseline:.1%}"
    )
    return f"“{row['judge']}” wins often enough, but {how}."


def _of_whom(people: Study, judges: Table) -> str | None:
    """Where the test leaves people out."""
    n = max(judges["people"])
    if not FEWEST_PEOPLE <= n < people.n_annotators:
        return None
    return (
        f"The test set a model against {'at most ' * (min(judges['people']) < n)}{n:,} of the "
        f"{people.n_annotators:,} annotators: those who shared {FEWEST_ITEMS} items or more with "
        "it and another annotator."
    )


def methods(
    people: Study, receipt: Receipt, judges: Table, epsilon: float, is_corrected: bool
) -> str:
    tested = [row for row in judges.rows() if row["people"] >= FEWEST_PEOPLE]
    score = "root mean squared difference from" if is_ordered(people) else "agreement with"
    score = "the number of choices that differ from those of" if people.choices else score
    usual = "mean rating" if is_ordered(people) else "commonest answer"
    results = "; ".join(
        f"{row['judge']}: {row['winning_rate']:.2f} and {row['advantage']:.2f}, "
        f"{_outcome(row)}{_on_few(row, people.n_items)}"
        for row in tested
    )
    return sentences(
        f"With howsure {__version__} we compared {count(judges.height, 'model')} with "
        f"{team(people.n_annotators, 0) or 'unnamed annotators'} on "
        f"{count(people.n_items, 'item')}{for_question(people.question)}.",
        cleaning(receipt),
        *(_agreement(row) for row in judges.rows() if row["people"] < FEWEST_PEOPLE),
        "We used the alternative annotator test (Calderon et al., 2025) with epsilon = "
        f"{epsilon:g}, scoring by {score} the remaining annotators. A model also had to match the "
        f"annotators better than their {usual} does. Winning rates and advantages were: {results}."
        if tested
        else None,
        _of_whom(people, judges),
        "Means and shares were estimated by prediction-powered inference (Angelopoulos et al., "
        "2023), from the models' labels and the annotators' labels of a random sample."
        if is_corrected
        else None,
    )
