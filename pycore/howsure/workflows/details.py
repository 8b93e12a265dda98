"""One item or one annotator in full, on request."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from howsure.data.results import Result, Table
from howsure.data.scales import is_fine, is_ordered, values_of
from howsure.data.study import NO_GOLD, Study
from howsure.errors import InputError
from howsure.labels.analysis import Analysis
from howsure.labels.items import item_status
from howsure.labels.models import Fit
from howsure.labels.models.fit import UNCOUNTED
from howsure.ratings.findings import score_reading
from howsure.stats.arrays import Bools, Floats, Ints, regroup, total
from howsure.wording import between, count, percent, probability, sentences

_BREAKDOWN = (
    "Each label starts from how common it is in the study. Each vote then adds to its probability "
    "or takes from it, by what that annotator's answers have been worth. The columns add up."
)
_MOST_COMPARED = 4  # labels side by side
_CONFUSIONS = (
    "For items of each likely true label, what this annotator answered. The true labels are the "
    "model's estimates, so an item can count partly toward several. Even a flawless annotator "
    "then shows some misses, most of all on a rare label."
)
_MOST_MISSES = 50
_LEAST_CELL = 0.005  # judgments: fewer would show as none


@dataclass(frozen=True)
class ItemDetail(Result):
    item: str
    text: str
    fields: dict[str, str]
    reading: str
    probabilities: Table  # the likeliest first; `start`, `from_votes` and `from_gold` add up to `p`
    votes: Table  # the heaviest first; `effects` has an entry for each of the likeliest labels
    breakdown: str


@dataclass(frozen=True)
class AnnotatorDetail(Result):
    annotator: str
    reading: str
    confusions: Table  # a row for each true label and answer that occur together
    usage: Table
    misses: Table  # items where they gave another label, the surest first
    note: str


def item(analysis: Analysis, item: str | int) -> ItemDetail:
    """One item's fields, the probability of each label, and who said what.

    Args:
        analysis: What `analyze` returned.
        item: Its id.
    """
    item = str(item)
    study, fit = analysis.study, analysis.fit
    i = _position(analysis.items["item"], item, "item")
    row = next(analysis.items.take([i]).rows())
    theirs = np.arange(*np.searchsorted(study.item, [i, i + 1]))
    probabilities, effects = _breakdown(study, fit, theirs)
    order = np.argsort(-np.abs(effects[:1]).sum(axis=0).round(9), kind="stable")
    theirs, effects = theirs[order], effects[:_MOST_COMPARED, order]
    who, labels = study.annotator[theirs], [study.labels[k] for k in study.label[theirs]]
    verdicts = analysis.annotators["verdict"]
    votes: dict[str, Any] = {
        "annotator": [None if study.anonymous else study.annotators[j] for j in who],
        "label": labels,
        "effects": effects.T.round(10),
        "counted": fit.place[theirs] != UNCOUNTED,
        "agrees": [label == row["label"] for label in labels],
        "verdict": [None if study.anonymous else verdicts[j] for j in who],
    }
    reading = _item_reading(
        row, study, is_toss_up=any(part.tie[i : i + 1].any() for part in fit.parts)
    )
    if row.get("score_low") is not None:
        reading = sentences(score_reading(study, row), reading if fit.parts else None)
    if study.subjective:
        probabilities = probabilities.take(())
        reading = (
            _share_reading(row)
            if row.get("share") is not None
            else score_reading(study, row)
            if row.get("score_low") is not None
            else ""
        )
    fields = {name: own[item] for name, own in study.fields.items() if item in own}
    if " " not in item or len(fields) < 2:  # one of several texts may serve as the id
        fields = {name: value for name, value in fields.items() if value != item}
    return ItemDetail(
        item,
        row["text"],
        fields,
        reading,
        probabilities,
        Table.of(votes),
        _BREAKDOWN * bool(fit.parts),
    )


def _breakdown(study: Study, fit: Fit, theirs: Ints) -> tuple[Table, Floats]:
    """Of one item's judgments: each label or choice, and (labels, judgments) each vote's effect."""
    names = study.choice_names or study.labels if fit.parts else ()
    figures, effects = np.zeros((3, len(names))), np.zeros((len(names), len(theirs)))
    counted = fit.place[theirs] != UNCOUNTED
    for n, (part, own) in enumerate(zip(study.parts(), fit.parts, strict=False)):
        rows, kept = (slice(n, n + 1), slice(1, 2)) if study.choices else (slice(None),) * 2
        for i in study.item[theirs[:1]]:
            effects[rows, counted] = own.model.effects(fit.place[theirs[counted]])[kept]
            given = np.bincount(part.label[theirs], minlength=part.n_labels)
            figures[:, rows] = own.p[kept, i], given[kept], own.model.shares[kept]
    order = np.argsort(-figures[0].round(9), kind="stable")[: len(names) if len(theirs) else 0]
    (p, given, start), effects = figures[:, order], effects[order]
    columns = {
        "label": [names[k] for k in order],
        "p": p if study.n_labels > 1 else [None] * len(p),
        "votes": given.astype(np.intp),
        "start": start,
        "from_votes": effects.sum(axis=1),
        "from_gold": (p - start - effects.sum(axis=1)).round(12) + 0.0,
    }
    return Table.of(columns), effects


def disputed(analysis: Analysis) -> list[str]:
    """The items whose votes differ, the least sure first."""
    return _least_sure(analysis, analysis.study.most_votes < analysis.study.per_item)


def unsettled(analysis: Analysis) -> list[str]:
    """The items that the votes alone do not settle, the least sure first."""
    undecided = replace(analysis.study, decisions={})
    return _least_sure(
        analysis, item_status(undecided, analysis.fit, *analysis.summary.rules) != "settled"
    )


def _least_sure(analysis: Analysis, among: Bools) -> list[str]:
    rows = np.flatnonzero(among & (analysis.study.gold_label == NO_GOLD))
    order = np.argsort(analysis.fit.confidence[rows].round(9), kind="stable")
    return [analysis.study.items[row] for row in rows[order]]


def annotator(analysis: Analysis, annotator: str | int) -> AnnotatorDetail:
    """What one annotator confuses, how they use the labels, and their clearest misses.

    Args:
        analysis: What `analyze` returned.
        annotator: Their name or id.
    """
    annotator = str(annotator)
    study = analysis.study
    j = _position(list(study.annotators), annotator, "annotator")
    row = next(analysis.annotators.take([j]).rows())
    theirs, known = np.flatnonzero(study.annotator == j), analysis.summary.warm_up.ready
    if analysis.fit.outdated is not None:  # as the figures do, go by how they work now
        theirs = theirs[~analysis.fit.outdated[theirs]]
    is_judged = not (study.subjective or analysis.fits.group_labels)  # by the whole crowd's labels
    confusions: dict[str, list[Any]] = {"truth": [], "vote": [], "judgments": [], "share": []}
    for part, own in (
        zip(study.parts(), analysis.fit.parts, strict=False) if known and is_judged else ()
    ):
        counts = regroup(own.p, part.item[theirs], part.label[theirs], part.n_labels)
        for truth, vote in zip(*np.nonzero(counts >= _LEAST_CELL), strict=True):
            if truth or not study.choices:  # of choices, only the items that have each
                cell = float(counts[truth, vote])
                cells = part.labels[truth], part.labels[vote], cell, cell / counts[truth].sum()
                for column, value in zip(confusions.values(), cells, strict=True):
                    column.append(value)
    return AnnotatorDetail(
        annotator=annotator,
        reading=sentences(
            row["change"],
            "All that follows is of the time since." if row["change"] else None,
            row["reason"],
            row["confusion"],
        ),
        confusions=Table.of(confusions),
        usage=_usage(study, theirs).take(
            () if is_fine(study) else range(len(study.choice_names or study.labels))
        ),
        misses=_misses(analysis, theirs if is_judged else theirs[:0]),
        note=_CONFUSIONS * bool(confusions["truth"])
        if known
        else analysis.summary.warm_up.explanation,
    )


def _misses(analysis: Analysis, theirs: Ints) -> Table:
    """Of one annotator's judgments."""
    fit, item, vote = analysis.fit, analysis.study.item[theirs], analysis.study.label[theirs]
    is_miss, how_far = (
        fit.right[theirs] < fit.confidence[item] - 1e-9,
        fit.confidence[item],
    )  # a tie is none
    if (scores := analysis.fits.scores) and is_ordered(analysis.study):
        rating, (score, low, high) = values_of(analysis.study)[vote], scores.score[:, item]
        is_miss, how_far = (rating < low) | (rating > high), np.abs(rating - score)
        is_miss &= vote != fit.label[item]
    missed = np.flatnonzero(is_miss & (np.array(analysis.items["status"])[item] != "decided"))
    missed = missed[np.argsort(-how_far[missed].round(9), kind="stable")][:_MOST_MISSES]
    rows = analysis.items.take(item[missed].tolist())
    table = Table({name: rows[name] for name in ("item", "text", "label", "p")})
    table["vote"] = [analysis.study.labels[k] for k in vote[missed]]
    return table


def _usage(study: Study, theirs: Ints) -> Table:
    """How often one annotator gave each label or choice, beside the others on the same items."""
    peers = np.zeros(study.n_items)
    peers[study.item[theirs]] = study.per_item[study.item[theirs]] - 1
    weight = (peers > 0)[study.item] / peers[study.item].clip(1)
    weight[theirs] = 0
    figures = [
        [total(label, x, part.n_labels)[bool(study.choices) :] for label, x in each]
        for part in study.parts()
        for each in [((part.label[theirs], np.ones(len(theirs))), (part.label, weight))]
    ]
    given, others = np.hstack(figures)
    return Table.of(
        {
            "label": study.choice_names or study.labels,
            "judgments": given.astype(np.intp),
            "share": given / len(theirs),
            "crowd_share": others / (np.count_nonzero(peers) or np.nan),
        }
    )


def _item_reading(row: dict[str, Any], study: Study, is_toss_up: bool) -> str:
    if row["status"] == "unlabelled":
        return "Nobody has judged this item yet."
    if row["status"] == "decided":
        return f"You decided on “{row['label']}”. The probabilities below go by the votes."
    if row["status"] == "gold":
        return f"“{row['label']}” is the gold label that you gave, so the votes do not decide it."
    if row["p"] is None and study.n_labels > 1:
        return f"Its mean rating is {row['mean']:,.4g}." if "mean" in row else ""
    if study.n_labels == 1:
        return "The study has no other label, so nothing shows how likely this one is to be right."
    others = "other labels" if row["tie"] else f"“{row['majority']}”"
    return sentences(
        f"From {count(row['judgments'], 'judgment')}, the probability of “{row['label']}”"
        f"{', with no other choice,' * bool(study.choices)} is {probability(row['p'])}.",
        "Another label is exactly as likely, so this one is only the first in order."
        if is_toss_up
        else f"The {'whole answers' if study.choices else 'votes'} are tied."
        * (row["tie"] and not row["differs_from_majority"]),
        f"More chose {others}, but the evidence as a whole outweighs their votes."
        if row["differs_from_majority"]
        else None,
        "Another model would give another label." if row["changes_with_model"] else None,
        "Groups of annotators are opposed here."
        if row.get("divides_groups")
        else "The ablest annotators and the others part here, so the guideline may be unclear."
        if row["codebook_flag"]
        else None,
    )


def _share_reading(row: dict[str, Any]) -> str:
    return (
        f"Expect {percent(row['share'])} of such annotators to say “{row['label']}”, or "
        f"{between(row['share_low'], row['share_high'])}."
    )


def _position(names: list[str], name: str, kind: str) -> int:
    try:
        return names.index(name)
    except ValueError:
        raise InputError(f'There is no {kind} "{name}". Give a name from the results.') from None
