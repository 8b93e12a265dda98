"""Reading from start to finish."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

from howsure import progress
from howsure.data.cells import as_text, quoted
from howsure.data.study import Study
from howsure.errors import AmbiguousInput, InputError
from howsure.readers import account, gold
from howsure.readers.answers import ANOTHER_QUESTION, NOT_A_LABEL
from howsure.readers.cleaning.build import Question, questions_in
from howsure.readers.cleaning.labels import keyed
from howsure.readers.cleaning.pool import Pool
from howsure.readers.cleaning.scale import on_scale
from howsure.readers.containers.sources import open_source
from howsure.readers.gather import gather
from howsure.readers.joining import join
from howsure.readers.joining.questions import matching_questions
from howsure.readers.options import ReadOptions, checked, flag
from howsure.readers.receipt import Dataset, Receipt
from howsure.readers.sheet import Sheet

# Paths or Files, one or several; (item, annotator, label) rows; a data frame; a Study or Dataset.
Source = Any

_AFTERWARDS = ("question", "level", "order", "gold")  # the options that apply to a finished study


def read(source: Source, **options: Unpack[ReadOptions]) -> Dataset:
    """Read labels from files, folders, (item, annotator, label) rows or a data frame.

    The result has a study for each question, and a receipt that accounts for every row.
    """
    options = checked(options)
    gold_sheets = gold.sheets_of(options.get("gold"), options)
    if isinstance(source, Study):
        source = Dataset((source,), account.of_study(source))
    if isinstance(source, Dataset):
        return _read_again(source, gold_sheets, options)
    opened = open_source(source, options)
    opened.sheets = [s for s in opened.sheets if not any(map(s.equals, gold_sheets))]
    progress.report("Finding the columns", 0)
    parts, gold_beside = gather(opened, options)
    join(parts, options)
    pool = Pool(parts, options)
    questions = questions_in(pool)
    _check_merges(questions, options, bool(gold_sheets or gold_beside))
    wanted, notes = _wanted(questions, pool, options)
    for question in wanted:
        if question.study and question.gold:
            question.study, more = gold.with_own_gold(question.study, question.gold, options)
            question.notes += more
    studies = [question.study for question in questions if question.study]
    receipt = account.of_files(opened, pool, questions, wanted, notes)
    by_position = all(part.ids == "position" for part in parts)
    sheets = gold_beside + gold_sheets
    return _finish(studies, [q.name for q in wanted], receipt, sheets, options, by_position)


def _read_again(dataset: Dataset, gold_sheets: list[Sheet], options: ReadOptions) -> Dataset:
    for name, value in options.items():
        if name not in _AFTERWARDS and value != dataset.options.get(name):
            raise InputError(f"{flag(name)} applies to files. Read them again with that option.")
    studies = list(dataset.studies)
    wanted = [str(study.question) for study in studies]
    if "question" in options and dataset.studies[0].question is not None:
        wanted = [_the_question(str(options["question"]), wanted)]
    if len(wanted) == len(studies) and not options.keys() & {"level", "order", "gold"}:
        return dataset
    everything = dataset.options | options
    has_ids = any("item" in file.roles.values() for file in dataset.receipt.files[:1])
    by_position = not has_ids and all(item.isdigit() and item != "0" for item in studies[0].items)
    return _finish(studies, wanted, dataset.receipt, gold_sheets, everything, by_position)


def _finish(
    studies: list[Study],
    wanted: list[str],
    receipt: Receipt,
    gold_sheets: list[Sheet],
    options: ReadOptions,
    by_position: bool,
) -> Dataset:
    """Add the known answers, and put the wanted questions on their scale."""
    by_name = {str(study.question): study for study in studies}
    notes, files, blank = list(receipt.notes), list(receipt.files), receipt.audit_blank
    for sheet in gold_sheets:
        found = list(gold.known_in(sheet, studies, options, by_position))
        for known in found:
            name = gold.question_of(known, studies, options)
            if name not in wanted:
                notes.append(f'The known answers in {known.source} are for "{name}".')
                continue
            by_name[name], more = gold.with_gold(by_name[name], known, options)
            notes += more
            blank = gold.left_blank(known, by_name[name]) if known.random else blank
        roles = {name: role for known in found for name, role in known.roles.items()}
        files.append(account.file_read(sheet, account.KNOWN_ANSWERS, roles, None))
    final, more = on_scale([by_name[name] for name in wanted], options)
    said_once = tuple(dict.fromkeys(notes + more))
    receipt = replace(receipt, files=tuple(files), notes=said_once, audit_blank=blank)
    return Dataset(tuple(final), account.restated(receipt, final, "question" in options), options)


def _wanted(
    questions: list[Question], pool: Pool, options: ReadOptions
) -> tuple[list[Question], list[str]]:
    """The question asked for, or all that hold labels to compare. The others are accounted for."""
    if not questions:
        reasons = account.reasons(pool.ledger.skipped((), pool.question))
        raise InputError(
            f"{quoted(part.sheet.name for part in pool.parts)} holds no labels that can be "
            f"kept. Left out: {reasons}. Give a file with labels filled in, or other columns."
        )
    sound = [question for question in questions if not question.flaw]
    wanted = [q for q in sound if q.study and q.study.n_judgments > q.study.n_items] or sound
    if name := options.get("question"):
        name = _the_question(name, [question.name for question in questions])
        wanted = [question for question in questions if question.name == name]
    if flaw := (wanted or questions)[0].flaw:
        raise flaw
    notes = []
    for question in (question for question in questions if question not in wanted):
        reason = "a question on which no item has two judgments"
        reason = ANOTHER_QUESTION if name else NOT_A_LABEL if question.flaw else reason
        pool.ledger.skip(question.rows, reason)
        if not name:
            notes.append(f'"{question.name}" was left out: {reason}.')
    return wanted, notes


def _the_question(wanted: str, questions: Sequence[str]) -> str:
    matching = matching_questions(wanted, questions)
    if len(matching) == 1:
        return matching[0]
    cause = "Several questions match" if matching else "There is no question"
    raise AmbiguousInput(f'{cause} "{wanted}".', "question", matching or questions)


def _check_merges(questions: list[Question], options: ReadOptions, has_gold: bool) -> None:
    key, merges = keyed(options), options.get("merge") or {}
    known = set[str]().union(*(question.label_keys for question in questions))
    known |= {key(as_text(new)) for new in merges.values()}
    unknown = [as_text(old) for old in merges if key(as_text(old)) not in known]
    if unknown and not has_gold:
        raise InputError(f"There is no label {quoted(unknown)} to merge. Check its spelling.")
