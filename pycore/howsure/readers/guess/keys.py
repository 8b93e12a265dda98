"""Which columns could say what a row is about: its item, and perhaps its question."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from howsure.data.cells import quoted
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.guess.columns import ASKED, holds_people
from howsure.readers.guess.profile import ROW, Profile, remembered
from howsure.readers.guess.scales import by_scale
from howsure.readers.plan import FILE, RECORD, ROW_PER_JUDGMENT, Names, TablePlan
from howsure.readers.unfold import LIST

# How surely a column names an item, the surest first.
NAMED, NUMBERED, PATH, TEXT, UNFOLDED, UNKNOWN, UNLIKELY = range(7)

_NEVER_KEYS = ("unused", "annotator", "member", "gold", "aggregate", "duration", "answer")
_LONGEST_KEY = 5
_MOST_TRIED = 30
_BLOCK = 8  # columns
_POINTING = names.set_of("parent reply previous prev next")  # ids of other rows
_ROUNDED = r"[1-9][.,][0-9]{1,5}E\+[12][0-9]"


@remembered
def rank(table: Profile, name: str) -> int:
    hint = table.hint(name)
    if name in (ROW, FILE, RECORD):
        return UNFOLDED if name == RECORD else UNKNOWN
    if hint in ("item", "id") and not table.is_row_count(name):
        return NAMED if hint == "item" else NUMBERED
    if table.is_row_count(name) or hint in ("time", "bookkeeping") or table.is_time(name):
        return UNLIKELY
    return TEXT if table.is_prose(name) else PATH if hint in ("text", "input") else UNKNOWN


@remembered
def block_of_answers(table: Profile) -> frozenset[str]:
    """Many columns on one scale. Those at its ends, and one that has each value about equally
    often as a design does, may yet name items or people."""
    free = table.answer_like() if table.columns[_BLOCK:] else ()
    unknown = [name for name in free if not table.hint(name) and np.ptp(table[name].counts) > 2]
    pools = by_scale({name: table.scale(name) for name in unknown}) if unknown[_BLOCK:] else []
    return frozenset().union(*(own[3:-1] for own in pools if own[_BLOCK:]))


@remembered
def _able(table: Profile, taken: Names) -> list[str]:
    """The columns that could be part of a key, the likeliest first."""

    def is_able(name: str) -> bool:
        hint, column = table.hint(name), table[name]
        is_comment = hint == "bookkeeping" and names.is_comment(name)
        if is_comment or column.values[-1].startswith("[{") or table.is_measurement(name):
            return False
        if hint in ("label", "subject") and not table.is_prose(name):
            return False
        is_filled = column.n_filled > len(table) / 2 or hint in ("item", "id")
        return hint not in _NEVER_KEYS and column.n_distinct > (hint != "item") and is_filled

    spoken_for = block_of_answers(table).union(taken)
    able = filter(is_able, (name for name in table if name not in spoken_for))

    def doubtfulness(name: str) -> tuple[int, int]:
        """The finest first. Of unknown names, ids stand to the left of facts and answers."""
        return (own := rank(table, name)), -table[name].n_distinct * (own != UNKNOWN)

    return sorted(able, key=doubtfulness)[:_MOST_TRIED]


def shared_keys(table: Profile, who: str, labels: Names) -> list[Names]:
    """Where an item has a row for each annotator. `who` is empty if nobody is named."""
    if inputs := table.hinted("input"):  # a tool's task is all its inputs
        return [_plainest(table, tuple(n for n in inputs if n in table.new) or tuple(inputs), ())]
    taken = (who, *labels)
    shared = [name for name in _able(table, taken) if table.repeats((name,))]
    own = [name for name in shared if who and _is_own(table, name, who)]
    shared = [n for n in shared if n not in own] + [n for n in own if rank(table, n) <= NUMBERED]
    shared.sort(key=lambda name: bool(who) and table.follows(who, (name,)))  # where nobody meets
    kinds = (NAMED, NUMBERED), (PATH, TEXT), (UNFOLDED,), (UNKNOWN, UNLIKELY)
    seeds = [n for ranks in kinds for n in [n for n in shared if rank(table, n) in ranks][:2]]
    found = [key for seed in seeds for key in _completed(table, (seed,), (who,) * bool(who), taken)]
    # Nothing is gained by adding to a column that is enough.
    enough = [key[0] for key in found if not key[1:] and _is_enough(table, key, who, taken)]
    found = [key for key in found if not key[1:] or set(enough).isdisjoint(key)]
    if _may_have_a_file_each(table, who, taken):
        found.append((FILE,))
    return list(dict.fromkeys(found + [(ROW,)] * (who == FILE)))


def _may_have_a_file_each(table: Profile, who: str, taken: Names) -> bool:
    """Whether the files are all that could name the items."""
    return (
        table.has_files
        and who in table.hinted("annotator")
        and bool(table.hinted("label"))
        and not holds_people(table, FILE)
        and all(rank(table, name) == UNLIKELY for name in _able(table, taken))
    )


def _is_enough(table: Profile, key: Names, who: str, taken: Names) -> bool:
    return (
        bool(who) and not table.repeats((*key, who)) and not finer_than(table, key, (who,), taken)
    )


def _is_own(table: Profile, name: str, who: str) -> bool:
    return bool(table.repeats((who,))) and table.follows(name, (who,))


def is_own_system(table: Profile, name: str, who: str) -> bool:
    """Whether each annotator has one: the system whose outputs they saw, or their computer's."""
    return names.is_called(name, "system", "algorithm") and _is_own(table, name, who)


def row_keys(table: Profile, labels: Names) -> list[Names]:
    """Where an item has one row. Without a key, it is its position."""
    able = _able(table, labels)
    ids = [name for name in able if rank(table, name) <= NUMBERED]
    leading = [name for name in table.columns[:2] if name in able and not table.is_prose(name)]
    if (
        len(leading) == 2
        and table.is_row_count(leading[0])
        and not table.may_be_answers(leading[1])
    ):
        leading.reverse()  # the user's own ids come before a saved row count
    first = [name for name in leading[:1] if name in table.columns[:1] or len(leading) == 2]
    texts = [name for name in able if rank(table, name) in (PATH, TEXT)]
    for name in ids or first + texts:
        if not table.repeats((name,)) or _is_unique_where_filled(table, name):
            found = [(name,), *_under_questions(table, ids[1:] + texts[:1], labels)]
            whole = [(own,) for own in ids + texts if table[own].n_distinct == len(table)]
            return found + [*whole, (ROW,)][:1] * bool(lacking(table, (name,), labels))
    seeds = ids[:2] or [n for n in first + texts[:1] if table.repeats((n,)) > len(table) / 4]
    found = [key for seed in seeds for key in _completed(table, (seed,), None, labels)]
    return list(dict.fromkeys([*found, (ROW,)]))


@remembered
def lacking(table: Profile, key: Names, labels: Names) -> int:
    """How many rows have answers and nothing in the key. A few above or below the rest do not
    count, since examples and signatures stand there."""
    if not (key and labels) or any(table[name].n_filled == len(table) for name in key):
        return 0
    is_named, is_answered = (
        np.any([table[name].filled for name in own[:50]], axis=0) for own in (key, labels)
    )
    lost, inside = np.flatnonzero(is_answered & ~is_named), np.flatnonzero(is_named)
    is_amid = (np.searchsorted(inside, lost) % max(len(inside), 1)).any()
    is_an_item = not table.has_files and table.repeats(key) < len(lost)
    return len(lost) * bool(len(lost) > 3 or (is_amid and is_an_item))


def _is_unique_where_filled(table: Profile, name: str) -> bool:
    return table[name].n_distinct == table[name].n_filled > 0.9 * len(table)


def _under_questions(table: Profile, others: list[str], labels: Names) -> list[Names]:
    """Beside an id for each row, the items that recur from one question to the next."""
    asked = [name for name in table.hinted("question") if name not in labels][:1]
    return [(n, q) for q in asked for n in others if n != q and table.is_crossed((n,), q)]


def _completed(table: Profile, key: Names, who: Names | None, taken: Names) -> Iterator[Names]:
    """The key, and what it becomes as columns are added until no row repeats another."""
    yield key
    if len(key) == _LONGEST_KEY:
        return
    if finer := finer_than(table, key, who, taken):
        yield from _completed(table, (*key, finer), who, taken)
        return
    for name in table.hinted("part")[:1] if who else ():  # each system's output may be judged once
        if name not in taken and not table.follows(name, key) and table.paired((*key, name)) < 0.25:
            yield (*key, name)
    repeats = table.repeats((*key, *(who or ())))
    if not repeats or who == ():
        return
    # A slip or two needs no explaining, unless by a column that is named for the job.
    is_slight = repeats <= max(3, len(table) / 100)
    others = [*_able(table, taken), *[FILE] * (table.has_files and FILE not in taken)]
    others = [
        n for n in others if is_part(table, n) or table.hint(n) == "question" or not is_slight
    ]
    others = [name for name in others if not table.follows(name, key)]
    if who:  # the item must still be one that several people saw
        others = [n for n in others if table.paired((*key, n)) > table.paired(key) / 4]
    left = {name: table.repeats((*key, *(who or ()), name)) for name in others}
    useful = [name for name in others if left[name] < repeats * 0.9]
    useful.sort(key=lambda n: (table[n].n_distinct == len(table), not is_part(table, n), left[n]))
    for name in useful[: 2 if len(key) == 1 else 1]:
        yield from _completed(table, (*key, name), who, taken)


def is_part(table: Profile, name: str) -> bool:
    """Whether its name or its texts say that this column helps to name an item."""
    is_judged = table.hint(name) == "person" and bool(table.hinted("annotator"))  # as a student
    return rank(table, name) <= UNFOLDED or table.hint(name) == "part" or is_judged


def finer_than(table: Profile, key: Names, who: Names | None, taken: Names) -> str | None:
    """A text or an id that tells apart items which this key would take for one."""
    is_named = any(rank(table, name) <= NUMBERED for name in key)
    for name in _able(table, taken):
        if who and _splits_the_items(table, key, name, *who):
            return name
        if name in key or not is_part(table, name) or (name == RECORD and is_named):
            continue
        is_text = rank(table, name) == TEXT
        if table.departures(name, key) <= (0.1 if is_text and is_named else 0):
            continue
        if who is None:
            if is_text and table[name].n_filled > 0.9 * len(table):
                return name
        elif table.is_complete(name) and not (who and _is_attribute(table, name, key, *who)):
            # Annotators who saw the same item have it in common, unlike their own remarks.
            kept = table.paired((*key, name)) / max(table.paired(key), 1e-9)
            is_shown = is_text and table.paired((name,)) > 0.8 and table[name].n_distinct > 9
            if kept > 0.9 or (is_shown and not is_named) or (is_shown and kept < 0.3):
                return name
    return None


def _is_attribute(table: Profile, name: str, key: Names, who: str) -> bool:
    """An annotator's own, unless each value belongs to one item that several people saw."""
    is_nested = all(table.follows(own, (name,)) for own in key) and table.paired((name,)) > 0.8
    return _is_own(table, name, who) and not is_nested


@remembered
def _splits_the_items(table: Profile, key: Names, name: str, who: str) -> bool:
    """Whether people saw one variant each, so that what seems disputed is a variant's fact."""
    if not 1 < table[name].n_distinct <= 12 or name in key or not _is_own(table, name, who):
        return False
    if table.follows(name, key):
        return False
    if is_own_system(table, name, who):
        return True
    if table.paired((*key, name)) < 0.8:
        return False
    others = [n for n in table.answer_like()[:20] if not table.follows(n, (who,))]
    disputed = [n for n in others if table.departures(n, key) * len(table) >= 10]
    facts = [n for n in disputed if table.follows(n, (*key, name))]
    # If every answer did so, these would be groups that are each of one mind.
    return 0 < len(facts) < len(disputed) and any(table.hint(n) not in ASKED for n in facts)


@remembered
def asked_of_some(table: Profile, key: Names, who: str) -> list[str]:
    """Columns of which each annotator has one value, and agrees only with those of the same."""
    asked = table.hinted(*ASKED)
    if not (asked and who and table.hint(who) in ("annotator", "person")):
        return []

    def parts_them(name: str) -> bool:
        is_unknown = table.hint(name) is None or names.is_called(name, "question")
        if not (is_unknown and table.has_few_labels(name) and _is_own(table, name, who)):
            return False
        within, by_chance = table.agreement_within(asked[0], (*key, name))
        return within > 2 * by_chance and table.agreement_within(asked[0], key)[0] < 0.6 * within

    return [n for n in table.answer_like()[:30] if n not in (*key, who) and parts_them(n)]


def with_questions(table: Profile, key: Names, taken: Names) -> Iterator[tuple[Names, str]]:
    """The key as the item's, and with each column that could say what is asked taken out."""
    yield _plainest(table, key, taken), ""
    hinted = [name for name in table.hinted("question") if name not in taken]
    hinted += [LIST] * (LIST in table.new and LIST not in taken)
    hinted += asked_of_some(table, key, taken[0]) if taken else []
    files = [FILE] * (table.has_files and FILE not in taken)
    for name in dict.fromkeys([*hinted, *(key if len(key) > 1 else ()), *files]):
        rest = tuple(other for other in key if other != name)
        if rest and name != ROW and table[name].n_distinct <= len(table) / 2:
            yield _plainest(table, rest, (*taken, name)), name


def _plainest(table: Profile, key: Names, taken: Names) -> Names:
    """The same items by as few columns as will do, and by ids in place of texts."""
    if key == (ROW,) or (len(key) == 1 and rank(table, key[0]) == NAMED):
        return key
    n, able = table.n_groups(key), _able(table, taken)
    ids = [name for name in able if rank(table, name) <= PATH or table.hint(name) == "part"]
    ids = [name for name in ids if table[name].n_filled == len(table) and table.follows(name, key)]
    with suppress(StopIteration):
        ids.sort(key=lambda name: names.hint(name.rpartition(".")[2]) not in ("item", "id"))
        return (next(name for name in ids if table.n_groups((name,)) == n),)
    kept = list(ids if ids and table.n_groups(tuple(ids)) == n else key)
    for name in sorted(kept, key=lambda name: -rank(table, name)):
        rest = [other for other in kept if other != name]
        kept = rest if rest and table.n_groups(tuple(rest)) == n else kept
    return tuple(name for name in (*table, FILE) if name in kept)


def check_blocks(table: Profile, plan: TablePlan) -> None:
    """Tables that stand side by side, each with its own ids, make no rows."""
    if len(plan.item_column) != 1 or plan.layout in ROW_PER_JUDGMENT or table.sheet.format:
        return
    (key,), places = plan.item_column, [table.place[name] for name in plan.labels]
    for name in table.columns[min(places) + 1 : max(places)]:
        these, those = table[key], table[name]
        title = table.sheet.titles.get(name, "")
        if names.hint(title) not in ("item", "id") or those.n_distinct <= len(table) / 2:
            continue
        is_kin = title == table.sheet.titles.get(key)
        is_kin |= len({*these.values} & {*those.values}) > those.n_distinct / 2
        is_kin &= _POINTING.isdisjoint(names.words(title))
        pairs = zip(these, those, strict=True)
        if is_kin and any(a and b and a.lstrip("0") != b.lstrip("0") for a, b in pairs):
            raise InputError(
                f'{table.sheet.name} holds tables side by side, whose ids in "{key}" and "{name}" '
                "do not line up. Put each table in a file or sheet of its own."
            )


def check_key(table: Profile, plan: TablePlan) -> None:
    """Ids that no choice of options would mend."""
    key, name = plan.item_column, table.sheet.name
    if not key or not table.repeats((*key, *filter(None, [plan.who]))):
        return
    ids = table.sheet.ids(key)
    if ids.n_distinct == 1 and not table.sheet.format and not plan.is_anonymous:
        raise InputError(
            f"The item column {quoted(key)} of {name} holds {quoted(ids.values)} in every "
            "row, which makes one item in all. Name the right one with --item-column."
        )
    if rounded := [cell for cell in ids.values if "E+" in cell and re.fullmatch(_ROUNDED, cell)]:
        raise InputError(
            f'A spreadsheet has rounded the item ids of {name}, as in "{rounded[0]}", so different '
            "items share one. Save the ids as text, or name another column with --item-column."
        )
