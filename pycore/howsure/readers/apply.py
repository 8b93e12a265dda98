"""Follows a plan, and guesses nothing."""

from collections.abc import Sequence
from dataclasses import replace

from howsure.data.cells import quoted
from howsure.data.judgments import Judgments
from howsure.errors import InputError
from howsure.readers import gold, reasons, receipt
from howsure.readers.clean.scale import on_scale
from howsure.readers.clean.studies import Cleaned
from howsure.readers.containers.sources import Opened
from howsure.readers.join import join
from howsure.readers.options import ReadOptions
from howsure.readers.plan import Pin, Pinned, Plan, TablePlan
from howsure.readers.preview import previews_of
from howsure.readers.receipt import Dataset
from howsure.readers.reshape import Part, reshape
from howsure.readers.sheet import Sheet
from howsure.readers.tools import flattened
from howsure.readers.unfold import unfolded


def apply(opened: Opened, plan: Plan, options: ReadOptions | None = None) -> Dataset:
    """Of the `options`, only the choice of a question is followed. The plan has the rest."""
    flat = flattened(opened.sheets, [own.tool for own in plan.tables])
    tables = [(s, own) for s, own in zip(flat, plan.tables, strict=True) if isinstance(s, Sheet)]
    parts = [part_of(*table) for table in tables if table[1].treat_as not in ("gold", "nothing")]
    known = [table for table in tables if table[1].treat_as == "gold"]
    judgments, notes = join(parts)
    dataset = finished(opened, plan, parts, judgments, known, notes, options or {})
    called = {sheet.origin: name for sheet, name in zip(opened.sheets, opened.names, strict=True)}
    previews = previews_of(parts, [called[part.sheet.origin] for part in parts])
    return replace(dataset, previews=tuple(own.without(plan.exclude) for own in previews))


def part_of(sheet: Sheet, plan: TablePlan) -> Part:
    return reshape(unfolded(sheet, plan.unfold), plan)


def finished(
    opened: Opened,
    plan: Plan,
    parts: Sequence[Part],
    judgments: Judgments,
    known: Sequence[tuple[Sheet, TablePlan]],
    notes: list[str],
    options: ReadOptions,
) -> Dataset:
    """The rest of `apply`, from judgments that `guess` has at hand already."""
    cleaned = Cleaned(judgments, parts, plan)
    if not cleaned.studies:
        skipped = receipt.summed(cleaned.skipped(()))
        files, left_out = quoted(part.sheet.name for part in parts), receipt.listed_reasons(skipped)
        if any(entry.reason == reasons.REGION for entry in skipped):
            raise InputError(
                f"{files} holds spans or boxes, which howsure does not read: it measures agreement "
                "on a label or a rating for a whole item."
            )
        raise InputError(
            f"{files} holds no labels that can be kept. Left out: {left_out}. Give a file with "
            "labels filled in, or other columns."
        )
    wanted, more = cleaned.wanted(options.get("question"))
    studies = {name: cleaned.studies[name] for name in wanted}
    if ticks := dict.fromkeys(name for part in parts for name in part.plan.tick_column):
        more.append(f'In {quoted(ticks)}, an empty cell was read as the label "0".')
    for part in parts:
        for question, labels in gold.in_columns(part):
            if question in studies:
                studies[question], own = gold.with_own_gold(
                    studies[question], labels, plan.questions[question]
                )
                more += own
    told = receipt.of_files(opened, cleaned, list(studies.values()), [*notes, *more])
    dataset = Dataset(
        tuple(studies.values()), told, plan, options, pinned=_pinned(opened, plan, options)
    )
    for sheet, own_plan in known:
        dataset = gold.with_gold(dataset, sheet, own_plan)
    scaled, more = on_scale(dataset.studies, [plan.questions[name] for name in wanted])
    told = replace(dataset.receipt, notes=(*dataset.receipt.notes, *more))
    return replace(
        dataset,
        studies=tuple(scaled),
        receipt=receipt.restated(told, scaled, "question" in options),
    )


def _pinned(opened: Opened, plan: Plan, options: ReadOptions) -> Pinned:
    pins = (
        Pin(s.origin.path, s.origin.checksum, s.origin.encoding, bool(s.titles), len(s), own)
        for s, own in zip(opened.sheets, plan.tables, strict=True)
    )
    return Pinned(
        tuple(pins), plan.questions, plan.exclude, plan.join, dict(options), plan.annotators
    )
