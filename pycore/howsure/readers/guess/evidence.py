"""What speaks against a plan. All candidates are judged here, by the same few questions.

A doubt is an objection that only the user can overrule. So a plan is followed unasked only if it
has no doubt, and every plan that gives other figures is clearly worse.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from howsure.data.cells import label_key, quoted
from howsure.data.column import occurrence
from howsure.readers import names
from howsure.readers.guess import keys
from howsure.readers.guess.candidates import even_runs, grid_raters, possible_annotators
from howsure.readers.guess.columns import (
    AGREEMENT,
    CLEAR_AGREEMENT,
    Columns,
    holds_people,
    naming,
    person_in,
)
from howsure.readers.guess.groups import grids, is_survey, misnamed_groups
from howsure.readers.guess.nesting import holds_votes, views
from howsure.readers.guess.profile import ROW, Profile, remembered
from howsure.readers.guess.questions import one_hot, question_columns
from howsure.readers.guess.raters import rater_pools
from howsure.readers.guess.scales import agreement_across, alike, by_scale, is_generic
from howsure.readers.headers import own_names
from howsure.readers.plan import FILE, RECORD, ROW_PER_JUDGMENT, Names, TablePlan
from howsure.readers.unfold import KEY, LIST, numbered_runs

DOUBT = 3.0  # the weight of a doubt; a lighter objection is a preference
CLEARLY = 2.0  # by how much a plan must lead
FEW = 3  # differing answers that may be dropped unasked, or one in 500

_ITEM_OR_QUESTION = names.set_of("question questionname task taskname tasktype")
_LABELS = ("label_column", "label_group")


class Objection(NamedTuple):
    weight: float
    doubt: str = ""  # what to tell the user, if it is one
    settled_by: Names = ()  # any of these options overrules it


def objections(table: Profile, plan: TablePlan) -> list[Objection]:
    checks = _keeps_the_answers, _identifies_rows, _names_annotators, _pools_one_question
    return [found for check in (*checks, _accounts_for_answers) for found in check(table, plan)]


def unit_of(table: Profile, plan: TablePlan) -> Names:
    """The columns that say what a row's answers are about."""
    is_shared = FILE in (plan.who, plan.question_column) or not table.has_files
    item = plan.item_column or ((ROW,) if is_shared else (ROW, FILE))
    return (*item, plan.question_column) if plan.question_column else item


def agreement_under(table: Profile, plan: TablePlan) -> tuple[float, float]:
    """On the question that is most agreed on, and the most that chance would give."""
    if plan.layout in ROW_PER_JUDGMENT:
        return max(table.agreement_within(n, unit_of(table, plan)) for n in plan.labels[:10])
    found = [(0.0, 0.0)]
    for _, pool in plan.label_group[:10] if plan.layout != "counts" else ():
        matrix, numeric = table.matrix(pool)
        matrix = matrix.T[:500] if plan.layout == "transposed" else matrix
        found.append((agreement_across(matrix, numeric), max(0.1, 2 / matrix.size**0.5)))
    return max(found)


def are_few(lost: int, of: int) -> bool:
    return lost <= max(FEW, of / 500)


# Does it keep the answers?


def _keeps_the_answers(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    if plan.layout == "long" and plan.is_anonymous:
        return
    key = (*unit_of(table, plan), *[plan.who] * bool(plan.who))
    if plan.layout == "transposed":
        key = (plan.who,) if plan.who and table[plan.who].n_filled == len(table) else (ROW, FILE)
    if not (repeats := table.repeats(key)) or _lacks_ids(table, plan):
        return
    lost = sum(table.differing(key, name) for name in plan.labels[:50])
    share = repeats / len(table)
    if plan.repeats == "apart" and _are_twin_items(table, plan, key):
        yield Objection(0.5)
    elif are_few(lost, len(table) * len(plan.labels[:50])):
        is_slight = share < 0.3 or table.has_files or plan.layout == "transposed"
        yield Objection((1 if is_slight else 2.5) + (plan.repeats == "apart"), "", ("repeats",))
    else:
        why = f"In {repeats:,} rows an annotator answers an item again, often differently."
        weight = DOUBT + 4 * share + (plan.repeats == "apart") * 0.2
        yield Objection(weight, why, ("repeats",))


def _lacks_ids(table: Profile, plan: TablePlan) -> bool:
    """Rows without an id are no repeats of each other. The receipt has them, or an error does."""
    ids = table[plan.item_column[0]] if len(plan.item_column) == 1 else None
    pairs = (*plan.item_column, *filter(None, (plan.who, plan.question_column)))
    return ids is not None and table.repeats(pairs) < len(table) - ids.n_filled


def _are_twin_items(table: Profile, plan: TablePlan, key: Names) -> bool:
    """Whether a text that is met twice is met twice by everyone, as two items would be."""
    if not all(keys.rank(table, name) == keys.TEXT for name in plan.item_column):
        return False
    again = occurrence(table.groups(key)) == 1
    times = np.bincount(table.groups(unit_of(table, plan))[again])
    return again.mean() < 0.2 and bool(np.all(times != 1))


# Does the key identify a row?


def _identifies_rows(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    if plan.layout == "transposed":
        return
    unit, is_long = unit_of(table, plan), plan.layout in ROW_PER_JUDGMENT
    by_item = ("item_column",)
    has_others = is_long and (plan.who != FILE or table.has_files)
    whose = (plan.who,) * bool(plan.who) if has_others else None
    if finer := keys.finer_than(table, unit, whose, (plan.who, *plan.labels)):
        why = f'Rows of one item differ in "{finer}", so they may be different items.'
        yield Objection(DOUBT, why, by_item)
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
    for name in sorted(
        plan.item_column, key=lambda name: (not keys.is_part(table, name), -table[name].n_distinct)
    )[1:]:
        if not keys.is_part(table, name):
            why = f'"{name}" may be a part of the item, or say which question a row answers.'
            yield Objection(DOUBT, why, ("item_column", "question_column"))
    for name in plan.item_column if len(ranks) > 1 and not has_others else ():
        if table.hint(name) == "person" or "subject" in names.words(name):
            yield Objection(DOUBT, f'"{name}" may say who judged.', ("item_column", "layout"))
    if not has_others and (who := _crossed_column(table, ())) and who not in unit:
        are_people = not is_long and naming(plan.label_group[0][1]) == "people"
        are_people |= plan.layout == "counts"  # or counts of people
        why = f'"{who}" may say who judged, and rows be judgments of one item.'
        yield Objection(0) if are_people else Objection(DOUBT + 0.5, why, by_item)
    if RECORD in unit and table.hinted("item"):
        yield Objection(CLEARLY, "", by_item)
    if not plan.item_column:
        yield from _by_position(table, plan)
    yield from _asks_one_question(table, plan, unit)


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
        is_sound = is_aligned and (len(last) == 1 or bool(others))
        yield (
            Objection(0.5 + bool(others))
            if is_sound
            else Objection(DOUBT + 1, why, ("item_column",))
        )
    elif ids and all(table.repeats((n,)) > len(table) / 4 for n in (ids[0], *table.hinted("text"))):
        why = f'"{ids[0]}" repeats, so rows may be judgments of one item.'
        yield Objection(DOUBT + 0.5, why, ("item_column",))
    else:
        yield Objection(1.5 if ids else 0.05, "", ("item_column",))


@remembered
def _crossed_column(table: Profile, unit: Names) -> str | None:
    """One that meets each value of another or two once, as annotators meet items and questions."""
    free = [name for name in possible_annotators(table) if name not in unit]
    for size in (1, 2):
        for name in free:
            others = combinations((other for other in free if other != name), size)
            if any(table.is_crossed((*unit, *own), name) for own in others):
                return name
    return None


def _asks_one_question(table: Profile, plan: TablePlan, unit: Names) -> Iterator[Objection]:
    asked, settled_by = plan.question_column, ("question_column",)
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
            yield Objection(weight, why, settled_by)
        return
    for name in (name for name in unit if _may_name_questions(table, name)):
        rest = tuple(other for other in unit if other != name)
        if rest and not table.follows(name, rest) and "part" not in map(table.hint, rest):
            yield Objection(
                DOUBT + 0.05, f'"{name}" may say which question a row answers.', settled_by
            )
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


def _may_name_questions(table: Profile, name: str) -> bool:
    values = table[name].values if name != ROW and table[name].n_distinct <= 20 else []
    worded = sum(own.isalpha() and names.is_subject(own) for own in values)
    return names.key(name) in _ITEM_OR_QUESTION or worded * 2 > len(values)


def _names_questions(table: Profile, name: str, unit: Names) -> bool:
    """A "question" or a "task" may as well be the item, unless a few recur over many items."""
    if name == FILE:
        return all(map(names.is_subject, table[FILE].values))
    rest = tuple(other for other in unit if other != name)
    is_few = name in unit and table[name].n_distinct <= min(20, table.n_groups(rest) / 3)
    are_ids = any(
        own[-1:].isdigit() and not names.is_subject(own) for own in table[name].values[:20]
    )
    is_either = is_few and (
        names.key(name) == "question" or (names.key(name) == "task" and not are_ids)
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


# Are the annotators annotators?


def _names_annotators(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    named = [name for name in table.hinted("annotator") if name not in plan.labels]
    named = [
        name
        for name in named
        if (table[name].n_distinct > 1 or not table.has_files)
        and table[name].n_filled > len(table) / 2
    ]
    settled_by = ("annotator_column", "layout")
    if (
        named
        and plan.who not in named
        and not (
            plan.who
            and table.follows(plan.who, (named[0],))
            and table.follows(named[0], (plan.who,))
        )
    ):
        is_long = plan.layout in ROW_PER_JUDGMENT
        yield Objection(DOUBT + 1, f'"{named[0]}" may say who judged.' * is_long, settled_by)
    if plan.layout == "transposed":
        yield from _rows_are_annotators(table, plan)
    elif plan.layout not in ROW_PER_JUDGMENT:
        yield from _columns_are_annotators(table, plan)
    elif plan.who == FILE:
        yield from _files_are_annotators(table, plan)
    elif not plan.who:
        yield from _nobody_is_named(table, plan)
    else:
        yield from _column_says_who(table, plan)


def _files_are_annotators(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    yield Objection(0.1)
    pools = by_scale({name: table.scale(name) for name in plan.labels}) if table.has_files else []
    if not pools or len(pool := pools[0]) < 2:
        return
    is_run = naming(pool) != "subjects" and numbered_runs(pool) and not holds_people(table, FILE)
    across = any(table.agrees_within(name, unit_of(table, plan)) for name in pool[:10])
    if (
        naming(pool) == "people"
        or is_run
        or (not across and _agreement(table, pool) > CLEAR_AGREEMENT)
    ):
        why = f"The columns {quoted(pool, 3)} may be annotators, and the files no people."
        yield Objection(DOUBT + 1, why, ("layout",))


def _nobody_is_named(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    unit, settled_by = unit_of(table, plan), ("annotator_column", "layout")
    is_keyed = any(keys.rank(table, name) < keys.UNKNOWN for name in unit)
    # With nobody named, little shows a wrong key. So only the plainest table is taken on trust.
    is_plain = table.outer or not (plan.labels[1:] or plan.item_column[1:])
    why = "" if is_plain else "No column says who judged, so a row may not be one judgment."
    yield Objection((1.5 if is_keyed else 3.5) + bool(why), why, settled_by)
    possible = [name for name in possible_annotators(table) if name not in unit]
    found = [n for n in possible if table.hint(n) in ("annotator", "person")]
    found += [name for name in possible if table.is_crossed(unit, name)]
    personal = [n for n in possible if names.is_person(n) or holds_people(table, n)]
    personal += [name for name in possible if name in table.new and table.hint(name) == "id"]
    found += [n for n in personal if table.repeats((*unit, n)) <= len(table) - table[n].n_filled]
    found += filter(None, [_crossed_column(table, unit)])
    if table.has_files and table.repeats((*unit, FILE)) < table.repeats(unit) / 4:
        found.append(FILE)
    if found:
        yield Objection(DOUBT + 2, f'"{found[0]}" may say who judged.', ("annotator_column",))
    elif not table.has_files and not table.outer and table.repeats((ROW,)):
        yield Objection(DOUBT + 3, "The files may be one person's.", ("annotator_column",))


def _column_says_who(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    who, unit, hint = plan.who, unit_of(table, plan), table.hint(plan.who)
    why, settled_by = f'"{who}" may not say who judged.', ("annotator_column",)
    if table[who].n_filled < 0.75 * len(table):
        yield Objection(DOUBT * table.has_files, "", settled_by)
    if hint == "annotator":
        # As "annotator_id" over "worker_index", and never a name that is new in every row.
        yield Objection(table.is_numeric(who) / 100 + (not table.repeats((who,))), "", settled_by)
    elif hint == "person" or who == KEY:
        is_odd = table.is_prose(who) or (table.has_files and table.follows(who, unit))
        yield Objection(DOUBT + 1, why, settled_by) if is_odd else Objection(0.2)
    else:
        is_subject = "subject" in names.words(who) and table.hint(unit[0]) in ("item", "text")
        is_crossed, is_many = (
            table.is_crossed(unit, who),
            table.n_groups((who,)) > table.n_groups(unit),
        )
        is_second = not table.has_header and table.columns[:2] == (unit[0], who) and not is_many
        is_named = (holds_people(table, who) and hint != "part") or is_subject or is_second
        if not (is_named and is_crossed) and not (is_subject and not table.repeats((*unit, who))):
            is_odd = is_many or hint in ("item", "text", "part")
            is_odd |= all(map(names.is_subject, table[who].values[:20]))
            yield Objection(2.5 + is_odd + (not is_crossed) * 2.5, why, settled_by)


@remembered
def _agreement(table: Profile, pool: Names) -> float:
    return agreement_across(*table.matrix(pool))


@remembered
def _agrees_downwards(table: Profile, pool: Names) -> bool:
    """Labels of one item match more often than one person's labels of different items."""
    matrix, numeric = table.matrix(pool)
    return agreement_across(matrix.T[:500], numeric) > max(0, _agreement(table, pool)) + AGREEMENT


def _headers(table: Profile, plan: TablePlan) -> list[Names]:
    is_grid = plan.layout in ("grouped", "transposed")
    return [
        tuple(own_names(table.sheet, plan, q, own)) if is_grid else own
        for q, own in plan.label_group
    ]


def _columns_are_annotators(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    pool, by_layout = plan.label_group[0][1], ("layout",)
    kind = naming(_headers(table, plan)[0]) if table.has_header else "initials"
    shown = quoted(pool, 3)
    is_tally = kind != "people" and any(set(run) & set(pool) for run in even_runs(table))
    if plan.layout == "counts":
        is_even = pool in even_runs(table)
        yield Objection(
            DOUBT + (0 if is_tally and is_even else 3.5), f"{shown} may count votes.", by_layout
        )
        return
    if is_tally:
        why = f"The columns {shown} add up as counts of votes do."
        yield Objection(DOUBT + 0.2 if kind == "initials" else 0.5, why, by_layout)
    if (named := {*pool} & {*table.hinted("annotator")}) and (left := table.hinted("label")):
        why = f'"{min(named)}" may say who gave the labels in "{left[0]}".'
        yield Objection(DOUBT * (left[0] not in pool), why, by_layout)
    if plan.layout == "anonymous" or kind == "turns":
        why = f"{shown} may be people, or only each item's first, second and third label."
        extra = (plan.layout == "anonymous") * (0.1 if kind == "turns" else 1.5)
        yield Objection(DOUBT + extra, why, by_layout)
    first = table.columns[:2]
    if not table.has_header and len(table.columns) == 3 and any(map(table.hint, first)):
        why = "The rows may be (item, annotator, label), or three labels."
        yield Objection(DOUBT, why, by_layout)
    elif not table.has_header and first[1:] and table.is_crossed(first[:1], first[1]):
        yield Objection(DOUBT, "The first columns may be the item and the annotator.", by_layout)
    is_keyed = any(
        table.hint(name) in ("item", "text") or table.is_prose(name) for name in plan.item_column
    )
    if kind != "people" and not is_keyed and len(pool) > 3:
        is_flat = len(pool) > len(table) and (
            not plan.item_column or _agreement(table, pool) < AGREEMENT
        )
        are_people = any(holds_people(table, name) for name in plan.item_column)
        if is_flat or are_people or (len(pool) > 4 and _agrees_downwards(table, pool)):
            yield Objection(
                DOUBT, "The rows may be the annotators, and the columns the items.", by_layout
            )
    in_pairs = kind != "people" and _comes_in_pairs(table, plan.labels)
    if plan.layout == "pairs" or (in_pairs and plan.layout != "grouped"):
        extra = 0.5 if plan.layout != "pairs" else 0 if in_pairs else 4
        yield Objection(
            DOUBT + extra, "Each pair of columns may be a question of its own.", by_layout
        )


@remembered
def _comes_in_pairs(table: Profile, pool: Names) -> bool:
    if len(pool) % 2 or not 4 <= len(pool) <= 60 or len(table) < 10:
        return False
    matrix = table.matrix(pool)[0]
    near = [agreement_across(matrix[place : place + 2]) for place in range(len(pool) - 1)]
    within, between = np.mean(near[::2]), np.mean(near[1::2])
    # A bare matrix of this shape is what ReCal2 takes, so there less is enough.
    return bool(within - between > (0.25 + len(table) ** -0.5 if table.has_header else 0.15))


def _rows_are_annotators(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    pool, headers, by_layout = plan.label_group[0][1], _headers(table, plan)[0], ("layout",)
    stems = {names.key("".join(filter(str.isalpha, header))) for header in headers}
    are_items = len(stems) == 1 and names.hint(min(stems)) in ("item", "text")
    is_whose = table.hint(plan.who) in ("annotator", "person") or holds_people(table, plan.who)
    are_items &= bool(plan.who) or len(table) < 4 * len(pool)
    is_worded = is_survey(table, pool)
    texts = (n for n in table if table.is_prose(n) and table[n].n_distinct > len(table) / 2)
    is_keyed = table.hint(plan.who) in ("item", "text") or (any(texts) and not is_whose)
    if naming(headers) == "people" or (is_keyed and not is_worded):
        yield Objection(DOUBT + 3, "The columns may be the annotators.", by_layout)
    elif not (are_items or (is_whose and len(pool) > 2 and (len(stems) == 1 or is_worded))):
        is_plain = len(pool) > max(4, len(table) / 2) and _agrees_downwards(table, pool)
        is_likely = is_whose or is_worded or is_plain or len(pool) > max(2, len(table))
        why = "The rows may be the annotators, or the items."
        yield Objection(DOUBT - 0.2 * is_plain + 3 * (not is_likely), why, by_layout)
    if pool in even_runs(table):
        yield Objection(DOUBT, f"The columns {quoted(pool, 3)} add up as counts do.", by_layout)
    if naming(headers) == "subjects" and not is_worded:
        yield Objection(1, f"{quoted(pool, 3)} may be separate questions.", by_layout)


# Do the columns that it pools answer one question?


def _pools_one_question(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    if table.outer:
        yield from _unfolds_judgments(table, table.outer, plan)
    for group in one_hot(table, plan.labels)[:1] if plan.layout in ROW_PER_JUDGMENT else ():
        why = f"A row ticks one of {quoted(group[1], 3)}, which may be the labels of one question."
        yield Objection(0.5 + (group not in plan.label_group) / 4, why, _LABELS)
    if plan.layout in (*ROW_PER_JUDGMENT, "counts"):
        return
    pool, by_layout = plan.label_group[0][1], ("layout", "label_group")
    why = f"The columns {quoted(pool, 3)} may be separate questions."
    is_worded = plan.layout == "transposed" and is_survey(table, pool)
    if len(plan.label_group) == 1 and not is_worded:
        whose = Counter(filter(None, map(person_in, pool)))
        if grids(table, pool) or max(whose.values(), default=0) > 1:
            yield Objection(DOUBT + 1, why, ("label_group", "label_column"))
    if plan.layout == "transposed":
        is_crossed = len(plan.label_group) > 1 and not is_worded
        yield Objection(is_crossed * len(plan.label_group) / len(pool) / 2, "", by_layout)
        return
    kind = naming(_headers(table, plan)[0]) if table.has_header else "initials"
    groups = [own for _, own in plan.label_group[:10]]
    is_agreed = np.mean([_agreement(table, own) for own in groups]) > AGREEMENT
    if plan.layout == "grouped":
        asked = naming([question for question, _ in plan.label_group])
        if asked == "people" or (asked == "initials" and kind != "people"):
            doubt = "What is taken for the questions may be people."
            yield Objection(DOUBT + (asked == "people"), doubt, ("label_group",))
        if not all(_share_a_scale(table, own) for own in groups) and kind != "people":
            yield Objection(DOUBT + 1, why, ("label_group",))
        elif len(set(map(len, groups))) > 1 and kind != "people":  # as the parts of several scales
            yield Objection(DOUBT, why, ("label_group",))
    if kind == "subjects":
        yield Objection(DOUBT + 0.5 + (not is_agreed), why, by_layout)
    elif kind == "people":  # by half of the names, perhaps
        others = [own for own in _headers(table, plan)[0] if not names.is_person(own)]
        others += [name for name in pool if table.hint(name) in ("annotator", "person", "fact")]
        if others and not is_agreed and len(table) >= 10:
            yield Objection(DOUBT + 0.5, why, (*by_layout, "label_column"))
    elif kind != "turns" and table.has_header:
        is_copy = _agreement(table, pool) == 1 and len(table) > 10
        could_be_any = kind == "unknown" and (is_generic(table.pooled_scale(pool)) or is_copy)
        if could_be_any or (not is_agreed and len(table) >= 10):
            yield Objection(DOUBT + (not is_agreed) / 2, why, (*by_layout, "label_column"))


def _share_a_scale(table: Profile, pool: Names) -> bool:
    return len(by_scale({name: table.scale(name) for name in pool})) <= 1


def _unfolds_judgments(table: Profile, outer: Profile, plan: TablePlan) -> Iterator[Objection]:
    why, settled_by = f"{quoted(table.unfold, 3)} may not hold separate judgments.", ("unfold",)
    is_whose = plan.who in table.new or unit_of(table, plan) == (RECORD,)
    if not set(plan.labels) & set(table.new) or plan.layout == "transposed":
        yield Objection(DOUBT + 5, why, settled_by)
    elif "#" in table.unfold[0]:
        runs = [
            tuple(own.values())
            for name, own in numbered_runs(outer).items()
            if name in table.unfold
        ]
        answers = [own for own in runs if set(own) <= set(outer.answer_like())]
        is_named = table.hint(plan.who) == "annotator" and is_whose
        if not any(_share_a_scale(outer, own) for own in answers) or not set(plan.labels) <= set(
            table.new
        ):
            yield Objection(DOUBT + 2, why, settled_by)
        elif len(runs[0]) == 2 and not is_named:
            yield Objection(
                DOUBT, f"{quoted(runs[0])} may be two items, or the two parts of one.", settled_by
            )
    elif plan.is_anonymous:
        is_named = any(
            names.hint(name) in ("label", "subject") and name.lower().endswith("s")
            for name in table.unfold
        )
        if not is_named or any(table.hint(name) == "text" for name in table.new):
            yield Objection(DOUBT, why, settled_by)


# Is every column that looks like answers accounted for?


def _accounts_for_answers(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    yield from _leaves_nothing_folded(table, plan)
    if plan.layout in ROW_PER_JUDGMENT:
        yield from _on_doubtful(
            question_columns(table, unit_of(table, plan), plan.who), plan.labels
        )
        kind = naming(plan.labels) if plan.labels[1:] and table.has_header else None
        is_whose = table.hint(plan.who) in ("annotator", "person") or (
            plan.who == FILE and table.has_files
        )
        for run in even_runs(table) if plan.labels[1:] and not is_whose else ():
            if len({*run} & {*plan.labels}) > 1:
                why = f"The columns {quoted(run, 3)} add up as counts of votes do."
                yield Objection(DOUBT, why, ("layout", *_LABELS))
        sides = (dict(grid) for grid in grids(table, plan.labels[:200]))
        if plan.who == FILE and any(all(map(names.is_person, side)) for side in sides):
            kind = "people"
        if kind == "people" or (kind in ("initials", "turns") and not is_whose):
            yield Objection(
                DOUBT, f"{quoted(plan.labels, 3)} may be annotators.", ("layout", *_LABELS)
            )
        return
    for slots in numbered_runs(table.answer_like()).values() if plan.label_group[1:] else ():
        rest = tuple(name for name in slots.values() if name not in plan.labels)
        if 1 < len(rest) < len(slots):
            yield Objection(DOUBT, f"The columns {quoted(rest, 3)} look like answers too.", _LABELS)
            break
    if plan.layout in ("counts", "transposed"):
        return
    for question, own in misnamed_groups(table)[:1] if plan.layout == "grouped" else ():
        why = f'Annotators agree on "{question}", so it may be a question, despite its name.'
        yield Objection(0.5 + (own[0] not in plan.labels) / 4, why, _LABELS)
    crossed = grids(table, tuple(table.answer_like()))
    whose: dict[str, str] = {}
    for grid in crossed if plan.layout == "grouped" else ():
        if plan.label_group[0][0] in dict(grid):
            whose, people = grid_raters(table, grid)
            yield from _on_doubtful(people, [whose.get(name, "") for name in plan.labels])
    for grid in crossed if plan.layout != "grouped" else ():
        taken = [own for _, own in grid if len({*own} & {*plan.labels}) > 1]
        for rest in (own for _, own in grid if taken and {*own}.isdisjoint(plan.labels)):
            is_alike = alike(table.pooled_scale(rest), table.pooled_scale(plan.labels))
            if is_alike or _agreement(table, rest) > AGREEMENT:
                why = f"The columns {quoted(rest, 3)} look like answers too."
                yield Objection(DOUBT if is_alike else 1, why, _LABELS)
                break
    for pool in rater_pools(table):
        left = tuple(n for n in pool if not (n in plan.labels or pool[n] or n in whose))
        if not (plan.layout == "grouped" and crossed) and not set(pool).isdisjoint(plan.labels):
            yield from _on_doubtful(pool, plan.labels)
        is_alike = bool(left) and alike(table.pooled_scale(left), table.pooled_scale(plan.labels))
        are_raters = left[1:] and (
            naming(left) in ("people", "initials", "turns")
            or any({*left, *plan.labels} <= {n for _, own in grid for n in own} for grid in crossed)
            or (is_alike and agreement_across(table.matrix(left)[0]) > CLEAR_AGREEMENT)
        )
        if are_raters:
            why = f"The columns {quoted(left, 3)} look like answers too."
            yield Objection(DOUBT + (naming(left) == "people"), why, _LABELS)


def _on_doubtful(columns: Columns, taken: Sequence[str]) -> Iterator[Objection]:
    doubts = {name: doubt for name, doubt in columns.items() if doubt}
    unlikely = sum(
        (1 + own.belongs) / 2 for n, own in doubts.items() if own.belongs != (n in taken)
    )
    if len({name in taken for name in doubts}) == 1:  # all or none is likelier than just one
        unlikely = min(unlikely, 0.4)
    for doubt in list(doubts.values())[:1]:
        yield Objection(0.5 + unlikely / len(doubts) / 4, doubt.why, _LABELS)


def _leaves_nothing_folded(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    for inner in views(table):
        last = [name for name in inner.unfold if name not in table.unfold]
        why = f"{quoted(last, 3)} may hold several judgments in a row."
        has_people = any(name in inner.new for name in (*inner.hinted("annotator", "person"), KEY))
        if "#" not in last[0]:
            if has_people or any(name in table.sheet and holds_votes(table, name) for name in last):
                yield Objection(DOUBT + 2, why, ("unfold", *_LABELS))
        elif has_people or plan.layout not in ROW_PER_JUDGMENT:
            yield Objection(DOUBT + 2 * has_people, why, ("unfold", "layout"))
        elif not set(plan.labels) <= set(inner.columns):
            yield Objection(2.5, "", ("unfold", *_LABELS))


def give_the_same(table: Profile, plan: TablePlan, other: TablePlan) -> bool:
    """Whether two plans for a table differ in no more than a few items."""
    if {*plan.labels} != {*other.labels} or len(plan.label_group) != len(other.label_group):
        return False
    if plan.layout != other.layout and not {plan.layout, other.layout} <= {*ROW_PER_JUDGMENT}:
        return False
    if plan.layout not in ROW_PER_JUDGMENT and plan.label_group != other.label_group:
        return False
    sides = [
        (unit_of(table, p), (p.who,) * bool(p.who), (p.question_column,) * bool(p.question_column))
        for p in (plan, other)
    ]
    for these, those in zip(*sides, strict=True):
        most = 1.15 * min(table.n_groups(these), table.n_groups(those))
        if any(
            table.n_groups(own) > most
            for own in (these, those, tuple(dict.fromkeys(these + those)))
        ):
            return False
    return True
