"""The three picks that a classifier's checkpoints allow, each with its reasons in words."""

import re
from collections import Counter
from typing import Any

import numpy as np

from howsure.curation import selection
from howsure.curation.checkpoints import Checkpoints
from howsure.data.study import Study
from howsure.errors import AmbiguousInput, InputError
from howsure.records import record
from howsure.stats.arrays import Floats, Ints
from howsure.wording import count, listed, stated


@record
class Picked:
    item: Ints  # (picked,) best first
    columns: dict[str, Any]  # what to say of each
    summary: str
    notes: list[str]


def ambiguous(found: Checkpoints, extra: int) -> Picked:
    """The most variable candidate of each group, then the `extra` most variable of the rest."""
    by_label = _variability(found)
    merit, total = by_label.max(axis=0), count(len(found.items), "candidate")
    if found.groups is None:
        item = selection.ranking(merit)[: min(extra or len(merit), len(merit))]
        why = ["among the most variable" if extra else "ranked"] * len(item)
        kept = f"Kept the {len(item):,} most variable of" if extra else "Ranked"
        summary = f"{kept} {total}, which have no groups."
    else:
        best = selection.best_of_each(_group_codes(found), merit)
        more = selection.extras(best, merit, extra)
        order = selection.ranking(merit)
        item = order[(best | more)[order]]
        why = ["most variable of its group" if first else "extra" for first in best[item]]
        rest = f", and the {more.sum():,} most variable of the rest" if more.any() else ""
        groups = count(int(best.sum()), "group")
        summary = f"Of {total}, kept the most variable in each of {groups}{rest}."
    summary += " Variability is how far the classifier's probability moved between checkpoints."
    varies_on = [found.labels[k] for k in by_label.argmax(axis=0)[item]]
    columns = {"variability": merit[item], "varies_on": varies_on, "why": why}
    return Picked(item, columns, summary, _if_flat(merit))


def demonstrations(found: Checkpoints, study: Study, share: float) -> Picked:
    """For each label, the most variable of the items that all annotators gave that label."""
    if study.choices is not None:
        raise InputError("Demonstrations need one label per answer. Choose another question.")
    by_label = _variability(found)
    agreed = _unanimous(study)
    pool = np.array([i for i, name in enumerate(found.items) if name in agreed], dtype=np.intp)
    if not len(pool) and set(study.items).isdisjoint(found.items):
        raise InputError(
            f'No candidate is in the labels: the checkpoints have ids like "{found.items[0]}", and '
            f'the labels like "{study.items[0]}". Use the same ids in both.'
        )
    given = [agreed[found.items[i]][0] for i in pool]
    column = {name: _label_column(found, name) for name in dict.fromkeys(given)}
    label = np.array([column[name] for name in given], dtype=np.intp)
    merit = by_label[label, pool]
    order = np.lexsort((-merit, label))
    kept = order[selection.top_share_of_each(label, merit, share)[order]]
    summary = _pool_summary(Counter(given), Counter(given[i] for i in kept), share)
    notes = _if_flat(merit)
    if absent := len(agreed) - len(pool):
        notes.append(f"Left out {count(absent, 'unanimous item')} not among the candidates.")
    columns = {
        "label": [given[i] for i in kept],
        "variability": merit[kept],
        "judgments": [agreed[found.items[i]][1] for i in pool[kept]],
    }
    return Picked(pool[kept], columns, summary, notes)


def best(found: Checkpoints, label: str | None, at: str | None) -> Picked:
    """In each group, the response most likely to have the wanted label."""
    if found.groups is None:
        raise InputError(
            "The best response is chosen within a group, and the checkpoints file has no column "
            '"group". Give that name to the column that says which responses compete.'
        )
    k, c = _wanted_label(found, label), _checkpoint(found, at)
    merit = found.p[c, k]
    order = selection.ranking(merit)
    item = order[selection.best_of_each(_group_codes(found), merit)[order]]
    when = f' at checkpoint "{found.names[c]}"' if found.names[c] else ""
    summary = (
        f"Of {count(len(merit), 'candidate')}, kept the one most likely to be "
        f'"{found.labels[k]}"{when} in each of {count(len(item), "group")}.'
    )
    doubtful = int(np.count_nonzero(merit[item] < 0.5))
    notes = [f"In {count(doubtful, 'group')} even the best has a probability below 0.5."]
    return Picked(item, {"p": merit[item]}, summary, notes if doubtful else [])


def _unanimous(study: Study) -> dict[str, tuple[str, int]]:
    """The label and judgments of each item on which all agree, unless the user overruled them."""
    votes, overruled = study.tally, {**study.gold, **study.decided}
    agreed = {
        study.items[votes.group[cell]]: (study.labels[votes.label[cell]], int(votes.count[cell]))
        for cell in np.flatnonzero(votes.unanimous[votes.group])
    }
    return {item: own for item, own in agreed.items() if overruled.get(item, own[0]) == own[0]}


def _pool_summary(pool: Counter[str], kept: Counter[str], share: float) -> str:
    if not pool:
        return "No candidate has two or more judgments that all agree, so none was kept."
    tallies = [f'{kept[label]:,} of {pool[label]:,} "{label}"' for label in kept]
    return (
        f"Of the {count(pool.total(), 'item')} on which all annotators agree, kept the "
        f"{stated(share)} of each label that the classifier varied on most: {listed(tallies)}."
    )


def _variability(found: Checkpoints) -> Floats:
    if len(found.names) < 2:
        raise InputError(
            "Variability needs two checkpoints or more, and the checkpoints file has one. Save the "
            "probabilities at several points in training, with a column called checkpoint."
        )
    return selection.variability(found.p)


def _if_flat(merit: Floats) -> list[str]:
    if merit.any() or not len(merit):
        return []
    return ["No probability changes between checkpoints, so the order of the file decided."]


def _group_codes(found: Checkpoints) -> Ints:
    """A candidate without a group has no rivals."""
    first: dict[str | int, int] = {}
    codes = [first.setdefault(name or i, i) for i, name in enumerate(found.groups or ())]
    return np.array(codes, dtype=np.intp)


def _label_column(found: Checkpoints, label: str) -> int:
    if (k := _find(label, found.labels)) is None:
        raise InputError(
            f'Annotators chose "{label}", but the checkpoints file has probabilities only for '
            f'{listed(found.labels)}. Name its column "p:{label}".'
        )
    return k


def _wanted_label(found: Checkpoints, label: str | None) -> int:
    if label is None and len(found.labels) == 1:
        return 0
    if label is None and _find("acceptable", found.labels) is None:
        raise AmbiguousInput("Which label is best?", "label", found.labels)
    return label_among(label or "acceptable", found.labels)


def label_among(label: str, labels: tuple[str, ...]) -> int:
    if (k := _find(label, labels)) is None:
        raise AmbiguousInput(f'There are no probabilities for "{label}".', "label", labels)
    return k


def _checkpoint(found: Checkpoints, at: str | None) -> int:
    if at in found.names:
        return found.names.index(at)
    if at is not None:
        raise AmbiguousInput(f'There is no checkpoint "{at}".', "at", found.names)
    if len({re.sub(r"[\d.]+", "", name) for name in found.names}) > 1:
        raise AmbiguousInput("The checkpoints' names do not say which is last.", "at", found.names)
    return len(found.names) - 1


def _find(label: str, labels: tuple[str, ...]) -> int | None:
    if label in labels:
        return labels.index(label)
    alike = [k for k, name in enumerate(labels) if name.casefold() == label.casefold()]
    return alike[0] if len(alike) == 1 else None
