"""The items on which annotators differ, to be discussed."""

from collections import defaultdict

import numpy as np

from howsure.coefficients.kappas import disagreement
from howsure.coefficients.krippendorff import metric_of
from howsure.coefficients.sections import table_of
from howsure.coefficients.tally import Tally
from howsure.results import Table
from howsure.study import Study


def disagreements(study: Study, limit: int | None = None) -> Table:
    """The most divided first. `disagreement` is the mean distance between two of the judgments."""
    votes = Tally.by_item(study)
    apart = disagreement(votes, metric_of(study, votes)).round(12)
    divided = np.flatnonzero(votes.cells_per_group > 1)
    divided = divided[np.argsort(-apart[divided], kind="stable")[:limit]]
    ends = np.cumsum(study.per_item)[divided]
    starts = ends - study.per_item[divided]
    rows = (
        (
            study.items[i],
            study.texts.get(study.items[i], ""),
            end - start,
            float(apart[i]),
            *_who_said_what(study, slice(start, end)),
        )
        for i, start, end in zip(divided.tolist(), starts.tolist(), ends.tolist(), strict=True)
    )
    return table_of(("item", "text", "judgments", "disagreement", "votes", "who"), rows)


def _who_said_what(study: Study, judgments: slice) -> tuple[str, str]:
    """As in "cat (2), dog (1)" and "A, B said cat; C said dog"."""
    camps: defaultdict[int, list[int]] = defaultdict(list)
    labels, annotators = study.label[judgments].tolist(), study.annotator[judgments].tolist()
    for label, annotator in zip(labels, annotators, strict=True):
        camps[label].append(annotator)
    ranked = [(study.labels[k], camps[k]) for k in sorted(camps, key=lambda k: (-len(camps[k]), k))]
    counts = ", ".join(f"{label} ({len(camp)})" for label, camp in ranked)
    if study.anonymous:
        return counts, ""
    named = (f"{', '.join(study.annotators[j] for j in camp)} said {k}" for k, camp in ranked)
    return counts, "; ".join(named)
