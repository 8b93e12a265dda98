"""Which labels annotators agree on."""

import numpy as np

from howsure.arrays import Bools
from howsure.coefficients.krippendorff import yes_no_alpha
from howsure.coefficients.sections import Section, table_of
from howsure.coefficients.shown import Shown
from howsure.coefficients.tally import Tally
from howsure.study import Study
from howsure.wording import sentences


def choice_members(study: Study) -> dict[str, Bools]:
    """For each choice, (labels,): the answers that hold it."""
    answers = study.choices or ()
    choices = sorted(frozenset().union(*answers))
    return {choice: np.array([choice in answer for answer in answers]) for choice in choices}


def per_label(study: Study, votes: Tally, shown: Shown) -> Section:
    note = (
        "Agreement is how often a second annotator also chose the label. Unanimity is the share of "
        "items on which all chose it, among those on which anyone did. Alpha is for the label "
        "against all others. Each is empty if the label was never compared."
    )
    members = choice_members(study)
    if not members:
        votes, note = shown.votes, sentences(note, shown.note)
        members = dict(zip(shown.names, np.eye(len(shown.names), dtype=np.bool_), strict=True))
    columns = ("label", "judgments", "share", "agreement", "unanimous_items", "unanimity")
    rows = ((name, *_label_figures(votes, mask)) for name, mask in members.items())
    table = table_of((*columns, "alpha", "alpha_low", "alpha_high"), rows)
    return Section("Agreement on each label", note, table)


def _label_figures(votes: Tally, members: Bools) -> tuple[float | None, ...]:
    chose = votes.among(members)
    judgments = int(chose.sum())
    items = np.flatnonzero((chose > 0) & votes.compared)
    yes, size = chose[items], votes.size[items]
    unanimous = int(np.count_nonzero(yes == size))
    agreement = float((yes * (yes - 1) / (size - 1)).sum() / yes.sum()) if len(items) else None
    unanimity = unanimous / len(items) if len(items) else None
    alpha = yes_no_alpha(chose, votes.size)
    share = judgments / float(votes.size.sum())
    return judgments, share, agreement, unanimous, unanimity, alpha.value, alpha.low, alpha.high
