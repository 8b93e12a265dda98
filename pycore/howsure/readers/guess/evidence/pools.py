"""Do the columns that it pools answer one question?"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np

from howsure.data.cells import as_text, number, quoted
from howsure.readers import names
from howsure.readers.guess.columns import (
    AGREEMENT,
    CLEAR_AGREEMENT,
    naming,
    person_in,
)
from howsure.readers.guess.derived import is_recoding
from howsure.readers.guess.evidence.objection import (
    DOUBT,
    LABELS,
    Objection,
    may_be_items,
    own_headers,
    pool_agreement,
    unit_of,
)
from howsure.readers.guess.groups import grids, is_survey
from howsure.readers.guess.hints import are_units
from howsure.readers.guess.profile import Profile, remembered
from howsure.readers.guess.questions import one_hot
from howsure.readers.guess.scales import by_scale, is_generic
from howsure.readers.plan import RECORD, ROW_PER_JUDGMENT, Names, TablePlan
from howsure.readers.unfold import (
    NUMBER,
    are_digits,
    are_voters,
    entries_in,
    key_of_pairs,
    systems_among,
)


def pools_one_question(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    if table.outer:
        yield from _unfolds_judgments(table, table.outer, plan)
    for group in one_hot(table, plan.labels)[:1] if plan.layout in ROW_PER_JUDGMENT else ():
        why = f"A row ticks one of {quoted(group[1], 3)}, which may be the labels of one question."
        yield Objection(0.5 + (group not in plan.label_group) / 4, why, LABELS)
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
    kind = naming(own_headers(table, plan)[0]) if table.has_header else "initials"
    groups = [own for _, own in plan.label_group[:10]]
    agreement = np.mean([pool_agreement(table, own) for own in groups])
    is_agreed = agreement > AGREEMENT
    if plan.layout == "grouped":
        asked = naming([question for question, _ in plan.label_group])
        if asked == "people" or (asked == "initials" and kind != "people"):
            doubt = "What is taken for the questions may be people."
            yield Objection(DOUBT + (asked == "people"), doubt, ("label_group",))
        for first, later in combinations(groups, 2):
            if len(first) == len(later) and all(map(partial(is_recoding, table), later, first)):
                doubt = f"{quoted(later, 3)} may be {quoted(first, 3)} in another coding."
                yield Objection(DOUBT + 3, doubt, ("label_group",))
        if not all(_share_a_scale(table, own) for own in groups) and kind != "people":
            yield Objection(DOUBT + 1, why, ("label_group",))
        elif len(set(map(len, groups))) > 1 and kind != "people":  # as the parts of several scales
            yield Objection(DOUBT, why, ("label_group",))
    if kind == "subjects":
        yield Objection(DOUBT + 0.5 + (not is_agreed), why, by_layout)
    elif kind == "people":  # by half of the names, perhaps
        others = [own for own in own_headers(table, plan)[0] if not names.is_person(own)]
        bare = [name for name in pool if table.hint(name) in ("annotator", "person", "fact")]
        least = CLEAR_AGREEMENT if bare and others else AGREEMENT
        if (others or bare) and agreement <= least and len(table) >= 10:
            yield Objection(DOUBT + 0.5, why, (*by_layout, "label_column"))
    elif kind != "turns" and table.has_header:
        is_copy = pool_agreement(table, pool) == 1 and len(table) > 10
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
    elif systems_among(table.unfold):
        return
    elif are_units(table.unfold):
        is_sound = NUMBER in plan.item_column and table.paired(unit_of(table, plan))
        yield Objection(DOUBT + (-0.5 if is_sound else 5), may_be_items(table.unfold), settled_by)
    elif "#" in table.unfold[0]:
        runs = [tuple(own.values()) for name, own in outer.runs.items() if name in table.unfold]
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
    elif not plan.is_anonymous and _is_unnamed_list(outer, table.unfold):
        people = table[plan.who].values[:50] if plan.who in table.new else [""]
        if not all(names.is_person(own) or names.is_initials(own) for own in people):
            yield Objection(
                DOUBT, f"{quoted(table.unfold, 3)} may not list annotators.", settled_by
            )
    elif plan.is_anonymous:
        is_named = any(
            {names.hint(name), *map(names.hint, names.words(name)[-1:])} & {"label", "subject"}
            and name.lower().endswith("s")
            for name in table.unfold
        )
        if (
            not is_named
            or are_digits(outer[table.unfold[0]])
            or _add_up(outer, table.unfold[0])
            or any(table.hint(name) == "text" for name in table.new)
        ):
            yield Objection(DOUBT, why, settled_by)


@remembered
def _is_unnamed_list(table: Profile, unfold: Names) -> bool:
    """Whether only the shape says that it lists people: as pairs, or under each label."""
    return are_voters(table.sheet, unfold) or key_of_pairs(table[unfold[0]]) is not None


def _add_up(table: Profile, name: str) -> bool:
    """Whether lists of numbers all have one sum, as counts of votes or probabilities do."""
    lists = [entries_in(cell) for cell in table[name].values[:200] if cell]
    sums = {round(sum(number(as_text(entry)) or 0 for entry in own), 1) for own in lists}
    return len(lists) > 2 and len(sums) == 1 and sums != {0}
