"""The synthetic examples."""

from howsure.example import example_csv
from howsure.example_annotators import coders_csv, groups_csv, judges_csv, weeks_csv
from howsure.example_checkpoints import example_checkpoints_csv
from howsure.example_systems import preferences_csv, ratings_csv
from howsure.page.session import Session


def labels(session: Session) -> bytes:
    return example_csv()


def ratings(session: Session) -> bytes:
    return ratings_csv()


def preferences(session: Session) -> bytes:
    return preferences_csv()


def judges(session: Session) -> bytes:
    return judges_csv()


def groups(session: Session) -> bytes:
    return groups_csv()


def weeks(session: Session) -> bytes:
    return weeks_csv()


def coders(session: Session) -> bytes:
    return coders_csv()


def checkpoints(session: Session, name: str | None = None) -> bytes:
    return example_checkpoints_csv()
