"""howsure analyze"""

from pathlib import Path
from typing import Any

import howsure
from howsure.cli.options import (
    JSON,
    LABEL_FILES,
    MODEL,
    RULES,
    SEED,
    TO_FOLDER,
    Option,
    command,
    inputs,
)
from howsure.cli.terminal import (
    paragraph,
    progress_bar,
    say,
    show_groups,
    show_json,
    show_table,
    show_written,
)
from howsure.curation.filters import KEEPS, check_keep, curate
from howsure.data.results import Table
from howsure.exports.analysis import summary
from howsure.exports.files import check_targets
from howsure.exports.tables import check_format
from howsure.exports.write import write
from howsure.workflows import analyze as workflow

_ANNOTATORS_SHOWN = 15
_IF_INDEPENDENT = "If you know that they worked independently, add --independent yes."


@command(
    LABEL_FILES,
    *TO_FOLDER,
    MODEL,
    *RULES,
    Option("--keep", f"Items to write: {', '.join(KEEPS)}.", default="all"),
    Option("--pseudonyms", "Leave out annotators' and files' names.", is_flag=True),
    SEED,
    JSON,
)
def analyze(
    files: list[Path],
    out: Path | None,
    format: str,
    force: bool,
    as_json: bool,
    keep: str,
    pseudonyms: bool,
    **given: Any,
) -> None:
    """Give each item a label with its probability, and assess the annotators."""
    check_keep(keep)
    check_format(format)
    if out:
        check_targets([out / f"labels.{format}"], inputs())  # before the wait, not after it
    with progress_bar():
        analysis = workflow.analyze(files, **given)
        how: dict[str, Any] = {"format": format, "keep": keep, "pseudonyms": pseudonyms}
        written = write(analysis, out, **how, force=force) if out else None
        if pseudonyms:
            analysis = howsure.pseudonymous(analysis)
    say(*written.notes if written else (), aside=True)
    if as_json:
        show_json(summary(analysis, keep))
        return
    _show(analysis)
    if keep != "all":
        curation = curate(analysis, keep)
        paragraph(curation.reading)
        show_table(curation.balance)
    show_written(written, "Add --out DIR to save the labels.")


def _show(analysis: workflow.Analysis) -> None:
    overview, leads, facts = analysis.overview, analysis.leads, analysis.summary
    say(*facts.receipt.sentences())
    paragraph(overview.headline, leads.changes, overview.expected_wrong, overview.weakest_label)
    paragraph(facts.alpha.reading)
    show_groups(analysis.groups)
    if analysis.study.judges:
        paragraph("`howsure judge` tests whether the machines could replace an annotator.")
    paragraph(overview.blind_spot, *(facts.audit.notes if facts.audit else ()))
    paragraph(*overview.caveats)
    if not facts.warm_up.ready:
        for need in facts.warm_up.needs:
            lack = "not yet" if need.need == 1 else f"{need.have:,} of the {need.need:,} needed"
            say(f"  {need.words}: {'enough' if need.have >= need.need else lack}")
    paragraph(leads.annotators, leads.copies, leads.copies and _IF_INDEPENDENT)
    if facts.warm_up.ready and not (analysis.study.anonymous or analysis.study.subjective):
        _show_annotators(analysis.annotators)
        say(leads.personnel)
        paragraph(leads.codebook)


def _show_annotators(table: Table) -> None:
    busiest = sorted(range(table.height), key=lambda j: -table["judgments"][j])
    shown = table.take(busiest[:_ANNOTATORS_SHOWN])
    main = "severity" if "severity" in table else "accuracy"
    columns = {name: name for name in ("annotator", "judgments", main)}
    columns |= {"from": f"{main}_low", "to": f"{main}_high"}
    columns |= {"consistency": "consistency"} if "consistency" in table else {}
    columns |= {"verdict": "verdict_name"}
    title = f"The {shown.height} busiest" if shown.height < table.height else None
    show_table(Table({heading: shown[name] for heading, name in columns.items()}), title)
