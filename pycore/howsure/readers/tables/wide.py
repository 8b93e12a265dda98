"""Tables with a column per annotator, and their kin."""

from howsure.data.cells import natural, quoted
from howsure.data.column import Column
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.answers import PLAIN_QUESTION, Answers, is_prose
from howsure.readers.sheet import NoLabels, Sheet
from howsure.readers.tables import grouped
from howsure.readers.tables.answer_columns import unused_note
from howsure.readers.tables.counts import all_counts, ask_if_counts, from_counts, refuse_cross_table
from howsure.readers.tables.keys import explain_repeats, item_columns, texts_in
from howsure.readers.tables.matrix import from_cells
from howsure.readers.tables.suspects import ask_if_transposed, people_among
from howsure.readers.vocabulary import could_be_labels, is_numeric, largest_group, vocabulary
from howsure.wording import count

_ABOUT_THE_ITEM = ("bookkeeping", "group", "property", "id", "item", "text", "question")


def annotator_columns(sheet: Sheet, told: bool = False) -> list[str]:
    """The largest set of columns that share their labels, with any that are still empty.

    Where the user has `told` the layout, columns that share no labels will do.
    """
    if given := sheet.chosen("label"):
        return given
    free = _candidates(sheet)
    plain = [name for name in free if names.role(name) not in _ABOUT_THE_ITEM]
    # Beside several people's columns, one called just "label" or "category" is nobody's.
    nobodys = [name for name in free.named("label") if f"{name} (2)" not in free]
    found = set(largest_group({n: sheet[n] for n in plain if n not in nobodys}))
    if len(found) < 2:
        found, nobodys = set(largest_group(sheet.columns(plain))), []
    if len(found) < 2 and told:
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
        may_be_person = not is_numeric(words) or names.is_initials(name)
        if (own.keys() <= words.keys() and may_be_person) if own else name in plain:
            found.add(name)
    return [name for name in free if name in found]


def grid(sheet: Sheet) -> dict[str, tuple[str, str]]:
    given = sheet.chosen("label")
    return grouped.grid(sheet.only(given) if given else _candidates(sheet))


def _candidates(sheet: Sheet) -> Sheet:
    free = sheet.free.but(*item_columns(sheet))
    gone = {*free.named("gold", "aggregate")}
    gone |= {name for name in free if is_prose(free[name]) and _seldom_repeats(free[name])}
    gone |= {name for name in list(free)[:1] if sheet.titles.get(name) == ""}
    return free.but(*gone)


def _seldom_repeats(column: Column) -> bool:
    return column.n_distinct > 0.8 * column.n_filled


def read(sheet: Sheet, told: str | None) -> Answers:
    """`told` is the layout, if the user gave one."""
    if not told:
        refuse_cross_table(sheet)
    crossed = grid(sheet) if told in (None, "grouped") else {}
    layout, key = told or ("grouped" if crossed else "wide"), item_columns(sheet)
    held = list(crossed) or _label_columns(sheet, told)
    if not (told or crossed):
        ask_if_counts(sheet, held)
        if key and "item" not in sheet.given:
            ask_if_transposed(sheet, held, key[0])
    is_guess = layout == "wide" and "label" not in sheet.given
    held, doubts = people_among(sheet, held) if is_guess else (held, [])
    rest, question, more = sheet.free.but(*held, *key), sheet.chosen("question"), list[str]()
    if key and not question:
        question, more = explain_repeats(rest, [sheet.ids(key)])
    answers = _answers(sheet, layout, held, sheet.ids(key + more), crossed)
    if question:
        answers.question = sheet[question[0]].take(answers.row).ranked(natural)
    answers.identity = "none" if layout in ("anonymous", "counts") else "given"
    answers.ids = "own" if key else "position"
    answers.layout, answers.layouts = layout, _offers(sheet, held, bool(crossed))
    answers.roles |= dict.fromkeys(key, "item") | dict.fromkeys(question, "question")
    _describe(answers, rest.but(*question), key)
    answers.notes += doubts if told else _doubts(sheet, held, key) + doubts
    return answers


def _label_columns(sheet: Sheet, told: str | None) -> list[str]:
    if told == "grouped":
        raise InputError(
            f"The columns of {sheet.name} are not named by question and annotator, as tone_A, "
            "tone_B, topic_A, topic_B. Rename them, or choose another layout."
        )
    if told in ("pairs", "counts") and "label" not in sheet.given:
        held = [name for name in _candidates(sheet) if names.role(name) not in _ABOUT_THE_ITEM]
    else:
        held = annotator_columns(sheet, bool(told))
    if not held:
        raise NoLabels(f"{sheet.name} has no column that looks like labels, only {quoted(sheet)}.")
    return held


def _answers(
    sheet: Sheet, layout: str, held: list[str], item: Column, crossed: dict[str, tuple[str, str]]
) -> Answers:
    if layout == "counts":
        return from_counts(sheet, held, item)
    pairs = _in_pairs(sheet, held) if layout == "pairs" else crossed
    asked, who = zip(*(pairs.get(name, (PLAIN_QUESTION, name)) for name in held), strict=True)
    return from_cells(sheet, f"{layout} table", held, asked, item, Column.of(who))


def _describe(answers: Answers, rest: Sheet, key: list[str]) -> None:
    sheet = answers.sheet
    texts = sheet.chosen("text") or texts_in(sheet.only([*key, *rest]))
    answers.describe(sheet.only([*texts, *rest]).raw, texts)
    if answers.question.n_distinct == 1 and (gold := rest.named("gold")):
        answers.gold, answers.roles[gold[0]] = sheet[gold[0]].take(answers.row), "gold"
    unused = (name for name in rest if name not in answers.roles and sheet[name].n_distinct)
    answers.notes += unused_note(unused)


def _offers(sheet: Sheet, held: list[str], crossed: bool) -> tuple[str, ...]:
    offered = {
        "wide": True,
        "transposed": True,
        "grouped": crossed,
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
