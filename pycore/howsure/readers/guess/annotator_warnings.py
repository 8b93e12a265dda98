"""Annotators in a finished study who may be none: copies, verdicts, and raters on another scale."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, compress

import numpy as np

from howsure.data.cells import quoted, reach_of
from howsure.data.scales import grades, is_ordered
from howsure.data.study import Study
from howsure.readers import names
from howsure.readers.guess.column_checks import column_faults, label_matrix
from howsure.readers.guess.columns import AGREEMENT
from howsure.readers.guess.derived import summaries
from howsure.readers.guess.scales import agreement_across
from howsure.readers.guess.synonyms import MOST, TEAM, TELLING, strangers
from howsure.readers.guess.unsure import Suspicion
from howsure.readers.options import NONE
from howsure.readers.plan import FILE, TablePlan
from howsure.stats.arrays import Floats
from howsure.stats.special import beta_quantile

_COPY = r"(?i)^copy of |[ -]*\(?copy\)?$| \(\d\)$|\.\d$"
_TEST_ACCOUNT = (
    r"(?i)(test(ing)?|preview|demo|dummy|debug)([ _-]?(user|account|run))?[ _-]?\d*(@.+)?"
)
_NEARLY_ALL = 0.9
_LUCK = 0.002


def team_faults(studies: Sequence[Study], plans: Sequence[TablePlan]) -> Iterator[Suspicion]:
    """Each question is settled by leaving someone out, or by keeping them in."""
    files = [plan.called for plan in plans if plan.who == FILE]
    # Whoever has a column or a file of their own may have seen the others'.
    are_typed = all(plan.tool == NONE for plan in plans)
    are_side_by_side = are_typed and all(plan.layout != "long" for plan in plans)
    yield from _copies(studies, len(plans))
    for study in studies:
        yield from _ranges(study)
        if are_side_by_side:
            yield from _adjudicators(study)
        if are_typed:
            yield from column_faults(study, may_slip=are_side_by_side)
        if all(plan.who for plan in plans):
            yield from _verdicts(study, files if study is studies[0] else [])
    yield from _test_accounts(studies[0])


def _copies(studies: Sequence[Study], n_tables: int) -> Iterator[Suspicion]:
    """Whether "Ben (2)" is Ben once more, or the team is there again under other names."""
    each = [_answers(study) for study in studies if study.n_annotators <= MOST]
    named = {
        own: None
        for answers in each
        for pair in _twins(answers).items()
        for own, of in (pair, pair[::-1])
        if re.sub(_COPY, "", own) == of
    }
    everyone = dict.fromkeys(chain(*each))
    whole = {name: b"".join(own.get(name, b"") for own in each) for name in everyone}
    twins = _twins(whole)
    # Two pairs in one table may be camps, and two who never meet may be good.
    fewest = 2 if n_tables > 1 and studies[0].per_item.max() > 3 else 3
    are_all = len({*twins.values()}) == len(whole) - len(twins) >= fewest
    team = min(list(twins), list(twins.values()), key=lambda own: sum(map(names.is_person, own)))
    if copies := team if are_all else list(named):
        why = f"The answers of {quoted(copies)} are the very same as another's, and may be a copy."
        yield Suspicion(why, copies)


def _answers(study: Study) -> dict[str, bytes]:
    """Of those who gave enough for their likeness to mean something."""
    order = np.argsort(study.annotator.astype(np.int16), kind="stable")
    each = zip(study.annotators, np.split(order, np.cumsum(study.per_annotator)[:-1]), strict=False)
    return {
        n: study.item[own].tobytes() + study.label[own].tobytes() for n, own in each if len(own) > 9
    }


def _twins(answers: Mapping[str, bytes]) -> dict[str, str]:
    """Each with the first who gave the same."""
    first: dict[bytes, str] = {}
    return {
        name: first[own] for name, own in answers.items() if first.setdefault(own, name) != name
    }


def _test_accounts(study: Study) -> Iterator[Suspicion]:
    found = [name for name in study.annotators[:MOST] if re.fullmatch(_TEST_ACCOUNT, name)]
    is_retested = any(name.lower().startswith("retest") for name in study.annotators[:MOST])
    if found and not is_retested and len(found) < study.n_annotators / 2:
        why = f"{quoted(found)} may be no annotator, but a test of the task."
        yield Suspicion(why, found)


def _ranges(study: Study) -> Iterator[Suspicion]:
    """Whether some rated on another scale than the others."""
    if study.choices or not 1 < study.n_annotators <= MOST or (values := grades(study)) is None:
        return
    for whose, theirs, others in _on_other_scales(study, values):
        odd = [study.annotators[who] for who in whose]
        spans = (f"{own.min():g} to {own.max():g}" for own in (theirs, others))
        why = "{} may use another scale: {}, beside the others' {}. If so, recode those answers."
        yield Suspicion(why.format(quoted(odd), *spans), odd)


def _on_other_scales(study: Study, values: Floats) -> Iterator[tuple[list[int], Floats, Floats]]:
    """Who, with their answers and the others'."""
    given = values[study.label]
    for whose, _ in strangers(study) if is_ordered(study) else ():
        theirs, others = (
            given[np.isin(study.annotator, whose, invert=own)] for own in (False, True)
        )
        if np.abs(theirs).mean() > reach_of([others.min(), others.max()]):
            yield whose, theirs, others
    is_fraction = (given > 0) & (given < 1)  # as 0.75 for 75
    if is_fraction.sum() >= 2 * TELLING and not np.ptp(study.annotator[is_fraction]):
        who = study.annotator[is_fraction.argmax()]
        others = given[(study.annotator != who) & np.isin(study.item, study.item[is_fraction])]
        if len(others) and others.mean() > 10:
            yield [who], given[is_fraction], others
    by_top = defaultdict[float, list[int]](list)
    for who in range(study.n_annotators) if study.n_annotators <= TEAM else ():
        by_top[given[study.annotator == who].max(initial=-np.inf)].append(who)
    usual, *rest = sorted(by_top.values(), key=len, reverse=True) or [[]]
    for whose in rest:
        sides = [np.isin(study.annotator, own) for own in (whose, usual)]
        is_met = [np.bincount(study.item, side) > 0 for side in sides]
        theirs, others = (given[side & (is_met[0] & is_met[1])[study.item]] for side in sides)
        if _is_rescaled(others, theirs) or _is_rescaled(theirs, others):
            yield whose, theirs, others


def _is_rescaled(low: Floats, high: Floats) -> bool:
    """Of answers to the same items: counted from 0 beside 1, or out of 5 beside out of 10."""
    lower = {*low.tolist()}
    if len(lower) < 2 or min(lower) < 0 or (above := np.count_nonzero(high > max(lower))) < 3:
        return False
    are_ends_used = min(np.count_nonzero(low == 0), above) >= max(3, len(lower) - 3)
    if are_ends_used and (high.min(), high.max()) == (1, max(lower) + 1):
        return True
    is_stretched = (
        len(lower) > 3 and high.min() <= max(max(lower) / 2, 1) and high.max() >= 1.8 * max(lower)
    )
    return bool(is_stretched and above > max(len(high) / 4, 2 * TELLING))


def _verdicts(study: Study, files: Sequence[str]) -> Iterator[Suspicion]:
    """Whether one of the annotators, or of the `files`, is really the others' verdict."""
    suspects = [
        name for name in study.annotators[:MOST] if names.hint(name) in ("aggregate", "gold")
    ]
    if files and 2 < study.n_annotators <= TEAM and not suspects:
        matrix = label_matrix(study, 2_000)
        are_people = sum(map(names.is_person, study.annotators)) > 1
        trusted = [names.is_person(name) or not are_people for name in study.annotators]
        suspects = [
            n for n in compress(study.annotators, summaries(matrix, False, trusted)) if n in files
        ]
        yield from _outsiders(study, matrix, trusted, files)
    if suspects and len(suspects) < study.n_annotators - 1:
        why = f"{quoted(suspects)} may be no annotator, but a verdict made from the others' labels."
        yield Suspicion(why, suspects)


def _outsiders(
    study: Study, labels: Floats, trusted: list[bool], files: Sequence[str]
) -> Iterator[Suspicion]:
    """Whether folds.csv, which agrees with none of the people beside it, is nobody's."""
    numeric, people = is_ordered(study) or study.undecided, labels[trusted]
    for who, name in enumerate(study.annotators):
        is_met = ~np.isnan(labels[who]) & ~np.isnan(people).all(axis=0)
        if trusted[who] or name not in files or name.istitle() or is_met.sum() < 40:
            continue
        closest = max(agreement_across(np.array([labels[who], own]), numeric) for own in people)
        if closest < AGREEMENT and agreement_across(people, numeric) > 0.4:
            why = f'"{name}" has little to do with the people beside it, and may be no annotator.'
            yield Suspicion(why, [name])


def _adjudicators(study: Study) -> Iterator[Suspicion]:
    """Whether someone saw just the items on which the others differ, too many for that to be luck.

    Counted with them, that person biases every figure of agreement.
    """
    if not 2 < study.n_annotators <= TEAM or not np.ptp(study.per_item):
        return
    votes = study.tally
    others = study.per_item[study.item] - 1
    is_disputed = (
        votes.cells_per_group[study.item] - (votes.count_of(study.item, study.label) == 1) > 1
    )
    seen = np.bincount(study.annotator, is_disputed, study.n_annotators)
    for who in np.flatnonzero(seen >= np.maximum(_NEARLY_ALL * study.per_annotator, TELLING)):
        theirs = study.item[is_theirs := study.annotator == who]
        rest = np.delete(~votes.unanimous, theirs)[np.delete(votes.compared, theirs)]
        usual = (rest.sum() + seen[who]) / (len(rest) + len(theirs))
        fewest = beta_quantile(_LUCK, seen[who], len(theirs) - seen[who] + 1)
        # The more people judge an item, the likelier some of them differ.
        is_usual = (
            1
            < others[is_theirs].min()
            <= others[is_theirs].mean()
            < np.median(study.per_item) + 0.5
        )
        if is_usual and fewest > usual and 3 * seen[who] > rest.sum():
            name = study.annotators[who]
            why = (
                f'"{name}" judged only items on which the others differ, as if to settle them. '
                "That biases agreement, though the labels gain by it."
            )
            yield Suspicion(why, [name])
