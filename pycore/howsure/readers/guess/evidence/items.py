"""Does the key identify a row?"""

from collections.abc import Iterator

import numpy as np

from howsure.data.cells import label_key, quoted
from howsure.readers import names
from howsure.readers.guess import keys
from howsure.readers.guess.columns import (
    naming,
)
from howsure.readers.guess.evidence.objection import (
    CLEARLY,
    DOUBT,
    LABELS,
    Objection,
    crossed_column,
    unit_of,
)
from howsure.readers.guess.profile import ROW, Profile, remembered
from howsure.readers.guess.scales import alike, is_generic
from howsure.readers.guess.systems import systems_in
from howsure.readers.join import ending_alike, first_spellings, number_of, stem_of
from howsure.readers.plan import FILE, RECORD, ROW_PER_JUDGMENT, Names, TablePlan
from howsure.readers.unfold import LIST, NUMBER, SYSTEM, split_by_system, systems_among

_MOST_QUESTIONS = 20  # that a column is likely to name
_ITEM_OR_QUESTION = names.set_of("question questionname task taskname tasktype")


def identifies_rows(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    if plan.layout == "transposed":
        return
    yield from _keeps_systems_apart(table, plan)
    unit, is_long = unit_of(table, plan), plan.layout in ROW_PER_JUDGMENT
    by_item = ("item_column",)
    has_others = is_long and (plan.who != FILE or table.has_files)
    whose = (plan.who,) * bool(plan.who) if has_others else None
    if finer := keys.finer_than(table, unit, whose, (plan.who, *plan.labels)):
        why = f'Rows of one item differ in "{finer}", so they may be different items.'
        yield Objection(DOUBT + (table.hint(finer) == "part"), why, by_item)
    has_finer_items = any(not table.follows(name, unit) for name in table.hinted("item"))
    for name in table.hinted("part") if has_others and not finer else ():
        if (
            name not in (plan.who, *plan.labels)
            and not table.follows(name, unit)
            and not (plan.who and table.follows(name, (plan.who,)) and not has_finer_items)
        ):
            yield Objection(DOUBT, f'Rows of one item differ in "{name}".', by_item)
            break
    if is_long:
        paired = table.paired(unit) if has_others else 0
        yield Objection((1 - paired) * (1 if plan.who else 4) if paired else 4, "", by_item)
    ranks = [keys.rank(table, name) for name in plan.item_column]
    if has_others and ranks and min(ranks) >= keys.UNKNOWN and table.paired(unit):
        is_label = len(ranks) == 1 and alike(table.scale(unit[0]), table.scale(plan.labels[0]))
        if plan.who and table.is_crossed(unit, plan.who):
            yield Objection(table.has_header * (1 + (min(ranks) == keys.UNLIKELY)), "", by_item)
        elif is_label or table.has_header:
            why = f"{quoted(plan.item_column)} may not name the items."
            yield Objection(DOUBT + is_label + (min(ranks) == keys.UNLIKELY), why, by_item)
    yield Objection(
        min(ranks, default=keys.UNLIKELY) / 20 * has_others + len(ranks) / 50, "", by_item
    )
    given = (name for name in plan.item_column if name != NUMBER)
    for name in sorted(given, key=lambda n: (not keys.is_part(table, n), -table[n].n_distinct))[1:]:
        if not keys.is_part(table, name):
            why = f'"{name}" may be a part of the item, or say which question a row answers.'
            yield Objection(DOUBT, why, ("item_column", "question_column"))
    for name in plan.item_column if has_others and plan.who and ranks[1:] else ():
        if keys.is_own_system(table, name, plan.who):
            why = f'"{name}" may be a part of the item, or a fact about the annotators.'
            yield Objection(DOUBT - 0.5, why, by_item)
    for name in plan.item_column if has_others else ():
        if _is_like_answers(table, plan, name):
            yield Objection(1, f'"{name}" may be an answer, or a part of the item.', by_item)
    pool = () if is_long else plan.label_group[0][1]
    are_people = bool(pool) and (naming(pool) == "people" or {*map(table.hint, pool)} == {"member"})
    for name in plan.item_column if len(ranks) > 1 and not (has_others or are_people) else ():
        if table.hint(name) == "person" or "subject" in names.words(name):
            yield Objection(DOUBT, f'"{name}" may say who judged.', ("item_column", "layout"))
    if not has_others and (who := crossed_column(table, ())) and who not in unit:
        are_people |= plan.layout == "counts"  # or counts of people
        why = f'"{who}" may say who judged, and rows be judgments of one item.'
        yield Objection(0) if are_people else Objection(DOUBT + 0.5, why, by_item)
    ids = (n for n in table.hinted("id") if table.has_files and not table.follows(FILE, (n,)))
    if RECORD in unit and (table.hinted("item") or any(name not in table.new for name in ids)):
        yield Objection(CLEARLY, "", by_item)
    if table.has_files and _parts_files_that_agree(table, plan, unit):
        why = "The files give much the same answers under the same ids."
        yield Objection(DOUBT, why, (*by_item, "question_column"))
    if not plan.item_column:
        yield from _by_position(table, plan)
    yield from _asks_one_question(table, plan, unit)


def _parts_files_that_agree(table: Profile, plan: TablePlan, unit: Names) -> bool:
    """Corrections say much the same as the first file. Other items or questions do not."""
    sizes = table[FILE].counts
    if plan.is_anonymous or not (
        RECORD in unit or (FILE in unit and min(sizes) < 0.8 * max(sizes))
    ):
        return False
    named = [name for name in unit if name not in (FILE, ROW, RECORD)]
    ids = named or [n for n in table.hinted("item", "id") if not table.is_row_count(n)][:1]
    key = (*ids, *[plan.who] * (plan.who not in ("", FILE)))
    if not ids or table.repeats(key) == table.repeats((*key, FILE)):
        return False
    return bool(np.mean([table.agreement_within(name, key)[0] for name in plan.labels[:5]]) > 0.4)


def _is_like_answers(table: Profile, plan: TablePlan, name: str) -> bool:
    """A whole key that has the labels' words, or a needless part on which people mostly agree."""
    if not table.has_few_labels(name):
        return False
    if not (rest := tuple(own for own in unit_of(table, plan) if own != name)):
        own = table.scale(name)
        return not is_generic(own) and alike(own, table.scale(plan.labels[0]))
    is_needless = plan.who and not table.repeats((*rest, plan.who))
    return bool(is_needless) and not table.follows(name, rest) and table.agrees_within(name, rest)


def _keeps_systems_apart(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    """Systems that have columns of their own are a part of the item, unless the user wants each
    one's figures alone. Pooled columns of models are judges'."""
    if not (systems := systems_among(table.unfold) or systems_in(table)):
        return
    why = f"{quoted(systems, 3)} may be systems, of which the same is asked."
    if systems_among(table.unfold):
        item = plan.item_column
        is_judged = plan.layout not in ROW_PER_JUDGMENT or table.paired(unit_of(table, plan))
        is_sound = is_judged and {*item} - {SYSTEM} and table.follows(SYSTEM, item)
        yield Objection(DOUBT - 0.5 if is_sound else DOUBT + 5, why, ("unfold",))
        return
    split = split_by_system(plan.labels, systems)
    whose = [{split[n][0] for n in own if n in split} for _, own in plan.label_group]
    are_dropped = not split_by_system(table, systems)
    if are_dropped or len({min(own) for own in whose if len(own) == 1}) > 1:
        yield Objection(DOUBT, why, ("unfold", *LABELS))


def _by_position(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    ids = [
        n for n in table.hinted("item", "id") if not table.is_row_count(n) and n not in plan.labels
    ]
    if plan.who == FILE and table.has_files:
        others = [
            n
            for n in table
            if table.repeats((n, FILE)) < len(table) / 5 and table[n].n_filled > len(table) / 2
        ]
        others = [
            n for n in others if keys.rank(table, n) <= keys.UNKNOWN and table.paired((n,)) > 0.5
        ]
        others = [n for n in others if n in ids or not table.is_numeric(n) or table.is_counter(n)]
        is_aligned = all(table.departures(name, (ROW,)) < 0.1 for name in others)
        last = {
            int(table.sheet.lines[table[FILE].codes == n].max())
            for n in range(table[FILE].n_distinct)
        }
        why = "The files have no ids in common, and their rows do not line up."
        is_sound = is_aligned and ((len(last) == 1 and not ids) or bool(others))
        shown = [n for n in table if table.is_prose(n) and table.is_complete(n)]
        if not others and "text" in map(table.hint, shown):  # and it is another in each file
            is_sound &= any(table.paired((name,)) > 0.1 for name in shown)
        for name in (n for n in table if not others and _is_respelled(table, n)):
            is_sound, why = False, f'The files may write "{name}" in different ways.'
        yield (
            Objection(0.5 + bool(others))
            if is_sound
            else Objection(DOUBT + 1, why, ("item_column",))
        )
    elif ids and all(table.repeats((n,)) > len(table) / 4 for n in (ids[0], *table.hinted("text"))):
        why = f'"{ids[0]}" repeats, so rows may be judgments of one item.'
        yield Objection(DOUBT + 0.5, why, ("item_column",))
    elif asked := next((n for n in table.columns[1:4] if _recurs_under_each(table, plan, n)), ""):
        why = f'"{asked}" may say which question a row answers, or be a part of the item.'
        yield Objection(DOUBT + 0.5, why, ("item_column", "question_column"))
    else:
        texts = (name for name in table if keys.rank(table, name) in (keys.PATH, keys.TEXT))
        are_twins = ids and all(table.repeats((name,)) for name in (*ids, *texts))
        why = f'Some rows have the same "{ids[0]}", and may be one item.' if are_twins else ""
        yield Objection(1.5 if ids else 0.05, why, ("item_column",))


def _recurs_under_each(table: Profile, plan: TablePlan, name: str) -> bool:
    """As the domains of a checklist do under each study that the first column names."""
    is_open = table.hint(name) in (None, "fact") and name not in (plan.who, *plan.labels)
    is_few = is_open and 1 < table[name].n_distinct <= _MOST_QUESTIONS
    return is_few and not table.is_numeric(name) and table.is_crossed(table.columns[:1], name)


@remembered
def _is_respelled(table: Profile, name: str) -> bool:
    values = ending_alike(table[name].values) if keys.rank(table, name) <= keys.TEXT else []
    return any(len(first_spellings(values, key)) > len(values) / 4 for key in (stem_of, number_of))


def _asks_one_question(table: Profile, plan: TablePlan, unit: Names) -> Iterator[Objection]:
    asked, settled_by = plan.question_column, ("question_column",)
    if LIST in table.new:
        lists = table[LIST].values
        why = f"The lists {quoted(lists, 3)} may belong together, or each be a question."
        if asked != LIST or any(map(names.is_person, lists)):
            yield Objection(0.5 + 2 * (asked != LIST), why, settled_by)
        elif plan.who and _are_teams(table, plan):
            yield Objection(DOUBT, why, settled_by)
    if asked:
        recurs = not table.follows(asked, unit[:-1]) and table[asked].n_distinct < len(table) / 4
        is_named = recurs and _names_questions(table, asked, unit)
        # One that explains no repeats may just be made from the answers.
        whose = (plan.who,) * bool(plan.who)
        is_needed = table.follows(asked, unit[:-1]) or table.repeats((*unit[:-1], *whose))
        if not is_named and not (is_needed and _splits_the_scale(table, asked, plan.labels)):
            why = f'"{asked}" may say which question a row answers, or be a part of the item.'
            is_many = table[asked].n_distinct > table.n_groups(unit[:-1])
            weight = DOUBT + 0.1 + (not recurs or is_many) + keys.is_part(table, asked) / 2
            weight += 2 * (is_many and table[asked].n_distinct > _MOST_QUESTIONS)
            yield Objection(weight, why, settled_by)
        return
    for name in (n for n in unit if names.is_called(n, *_ITEM_OR_QUESTION) or _is_worded(table, n)):
        rest = tuple(other for other in unit if other != name)
        is_prompt = {*map(table.hint, rest)} == {"part"} and not _is_worded(table, name)
        if rest and not table.follows(name, rest) and not is_prompt:
            yield Objection(
                DOUBT + 0.05, f'"{name}" may say which question a row answers.', settled_by
            )
            return
    for name in keys.asked_of_some(table, unit, plan.who) if plan.layout == "long" else ():
        if name not in plan.labels:
            why = f'"{name}" may say which question a row answers.'
            yield Objection(DOUBT + 0.05, why, settled_by)
            return
    for name in (*table.answer_like()[:30], *unit, *[FILE] * table.has_files):
        if name in (ROW, plan.who, *plan.labels) or not 1 < table[name].n_distinct < len(table) / 4:
            continue
        if name != FILE and table.hint(name) != "question" and not table.follows(name, unit):
            continue
        is_named = name != FILE and _names_questions(table, name, unit)
        if is_named or (plan.layout != "counts" and _splits_the_scale(table, name, plan.labels)):
            yield Objection(
                DOUBT + 0.05, f'"{name}" may say which question a row answers.', settled_by
            )
            return


def _is_worded(table: Profile, name: str) -> bool:
    """Whether its values read like things that are asked."""
    values = table[name].values if name != ROW and table[name].n_distinct <= _MOST_QUESTIONS else []
    worded = sum(own.isalpha() and names.is_subject(own) for own in values)
    return worded * 2 > len(values)


def _are_teams(table: Profile, plan: TablePlan) -> bool:
    """Whether lists with the same labels, and not named after a question, have their own people."""
    return (
        table.n_groups((plan.who, LIST)) < 1.5 * table.n_groups((plan.who,))
        and not all(map(names.is_subject, table[LIST].values))
        and not _splits_the_scale(table, LIST, plan.labels)
    )


def _names_questions(table: Profile, name: str, unit: Names) -> bool:
    """A "question" or a "task" may as well be the item, unless a few recur over many items."""
    if name == FILE:
        return all(map(names.is_subject, table[FILE].values))
    rest = tuple(other for other in unit if other != name)
    is_few = name in unit and table[name].n_distinct <= min(
        _MOST_QUESTIONS, table.n_groups(rest) / 3
    )
    are_ids = any(
        own[-1:].isdigit() and not names.is_subject(own) for own in table[name].values[:20]
    )
    is_either = is_few and (
        names.is_called(name, "question") or (names.is_called(name, "task") and not are_ids)
    )
    return is_either or table.hint(name) == "question" or name == LIST


@remembered
def _splits_the_scale(table: Profile, name: str, labels: Names) -> bool:
    """Whether some values of this column go with labels that the others never have."""
    most = 12 if table.is_numeric(labels[0]) else 200
    if table[name].n_distinct > 50 or len(table.scale(labels[0])) > most:
        return False
    rows = np.flatnonzero(table[labels[0]].filled)[:50_000]
    column, answers = table[name].take(rows), table[labels[0]].take(rows).map(label_key)
    seen = np.zeros((len(column.values), len(answers.values)), dtype=np.int32)
    np.add.at(seen, (column.codes, answers.codes), 1)
    is_varied = (seen.sum(axis=1) >= 10) & (seen.max(axis=1) < 0.9 * seen.sum(axis=1))
    linked = np.linalg.matrix_power((seen > 0) @ (seen > 0).T, 8)
    return not linked[is_varied][:, is_varied].all()
