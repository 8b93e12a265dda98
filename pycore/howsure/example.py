"""A small synthetic study of sarcasm. The texts are made up and the simulator cast every vote."""

import csv
import io
from importlib.resources import files

import numpy as np

from howsure.arrays import Floats, Ints
from howsure.planning.simulate import cast_votes, random_panels

LABELS = ("sarcastic", "sincere", "neutral")
STYLES = ("plain", "subtle", "misleading")
_SEED = 0
_DEPENDENCE = 0.03

# Each regular annotator's chance of the true label on a text of each style.
_ACCURACY = (
    (0.97, 0.90, 0.95),
    (0.91, 0.72, 0.25),
    (0.95, 0.86, 0.92),
    (0.80, 0.62, 0.10),
    (1 / 3, 1 / 3, 1 / 3),
    (0.94, 0.82, 0.85),
    (0.92, 0.80, 0.80),
    (0.76, 0.58, 0.08),
    (0.88, 0.70, 0.50),
)
_GUESSER, _SWAPPER, _NEWCOMER = 4, 6, 8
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
    annotator = random_panels(_NEWCOMER, 6, n_items, rng)
    annotator[0, rng.choice(n_items, _NEWCOMER_JUDGMENTS, replace=False)] = _NEWCOMER
    return annotator, rng.integers(5, 7, n_items, dtype=np.intp)


def _confusion() -> Floats:
    """(annotators, styles x true labels, labels)."""
    even = (1 - np.eye(3)) / 2
    usual = np.array([[0, 0.75, 0.25], [0.55, 0, 0.45], [0.3, 0.7, 0]])
    # Deadpan sarcasm passes for sincere, and gushing praise for sarcasm.
    lured = np.array([[0, 0.97, 0.03], [0.97, 0, 0.03], [0.5, 0.5, 0]])
    mistakes = np.tile([usual, usual, lured], (len(_ACCURACY), 1, 1, 1))
    mistakes[_GUESSER] = even
    right = np.array(_ACCURACY)[:, :, None, None]
    confusion: Floats = right * np.eye(3) + (1 - right) * mistakes
    confusion[_SWAPPER] = confusion[_SWAPPER][..., [1, 0, 2]]  # has two buttons the wrong way round
    return confusion.reshape(len(_ACCURACY), -1, len(LABELS))
