"""One item or one annotator in full, on request."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from howsure.data.results import Result, Table
from howsure.data.study import NO_GOLD, Study
from howsure.errors import InputError
from howsure.labels.analysis import Analysis
from howsure.labels.items import item_status, stated_p
from howsure.stats.arrays import Bools, Ints, regroup
from howsure.wording import count, probability, sentences

_WEIGHTS = (
    "A vote's weight is roughly how far it moved the odds of the label that it chose: 0.7 "
    "doubles them, 0 leaves them as they were, and a negative weight counts against that label."
)
_CONFUSIONS = (
    "For items of each likely true label, what this annotator answered. The true labels are the "
    "model's estimates, so an item can count partly toward several."
)
_MOST_MISSES = 50
_LEAST_CELL = 0.005  # judgments: fewer would show as none


@dataclass(frozen=True)
class ItemDetail(Result):
    item: str
    text: str
    fields: dict[str, str]
    reading: str
    probabilities: Table
    votes: Table  # the heaviest first
    weights: str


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
    judged = i < study.n_items
    theirs = np.arange(*np.searchsorted(study.item, [i, i + 1]))
    theirs = theirs[np.argsort(-fit.weight[theirs].round(9), kind="stable")]
    who, labels = study.annotator[theirs], [study.labels[k] for k in study.label[theirs]]
    verdicts = analysis.annotators["verdict"]
    probabilities = {
        "label": study.labels if judged else (),
        "p": stated_p(study, fit.p)[:, i] if judged else (),
        "votes": study.votes[:, i] if judged else (),
    }
    votes: dict[str, Any] = {
        "annotator": [None if study.anonymous else study.annotators[j] for j in who],
        "label": labels,
        "weight": fit.weight[theirs],
        "agrees": [label == row["label"] for label in labels],
        "verdict": [None if study.anonymous else verdicts[j] for j in who],
    }
    reading = _item_reading(row, study.n_labels)
    fields = {name: own[item] for name, own in study.fields.items() if own.get(item, item) != item}
    return ItemDetail(
        item, row["text"], fields, reading, Table.of(probabilities), Table.of(votes), _WEIGHTS
    )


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
    theirs = study.annotator == j
    item, vote, k = study.item[theirs], study.label[theirs], study.n_labels
    counts = regroup(analysis.fit.p, item, vote, k)
    known = analysis.fit.skills is not None
    truth, answer = np.nonzero((counts >= _LEAST_CELL) & known)
    confusions = {
        "truth": [study.labels[t] for t in truth],
        "vote": [study.labels[v] for v in answer],
        "judgments": counts[truth, answer],
        "share": counts[truth, answer] / counts.sum(axis=1)[truth],
    }
    return AnnotatorDetail(
        annotator=annotator,
        reading=sentences(row["reason"], row["confusion"]),
        confusions=Table.of(confusions),
        usage=_usage(study, j),
        misses=_misses(analysis, item, vote),
        note=_CONFUSIONS if known else analysis.summary.warm_up.explanation,
    )


def _misses(analysis: Analysis, item: Ints, vote: Ints) -> Table:
    """Of one annotator's judgments."""
    fit = analysis.fit
    is_miss = fit.p[vote, item] < fit.confidence[item] - 1e-9  # a tie is no miss
    missed = np.flatnonzero(is_miss & (np.array(analysis.items["status"])[item] != "decided"))
    missed = missed[np.argsort(-fit.confidence[item[missed]].round(9), kind="stable")][
        :_MOST_MISSES
    ]
    rows = analysis.items.take(item[missed].tolist())
    table = Table({name: rows[name] for name in ("item", "text", "label", "p")})
    table["vote"] = [analysis.study.labels[k] for k in vote[missed]]
    return table


def _usage(study: Study, j: int) -> Table:
    """How often this annotator gave each label, beside the others on the same items."""
    theirs = study.annotator == j
    item, vote = study.item[theirs], study.label[theirs]
    given = np.bincount(vote, minlength=study.n_labels)
    peers = study.per_item[item] - 1
    others = (study.votes[:, item] - (np.arange(study.n_labels)[:, None] == vote)) / peers.clip(1)
    return Table.of(
        {
            "label": study.labels,
            "judgments": given,
            "share": given / len(vote),
            "crowd_share": others.sum(axis=1) / (np.count_nonzero(peers) or np.nan),
        }
    )


def _item_reading(row: dict[str, Any], n_labels: int) -> str:
    if row["status"] == "unlabelled":
        return "Nobody has judged this item yet."
    if row["status"] == "decided":
        return f"You decided on “{row['label']}”. The probabilities below go by the votes."
    if row["status"] == "gold":
        return f"“{row['label']}” is the gold label that you gave, so the votes do not decide it."
    if n_labels == 1:
        return "The study has no other label, so nothing shows how likely this one is to be right."
    return sentences(
        f"From {count(row['judgments'], 'judgment')}, the probability of “{row['label']}” is "
        f"{probability(row['p'])}.",
        "The votes are tied." if row["tie"] else None,
        f"More chose “{row['majority']}”, but the evidence as a whole outweighs their votes."
        if row["differs_from_majority"]
        else None,
        "Another model would give another label." if row["changes_with_model"] else None,
        "The ablest annotators and the others part here, so the guideline may be unclear."
        if row["codebook_flag"]
        else None,
    )


def _position(names: list[str], name: str, kind: str) -> int:
    try:
        return names.index(name)
    except ValueError:
        raise InputError(f'There is no {kind} "{name}". Give a name from the results.') from None
