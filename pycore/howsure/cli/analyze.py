"""howsure analyze"""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from howsure.cli.options import (
    EscalateAfter,
    Files,
    Force,
    Json,
    Model,
    Seed,
    SettleAfter,
    Threshold,
    inputs_of,
    with_reading_options,
)
from howsure.cli.terminal import paragraph, progress_bar, say, show_json, show_table
from howsure.curation.filters import KEEPS, check_keep, curate
from howsure.data.results import Table
from howsure.exports.analysis import file_names, summary
from howsure.exports.files import check_targets
from howsure.exports.pseudonyms import pseudonymous
from howsure.exports.tables import FORMATS, check_format
from howsure.exports.write import write
from howsure.readers import ReadOptions
from howsure.workflows import analyze as workflow

_ANNOTATORS_SHOWN = 15


@with_reading_options
def analyze(
    files: Files,
    reading: ReadOptions,
    out: Annotated[Path | None, Option(metavar="DIR", help="Folder for the results.")] = None,
    model: Model = None,
    threshold: Threshold = None,
    settle_after: SettleAfter = None,
    escalate_after: EscalateAfter = None,
    keep: Annotated[str, Option(help=f"Items to write: {', '.join(KEEPS)}.")] = "all",
    format: Annotated[str, Option(help=f"One of {', '.join(FORMATS)}.")] = "csv",
    pseudonyms: Annotated[
        bool, Option("--pseudonyms", help="Leave out annotators' and files' names.")
    ] = False,
    seed: Seed = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Give each item a label with its probability, and assess the annotators."""
    check_keep(keep)
    check_format(format)
    inputs = inputs_of(files, reading)
    if out:
        check_targets([out / f"labels.{format}"], inputs)  # before the wait, not after it
    with progress_bar():
        analysis = workflow.analyze(
            files, model, threshold, settle_after, escalate_after, seed, **reading
        )
        how: dict[str, Any] = {"format": format, "keep": keep, "pseudonyms": pseudonyms}
        written = out and write(analysis, out, **how, force=force, inputs=inputs)
        if pseudonyms:
            analysis = pseudonymous(analysis)
    say(*written.notes if written else (), aside=True)
    if as_json:
        show_json(summary(analysis, keep))
        return
    _show(analysis)
    if keep != "all":
        curation = curate(analysis, keep)
        paragraph(curation.reading)
        show_table(curation.balance)
    names = file_names(analysis, format)
    paragraph(f"Wrote {', '.join(names)} to {out}." if out else "Add --out DIR to save the labels.")


def _show(analysis: workflow.Analysis) -> None:
    overview, leads, facts = analysis.overview, analysis.leads, analysis.summary
    say(*facts.receipt.sentences())
    paragraph(overview.headline, overview.expected_wrong, overview.weakest_label)
    paragraph(facts.alpha.reading)
    paragraph(overview.blind_spot, *(facts.audit.notes if facts.audit else ()))
    paragraph(*overview.caveats)
    if not facts.warm_up.ready:
        for need in facts.warm_up.needs:
            say(f"  {need.words}: {need.have:,} (at least {need.need:,} needed)")
    paragraph(leads.annotators, leads.copies)
    if analysis.fit.skills:
        _show_annotators(analysis.annotators)
        say(leads.personnel)
        paragraph(leads.codebook)


def _show_annotators(table: Table) -> None:
    busiest = sorted(range(table.height), key=lambda j: -table["judgments"][j])
    shown = table.take(busiest[:_ANNOTATORS_SHOWN])
    columns = {name: name for name in ("annotator", "judgments", "accuracy")}
    columns |= {"from": "accuracy_low", "to": "accuracy_high", "verdict": "verdict_name"}
    title = f"The {shown.height} busiest" if shown.height < table.height else None
    show_table(Table({heading: shown[name] for heading, name in columns.items()}), title)
