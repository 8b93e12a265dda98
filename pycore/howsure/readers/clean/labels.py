"""One question's cells to its labels: gaps, spellings, merges and several choices."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from howsure.data.cells import (
    NO_CHOICE,
    as_text,
    fold,
    label_key,
    natural,
    number,
    parsed,
    quoted,
    tidy,
)
from howsure.errors import InputError
from howsure.readers.plan import LabelPlan
from howsure.readers.reasons import MISSING, NO_ANSWER, REGION, SEVERAL
from howsure.readers.receipt import Entry

_NEGATION = r"^(un|in|ir|im|il|dis|non|not|a|anti)[ -]?"

EMPTY_LIST = "[]"
SEPARATORS = (" + ", ";", "|", ",")  # between several choices; the first is howsure's own
_BY_HAND = ("/", " and ", "&", "\n", " ")


@dataclass
class Labels:
    """What each distinct cell of a question means."""

    label: dict[str, str] = field(default_factory=dict)  # by cell
    left_out: dict[str, str] = field(default_factory=dict)  # the reason, by cell
    choices: dict[str, frozenset[str]] = field(default_factory=dict)  # by label
    merged: list[Entry] = field(default_factory=list)

    @property
    def multi_label(self) -> bool:
        return any(len(choices) != 1 for choices in self.choices.values())


def label_of(choices: Iterable[str]) -> str:
    """The name of an answer that holds these choices."""
    return " + ".join(sorted(choices, key=label_order)) or NO_CHOICE


def label_order(label: str) -> tuple[bool, float, str]:
    """Numbers by value, then words."""
    value = number(label)
    return value is None, value or 0.0, natural(label)


def keyed(level: str) -> Callable[[str], str]:
    """What spellings of one label share. On a scale, 2.5 and 2.50 are one label too."""
    if level == "nominal":
        return label_key
    return lambda text: label_key(text if (value := number(text)) is None else str(value))


def clean(tally: Mapping[str, int], plan: LabelPlan) -> Labels:
    key, labels = keyed(plan.level), Labels(left_out={"": NO_ANSWER})
    split = {cell: choices_in(cell, plan.separator) for cell in tally}
    if EMPTY_LIST in plan.merge and EMPTY_LIST in split:
        split[EMPTY_LIST] = [EMPTY_LIST]
    if plan.separator:
        known = {key(choice) for choices in split.values() for choice in choices or ()}
        ways = [*SEPARATORS, *(own for own in _BY_HAND if _is_a_habit(own, split, known, key))]
        split = {cell: own and _parted(own, ways, known, key) for cell, own in split.items()}
    if plan.multi_label == "ordered":
        split = {cell: own and [", ".join(own)] for cell, own in split.items()}
    spellings = defaultdict[str, Counter[str]](Counter)
    for cell, choices in split.items():
        for choice in choices or ():
            spellings[key(choice)][choice] += tally[cell]
    gaps = {key(marker) for marker in plan.missing}
    name = {own: _usual(own, seen) for own, seen in spellings.items() if own not in gaps}
    respelt = [
        (f'"{spelling}" as "{name[own]}"', times)
        for own in sorted(name)
        for spelling, times in sorted(spellings[own].items())
        if spelling != name[own] and len(spellings[own]) > 1
    ]
    target = merge_targets(plan)
    new = {own: name.get(key(target[own]), target[own]) for own in name if own in target}
    moved = [(f'"{name[own]}" as "{new[own]}"', spellings[own].total()) for own in sorted(new)]
    labels.merged = _entry("another spelling of the same label", respelt)
    labels.merged += _entry("a label merged with another", moved)
    name |= new
    for cell, choices in split.items():
        chosen = frozenset(name[key(c)] for c in choices or () if key(c) not in gaps)
        if not chosen:
            labels.left_out[cell] = REGION if choices is None else MISSING if choices else NO_ANSWER
        elif len(chosen) > 1 and plan.multi_label == "no":
            labels.left_out[cell] = SEVERAL
        else:
            labels.label[cell] = label_of(chosen)
            labels.choices[labels.label[cell]] = chosen - {NO_CHOICE}
    return labels


def choices_in(cell: str, separator: str) -> list[str] | None:
    """None for a cell that holds a span or some other structure."""
    value = parsed(cell)
    if isinstance(value, str):
        value = cell.split(separator) if separator else [cell]
    if not isinstance(value, list) or any(isinstance(entry, list | dict) for entry in value):
        return None
    return [choice for entry in value if (choice := tidy(as_text(entry)))]


def _is_a_habit(
    mark: str, split: Mapping[str, list[str] | None], known: set[str], key: Callable[[str], str]
) -> bool:
    """Whether someone joins choices so. A choice such as "pop rock" also stands beside others."""
    answers = [own for own in split.values() if own and _parted(own, [mark], known, key) != own]
    return len(answers) > 1 and not any(own[1:] for own in answers)


def _parted(
    choices: list[str], separators: Sequence[str], known: set[str], key: Callable[[str], str]
) -> list[str]:
    """Another file or typist may join the same choices in another way."""
    for separator in separators:
        parts = ([*filter(None, map(tidy, choice.split(separator)))] for choice in choices)
        choices = [
            part
            for choice, own in zip(choices, parts, strict=True)
            for part in (own if own[1:] and known.issuperset(map(key, own)) else [choice])
        ]
    return choices


def commonest(spellings: Counter[str]) -> str:
    """Of equally common spellings, the shortest and the one in small letters."""
    return min(spellings, key=lambda text: (-spellings[text], len(text), text.swapcase()))


def _usual(key: str, spellings: Counter[str]) -> str:
    """The commonest spelling, but 3 for 3.0 and 2.5 for 2,5."""
    best = commonest(spellings)
    is_plain = best.isascii() and best.lstrip("+-").isdigit()
    return key if number(best) is not None and not is_plain else best


def merge_targets(plan: LabelPlan) -> dict[str, str]:
    """Where each merged label ends up, by its key. a=b and b=c take a to c."""
    key = keyed(plan.level)
    step = {key(old): tidy(new) for old, new in plan.merge.items()}
    if not all(step.values()):
        raise InputError("A label cannot be merged into nothing. Declare it missing instead.")
    spelling = {key(new): new for new in sorted(step.values())}
    target = {}
    for start, new in step.items():
        seen = [start]
        while key(new) in step and key(new) not in seen:
            seen.append(key(new))
            new = step[key(new)]
        if len(seen) > 1 and key(new) in seen[:-1]:
            raise InputError(f"The merges of {quoted(seen)} go in a circle. Remove one of them.")
        target[start] = spelling[key(new)]
    return target


def is_slip(label: str, others: Sequence[str]) -> str | None:
    """The label that this one seems a slip or short for. A number or a negation is neither."""
    from difflib import SequenceMatcher

    own, folded = fold(label), {other: fold(other) for other in others}
    if not own.replace(" ", "").isalpha():
        return None
    longer = [other for other in others if folded[other].startswith(own) and folded[other] != own]
    if len(own) <= 3 and len(longer) == 1 and min(map(len, others)) > 1:
        return longer[0]
    for other, theirs in folded.items():
        short, long = sorted([own, theirs], key=len)
        if len(short) > 2 and len(long) - len(short) <= 1 and re.sub(_NEGATION, "", long) != short:
            is_swap = sorted(own) == sorted(theirs) and own[0] == theirs[0]
            is_lettered = (
                min(map(len, {*own.split()} ^ {*theirs.split()}), default=0) < 3
            )  # as "type a"
            if not is_lettered and (is_swap or SequenceMatcher(None, own, theirs).ratio() >= 0.85):
                return other
    return None


def _entry(reason: str, changes: list[tuple[str, int]]) -> list[Entry]:
    examples = tuple(words for words, _ in changes[:5])
    return [Entry(reason, sum(times for _, times in changes), examples)] if changes else []
