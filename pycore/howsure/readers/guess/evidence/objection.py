"""What the five kinds of evidence share."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from howsure.data.cells import quoted
from howsure.readers.guess.candidates import possible_annotators
from howsure.readers.guess.profile import ROW, Profile, remembered
from howsure.readers.guess.scales import agreement_across
from howsure.readers.headers import own_names
from howsure.readers.plan import FILE, Names, TablePlan

DOUBT = 3.0  # the weight of a doubt; a lighter objection is a preference
CLEARLY = 2.0  # by how much a plan must lead
FEW = 3  # differing answers that may be dropped unasked, or one in 500

LABELS = ("label_column", "label_group")  # the options that say which columns are answers


class Objection(NamedTuple):
    weight: float
    doubt: str = ""  # what to tell the user, if it is one
    settled_by: Names = ()  # any of these options overrules it


def unit_of(table: Profile, plan: TablePlan) -> Names:
    """The columns that say what a row's answers are about."""
    is_shared = FILE in (plan.who, plan.question_column) or not table.has_files
    item = plan.item_column or ((ROW,) if is_shared else (ROW, FILE))
    return (*item, plan.question_column) if plan.question_column else item


def may_be_items(runs: Sequence[str]) -> str:
    return f"The columns {quoted(runs, 3)} may each be an item, or each a question."


def are_few(lost: int, of: int) -> bool:
    return lost <= max(FEW, of / 500)


@remembered
def crossed_column(table: Profile, unit: Names) -> str | None:
    """One that meets each value of another or two once, as annotators meet items and questions."""
    free = [name for name in possible_annotators(table) if name not in unit]
    for size in (1, 2):
        for name in free:
            others = combinations((other for other in free if other != name), size)
            if any(table.is_crossed((*unit, *own), name) for own in others):
                return name
    return None


@remembered
def pool_agreement(table: Profile, pool: Names) -> float:
    return agreement_across(*table.matrix(pool))


def own_headers(table: Profile, plan: TablePlan) -> list[Names]:
    is_grid = plan.layout in ("grouped", "transposed")
    return [
        tuple(own_names(table.sheet, plan, q, own)) if is_grid else own
        for q, own in plan.label_group
    ]
