"""Tables with the same columns are judged together, as one table with a column for the file."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from howsure.data.cells import LIKELY_GAPS, SURE_GAPS, label_key
from howsure.data.column import Column
from howsure.data.judgments import Field
from howsure.readers import names
from howsure.readers.guess.candidates import candidates
from howsure.readers.guess.columns import AGREEMENT, ASKED, holds_people
from howsure.readers.guess.describe import described, text_columns
from howsure.readers.guess.evidence import (
    CLEARLY,
    Objection,
    agreement_under,
    are_few,
    give_the_same,
    may_be_choices,
    objections,
    unit_of,
)
from howsure.readers.guess.file_names import called
from howsure.readers.guess.kinship import are_kin, common_names
from howsure.readers.guess.nesting import view, views
from howsure.readers.guess.profile import ROW, Profile
from howsure.readers.guess.said import Said, as_ranges, column, named_columns, resolved
from howsure.readers.guess.scales import scale_of, share_within
from howsure.readers.join import ids_by_text
from howsure.readers.options import COLUMNS, NONE, ONE_COLUMN, STRUCTURE, ReadOptions
from howsure.readers.plan import FILE, ROW_PER_JUDGMENT, Names, TablePlan
from howsure.readers.reshape import Part
from howsure.readers.sheet import Sheet

_PLAIN = 0.5  # the weight of a plan under which most items have several judgments


class Candidate(NamedTuple):
    table: Profile
    plan: TablePlan
    objections: list[Objection]  # those that the user has not overruled

    @property
    def weight(self) -> float:
        return sum(objection.weight for objection in self.objections)

    @property
    def is_lone(self) -> bool:
        """Whether the table holds one person's labels, and only its name says whose."""
        return self.plan.who == FILE and not (self.table.has_files or self.table.sheet.format)

    @property
    def is_named(self) -> bool:
        """Whether a tool, or the name of a column, says who judged."""
        return bool(self.table.sheet.format) or self.table.hint(self.plan.who) == "annotator"

    @property
    def doubts(self) -> list[str]:
        heaviest_first = sorted(self.objections, key=lambda objection: -objection.weight)
        return list(dict.fromkeys(filter(None, (own.doubt for own in heaviest_first))))

    @property
    def tick_columns(self) -> list[str]:
        """All those of a question, if one is: somebody may have ticked too seldom to show it."""
        is_long = self.plan.layout in ROW_PER_JUDGMENT  # where a question's columns are its labels
        groups = [own for _, own in self.plan.label_group if not (is_long and own[1:])]
        groups = [own for own in groups if self.table.ticks.keys() & {*own}]
        found = [] if self.plan.layout == "counts" else [name for own in groups for name in own]
        rare = (n for n in self.plan.labels if found and self.table[n].n_distinct < 2)
        return as_ranges(self.table, tuple(dict.fromkeys([*found, *rare])))

    def options(self) -> ReadOptions:
        """What selects this plan, and leaves no doubt about it."""
        plan, settled_by = self.plan, {n for own in self.objections for n in own.settled_by}
        is_needed = {
            "unfold": plan.unfold or views(self.table),
            "item_column": plan.layout != "transposed",
            "annotator_column": plan.layout in ("long", "transposed"),
            "question_column": plan.question_column or "question_column" in settled_by,
            "repeats": "repeats" in settled_by or plan.repeats != "last",
        }
        options = plan.options(*(n for n in (*STRUCTURE, "repeats") if is_needed.get(n, True)))
        if "label_column" in options:
            options["label_column"] = as_ranges(self.table, plan.labels)
        else:
            options["label_group"] = {q: as_ranges(self.table, own) for q, own in plan.label_group}
        return options


@dataclass(eq=False)
class Family:
    sheets: list[Sheet]
    called: list[str] = field(init=False)
    common: list[dict[str, str]] = field(init=False)  # each sheet's columns, by the family's names
    table: Profile = field(init=False)

    def __post_init__(self) -> None:
        self.called = called(self.sheets)
        self.common = common_names(self.sheets)
        self.table = _without_fillers(Profile(self._stacked()))

    def _stacked(self) -> Sheet:
        kept = [s if s.left_out is None else s.rows(~s.left_out.filled) or s for s in self.sheets]
        header = dict.fromkeys(name for own in self.common for name in own)
        pairs = list(zip(kept, self.common, strict=True))
        columns = {n: Column.stacked([s[own.get(n, "")] for s, own in pairs]) for n in header}
        files = [Column.constant(n, len(s)) for n, s in zip(self.called, kept, strict=True)]
        lines = np.concatenate([sheet.lines - sheet.first_line + 1 for sheet in kept])
        hints = {name: hint for sheet in kept for name, hint in sheet.hints.items()}
        whole = kept[0].with_columns(columns | {FILE: Column.stacked(files)})
        whole = replace(whole, lines=lines, first_line=1, left_out=None, hints=hints)
        if kept[1:] and whole.known.get("match_by") == "text" and "item_column" in whole.known:
            (key,), shown = (
                whole.known["item_column"] or (),
                text_columns(Profile(whole), tuple(header)),
            )
            texts = [Field(s[key], Column.combined([s[n] for n in shown or [""]])) for s in kept]
            ids = zip(texts, ids_by_text(texts, [True] * len(kept)), strict=True)
            whole.raw[key] = Column.stacked([own.owner.renamed(new) for own, new in ids])
        return whole

    def ranked(self, options: ReadOptions) -> list[Candidate]:
        """The plans that agree with the options and give different figures, the likeliest first."""
        known: Any = self.sheets[0].known | options
        known = _by_position(self.table, known) | known
        who = self.table.hinted("annotator")
        # A plan that passes over the one named annotator has a heavy doubt, and cannot catch up.
        is_open = known.keys().isdisjoint({"layout", "annotator_column", "unfold"})
        if len(who) == 1 and is_open and not views(self.table):
            named = self._ranked(options, known, {"layout": "long", "annotator_column": who[0]})
            if named and named[0].weight < _PLAIN and not doubts_about(named):
                return named
        return self._ranked(options, known, {})

    def _ranked(self, options: ReadOptions, known: Any, only: Said) -> list[Candidate]:
        if "unfold" in known:
            tables = [view(self.table, tuple(name for name in known["unfold"] if name != NONE))]
        else:
            tables = [self.table, *views(self.table)]
        found = []
        for table in tables:
            if all(column(table, name) for _, name in named_columns(options)):
                said = resolved(table, known)
                plans = dict.fromkeys(candidates(table, said | only))
                found += [self._judged(table, own, said) for own in plans]
        found.sort(key=lambda candidate: candidate.weight)
        found[:1] = [_with_ids(own, found) for own in found[:1]]
        repeated = [
            own for own in found[:3] if any("repeats" in o.settled_by for o in own.objections)
        ]
        found += [
            self._judged(own.table, replace(own.plan, repeats=way), resolved(own.table, known))
            for own in repeated
            for way in ("apart", *["together"] * may_be_choices(own.table, own.plan))
        ]
        return _varied(sorted(found, key=lambda candidate: candidate.weight))

    def continuing(self, part: Part) -> list[Candidate]:
        """Without a header, a table may be more of one with a header, or another person's."""
        table, plan, before = self.table, part.plan, part.judgments
        is_alike = plan.layout in ROW_PER_JUDGMENT and len(part.sheet.raw) == len(table.columns)
        if table.has_header or not is_alike:
            return []
        own = _translated(plan, dict(zip(part.sheet, table.columns, strict=True)), table)
        items, people = ({*table.sheet.ids(key).values} for key in (own.item_column, (own.who,)))
        is_known = bool(people & {*before.annotator.values} - {""}) or (
            (own.who == FILE or holds_people(table, own.who))
            and bool(own.item_column)
            and not items.isdisjoint(before.item.values)
        )
        fits = share_within(table.pooled_scale(own.labels), scale_of(before.answer)) > 0.5
        return self.ranked(own.options(*STRUCTURE)) if is_known and fits else []

    def _judged(self, table: Profile, plan: TablePlan, said: Said) -> Candidate:
        found = objections(table, plan)
        standing = [own for own in found if said.keys().isdisjoint(own.settled_by)]
        return Candidate(table, plan, standing)

    def described(self, chosen: Candidate, options: ReadOptions) -> TablePlan:
        said = resolved(chosen.table, self.sheets[0].known | options)
        return described(chosen.table, chosen.plan, said)

    def plans(self, plan: TablePlan) -> Iterator[TablePlan]:
        """For each sheet, under its own names for the columns."""
        for sheet, name, own in zip(self.sheets, self.called, self.common, strict=True):
            named = replace(plan, called=name, match_by=sheet.known.get("match_by") or "id")
            yield _translated(named, own, self.table)


def _without_fillers(table: Profile) -> Profile:
    """An experiment logs its fixation crosses too: one item in very many rows, with no answer."""
    asked = [name for name in table if names.hint(name) in ASKED]
    for name in (n for n in table if asked and names.hint(n) in ("item", "text")):
        counts = table[name].counts
        if len(counts) > 9 and counts.max() > max(10 * len(table) / len(counts), 9):
            rows = table[name].codes == counts.argmax()
            given = (label_key(cell) for own in asked for cell in table[own].take(rows).values)
            others = [own for own in table.answer_like() if not table.hint(own)]
            is_alike = all(table[own].take(rows).n_distinct < 2 for own in others)
            if is_alike and all(cell in ("", *SURE_GAPS, *LIKELY_GAPS) for cell in given):
                return Profile(table.sheet.rows(~rows))
    return table


def doubts_about(ranked: Sequence[Candidate]) -> list[str]:
    """Why the first is not clearly right. Empty if it is."""
    best, *others = ranked
    if best.doubts:
        return best.doubts
    if any(other.weight < best.weight + CLEARLY for other in others):
        return ["More than one reading fits its columns."]
    rivals = [own for own in others[:3] if not own.is_lone]
    if rivals and not (best.is_named or best.is_lone):
        agreement, by_chance = agreement_under(best.table, best.plan)
        rising = (np.subtract(*agreement_under(own.table, own.plan)) for own in rivals)
        if agreement <= by_chance and any(rise > AGREEMENT for rise in rising):
            return ["Read in the likeliest way, its answers agree no more than by chance."]
    return []


def _by_position(table: Profile, said: Mapping[str, Any]) -> ReadOptions:
    """Without a header, a long table is item, annotator and label, as rows in Python are."""
    if table.has_header or len(table.columns) < 3 or said.keys() & {*STRUCTURE[2:], "label_column"}:
        return {}
    if table.sheet.origin.container == "rows":
        is_long = said.get("layout") == "long" or are_few(
            table.repeats(table.columns[:2]), len(table)
        )
        item, who = "12"
    else:
        is_long = said.get("layout") == "long"
        item, who = "21" if holds_people(table, table.columns[0]) else "12"
    roles: ReadOptions = {"item_column": [item], "annotator_column": who, "label_column": ["3"]}
    return roles | {"layout": "long"} if is_long else {}


def _with_ids(best: Candidate, ranked: Sequence[Candidate]) -> Candidate:
    """Rows that line up are better known by ids that say the same, which outlast a sorting."""
    table = best.table
    for other in ranked[:8] if best.plan.who == FILE and not best.plan.item_column else ():
        key = other.plan.item_column
        is_same = other.table is table and replace(best.plan, item_column=key) == other.plan
        if key and is_same and len({*map(table.n_groups, (key, (ROW,), (*key, ROW)))}) == 1:
            return best._replace(plan=other.plan)
    return best


def _varied(ranked: Sequence[Candidate]) -> list[Candidate]:
    """Those that give different figures, with no one layout's variants crowding out the rest."""
    kept, seen = dict[int, float](), Counter[Any]()
    for place, new in enumerate(ranked):
        if len(kept) < 16 and not any(_are_alike(ranked[old], new) for old in kept):
            kind = new.plan.layout, new.plan.who, new.plan.question_column, new.plan.unfold
            # One person's labels give no figures, so they are seldom what is meant.
            idle = new.is_lone * (1.5 * seen[kind] + (not ranked[0].is_lone))
            kept[place] = new.weight + 0.6 * seen[kind] + 2 * idle
            seen[kind] += 1
    return [ranked[place] for place in sorted(kept, key=kept.__getitem__)]


def _are_alike(old: Candidate, new: Candidate) -> bool:
    if old.table is not new.table:
        return False
    is_alternative = old.doubts and _fate_of_repeats(old) != _fate_of_repeats(new)
    return not is_alternative and give_the_same(old.table, old.plan, new.plan)


def _fate_of_repeats(candidate: Candidate) -> str:
    """Nothing, where each row stays a judgment."""
    plan = candidate.plan
    key = (*unit_of(candidate.table, plan), *filter(None, [plan.who]))
    return plan.repeats * (plan.repeats != "apart" and bool(candidate.table.repeats(key)))


def _translated(plan: TablePlan, own: Mapping[str, str], family: Profile) -> TablePlan:
    def each(columns: Names) -> Names:
        return tuple(own.get(n, n) for n in columns if n in own or n not in family.columns)

    changes: dict[str, Any] = {}
    for name in (name for name in COLUMNS if name not in ("label_column", "gold_column")):
        changes[name] = each(getattr(plan, name))
    for name in ONE_COLUMN:
        changes[name] = "".join(each((getattr(plan, name),)))
    for name in ("label_group", "gold_column"):
        changes[name] = tuple(
            (q, each(columns)) for q, columns in getattr(plan, name) if each(columns)
        )
    plan = replace(plan, **changes)
    return plan if plan.label_group else replace(plan, treat_as="items", layout="long")


def families_of(sheets: Sequence[Sheet]) -> list[Family]:
    found: list[list[Sheet]] = []
    profiles = {sheet: Profile(sheet) for sheet in sheets}
    for sheet in sheets:
        kin = (own for own in found if are_kin(profiles[own[0]], profiles[sheet]))
        if (family := next(kin, None)) is None:
            found.append(family := [])
        family.append(sheet)
    return [Family(own) for own in found]
