"""From a study and some candidates to the filter's probabilities, and how good they are."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from howsure.curation import classifier
from howsure.curation.candidates import GROUP_NAMES, Items
from howsure.curation.embeddings import vectors_for
from howsure.curation.features import Embeddings, Features, Grams
from howsure.data import limits
from howsure.data.cells import fold, quoted
from howsure.data.column import Column
from howsure.data.results import Estimate
from howsure.errors import InputError
from howsure.labels.analysis import Analysis
from howsure.labels.expected_shares import expected_shares
from howsure.records import record
from howsure.stats.arrays import Bools, Floats, Ints, n_distinct
from howsure.stats.intervals import wilson
from howsure.stats.special import t_quantile

FEWEST_ITEMS, FEWEST_GROUPS = 20, 10
MOST_LABELS, MOST_TEXTS = 50, 500_000


@record
class Corpus:
    """The items with a label to learn from, then those to be scored that are not among them."""

    features: Features
    fields: tuple[str, ...]  # none with embeddings
    labels: tuple[str, ...]
    learnt: tuple[str, ...]
    target: Floats  # (learnt, labels)
    group: Ints  # (learnt,) those that must stay on one side of a split
    group_column: str | None
    row: Ints  # of each item to be scored

    def fitted(self, seed: int, among: Bools | None = None) -> classifier.Fitted:
        """`among` (learnt,) keeps it to some of the labels."""
        rows = np.arange(len(self.learnt)) if among is None else np.flatnonzero(among)
        target = self.target * np.isin(np.arange(len(self.target)), rows)[:, None]
        return classifier.fit(self.features, target, classifier.parts(self.group, rows, seed))


@record
class Score:
    accuracy: Estimate
    baseline: float  # of always giving the commonest label
    commonest: str
    beats_baseline: bool


def corpus_of(
    analysis: Analysis, scored: Items, embeddings: Any, group_column: str | None
) -> Corpus:
    own, (labels, target) = Items.of(analysis.study), _targets(analysis)
    known = target.any(axis=1)
    fields = own.text_fields()
    if embeddings is None and not fields:
        raise InputError(
            "The labelled items have no texts to learn from. Add a table of items with their "
            "texts, name the column with --text-column, or give --embeddings."
        )
    mine = [own.column(name) for name in fields]
    if embeddings is None:
        theirs = [scored.column(name) for name in _matching(fields, scored)]
        known &= np.array([any(cells) for cells in zip(*mine, strict=True)])
    rows = np.flatnonzero(known).tolist()
    learnt = tuple(own.ids[i] for i in rows)
    limits.check(
        len(learnt) + len(scored.ids), MOST_TEXTS, "texts", "The study", "Train on a sample."
    )
    group_column = group_field(own, group_column)
    group = _kept_together(own, rows, group_column)
    if len(learnt) < FEWEST_ITEMS or group.max(initial=0) + 1 < FEWEST_GROUPS:
        raise InputError(
            f"Training takes {FEWEST_ITEMS} labelled texts in {FEWEST_GROUPS} groups or more, and "
            f"there are {len(learnt):,} in {n_distinct(group):,}. Label more, or give "
            "--group-column none."
        )

    # An id alone does not make two items one: each file may count from 1.
    place = {(item, own.texts.get(item, "")): n for n, item in enumerate(learnt)}
    row = np.array(
        [place.get((i, scored.texts.get(i) or own.texts.get(i, "")), -1) for i in scored.ids],
        np.intp,
    )
    new = np.flatnonzero(row < 0)
    row[new] = len(learnt) + np.arange(len(new))
    features: Features
    if embeddings is None:
        features = Grams(
            [[own[i] for i in rows] for own in mine], [[own[i] for i in new] for own in theirs]
        )
    else:
        features = Embeddings(
            vectors_for(embeddings, analysis.study.items, learnt, scored.ids, new), len(learnt)
        )
    return Corpus(
        features=features,
        fields=tuple(fields) if embeddings is None else (),
        labels=labels,
        learnt=learnt,
        target=target[known],
        group=group,
        group_column=group_column,
        row=row,
    )


def score(corpus: Corpus, fitted: classifier.Fitted, among: Bools | None = None) -> Score:
    """Each item by the fit that did not see it, against its likeliest label."""
    rows = np.arange(len(corpus.learnt)) if among is None else np.flatnonzero(among)
    truth, group = corpus.target[rows].argmax(axis=1), corpus.group[rows]
    right, commonest = (
        fitted.held_out()[:, rows].argmax(axis=0) == truth,
        np.bincount(truth).argmax(),
    )

    def variance(values: Floats) -> float:
        """Of their mean, where a group's items go together."""
        sums = np.bincount(group, values - values.mean())
        return float(sums @ sums / len(values) ** 2 * groups / max(groups - 1, 1))

    groups, share, lead = n_distinct(group), right.mean(), right * 1.0 - (truth == commonest)
    worth = min(len(rows), share * (1 - share) / variance(right * 1.0)) if 0 < share < 1 else groups
    low, high = wilson(np.array(share), np.array(worth))
    beats = lead.mean() > float(t_quantile(0.975, max(groups - 1, 1))) * np.sqrt(variance(lead))
    accuracy = Estimate(float(share), float(low), float(high))
    return Score(
        accuracy, float(np.mean(truth == commonest)), corpus.labels[commonest], bool(beats)
    )


def group_field(items: Items, given: str | None) -> str | None:
    """A question or a prompt groups the items only if it is not all that they are."""
    if given == "none":
        return None
    if given is not None:
        return items.named([given])
    shown = items.text_fields()
    if named := items.named(n for n in GROUP_NAMES if [n] != [fold(own) for own in shown]):
        return named
    # A context that several responses share would give their labels away.
    sizes = {name: len({*items.column(name)}) for name in shown if shown[1:]}
    shared = (name for name in sizes if FEWEST_GROUPS <= sizes[name] <= len(items.ids) / 1.5)
    return next(shared, None)


def _targets(analysis: Analysis) -> tuple[tuple[str, ...], Floats]:
    """The labels in use, and (items and unlabelled ones, labels) what is known of each item."""
    study = analysis.study
    if study.choices or not analysis.fit.parts:
        raise InputError(
            "The filter learns one label an item, out of a few. Choose another question, or round "
            "the ratings."
        )
    labels = tuple(dict.fromkeys([*study.labels, *study.decided.values()]))
    target = np.zeros((study.n_items + len(study.unlabelled), len(labels)))
    p = (
        np.array([own[0] for own in expected_shares(study).values()])
        if study.subjective
        else analysis.fit.p
    )
    # With one vote an item there is nothing to weigh it against, so it is taken as it is.
    target[: study.n_items, : study.n_labels] = (
        study.votes if study.n_judgments == study.n_items else p
    ).T
    for row, item in (
        enumerate((*study.items, *study.unlabelled)) if study.decided or study.gold else ()
    ):
        if given := study.decided.get(item, study.gold.get(item)):
            target[row] = np.array(labels) == given
    used = np.bincount(target.argmax(axis=1)[target.any(axis=1)], minlength=len(labels)) > 0
    if used.sum() < 2:
        raise InputError("Every item has the same label, so there is nothing to learn. Label more.")
    limits.check(int(used.sum()), MOST_LABELS, "labels", "The question", "Merge some of them.")
    target = target[:, used]
    return tuple(np.array(labels)[used].tolist()), target / target.sum(axis=1, keepdims=True).clip(
        1e-12
    )


def _matching(fields: Sequence[str], scored: Items) -> list[str]:
    """The candidates' columns for the study's. A lone text may be called anything."""
    found, shown = [scored.named([name]) for name in fields], scored.text_fields()
    if all(found):
        return list(filter(None, found))
    if len(fields) == len(shown) == 1:
        return shown
    raise InputError(
        f"The labelled items have the texts {quoted(fields)}, and the candidates "
        f"{quoted(shown) or 'none'}. Give their columns the same names."
    )


def _kept_together(items: Items, rows: list[int], group_column: str | None) -> Ints:
    """A group's items, and any others with the same text."""
    groups, first = items.column(group_column), dict[str, str]()
    own = (
        (fold(items.texts.get(items.ids[i], "")) or f"\0{i}", groups[i] or f"\0{i}") for i in rows
    )
    return Column.of(first.setdefault(text, group) for text, group in own).codes.astype(np.intp)
