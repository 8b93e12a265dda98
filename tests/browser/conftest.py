import csv
import io

import numpy as np
import pytest

from tests.browser.harness import Host, Visitor, launched
from tools.environment import DIST, ROOT


@pytest.fixture(scope="session")
def browser():
    assert (DIST / "index.html").exists(), "Build the site first: python build.py"
    # A test's page is too short-lived to repay the optimising compiler, a third of its cost.
    with launched("--js-flags=--liftoff-only") as browser:
        yield browser


@pytest.fixture
def host():
    host = Host()
    yield host
    host.close()


@pytest.fixture
def context(browser):
    # Only the offline tests want a service worker: it would hide the host's failures.
    with browser.new_context(service_workers="block") as context:
        yield context


@pytest.fixture
def visitor(context):
    """Someone who has not opened the page yet."""
    visitor = Visitor(context.new_page())
    yield visitor
    assert visitor.errors == []


@pytest.fixture
def user(visitor, host):
    visitor.page.goto(host.url)
    return visitor


@pytest.fixture(scope="session")
def samples():
    return ROOT / "tests" / "samples"


@pytest.fixture(scope="session")
def synthetic(tmp_path_factory):
    """Write a long table in which a few of 8 annotators label each item."""

    def write(name, items, seed=0, per_item=3):
        rng = np.random.default_rng(seed)
        truth = rng.integers(3, size=(items, 1))
        who = rng.random((items, 8)).argsort(axis=1)[:, :per_item]
        right = rng.random(who.shape) < np.linspace(0.6, 0.95, 8)[who]
        said = np.where(right, truth, (truth + rng.integers(1, 3, who.shape)) % 3)
        labels = ["cat", "dog", "fox"]
        rows = (
            f"i{item},rater{j},{labels[k]}\n"
            for item, (people, votes) in enumerate(zip(who.tolist(), said.tolist(), strict=True))
            for j, k in zip(people, votes, strict=True)
        )
        path = tmp_path_factory.mktemp("study") / name
        path.write_text("item,annotator,label\n" + "".join(rows))
        return path

    return write


@pytest.fixture(scope="session")
def small(synthetic):
    return synthetic("small.csv", 200)


@pytest.fixture(scope="session")
def large(synthetic):
    """Takes long enough to be interrupted."""
    return synthetic("large.csv", 150_000)


@pytest.fixture(scope="session")
def rows():
    return lambda content: list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
