"""Reading from start to finish: be sure, or ask."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Unpack

from howsure import progress
from howsure.data.column import Column
from howsure.data.study import Study
from howsure.errors import InputError, flag
from howsure.readers import gold, receipt
from howsure.readers.clean.scale import on_scale
from howsure.readers.clean.studies import the_question
from howsure.readers.containers.sources import gold_sheets, open_source
from howsure.readers.guess import guess
from howsure.readers.guess.gold import gold_plan
from howsure.readers.guess.labels import said_of
from howsure.readers.guess.scales import scale_of
from howsure.readers.guess.tables import Tables
from howsure.readers.options import ReadOptions, checked, combined
from howsure.readers.plan import LabelPlan, Plan
from howsure.readers.preview import Preview, preview_of
from howsure.readers.receipt import Dataset
from howsure.readers.sheet import Sheet

# Paths or Files, one or several; (item, annotator, label) rows; a data frame; a Study or Dataset.
Source = Any

_AFTERWARDS = ("question", "level", "order", "gold")  # the options that apply to a finished study


def read(source: Source, **options: Unpack[ReadOptions]) -> Dataset:
    """Read labels from files, folders, (item, annotator, label) rows or a data frame.

    The result has a study for each question, and a receipt that accounts for every row. Where more
    than one reading may be right, this raises `AmbiguousReading`, which lists them.
    """
    options = checked(options)
    if isinstance(source, Study):
        plan = Plan((), {str(source.question): LabelPlan(source.level)})
        source = Dataset((source,), receipt.of_study(source), plan)
    if isinstance(source, Dataset):
        return _read_again(source, options)
    opened = open_source(source, options)
    progress.report("Finding the columns", 0)
    return guess(opened, options)


def bare_previews(source: Source, options: Mapping[str, Any]) -> list[Preview]:
    """The top of each table with no roles, for files that could not be read."""
    plain = checked({name: options.get(name) for name in ("header", "encoding")})
    try:
        tables = Tables(open_source(source, plain), plain)
    except InputError:
        return []
    named = dict(zip(tables.flat, tables.opened.names, strict=True))
    families = tables.families([sheet for sheet in named if isinstance(sheet, Sheet)])
    return [preview_of(f.table.sheet, None, named[f.sheets[0]], len(f.sheets)) for f in families]


def _read_again(dataset: Dataset, options: ReadOptions) -> Dataset:
    for name, value in options.items():
        if name not in _AFTERWARDS and value != dataset.options.get(name):
            raise InputError(f"{flag(name)} applies to files. Read them again with that option.")
    studies = {str(study.question): study for study in dataset.studies}
    wanted = list(studies)
    if "question" in options and dataset.studies[0].question is not None:
        wanted = [the_question(str(options["question"]), wanted)]
    if len(wanted) == len(studies) and not options.keys() & {"level", "order", "gold"}:
        return dataset
    everything = combined(dataset.options, options)
    dataset = replace(dataset, studies=tuple(studies[name] for name in wanted), options=everything)
    asked = {name: scale_of(Column.of(gold.choices_of(study))) for name, study in studies.items()}
    has_ids = any("item" in file.roles.values() for file in dataset.receipt.files[:1])
    by_position = not has_ids and all(
        item.isdigit() and item != "0" for item in dataset.studies[0].items
    )
    for sheet in gold_sheets(options):
        dataset = gold.with_gold(dataset, sheet, gold_plan(sheet, asked, everything, by_position))
    scales = []
    for study in dataset.studies:
        said = said_of(str(study.question), options)
        is_ranked = "order" in said and study.level == "nominal"
        level = said.get("level") or ("ordinal" if is_ranked else study.level)
        scales.append(LabelPlan(level, tuple(said.get("order") or ())))
    scaled, notes = on_scale(dataset.studies, scales)
    told = replace(dataset.receipt, notes=tuple(dict.fromkeys([*dataset.receipt.notes, *notes])))
    return replace(
        dataset,
        studies=tuple(scaled),
        receipt=receipt.restated(told, scaled, "question" in everything),
    )
