"""Pairs of labels that annotators confuse, whatever their ability."""

import numpy as np

from howsure.coefficients.confusions import coincidence_matrix
from howsure.coefficients.label_bins import LabelBins
from howsure.data.study import Study
from howsure.data.tally import Tally
from howsure.stats.arrays import Floats, total
from howsure.wording import listed, percent

_TIMES_THEIR_DUE = 1.5
_STANDARD_ERRORS = 3
_LEAST_SHARE = 0.1  # of all disagreement: a smaller pair is not where to begin
_MOST_NAMED = 3


def mix_ups(study: Study) -> str | None:
    """In words. On a scale neighbours are always mixed up, so only categories are looked at."""
    if study.level != "nominal" or study.choices:
        return None
    bins = LabelBins.of(study, study.tally)
    observed, bar = _disagreements(bins.votes)
    everything = observed.sum()
    margin = _STANDARD_ERRORS * np.sqrt(np.minimum(bar, everything - bar).clip(0))
    first, second = np.nonzero(observed > np.maximum(bar + margin, _LEAST_SHARE * everything))
    order = np.argsort(-observed[first, second].round(9), kind="stable")
    pairs = [
        f"“{bins.names[a]}” with “{bins.names[b]}” "
        f"({percent(observed[a, b] / everything)} of all disagreement)"
        for a, b in zip(first[order], second[order], strict=True)
        if b < bins.single and not _is_one_persons(study, bins.names[a], bins.names[b])
    ]
    return f"Annotators often mix up {listed(pairs[:_MOST_NAMED])}." if pairs else None


def _disagreements(votes: Tally) -> tuple[Floats, Floats]:
    """(labels, labels), above the diagonal: how often two meet, and how often would stand out.

    Two common labels have most of the disagreement by chance, so they need only half of the rest.
    """
    observed = np.triu(coincidence_matrix(votes), 1)
    due = np.triu(np.outer(votes.pairable, votes.pairable), 1)
    due /= max(due.sum(), 1)
    return observed, observed.sum() * np.minimum(_TIMES_THEIR_DUE * due, (1 + due) / 2)


def _is_one_persons(study: Study, *pair: str) -> bool:
    """Whether the pair no longer stands out without whoever is on either side of it most."""
    if study.anonymous or study.n_annotators < 3:
        return False
    a, b = (study.label == study.labels.index(name) for name in pair)
    for_a, for_b = (total(study.item, own, study.n_items)[study.item] for own in (a, b))
    opposed = (a * for_b + b * for_a) / (study.per_item - 1).clip(1)[study.item]
    kept = study.annotator != total(study.annotator, opposed, study.n_annotators).round(9).argmax()
    rest = Tally.of(study.item[kept], study.label[kept], study.n_items, study.n_labels)
    observed, bar = _disagreements(rest)
    cell = tuple(map(study.labels.index, pair))
    return bool(observed[cell] < bar[cell])
