"""Is every column that looks like answers accounted for?"""

from collections.abc import Iterator, Sequence

from howsure.data.cells import quoted
from howsure.readers import names
from howsure.readers.guess.candidates import even_runs, grid_raters
from howsure.readers.guess.columns import (
    AGREEMENT,
    CLEAR_AGREEMENT,
    Columns,
    naming,
)
from howsure.readers.guess.evidence.objection import (
    DOUBT,
    LABELS,
    Objection,
    may_be_items,
    pool_agreement,
    unit_of,
)
from howsure.readers.guess.groups import grid_questions, grids, misnamed_groups
from howsure.readers.guess.hints import are_units
from howsure.readers.guess.nesting import holds_votes, views
from howsure.readers.guess.profile import Profile
from howsure.readers.guess.questions import question_columns
from howsure.readers.guess.raters import rater_pools
from howsure.readers.guess.scales import agreement_across, alike
from howsure.readers.plan import FILE, ROW_PER_JUDGMENT, Groups, Names, TablePlan
from howsure.readers.unfold import KEY, numbered_runs, systems_among


def accounts_for_answers(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    yield from _leaves_nothing_folded(table, plan)
    if plan.layout in ROW_PER_JUDGMENT:
        asked = question_columns(table, unit_of(table, plan), plan.who)
        yield from _on_doubtful(asked, plan.labels)
        yield from _are_questions(table, plan)
        left = tuple(
            n for n in table.hinted("member") if n not in (*plan.labels, *plan.item_column)
        )
        if not plan.who and left[1:] and {*left} <= {*table.answer_like()}:
            yield _look_like_answers(left, DOUBT + 1)
        return
    yield from _cuts_no_run(table, plan)
    if plan.layout in ("counts", "transposed"):
        return
    for question, own in misnamed_groups(table)[:1]:
        why = f'Annotators agree on "{question}", so it may be a question, despite its name.'
        yield Objection(0.5 + (own[0] not in plan.labels) / 4, why, LABELS)
    crossed = grids(table, table.answer_like())
    is_grid = plan.layout == "grouped"
    yield from (
        _takes_the_grid(table, plan) if is_grid else _leaves_no_question(table, plan, crossed)
    )
    taken = {n for grid in _own_grid(table, plan) for n in grid_raters(table, grid)[0]}
    taken.update(plan.labels)
    for pool in rater_pools(table):
        if not (is_grid and crossed) and not set(pool).isdisjoint(plan.labels):
            yield from _on_doubtful(pool, plan.labels)
        left = tuple(n for n in pool if not (pool[n] or n in taken))
        if left[1:] and (
            naming(left) in ("people", "initials", "turns")
            or any({*left, *plan.labels} <= {n for _, own in grid for n in own} for grid in crossed)
            or (
                _is_alike(table, plan, left)
                and agreement_across(table.matrix(left)[0]) > CLEAR_AGREEMENT
            )
        ):
            yield _look_like_answers(left, DOUBT + (naming(left) == "people"))


def _look_like_answers(columns: Names, weight: float = DOUBT) -> Objection:
    return Objection(weight, f"The columns {quoted(columns, 3)} look like answers too.", LABELS)


def _is_alike(table: Profile, plan: TablePlan, columns: Names) -> bool:
    return alike(table.pooled_scale(columns), table.pooled_scale(plan.labels))


def _are_questions(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    """Where a row is a judgment, its columns are neither counts nor people."""
    settled_by = ("layout", *LABELS)
    kind = naming(plan.labels) if plan.labels[1:] and table.has_header else None
    is_whose = table.hint(plan.who) in ("annotator", "person")
    is_whose |= plan.who == FILE and table.has_files
    for run in even_runs(table) if plan.labels[1:] and not is_whose else ():
        if len({*run} & {*plan.labels}) > 1:
            why = f"The columns {quoted(run, 3)} add up as counts of votes do."
            yield Objection(DOUBT, why, settled_by)
    for pool in rater_pools(table)[:1] if table.has_header and not is_whose else ():
        if {*pool} < {*plan.labels} and naming(tuple(pool)) in ("people", "turns"):
            kind = "people"
    sides = (dict(grid) for grid in grids(table, plan.labels[:200]))
    if plan.who == FILE and any(all(map(names.is_person, side)) for side in sides):
        kind = "people"
    if kind == "people" or (kind in ("initials", "turns") and not is_whose):
        yield Objection(DOUBT, f"{quoted(plan.labels, 3)} may be annotators.", settled_by)


def _cuts_no_run(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    """As a grid would that took it1 to it3, and left it4 to it10."""
    taken = set(plan.labels)
    for run in numbered_runs(table.answer_like()).values() if plan.label_group[1:] else ():
        rest = tuple(name for name in run.values() if name not in taken)
        if 1 < len(rest) < len(run):
            yield _look_like_answers(rest)
            return


def _own_grid(table: Profile, plan: TablePlan) -> list[Groups]:
    crossed = grids(table, table.answer_like()) if plan.layout == "grouped" else []
    return [grid for grid in crossed if plan.label_group[0][0] in dict(grid)]


def _takes_the_grid(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    for grid in _own_grid(table, plan):
        whose, people = grid_raters(table, grid)
        yield from _on_doubtful(people, [whose.get(name, "") for name in plan.labels])
        yield from _on_doubtful(grid_questions(table, grid), [*dict(plan.label_group)])


def _leaves_no_question(
    table: Profile, plan: TablePlan, crossed: list[Groups]
) -> Iterator[Objection]:
    """Of a grid, from which the plan takes one."""
    for grid in crossed:
        takes_one = any(len({*own} & {*plan.labels}) > 1 for _, own in grid)
        for rest in (own for _, own in grid if takes_one and {*own}.isdisjoint(plan.labels)):
            is_alike = _is_alike(table, plan, rest)
            if is_alike or pool_agreement(table, rest) > AGREEMENT:
                yield _look_like_answers(rest, DOUBT if is_alike else 1)
                break


def _on_doubtful(columns: Columns, taken: Sequence[str]) -> Iterator[Objection]:
    doubts = {name: doubt for name, doubt in columns.items() if doubt}
    unlikely = sum(
        (1 + own.belongs) / 2 for n, own in doubts.items() if own.belongs != (n in taken)
    )
    if len(ways := {name in taken for name in doubts}) == 1:  # likelier than that just one differs
        unlikely = min(unlikely, 0.4 if True in ways else 0.45)
    for doubt in list(doubts.values())[:1]:
        yield Objection(0.5 + unlikely / len(doubts) / 4, doubt.why, LABELS)


def _leaves_nothing_folded(table: Profile, plan: TablePlan) -> Iterator[Objection]:
    for inner in views(table):
        last = [name for name in inner.unfold if name not in table.unfold]
        if systems_among(last):
            continue
        why = f"{quoted(last, 3)} may hold several judgments in a row."
        has_people = any(name in inner.new for name in (*inner.hinted("annotator", "person"), KEY))
        if are_units(last):
            if plan.layout in ROW_PER_JUDGMENT and not {*plan.labels} <= {*inner.columns}:
                yield Objection(DOUBT, may_be_items(last), ("unfold", *LABELS))
        elif "#" not in last[0]:
            if has_people or any(name in table.sheet and holds_votes(table, name) for name in last):
                yield Objection(DOUBT + 2, why, ("unfold", *LABELS))
        elif has_people or plan.layout not in ROW_PER_JUDGMENT:
            yield Objection(DOUBT + 2 * has_people, why, ("unfold", "layout"))
        elif not set(plan.labels) <= set(inner.columns):
            yield Objection(2.5, "", ("unfold", *LABELS))
