"""The data that everything shares: one question's judgments, coded as integers."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from howsure.data.column import Column
from howsure.data.tally import Tally
from howsure.data.times import Clock
from howsure.stats.arrays import Bools, Counts, Floats, Ints, coded

Level = Literal["nominal", "ordinal", "interval", "ratio"]

STAND_IN = "unnamed"  # with a number, for the crowd behind labels that name nobody
NO_GOLD = -1
MOST_GROUPS = 200
_MOST_BEHIND = 0.25  # answers that an audit may lack for new items, for each that it has


@dataclass(frozen=True)
class Decision:
    """The user's own word on an item. No model learns from it."""

    label: str  # empty where there is only a note
    note: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """One question's judgments.

    `item`, `annotator` and `label` have one entry per judgment and index into the names. They are
    sorted by item, then annotator, and one annotator judges an item at most once. Every item and
    annotator has a judgment; a label may be unused. Names are in an order that does not depend on
    the order of rows in the file, and above the nominal level `labels` is in the scale's order.
    """

    items: tuple[str, ...]
    annotators: tuple[str, ...]  # empty where the file has no identities; `annotator` is then -1
    labels: tuple[str, ...]
    item: Ints
    annotator: Ints
    label: Ints
    question: str | None = None
    level: Level = "nominal"
    undecided: bool = False  # nominal for now, but whole numbers that may be ratings
    subjective: bool = False  # the question has no single true answer
    # Where an answer can hold several choices, each distinct set is a label: its choices, by label.
    choices: tuple[frozenset[str], ...] | None = None
    unused_labels: tuple[str, ...] = ()  # offered to the annotators, but not among `labels`
    unlabelled: tuple[str, ...] = ()  # items that nobody has judged
    time: Column | None = None  # of each judgment, as written
    date_order: str = ""  # of those times: one of DATE_ORDERS, if it is known
    file: Column | None = None  # of each judgment, where there are several; in the order added
    duration: Floats | None = None  # of each judgment, in seconds; NaN where it is unknown
    texts: Mapping[str, str] = field(default_factory=dict)  # by item
    fields: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by name, item
    attributes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by name, annotator
    group_by: str = ""  # the attribute that groups the annotators; "none"; or empty for any
    machines: frozenset[str] = frozenset()  # those of `annotators` that are no people
    independent: bool = False  # the user says that no annotator is a copy of another
    judges: "Study | None" = (
        None  # the machines that are kept apart, with their own items and labels
    )
    gold: Mapping[str, str] = field(default_factory=dict)  # by item; each value is in `labels`
    audited: frozenset[str] = frozenset()  # the gold items that were drawn as a random sample
    audit_blank: int = 0  # items of that sample that came back without an answer
    audit_behind: int = 0  # answers that the sample lacks for items which were added later
    decisions: Mapping[str, Decision] = field(default_factory=dict)  # by item
    skipped: frozenset[tuple[str, str]] = frozenset()  # items, and who passed them over
    integers: frozenset[str] = frozenset()  # "item", "annotator" or fields that came as integers
    match_by: str = "id"  # how loosely its ids were matched, which holds for those that come later

    @classmethod
    def from_codes(
        cls, item: ArrayLike, annotator: ArrayLike, label: ArrayLike, n_labels: int
    ) -> "Study":
        """A study named by its codes, for simulations. Codes without a judgment are dropped."""
        item_names, item_codes = np.unique(item, return_inverse=True)
        annotator_names, annotator_codes = np.unique(annotator, return_inverse=True)
        order = np.lexsort((annotator_codes, item_codes))
        return cls(
            items=tuple(map(str, item_names.tolist())),
            annotators=tuple(map(str, annotator_names.tolist())),
            labels=tuple(map(str, range(n_labels))),
            item=item_codes[order],
            annotator=annotator_codes[order],
            label=np.asarray(label, dtype=np.intp)[order],
        )

    @property
    def n_items(self) -> int:
        return len(self.items)

    @property
    def n_annotators(self) -> int:
        return len(self.annotators)

    @property
    def n_labels(self) -> int:
        return len(self.labels)

    @property
    def n_judgments(self) -> int:
        return len(self.label)

    @cached_property
    def fair_sample(self) -> frozenset[str]:
        """The audited items, unless the study has outgrown them: new items may be harder."""
        is_outgrown = self.audit_behind > _MOST_BEHIND * len(self.audited)
        return frozenset() if is_outgrown else self.audited.intersection(self.gold)

    @property
    def anonymous(self) -> bool:
        return not self.annotators

    @cached_property
    def votes(self) -> Counts:
        """(labels, items): how many chose each label."""
        return self.votes_among(slice(None))

    @cached_property
    def tally(self) -> Tally:
        """`votes` without its zeros, for where labels may be very many."""
        return Tally.of(self.item, self.label, self.n_items, self.n_labels)

    @cached_property
    def most_votes(self) -> Ints:
        """(items,): how many chose the most chosen label."""
        first = self.tally.cells_per_group.cumsum() - self.tally.cells_per_group
        return np.maximum.reduceat(self.tally.count, first).astype(np.intp)

    @cached_property
    def per_item(self) -> Ints:
        return np.bincount(self.item, minlength=self.n_items)

    @cached_property
    def per_annotator(self) -> Ints:
        if self.anonymous:
            return np.zeros(0, dtype=np.intp)
        return np.bincount(self.annotator, minlength=self.n_annotators)

    @cached_property
    def label_counts(self) -> dict[str, int]:
        counts = np.bincount(self.label, minlength=self.n_labels)
        return dict(zip(self.labels, counts.tolist(), strict=True))

    @cached_property
    def vote_shares(self) -> Floats:
        """(labels,): the mean over items of the share of votes for each label."""
        return self.tally.per_label((1 / self.per_item)[self.tally.group]) / self.n_items

    @cached_property
    def gold_label(self) -> Ints:
        """(items,): the code of each item's gold label, or NO_GOLD."""
        if not self.gold:
            return np.full(self.n_items, NO_GOLD, dtype=np.intp)
        code = {label: k for k, label in enumerate(self.labels)}
        codes = [code[self.gold[item]] if item in self.gold else NO_GOLD for item in self.items]
        return np.array(codes, dtype=np.intp)

    @cached_property
    def decided(self) -> dict[str, str]:
        """By item, the label that the user decided on."""
        return {item: own.label for item, own in self.decisions.items() if own.label}

    def as_given(self, column: str, names: Iterable[str]) -> list[Any]:
        """Ids in the type that the caller's data frame had, so that tables join back onto it."""
        if column not in self.integers:
            return list(names)
        return [int(name) if name.removeprefix("-").isdecimal() else name for name in names]

    def votes_among(self, judgments: Bools | slice) -> Counts:
        """(labels, items): `votes`, counting only these judgments."""
        narrowest = np.min_scalar_type(-1 - int(self.per_item.max(initial=0)))
        votes = np.zeros((self.n_labels, self.n_items), dtype=narrowest)
        cells = self.label[judgments] * self.n_items + self.item[judgments]
        np.add.at(votes.ravel(), cells, narrowest.type(1))
        return votes

    def keep(self, judgments: Bools) -> "Study":
        """The study with only these judgments. Labels keep their codes."""
        items, item = coded(self.item[judgments])
        annotators, annotator = coded(self.annotator[judgments].clip(0))
        return replace(
            self,
            items=tuple(self.items[i] for i in items),
            annotators=() if self.anonymous else tuple(self.annotators[j] for j in annotators),
            item=item,
            annotator=self.annotator[judgments] if self.anonymous else annotator,
            label=self.label[judgments],
            time=self.time and self.time.take(judgments),
            file=self.file and self.file.take(judgments),
            duration=None if self.duration is None else self.duration[judgments],
        )

    def clock(self) -> Clock | None:
        """By the judgments' times, or else by the order of their files."""
        timed = Clock.of(self.time, self.date_order) if self.time else None
        return timed or (Clock.in_order(self.file) if self.file else None)

    def groupings(self) -> list[str]:
        """The fields that sort the items into groups, as against naming or showing each one."""
        most = min(MOST_GROUPS, max(2, 0.9 * self.n_items))
        shown = {line for text in islice(self.texts.values(), 50) for line in text.split("\n")}
        values = {name: set(own.values()) for name, own in self.fields.items()}
        return [name for name, own in values.items() if len(own) <= most and not own & shown]

    def text_fields(self) -> list[str]:
        """The fields that someone must read to judge an item, as a prompt and two responses."""
        groups = self.groupings()
        samples = {n: islice(own.values(), 20) for n, own in self.fields.items() if n not in groups}
        return [name for name, own in samples.items() if any(" " in value for value in own)]

    @cached_property
    def choice_names(self) -> tuple[str, ...]:
        return tuple(sorted(frozenset().union(*self.choices or ())))

    def choices_in(self, label: str) -> Collection[str]:
        """A label's choices, or the label alone. One that was decided need not be in the study."""
        if not self.choices:
            return (label,)
        return (
            self.choices[self.labels.index(label)] if label in self.labels else label.split(" + ")
        )

    def holding(self, choice: str) -> Bools:
        """(labels,): whether each is this choice, or has it among several."""
        return np.array([choice in self.choices_in(label) for label in self.labels])

    def parts(self) -> Iterator["Study"]:
        """The study itself or, where an answer holds several choices, a no or yes to each."""
        if not self.choices:
            yield self
        code = {label: k for k, label in enumerate(self.labels)} if self.choices else {}
        for choice in self.choice_names:
            chosen = np.array([choice in answer for answer in self.choices or ()], dtype=np.intp)
            labels = f"not {choice}", choice
            gold = {item: labels[chosen[code[label]]] for item, label in self.gold.items()}
            yield replace(
                self,
                labels=labels,
                label=chosen[self.label],
                level="nominal",
                choices=None,
                gold=gold,
            )

    def share_counts(self, other: "Study") -> None:
        """Use another study's counts, which are large, if its judgments are the very same."""
        if self.label is other.label and self.n_labels == other.n_labels:
            vars(self).update(
                {name: getattr(other, name) for name in ("tally", "votes", "per_item")}
            )

    def bare(self) -> "Study":
        """Without what could give an annotator away, names aside."""
        return replace(
            self,
            fields={},
            attributes={},
            time=None,
            file=None,
            duration=None,
            skipped=frozenset(),
            machines=frozenset(),
            judges=None,
        )

    def __repr__(self) -> str:
        return (
            f"Study({self.question!r}: {self.n_items:,} items, {self.n_annotators:,} annotators, "
            f"{self.n_judgments:,} judgments, {self.n_labels:,} labels)"
        )
