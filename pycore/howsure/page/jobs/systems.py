"""Which system is better."""

from howsure.exports import comparison as exports
from howsure.page.session import Session, Source
from howsure.workflows import compare as workflow


def compare(session: Session, source: Source) -> workflow.Comparison:
    dataset = session.dataset(source)
    return workflow.compare(dataset, **vars(source.ranking_of(dataset.study().question)))


def file(session: Session, name: str, source: Source) -> bytes:
    return exports.file(compare(session, source), name)
