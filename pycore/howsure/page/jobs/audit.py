"""The sample to check."""

from pathlib import Path
from typing import Any

from howsure.data.results import Table
from howsure.exports.tables import format_of, to_bytes
from howsure.page.fields import typed
from howsure.page.session import Session, Source, seed
from howsure.workflows import audit as auditing


def sheet(session: Session, source: Source, size: str) -> Any:
    given = typed({"size": size}, wholes="size", required="size")
    return auditing.audit(session.dataset(source), seed=seed(source), **given)


def sheet_file(session: Session, name: str, answers: dict[str, str], **request: Any) -> bytes:
    rows = sheet(session, **request).rows
    return to_bytes(
        Table(rows, label=[answers.get(item, "") for item in rows["item"]]), format_of(Path(name))
    )
