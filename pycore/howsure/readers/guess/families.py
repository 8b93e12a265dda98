"""Tables with the same columns are judged together, as one table with a column for the file."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from howsure.data.cells import fold
from howsure.data.column import Column
from howsure.data.judgments import Field
from howsure.readers import names
from howsure.readers.guess.candidates import Said, candidates
from howsure.readers.guess.columns import AGREEMENT, holds_people
from howsure.readers.guess.describe import described, text_columns
from howsure.readers.guess.evidence import (
    CLEARLY,
    Objection,
    agreement_under,
    are_few,
    give_the_same,
    objections,
)
from howsure.readers.guess.nesting import view, views
from howsure.readers.guess.profile import Profile
from howsure.readers.guess.scales import alike
from howsure.readers.join import ids_by_text
from howsure.readers.options import COLUMNS, NONE, ONE_COLUMN, STRUCTURE, ReadOptions
from howsure.readers.plan import FILE, PLAIN_QUESTION, ROW_PER_JUDGMENT, Names, TablePlan
from howsure.readers.sheet import Sheet

_SEPARATOR = r"([\s_-]+)"
_BATCH = r"(?i)(^|[\s_-]+)((week|batch|part|round|day|v)[\s_-]?\d+|\d{4}-?\d\d-?\d\d)(?=$|[\s_-])"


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
        return _as_ranges(self.table, tuple(dict.fromkeys([*found, *rare])))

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
            options["label_column"] = _as_ranges(self.table, plan.labels)
        else:
            options["label_group"] = {q: _as_ranges(self.table, own) for q, own in plan.label_group}
        return options


@dataclass(eq=False)
class Family:
    sheets: list[Sheet]
    called: list[str] = field(init=False)
    common: list[dict[str, str]] = field(init=False)  # each sheet's columns, by the family's names
    table: Profile = field(init=False)

    def __post_init__(self) -> None:
        self.called = called(self.sheets)
        self.common = _common_names(self.sheets)
        self.table = Profile(self._stacked())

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
        if "unfold" in known:
            tables = [view(self.table, tuple(name for name in known["unfold"] if name != NONE))]
        else:
            tables = [self.table, *views(self.table)]
        found = []
        for table in tables:
            if all(column(table, name) for _, name in named_columns(options)):
                said = resolved(table, known)
                found += [
                    self._judged(table, own, said) for own in dict.fromkeys(candidates(table, said))
                ]
        found.sort(key=lambda candidate: candidate.weight)
        repeated = [
            own for own in found[:3] if any("repeats" in o.settled_by for o in own.objections)
        ]
        found += [
            self._judged(own.table, replace(own.plan, repeats="apart"), resolved(own.table, known))
            for own in repeated
        ]
        return _varied(sorted(found, key=lambda candidate: candidate.weight))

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


def _varied(ranked: Sequence[Candidate]) -> list[Candidate]:
    """Those that give different figures, with no one layout's variants crowding out the rest."""
    kept, seen = dict[int, float](), Counter[Any]()
    for place, new in enumerate(ranked):
        if len(kept) < 16 and not any(_are_alike(ranked[old], new) for old in kept):
            kind = new.plan.layout, new.plan.who, new.plan.question_column, new.plan.unfold
            # One person's labels give no figures, so they are seldom what is meant.
            is_idle = new.is_lone and not ranked[0].is_lone
            kept[place] = new.weight + 0.6 * seen[kind] + 2 * is_idle * (1 + seen[kind])
            seen[kind] += 1
    return [ranked[place] for place in sorted(kept, key=kept.__getitem__)]


def _are_alike(old: Candidate, new: Candidate) -> bool:
    is_alternative = old.plan.repeats != new.plan.repeats and old.doubts
    return (
        old.table is new.table
        and not is_alternative
        and give_the_same(old.table, old.plan, new.plan)
    )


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


# The user's names for columns


def column(table: Profile, wanted: str) -> Names:
    """By its name or its position from 1. `first..last` gives all between."""
    if found := table.sheet.find(wanted):
        return (found,)
    if wanted.isdigit():
        return table.columns[int(wanted) - 1 : int(wanted)] if wanted != "0" else ()
    for dots in re.finditer(r"(?=\.\.)", wanted):
        ends = column(table, wanted[: dots.start()]) + column(table, wanted[dots.start() + 2 :])
        if len(ends) == 2 and FILE not in ends:
            return table.columns[table.columns.index(ends[0]) : table.columns.index(ends[1]) + 1]
    return ()


def _as_ranges(table: Profile, columns: Names) -> list[str]:
    places = [table.columns.index(name) for name in columns]
    shown = [
        n if table.has_header and len(n) < 40 else str(p + 1)
        for n, p in zip(columns, places, strict=True)
    ]
    shown = [
        own if column(table, own) == (name,) else name
        for own, name in zip(shown, columns, strict=True)
    ]
    runs = np.split(np.array(shown, dtype=object), np.flatnonzero(np.diff(places) != 1) + 1)
    return [own for run in runs for own in ([f"{run[0]}..{run[-1]}"] if len(run) > 4 else run)]


def named_columns(options: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each option that names a column, with that name."""
    found = [(name, options[name]) for name in ONE_COLUMN if name in options]
    found += [(n, own) for n in COLUMNS if n != "unfold" for own in options.get(n, ())]
    found += [("label_group", n) for own in options.get("label_group", {}).values() for n in own]
    return [(option, name) for option, name in found if name != NONE]


def resolved(table: Profile, options: Mapping[str, Any]) -> Said:
    def each(wanted: Sequence[str]) -> Names:
        return tuple(dict.fromkeys(name for own in wanted for name in column(table, own)))

    said = dict(options)
    said |= {name: each(options[name]) for name in COLUMNS if name in options}
    said |= {name: "".join(each([options[name]])[:1]) for name in ONE_COLUMN if name in options}
    group = options.get("annotator_group_column") or NONE
    said["groups"] = () if group == NONE else column(table, group)
    if "label_group" in options:
        said["label_group"] = tuple((q, each(own)) for q, own in options["label_group"].items())
        said.pop("label_column", None)
    return said


# Which tables belong together


def families_of(sheets: Sequence[Sheet]) -> list[Family]:
    found: list[list[Sheet]] = []
    profiles = {sheet: Profile(sheet) for sheet in sheets}
    for sheet in sheets:
        kin = (own for own in found if _are_kin(profiles[own[0]], profiles[sheet]))
        if (family := next(kin, None)) is None:
            found.append(family := [])
        family.append(sheet)
    return [Family(own) for own in found]


def _are_kin(first: Profile, other: Profile) -> bool:
    both = first, other
    shapes = [(t.sheet.format, t.sheet.known | {"match_by": None}, t.has_header) for t in both]
    common = {*map(names.key, first)} & {*map(names.key, other)}

    def key_of(table: Profile, name: str) -> str:
        return names.key(name if names.key(name) in common else _unsigned(table.sheet, name))

    these, those = ({key_of(t, n): n for n in t if not t.is_row_count(n)} for t in both)
    is_known = these.keys() == those.keys() or "label_column" in first.sheet.known
    if shapes[0] != shapes[1] or is_known:
        return shapes[0] == shapes[1]
    crowds = [{names.key(n) for n in t.hinted("annotator") if t[n].n_distinct > 1} for t in both]
    repeated = [len(set(t.sheet.titles.values())) < len(t.sheet.titles) - 1 for t in both]
    if crowds[0] != crowds[1] or repeated[0] != repeated[1] or not first.has_header:
        return False
    shared, (fewest, most) = these.keys() & those.keys(), sorted([len(these), len(those)])
    asked = [n for key, n in these.items() if key in shared and n in first.answer_like()]
    if 2 * len(shared) >= most and {*map(first.hint, asked)} - {
        "fact",
        "text",
        "part",
        "annotator",
    }:
        return True
    # Or each calls its one column of answers by a name of its own.
    own, theirs = (
        [n for key, n in columns.items() if key not in shared and n in t.answer_like()]
        for t, columns in zip(both, (these, those), strict=True)
    )
    is_near = bool(shared) and len(shared) >= min(most / 2, fewest - 1)
    is_one_each = is_near and len(own) == len(theirs) == 1 and not names.is_subject(*own)
    return is_one_each and alike(first.scale(*own), other.scale(*theirs))


def _unsigned(sheet: Sheet, name: str) -> str:
    """A column's name without that of its file, as `tone` for `tone_ana` in ana.csv."""
    person = {
        word for word in names.own_words(sheet.stem) if names.words(word)[0] not in names.GENERIC
    }
    kept = [word for word in names.own_words(name) if word not in person]
    return name if kept == names.own_words(name) else "_".join(kept) or PLAIN_QUESTION


def _common_names(sheets: Sequence[Sheet]) -> list[dict[str, str]]:
    """One name for each column in all files, be it `Tone`, `tone`, `tone_A` or just `A`."""
    if len(sheets) == 1 or sheets[0].format:
        return [{name: name for name in sheet} for sheet in sheets]
    spellings = Counter(name for sheet in sheets for name in sheet)
    usual: dict[str, str] = {}
    for name in sorted(spellings, key=lambda name: (-spellings[name], name.swapcase())):
        usual.setdefault(names.key(name), name)
    shared = Counter(key for sheet in sheets for key in set(map(names.key, sheet)))
    private = [[n for n in Profile(s).answer_like() if shared[names.key(n)] == 1] for s in sheets]
    is_one_each = all(len(own) == 1 for own in private)
    common = []
    for sheet, own in zip(sheets, private, strict=True):
        new = {name: PLAIN_QUESTION if is_one_each else _unsigned(sheet, name) for name in own}
        new |= {name: _unsigned(sheet, name) for name in own if _unsigned(sheet, name) != name}
        found: dict[str, str] = {}
        for name in sheet:
            spelling = usual.get(names.key(new.get(name, name)), new.get(name, name))
            found[name if spelling in found else spelling] = name
        common.append(found)
    return common


def called(sheets: Sequence[Sheet]) -> list[str]:
    """After the file, folder or sheet: the nearest that tells them apart by more than a number."""
    books = Counter(sheet.origin.path[:-1] for sheet in sheets)
    paths = []
    for path in (sheet.origin.path for sheet in sheets):
        is_lone_sheet = len(path) > 1 and names.stem(path[-2]) != path[-2] and books[path[:-1]] == 1
        is_sheet = is_lone_sheet and names.stem(path[-1]) == path[-1] and len(books) > 1
        paths.append([names.stem(name) for name in (path[:-1] if is_sheet else path)])
    depths = range(1, max(map(len, paths)) + 1)
    levels = [[path[-min(depth, len(path))] for path in paths] for depth in depths]
    telling = [level for level in levels if len(set(level)) > 1]
    shown = [_items_shown(sheet) for sheet in sheets] if telling[1:] else sheets
    telling.sort(
        key=lambda level: (
            not all(map(names.is_person, level)),
            len({re.sub(_BATCH, "", n) for n in level}) < 2,
            len({*zip(level, shown, strict=True)}) < len(sheets),  # someone would judge items twice
        )
    )
    if telling:
        return _shortened(telling[0])
    name = levels[0][0]
    is_one_person = len(sheets) == 1 or names.is_person(name)
    return levels[0] if is_one_person else [f"{name} {n}" for n in range(1, len(sheets) + 1)]


def _items_shown(sheet: Sheet) -> frozenset[str]:
    columns = [own.values for own in sheet.raw.values()]
    return frozenset(max(columns, key=lambda own: sum(map(len, own[:50])), default=()))


def _shortened(full: list[str]) -> list[str]:
    """`labels_A_week1` and `labels_B_week2` as `A` and `B`."""
    short = [re.sub(_BATCH, "", name).strip(" _-") for name in full]
    pieces = [re.split(_SEPARATOR, name) for name in (short if all(short) else full)]
    if all(fold("".join(own)) == fold("".join(pieces[0])) for own in pieces):
        pieces = [re.split(_SEPARATOR, name) for name in full]
    for end in (-1, 0):
        while all(len(own) > 2 and own[end] == pieces[0][end] for own in pieces):
            rest = [own[:-2] if end else own[2:] for own in pieces]
            if any(len("".join(own)) < 2 or "".join(own).isdigit() for own in rest):
                break
            pieces = rest
    return ["".join(own) for own in pieces]
