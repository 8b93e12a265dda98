"""Agreement on all questions, and the detail of one."""

from howsure import coefficients
from howsure.exports import agreement as agreement_exports
from howsure.exports.pseudonyms import pseudonymous_groups
from howsure.page.session import Session, Source
from howsure.project.reading import with_work
from howsure.workflows.agreement import Agreement, agreement


def summary(session: Session, source: Source, by: str, pseudonyms: bool = False) -> Agreement:
    dataset = with_work(session.whole(source), session.project(source))
    found = agreement(dataset, by or None, detail=False)
    return pseudonymous_groups(found) if pseudonyms else found


def detail(session: Session, source: Source) -> coefficients.Detail:
    return coefficients.detail(session.dataset(source).study())


def file(session: Session, name: str, source: Source, by: str, pseudonyms: bool = False) -> bytes:
    return agreement_exports.file(summary(session, source, by, pseudonyms), name)
