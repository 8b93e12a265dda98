"""Time and peak memory on large synthetic studies, in the terminal and on the page. Linux only.

python -m tests.benchmarks.scale [--huge]
"""

import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

from tests.benchmarks.page import drop, ready_visitor
from tests.browser.harness import Host, launched

PER_ITEM = 5
KINDS = [(200, 3, 0), (5_000, 3, 0), (5_000, 12, 0), (5_000, 100, 0), (5_000, 100, 500)]
# Judgments, annotators, labels, gold items.
STUDIES = [(judgments, *kind) for kind in KINDS for judgments in (100_000, 1_000_000)]
HUGE = (10_000_000, 5_000, 3, 0)
# Each returns once the page has drawn the change.
INTERACTION = """async ([control, value, event]) => {
    const start = performance.now();
    if (event === "scroll") control.scrollTop = value;
    else control.value = value;
    control.dispatchEvent(new Event(event));
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    return performance.now() - start;
}"""


def write_study(folder, judgments, annotators, labels, gold):
    """The paths of the labels and of any known answers."""
    path, known = folder / "labels.csv", folder / "gold.csv"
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
    known.write_text("item,label\n" + "".join(f"item{i},class{truth[i, 0]}\n" for i in range(gold)))
    return [path, known] if gold else [path]


def in_terminal(paths):
    start = time.perf_counter()
    command = [sys.executable, "-m", "howsure", "analyze", *paths, "--out", paths[0].parent / "out"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return f"{time.perf_counter() - start:.1f} s, {usage.ru_maxrss * 1024 / 1e6:,.0f} MB"


def peak_during(work, processes):
    """In kB. Chromium resets a process's record now and then, so it is read again and again."""
    peaks, done = [], threading.Event()

    def watch():
        while not done.wait(0.1):
            statuses = (Path(f"/proc/{pid}/status").read_text() for pid in processes)
            peaks.extend(int(re.search(r"VmHWM:\s*(\d+)", status)[1]) for status in statuses)

    watcher = threading.Thread(target=watch)
    watcher.start()
    result = work()
    time.sleep(1)
    done.set()
    watcher.join()
    return result, max(peaks)


def on_page(paths, url):
    """The memory is the peak of the whole tab: page, worker and Python."""
    with launched() as browser:
        visitor = ready_visitor(browser, url)
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
        tabs = [p["id"] for p in processes["processInfo"] if p["type"] == "renderer"]
        (counted, finished), peak = peak_during(lambda: drop(visitor, *paths), tabs)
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
    columns = "Judgments|Annotators|Labels|Gold|Terminal|Page|Counts shown|Scroll / sort / search"
    print(f"| {columns.replace('|', ' | ')} |\n{'|---' * 8}|")
    host = Host()
    for study in [*STUDIES, HUGE] if huge else STUDIES:
        with tempfile.TemporaryDirectory() as folder:
            paths = write_study(Path(folder), *study)
            terminal = in_terminal(paths)
            page = " | | " if study == HUGE else on_page(paths, host.url)
            print(
                f"| {' | '.join(f'{size:,}' for size in study)} | {terminal} | {page} |", flush=True
            )


if __name__ == "__main__":
    main("--huge" in sys.argv)
