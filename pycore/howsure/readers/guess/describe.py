"""The columns beside the answers: texts, times, known answers, and facts about items and people."""

from dataclasses import replace
from itertools import islice

from howsure.data.cells import fold
from howsure.readers import names
from howsure.readers.guess.evidence import unit_of
from howsure.readers.guess.profile import Profile
from howsure.readers.guess.questions import is_flag
from howsure.readers.guess.said import Said
from howsure.readers.guess.scales import alike
from howsure.readers.plan import FILE, RECORD, ROW_PER_JUDGMENT, Groups, Names, TablePlan
from howsure.readers.reasons import BY_STATUS, FLAGGED, WANTED, by_status
from howsure.readers.unfold import systems_among

_PLAIN_TIMES = names.set_of("time timestamp datetime date created at")
_OF_THE_WORK = names.set_of("""annotated annotation labelled labeled label coded coding rated judged
    submitted submit completed""")
_FLAGS = BY_STATUS.keys() | WANTED | {"state", "attention", "attn"}
_AROUND_A_FLAG = names.set_of("is was flag check submission response")
_OF_ITEMS_TOO = names.set_of("exclude excluded deleted")
_MOST_LABELS = 30  # a "response" with more values is a text, however short
_NO_FIELDS = names.set_of("unused gold aggregate annotator member duration bookkeeping answer")


def described(table: Profile, plan: TablePlan, said: Said) -> TablePlan:
    item = unit_of(table, replace(plan, question_column=""))
    has_rows_each = plan.layout in (*ROW_PER_JUDGMENT, "transposed")
    taken = {*plan.roles(), RECORD}
    rest = [name for name in table if name not in taken and table[name].n_distinct]
    of_item = [n for n in rest if plan.layout != "transposed" and table.follows(n, item)]
    of_row = [n for n in rest if has_rows_each and (n not in of_item or not table.paired(item))]
    times = [
        n for n in of_row if table.hint(n) == "time" or (table.is_time(n) and not table.hint(n))
    ]
    times += [n for n in of_item if has_rows_each and _dates_the_work(table, n)]
    # A "time" that is a small number is how long it took.
    spans = [
        n
        for n in times
        if table.is_numeric(n) and all(len(v.split(".")[0]) < 8 for v in table[n].values[:50])
    ]
    spans = [n for n in of_row if table.hint(n) == "duration"] + spans
    statuses = [name for name in rest if has_rows_each and _is_status(table, name, name in of_item)]
    keys = [n for n in plan.item_column if n != FILE and table.hint(n) not in ("item", "id")]
    shown = [n for n in rest if plan.layout != "transposed" and table.departures(n, item) < 0.05]
    shown += [n for n in rest if names.hint(n) == "text" and plan.layout != "transposed"]
    found = {
        "text_column": text_columns(table, tuple(n for n in table if n in (*keys, *shown))),
        "time_column": next((name for name in times if name not in spans), ""),
        "duration_column": next(iter(spans), ""),
        "status_column": next(iter(statuses), ""),
        "tick_column": (),
    }
    plan = replace(plan, **{name: said.get(name, own) for name, own in found.items()})
    # Beside votes that were listed in a record, a gold label is made from them.
    is_listed = table.outer and "#" not in table.unfold[0] and not systems_among(table.unfold[-1:])
    golds = () if is_listed else table.hinted("gold")
    plan = replace(plan, gold_column=_gold(table, plan, said.get("gold_column", golds)))
    roles = plan.roles()
    fields = [
        n for n in of_item if table.hint(n) not in _NO_FIELDS and roles.get(n, "time") == "time"
    ]
    fields += [*plan.text_column, *(plan.item_column if plan.item_column[1:] else keys)]
    is_theirs = [n for n in of_row if n not in roles and _is_attribute(table, n, plan)]
    groups = said["groups"] if plan.who else ()
    return replace(
        plan,
        field_column=said.get(
            "field_column", tuple(n for n in table if n in fields and n != RECORD)
        ),
        attribute_column=tuple(dict.fromkeys([*said.get("attribute_column", is_theirs), *groups])),
    )


def _is_status(table: Profile, name: str, is_of_item: bool) -> bool:
    """Whether it plainly says which rows were rejected, or would say so in a later batch."""
    if table.sheet.format or not (is_flag(name) or names.words(name)[-1:] == ("status",)):
        return False
    reasons = {*by_status(name, table.sheet).values}
    are_approved = {*map(fold, table[name].values)} <= {"approved", "submitted"}
    return are_approved or (any(reasons) and FLAGGED not in reasons and not is_of_item)


def flag_column(table: Profile, plan: TablePlan) -> str:
    """One that may mark some rows as not to be used, as `is_test` or a status of "returned"."""
    if table.sheet.format or plan.status_column or plan.layout not in ROW_PER_JUDGMENT:
        return ""
    item = unit_of(table, replace(plan, question_column=""))
    for name in (n for n in table if n not in (*plan.labels, *item, plan.who)):
        said = {*names.words(name)}
        is_named = set() < said - _AROUND_A_FLAG <= _FLAGS or "status" in said
        if not is_named or (table.follows(name, item) and said.isdisjoint(_OF_ITEMS_TOO)):
            continue
        if 0 < by_status(name, table.sheet).n_filled < len(table) / (1 if "status" in said else 2):
            return name
    return ""


def _dates_the_work(table: Profile, name: str) -> bool:
    """All of an item's judgments may share a day. Beside a text, a plain date is rather the
    text's."""
    said = set(names.words(name))
    is_plain = said <= _PLAIN_TIMES and not table.hinted("text")
    return table.hint(name) == "time" and (is_plain or not said.isdisjoint(_OF_THE_WORK))


def _is_attribute(table: Profile, name: str, plan: TablePlan) -> bool:
    if not plan.who or table.is_prose(name) or not table.follows(name, (plan.who,)):
        return False
    if plan.layout == "transposed":
        wording = table.sheet.titles.get(name, "")
        return table.hint(name) != "unused" and "fact" in map(names.hint, names.words(wording))
    is_shared = table.paired((plan.who,)) > 0 and table.n_groups((plan.who,)) > 1
    return is_shared and table.hint(name) in (None, "fact", "part", "answer", "member")


def text_columns(table: Profile, columns: Names) -> Names:
    """Those that show an item to a reader: the ones named so, or else the first that is wordy."""
    filled = [
        n for n in columns if table[n].n_filled > len(table) / 2 and table.hint(n) not in _NO_FIELDS
    ]
    hints = {
        name: names.hint(name.removeprefix("Input.").removeprefix("INPUT:")) for name in filled
    }
    filled = [n for n in filled if not table.is_numeric(n)]  # a prompt's number shows nothing
    wordy = [name for name in filled if table.is_prose(name)]
    written = [n for n in filled if n in wordy or table[n].n_distinct > _MOST_LABELS]
    named = [
        n
        for n in filled
        if "text" in (hints[n], table.hint(n))
        or (hints[n] in ("label", "subject") and n in written)
    ]
    chosen = named or wordy[:1]
    chosen = [name for name in chosen if not any(_is_line_of(table, name, own) for own in chosen)]
    return tuple([n for n in chosen if " " in "".join(table[n].values[:20])] or chosen[:1])[:3]


def _is_line_of(table: Profile, name: str, whole: str) -> bool:
    """As a question, beside a text that is the question and its response."""
    rows = islice(zip(table[name], table[whole], strict=True), 20)
    return all(cell != text and f"\n{cell}\n" in f"\n{text}\n" for cell, text in rows)


def _gold(table: Profile, plan: TablePlan, golds: Names) -> Groups:
    """Each question's known answers: the column that bears its name, or else has its labels."""
    found: dict[str, Names] = {}
    for gold in golds:
        asked = dict(plan.label_group)
        named = [q for q in asked if names.key(q.rpartition(":")[2]) in names.key(gold)]
        fitting = [q for q in asked if alike(table.scale(gold), table.pooled_scale(asked[q]))]
        if len(owners := named or fitting or list(asked)) == 1:
            found.setdefault(owners[0], (gold,))
    return tuple(found.items())
