"""The plans that a table could have, given what the user has said. None is judged here."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from howsure.data.cells import quoted
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.guess import keys
from howsure.readers.guess.columns import Columns, Doubt, holds_people
from howsure.readers.guess.groups import (
    NEVER_ASKED,
    grid_questions,
    grids,
    is_survey,
    misnamed_groups,
    survey_groups,
)
from howsure.readers.guess.profile import ROW, Profile, remembered
from howsure.readers.guess.questions import one_hot, question_columns
from howsure.readers.guess.raters import rater_pools, raters
from howsure.readers.guess.said import Said
from howsure.readers.headers import own_names
from howsure.readers.plan import FILE, PLAIN_QUESTION, Groups, Names, TablePlan, grouped
from howsure.readers.unfold import numbered_runs


def candidates(table: Profile, said: Said) -> Iterator[TablePlan]:
    for plan in (*_by_judgment(table, said), *_by_item(table, said), *_by_annotator(table, said)):
        if said.get("layout", plan.layout) == plan.layout and plan.label_group:
            item = tuple(name for name in plan.item_column if name != ROW)
            plan = replace(plan, item_column=item, unfold=table.unfold)
            yield replace(plan, repeats=said.get("repeats", "last"))


def _given_labels(said: Said) -> Names:
    in_groups = (name for _, columns in said.get("label_group", ()) for name in columns)
    return tuple(said.get("label_column", in_groups))


def _taken(said: Said) -> Names:
    """The columns that the user has given some other role."""
    named = (said.get(f"{role}_column") for role in ("question", "time", "duration", "annotator"))
    listed = (
        said.get(f"{role}_column", ()) for role in ("item", "text", "gold", "field", "attribute")
    )
    return (*filter(None, named), *(name for own in listed for name in own), *said["groups"])


def _variants(columns: Columns, said: Said) -> Iterator[Names]:
    """The likeliest choice of columns, and that choice with the doubtful ones taken otherwise."""
    taken = set(_taken(said))
    columns = {name: doubt for name, doubt in columns.items() if name not in taken}
    doubtful = {name: doubt.belongs for name, doubt in columns.items() if doubt}
    changes = [(), *((name,) for name in list(doubtful)[:3]), tuple(doubtful)]
    changes += [tuple(n for n in doubtful if doubtful[n] == side) for side in (True, False)]
    for changed in dict.fromkeys(changes):
        yield tuple(name for name in columns if doubtful.get(name, True) != (name in changed))


def _units(
    table: Profile, found: list[Names], taken: Names, said: Said
) -> Iterator[tuple[Names, str]]:
    """Each key as an item and a question, as far as the user has left those open."""
    asked = said.get("question_column")
    if "item_column" not in said:
        units = [unit for key in found for unit in keys.with_questions(table, key, taken)]
        if asked:
            units = [(tuple(n for n in key if n != asked) or (ROW,), asked) for key, _ in units]
    else:
        item = said["item_column"] or (ROW,)
        others = [] if asked is not None else [n for key in found for n in key if n not in item]
        others += (
            [] if asked is not None else [*table.hinted("question"), *[FILE] * table.has_files]
        )
        units = [
            (item, name)
            for name in (asked or "", *others)
            if name not in (*item, *taken) or not name
        ]
    yield from dict.fromkeys(unit for unit in units if asked in (None, unit[1]))


def _by_judgment(table: Profile, said: Said) -> Iterator[TablePlan]:
    labels, layout = _given_labels(said), said.get("layout")
    if layout == "per-annotator":
        whos = [FILE]
    elif "annotator_column" in said:
        whos = [said["annotator_column"]] + [FILE] * (
            not said["annotator_column"] and table.has_files
        )
    else:
        whos = [
            *(n for n in possible_annotators(table) if n not in (*_taken(said), *labels)),
            FILE,
            "",
        ]
    for who in whos if layout in (None, "long", "per-annotator") else ():
        is_alone = who == FILE and not table.has_files
        found = [] if is_alone else keys.shared_keys(table, who, labels)
        if not who:
            found = [key for key in found if table.paired(key) > 0.2]
        if (
            is_alone
            or (who and not any(_could_meet(table, key, who) for key in found))
            or (layout and not found)
        ):
            found += keys.row_keys(table, (who, *labels))
        elif who and (ids := [n for n in table.hinted("item") if not table.repeats((n,))]):
            found.append((ids[0],))
        for item, asked in _units(table, found, (who, *labels), said):
            is_by_file = who == FILE and (table.has_files or not table.hinted("annotator"))
            if item == (ROW,) and not is_by_file and "item_column" not in said:
                continue
            unit = (*item, asked) if asked else item
            plan = TablePlan(
                layout="per-annotator" if who == FILE else "long",
                item_column=item,
                annotator_column="" if who == FILE else who,
                question_column=asked,
            )
            yield from (
                replace(plan, label_group=own) for own in _questions(table, unit, who, said)
            )


def _could_meet(table: Profile, key: Names, who: str) -> bool:
    """Whether people could have met on these items, each answering no more than a few times."""
    is_few = table.n_groups((*key, who)) > len(table) / 10
    return key != (ROW,) and bool(table.paired(key)) and is_few


def _questions(table: Profile, unit: Names, who: str, said: Said) -> Iterator[Groups]:
    """Where a row is a judgment."""
    if "label_group" in said:
        yield said["label_group"]
        return
    given = _given_labels(said)
    for labels in [given] if given else _variants(question_columns(table, unit, who), said):
        is_bare = not table.has_header and len(labels) == 1
        yield ((PLAIN_QUESTION, labels),) if is_bare else grouped("long", labels)
        if not given and (runs := one_hot(table, labels)):
            run_of = {name: run for run in runs for name in run[1]}
            yield tuple(dict.fromkeys(run_of.get(name, (name, (name,))) for name in labels))


@remembered
def possible_annotators(table: Profile) -> list[str]:
    """Columns that are named so or, failing that, whose few values could be people."""
    if named := table.hinted("annotator"):
        return named[:4] + table.hinted("person")[:1]
    others = table.hinted(None, "item", "id", "text", "part", "question", "member")
    others += [n for n in table.hinted("bookkeeping") if {"session", "ip"} & {*names.words(n)}]
    others = [name for name in others if name not in keys.block_of_answers(table)]
    others = [name for name in others if 1 < table[name].n_distinct <= len(table) / 1.5]
    others = [n for n in others if table[n].n_filled > 0.9 * len(table) or n in table.new]
    others = [name for name in others if not table.is_prose(name)]
    others = [name for name in table if name in others and not table.is_measurement(name)][:12]
    # A fact about an item or a person follows the column that names them.
    facts = [
        n for place, n in enumerate(others) if any(table.follows(n, (m,)) for m in others[:place])
    ]
    partners = [name for name in (*others, *table.hinted("text")[:2]) if name not in facts]

    def doubtfulness(name: str) -> tuple[int, ...]:
        repeats = (table.repeats((other, name)) for other in partners if other != name)
        return not holds_people(table, name), name in facts, min(repeats, default=len(table))

    likely = sorted(others, key=doubtfulness)
    return table.hinted("person")[:3] + likely[:4]


def _by_item(table: Profile, said: Said) -> Iterator[TablePlan]:
    if said.get("layout") in ("long", "per-annotator", "transposed") or said.get(
        "annotator_column"
    ):
        return
    for layout, groups in dict.fromkeys(_matrices(table, said)):
        labels = tuple(name for _, columns in groups for name in columns)
        for item, asked in _units(table, keys.row_keys(table, labels), labels, said):
            yield TablePlan(
                layout=layout, item_column=item, question_column=asked, label_group=groups
            )


def _matrices(table: Profile, said: Said) -> Iterator[tuple[str, Groups]]:
    told, given = said.get("layout"), _given_labels(said)
    if "label_group" in said:
        yield told or "grouped", said["label_group"]
        return
    free = given or tuple(name for name in table.answer_like() if name not in _taken(said))
    pools = (
        [given] if given else [own for pool in rater_pools(table) for own in _variants(pool, said)]
    )
    pools = [pool for pool in pools if pool[1:]] or [free] * bool(told)
    for pool in pools:
        yield from (
            (layout, ((_inner_key(pool), pool),)) for layout in ("wide", "anonymous") if pool
        )
    for pool in dict.fromkeys([*pools[:1], *[free] * (told == "pairs")]):
        if len(pool) % 2 == 0 and (len(pool) > 2 or told):
            yield "pairs", _in_pairs(table, pool)
    if told == "pairs" and len(free) % 2:
        raise InputError(
            f"{table.sheet.name} has {len(free)} columns of labels, which do not make pairs. "
            "Remove the odd one, or choose another layout."
        )
    tallies = [given] if given else [*even_runs(table), *pools[:2]]
    for pool in (
        pool for pool in tallies if told == "counts" or all(_is_counts(table, n) for n in pool)
    ):
        yield "counts", ((_counted(pool), pool),)
    for grid in grids(table, free):
        yield from (
            ("grouped", groups)
            for groups in ([grid] if given else _grid_variants(table, grid, said))
        )
    if not given and not grids(table, free) and (misnamed := misnamed_groups(table)):
        both = grids(table, (*free, *(name for _, own in misnamed for name in own)))
        yield from (("grouped", grid) for grid in both)
    if told == "grouped" and not grids(table, free):
        raise InputError(
            f"The columns of {table.sheet.name} are not named by question and annotator, as "
            "tone_A, tone_B, topic_A, topic_B. Say which belong together with --label-group."
        )
    if not given and not grids(table, free) and len(families := rater_pools(table)) > 1:
        likeliest = (next(_variants(pool, said)) for pool in families)
        yield "grouped", tuple((quoted(own, 2).replace('"', ""), own) for own in likeliest if own)


def _inner_key(pool: Names) -> str:
    """`tone` for ana.tone and ben.tone, as nested objects give them."""
    (first, *others) = {name.rpartition(".")[2] if "." in name else "" for name in pool}
    return first if not others and names.hint(first) == "subject" else PLAIN_QUESTION


def _grid_variants(table: Profile, grid: Groups, said: Said) -> Iterator[Groups]:
    """An annotator who is left out of one question is left out of all."""
    whose, people = grid_raters(table, grid)
    for kept, questions in product(
        _variants(people, said), _variants(grid_questions(table, grid), said)
    ):
        groups = ((q, tuple(name for name in own if whose.get(name) in kept)) for q, own in grid)
        yield (asked := tuple((q, own) for q, own in groups if own[1:] and q in questions))
        if misnamed_groups(table):
            yield (*asked, *misnamed_groups(table))


@remembered
def grid_raters(table: Profile, grid: Groups) -> tuple[dict[str, str], Columns]:
    """Whose each column is, and any doubt about each of these people."""
    plan, whose = TablePlan(layout="grouped"), dict[str, str]()
    doubts = defaultdict[str, list[Doubt | None]](list)
    for question, own in grid:
        if names.hint(question) not in NEVER_ASKED:
            whose |= dict(zip(own, own_names(table.sheet, plan, question, own), strict=True))
            for name, doubt in raters(table, own, tuple(whose[name] for name in own)).items():
                doubts[whose[name]].append(doubt)
    people = Columns()
    for who, each in doubts.items():
        # A summary would stand out in every question.
        doubt = next(filter(None, each), None)
        people[who] = doubt and doubt._replace(belongs=doubt.belongs or None in each)
    return whose, people


def _in_pairs(table: Profile, pool: Names) -> Groups:
    place = {name: table.place[name] + 1 for name in pool}
    pairs = zip(pool[::2], pool[1::2], strict=True)
    return tuple((f"columns {place[a]} and {place[b]}", (a, b)) for a, b in pairs)


def _counted(pool: Names) -> str:
    """`stars` for stars_1 to stars_5, whose labels are then the points of a scale."""
    runs = [name for name, run in numbered_runs(pool).items() if len(run) == len(pool)]
    is_scale = runs and runs[0].endswith("#") and pool[0][-1].isdigit() and len(pool) > 2
    return (is_scale and runs[0].rstrip("# _.-")) or PLAIN_QUESTION


def _is_counts(table: Profile, name: str) -> bool:
    return table.is_numeric(name) and all(n.isdigit() and len(n) < 5 for n in table.scale(name))


@remembered
def even_runs(table: Profile) -> list[Names]:
    """Neighbouring columns of whole numbers that add up to much the same, or to another column."""
    whole = [name for name in table if table.may_be_answers(name) and _is_counts(table, name)]
    if not 2 <= len(whole) <= 120 or len(table) < 6:
        return []
    if len(named := [n for n in whole if names.is_count(n)]) > 2:
        return [tuple(named)]
    voted = tuple(
        n for n in whole if names.words(n)[1:][-1:] in (("vote",), ("votes",), ("count",))
    )
    tallies = table.pooled_scale(voted)
    if len(voted) > 2 and len(tallies) > 3 and tallies["0"] > tallies.total() / 3:
        return [voted]
    written = table.matrix(tuple(whole))[0]
    cells = np.nan_to_num(written)
    found = []
    ends = range(len(whole) + 1)
    for start, end in ((s, e) for s in ends[:4] for e in ends[::-1][:4] if e - s > 1):
        run, totals = cells[start:end], cells[start:end].sum(axis=0)
        slack = 0.25 * run.var(axis=1).sum() if len(table) >= 15 else 0
        is_total = any((line == totals).all() for line in (*cells[:start], *cells[end:]))
        has_zeros = (written[start:end] == 0).any()
        is_even = not totals.var() or (has_zeros and (totals.var() <= slack or is_total))
        if is_even and totals.mean() > 1.5 and run.var(axis=1).all():
            found.append((not is_total, totals.var(), tuple(whole[start:end])))
    return [run for *_, run in sorted(found)[:1]]


def _by_annotator(table: Profile, said: Said) -> Iterator[TablePlan]:
    """A row per annotator, or per response to a survey."""
    told, given = said.get("layout"), _given_labels(said)
    if told not in (None, "transposed") or (said.get("item_column") and not told):
        return
    first = [name for name in table.columns[:2] if not table.is_row_count(name)][:1]
    first = [name for name in first if _could_name_rows(table, name)]
    named = [
        n for n in table.hinted("annotator", "person") if table.repeats((n,)) <= len(table) / 2
    ]
    who = said.get("annotator_column", next(iter(named + first), ""))
    asked = table.hinted("answer") or [n for n in table.answer_like() if table.hint(n) != "fact"]
    free = given or tuple(name for name in asked if name not in (who, *_taken(said)))
    found = [said["label_group"]] if "label_group" in said else []
    run = () if given else _numbered_items(table, who)
    if len(run) > 0.6 * len(table.columns) and not grids(table, free):
        free = tuple(name for name in run if name not in _taken(said))
        # With few rows, a column's labels say less about it than its place in the run.
        found = found or [grouped("transposed", free)] * (len(table) < 30)
    if not found and len(free) > 1 - bool(told):
        is_worded = is_survey(table, free)
        found = survey_groups(table, free, bool(given) or (bool(told) and not is_worded))
        if not is_worded:
            pools = (own[0][1] for own in found)
            found = [*grids(table, free), *(grouped("transposed", pool) for pool in pools)]
    for groups in found:
        yield TablePlan(layout="transposed", annotator_column=who, label_group=groups)


def _could_name_rows(table: Profile, name: str) -> bool:
    if not table.may_be_answers(name):
        return not table.is_time(name)
    is_unique = table[name].n_distinct == len(table) > 1
    return is_unique and (bool(table.hint(name)) or not table.is_numeric(name))


def _numbered_items(table: Profile, who: str) -> Names:
    runs = (tuple(n for n in run.values() if n != who) for run in table.runs.values())
    longest = max(runs, key=len, default=())
    is_worded = any(table.sheet.titles.get(name, "").count(" ") > 1 for name in longest)
    return () if is_worded else longest
