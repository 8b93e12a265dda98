"""Changes to the project that take more than setting a field. Each gives the new project."""

import base64
from dataclasses import dataclass, replace
from typing import Any

from howsure.page.fields import typed
from howsure.page.session import Session, Source
from howsure.project import intake, saved
from howsure.project.later_files import with_new_coders
from howsure.project.model import Project, Settings
from howsure.readers import File
from howsure.workflows.save import checked_settings


@dataclass(frozen=True)
class Handed:
    """A file for the page to hold: one of its own, perhaps renamed, or else a new one."""

    name: str
    id: int | None
    base64: str


def opened(session: Session, files: list[int]) -> Project[Handed]:
    given = [session.files[file_id] for file_id in files]
    return _handed(session, intake.saved_project(given) or intake.with_files(Project(), given))


def added(session: Session, source: Source, files: list[int]) -> Project[Handed]:
    given = [session.files[file_id] for file_id in files]
    return _handed(session, intake.with_files(_shown(session, source), given))


def reading_for(session: Session, source: Source, files: list[int]) -> dict[str, Any] | None:
    """For a watched folder's new files. Nothing, where the reading stays as it is."""
    reading = with_new_coders(session.project(source), [session.files[own] for own in files])
    return None if reading == source.reading else reading


def known_answers(session: Session, source: Source, file: int) -> Project[Handed]:
    project = intake.with_known_answers(_shown(session, source), session.files[file], None, {})
    return _handed(session, project)


def decisions(session: Session, source: Source, file: int) -> Project[Handed]:
    project, _ = intake.told(_shown(session, source), {"decisions": session.files[file]})
    return _handed(session, project)


def _shown(session: Session, source: Source) -> Project[File]:
    """A sheet that names no question is for the one on screen."""
    return replace(session.project(source), question=session.question(source).get("question"))


def _handed(session: Session, project: Project[File]) -> Project[Handed]:
    held = {id(file.data): file_id for file_id, file in session.files.items()}

    def handed(file: File) -> Handed:
        known = held.get(id(file.data))
        return Handed(
            file.name, known, base64.b64encode(file.data).decode() if known is None else ""
        )

    return project.with_files(handed)


def settings(session: Session, source: Source, fields: dict[str, str]) -> Settings:
    """An empty field goes back to its default."""
    given = typed(fields, "settle_after escalate_after seed", "threshold")
    defaults = {name: getattr(Settings(), name) for name in fields}
    return checked_settings(replace(source.settings, **defaults | given))


def file(session: Session, source: Source, name: str = "") -> bytes:
    return saved.to_bytes(intake.as_read(session.project(source), session.whole(source)))
