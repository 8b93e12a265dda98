"""Nothing leaves the computer, nothing of the user's is stored, and no network is needed."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.harness import Host, Visitor
from tools.environment import DIST

VIEWS = "Labels", "Annotators", "Agreement", "Codebook", "Audit", "Export", "Plan", "Next batch"
STORED = """async () => {
    const done = (request) => new Promise((ok) => (request.onsuccess = () => ok(request.result)));
    const cached = [];
    for (const name of await caches.keys()) {
        cached.push(...(await (await caches.open(name)).keys()).map((request) => request.url));
    }
    let records = 0;
    for (const { name } of await indexedDB.databases()) {
        const database = await done(indexedDB.open(name));
        for (const store of database.objectStoreNames) {
            records += await done(database.transaction(store).objectStore(store).count());
        }
    }
    const others = records + localStorage.length + sessionStorage.length + document.cookie.length;
    return { cached, others };
}"""


@pytest.fixture
def context(browser):
    with browser.new_context() as context:
        yield context


def wait_until_stored(page):
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")


def test_a_full_visit_asks_only_for_the_sites_own_files(visitor, host, context, samples):
    requests, complaints = [], []
    context.on("request", lambda request: requests.append((request.method, request.url)))
    visitor.page.on(
        "console", lambda said: "Security Policy" in said.text and complaints.append(said.text)
    )
    visitor.page.goto(host.url)
    visitor.open(samples / "per_annotator_sheets.xlsx")
    visitor.add(samples / "study.csv")
    for view in VIEWS:
        visitor.go(view)
    visitor.go("Export")
    visitor.download("report.html")
    wait_until_stored(visitor.page)

    own = {host.url + path.relative_to(DIST).as_posix() for path in DIST.rglob("*")} | {host.url}
    sent = {(method, url) for method, url in requests if not url.startswith("blob:")}
    assert any("numpy" in url for _, url in sent), "the worker's requests are seen too"
    assert sent <= {("GET", url) for url in own}
    assert complaints == []
    stored = visitor.page.evaluate(STORED)
    assert set(stored["cached"]) <= own
    assert stored["others"] == 0
    assert visitor.page.url == f"{host.url}#export"


def test_the_policy_binds_the_page_and_the_worker(user, context):
    elsewhere = Host()
    reach = "url => fetch(url, { mode: 'no-cors' }).then(() => 'reached', () => 'blocked')"
    user.try_example()
    (worker,) = user.page.workers
    assert user.page.evaluate(reach, elsewhere.url) == "blocked"
    assert worker.evaluate(reach, elsewhere.url) == "blocked"
    assert elsewhere.requested == []

    unbound = context.new_page()
    unbound.goto(user.page.get_by_role("link", name="Licences").get_attribute("href"))
    assert unbound.evaluate(reach, elsewhere.url) == "reached"
    elsewhere.close()


def test_after_one_visit_no_network_is_needed(user, host, samples):
    wait_until_stored(user.page)
    host.close()
    user.page.reload()
    user.open(samples / "per_annotator_sheets.xlsx")
    expect(user.stat("Judgments")).to_have_text("44")
    expect(user.page.get_by_role("img", name="Items by label")).to_be_visible()


def test_a_new_deployment_replaces_the_old_without_mixing(user, host, context, samples, tmp_path):
    wait_until_stored(user.page)
    (old,) = (path.name for path in DIST.iterdir() if path.is_dir())
    shutil.copytree(DIST / old, tmp_path / "newer")
    for name in "index.html", "offline.js":
        (tmp_path / name).write_text((DIST / name).read_text().replace(old, "newer"))
    host.folder = tmp_path

    newer, requests = Visitor(context.new_page()), []
    newer.page.on("request", lambda request: requests.append(request.url))
    newer.page.goto(host.url)
    newer.try_example()
    newer.page.evaluate(
        """async () => {
            const registration = await navigator.serviceWorker.ready;
            await registration.update();
            while (!registration.waiting) await new Promise((ok) => setTimeout(ok, 50));
        }"""
    )
    # The tab that was open all along still gets its own files, though the host has none.
    user.open(samples / "per_annotator_sheets.xlsx")
    host.close()
    newer.page.reload()
    newer.try_example()
    assert any("/newer/" in url for url in requests)
    assert not any(old in url for url in requests)
