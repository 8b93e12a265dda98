"""Every coefficient that applies to one question."""

from dataclasses import dataclass, field, replace
from typing import Any, get_args

import numpy as np

from howsure.coefficients import kappas, metrics
from howsure.coefficients.confusions import choice_members
from howsure.coefficients.details import Detail
from howsure.coefficients.explanations import explanations
from howsure.coefficients.groups import Groups
from howsure.coefficients.icc import FORMS, Intraclass, intraclass
from howsure.coefficients.interpretation import NO_OVERLAP, level_name, with_interval
from howsure.coefficients.intervals import Coefficient, proportion
from howsure.coefficients.krippendorff import Alpha, alpha, alpha_at, yes_no_alpha
from howsure.coefficients.sampling_bias import CHECKS, SAMPLING_BIAS
from howsure.data import scales
from howsure.data.results import Result, Table
from howsure.data.study import Level, Study
from howsure.data.tally import Tally

_CONGER = "Cohen's kappa extended to several annotators. Each name must be one person throughout."
_IF_NAMES = "The figure to report if the numbers name categories."
_IF_BIASED = {
    SAMPLING_BIAS: "It counts the judgments that followed up disputes. Report the first round's.",
    CHECKS: "It counts a few items that many judged. Report it without them.",
}
_LINEAR = "A disagreement counts by its distance on the scale."
_QUADRATIC = "A disagreement counts by the square of its distance on the scale."

# For each field, its name and what a reader should know of it.
COEFFICIENTS = {
    "percent_agreement": ("Raw agreement", "How often two judgments of an item are the same."),
    "unanimous": ("Unanimous items", "The share among items with two judgments or more."),
    "alpha_nominal": ("Alpha, nominal", "Only exact matches count."),
    "alpha_ordinal": ("Alpha, ordinal", "Only the order of the values counts."),
    "alpha_interval": ("Alpha, interval", "Differences count, not ratios."),
    "alpha_exact_set": ("Alpha, exact sets", "Only answers with the very same choices match."),
    "cohen_kappa": ("Cohen's kappa", "On the items that both annotators judged."),
    "cohen_kappa_linear": ("Cohen's kappa, linear weights", _LINEAR),
    "cohen_kappa_quadratic": ("Cohen's kappa, quadratic weights", _QUADRATIC),
    "conger_kappa": ("Conger's kappa", _CONGER),
    "conger_kappa_linear": ("Conger's kappa, linear weights", _LINEAR),
    "conger_kappa_quadratic": ("Conger's kappa, quadratic weights", _QUADRATIC),
    "fleiss_kappa": ("Fleiss' kappa", "Gwet's variant, which allows unequal numbers of judgments."),
    "gwet_ac1": ("Gwet's AC1", "Stays high if one label dominates; 0.667 and 0.800 do not apply."),
    "gwet_ac2": ("Gwet's AC2, quadratic weights", _QUADRATIC),
    "brennan_prediger": ("Brennan–Prediger", "Assumes that chance picks all labels equally often."),
}


@dataclass(frozen=True, kw_only=True)
class QuestionAgreement(Result):
    """A coefficient is None where it does not suit the question's scale or design."""

    question: str | None
    group: str | None = None
    items: int
    annotators: int | None  # None where the file does not say who judged
    judgments: int
    compared_items: int  # those with two judgments or more
    unanimous_items: int
    label_counts: dict[str, int]
    alpha: Alpha
    notes: tuple[str, ...]
    percent_agreement: Coefficient
    unanimous: Coefficient
    cohen_kappa: Coefficient
    fleiss_kappa: Coefficient
    gwet_ac1: Coefficient
    brennan_prediger: Coefficient
    cohen_kappa_linear: Coefficient | None = None
    cohen_kappa_quadratic: Coefficient | None = None
    conger_kappa: Coefficient | None = None
    conger_kappa_linear: Coefficient | None = None
    conger_kappa_quadratic: Coefficient | None = None
    gwet_ac2: Coefficient | None = None
    alpha_nominal: Coefficient | None = None  # the levels below the question's own
    alpha_ordinal: Coefficient | None = None
    alpha_interval: Coefficient | None = None
    alpha_exact_set: Coefficient | None = None
    alpha_per_label: dict[str, Coefficient] | None = None  # where an answer holds several choices
    icc: dict[str, Coefficient] | None = None  # for ratings: the six intraclass correlations
    icc_form: str | None = None  # the one that fits the design, for an item's mean rating
    coefficients: Table  # all of the above by name, for display
    groups: tuple["QuestionAgreement", ...] = ()
    annotator_groups: Groups | None = None
    detail: Detail | None = None
    study: Study = field(repr=False)


def summarise(study: Study) -> QuestionAgreement:
    votes = study.tally
    compared = int(np.count_nonzero(votes.compared))
    unanimous = int(np.count_nonzero(votes.unanimous))
    main = alpha(study)
    on_offer = replace(votes, n_labels=votes.n_labels + len(study.unused_labels))
    others: dict[str, Any] = {
        "percent_agreement": kappas.percent_agreement(votes),
        "unanimous": proportion(unanimous, compared) if compared else _undefined(NO_OVERLAP),
        "fleiss_kappa": kappas.fleiss_kappa(votes),
        "gwet_ac1": kappas.gwet_ac(on_offer),
        "brennan_prediger": kappas.brennan_prediger(on_offer),
        **_other_alphas(study, votes),
        **_cohen_family(study),
    }
    notes = explanations(study, votes, main, others["percent_agreement"])
    if scales.is_ordered(study):
        others["gwet_ac2"] = _gwet_ac2(study)
        found = intraclass(study)
        others |= {"icc": found.forms, "icc_form": f"ICC({found.fitting},k)"}
        notes = (_fitting(found), *notes) if found.single.value is not None else notes
    return QuestionAgreement(
        question=study.question,
        items=study.n_items,
        annotators=None if study.anonymous else study.n_annotators,
        judgments=study.n_judgments,
        compared_items=compared,
        unanimous_items=unanimous,
        label_counts=study.label_counts,
        alpha=main,
        notes=notes,
        coefficients=_table(main, others, notes),
        study=study,
        **others,
    )


def _gwet_ac2(study: Study) -> Coefficient:
    counts = list(study.label_counts.values())
    # Values that came up just once show that others never did (Good 1953).
    if scales.is_fine(study) and all(counts) and counts.count(1) > 2:
        return _undefined("It depends on the values on offer. List them all as the labels' order.")
    return kappas.gwet_ac(study.tally, metrics.squared(scales.positions(study)))


def _other_alphas(study: Study, votes: Tally) -> dict[str, Any]:
    if study.choices is None:
        levels = get_args(Level)
        lower = levels[1:3] if study.undecided else levels[: levels.index(study.level)]
        return {f"alpha_{level}": alpha_at(level, study, votes) for level in lower}
    return {
        "alpha_exact_set": alpha_at("nominal", study, votes),
        "alpha_per_label": {
            choice: yes_no_alpha(votes.among(members), votes.size)
            for choice, members in choice_members(study).items()
        },
    }


def _cohen_family(study: Study) -> dict[str, Coefficient]:
    if study.anonymous:
        return {"cohen_kappa": _undefined("It needs to know who gave each judgment.")}
    shared = study.per_item[study.item] > 1
    if not shared.any():
        return {"cohen_kappa": _undefined(NO_OVERLAP)}
    paired = study if shared.all() else study.keep(shared)
    weightings = kappas.weightings(study).items()
    if paired.n_annotators == 2:
        table = Tally.of(paired.label[::2], paired.label[1::2], study.n_labels, study.n_labels)
        return {
            f"cohen_kappa{end}": kappas.cohen_kappa(table, metric) for end, metric in weightings
        }
    several = _undefined("It is for two annotators. See Conger's kappa, or the table of pairs.")
    return {"cohen_kappa": several} | {
        f"conger_kappa{end}": kappas.conger_kappa(paired, metric) for end, metric in weightings
    }


def _table(main: Alpha, others: dict[str, Any], notes: tuple[str, ...]) -> Table:
    use = "The figure to report." if main.as_rating is None else _IF_NAMES
    use = next((_IF_BIASED[own] for own in notes if own in _IF_BIASED), use)
    rows = [(f"Alpha, {level_name(main.level)}", main, use)]
    rows += [
        (name, others[key], note) for key, (name, note) in COEFFICIENTS.items() if key in others
    ]
    for form, found in others.get("icc", {}).items():
        fits = " This form fits the design." * (form[:-2] == others["icc_form"][:-2])
        rows.append((form, found, FORMS[form] + fits))
    for choice, found in others.get("alpha_per_label", {}).items():
        rows.append((f'Alpha for "{choice}"', found, "Whether this choice was made or not."))
    return Table(
        coefficient=[name for name, _, _ in rows],
        value=[found.value for _, found, _ in rows],
        low=[found.low for _, found, _ in rows],
        high=[found.high for _, found, _ in rows],
        note=[found.reason or note for _, found, note in rows],
    )


def _fitting(icc: Intraclass) -> str:
    design = (
        "Most raters rated most of the shared items"
        if icc.fitting == 2
        else "Raters differ from item to item"
    )
    return (
        f"{design}, so the intraclass correlation to report is ICC({icc.fitting},k), "
        f"{with_interval(icc.mean)}, for an item's mean of {icc.k:.2g} ratings, or "
        f"ICC({icc.fitting},1), {with_interval(icc.single)}, for a single one."
    )


def _undefined(reason: str) -> Coefficient:
    return Coefficient(None, reason=reason)
