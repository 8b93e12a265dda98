"""Reading and analysing the study on screen."""

from typing import Any

from howsure import coefficients, progress
from howsure.coefficients.interpretation import RELIABLE, TENTATIVE
from howsure.page import shapes
from howsure.page.session import Session, Source, settings
from howsure.version import __version__
from howsure.workflows import details


def version(session: Session) -> str:
    return __version__


def rehearse(session: Session) -> Any:
    """Analyse a toy study. A browser compiles code on first use, so the real one is quicker."""
    votes = ((i, j, (i + (i * i * j % 37 < 9)) % 4) for i in range(900) for j in range(i % 3, 9, 2))
    rows = "".join(f"item {i},rater {j},label {k}\n" for i, j, k in votes)
    toy = Session()
    toy.hold(0, "toy.csv", f"item,annotator,label\n{rows}".encode())
    source: Source = {"files": [0], "reading": {}, "scales": {}}
    read(toy, source)
    return analyze(toy, source)


def read(session: Session, source: Source) -> Any:
    """The counts and alpha, which the page shows while the model is being fitted."""
    progress.report("Reading the files", 0)
    dataset = session.dataset(source)
    study = dataset.study()
    names = [session.files[file_id].name for file_id in source["files"]]
    return {
        "receipt": dataset.receipt,
        "previews": dataset.previews,
        "questions": session.questions(source),
        "question": study.question or "",
        "level": study.level,
        "numeric": dataset.receipt.questions[0].numeric,
        "scales": session.scales(source),
        "items": study.n_items,
        "judgments": study.n_judgments,
        "annotators": study.annotators,
        "labels": study.labels,
        "label_counts": list(study.label_counts.items()),
        "alpha": coefficients.alpha(study),
        "thresholds": (TENTATIVE, RELIABLE),
        "command": shapes.command(names, session.options(source), settings(source)),
    }


def analyze(session: Session, source: Source) -> Any:
    return shapes.analysis_answer(session.analysis(source))


def item(session: Session, source: Source, item: str) -> Any:
    return details.item_detail(session.analysis(source), item)


def annotator(session: Session, source: Source, annotator: str) -> Any:
    return details.annotator_detail(session.analysis(source), annotator)
