"""A static host under a sub-path, a browser that can reach only this computer, and a visitor."""

import os
import sys
import threading
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tools.environment import DIST, chromium
from tools.server import StaticFiles

SUB_PATH = "/someone/howsure/"
PATIENCE_MS = int(os.environ.get("HOWSURE_PATIENCE_MS", 60_000))
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
IDLE = """async (patience) => {
    const busy = ".activity, .waiting, [aria-busy=true], figure > .chart:empty";
    for (let calm = 0, end = Date.now() + patience; Date.now() < end; ) {
        await new Promise((next) => setTimeout(next, 30));
        calm = document.querySelector(busy) ? 0 : calm + 1;
        if (calm === 4) return true;
    }
}"""

expect.set_options(timeout=PATIENCE_MS)


class Host(ThreadingHTTPServer):
    """Serves `folder` with no special headers, and can be made to fail or to stall."""

    def __init__(self, folder=DIST):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder = folder
        self.requested = []
        self.failing = None  # requests whose path holds this get a 503
        self.stalling = None  # and these wait for `resume`
        self.resume = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}{SUB_PATH}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def handle_error(self, request, client_address):
        """A browser hangs up on downloads that it no longer needs."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def close(self):
        self.resume.set()
        self.shutdown()
        self.server_close()


class _Handler(StaticFiles):
    def do_GET(self):
        host = self.server
        host.requested.append(self.path)
        if host.stalling and host.stalling in self.path:
            host.resume.wait()
        if host.failing and host.failing in self.path:
            return self.send_error(503)
        if not self.path.startswith(SUB_PATH):
            return self.send_error(404)
        self.directory, self.path = str(host.folder), self.path[len(SUB_PATH) - 1 :]
        return super().do_GET()


def launch(browser_type, *arguments):
    return browser_type.launch(executable_path=chromium(), args=[LOOPBACK_ONLY, *arguments])


@contextmanager
def launched(*arguments):
    with sync_playwright() as playwright, launch(playwright.chromium, *arguments) as browser:
        yield browser


class Visitor:
    """Uses the page as a person would: by what it says."""

    def __init__(self, page):
        self.page = page
        self.main = page.get_by_role("main")
        self.heading = page.get_by_role("heading", level=1)
        self.alert = page.get_by_role("alert")
        self.errors = []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def table(self, label):
        return self.page.get_by_role("table", name=label, exact=True)

    def stat(self, name):
        term = self.page.get_by_role("term").get_by_text(name, exact=True)
        return term.locator("xpath=following-sibling::dd/strong")

    def choose(self, *files):
        """Start a new study through the file input, and do not wait."""
        self.page.locator("input[type=file]").first.set_input_files(files)

    def open(self, *files):
        self.choose(*files)
        expect(self.page.locator(".study-name")).to_contain_text(Path(files[0]).name)
        self.wait()

    def drag(self, path, x=200):
        """Drop a file or folder from outside the browser, this far from the left."""
        devtools = self.page.context.new_cdp_session(self.page)
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for step in "dragEnter", "dragOver", "dragOver", "drop":
            devtools.send("Input.dispatchDragEvent", {"type": step, "x": x, "y": 300, "data": data})
            if step == "dragOver":
                expect(self.page.locator(".drop-targets")).to_be_visible()

    def add(self, *files):
        self.field("Add files").set_input_files(files)
        self.wait()

    def try_example(self):
        self.button("Try an example").click()
        expect(self.stat("Items")).to_be_visible()
        self.wait()

    def example(self, title):
        self.page.get_by_role("button", name=title).click()
        expect(self.stat("Items")).to_be_visible()
        self.wait()

    def go(self, view):
        self.page.get_by_role("navigation").get_by_role("link", name=view, exact=True).click()
        self.wait()

    def reveal(self, title):
        self.page.get_by_text(title, exact=True).click()
        self.wait()

    def wait(self):
        """Until Python has nothing to do and the page has drawn the outcome."""
        assert self.page.evaluate(IDLE, PATIENCE_MS), "the page is still busy"

    def download(self, button):
        with self.page.expect_download() as download:
            self.button(button).click()
        return download.value.path().read_bytes()
