"""Reading from start to finish: be sure, or ask."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Unpack

from howsure import progress
from howsure.data.study import Study
from howsure.errors import InputError, flag
from howsure.readers import gold, receipt
from howsure.readers.clean.scale import on_scale
from howsure.readers.clean.studies import the_question
from howsure.readers.containers.sources import open_source, side_sheets
from howsure.readers.decisions import decisions_in, with_decisions
from howsure.readers.guess import guess
from howsure.readers.guess.gold import gold_plan_for
from howsure.readers.guess.tables import Tables
from howsure.readers.options import ReadOptions, checked, combined, said_of
from howsure.readers.plan import LabelPlan, Pinned, Plan
from howsure.readers.preview import Preview, preview_of
from howsure.readers.receipt import Dataset
from howsure.readers.sheet import Sheet

# Paths or Files, one or several; (item, annotator, label) rows; a data frame; a Study or Dataset.
Source = Any

# The options that apply to a finished study.
_AFTERWARDS = ("question", "level", "order", "gold", "gold_sample", "decisions")


def read(source: Source, **options: Unpack[ReadOptions]) -> Dataset:
    """As `howsure.read`, which takes saved studies too."""
    options = checked(options)
    if isinstance(source, Study):
        plan = Plan((), {str(source.question): LabelPlan(source.level, undecided=source.undecided)})
        source = Dataset((source,), receipt.of_study(source), plan)
    if isinstance(source, Dataset):
        dataset = _read_again(source, options)
    else:
        dataset = read_pinned(source, options, None, None)
    for sheet in side_sheets("decisions", options):
        dataset = with_decisions(dataset, decisions_in(sheet, dataset, options.get("question")))
    return dataset


def read_pinned(
    source: Source, options: ReadOptions, pinned: Pinned | None, kept: Mapping[str, Any] | None
) -> Dataset:
    options = checked(options)
    is_same = pinned and all(
        options.get(n) == pinned.options.get(n) for n in ("header", "encoding")
    )
    opened = open_source(source, options, pinned.tables if pinned and is_same else ())
    progress.report("Finding the columns", 0)
    return guess(opened, options, pinned, kept)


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
    for sheet in side_sheets("gold", options):
        dataset = gold.with_gold(dataset, sheet, gold_plan_for(sheet, dataset, everything))
    scales = []
    for study in dataset.studies:
        said = said_of(str(study.question), options)
        is_ranked = "order" in said and study.level == "nominal"
        level = said.get("level") or ("ordinal" if is_ranked else study.level)
        scales.append(
            LabelPlan(
                level,
                tuple(said.get("order") or ()),
                undecided=study.undecided and not said.keys() & {"level", "order"},
            )
        )
    scaled, notes = on_scale(dataset.studies, scales)
    told = replace(dataset.receipt, notes=tuple(dict.fromkeys([*dataset.receipt.notes, *notes])))
    return replace(
        dataset,
        studies=tuple(scaled),
        receipt=receipt.restated(told, scaled, "question" in everything),
    )
