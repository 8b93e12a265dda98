"""A small synthetic study of sarcasm. The texts are made up and the simulator cast every vote."""

import csv
import io
from importlib.resources import files

import numpy as np

from howsure.planning.simulate import cast_votes
from howsure.stats.arrays import Floats, Ints

LABELS = ("sarcastic", "sincere", "neutral")
STYLES = ("plain", "subtle", "misleading")
_SEED = 45  # one on which every view has something to show
_DEPENDENCE = 0.03

# Each annotator's chance of the true label on a text of each style.
_ACCURACY = (
    (0.98, 0.92, 0.97),
    (0.87, 0.68, 0.06),
    (0.97, 0.90, 0.96),
    (0.84, 0.62, 0.05),
    (1 / 3, 1 / 3, 1 / 3),
    (0.96, 0.88, 0.94),
    (0.92, 0.80, 0.80),
    (0.78, 0.58, 0.05),
    (0.88, 0.70, 0.50),
)
_GUESSER, _SHIFTED, _NEWCOMER = 4, 6, 8
_NEWCOMER_JUDGMENTS = 12


def example_csv() -> bytes:
    """The study as a long table: item, text, topic, annotator, label."""
    texts = example_texts()
    rng = np.random.default_rng(_SEED)
    kind = np.array(
        [STYLES.index(row["style"]) * len(LABELS) + LABELS.index(row["label"]) for row in texts]
    )
    annotator, asked = _assign(len(texts), rng)
    vote = cast_votes(_confusion(), kind, annotator, _DEPENDENCE, rng)
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(["item", "text", "topic", "annotator", "label"])
    for i, row in enumerate(texts):
        for j, k in sorted(zip(annotator[: asked[i], i], vote[: asked[i], i], strict=True)):
            writer.writerow(
                [row["item"], row["text"], row["topic"], f"annotator-{j + 1:02}", LABELS[k]]
            )
    return out.getvalue().encode()


def example_texts() -> list[dict[str, str]]:
    """Each item with its topic, true label, style and text."""
    lines = files("howsure").joinpath("example_texts.tsv").read_text("utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter="\t"))


def _assign(n_items: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Six annotators for each item, (6, items), and how many of them were asked, (items,)."""
    eagerness = np.ones((_NEWCOMER, 1))
    eagerness[[_GUESSER, _SHIFTED]] = 0.4
    annotator = np.argsort(rng.exponential(size=(_NEWCOMER, n_items)) / eagerness, axis=0)[:6]
    annotator[0, rng.choice(n_items, _NEWCOMER_JUDGMENTS, replace=False)] = _NEWCOMER
    return annotator, np.where(rng.random(n_items) < 0.25, 5, 6)


def _confusion() -> Floats:
    """(annotators, styles x true labels, labels)."""
    even = (1 - np.eye(3)) / 2
    usual = np.array([[0, 0.75, 0.25], [0.35, 0, 0.65], [0.3, 0.7, 0]])
    lured = np.array([[0, 0.97, 0.03], *usual[1:]])  # deadpan sarcasm passes for sincere
    mistakes = np.tile([usual, usual, lured], (len(_ACCURACY), 1, 1, 1))
    mistakes[_GUESSER] = even
    right = np.array(_ACCURACY)[:, :, None, None]
    confusion: Floats = right * np.eye(3) + (1 - right) * mistakes
    confusion[_SHIFTED] = confusion[_SHIFTED][..., [1, 2, 0]]  # presses the next key along
    return confusion.reshape(len(_ACCURACY), -1, len(LABELS))
