"""Everything that is known about one question: the result that the fronts and exports share."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from howsure.annotators.timeline import Timeline
from howsure.coefficients import Alpha
from howsure.coefficients.groups import Groups
from howsure.data.results import Result, Table
from howsure.data.scales import Kind
from howsure.data.study import Study
from howsure.labels.audit import AuditReport
from howsure.labels.codebook.review import Codebook
from howsure.labels.expected_shares import expected_shares
from howsure.labels.fits import Fits
from howsure.labels.items import Rules, stated_p
from howsure.labels.models import Fit, WarmUp
from howsure.readers import Receipt
from howsure.stats.arrays import Counts, Floats
from howsure.wording import sentences


@dataclass(frozen=True)
class Summary(Result):
    """What summary.json holds."""

    question: str | None
    items: int  # with a judgment
    annotators: int | None  # None where the file has no identities
    judgments: int
    label_counts: dict[str, int]
    alpha: Alpha
    model: str  # the one that gave the labels: "majority" where the study supports no other
    receipt: Receipt
    kind: Kind
    machines: int  # of the `annotators`, those that are models
    version: str
    seed: int
    threshold: float
    settle_after: int
    escalate_after: int | None
    converged: bool
    status: dict[str, int]
    expected_wrong: float  # among the settled labels
    expected_wrong_low: int
    expected_wrong_high: int
    by_label: Table  # the expected errors and recall of each label
    warm_up: WarmUp
    caveats: tuple[str, ...]
    undefined: dict[str, str]  # by column, why cells are empty
    audit: AuditReport | None

    @property
    def rules(self) -> Rules:
        return self.threshold, self.settle_after, self.escalate_after


@dataclass(frozen=True)
class Overview(Result):
    headline: str
    expected_wrong: str
    weakest_label: str
    blind_spot: str
    caveats: tuple[str, ...]
    status: Table
    balance: Table
    confidence: Table  # a histogram of the labels' probabilities
    steps: Table
    scores: Table = field(default_factory=Table)  # a histogram, for ratings


@dataclass(frozen=True)
class Leads(Result):
    """The sentences that open each view."""

    labels: str
    annotators: str
    copies: str
    changes: str
    personnel: str
    codebook: str


@dataclass(frozen=True, eq=False)
class Analysis(Result):
    overview: Overview
    items: Table  # `labels` without its columns per label, which can be very many
    annotators: Table
    codebook: Codebook
    leads: Leads
    summary: Summary
    groups: Groups | None  # of annotators
    timeline: Timeline | None
    study: Study = field(repr=False)
    fits: Fits = field(repr=False)

    @property
    def fit(self) -> Fit:
        return self.fits.fit

    @cached_property
    def labels(self) -> Table:
        """One row an item, as in labels.csv."""
        columns = self.label_columns()
        whole = self.study.integers & columns.keys()
        return Table.of(
            columns | {name: self.study.as_given(name, columns[name]) for name in whole}
        )

    @cached_property
    def probabilities(self) -> Floats:
        """(items, labels): a row for each row of `labels`, and a column for each `p:` column."""
        columns = self.label_columns()
        each = [columns[name] for name in columns if name.startswith("p:")]
        return np.column_stack(each) if each else np.empty((self.items.height, 0))

    def label_columns(self) -> dict[str, Any]:
        """`labels`, with arrays for its widest part."""
        study, fixed = self.study, list(self.items)
        split = fixed.index("status") + 1
        p, votes = self._soft_labels()
        unlabelled = len(study.unlabelled)
        columns: dict[str, Any] = {name: self.items[name] for name in fixed[:split]}
        for label, three in expected_shares(study).items() if study.subjective else ():
            for end, column in zip(("", "_low", "_high"), three, strict=True):
                columns[f"share{end}:{label}"] = np.append(column, [np.nan] * unlabelled)
        for label, column in () if study.subjective else p.items():
            columns[f"p:{label}"] = (
                np.append(column, self._unjudged(label)) if unlabelled else column
            )
        for label, counts in votes.items():
            columns[f"votes:{label}"] = np.pad(counts, (0, unlabelled))
        columns |= {name: self.items[name] for name in fixed[split:] if name != "votes"}
        if not study.texts:
            del columns["text"]
        for name, own in study.fields.items():
            cells = [own.get(item, "") for item in columns["item"]]
            if cells not in (columns["item"], columns.get("text")):
                columns[f"item:{name}"] = cells
        return columns

    def _highlights(self) -> dict[str, Any]:
        labels: tuple[str, ...] = ("item", "label", "p", "p_low", "p_high", "judgments", "status")
        people: tuple[str, ...] = (
            "annotator",
            "judgments",
            "ability",
            "ability_se",
            "accuracy",
            "verdict",
        )
        if "score" in self.items:
            labels = ("item", "score", "score_low", "score_high", "mean", "judgments")
            people = ("annotator", "judgments", "severity", "consistency", "verdict_name")
        return {
            "Labels": f"{self.overview.headline} {self.overview.blind_spot}",
            "Agreement": self.summary.alpha.reading,
            "Annotators": sentences(
                self.leads.annotators, self.leads.changes, self.leads.copies, self.leads.personnel
            ),
            "Groups": sentences(self.groups.headline, self.groups.test) if self.groups else "",
            "Codebook": self.leads.codebook,
            "Caveats": sentences(*self.overview.caveats),
            "labels": Table({name: self.items[name] for name in labels}),
            "annotators": Table({name: self.annotators[name] for name in people}),
            "codebook": self.codebook,
            "summary": self.summary,
        }

    def _unjudged(self, label: str) -> Floats:
        """(unlabelled,): the probability of a label or choice, which only gold can give."""
        study = self.study
        p = np.full(len(study.unlabelled), np.nan)
        for row, item in enumerate(study.unlabelled):
            if (gold := study.gold.get(item)) is not None:
                answer = study.choices[study.labels.index(gold)] if study.choices else {gold}
                p[row] = label in answer
        return p

    def _soft_labels(self) -> tuple[dict[str, Floats], dict[str, Counts]]:
        """Probabilities and votes by label, or by choice where an answer can hold several."""
        study, names = self.study, self.study.choice_names
        if not self.fit.parts:
            return {}, {}
        if names:
            return (
                {name: part.p[1] for name, part in zip(names, self.fit.parts, strict=True)},
                {name: part.votes[1] for name, part in zip(names, study.parts(), strict=True)},
            )
        return (
            dict(zip(study.labels, stated_p(study, self.fit.p), strict=True)),
            dict(zip(study.labels, study.votes, strict=True)),
        )
