"""Several files as one study: whose each file is, and which items and questions are the same."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from howsure.errors import AmbiguousInput, InputError
from howsure.readers import names
from howsure.readers.answers import Answers
from howsure.readers.cells import fold, quoted
from howsure.readers.column import Column, row_keys, shared_rows
from howsure.readers.files import stem
from howsure.readers.naming import name_annotators
from howsure.readers.options import ReadOptions
from howsure.readers.tables.vocabulary import match_rate, share_within, vocabulary
from howsure.wording import count


def join(parts: list[Answers], options: ReadOptions) -> None:
    if len(parts) > 1 and "item_column" not in options:
        _match_items(parts)
    named = {name for part in parts if part.identity == "given" for name in part.annotator.values}
    name_annotators([part for part in parts if part.identity == "file"], named, options)
    if len(parts) > 1:
        _separate_questions(parts)
        _match_questions(parts, options)


def _match_items(parts: list[Answers]) -> None:
    """An id that a tool issued, or a row number, holds only within its own file. Texts decide."""
    if all(part.text is None and part.ids != "position" for part in parts):
        return
    _check_positions([p for p in parts if p.ids == "position" and p.identity == "file"])
    known: dict[str, str] = {}
    matrices: dict[tuple[str, ...], int] = {}
    for number, part in enumerate(parts, start=1):
        texts = {} if part.text is None else part.text.map(fold).by(part.item)
        if part.ids == "position" and part.identity != "file" and part.text is None:
            matrix = matrices.setdefault(tuple(map(stem, part.sheet.origin.path)), number)
            if matrix > min(matrices.values()):
                part.item = part.item.renamed({i: f"{i} (file {matrix})" for i in part.item.values})
                part.notes.append("Matrices without ids were taken to hold different items.")
            continue
        shared = [item for item in texts if item in known]
        clashing = {item for item in shared if known[item] != texts[item]}
        if part.ids != "own" or (len(clashing) > len(shared) / 2 and "gain" not in part.sheet):
            new = _ids_by_text(texts, known, clashing, number)
            part.item = part.item.renamed(new)
            texts = {new.get(item, item): text for item, text in texts.items()}
            if new:
                part.notes.append("Ids differ between the files, so items were matched by text.")
        known |= {item: text for item, text in texts.items() if item not in known}


def _ids_by_text(
    texts: Mapping[str, str], known: Mapping[str, str], clashing: set[str], number: int
) -> dict[str, str]:
    waiting = defaultdict(list)
    for item, text in known.items():
        if texts.get(item) != text:
            waiting[text].append(item)
    new = {}
    for item, text in texts.items():
        if known.get(item) != text and waiting[text]:
            new[item] = waiting[text].pop(0)
        elif item in clashing:
            new[item] = f"{item} (file {number})"
    # A few edited texts, among many that kept their ids, are still the same items.
    kept = sum(known.get(item) == text for item, text in texts.items())
    return {} if kept > 5 * len(new) and all(i not in known for i in new.values()) else new


def _check_positions(parts: list[Answers]) -> None:
    if len(parts) < 2:
        return
    if len(lengths := {part.sheet.positions()[-1] for part in parts}) > 1:
        raise InputError(
            f"{quoted(part.sheet.name for part in parts)} have no ids or texts, and end at "
            f"different rows ({', '.join(sorted(lengths))}), so their rows cannot be matched. "
            "Add a column of item ids."
        )
    parts[0].notes.append(
        "The files have no ids or texts, so their rows were matched by position. "
        "That is right only if nobody sorted their file."
    )


def _separate_questions(parts: list[Answers]) -> None:
    """A sheet or file per variable: the same people and items again, with other answers."""
    plain = [p for p in parts if p.layout and p.identity == "given" and _is_unnamed(p)][:50]
    apart: list[Answers] = []
    for position, part in enumerate(plain):
        for other in plain[:position]:
            if _asks_something_else(part, other):
                apart += [part, other]
    for part in dict.fromkeys(apart):
        part.question = Column.constant(stem(part.sheet.origin.path[-1]), len(part))
        part.notes.append("Sheets or files that ask different things are separate questions.")


def _asks_something_else(part: Answers, other: Answers) -> bool:
    mine, theirs = part.sheet.origin, other.sheet.origin
    one_book = mine.container == "workbook" and stem(mine.path[-1]) == mine.path[-1]
    one_book = one_book and mine.path[:-1] == theirs.path[:-1]
    words, other_words = vocabulary(part.label), vocabulary(other.label)
    unlike = max(share_within(words, other_words), share_within(other_words, words)) < 0.5
    if stem(mine.path[-1]) == stem(theirs.path[-1]):
        return False
    unit = [Column.stacked([p.item for p in (part, other)])]
    unit.append(Column.stacked([p.annotator for p in (part, other)]))
    rows, other_rows = shared_rows(row_keys(unit), len(part))
    if len(rows) < max(len(part), len(other)) / 2:
        return False
    same = match_rate(part.label.take(rows), other.label.take(other_rows))
    return bool(words and other_words) and (unlike or same < (0.9 if one_book else 0.6))


def _is_unnamed(part: Answers) -> bool:
    """Whether its one question is called no more than `label` or `answer`."""
    asked = part.question.values
    return len(asked) == 1 and names.role(asked[0]) == "label"


def _match_questions(parts: list[Answers], options: ReadOptions) -> None:
    """A table whose column is just `label` answers the question whose labels it uses."""
    loose = [part for part in parts if part.layout and _is_unnamed(part)]
    asked = defaultdict[str, Counter[str]](Counter)
    for part in (part for part in parts if part not in loose):
        for code, question in enumerate(part.question.values):
            asked[question] += vocabulary(part.label.take(part.question.codes == code))
    asked.pop("", None)
    usual = Counter(part.question.values[0] for part in loose).most_common(1)
    for part in loose:
        own, words = part.question.values[0], vocabulary(part.label)
        found = question_for(own, words, asked, part.sheet.name, options)
        otherwise = usual[0][0] if words or not asked else ""
        part.question = Column.constant(found or otherwise, len(part))


def question_for(
    name: str,
    words: Counter[str],
    asked: Mapping[str, Mapping[str, int]],
    file: str,
    options: ReadOptions,
) -> str | None:
    """The question that a column of this name and these labels belongs to, if any."""
    if same := [question for question in asked if names.key(question) == names.key(name)]:
        return same[0]
    fits = {question: share_within(words, labels) for question, labels in asked.items()}
    best = [q for q, fit in fits.items() if fit > 0 and fit == max(fits.values())]
    if len(best) > 1 and (wanted := options.get("question")):
        best = matching_questions(wanted, best) or best
    if len(best) > 1:
        raise AmbiguousInput(
            f"The labels in {file} fit {count(len(best), 'question')}. Which do they answer? "
            "Naming their column after the question settles it for good.",
            "question",
            best,
        )
    return best[0] if best else None


def matching_questions(wanted: str, questions: Sequence[str]) -> list[str]:
    """The question of this name, or else those whose names contain it."""
    exact = [q for q in questions if q == wanted] or [
        q for q in questions if fold(q) == fold(wanted)
    ]
    return exact or [q for q in questions if fold(wanted) in fold(q)]
