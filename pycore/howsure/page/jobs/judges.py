"""Whether a machine can replace the annotators."""

from howsure.exports import judging as exports
from howsure.page.session import Session, Source
from howsure.workflows import judge as workflow


def judge(session: Session, source: Source) -> workflow.Judging:
    dataset = session.dataset(source)
    return workflow.judge(dataset, **source.judge_options(dataset.study()))


def file(session: Session, name: str, source: Source) -> bytes:
    return exports.file(judge(session, source), name)
