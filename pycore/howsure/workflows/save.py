"""A study with all that its user has said and done, as one value."""

from dataclasses import replace
from typing import Any

from howsure.checks import check_choice, check_seed
from howsure.labels.items import check_rules
from howsure.labels.models import MODELS
from howsure.project.intake import new_project, pinned, saved_project, told
from howsure.project.model import Project, Settings
from howsure.readers import File, ReadOptions, Source
from howsure.readers.options import checked


def project_of(source: Source, settings: dict[str, Any], reading: ReadOptions) -> Project[File]:
    reading = checked(reading)
    project = saved_project(source) or new_project(source, reading)
    project = replace(project, settings=checked_settings(project.settings.told(**settings)))
    project, rest = told(project, reading)
    return pinned(project, rest)


def checked_settings(settings: Settings) -> Settings:
    check_choice("model", settings.model, MODELS)
    check_rules(settings.threshold, settings.settle_after, settings.escalate_after)
    check_seed(settings.seed)
    return settings
