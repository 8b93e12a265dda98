"""Time and peak memory on large synthetic studies, in the terminal and on the page. Linux only.

python -m tests.benchmarks.scale [--huge]
"""

import os
import re
import resource
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

from tests.benchmarks.page import drop, ready_visitor
from tests.browser.harness import Host, launched
from tools.environment import ROOT

PER_ITEM = 5
COMPILED = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPATH": ""}
JUDGMENTS = 1_000_000
# Annotators, labels, gold items.
KINDS = [(200, 3, 0), (5_000, 12, 0), (5_000, 100, 500)]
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
    folder.mkdir()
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


def in_terminal(paths, root=ROOT):
    """Seconds and kilobytes, with the Python that `build.py` set up in that checkout."""
    with tempfile.TemporaryDirectory() as out:
        command = [root / ".venv/bin/python", "-m", "howsure", "analyze", *paths, "--out", out]
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | COMPILED)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        # A child inherits this process's peak, which hides a smaller one of its own.
        is_own = usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return time.perf_counter() - start, usage.ru_maxrss * is_own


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


def timed_drop(browser, visitor, paths):
    """The memory is the peak of the whole tab: page, worker and Python."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    tabs = [p["id"] for p in processes["processInfo"] if p["type"] == "renderer"]
    (counted, finished, listed), peak = peak_during(lambda: drop(visitor, *paths), tabs)
    return finished, peak, listed, counted


def dropped_on_page(paths, url):
    with launched() as browser:
        return timed_drop(browser, ready_visitor(browser, url), paths)[:3]


def on_page(paths, url):
    with launched() as browser:
        visitor = ready_visitor(browser, url)
        finished, peak, _, counted = timed_drop(browser, visitor, paths)
        visitor.go("Labels")
        changes = [
            (visitor.page.locator(".virtual-list"), 900_000, "scroll"),
            (visitor.field("Sort by"), "doubt", "change"),
            (visitor.field("Search"), "item12", "input"),
        ]
        delays = [visitor.page.evaluate(INTERACTION, [c.element_handle(), *r]) for c, *r in changes]
    return finished, peak, counted, *delays


def megabytes(kilobytes):
    return f"{kilobytes * 1024 / 1e6:,.0f} MB"


def row(kind, url):
    with tempfile.TemporaryDirectory() as folder:
        paths = write_study(Path(folder, "study"), JUDGMENTS, *kind)
        seconds, peak = in_terminal(paths)
        finished, tab, counted, *delays = on_page(paths, url)
    return (
        f"| {' | '.join(f'{size:,}' for size in kind)} | {seconds:.1f} s | {megabytes(peak)} | "
        f"{finished:.1f} s | {megabytes(tab)} | {counted:.1f} s | "
        f"{' / '.join(f'{delay:.0f}' for delay in delays)} ms |"
    )


def main(huge):
    print(
        "| Annotators | Labels | Gold | Terminal | Memory | Page | Memory | "
        f"Counts shown | Scroll / sort / search |\n{'|---' * 9}|"
    )
    host = Host()
    for kind in KINDS:
        print(row(kind, host.url), flush=True)
    if huge:
        with tempfile.TemporaryDirectory() as folder:
            seconds, peak = in_terminal(write_study(Path(folder, "huge"), *HUGE))
        print(f"\n{HUGE[0]:,} judgments in the terminal: {seconds:.0f} s, {megabytes(peak)}.")


if __name__ == "__main__":
    main("--huge" in sys.argv)
