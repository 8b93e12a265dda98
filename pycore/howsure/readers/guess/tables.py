"""A plan for every table: which hold labels, and what the others are to them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from howsure.data.cells import fold, quoted
from howsure.errors import AmbiguousInput, InputError, Unmatched, flag
from howsure.readers import names
from howsure.readers.apply import part_of
from howsure.readers.containers.sources import Opened
from howsure.readers.guess import auxiliary_files
from howsure.readers.guess.auxiliary_files import Study
from howsure.readers.guess.describe import flag_column
from howsure.readers.guess.editions import check_editions, editions, team_labels
from howsure.readers.guess.families import Candidate, Family, doubts_about, families_of
from howsure.readers.guess.file_names import called
from howsure.readers.guess.keys import check_blocks, check_key
from howsure.readers.guess.nesting import views
from howsure.readers.guess.pins import pins_for
from howsure.readers.guess.profile import Profile
from howsure.readers.guess.said import column, named_columns
from howsure.readers.guess.scales import Scale, scale_of, share_within
from howsure.readers.guess.unsure import Unsure
from howsure.readers.join import comparable
from howsure.readers.options import NONE, OF_COLUMNS, ReadOptions, combined
from howsure.readers.plan import FILE, ROW_PER_JUDGMENT, Names, Pinned, TablePlan
from howsure.readers.preview import Preview, preview_of, previews_of
from howsure.readers.reasons import by_status
from howsure.readers.reshape import Part
from howsure.readers.sheet import NoLabels, Sheet
from howsure.readers.sides import compared
from howsure.readers.tools import flattened, tool_of
from howsure.readers.tools.generated import is_unlabelled
from howsure.wording import count

_OWN = ("called", "match_by", "item_set")


class Tables:
    """The tables of one reading. What is learnt of them is kept while options are tried."""

    def __init__(
        self,
        opened: Opened,
        options: ReadOptions,
        pinned: Pinned | None = None,
        kept: Mapping[str, Any] | None = None,
    ) -> None:
        self.kept = kept  # of a project: the options that were given for its earlier files
        self.pinned, self.pins = pinned, pins_for(opened, options, pinned)
        self.opened, self._families = opened, dict[tuple[Sheet, ...], list[Family]]()
        self.tools = [self._tool(n, options) for n in range(len(opened.sheets))]
        self.flat = flattened(opened.sheets, self.tools)

    def _tool(self, n: int, options: ReadOptions) -> str:
        if n in self.pins.tables:
            return self.pins.tables[n].plan.tool
        said = options | self.opened.said_of(n, options)
        tool = said.get("tool") or tool_of(self.opened.sheets[n])
        # These are told by little more than their looks, and the user knows better.
        is_overruled = said.get("layout") not in (
            None,
            "transposed" if tool == "forms" else "per-annotator",
        )
        return NONE if tool in ("forms", "doccano", "qrels") and is_overruled else tool

    def families(self, sheets: Sequence[Sheet]) -> list[Family]:
        if (key := tuple(sheets)) not in self._families:
            self._families[key] = families_of(sheets)
        return self._families[key]


class Attempt:
    """A plan and its judgments for each table, under one set of options."""

    def __init__(self, tables: Tables, options: ReadOptions) -> None:
        self._tables, self._options, self._opened = tables, options, tables.opened
        self._place = {s: n for n, s in enumerate(tables.flat) if isinstance(s, Sheet)}
        self.pins = pins_for(tables.opened, options, tables.pinned)  # an offer may undo some
        self.parts: dict[Sheet, Part] = {}
        self.unread: dict[int, str] = {}
        self.gold: list[Sheet] = []
        self.previews: list[Preview] = []
        for n, sheet in enumerate(tables.flat):
            if isinstance(sheet, NoLabels):
                self._pass_over(n, sheet)
        self._replaced = self._earlier_editions()
        self.pinned = self._pinned()
        self._families = families = self._sorted_by_name()
        self._is_alone = not self.pinned and not families[1:]
        ranked = {family: family.ranked(self._said(family)) for family in families}
        self._check_columns()
        main = None
        if not any(part.plan.labels for part in self.parts.values()):
            main = max(
                filter(ranked.get, families), key=lambda f: _standing(ranked[f]), default=None
            )
            if main is None:
                raise self._nothing_read()
            self._read(main, ranked[main])
        for family in sorted(families, key=lambda family: not _is_study(ranked[family])):
            if family is not main:
                self._beside(family, ranked[family])
        self._match_items()
        self._match_questions()

    def _earlier_editions(self) -> set[Sheet]:
        """The tables that a later edition takes the place of."""

        @cache
        def of_team(sheet: Sheet) -> Names:
            (family,) = self._tables.families([sheet])
            said = {n: own for n, own in self.said_of(sheet).items() if n in OF_COLUMNS}
            return team_labels(family, combined(said))

        def is_open(sheet: Sheet) -> bool:
            n, own = self._place[sheet], self._own(sheet)
            is_aside = n in self._opened.gold or n in self._opened.annotators
            is_aside |= any(name == FILE for _, name in named_columns(self.said_of(sheet)))
            return not is_aside and own.keys().isdisjoint({"treat_as", "called", "item_set"})

        found = [
            own
            for own in editions(list(filter(is_open, self._place)), of_team)
            if self._place[own.new] not in self.pins.tables or own.is_plain
        ]
        check_editions(found, self._name)
        for own in found:
            self.unread[self._place[own.old]] = f"{own.old.name} gave way to {own.new.name}."
        return {own.old for own in found}

    def _pinned(self) -> dict[Sheet, TablePlan]:
        """Saved plans, which also serve next week's tables with the same columns."""
        pins = self.pins.tables
        plans = {sheet: pins[n].plan for sheet, n in self._place.items() if n in pins}
        labelled = [sheet for sheet in plans if plans[sheet].treat_as == "annotator"]
        others = auxiliary_files.by_name(list(self._place)).keys() | plans.keys() if plans else ()
        new = [s for s in self._place if labelled and s not in others and not self._own(s)]
        for header in dict.fromkeys(map(tuple, new)):
            if kin := [own for own in labelled if tuple(own) == header]:
                later = [own for own in new if tuple(own) == header]
                for sheet, name in zip(later, called([*kin, *later])[len(kin) :], strict=True):
                    plans[sheet] = replace(plans[kin[-1]], called=name, item_set="")
        plans = {sheet: plan for sheet, plan in plans.items() if sheet not in self._replaced}
        for sheet, plan in plans.items():
            if plan.treat_as == "gold":
                self.gold.append(sheet)
            elif plan.treat_as != "nothing":
                self.parts[sheet] = part_of(sheet, plan)
        self.previews += previews_of(self.parts.values(), [*map(self._name, self.parts)])
        return plans

    def _sorted_by_name(self) -> list[Family]:
        """Sets aside what its name or the user says is no labels. The rest in families."""
        uses = auxiliary_files.by_name(list(self._place))
        uses |= {s: ("gold", "") for s, n in self._place.items() if n in self._opened.gold}
        uses |= {
            s: ("attributes", "") for s, n in self._place.items() if n in self._opened.annotators
        }
        by_options = defaultdict(list)
        for sheet, n in self._place.items():
            if sheet in self.pinned or sheet in self._replaced:
                continue
            use, why = uses.get(sheet, ("annotator", ""))
            own = self._own(sheet)
            is_guessed = use == "gold" and not (own.get("treat_as") or n in self._opened.gold)
            if is_guessed and auxiliary_files.may_be_a_person(sheet, self._place):
                choices = ({self._name(sheet): {"treat_as": own}} for own in ("annotator", use))
                why = f"{self._name(sheet)} may hold known answers, or one more person's labels."
                raise Unsure(why, ({"only_for": own} for own in choices))
            use = own.get("treat_as") or use
            if use == "annotator":
                by_options[repr([own.get(name) for name in OF_COLUMNS])].append(sheet)
            elif use == "gold":
                self.gold.append(sheet)
            elif use == "nothing":
                self.unread[n] = f"{sheet.name} {why or 'was left out, as asked'}."
            else:
                self._list(use, sheet)
        labels = [sheet for own in by_options.values() for sheet in own]
        written = auxiliary_files.written_votes(list(self._place), labels)
        if votes := [self._name(own) for own in written if not self._own(own).get("treat_as")]:
            why = f"{quoted(votes)} was written by howsure, and may repeat the other files."
            ways = ({n: {"treat_as": use} for n in votes} for use in ("nothing", "annotator"))
            raise Unsure(why, ({"only_for": own} for own in ways))
        # What is said of one table holds for its kin, unless they have options of their own.
        unspoken = by_options.pop(repr([None] * len(OF_COLUMNS)), [])
        first, *others = by_options.values() or [[]]
        together = sorted(first + unspoken, key=self._place.__getitem__)
        return [family for own in (together, *others) for family in self._tables.families(own)]

    def _name(self, sheet: Sheet) -> str:
        return self._opened.names[self._place[sheet]]

    def said_of(self, sheet: Sheet) -> ReadOptions:
        return self._options | self._own(sheet)

    def is_new(self, name: str) -> bool:
        """Whether a table is in no saved reading, and nothing was said of its repeats."""
        n = self._opened.names.index(name)
        return n not in self.pins.tables and "repeats" not in self._opened.said_of(n, self._options)

    def _own(self, sheet: Sheet) -> ReadOptions:
        return self._opened.said_of(self._place[sheet], self._options)

    def _said(self, family: Family) -> ReadOptions:
        """Options for the whole study hold for the tables that they can be meant for."""
        said: dict[str, Any] = {n: own for n, own in self._options.items() if n in OF_COLUMNS}
        tables = [family.table, *views(family.table)] if named_columns(said) else []
        for option, name in () if self._is_alone else named_columns(said):
            if not any(column(table, name) for table in tables):
                said.pop(option, None)
        is_long = bool(family.table.hinted("annotator") and family.table.hinted("item", "id"))
        if family.sheets[0].format or (is_long and not self._is_alone):
            said.pop("layout", None)
        own = ({n: v for n, v in self._own(s).items() if n in OF_COLUMNS} for s in family.sheets)
        group = self._options.get("annotator_group_column")
        return combined(said, *own, {"annotator_group_column": group})

    def _check_columns(self) -> None:
        """Each column that the options name must be in some table."""
        wanted = [(self._said(family), [family]) for family in self._families]
        wanted += [] if self.pinned else [(self._options, self._families)]
        for options, among in wanted:
            for option, name in named_columns(options) if among else ():
                tables = [table for own in among for table in (own.table, *views(own.table))]
                if not any(column(table, name) for table in tables):
                    cause = f'There is no column "{name}" for {flag(option)}.'
                    raise Unmatched(cause, f"There are {quoted(tables[0], 30)}.", option, ())

    def _selecting(self, family: Family, options: Mapping[str, Any]) -> ReadOptions:
        """The options, for this family alone."""
        if self._is_alone and "treat_as" not in options:
            return combined(options)
        sheets = family.sheets if "treat_as" in options else family.sheets[:1]
        return {"only_for": {self._name(s): options for s in sheets}}

    def _read(self, family: Family, ranked: list[Candidate], *more: Mapping[str, Any]) -> None:
        check_key(ranked[0].table, ranked[0].plan)
        doubts = doubts_about(ranked)
        if (
            self._is_alone
            and ranked[0].is_lone
            and any(own.plan.annotator_column for own in ranked)
        ):
            doubts = doubts or ["It may hold one person's labels, or several people's."]
        if doubts:
            choices = [ranked[0].options(), *more, *(own.options() for own in ranked[1:])]
            name = quoted(map(self._name, family.sheets), 3)
            why = f"It is not clear how to read {name}. {' '.join(doubts[:2])}"
            raise Unsure(why, (self._selecting(family, own) for own in choices))
        check_blocks(ranked[0].table, ranked[0].plan)
        plan = family.described(ranked[0], self._said(family))
        if "tick_column" not in self._said(family) and (ticks := ranked[0].tick_columns):
            why = f"In {quoted(ticks, 3)}, an empty cell may mean no, or that no answer was given."
            raise Unsure(
                why, (self._selecting(family, {"tick_column": own}) for own in (ticks, [NONE]))
            )
        if "status_column" not in self._said(family) and (
            flags := flag_column(ranked[0].table, plan)
        ):
            marked = ranked[0].table[flags].take(by_status(flags, ranked[0].table.sheet).filled)
            why = f'"{flags}" says {quoted(marked.values, 3)} in {count(len(marked), "row")}.'
            why += " That may mark them as not to be used."
            raise Unsure(
                why, (self._selecting(family, {"status_column": own}) for own in (flags, NONE))
            )
        self.parts |= self._parts_of(family, plan)
        name = self._name(family.sheets[0])
        self.previews.append(preview_of(ranked[0].table.sheet, plan, name, len(family.sheets)))

    def _parts_of(self, family: Family, plan: TablePlan) -> dict[Sheet, Part]:
        pairs = zip(family.sheets, family.plans(plan), strict=True)
        return {sheet: self._part(sheet, own) for sheet, own in pairs}

    def _part(self, sheet: Sheet, plan: TablePlan) -> Part:
        said: dict[str, Any] = {
            n: v for n, v in (self._options | self._own(sheet)).items() if n in _OWN
        }
        return part_of(sheet, replace(plan, tool=self._tables.tools[self._place[sheet]], **said))

    def _list(self, use: str, *sheets: Sheet) -> None:
        for sheet in sheets:
            plan = auxiliary_files.list_plan(sheet, use, self._own(sheet))
            self.parts[sheet] = self._part(sheet, plan)

    def _pass_over(self, n: int, why: InputError) -> None:
        """Note an unrelated file that was found among others. One that was given is an error."""
        if not self._opened.sheets[n].origin.found:
            raise why
        self.unread[n] = why.message

    def _nothing_read(self) -> InputError:
        if self.gold and not self._families:
            cause = f"{self.gold[0].name} holds known answers, not annotators' labels."
            return InputError(f"{cause} Give it together with the labels.")
        if any(is_unlabelled(sheet) for sheet in self._place) and not self._families:
            return InputError(
                "These are candidates that nobody has labelled: their class is only what a model "
                "was asked for. Give them together with annotators' labels."
            )
        found = [
            *map(auxiliary_files.why_no_labels, self._families),
            *self.unread.values(),
            *self._opened.unread,
        ]
        return InputError(
            f"Found no labels. {' '.join(found[:3]) or 'Give a CSV, JSON or workbook file.'}"
        )

    def _beside(self, family: Family, ranked: list[Candidate]) -> None:
        """A further family is more labels, or says something of the study so far, or is clutter."""
        study, sheet = Study(list(self.parts.values())), family.sheets[0]
        told = self._own(sheet).get("treat_as") == "annotator" or "layout" in self._own(sheet)
        is_open = self._own(sheet).keys() <= {"treat_as"}
        earlier = (own for own in self.parts.values() if own.plan.labels and is_open)
        if same := next(filter(None, map(family.continuing, earlier)), None):
            if same[0].plan.who == FILE and not (told or all(map(names.is_person, family.called))):
                why = "has no header, and may be one more person's labels."
                raise self._which_use(family, why, "annotator", "nothing")
            return self._read(family, same[:1])
        parts = self._parts_of(family, ranked[0].plan) if ranked else {}
        own = Study(list(parts.values()))
        fits = share_within(own.labels, study.labels) >= 0.5
        is_lone = bool(ranked) and ranked[0].plan.who == FILE and not family.sheets[1:]
        if told or (_is_study(ranked) and not doubts_about(ranked)):
            is_matrix = not (told or sheet.format or ranked[0].plan.layout in ROW_PER_JUDGMENT)
            if is_matrix and study.is_by_file and fits and not own.people <= study.people:
                why = "may set the other tables side by side, which would count their labels twice."
                raise self._which_use(family, why, "nothing", "annotator")
            return self._read(family, ranked)
        if use := study.listed_in(family.table, labels_fit=fits):
            may_be_labels = _is_study(ranked) and ranked[0].weight < 3.3
            if use == "items" and may_be_labels and not compared(sheet, sheet.__getitem__):
                return self._read(family, ranked, {"treat_as": "items"})
            if use == "items" and is_lone and "treat_as" not in self._own(sheet):
                self._check_listed(family, ranked[0].plan.labels, study)
            return self._list(use, *family.sheets)
        if (
            fits
            and is_lone
            and (ranked[0].plan.item_column or (study.is_by_file and not study.items))
        ):
            return self._one_more(family, ranked, study)
        if is_lone and not (fits or sheet.origin.found) and doubts_about(ranked):
            why = "shares no labels with the other files, and may not belong with them."
            raise self._which_use(family, why, "nothing", "annotator")
        if ranked and ((fits and ranked[0].plan.item_column) or not sheet.origin.found):
            return self._read(family, ranked, {"treat_as": "nothing"})
        for sheet in family.sheets:
            why = f"{sheet.name} shares no items or labels with the other files."
            self._pass_over(
                self._place[sheet],
                NoLabels(why if ranked else auxiliary_files.why_no_labels(family)),
            )
        return None

    def _check_listed(self, family: Family, labels: Names, study: Study) -> None:
        """Someone who is harsh, or types Y for yes, shares no labels with the others either."""
        is_signed = any(map(names.is_person, (*labels, family.sheets[0].stem)))
        may_be_signed = study.are_signed and not family.table.hint(labels[0])
        if (is_signed or may_be_signed) and len(labels) == len(study.questions) == 1:
            why = "has other labels than the rest. It may be a person's, or describe the items."
            theirs = {
                "treat_as": "annotator",
                "label_group": dict.fromkeys(study.questions, labels),
            }
            uses = theirs, {"treat_as": "items"}
            choices = (self._selecting(family, own) for own in (uses if is_signed else uses[::-1]))
            raise Unsure(f"{self._name(family.sheets[0])} {why}", choices)

    def _which_use(self, family: Family, why: str, *uses: str) -> Unsure:
        choices = (self._selecting(family, {"treat_as": use}) for use in uses)
        return Unsure(f"{self._name(family.sheets[0])} {why}", choices)

    def _one_more(self, family: Family, ranked: list[Candidate], study: Study) -> None:
        """One file of items and labels beside named annotators may be gold, or one more of them."""
        (sheet,), known = family.sheets, {fold(name): name for name in study.people}
        own = [
            known[word] for word in (fold(sheet.stem), *names.words(sheet.stem)) if word in known
        ]
        use = self._options.get("treat_as") or ("annotator" if own or study.is_by_file else None)
        if use == "gold":
            return self.gold.append(sheet)
        if use is None and self._options.get("layout") != "per-annotator":
            why = "names no annotator. It may hold the right answers, or one more person's labels."
            why += " If it holds your decisions, give it as --decisions." * sheet.has("decision")
            raise self._which_use(family, why, "gold", "annotator")
        family.called = own[:1] or family.called
        return self._read(family, ranked)

    def _match_items(self) -> None:
        """A row number holds only in its own file, as do ids that clash. Then texts decide."""
        known: dict[str, str] = {}
        for sheet, part in (
            sorted(self.parts.items(), key=lambda entry: self._place[entry[0]])
            if len(self.parts) > 1
            else ()
        ):
            plan, texts = part.plan, comparable(part.judgments.texts)
            shared = [item for item in texts if item in known]
            clash = sum(known[item] != texts[item] for item in shared) > len(shared) / 2
            is_local = not plan.item_column or Profile(part.sheet).is_row_count(plan.item_column[0])
            is_open = "match_by" not in sheet.known | self._options | self._own(sheet)
            is_open &= self._place[sheet] not in self.pins.tables
            if texts and (clash or is_local) and is_open and plan.layout != "transposed":
                self.parts[sheet] = replace(part, plan=replace(plan, match_by="text"))
            known = texts | known

    def _match_questions(self) -> None:
        """A table whose column is just `label` answers the question whose labels it uses."""
        loose = {s: p for s, p in self.parts.items() if _is_unnamed(p) and s not in self.pinned}
        if not loose or len(self.parts) == 1:
            return
        asked = Study([part for sheet, part in self.parts.items() if sheet not in loose]).questions
        for sheet, part in sorted(loose.items(), key=lambda entry: -len(entry[1].judgments)):
            (name, columns), labels = part.plan.label_group[0], scale_of(part.judgments.answer)
            found = question_for(
                name, labels, asked, sheet.name, self._options.get("question") or ""
            )
            if found is None and not labels:
                found = next(iter(asked), name)
            elif found is None or _has_own_labels(part, labels, asked[found]):
                found = sheet.stem if name in asked else name
            asked[found] = asked.get(found, Scale()) + labels
            if found != name and "label_group" not in self._own(sheet):
                gold = tuple((found, own) for _, own in part.plan.gold_column)
                plan = replace(part.plan, label_group=((found, columns),), gold_column=gold)
                question = part.judgments.question.renamed({name: found})
                self.parts[sheet] = replace(
                    part, plan=plan, judgments=replace(part.judgments, question=question)
                )

    @cached_property
    def named(self) -> dict[str, Part]:
        """In the order of the files, by the name that options give each."""
        return {self._name(own): self.parts[own] for own in self._place if own in self.parts}

    @property
    def in_order(self) -> list[Part]:
        return list(self.named.values())

    @property
    def labelled(self) -> dict[str, Part]:
        return {name: own for name, own in self.named.items() if own.plan.labels}

    def plans(self, gold: Mapping[Sheet, TablePlan]) -> Iterator[TablePlan]:
        plans = {**gold, **{sheet: part.plan for sheet, part in self.parts.items()}}
        for sheet, tool in zip(self._tables.flat, self._tables.tools, strict=True):
            plan = plans.get(sheet) if isinstance(sheet, Sheet) else None
            yield replace(plan or TablePlan("nothing"), tool=tool)


def _is_study(ranked: Sequence[Candidate]) -> bool:
    """Whether the likeliest plan finds more than one person's labels."""
    return bool(ranked) and not ranked[0].is_lone


def _standing(ranked: Sequence[Candidate]) -> tuple[int, ...]:
    best = ranked[0]
    is_aside = names.is_aside(best.table.sheet.origin.path)
    return (
        bool(best.table.sheet.format),
        _is_study(ranked) and not best.doubts,
        _is_study(ranked),
        not is_aside,
        not best.doubts,
        len(best.table),
    )


def _is_unnamed(part: Part) -> bool:
    """Whether its one question is called no more than `label`, or after the file's annotator."""
    plan = part.plan
    if len(plan.label_group) != 1 or plan.question_column:
        return False
    name = plan.label_group[0][0]
    is_signed = plan.who == FILE and names.key(name) == names.key(plan.called)
    return names.hint(name) == "label" or (is_signed and not names.is_subject(name))


def _has_own_labels(part: Part, labels: Scale, known: Scale) -> bool:
    return len(labels) > 1 and part.plan.who != FILE and not share_within(labels, known)


def question_for(
    name: str, labels: Scale, asked: Mapping[str, Scale], file: str, wanted: str
) -> str | None:
    """The question that a column of this name and these labels belongs to, if any."""
    if same := [question for question in asked if names.key(question) == names.key(name)]:
        return same[0]
    fits = {question: share_within(labels, own) for question, own in asked.items()}
    best = [question for question, fit in fits.items() if fit > 0 and fit == max(fits.values())]
    if len(best) > 1 and wanted:
        best = names.matching(wanted, best) or best
    if len(best) > 1:
        raise AmbiguousInput(
            f"The labels in {file} fit {count(len(best), 'question')}. Which do they answer? "
            "Naming their column after the question settles it for good.",
            "question",
            best,
        )
    return best[0] if best else None
