"""Labels that may be other words for a label: slips, hedges, and some people's own coding."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from howsure.data.cells import fold, grade, number
from howsure.data.scales import is_ordered
from howsure.data.study import Study
from howsure.readers.clean.labels import is_slip
from howsure.readers.guess.scales import agreement, is_numeric
from howsure.stats.arrays import Bools, Ints, components

MOVES_ALPHA = 0.01
MOST = 200  # labels or annotators
TEAM = 30  # annotators, few enough for one of them to move the figures
TELLING = 5  # answers

_HEDGE = r"^[?~*]+|[?!*]+$|\s*[(\[][^()\[\]]*[)\]]$|^(maybe|probably|possibly) "
_REMARK = r" [-–] |[,:;] "  # as in "yes - but barely"
_SHORT = {"y": "yes", "n": "no", "t": "true", "f": "false", "o": "0"}


class Strangers(NamedTuple):
    """Annotators who share no label with the rest."""

    who: list[int]
    labels: list[int]


def similar_labels(study: Study) -> dict[str, str]:
    """Each such label, with the one that it may stand for."""
    counts, merges = study.label_counts, dict[str, str]()
    commonest_first = sorted(counts, key=lambda label: (counts[label], label), reverse=True)
    first_of: dict[str, str] = {}
    for label in filter(counts.get, commonest_first):
        # Two labels that are both qualified, as "other (a)" and "other (b)", are meant to differ.
        same = first_of.get(_bare(label), label)
        if not re.search(_HEDGE, label):
            first_of.setdefault(_bare(label), label)
        usual = [other for other in commonest_first if counts[other] >= 4 * counts[label]]
        start = re.split(_REMARK, label)[0] if counts[label] == 1 else label
        same = first_of.get(_bare(start), same) if start != label else same
        if meant := same if same != label else is_slip(label, usual):
            merges[label] = meant
    merges = _abbreviations(study) | merges
    for who, own in strangers(study) if not is_numeric(counts) else ():
        is_theirs = np.isin(study.annotator, who)
        votes = study.votes_among(~is_theirs)
        others = [label for k, label in enumerate(study.labels) if k not in own]
        for k in (k for k in own if study.labels[k] not in (*merges, *merges.values())):
            given = votes[:, study.item[study.label == k]].sum(axis=1)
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


def _abbreviations(study: Study) -> dict[str, str]:
    """As pos and neg on some items, and positive and negative on the rest."""
    words = {label: fold(label) for label in study.labels if label.isalpha()}
    longer = {
        short: [n for n, word in words.items() if word.startswith(start) and word != start]
        for short, start in words.items()
    }
    found = {n: own[0] for n, own in longer.items() if len(own) == 1 and len(own[0]) > len(n) + 1}
    if len(found) < 2:
        return {}
    short, full = (
        np.bincount(study.item, np.isin(study.labels, [*own])[study.label]) > 0
        for own in (found, found.values())
    )
    return found if (short != full).mean() > 0.99 else {}


def _own_words(study: Study) -> Iterator[tuple[str, str]]:
    """One person's own label, given where the others give one that this person never uses.

    Or no longer uses, having changed their notation along the way.
    """
    is_scale = is_ordered(study) or (study.n_labels > 3 and is_numeric(study.label_counts))
    if not 1 < study.n_annotators <= TEAM or is_scale:  # on which a person may just be harsh
        return
    used, found = usage(study), {}
    for k in np.flatnonzero(((used > 0).sum(axis=0) == 1) & (used.sum(axis=0) >= TELLING)):
        if np.count_nonzero(used[who := used[:, k].argmax()]) < 2:  # which is a habit, and no word
            continue
        theirs = study.votes_among(study.annotator != who)
        given = theirs[:, study.item[study.label == k]].sum(axis=1)
        if given[meant := given.argmax()] >= max(given.sum() / 2, TELLING):
            found[who, meant] = k
    for (who, meant), k in found.items():
        new, old = (study.item[(study.annotator == who) & (study.label == n)] for n in (k, meant))
        if not len(old) or new.min() > old.max() or new.max() < old.min():
            yield study.labels[k], study.labels[meant]


def usage(study: Study) -> Ints:
    """(annotators, labels): how often each gave each."""
    cells = study.annotator * study.n_labels + study.label
    return np.bincount(cells, minlength=study.n_annotators * study.n_labels).reshape(
        -1, study.n_labels
    )


def _bare(label: str) -> str:
    """Equal for "pos?" and pos, for Y and yes, and for not_relevant and "not relevant"."""
    plain = re.sub(r"(?<=[^\W\d])[ _-](?=[^\W\d])", "", fold(re.sub(_HEDGE, "", label) or label))
    return _SHORT.get(plain, plain)


def strangers(study: Study) -> list[Strangers]:
    """Those with the fewest answers first. A majority are no strangers."""
    if not 1 < study.n_annotators <= MOST or study.n_labels > MOST:
        return []
    times = usage(study)
    used, found = times > 0, []
    if len(sets := _connected(used.T @ used)) < 2:
        return []
    for own in sorted(sets, key=lambda own: times[:, own].sum()):
        if len(own) > 1 and times[:, own].sum() >= 3 * len(own) + 3:
            found.append(Strangers(np.flatnonzero(used[:, own].any(axis=1)).tolist(), own))
    return [own for own in found if 2 * len(own.who) <= study.n_annotators]


def separate_codings(study: Study) -> list[list[str]]:
    """Sets of labels, often confused within, that never meet on an item. The largest first."""
    k, label = study.n_labels, study.label
    if not 4 <= k <= MOST or is_ordered(study) or is_numeric(study.label_counts):
        return []
    differs = np.flatnonzero((np.diff(study.item) == 0) & (np.diff(label) != 0))
    met = np.bincount(label[differs] * k + label[differs + 1], minlength=k * k).reshape(k, k)
    sets = [own for own in _connected(met > 0) if met[own].sum() >= 2 * TELLING]
    times = np.bincount(label, minlength=k)
    sets.sort(key=lambda own: -times[own].sum())
    is_whole = sum(map(len, sets)) == np.count_nonzero(times)
    if not (sets[1:] and is_whole):
        return []
    # Labels may also fall into families, as dogs and cats do. Codings are alike, and come in turn.
    turns = np.count_nonzero(np.diff(np.isin(label, sets[0])))
    found = [[study.labels[n] for n in own] for own in sets]
    is_coded = any(is_numeric(dict.fromkeys(own, 1)) for own in found)
    return (
        found if is_coded or (turns <= 2 and len(sets) == 2 and len({*map(len, sets)}) == 1) else []
    )


def _connected(linked: Bools) -> list[list[int]]:
    """The components of a graph, but for the nodes without a link."""
    one, other = np.nonzero(linked)
    first = components(one, other, len(linked))
    return [np.flatnonzero(first == own).tolist() for own in np.unique(first[one])]


def moves_alpha(study: Study, merges: Mapping[str, str]) -> bool:
    code = {label: k for k, label in enumerate(study.labels)}
    merged = np.array([code[merges.get(label, label)] for label in study.labels], dtype=np.float64)
    before = agreement(study.item, study.label.astype(np.float64))
    return abs(agreement(study.item, merged[study.label]) - before) >= MOVES_ALPHA
