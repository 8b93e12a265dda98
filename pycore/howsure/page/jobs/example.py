"""The synthetic examples."""

from howsure.example import example_csv
from howsure.example_checkpoints import example_checkpoints_csv
from howsure.page.session import Session


def labels(session: Session) -> bytes:
    return example_csv()


def checkpoints(session: Session, name: str | None = None) -> bytes:
    return example_checkpoints_csv()
