"""Reading and analysing the study on screen."""

from dataclasses import dataclass, replace

from howsure import coefficients, progress
from howsure.coefficients.interpretation import RELIABLE, TENTATIVE
from howsure.comparisons.design import may_compare, system_fields
from howsure.data.scales import Kind, kind_of
from howsure.data.study import Level
from howsure.labels.caveats import UNDECIDED
from howsure.page import shapes
from howsure.page.jobs.added import Contents
from howsure.page.jobs.project import opened
from howsure.page.rows import Items
from howsure.page.session import Session, Source
from howsure.project.model import Project, Work
from howsure.readers import Receipt
from howsure.readers.preview import Preview
from howsure.version import __version__
from howsure.workflows import details


@dataclass(frozen=True)
class Reading:
    """The counts and alpha, which the page shows while the model is being fitted."""

    receipt: Receipt
    previews: tuple[Preview, ...]
    contents: list[Contents]
    questions: list[str]
    question: str
    kind: Kind
    level: Level
    numeric: bool
    scales: list[str]  # the questions whose labels are numbers, and so can be taken at any level
    undecided: list[str]  # those of them that may be ratings
    systems: tuple[str, ...]  # the fields that plainly name systems to compare
    groupings: list[str]  # the fields that could
    may_compare: bool
    items: int
    judgments: int
    annotators: tuple[str, ...]
    judges: tuple[str, ...]  # the machines that can be tested against people
    attributes: list[str]
    labels: tuple[str, ...]
    choices: tuple[str, ...]  # where an answer can hold several
    label_counts: list[tuple[str, int]]
    lapsed: list[str]  # decided items that the study no longer has, or whose label it lacks
    alpha: coefficients.Alpha
    thresholds: list[float]  # the values against which alpha is read
    command: str
    command_needs_saving: bool


def version(session: Session) -> str:
    return __version__


def rehearse(session: Session) -> shapes.Analysis:
    """Analyse a toy study. A browser compiles code on first use, so the real one is quicker."""
    votes = ((i, j, (i + (i * i * j % 37 < 9)) % 4) for i in range(900) for j in range(i % 3, 9, 2))
    rows = "".join(f"item {i},rater {j},label {k}\n" for i, j, k in votes)
    toy, source = Session(), Project(files=(0,))
    toy.hold(0, "toy.csv", f"item,annotator,label\n{rows}".encode())
    opened(toy, [0])
    read(toy, source)
    items(toy, source)
    return analyze(toy, source)


def read(session: Session, source: Source) -> Reading:
    progress.report("Reading the files", 0)
    whole, dataset = session.whole(source), session.dataset(source)
    study, project = dataset.study(), session.project(source)
    decisions, decided = source.work.get(str(study.question), Work()).decisions, study.decided
    return Reading(
        receipt=dataset.receipt,
        previews=dataset.previews,
        contents=list(map(Contents.of, whole.studies)),
        questions=[str(own.question) for own in whole.studies],
        question=str(study.question),
        kind=kind_of(study),
        level=study.level,
        numeric=dataset.receipt.questions[0].numeric,
        scales=[str(own.question) for own in whole.receipt.questions if own.numeric],
        undecided=[str(own.question) for own in whole.studies if own.undecided],
        systems=system_fields(study),
        groupings=study.groupings(),
        may_compare=may_compare(study),
        items=study.n_items,
        judgments=study.n_judgments,
        annotators=study.annotators,
        judges=study.judges.annotators
        if study.judges
        else (*sorted(study.machines),) * (len(study.machines) < study.n_annotators),
        attributes=list(study.attributes),
        labels=study.labels,
        choices=study.choice_names,
        label_counts=list(study.label_counts.items()),
        lapsed=[i for i, own in decisions.items() if own.label and i not in decided],
        alpha=coefficients.alpha(study),
        thresholds=[TENTATIVE, RELIABLE],
        command=shapes.command(project, session.question(source)),
        command_needs_saving=shapes.needs_saving(project),
    )


def analyze(session: Session, source: Source) -> shapes.Analysis:
    """Without the caveats that the Overview draws in a form of their own."""
    found = shapes.Analysis.of(session.analysis(source))
    drawn = UNDECIDED, found.summary.warm_up.explanation
    caveats = tuple(own for own in found.overview.caveats if own not in drawn)
    return replace(found, overview=replace(found.overview, caveats=caveats))


def items(session: Session, source: Source) -> shapes.Plain[Items]:
    """Apart from `analyze`, so that the findings need not wait for a table of every item."""
    progress.report("Listing the labels", 0)
    return shapes.items_of(session.analysis(source))


def item(session: Session, source: Source, item: str) -> details.ItemDetail:
    return details.item(session.analysis(source), item)


def annotator(session: Session, source: Source, annotator: str) -> details.AnnotatorDetail:
    return details.annotator(session.analysis(source), annotator)


def queue(session: Session, source: Source, of: str) -> list[str]:
    return (details.disputed if of == "disputed" else details.unsettled)(session.analysis(source))
