"""Whether a machine can replace the annotators."""

from howsure.exports import judging as exports
from howsure.page.fields import typed
from howsure.page.session import Session, Source
from howsure.workflows import judge as workflow


def judge(session: Session, source: Source, **fields: str) -> workflow.Judging:
    return workflow.judge(session.dataset(source), **typed(fields, numbers="epsilon"))


def file(session: Session, name: str, source: Source, **fields: str) -> bytes:
    return exports.file(judge(session, source, **fields), name)
