"""What speaks against a plan. All candidates are judged here, by five questions, a module each.

A doubt is an objection that only the user can overrule. So a plan is followed unasked only if it
has no doubt, and every plan that gives other figures is clearly worse.
"""

from howsure.readers.guess import keys
from howsure.readers.guess.evidence.annotators import names_annotators
from howsure.readers.guess.evidence.items import identifies_rows
from howsure.readers.guess.evidence.left_out import accounts_for_answers
from howsure.readers.guess.evidence.objection import CLEARLY, Objection, are_few, unit_of
from howsure.readers.guess.evidence.pools import pools_one_question
from howsure.readers.guess.evidence.repeats import keeps_the_answers, may_be_choices
from howsure.readers.guess.profile import Profile
from howsure.readers.guess.scales import agreement_across
from howsure.readers.plan import ROW_PER_JUDGMENT, TablePlan

__all__ = [
    "CLEARLY",
    "Objection",
    "agreement_under",
    "are_few",
    "give_the_same",
    "may_be_choices",
    "objections",
    "unit_of",
]


def objections(table: Profile, plan: TablePlan) -> list[Objection]:
    checks = keeps_the_answers, identifies_rows, names_annotators, pools_one_question
    return [found for check in (*checks, accounts_for_answers) for found in check(table, plan)]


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


def give_the_same(table: Profile, plan: TablePlan, other: TablePlan) -> bool:
    """Whether two plans for a table differ in no more than a few items."""
    if {*plan.labels} != {*other.labels} or len(plan.label_group) != len(other.label_group):
        return False
    layouts = {plan.layout, other.layout}
    is_one_pool = layouts == {"wide", "grouped"}  # a grid of which one question is left
    if not (is_one_pool or layouts <= {*ROW_PER_JUDGMENT}) and (
        len(layouts) > 1 or plan.label_group != other.label_group
    ):
        return False
    if len({keys.lacking(table, own.item_column, own.labels) for own in (plan, other)}) > 1:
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
