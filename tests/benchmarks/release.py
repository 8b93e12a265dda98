"""Time and peak memory beside an earlier version, in turns, on the same files. Linux only.

python -m tests.benchmarks.release DATA_FOLDER CHECKOUT [terminal] [page]

CHECKOUT is the other version, in which `python build.py` has been run.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from tests.benchmarks.crowd import show
from tests.benchmarks.page import start_up
from tests.benchmarks.scale import dropped_on_page, in_terminal, megabytes, write_study
from tests.browser.harness import Host
from tools.environment import ROOT


def side_by_side(measure, sides, repeats):
    """The cells of a row, from the medians of each side's seconds, kilobytes and, on the
    page, seconds until every item is listed."""
    ours, theirs = np.median([[measure(side) for side in sides] for _ in range(repeats)], axis=0)
    times = f"{ours[0]:.2f} s", f"{theirs[0]:.2f} s", f"{ours[0] / theirs[0]:.2f}"
    listed = f"{ours[2] / theirs[2]:.2f}" if len(ours) > 2 else ""
    return *times, *(megabytes(own[1]) if own[1] else "" for own in (ours, theirs)), listed


def terminal(studies, roots):
    for name, (paths, repeats) in studies.items():
        cells = side_by_side(lambda root, own=paths: in_terminal(own, root), roots, repeats)
        yield f"`analyze --out`, {name}", *cells


def page(studies, roots):
    urls = [Host(root / "dist").url for root in roots]
    yield "Python ready, first visit", *side_by_side(lambda url: (start_up(url), 0), urls, 7)
    for name, (paths, _) in studies.items():
        cells = side_by_side(lambda url, own=paths: dropped_on_page(own, url), urls, 3)
        yield f"Drop to results, {name}", *cells


def main(data, checkout, *only):
    with tempfile.TemporaryDirectory() as folder:
        studies = {
            "300 items": (write_study(Path(folder, "small"), 1_500, 10, 3, 0), 15),
            "trec": ([Path(data, "full", "trec", "labels.csv").resolve()], 5),
            "1,000,000 judgments": (write_study(Path(folder, "large"), 10**6, 5_000, 3, 0), 3),
        }
        fronts = [own for own in (terminal, page) if own.__name__ in only or not only]
        rows = [row for front in fronts for row in front(studies, [ROOT, Path(checkout)])]
    show(("Measure", "Time", "Theirs", "Ratio", "Memory", "Theirs", "Ratio, all listed"), rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
