"""A machine's answers, set beside the people's."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from howsure.comparisons.design import system_fields
from howsure.data.cells import grade, quoted, reach_of
from howsure.data.column import Column
from howsure.data.scales import grades, is_ordered, values_of
from howsure.data.study import Study
from howsure.errors import InputError
from howsure.judges.swapped import in_judges_order, with_one_tie
from howsure.readers.guess.ratings import worded_order
from howsure.records import record
from howsure.stats.arrays import Bools, Floats, Ints

EVERYTHING = 0.95  # of the people's items; a judge who answered fewer speaks for those alone
NO_ANSWER, FOREIGN = -1, -2  # the latter is a label that no person gave


@record
class Answers:
    """Arrays have an entry for each of the people's items, then for each unlabelled one."""

    name: str
    label: Ints  # among the people's labels
    value: Floats  # as a rating, or NaN
    given: Column  # in its own words, or empty
    failures: tuple[str, ...] = ()  # codes such as -1 or 99, which count as no answer


def people_and_judges(study: Study) -> tuple[Study, list[Answers]]:
    judges = study.judges
    if judges is None and 0 < len(study.machines) < study.n_annotators:  # they were pooled
        theirs = np.array([name in study.machines for name in study.annotators])[study.annotator]
        people, judges = study.keep(~theirs), study.keep(theirs)
        unseen = sorted({*study.items} - {*people.items})
        study = replace(people, unlabelled=(*unseen, *study.unlabelled), machines=frozenset())
    if study.machines:
        raise InputError("These labels are all by machines. Add people's labels of the same items.")
    if judges is None:
        raise InputError(
            "No annotator is known to be a machine. Add the judges' labels, and name them with "
            "--machines."
        )
    if len(pair := system_fields(study)) == 2:
        study, judges = in_judges_order(study, judges, pair), with_one_tie(judges, study, pair)
    return study, list(_answers(study, judges))


def _answers(people: Study, judges: Study) -> Iterator[Answers]:
    place = {item: i for i, item in enumerate((*people.items, *people.unlabelled))}
    item = np.array([place.get(own, -1) for own in judges.items], dtype=np.intp)[judges.item]
    code, values = {label: k for k, label in enumerate(people.labels)}, values_of(people)
    label = np.array([code.get(own, FOREIGN) for own in judges.labels], dtype=np.intp)
    value = np.where(label >= 0, values[label.clip(0)], np.nan)
    for k in np.flatnonzero(label == FOREIGN) if is_ordered(people) else ():
        value[k] = _unused_grade(judges.labels[k], people.labels)
    if grades(people) is not None:
        value = np.array([grade(own) for own in judges.labels], dtype=np.float64)
    is_failure = _off_the_scale(judges.labels, people)
    is_usable = ((label >= 0) | (~np.isnan(value) & is_ordered(people))) & ~is_failure
    for j, name in enumerate(judges.annotators):
        theirs = np.flatnonzero((judges.annotator == j) & (item >= 0))
        used = np.unique(judges.label[theirs])
        failures = tuple(judges.labels[k] for k in used[is_failure[used]])
        if len(used) > 1 and not (people.choices or is_usable[used].any()):
            raise InputError(
                f'"{name}" answers {quoted((judges.labels[k] for k in used), 4)}, and the people '
                f"{quoted(people.labels, 4)}. Say which mean the same with --merge, or leave this "
                "judge out with --exclude."
            )
        theirs = theirs[~is_failure[judges.label[theirs]]]
        said = np.full(len(place), -1, np.intp)
        said[item[theirs]] = judges.label[theirs]
        given = Column.of([*judges.labels, ""]).take(said)
        yield Answers(
            name, np.append(label, NO_ANSWER)[said], np.append(value, np.nan)[said], given, failures
        )


def _off_the_scale(given: tuple[str, ...], people: Study) -> Bools:
    if (scale := grades(people)) is None:
        return np.zeros(len(given), np.bool_)
    values = np.array([grade(own) for own in given], dtype=np.float64)
    found: Bools = (values < 0) & (scale.min() >= 0) | (np.abs(values) > reach_of(scale))
    return found


def _unused_grade(label: str, scale: tuple[str, ...]) -> float:
    """Its place beside the people's grades, counted from 1, if it is of the same worded scale."""
    order = worded_order([*scale, label])
    if tuple(own for own in order if own != label) != scale:
        return np.nan
    below = order.index(label)
    return below + (0.5 if 0 < below < len(scale) else below > 0)


def blind_guess(people: Study, judge: Answers) -> Answers:
    """On the judge's items, the best answer that ignores them: the commonest, or the mean."""
    k, values = int(people.tally.per_label(1.0).argmax()), values_of(people)
    means = np.bincount(people.item, values[people.label]) / people.per_item
    rated = means[~np.isnan(judge.value[: people.n_items])]
    mean = float(rated.mean()) if rated.size else values[k]
    name = f"{mean:.3g}" if grades(people) is not None else "the mean rating"
    return replace(
        judge,
        name=name if is_ordered(people) else people.labels[k],
        label=np.where(judge.label == NO_ANSWER, NO_ANSWER, k),
        value=judge.value * 0 + mean,
        given=judge.given.map(lambda own: own and people.labels[k]),
    )
