"""Are the annotators annotators?"""

from collections.abc import Iterator

import numpy as np

from howsure.data.cells import quoted
from howsure.readers import names
from howsure.readers.guess import keys
from howsure.readers.guess.candidates import even_runs, possible_annotators
from howsure.readers.guess.columns import (
    AGREEMENT,
    CLEAR_AGREEMENT,
    holds_people,
    naming,
)
from howsure.readers.guess.evidence.objection import (
    CLEARLY,
    DOUBT,
    LABELS,
    Objection,
    crossed_column,
    own_headers,
    pool_agreement,
    unit_of,
)
from howsure.readers.guess.groups import is_survey
from howsure.readers.guess.profile import ROW, SHEET, Profile, remembered
from howsure.readers.guess.raters import rater_pools
from howsure.readers.guess.scales import Scale, agreement_across, by_scale, is_generic, share_within
from howsure.readers.plan import FILE, ROW_PER_JUDGMENT, Names, TablePlan
from howsure.readers.unfold import KEY, numbered_runs


def names_annotators(table: Profile, plan: TablePlan) -> Iterator[Objection]:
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
        yield Objection(DOUBT + 1, f'"{named[0]}" may say who judged.', settled_by)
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
    if plan.layout == "long" and plan.labels[1:] and not table.has_header:
        yield Objection(0.5, "No header says which columns hold answers.", LABELS)


def _files_are_annotators(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    yield Objection(0.1)
    if not table.has_files:
        return
    teams = (tuple(own) for own in rater_pools(table) if {*own} & {*plan.labels})
    pools = [n for n in teams if naming(n) == "people" and not any(map(names.names_model, n))]
    pools += by_scale({name: table.scale(name) for name in plan.labels})
    if not pools or len(pool := pools[0]) < 2:
        return
    is_run = naming(pool) != "subjects" and numbered_runs(pool) and not holds_people(table, FILE)
    across = any(table.agrees_within(name, unit_of(table, plan)) for name in pool[:10])
    if (
        naming(pool) == "people"
        or is_run
        or (not across and pool_agreement(table, pool) > CLEAR_AGREEMENT)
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
    if not (table.outer or table.hinted("item")[:1] == [*unit]) and _agree_by_chance(table, plan):
        why = f"Rows with the same {quoted(unit)} agree only by chance, and may be several items."
        yield Objection(DOUBT, why, ("item_column",))
    possible = [name for name in possible_annotators(table) if name not in unit]
    found = [n for n in possible if table.hint(n) in ("annotator", "person")]
    found += [name for name in possible if table.is_crossed(unit, name)]
    personal = [n for n in possible if names.is_person(n) or holds_people(table, n)]
    personal += [name for name in possible if name in table.new and table.hint(name) == "id"]
    found += [n for n in personal if table.repeats((*unit, n)) <= len(table) - table[n].n_filled]
    found += filter(None, [crossed_column(table, unit)])
    each_file = (FILE,) if table.outer else (FILE, SHEET)
    if table.has_files and table.repeats((*unit, *each_file)) < table.repeats(unit) / 4:
        found.append(FILE)
    found += [FILE] * (table.has_files and holds_people(table, FILE) and not table.outer)
    if (members := table.hinted("member"))[1:] and naming(members) == "people":
        yield Objection(CLEARLY * any(name in plan.labels for name in members), "", settled_by)
    if found:
        yield Objection(DOUBT + 2, f'"{found[0]}" may say who judged.', ("annotator_column",))
    elif not table.has_files and not table.outer and table.repeats((ROW,)):
        yield Objection(DOUBT + 3, "The files may be one person's.", ("annotator_column",))


def _agree_by_chance(table: Profile, plan: TablePlan) -> bool:
    unit = unit_of(table, plan)
    has_rival = any(not table.follows(name, unit) for name in table.hinted("item", "id", "text"))
    return has_rival and not any(table.agrees_within(name, unit) for name in plan.labels[:10])


def _column_says_who(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    who, unit, hint = plan.who, unit_of(table, plan), table.hint(plan.who)
    why, settled_by = f'"{who}" may not say who judged.', ("annotator_column",)
    if table[who].n_filled < 0.75 * len(table):
        yield Objection(DOUBT * table.has_files, "", settled_by)
    if not is_generic(own := table.scale(who)) and _are_labels(own, table, plan):
        yield Objection(DOUBT + 3, f'"{who}" holds labels, and no names.', settled_by)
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


def _are_labels(cells: Scale, table: Profile, plan: TablePlan) -> bool:
    """Judges that rank themselves, or people who vote for each other, meet on every item."""
    is_alike = share_within(cells, table.pooled_scale(plan.labels)) > 0.5
    return is_alike and table.paired(unit_of(table, plan)) < 0.5


@remembered
def _agrees_downwards(table: Profile, pool: Names) -> bool:
    """Labels of one item match more often than one person's labels of different items."""
    matrix, numeric = table.matrix(pool)
    return (
        agreement_across(matrix.T[:500], numeric) > max(0, pool_agreement(table, pool)) + AGREEMENT
    )


def _columns_are_annotators(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    pool, by_layout = plan.label_group[0][1], ("layout",)
    kind = naming(own_headers(table, plan)[0]) if table.has_header else "initials"
    shown = quoted(pool, 3)
    is_tally = kind != "people" and any(set(run) & set(pool) for run in even_runs(table))
    if plan.layout == "counts":
        is_even = pool in even_runs(table)
        are_ticks = table.pooled_scale(pool).keys() <= {"0", "1"}
        extra = 0 if is_tally and is_even else 3.5 + 2 * are_ticks
        yield Objection(DOUBT + extra, f"{shown} may count votes.", by_layout)
        return
    if is_tally:
        why = f"The columns {shown} add up as counts of votes do."
        yield Objection(DOUBT + 0.2 if kind == "initials" else 0.5, why, by_layout)
    if (named := {*pool} & {*table.hinted("annotator")}) and (left := table.hinted("label")):
        why = f'"{min(named)}" may say who gave the labels in "{left[0]}".'
        yield Objection(DOUBT * (left[0] not in pool), why, by_layout)
    kind = "people" if kind == "turns" and _are_scattered(table, pool) else kind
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
            not plan.item_column or pool_agreement(table, pool) < AGREEMENT
        )
        are_people = any(holds_people(table, name) for name in plan.item_column)
        if is_flat or are_people or (len(pool) > 4 and _agrees_downwards(table, pool)):
            yield Objection(
                DOUBT, "The rows may be the annotators, and the columns the items.", by_layout
            )
    is_stacked = table.has_files and not plan.item_column and kind != "people"
    if is_stacked and all(table.agrees_within(name, (ROW,)) for name in pool[:3]):
        yield Objection(DOUBT + 1, "The files agree row by row, as annotators would.", by_layout)
    in_pairs = kind != "people" and _comes_in_pairs(table, plan.labels)
    if plan.layout == "pairs" or (in_pairs and plan.layout != "grouped"):
        extra = 0.5 if plan.layout != "pairs" else 0.1 * table.has_header if in_pairs else 4
        yield Objection(
            DOUBT + extra, "Each pair of columns may be a question of its own.", by_layout
        )


@remembered
def _are_scattered(table: Profile, pool: Names) -> bool:
    """Whether most rows skip a column. An item's first, second and third label do not."""
    is_given = ~np.isnan(table.matrix(pool)[0])
    return bool((is_given[1:] & ~is_given[:-1]).any(axis=0).mean() > 0.5 > is_given.mean())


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
    pool, headers, by_layout = plan.label_group[0][1], own_headers(table, plan)[0], ("layout",)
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
