"""Start-up, download and speed of the built site in Chromium, each beside its yardstick.

python -m tests.benchmarks.page DATA_FOLDER PEERS_PYTHON
"""

import gzip
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

import howsure
from tests.browser.harness import LOOPBACK_ONLY, SUB_PATH, Host, Visitor, launch
from tools import runtime
from tools.environment import DIST, chromium

REPEATS = 5
STUDIES = ("trec", "product", "dog", "cf")  # from the largest to the smallest
STOCK_PAGE = """<script>
new Worker("worker.mjs", { type: "module" }).onmessage = () =>
  (document.documentElement.dataset.python = "ready");
</script>"""
STOCK_WORKER = """import { loadPyodide } from "./pyodide.mjs";
(await loadPyodide({ packages: ["numpy"] })).runPython("import numpy");
postMessage("ready");"""
# The page's own clock, so that Playwright's polling is not counted.
STOPWATCH = """
const when = (met) => new Promise((resolve) => new MutationObserver(
  () => met() && resolve(performance.now() / 1000)
).observe(document, { attributes: true, childList: true, subtree: true }));
window.ready = when(() => document.documentElement?.dataset.python);
window.dropped = new Promise((resolve) =>
  addEventListener("change", () => resolve(performance.now() / 1000), { capture: true }));
window.counted = when(() => document.querySelector(".stats"));
window.finished = when(() => document.querySelector(".steps, [role=alert]"));
window.heard = [];
window.Worker = class extends Worker {
  constructor(...options) {
    super(...options);
    this.addEventListener("message", () => heard.push(performance.now() / 1000));
  }
};
"""
# From the worker's first word after the drop to its last.
IN_PYTHON = "dropped.then((start) => heard.at(-1) - heard.find((time) => time > start))"


def stock_site(folder):
    """Pyodide as published, with the published numpy wheel, in a bare worker."""
    shutil.copytree(runtime.PYODIDE, folder, dirs_exist_ok=True)
    shutil.copy(next(runtime.WHEELS.glob("numpy-*.whl")), folder)
    runtime.write_lock(folder, folder.glob("*.whl"))
    (folder / "index.html").write_text(STOCK_PAGE)
    (folder / "worker.mjs").write_text(STOCK_WORKER)
    return folder


def start_up(playwright, url, visits=3):
    """Seconds until Python is ready in a new profile, and then on a later visit."""
    with (
        tempfile.TemporaryDirectory() as profile,
        playwright.chromium.launch_persistent_context(
            profile, executable_path=chromium(), args=[LOOPBACK_ONLY]
        ) as context,
    ):
        context.add_init_script(STOPWATCH)
        seconds = []
        for _ in range(visits):
            page = context.new_page()
            page.wait_for_timeout(3000)  # for the browser to finish its own start
            page.goto(url)
            seconds.append(page.evaluate("ready"))
            page.wait_for_timeout(2000)  # for caches to be written
            page.close()
        return seconds[0], seconds[-1]


def ready_visitor(browser, url):
    visitor = Visitor(browser.new_page())
    visitor.page.add_init_script(STOPWATCH)
    visitor.page.goto(url)
    visitor.page.evaluate("ready")
    visitor.page.wait_for_timeout(2500)  # about as long as it takes to find a file
    return visitor


def drop(visitor, *paths):
    """Seconds from the drop to the counts, and to the whole result."""
    visitor.choose(*paths)
    start, counted, finished = visitor.page.evaluate("Promise.all([dropped, counted, finished])")
    assert not visitor.alert.count(), visitor.alert.inner_text()
    return counted - start, finished - start


def gzipped(requests):
    paths = {DIST / (request.removeprefix(SUB_PATH) or "index.html") for request in requests}
    return sum(len(gzip.compress(path.read_bytes(), 6)) for path in paths if path.is_file())


def downloads(browser, study):
    """Bytes for a usable page, for the first result, and for working offline."""
    host = Host()
    host.failing = "pyscript"
    page = browser.new_page()
    page.goto(host.url, wait_until="networkidle")
    usable = gzipped(path for path in host.requested if "pyscript" not in path)
    page.close()
    host.failing = None
    visitor = Visitor(browser.new_page(service_workers="block"))
    visitor.page.goto(host.url)
    visitor.open(study)
    visitor.page.close()
    host.close()
    everything = (path.relative_to(DIST).as_posix() for path in DIST.rglob("*"))
    return usable, gzipped(host.requested), gzipped(everything)


def native_seconds(path):
    start = time.perf_counter()
    howsure.analyze(path)
    return time.perf_counter() - start


def study_seconds(browser, url, path):
    """The medians of the native analysis, the worker's, and the time from drop to results."""
    runs = []
    for _ in range(REPEATS):
        visitor = ready_visitor(browser, url)
        _, finished = drop(visitor, path)
        in_python = visitor.page.evaluate(IN_PYTHON)
        visitor.page.close()
        time.sleep(0.5)  # or the closing tab would slow the native run
        runs.append((native_seconds(path), in_python, finished))
    return [median(column) for column in zip(*runs, strict=True)]


def potato_seconds(peers_python, path):
    script = Path(__file__).with_name("model_peers.py")
    asked = (json.dumps(["glad", str(path)]) + "\n") * 3
    lines = subprocess.check_output([peers_python, script], input=asked, text=True).splitlines()
    return median(json.loads(line)["seconds"] for line in lines)


def compare(measure, ours, yardstick, theirs):
    print(f"| {measure} | {ours:.2f} s | {yardstick} | {theirs:.2f} s | {ours / theirs:.2f} |")


def main(data, peers_python):
    studies = {name: Path(data, "full", name, "labels.csv") for name in STUDIES}
    print("| Measure | howsure | Against | Its time | Ratio |\n|---|---|---|---|---|")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        ours, stock = Host(), Host(stock_site(Path(scratch)))
        runs = [[start_up(playwright, h.url) for h in (ours, stock)] for _ in range(REPEATS)]
        for visit, name in enumerate(["cold", "warm"]):
            own, theirs = (median(run[site][visit] for run in runs) for site in (0, 1))
            compare(f"Python ready, {name}", own, "stock Pyodide and numpy", theirs)

        browser = launch(playwright.chromium)
        native_seconds(studies["dog"])  # for the imports
        times = {name: study_seconds(browser, ours.url, path) for name, path in studies.items()}
        potato = potato_seconds(peers_python, studies["trec"])
        compare("Drop to results, trec", times["trec"][2], "Potato's fit, native", potato)

        print("\n| Study | Native | Analysis in Chromium | Ratio | Drop to results | Ratio |")
        print(f"{'|---' * 6}|")
        for name, (native, *in_page) in sorted(times.items(), key=lambda entry: -entry[1][0]):
            cells = (f"{seconds:.2f} s | {seconds / native:.1f}" for seconds in in_page)
            print(f"| {name} | {native:.2f} s | {' | '.join(cells)} |")

        usable, first, everything = downloads(browser, studies["dog"])
        print(
            f"\nGzipped: {usable / 1e3:.0f} kB for a usable page, {first / 1e6:.2f} MB before the "
            f"first result, {everything / 1e6:.2f} MB with all that is stored for offline use."
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
