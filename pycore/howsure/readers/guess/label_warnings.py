"""Labels and annotators in a finished study that may not be what they seem.

Each is a question where it would move the figures, and otherwise a note.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress

import numpy as np

from howsure.data.cells import (
    GAP_CODES,
    GAP_SIGNS,
    fold,
    grade,
    label_key,
    number,
    quoted,
    reach_of,
)
from howsure.data.scales import grades, is_ordered
from howsure.data.study import Study
from howsure.readers import names
from howsure.readers.clean.labels import is_slip
from howsure.readers.clean.scale import Unplaced
from howsure.readers.guess.derived import summaries
from howsure.readers.guess.labels import selecting
from howsure.readers.guess.ratings import is_no_opinion
from howsure.readers.guess.scales import agreement, is_numeric
from howsure.readers.guess.unsure import Unsure
from howsure.readers.options import NONE, ReadOptions, said_of
from howsure.stats.arrays import Floats, Ints

MOVES_ALPHA = 0.01

_MOST = 200  # labels or annotators
_TEAM = 30  # annotators, few enough for one of them to move the figures
_TELLING = 5  # answers
_HEDGE = r"^[?~*]+|[?!*]+$|\s*[(\[][^()\[\]]*[)\]]$|^(maybe|probably|possibly) "
_COPY = r"(?i)^copy of |[ -]*\(?copy\)?$| \(\d\)$|\.\d$"
_SKIPPED = r"skip(ped)?|(un|not[ _])(labell?ed|annotated|rated|coded)|todo"
_SHORT = {"y": "yes", "n": "no", "t": "true", "f": "false"}


def check_labels(study: Study, said: ReadOptions, is_alone: bool) -> list[str]:
    """Notes, unless the user must be asked."""
    question = str(study.question)
    if study.choices:
        return [] if "multi_label" in said else list(_rare_sets(study))
    if study.n_labels > _MOST and study.level == "nominal":
        return []
    real = {
        label_key(label) for label in (*(said.get("not_missing") or ()), *(said.get("order") or ()))
    }
    skips = [n for n in study.labels if study.n_labels > 2 and re.fullmatch(_SKIPPED, fold(n))]
    if far := [label for label in _far_codes(study) or skips if label_key(label) not in real]:
        why = f"{quoted(far)} stands apart from the other labels, and may be a code for no answer."
        gaps, kept = said.get("missing") or (), said.get("not_missing") or ()
        choices = {"missing": [*gaps, *far]}, {"not_missing": [*kept, *far]}
        raise Unsure(why, (selecting(question, own, is_alone) for own in choices))
    merges = {} if "order" in said or study.n_labels > _MOST else similar_labels(study)
    pairs = "; ".join(f'"{old}" for "{new}"' for old, new in list(merges.items())[:5])
    if merges and said.get("similar_labels") != "keep" and _moves_alpha(study, merges):
        why = f"Some labels may be other ways to write one label: {pairs}."
        both = {"merge": merges}, {"similar_labels": "keep"}
        raise Unsure(why, (selecting(question, own, is_alone) for own in both))
    notes = [f"These may be slips, to be merged: {pairs}."] * bool(merges)
    if signs := [label for label in study.labels if label_key(label) in GAP_SIGNS - real]:
        notes.append(f"{quoted(signs)} was read as a label. If it marks a gap, declare it missing.")
    unused = [label for label, times in study.label_counts.items() if not times]
    if unused and study.level == "ordinal" and "order" not in said:
        notes.append(f"Nobody chose {quoted(unused)}, which counts as a point of the scale.")
    words = {
        label: times
        for label, times in study.label_counts.items()
        if number(label) is None and times
    }
    if words and sum(words.values()) < study.n_judgments / 10:
        notes.append(
            f"{quoted(words)} is no number, unlike the other labels. It counts as a label."
        )
    for who, own in list(_strangers(study).items())[:3]:
        used = quoted(study.labels[k] for k in own)
        notes.append(f'"{study.annotators[who]}" used only {used}, which nobody else did.')
    return notes


def _far_codes(study: Study) -> list[str]:
    """Usual codes that lie far off, or beyond a gap in a scale that has no other."""
    counts, value = study.label_counts, number if study.level == "nominal" else grade
    values = {n: own for n in filter(counts.get, counts) if (own := value(n)) is not None}
    scale = {value for value in values.values() if value not in GAP_CODES}
    while max(scale, default=0) + 1 in values.values():  # as 8 and 9 after 7
        scale.add(max(scale, default=0) + 1)
    points, reach = {value for value in scale if value >= 0}, reach_of(scale)
    if len(scale) < 2 or not points:
        return []
    low, high = min(points), max(points)
    # A scale that runs from -2 to 2, or from -1 to 1, has its negative points by right.
    is_whole = len(points) == high - low + 1 > 1 and low in (0, 1) and not {-1, -high} <= scale
    is_whole &= len(scale - points) < 3 and not {-2, -1, 0} <= scale

    def is_apart(value: float, times: int) -> bool:
        unused = value - high - 1 if value > 0 else (low - value) * (value < 0)
        is_lone_sign = value == -1 and scale - points == {-1} and len(points) > 7
        is_next = value == 8 and unused == 1  # as often a count as a code
        return (is_whole and unused * times >= 3 and not is_next) or is_lone_sign

    ends = min(values.values()), max(values.values())
    far = [n for n, own in values.items() if abs(own) > reach or is_apart(own, counts[n])]
    return far or [n for n, own in values.items() if own in ends and is_no_opinion(n)]


def similar_labels(study: Study) -> dict[str, str]:
    """Hedges, slips, and one annotator's own words, each with the label that it may stand for."""
    counts, merges = study.label_counts, dict[str, str]()
    commonest_first = sorted(counts, key=lambda label: (counts[label], label), reverse=True)
    first_of: dict[str, str] = {}
    for label in filter(counts.get, commonest_first):
        # Two labels that are both qualified, as "other (a)" and "other (b)", are meant to differ.
        same = first_of.get(_bare(label), label)
        if not re.search(_HEDGE, label):
            first_of.setdefault(_bare(label), label)
        usual = [other for other in commonest_first if counts[other] >= 4 * counts[label]]
        if meant := same if same != label else is_slip(label, usual):
            merges[label] = meant
    for who, own in _strangers(study).items() if not is_numeric(counts) else ():
        theirs = study.votes_among(study.annotator != who)
        others = [label for k, label in enumerate(study.labels) if k not in own]
        for k in (k for k in own if study.labels[k] not in (*merges, *merges.values())):
            given = theirs[:, study.item[(study.annotator == who) & (study.label == k)]].sum(axis=1)
            point = grade(study.labels[k])
            alike = (n for n in others if point is not None and number(n) == point)
            if (
                meant := next(alike, None)
                or is_slip(study.labels[k], others)
                or study.labels[given.argmax()] * given.any().item()
            ):
                merges[study.labels[k]] = meant
    merges = dict(_own_words(study)) | merges
    return {old: new for old, new in merges.items() if merges.get(new) != old or old > new}


def _own_words(study: Study) -> Iterator[tuple[str, str]]:
    """One person's own label, given where the others give one that this person never uses."""
    is_scale = is_ordered(study) or (study.n_labels > 3 and is_numeric(study.label_counts))
    if not 1 < study.n_annotators <= _TEAM or is_scale:  # on which a person may just be harsh
        return
    used = _usage(study)
    for k in np.flatnonzero(((used > 0).sum(axis=0) == 1) & (used.sum(axis=0) >= _TELLING)):
        if np.count_nonzero(used[who := used[:, k].argmax()]) < 2:  # which is a habit, and no word
            continue
        theirs = study.votes_among(study.annotator != who)
        given = theirs[:, study.item[study.label == k]].sum(axis=1)
        if not used[who, meant := given.argmax()] and given[meant] >= max(
            given.sum() / 2, _TELLING
        ):
            yield study.labels[k], study.labels[meant]


def _usage(study: Study) -> Ints:
    """(annotators, labels): how often each gave each."""
    cells = study.annotator * study.n_labels + study.label
    return np.bincount(cells, minlength=study.n_annotators * study.n_labels).reshape(
        -1, study.n_labels
    )


def _bare(label: str) -> str:
    """Equal for "pos?" and pos, for Y and yes, and for not_relevant and "not relevant"."""
    plain = re.sub(r"(?<=[^\W\d])[ _-](?=[^\W\d])", "", fold(re.sub(_HEDGE, "", label) or label))
    return _SHORT.get(plain, plain)


def _strangers(study: Study) -> dict[int, list[int]]:
    """Those whose labels nobody else uses, with these labels."""
    if not 1 < study.n_annotators <= _MOST or study.n_labels > _MOST:
        return {}
    used = _usage(study) > 0
    shares_none = ~used[:, used.sum(axis=0) > 1].any(axis=1) & (used.sum(axis=1) > 1)
    found = np.flatnonzero(shares_none & (study.per_annotator >= 3 * used.sum(axis=1) + 3))
    return {int(who): list(compress(range(study.n_labels), used[who])) for who in found[::-1]}


def _moves_alpha(study: Study, merges: Mapping[str, str]) -> bool:
    code = {label: k for k, label in enumerate(study.labels)}
    merged = np.array([code[merges.get(label, label)] for label in study.labels], dtype=np.float64)
    before = agreement(study.item, study.label.astype(np.float64))
    return abs(agreement(study.item, merged[study.label]) - before) >= MOVES_ALPHA


def _rare_sets(study: Study) -> Iterator[str]:
    sizes = zip(study.choices or (), study.label_counts.values(), strict=True)
    several = sum(times for choices, times in sizes if len(choices) > 1)
    if 0 < several < study.n_judgments / 20:
        yield (
            f"Only {several:,} of the answers hold several choices. If the question allowed just "
            "one, say that it is not multi-label, which leaves those answers out."
        )


def where_to_place(unplaced: Unplaced, options: ReadOptions) -> Unsure:
    order, absent = unplaced.order, unplaced.absent
    places = sorted(
        range(len(order) + 1), key=lambda n: (n < len(order), n > 0, abs(2 * n - len(order)))
    )
    choices: list[ReadOptions] = [{"order": [*order[:n], *absent, *order[n:]]} for n in places[:3]]
    choices.append(
        {"missing": [*(said_of(unplaced.question, options).get("missing") or ()), *absent]}
    )
    why = f"The order lacks {quoted(absent)}."
    return Unsure(why, (selecting(unplaced.question, own, is_alone=False) for own in choices))


def check_copies(study: Study) -> None:
    """Whether "Ben (2)" is Ben once more, or the team is there again under other names."""
    if study.n_annotators > _MOST:
        return
    first: dict[bytes, str] = {}
    twins: dict[str, str] = {}
    order = np.argsort(study.annotator.astype(np.int16), kind="stable")
    each = np.split(order, np.cumsum(study.per_annotator)[:-1])
    for name, own in zip(study.annotators, each, strict=False):
        if len(own) >= 10:
            answers = study.item[own].tobytes() + study.label[own].tobytes()
            if first.setdefault(answers, name) != name:
                twins[name] = first[answers]
    are_all = len({*twins.values()}) == len(first) > 2  # two may be camps
    named = [
        own
        for pair in twins.items()
        for own, of in (pair, pair[::-1])
        if re.sub(_COPY, "", own) == of
    ]
    if copies := list(twins) if are_all else named:
        why = f"The answers of {quoted(copies)} are the very same as another's, and may be a copy."
        raise Unsure(why, [{"exclude": copies}, {"exclude": [NONE]}])


def check_ranges(study: Study) -> None:
    """Whether some rated on another scale than the others."""
    if study.choices or not 1 < study.n_annotators <= _MOST or (values := grades(study)) is None:
        return
    for whose, theirs, others in _on_other_scales(study, values):
        odd = [study.annotators[who] for who in whose]
        spans = (f"{own.min():g} to {own.max():g}" for own in (theirs, others))
        why = "{} may use another scale: {}, beside the others' {}. If so, recode those answers."
        raise Unsure(why.format(quoted(odd), *spans), [{"exclude": odd}, {"exclude": [NONE]}])


def _on_other_scales(study: Study, values: Floats) -> Iterator[tuple[list[int], Floats, Floats]]:
    """Who, with their answers and the others'."""
    given = values[study.label]
    for who in _strangers(study) if is_ordered(study) else ():
        theirs, others = given[study.annotator == who], given[study.annotator != who]
        if np.abs(theirs).mean() > reach_of([others.min(), others.max()]):
            yield [who], theirs, others
    by_top = defaultdict[float, list[int]](list)
    for who in range(study.n_annotators) if study.n_annotators <= _TEAM else ():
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
    if len(lower := {*low.tolist()}) < 2 or (above := np.count_nonzero(high > max(lower))) < 3:
        return False
    are_ends_used = min(np.count_nonzero(low == 0), above) >= max(3, len(lower) - 3)
    if are_ends_used and (high.min(), high.max()) == (1, max(lower) + 1):
        return True
    is_stretched = (
        len(lower) > 3 and high.min() <= max(max(lower) / 2, 1) and high.max() >= 1.8 * max(lower)
    )
    return bool(is_stretched and above > max(len(high) / 4, 2 * _TELLING))


def check_annotators(study: Study, files: Sequence[str]) -> None:
    """Whether one of the annotators, or of the `files`, is really the others' verdict."""
    suspects = [
        name for name in study.annotators[:_MOST] if names.hint(name) in ("aggregate", "gold")
    ]
    if files and 2 < study.n_annotators <= 30 and not suspects:
        first = study.item < 2_000
        matrix = np.full((study.n_annotators, min(study.n_items, 2_000)), np.nan)
        matrix[study.annotator[first], study.item[first]] = study.label[first]
        are_people = sum(map(names.is_person, study.annotators)) > 1
        trusted = [names.is_person(name) or not are_people for name in study.annotators]
        suspects = [
            n for n in compress(study.annotators, summaries(matrix, False, trusted)) if n in files
        ]
    if suspects and len(suspects) < study.n_annotators - 1:
        why = f"{quoted(suspects)} may be no annotator, but a verdict made from the others' labels."
        raise Unsure(why, [{"exclude": suspects}, {"exclude": [NONE]}])
