"""One question's cells to its labels: gaps, spellings, merges and several choices."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from howsure.data import cells
from howsure.data.cells import as_text, label_key, natural, number, parsed, quoted, tidy
from howsure.errors import AmbiguousInput, InputError
from howsure.readers.answers import NO_ANSWER, NOT_A_LABEL
from howsure.readers.options import ReadOptions
from howsure.readers.receipt import Entry

MISSING = "read as missing"
SEVERAL = "several choices where one was expected"

_SEPARATORS = (";", "|", ",")
_NEGATIVE = r"\([0-9]+([.,][0-9]+)?\)|[0-9]+([.,][0-9]+)?-"


@dataclass
class Labels:
    """What each distinct cell of a question means."""

    label: dict[str, str] = field(default_factory=dict)  # by cell
    left_out: dict[str, str] = field(default_factory=dict)  # the reason, by cell
    choices: dict[str, frozenset[str]] = field(default_factory=dict)  # by label
    keys: set[str] = field(default_factory=set)  # of every choice, as written
    merged: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def multi_label(self) -> bool:
        return any(len(choices) > 1 for choices in self.choices.values())


def label_of(choices: Iterable[str]) -> str:
    """The name of an answer that holds these choices."""
    return " + ".join(sorted(choices, key=label_order))


def label_order(label: str) -> tuple[bool, float, str]:
    """Numbers by value, then words."""
    value = number(label)
    return value is None, value or 0.0, natural(label)


def keyed(options: ReadOptions) -> Callable[[str], str]:
    """What spellings of one label share. On a scale, 2.5 and 2.50 are one label too."""
    if options.get("level") in (None, "nominal"):
        return label_key
    return lambda text: label_key(text if (value := number(text)) is None else str(value))


def clean(tally: Mapping[str, int], options: ReadOptions, gaps_shown: bool) -> Labels:
    """`gaps_shown` says that the file has another way to show a gap than a marker such as NA."""
    key, labels = keyed(options), Labels(left_out={"": NO_ANSWER})
    separator = separator_in(tally, options)
    if separator and "multi_label" not in options:
        labels.notes.append(f'Answers such as "a{separator}b" were read as several choices.')
    negatives = _typed_negatives(tally, options)
    labels.notes += [f'"{cell}" was read as {negatives[cell]}.' for cell in sorted(negatives)[:3]]
    split = {cell: choices_in(negatives.get(cell, cell), separator) for cell in tally}
    spellings = defaultdict[str, Counter[str]](Counter)
    for cell, choices in split.items():
        for choice in choices or ():
            spellings[key(choice)][choice] += tally[cell]
    labels.keys = set(spellings)
    gaps = _gaps({own: seen.total() for own, seen in spellings.items()}, options, gaps_shown)
    name = {own: _usual(own, seen) for own, seen in spellings.items() if own not in gaps}
    labels.merged = _spelling_entries(spellings, name)
    name = _merged(name, spellings, options, labels.merged)
    for cell, choices in split.items():
        chosen = frozenset(name[key(c)] for c in choices or () if key(c) not in gaps)
        if not chosen:
            reason = NOT_A_LABEL if choices is None else MISSING if choices else NO_ANSWER
            labels.left_out[cell] = reason
        elif len(chosen) > 1 and options.get("multi_label") == "no":
            labels.left_out[cell] = SEVERAL
        else:
            labels.label[cell] = label_of(chosen)
            labels.choices[labels.label[cell]] = chosen
    return labels


def _typed_negatives(tally: Mapping[str, int], options: ReadOptions) -> dict[str, str]:
    """(1) and 1- as -1, among numbers that reach down to 0. Elsewhere they may be grades."""
    marked = {cell: f"-{cell.strip('()-')}" for cell in tally if re.fullmatch(_NEGATIVE, cell)}
    spoken_for = [options.get("order"), options.get("missing"), options.get("merge")]
    if not marked or any(cell in marked for named in spoken_for for cell in named or ()):
        return {}
    others = [number(c) for c in tally if c not in marked and label_key(c) not in cells.GAP_SIGNS]
    values = [value for value in others if value is not None]
    return marked if len(values) == len(others) and min(values, default=1) <= 0 else {}


def choices_in(cell: str, separator: str | None) -> list[str] | None:
    """None for a cell that holds a span or some other structure."""
    value = parsed(cell)
    if isinstance(value, str):
        value = cell.split(separator) if separator else [cell]
    if not isinstance(value, list) or any(isinstance(entry, list | dict) for entry in value):
        return None
    return [choice for entry in value if (choice := tidy(as_text(entry)))]


def separator_in(values: Iterable[str], options: ReadOptions) -> str | None:
    """What joins several choices, judged by whether the parts also occur alone."""
    wanted = options.get("multi_label")
    texts = [cell for cell in values if isinstance(parsed(cell), str)]
    for separator in () if wanted == "no" else _SEPARATORS:
        joined = [{*map(label_key, t.split(separator))} - {""} for t in texts if separator in t]
        if joined and wanted == "yes":
            return separator
        alone = {label_key(text) for text in texts if separator not in text}
        parts = set[str]().union(*joined)
        if not any(len(own) > 1 and own <= alone for own in joined):
            continue
        if len(parts & alone) < len(parts) / 2:
            continue
        if any(number(text) is None for text in texts if separator in text):
            return separator
        fractions = {text.partition(",")[2] for text in texts}
        if "level" not in options and not fractions <= {"", "0", "5", "00", "25", "50", "75"}:
            raise AmbiguousInput(
                f"Is {quoted([next(text for text in texts if ',' in text)])} several choices "
                "(yes), or one number with a decimal comma (no)?",
                "multi_label",
                ["yes", "no"],
            )
    return None


def _gaps(counts: dict[str, int], options: ReadOptions, gaps_shown: bool) -> set[str]:
    key = keyed(options)
    declared = {key(marker) for marker in options.get("missing") or ()}
    real = {*map(key, options.get("not_missing") or ()), *map(key, options.get("order") or ())}
    others = counts.keys() - cells.GAP_SIGNS - declared
    numbers = sum(counts[other] for other in others if number(other) is not None)
    if numbers > 0.9 * sum(counts[other] for other in others):
        usual = cells.GAP_SIGNS
    elif gaps_shown or not any(other[:1].isalnum() for other in others) or "+" in others:
        usual = cells.SURE_GAPS
    else:
        usual = cells.SURE_GAPS | cells.LIKELY_GAPS
    return counts.keys() & (usual - real | declared)


def commonest(spellings: Counter[str]) -> str:
    """Of equally common spellings, the shortest and the one in small letters."""
    return min(spellings, key=lambda text: (-spellings[text], len(text), text.swapcase()))


def _usual(key: str, spellings: Counter[str]) -> str:
    """The commonest spelling, but 3 for 3.0 and 2.5 for 2,5."""
    best = commonest(spellings)
    is_plain = best.isascii() and best.lstrip("+-").isdigit()
    return key if number(best) is not None and not is_plain else best


def _spelling_entries(spellings: Mapping[str, Counter[str]], name: dict[str, str]) -> list[Entry]:
    others = [
        (f'"{spelling}" as "{name[key]}"', times)
        for key in sorted(name)
        for spelling, times in sorted(spellings[key].items())
        if spelling != name[key] and len(spellings[key]) > 1
    ]
    return _entry("another spelling of the same label", others)


def _merged(
    name: dict[str, str],
    spellings: Mapping[str, Counter[str]],
    options: ReadOptions,
    entries: list[Entry],
) -> dict[str, str]:
    target = merge_targets(options)
    key = keyed(options)
    new = {own: name.get(key(target[own]), target[own]) for own in name if own in target}
    moved = [(f'"{name[own]}" as "{new[own]}"', spellings[own].total()) for own in sorted(new)]
    entries += _entry("a label merged with another, as asked", moved)
    return name | new


def merge_targets(options: ReadOptions) -> dict[str, str]:
    """Where each merged label ends up, by its key. a=b and b=c take a to c."""
    key = keyed(options)
    asked = (options.get("merge") or {}).items()
    step = {key(as_text(old)): tidy(as_text(new)) for old, new in asked}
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


def _entry(reason: str, changes: list[tuple[str, int]]) -> list[Entry]:
    examples = tuple(words for words, _ in changes[:5])
    return [Entry(reason, sum(times for _, times in changes), examples)] if changes else []
