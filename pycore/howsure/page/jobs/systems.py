"""Which system is better."""

from howsure.exports import comparison as exports
from howsure.page.session import Session, Source
from howsure.workflows import compare as workflow


def compare(session: Session, source: Source, **chosen: str) -> workflow.Comparison:
    """A choice that is left empty is howsure's to make."""
    by, prompt_column, label = (
        chosen.get(name) or None for name in ("by", "prompt_column", "label")
    )
    return workflow.compare(session.dataset(source), by, prompt_column=prompt_column, label=label)


def file(session: Session, name: str, source: Source, **chosen: str) -> bytes:
    return exports.file(compare(session, source, **chosen), name)
