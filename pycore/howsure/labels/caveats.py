"""What a reader must know before trusting the figures."""

from collections.abc import Iterator

import numpy as np

from howsure.coefficients.explanations import machines_note
from howsure.coefficients.sampling_bias import sampling_notes
from howsure.data.results import Estimate
from howsure.data.scales import is_ordered
from howsure.data.study import Study
from howsure.labels.models import Fit
from howsure.labels.models.fit import UNCOUNTED
from howsure.labels.models.votes import with_random_gold
from howsure.wording import count

UNDECIDED = (
    "These numbers may be ratings or the names of categories. The labels here take them for "
    "names. Set the level to interval if they are ratings, or to nominal if not."
)


def caveats(study: Study, fit: Fit, alpha: Estimate) -> Iterator[str]:
    if note := machines_note(study):
        yield note
    yield from sampling_notes(study)
    if study.subjective:  # the rest is about being right
        return
    if not fit.warm_up.ready:
        yield fit.warm_up.explanation
    yield from fit.warm_up.caveats
    is_weighed = fit.warm_up.weighs_votes or is_ordered(study)
    if is_weighed and fit.warm_up.beyond_chance and alpha.low is not None and alpha.low <= 0:
        yield (
            "Alpha may be no better than chance, though the ratings rise and fall together. Some "
            "raters are harsher than others, or only a few agree."
            if is_ordered(study)
            else "The annotators as a whole may agree no more than chance, so the labels rest on "
            "the few who do agree. An audit would show whether those are right."
        )
    if copies := int(np.count_nonzero(fit.place == UNCOUNTED)):
        yield (
            f"{count(copies, 'judgment seems', 'judgments seem')} to repeat another annotator's, "
            "and the labels do not count them. Alpha does, so if they are copies it is too high. "
            "Leave them out to measure it. Experts can look so too, where the others err "
            "together: if these people worked alone, say that they are independent."
        )
    if not fit.converged and fit.parts:
        yield (
            "The model was still changing when it was stopped, so its figures are approximate. "
            "See whether another model gives the same labels."
        )
    if fit.model not in ("auto", "majority"):
        yield (
            "This model takes annotators' mistakes for independent, so on real studies it is "
            "usually too sure of its labels. The automatic model allows for that."
        )
    if study.choices:
        yield (
            "An answer can hold several choices here. Each choice was decided on its own, and an "
            "item's probability is that of all of them being right. Accuracy is of whole "
            "answers, and ability of single choices."
        )
    if study.undecided:
        yield UNDECIDED
    if study.audit_blank and not study.audited:
        yield "The audit sheet has no label filled in, so nothing was measured."
    if study.gold and fit.parts and not (study.audited or with_random_gold(study).gold):
        yield (
            "The gold labels are not known to be a random sample, so they neither change nor "
            "measure the other labels. If they were drawn at random, say so, and they will."
        )


def undefined_columns(study: Study, fit: Fit) -> dict[str, str]:
    """By column of the labels and annotators tables, why some or all of its cells are empty."""
    if study.subjective:
        empty = ("p", "difficulty", "discrimination", "ability", "accuracy")
        return dict.fromkeys(empty, "The question has no single truth.")
    if is_ordered(study):
        why = "Ratings are assessed by severity and consistency."
        reasons = dict.fromkeys(("difficulty", "discrimination", "ability", "accuracy"), why)
    elif fit.skills is None:
        columns = ("difficulty", "discrimination", "ability", "accuracy")
        reasons = dict.fromkeys(columns, fit.warm_up.explanation)
    else:
        reasons = {
            "discrimination": "Undefined where an item's annotators are unanimous, tied, fewer "
            "than three or equally able.",
        }
    if study.n_labels == 1:
        reasons["p"] = "Only one label was used, so there is no other to weigh it against."
    if not fit.parts:
        reasons["p"] = "On so fine a scale no exact value is likely. Use the score."
    elif study.decided:
        reasons["p"] = "A decided label has no probability. The p: columns still weigh the votes."
    if study.unlabelled:
        reasons["label"] = "An item that nobody has judged has no label and no figures."
    return reasons
