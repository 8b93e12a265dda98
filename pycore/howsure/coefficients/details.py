"""Why one question's agreement is what it is."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from howsure import progress
from howsure.coefficients import annotators, confusions
from howsure.coefficients.kappas import disagreement
from howsure.coefficients.krippendorff import alpha_at, level_of, metric_of
from howsure.coefficients.label_bins import LabelBins
from howsure.coefficients.sections import Section, table_of
from howsure.data.results import Result, Table
from howsure.data.study import Study
from howsure.data.tally import Tally
from howsure.wording import count, sentences

MAX_DISAGREEMENTS = 500


def disagreements(study: Study, limit: int | None = None) -> Table:
    """The most divided first. `disagreement` is the mean distance between two of the judgments."""
    votes = study.tally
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


@dataclass(frozen=True)
class Detail(Result):
    labels: Section
    coincidences: Section
    merges: Section
    pairs: Section
    without: Section
    disagreements: Section


def detail(study: Study) -> Detail:
    progress.report("Comparing labels", 0)
    votes = study.tally
    alpha = alpha_at(level_of(study), study, votes).value
    bins = LabelBins.of(study, votes)
    observed = confusions.coincidence_matrix(bins.votes)
    return Detail(
        labels=confusions.per_label(study, votes, bins),
        coincidences=confusions.choice_coincidences(study)
        if study.choices
        else confusions.coincidences(bins, observed),
        merges=confusions.merges(study, votes, bins, observed, alpha),
        pairs=annotators.pairs(study),
        without=annotators.without(study, votes, alpha),
        disagreements=_disagreements(study, votes),
    )


def _disagreements(study: Study, votes: Tally) -> Section:
    divided = int(np.count_nonzero(votes.cells_per_group > 1))
    note = sentences(
        f"Annotators differ on {count(divided, 'item')}.",
        "The most divided come first." if divided > 1 else None,
        f"The first {MAX_DISAGREEMENTS} are listed here, and the exported file has them all."
        if divided > MAX_DISAGREEMENTS
        else None,
    )
    return Section("Disagreements to discuss", note, disagreements(study, MAX_DISAGREEMENTS))
