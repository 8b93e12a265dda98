"""Time and peak memory on large synthetic studies, in the terminal and on the page. Linux only.

python -m tests.benchmarks.scale [--huge]
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.benchmarks.page import drop, ready_visitor
from tests.browser.harness import Host, launched

PER_ITEM = 5
STUDIES = [  # judgments, annotators, labels
    (100_000, 200, 3),
    (1_000_000, 200, 3),
    (1_000_000, 5_000, 3),
    (100_000, 200, 100),
    (100_000, 5_000, 100),
    (1_000_000, 5_000, 100),
]
HUGE = (10_000_000, 5_000, 3)
# Each returns once the page has drawn the change.
INTERACTION = """async ([control, value, event]) => {
    const start = performance.now();
    if (event === "scroll") control.scrollTop = value;
    else control.value = value;
    control.dispatchEvent(new Event(event));
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    return performance.now() - start;
}"""


def write_study(path, judgments, annotators, labels):
    rng = np.random.default_rng(0)
    items = judgments // PER_ITEM
    steps = rng.integers(1, annotators // PER_ITEM, (items, PER_ITEM)).cumsum(axis=1)
    who = (rng.integers(annotators, size=(items, 1)) + steps) % annotators
    truth = rng.integers(labels, size=(items, 1))
    strength = rng.normal(1.2, 0.7, annotators)[who] * rng.lognormal(0, 0.5, (items, 1))
    right = rng.random(who.shape) < 1 / (1 + np.exp(-strength))
    said = np.where(right, truth, (truth + rng.integers(1, labels, who.shape)) % labels)
    with path.open("w") as file:
        file.write("item,annotator,label\n")
        for item in range(items):
            pairs = zip(who[item].tolist(), said[item].tolist(), strict=True)
            file.writelines(f"item{item},worker{j},class{k}\n" for j, k in pairs)


def in_terminal(path):
    start = time.perf_counter()
    command = [sys.executable, "-m", "howsure", "analyze", path, "--out", path.parent / "out"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return f"{time.perf_counter() - start:.1f} s, {usage.ru_maxrss * 1024 / 1e6:,.0f} MB"


def on_page(path, url):
    """The memory is the peak of the whole tab: page, worker and Python."""
    with launched() as browser:
        visitor = ready_visitor(browser, url)
        counted, finished = drop(visitor, path)
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
        tabs = [p["id"] for p in processes["processInfo"] if p["type"] == "renderer"]
        statuses = (Path(f"/proc/{pid}/status").read_text() for pid in tabs)
        peak = max(int(re.search(r"VmHWM:\s*(\d+)", status)[1]) for status in statuses)
        visitor.go("Labels")
        changes = [
            (visitor.page.locator(".virtual-list"), 900_000, "scroll"),
            (visitor.field("Sort by"), "doubt", "change"),
            (visitor.field("Search"), "item12", "input"),
        ]
        delays = [visitor.page.evaluate(INTERACTION, [c.element_handle(), *r]) for c, *r in changes]
    milliseconds = " / ".join(f"{delay:.0f}" for delay in delays)
    return f"{finished:.1f} s, {peak * 1024 / 1e6:,.0f} MB | {counted:.1f} s | {milliseconds} ms"


def main(huge):
    columns = "Judgments|Annotators|Labels|Terminal|Page|Counts shown|Scroll / sort / search"
    print(f"| {columns.replace('|', ' | ')} |\n{'|---' * 7}|")
    host = Host()
    for study in [*STUDIES, HUGE] if huge else STUDIES:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "labels.csv")
            write_study(path, *study)
            terminal = in_terminal(path)
            page = " | | " if study == HUGE else on_page(path, host.url)
            print(
                f"| {' | '.join(f'{size:,}' for size in study)} | {terminal} | {page} |", flush=True
            )


if __name__ == "__main__":
    main("--huge" in sys.argv)
