"""Agreement on all questions, and the detail of one."""

from typing import Any

from howsure import coefficients
from howsure.exports import agreement as agreement_exports
from howsure.page.session import Session, Source
from howsure.workflows import agreement as agreeing


def summary(session: Session, source: Source, by: str) -> Any:
    return agreeing.agreement(session.all_questions(source), by or None, detail=False)


def detail(session: Session, source: Source) -> Any:
    return coefficients.detail(session.dataset(source).study())


def file(session: Session, name: str, **request: Any) -> bytes:
    return agreement_exports.file(summary(session, **request), name)
