"""Why one question's agreement is what it is."""

from dataclasses import dataclass

import numpy as np

from howsure import progress
from howsure.coefficients import annotators, confusions, labels
from howsure.coefficients.disputes import disagreements
from howsure.coefficients.krippendorff import alpha_at, level_of
from howsure.coefficients.sections import Section
from howsure.coefficients.shown import Shown
from howsure.coefficients.tally import Tally
from howsure.results import Result
from howsure.study import Study
from howsure.wording import count, sentences

MAX_DISAGREEMENTS = 500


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
    votes = Tally.by_item(study)
    alpha = alpha_at(level_of(study), study, votes).value
    shown = Shown.of(study, votes)
    observed = confusions.coincidence_matrix(shown.votes)
    return Detail(
        labels=labels.per_label(study, votes, shown),
        coincidences=confusions.coincidences(shown, observed),
        merges=confusions.merges(study, votes, shown, observed, alpha),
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
