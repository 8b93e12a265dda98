"""The sample to check."""

from dataclasses import dataclass
from pathlib import Path

from howsure.checks import check_count
from howsure.errors import InputError
from howsure.exports.tables import format_of, to_bytes
from howsure.page.fields import typed
from howsure.page.session import Session, Source
from howsure.project.model import Audit
from howsure.project.sample import drawn
from howsure.workflows.audit import AuditSheet, sheet_of


@dataclass(frozen=True)
class Sample:
    audit: Audit  # as far as the study has grown, to be kept with the next answer
    sheet: AuditSheet


def sample(session: Session, source: Source, size: str | None = None) -> Sample:
    """With a `size`, the sample is drawn or enlarged."""
    dataset = session.dataset(source)
    wanted = (
        typed({"size": size}, wholes="size", required="size")["size"] if size is not None else 0
    )
    check_count("size", wanted, size is not None)
    earlier = source.audit_of(dataset.study().question)
    if earlier and 0 < wanted < len(earlier.items):
        raise InputError(f"The sample has {len(earlier.items):,} items already, and cannot shrink.")
    audit = drawn(dataset.study(), earlier, wanted, source.settings.seed)
    return Sample(audit, sheet_of(audit, dataset))


def sheet_file(session: Session, name: str, source: Source) -> bytes:
    return to_bytes(sample(session, source).sheet.rows, format_of(Path(name)))
