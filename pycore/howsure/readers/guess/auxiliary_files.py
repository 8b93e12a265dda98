"""Tables beside the labels that hold something else: gold, items, annotators or clutter."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from howsure.data.cells import number, quoted
from howsure.readers import names
from howsure.readers.gold import is_audit
from howsure.readers.guess.describe import text_columns
from howsure.readers.guess.families import Family
from howsure.readers.guess.keys import row_keys
from howsure.readers.guess.profile import ROW, Profile
from howsure.readers.guess.said import resolved
from howsure.readers.guess.scales import Scale, scale_of
from howsure.readers.options import ReadOptions
from howsure.readers.plan import FILE, Names, TablePlan
from howsure.readers.reshape import Part
from howsure.readers.sheet import Sheet
from howsure.readers.tools.generated import is_unlabelled

_RESULTS = ("p_low", "p_high"), ("ability_se",), ("receipt",), ("item", "unresolved")
_BESIDE_RESULTS = {"summary", "choices", "codebook", "timeline", "groups", "coefficients"}
_CROSS_TABLE = (
    "is a cross table, which does not say who gave which item what. "
    "Give the labels themselves, with a row per item"
)


def by_name(sheets: Sequence[Sheet]) -> dict[Sheet, tuple[str, str]]:
    """What some tables are, going by their names and headers alone, and why."""
    words = {sheet: set(names.words(sheet.stem)) for sheet in sheets}
    common = set.intersection(*words.values()) if words else set()
    telling = {s: set() if names.is_full_name(s.stem) else own - common for s, own in words.items()}
    not_personal = names.GOLD_FILES | names.ASIDE_FILES
    people = sum(not telling[sheet] & not_personal and not is_audit(sheet) for sheet in sheets)
    gold_alone = {
        sheet
        for sheet in sheets
        if sheet.hinted("gold") and not sheet.hinted("label", "subject") and len(sheet.raw) <= 3
    }
    if len(gold_alone) == len(sheets):  # then `correct` is what everyone was asked
        gold_alone.clear()
    found, results = {}, _folders_of_results(sheets)
    for sheet, own in telling.items():
        is_merged = own & names.AGGREGATE_FILES and own <= names.AGGREGATE_FILES | names.GENERIC
        is_written = sheet.origin.path[:-1] in results and sheet.stem in _BESIDE_RESULTS
        if is_written or _holds_results(sheet):
            found[sheet] = "nothing", "holds results, not judgments"
        elif sheet.has("item", "votes", "who", "disagreement"):
            found[sheet] = "nothing", "lists disagreements. Give its decisions with --decisions"
        elif _is_cross_table(sheet):
            found[sheet] = "nothing", _CROSS_TABLE
        elif is_unlabelled(sheet):
            found[sheet] = "items", ""
        elif sheet.format or sheet.hinted("annotator"):
            continue
        elif is_audit(sheet) or (
            sheets[1:]
            and (own & names.GOLD_FILES or sheet in gold_alone)
            and not _has_raters(sheet, own)
        ):
            found[sheet] = "gold", ""
        elif is_merged and people > 2 and _sums_up(sheet, sheets):
            found[sheet] = "nothing", "is named like a merged or final version of the other files"
        elif sheet.origin.found and own & names.ASIDE_FILES:
            found[sheet] = "nothing", "is named like notes or settings"
    return found


def _sums_up(sheet: Sheet, sheets: Sequence[Sheet]) -> bool:
    """Unlike the `final` round of each coder, or a coder's `labels_final` in their own folder."""
    if not names.SURE_MERGED.isdisjoint(names.words(sheet.stem)):
        return True
    folder, others = sheet.origin.path[:-1], [own for own in sheets if own is not sheet]
    sizes = Counter(s.origin.path[:-1] for s in others if len(s.origin.path) == len(folder) + 1)
    may_be_people = max(sizes.values(), default=0) < 3 or all(
        own and names.is_person(own[-1]) for own in sizes
    )
    is_final = not names.AGGREGATE_FILES.isdisjoint(names.words("".join(folder[-1:])))
    if len(sizes) > 1 and (sizes[folder] or (may_be_people and not is_final)):
        others = [own for own in others if own.origin.path[:-1] == folder]
    seen = {cell for own in others for column in own.raw.values() for cell in column.values}
    key = item_key(Profile(sheet))[:1]
    is_covered = not key or sheet[key[0]].where(seen.__contains__).mean() > 0.5
    return bool(others[1:] and is_covered) and not names.is_person(sheet.stem)


def _holds_results(sheet: Sheet) -> bool:
    return any(sheet.has(*own) for own in _RESULTS)


def _folders_of_results(sheets: Iterable[Sheet]) -> set[tuple[str, ...]]:
    return {sheet.origin.path[:-1] for sheet in sheets if _holds_results(sheet)}


def written_votes(sheets: Sequence[Sheet], labels: Sequence[Sheet]) -> list[Sheet]:
    """The votes among earlier results, if the `labels` that they were made from may be here too."""
    results = _folders_of_results(sheets)
    votes = [own for own in labels if own.stem == "votes" and own.origin.path[:-1] in results]
    return votes if any(own not in votes and not own.has("gain") for own in labels) else []


def may_be_a_person(sheet: Sheet, among: Iterable[Sheet]) -> bool:
    """As "Alan Key" beside "Priya Nair", and unlike "Answer Key"."""
    words = [word for word in names.words(sheet.stem) if word not in names.GOLD_FILES]
    is_unknown = len(words) == 1 and words[0] not in {*names.GENERIC, "standard"}
    return is_unknown and all(re.fullmatch(r"[A-Z]\w+ [A-Z]\w+", own.stem) for own in among)


def _has_raters(sheet: Sheet, words: set[str]) -> bool:
    """A "control" group's study is no gold."""
    is_wide = len(Profile(sheet).answer_like()) > 2 and not words & names.SURE_GOLD
    return is_wide or sum(map(names.is_person, sheet)) > 1


def _is_cross_table(sheet: Sheet) -> bool:
    """Two annotators' labels along the top and down the side, with counts between."""
    if not 2 <= len(sheet) <= 30 or len(sheet.raw) < 3:
        return False
    (_, *side), *columns = (
        [*[sheet.titles.get(n, "")] * bool(sheet.titles), *sheet[n]] for n in sheet
    )
    tops = [column[0] for column in columns][: len(side)]
    is_counted = all(re.fullmatch("[0-9]*", cell) for column in columns for cell in column[1:])
    return (
        is_counted and len(tops) > 1 and tops == side and all(number(top) is None for top in tops)
    )


def item_key(table: Profile) -> Names:
    """Of a table that lists items."""
    found = row_keys(table, ())
    key = min(found, key=lambda key: (key == (ROW,), table.repeats(key) > 0))
    return tuple(name for name in key if name != ROW)


def list_plan(sheet: Sheet, use: str, options: ReadOptions) -> TablePlan:
    """For a table of items or of annotators."""
    table = Profile(sheet)
    said = resolved(table, sheet.known | options if is_unlabelled(sheet) else options)
    if use == "attributes":
        who = said.get("annotator_column") or [*table.hinted("annotator", "person"), *table][0]
        about = tuple(n for n in table if n != who and table.hint(n) not in ("annotator", "person"))
        return TablePlan(
            use, annotator_column=who, attribute_column=said.get("attribute_column", about)
        )
    key = said.get("item_column", item_key(table))
    rest = tuple(name for name in table if name not in key or key[1:] or table.is_prose(name))
    plan = TablePlan(use, item_column=key, text_column=text_columns(table, rest), field_column=rest)
    return replace(plan, **{n: said[n] for n in ("text_column", "field_column") if n in said})


def why_no_labels(family: Family) -> str:
    table, name = family.table, family.sheets[0].name
    if empty := [own for own in table if table.hint(own) == "label" and not table[own].n_distinct]:
        return f'The column "{empty[0]}" of {name} is empty. Give a file with labels filled in.'
    if table.hinted("annotator") and table.hinted("label") and len(table.columns) == 2:
        return f"{name} has no column of items beside {quoted(table)}. Add one."
    cause = f"{name} has no column that looks like labels, only {quoted(table)}."
    return f"{cause} Name one with --label-column."


class Study:
    """What some tables hold together, against which to hold another."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._parts = [part for part in parts if part.plan.treat_as == "annotator"]
        self.is_by_file = all(part.plan.who == FILE for part in self._parts)
        # Each file calls its column of labels by a name of its own.
        self.are_signed = self.is_by_file and len({own.plan.labels for own in self._parts}) > 1

    @cached_property
    def items(self) -> set[str]:
        keyed = (
            part
            for part in self._parts
            if part.plan.item_column or part.plan.layout == "transposed"
        )
        return {item for part in keyed for item in part.judgments.item.values}

    @cached_property
    def people(self) -> set[str]:
        return {who for part in self._parts for who in part.judgments.annotator.values} - {""}

    @cached_property
    def questions(self) -> dict[str, Scale]:
        found = defaultdict[str, Scale](Scale)
        for own in (part.judgments for part in self._parts):
            for question, rows in own.question.rows_by_value():
                found[question] += scale_of(own.answer.take(rows))
        return {question: labels for question, labels in found.items() if question}

    @property
    def labels(self) -> Scale:
        return sum(self.questions.values(), Scale())

    def listed_in(self, table: Profile, labels_fit: bool) -> str | None:
        """Whether the table has a row for each of these annotators, or of these items."""
        for name in [*table.hinted("annotator", "person"), *table.columns[:1]][:1]:
            listed = set(table[name].values)
            is_theirs = table.hint(name) in ("annotator", "person") or listed.isdisjoint(self.items)
            if (
                is_theirs
                and not table.repeats((name,))
                and len(listed & self.people) * 2 > min(len(listed), len(self.people))
                and not table.hinted("item", "label")
                and self.items.isdisjoint(table)
            ):
                return "attributes"
        key = item_key(table)
        lists_items = key and not self.items.isdisjoint(table.sheet.ids(key).values)
        return "items" if lists_items and not labels_fit else None
