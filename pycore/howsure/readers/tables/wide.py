"""Tables with a column per annotator, and their kin."""

from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.answers import PLAIN_QUESTION, Answers, is_prose
from howsure.readers.cells import natural, quoted
from howsure.readers.column import Column
from howsure.readers.options import ReadOptions
from howsure.readers.sheet import NoLabels, Sheet
from howsure.readers.tables import columns, grouped
from howsure.readers.tables.columns import chosen, item_columns, row_ids, texts_in, unassigned
from howsure.readers.tables.counts import all_counts, ask_if_counts, from_counts
from howsure.readers.tables.matrix import from_cells
from howsure.readers.tables.suspects import ask_if_transposed, unrelated
from howsure.readers.tables.vocabulary import (
    could_be_labels,
    is_numeric,
    largest_group,
    vocabulary,
)
from howsure.wording import count

_ABOUT_THE_ITEM = ("bookkeeping", "group", "property", "id", "item", "text", "question")


def annotator_columns(sheet: Sheet, options: ReadOptions) -> list[str]:
    """The largest set of columns that share their labels, with any that are still empty."""
    if given := chosen(sheet, options, "label_column"):
        return given
    free = _candidates(sheet, options)
    plain = [name for name in free if names.role(name) not in _ABOUT_THE_ITEM]
    # Beside several people's columns, one called just "label" or "category" is nobody's.
    nobodys = [name for name in free.named("label") if f"{name} (2)" not in free]
    found = set(largest_group({n: sheet[n] for n in plain if n not in nobodys}))
    if len(found) < 2:
        found, nobodys = set(largest_group({name: sheet[name] for name in plain})), []
    if len(found) < 2 and "layout" in options:
        found = {name for name in plain if could_be_labels(sheet[name])}
    if not sheet.titles:
        found |= {name for name in free if is_numeric(vocabulary(sheet[name]))}
    members = {name for name in plain if names.role(name) == "member"}
    if len(members) > 1:
        found = members | found if found & members else members
    words = vocabulary(Column.stacked([sheet[name] for name in list(found)[:50]]))
    for name in set(free) - found - set(nobodys):
        own = vocabulary(sheet[name])
        # A person may be called Page or Day. Among numbers, such a name is taken at its word.
        if (own.keys() <= words.keys() and not is_numeric(words)) if own else name in plain:
            found.add(name)
    return [name for name in free if name in found]


def grid(sheet: Sheet, options: ReadOptions) -> dict[str, tuple[str, str]]:
    given = chosen(sheet, options, "label_column")
    return grouped.grid(sheet.only(given) if given else _candidates(sheet, options))


def _candidates(sheet: Sheet, options: ReadOptions) -> Sheet:
    free = unassigned(sheet, options, *item_columns(sheet, options))
    gone = {*free.named("gold", "aggregate")}
    gone |= {name for name in free if is_prose(free[name]) and _seldom_repeats(free[name])}
    gone |= {name for name in list(free)[:1] if sheet.titles.get(name) == ""}
    return free.only(name for name in free if name not in gone)


def _seldom_repeats(column: Column) -> bool:
    return column.n_distinct > 0.8 * column.n_filled


def read(sheet: Sheet, options: ReadOptions, layout: str | None) -> Answers:
    crossed = grid(sheet, options) if layout in (None, "grouped") else {}
    if layout == "grouped" and not crossed:
        raise InputError(
            f"The columns of {sheet.name} are not named by question and annotator, as tone_A, "
            "tone_B, topic_A, topic_B. Rename them, or choose another layout."
        )
    held = list(crossed) or annotator_columns(sheet, options)
    if layout in ("pairs", "counts") and "label_column" not in options:
        held = [n for n in _candidates(sheet, options) if names.role(n) not in _ABOUT_THE_ITEM]
    if not held:
        raise NoLabels(f"{sheet.name} has no column that looks like labels, only {quoted(sheet)}.")
    key = item_columns(sheet, options)
    if layout is None and not crossed:
        ask_if_counts(sheet, held)
        if key and "item_column" not in options:
            ask_if_transposed(sheet, held, key[0])
    layout = layout or ("grouped" if crossed else "wide")
    is_guess = layout == "wide" and "label_column" not in options
    facts, odd = unrelated(sheet, held, options) if is_guess else ([], [])
    held = [name for name in held if name not in facts]
    rest = unassigned(sheet, options, *held, *key)
    item = sheet.ids(key)
    question = chosen(sheet, options, "question_column")
    if key and not question:
        question, more = columns.explain_repeats(rest, [item], options)
        item = Column.combined([item, *(sheet[name] for name in more)])
    if layout == "counts":
        answers = from_counts(sheet, held, item)
    else:
        pairs = crossed or (_in_pairs(sheet, held) if layout == "pairs" else {})
        asked, who = zip(*(pairs.get(name, (PLAIN_QUESTION, name)) for name in held), strict=True)
        answers = from_cells(sheet, f"{layout} table", held, asked, item, Column.of(who))
    if question:
        answers.question = sheet[question[0]].take(answers.row).ranked(natural)
    answers.identity = "none" if layout in ("anonymous", "counts") else "given"
    answers.ids = "own" if key else "position"
    answers.layout, answers.layouts = layout, _offers(sheet, held, crossed)
    answers.roles |= dict.fromkeys(key, "item") | dict.fromkeys(question, "question")
    _describe(answers, rest.only(name for name in rest if name not in question), key, options)
    if "layout" not in options:
        answers.notes += _doubts(sheet, held, key)
    if odd:
        answers.notes.append(
            f"The numbers in {quoted(odd)} have little to do with the other columns'. If they are "
            "a fact about the items and not a person's labels, leave that column out."
        )
    return answers


def _describe(answers: Answers, rest: Sheet, key: list[str], options: ReadOptions) -> None:
    sheet = answers.sheet
    texts = chosen(sheet, options, "text_column") or texts_in(sheet.only([*key, *rest]))
    answers.describe({name: sheet.raw[name] for name in (*texts, *rest)}, texts)
    if answers.question.n_distinct == 1 and (gold := rest.named("gold")):
        answers.gold, answers.roles[gold[0]] = sheet[gold[0]].take(answers.row), "gold"
    unused = (name for name in rest if name not in answers.roles and sheet[name].n_distinct)
    answers.notes += columns.unused_note(unused)


def _offers(sheet: Sheet, held: list[str], crossed: object) -> tuple[str, ...]:
    offered = {
        "wide": True,
        "transposed": True,
        "grouped": bool(crossed),
        "pairs": len(held) > 2 and len(held) % 2 == 0,
        "anonymous": True,
        "counts": all_counts(sheet, held),
        "long": len(sheet.raw) >= 3,
    }
    return tuple(layout for layout, fits in offered.items() if fits)


def _doubts(sheet: Sheet, held: list[str], key: list[str]) -> list[str]:
    notes = []
    if not key:
        notes.append(
            f"This is a bare matrix with {'a' if sheet.titles else 'no'} header, read as one "
            f"question with {count(len(sheet), 'item')} in rows and "
            f"{count(len(held), 'annotator')} in columns. If the rows are the annotators, or "
            "each pair of columns is a question of its own (ReCal2), choose another layout."
        )
        if sheet.titles and len(sheet) < 10 and not sheet.named("member"):
            notes.append(
                "If the first row holds labels and not names, say that there is no header."
            )
    elif len(held) > len(sheet):
        notes.append("There are more annotators than items. If rows are annotators, swap them.")
    if all(names.role(name) == "subject" and name[-1].isdigit() for name in held):
        notes.append(
            "Each column was taken for one person. If the columns are only the first, second and "
            "third label of each item, choose the anonymous layout."
        )
    return notes


def read_transposed(sheet: Sheet, options: ReadOptions, annotator: str | None) -> Answers:
    key = [annotator] if annotator else row_ids(unassigned(sheet, options), by_text=False)
    rest = unassigned(sheet, options, *key)
    held = chosen(sheet, options, "label_column") or _item_columns_across(rest)
    if not held:
        raise NoLabels(f"{sheet.name} has no column that looks like labels, only {quoted(sheet)}.")
    who = sheet[key[0]] if key else sheet.positions().map(lambda row: f"row {row}")
    items = Column.of(held if sheet.titles else (name.removeprefix("column ") for name in held))
    questions = [PLAIN_QUESTION] * len(held)
    answers = from_cells(sheet, "transposed table", held, questions, who, items)
    answers.item, answers.annotator = answers.annotator, answers.item
    answers.ids = "own" if sheet.titles else "position"
    answers.layout, answers.layouts = "transposed", ("wide", "transposed")
    answers.roles |= dict.fromkeys(key[:1], "annotator")
    answers.notes += columns.unused_note(name for name in rest if name not in answers.roles)
    return answers


def _item_columns_across(sheet: Sheet) -> list[str]:
    """All but the columns about the annotator. With few rows, an item's labels may be its own."""
    free = [n for n in sheet if names.role(n) not in ("bookkeeping", "aggregate", "group")]
    shared = largest_group({name: sheet[name] for name in free})
    if len(shared) < 5 or not sheet.titles:
        return free
    among = free[free.index(shared[0]) : free.index(shared[-1]) + 1]
    personal = {name for name in free if 2 < sheet[name].n_distinct == sheet[name].n_filled}
    personal -= set(among)
    return [name for name in free if name not in personal]


def _in_pairs(sheet: Sheet, held: list[str]) -> dict[str, tuple[str, str]]:
    if len(held) % 2:
        raise InputError(
            f"{sheet.name} has {len(held)} columns of labels, which do not make pairs. "
            "Remove the odd one, or choose another layout."
        )
    pairs: dict[str, tuple[str, str]] = {}
    for first, second in zip(held[::2], held[1::2], strict=True):
        question = f"columns {sheet.number_of(first)} and {sheet.number_of(second)}"
        pairs |= {first: (question, "coder 1"), second: (question, "coder 2")}
    return pairs
