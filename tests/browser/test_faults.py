"""Whatever goes wrong, there is a clear message, the page works and the study is kept."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.harness import Visitor, launch


def expect_small_study_works(user):
    user.go("Overview")
    expect(user.stat("Judgments")).to_have_text("600")
    user.go("Labels")
    user.page.get_by_role("list", name="Labels").get_by_role("button").first.click()
    expect(user.table("Who said what")).to_be_visible()
    user.button("Close").click()


def test_a_bad_file_leaves_the_results_in_place(user, small, tmp_path):
    user.open(small)
    constant = "item,annotator,label\n" + "".join(
        f"x,{who},{n % 2}\n" for who in "ab" for n in range(9)
    )
    for name, content, cause in [
        ("paper.pdf", b"%PDF-1.7\n\x00\x01", "PDF"),
        ("nothing.csv", b"", "empty"),
        ("constant.csv", constant.encode(), '"item"'),
    ]:
        (tmp_path / name).write_bytes(content)
        user.choose(tmp_path / name)
        expect(user.alert).to_contain_text(cause)
        expect(user.stat("Judgments")).to_have_text("600")
    expect_small_study_works(user)


@pytest.mark.parametrize(
    "file", ["pyscript.js", "worker.py", "loader.js", "asm.mjs", ".wasm", "numpy"]
)
def test_a_runtime_file_that_fails_to_download(visitor, host, small, file):
    host.failing = file
    visitor.page.goto(host.url)
    expect(visitor.alert).to_contain_text("failed to download")
    visitor.choose(small)
    visitor.wait()
    expect(visitor.alert).to_contain_text("failed to download")
    host.failing = None
    visitor.button("Try again").click()
    expect(visitor.stat("Judgments")).to_have_text("600")
    visitor.errors.clear()  # Pyodide also reports the failure in its own way


def test_workbook_support_that_fails_to_download(user, host, small, samples):
    user.open(small)
    host.failing = "calamine"
    user.choose(samples / "per_annotator_sheets.xlsx")
    expect(user.alert).to_contain_text("failed to download")
    expect_small_study_works(user)
    host.failing = None
    user.button("Try again").click()
    expect(user.stat("Judgments")).to_have_text("44")


def test_a_file_waits_for_python_and_loading_can_be_cancelled(visitor, host, small):
    host.stalling = ".wasm"
    visitor.page.goto(host.url)
    visitor.choose(small)
    loading = visitor.page.get_by_role("progressbar", name="Loading Python")
    expect(loading).not_to_have_js_property("value", 0)
    assert loading.evaluate("bar => bar.value") < 1
    visitor.button("Cancel").click()
    expect(visitor.alert).to_contain_text("Cancelled")
    visitor.button("Try again").click()
    expect(loading).to_be_visible()
    host.resume.set()
    expect(visitor.stat("Judgments")).to_have_text("600")


def test_cancel_and_then_a_new_run(user, small, large, synthetic):
    user.open(small)
    user.choose(large)
    expect(user.stat("Judgments")).to_have_text("450,000")
    expect(user.stat("Settled labels")).to_have_text("…")
    user.button("Cancel").click()
    expect(user.alert).to_contain_text("Cancelled")
    expect_small_study_works(user)
    user.open(synthetic("next.csv", 50))
    expect(user.stat("Judgments")).to_have_text("150")


def test_a_large_studys_labels_follow_its_findings(user, large):
    user.choose(large)
    expect(user.page.locator(".steps")).to_be_visible()
    user.go("Labels")
    expect(user.main).to_contain_text("150,000 of 150,000 items")


def test_a_second_drop_during_a_fit_wins(user, small, large):
    user.choose(large)
    expect(user.stat("Judgments")).to_have_text("450,000")
    expect(user.stat("Settled labels")).to_have_text("…")
    user.open(small)
    expect_small_study_works(user)
    expect(user.main).to_contain_text("200 of 200 items")
    expect(user.alert).to_have_count(0)


def test_settings_changed_in_quick_succession(user, small):
    user.open(small)
    user.go("Labels")
    user.reveal("When a label counts as settled")
    user.field("Threshold").fill("0.8")
    user.page.evaluate(
        """([select, apply]) => {
            for (const model of ["glad", "majority", "dawid-skene", "mace"]) {
                select.value = model;
                select.dispatchEvent(new Event("change"));
                if (model === "majority") apply.click();
            }
        }""",
        [user.field("Model").element_handle(), user.button("Apply").element_handle()],
    )
    user.wait()
    user.field("Threshold").fill("high")
    user.button("Apply").click()
    expect(user.alert).to_contain_text("“Threshold” must be")
    user.go("Export")
    summary = json.loads(user.download("summary.json"))
    assert (summary["model"], summary["threshold"]) == ("mace", 0.8)


def test_memory_running_out(browser, host, small, large):
    pages_of_64_kb = 96 * 16
    with launch(
        browser.browser_type, f"--js-flags=--wasm-max-mem-pages={pages_of_64_kb}"
    ) as cramped:
        user = Visitor(cramped.new_page(service_workers="block"))
        user.page.goto(host.url)
        user.open(small)
        user.choose(large)
        expect(user.alert).to_contain_text("ran out of memory")
        expect_small_study_works(user)
