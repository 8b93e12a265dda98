"""What the built site downloads, and stopwatches for it in Chromium.

python -m tests.benchmarks.page DATA_FOLDER
"""

import gzip
import sys
from pathlib import Path

from tests.browser.harness import SUB_PATH, Host, Visitor, launched
from tools.environment import DIST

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
let working = false;
when(() => {
  if (working) window.worked = performance.now() / 1000;
  working = document.querySelector(".activity");
});
"""


def start_up(url):
    """Seconds until Python is ready, on a first visit."""
    with launched() as browser:
        page = browser.new_page()
        page.add_init_script(STOPWATCH)
        page.wait_for_timeout(3000)  # for the browser to finish its own start
        page.goto(url)
        return page.evaluate("ready")


def ready_visitor(browser, url):
    visitor = Visitor(browser.new_page())
    visitor.page.add_init_script(STOPWATCH)
    visitor.page.goto(url)
    visitor.page.evaluate("ready")
    visitor.page.wait_for_timeout(2500)  # about as long as it takes to find a file
    return visitor


def drop(visitor, *paths):
    """Seconds from the drop to the counts, to the findings, and until every item is listed."""
    visitor.choose(*paths)
    start, counted, finished = visitor.page.evaluate("Promise.all([dropped, counted, finished])")
    assert not visitor.alert.count(), visitor.alert.inner_text()
    visitor.wait()
    return counted - start, finished - start, max(visitor.page.evaluate("worked"), finished) - start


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


def main(data):
    with launched() as browser:
        usable, first, everything = downloads(browser, Path(data, "full", "dog", "labels.csv"))
    print(
        f"Gzipped: {usable / 1e3:.0f} kB for a usable page, {first / 1e6:.2f} MB before the "
        f"first result, {everything / 1e6:.2f} MB with all that is stored for offline use."
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
