"""Every view, for everyone: screen readers, keyboards, phones, light and dark."""

import pytest
from playwright.sync_api import expect

from howsure.example_annotators import groups_csv, judges_csv, weeks_csv
from howsure.example_systems import ratings_csv
from tests.readers.wild import WILD
from tools.environment import NODE_MODULES

AXE = (NODE_MODULES / "axe-core" / "axe.min.js").read_text(encoding="utf-8")
VIOLATIONS = """async () => (await axe.run({ preload: false })).violations.map(
    ({ id, nodes }) => `${id}: ${nodes.map((node) => node.html.slice(0, 120)).join(" | ")}`)"""


def each_state(user, tmp_path):
    """Put the page in each state in turn, and name it."""
    yield "first screen"
    user.try_example()
    for summary in user.main.locator("summary").all():
        summary.click()
    user.button("Show as table").first.click()
    yield "Overview"
    for view, opener in ("Labels", ".decision"), ("Annotators", "tbody button"):
        user.go(view)
        yield view
        user.main.locator(opener).first.click()
        yield f"{view} dialog"
        user.button("Close").click()
    user.go("Audit")
    user.field("Items to check").fill("5")
    user.button("Draw a random sample").click()
    user.table("Audit sheet").get_by_role("combobox").first.select_option("sincere")
    user.button("Use my answers").click()
    yield "Audit"
    for view in (
        "Review",
        "Agreement",
        "Codebook",
        "Export",
        "Plan",
        "Next batch",
        "Rounds",
        "Select examples",
    ):
        user.go(view)
        if view == "Select examples":
            user.button("Try a synthetic one").click()
        yield view
    for content, view in (
        (ratings_csv, "Systems"),
        (judges_csv, "Judges"),
        (groups_csv, "Groups"),
        (weeks_csv, "Time"),
    ):
        (tmp_path / f"{view}.csv").write_bytes(content())
        user.open(tmp_path / f"{view}.csv")
        user.go(view)
        yield view
    (tmp_path / "bad.csv").write_text("item,annotator,label\n" + "x,a,1\nx,a,2\nx,b,1\n" * 4)
    user.choose(tmp_path / "bad.csv")
    user.reveal("Say how to read it")
    yield "bad file"
    user.choose(WILD / "tables" / "vote_counts_with_total.csv")
    user.button("Read it this way").wait_for()
    yield "question"
    (tmp_path / "thin.csv").write_text("item,first,second\na,yes,yes\nb,yes,no\n")
    user.open(tmp_path / "thin.csv")
    yield "warm-up"


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 375)])
def test_no_view_has_a_violation_or_overflows(user, tmp_path, scheme, width):
    user.page.emulate_media(color_scheme=scheme)
    user.page.set_viewport_size({"width": width, "height": 800})
    user.page.evaluate(AXE)
    faults = []
    for state in each_state(user, tmp_path):
        user.wait()
        faults += [f"{state}: {violation}" for violation in user.page.evaluate(VIOLATIONS)]
        if user.page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append(f"{state}: wider than the screen")
    assert faults == []


def test_the_main_job_by_keyboard_alone(user, small):
    def press_on(target):
        for _ in range(60):
            user.page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return user.page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {target}")

    with user.page.expect_file_chooser() as chooser:
        press_on(user.page.locator(".drop-zone input"))
    chooser.value.set_files(small)
    expect(user.page.get_by_role("status")).to_contain_text("labels are settled")
    press_on(user.page.get_by_role("link", name="Labels", exact=True))
    press_on(user.page.get_by_role("listitem").filter(has_text="i2").get_by_role("button").first)
    expect(user.page.get_by_role("dialog", name="Item i2")).to_be_visible()
    user.page.keyboard.press("Escape")
    user.field("Search").fill("i199")
    press_on(user.page.get_by_role("link", name="Export", exact=True))
    user.wait()
    with user.page.expect_download() as download:
        press_on(user.button("labels.csv"))
    assert download.value.suggested_filename == "labels.csv"
