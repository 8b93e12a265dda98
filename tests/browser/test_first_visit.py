"""What works before Python has loaded, and small things of every day."""

from playwright.sync_api import expect

import howsure
from howsure.example import example_csv
from howsure.readers import File


def test_an_example_and_the_help_need_no_python(visitor, host):
    host.failing = "pyodide"
    visitor.page.goto(host.url)
    expect(visitor.page.get_by_role("region", name="What you get")).to_contain_text("p = 0.9")
    with visitor.page.context.expect_page() as opened:
        visitor.page.get_by_role("link", name="Read the guide").click()
    opened.value.get_by_role("link", name="Glossary").first.click()
    expect(opened.value.get_by_role("cell", name="Severity", exact=True)).to_be_visible()
    visitor.button("Try an example").click()
    expected = howsure.analyze(File("e.csv", example_csv())).overview.headline
    expect(visitor.heading).to_have_text(expected)
    expect(visitor.page.get_by_role("img", name="Items by label")).to_be_visible()


def test_an_older_browser_is_told(visitor, host):
    visitor.page.add_init_script("delete AbortSignal.any")
    visitor.page.goto(host.url)
    expect(visitor.alert.first).to_contain_text("Safari 17.4")


def test_enter_sorting_on_a_phone_and_an_audit_by_ticks(user, tmp_path):
    user.try_example()
    user.go("Labels")
    before = user.heading.inner_text()
    user.reveal("When a label counts as settled")
    user.field("Threshold").fill("0.7")
    user.field("Threshold").press("Enter")
    expect(user.heading).not_to_have_text(before)

    user.page.set_viewport_size({"width": 375, "height": 800})
    user.go("Annotators")
    user.field("Sort annotators by").select_option("1 Annotator")
    expect(user.table("Annotators").get_by_role("button").first).to_have_text("annotator-01")

    answers = ["cats", "dogs", "cats;dogs", "fish;cats"]
    rows = "".join(
        f"i{i},rater{j},{answers[(i + (i % 5 == j)) % 4]}\n" for i in range(40) for j in range(3)
    )
    (tmp_path / "pets.csv").write_text(f"item,annotator,label\n{rows}")
    user.open(tmp_path / "pets.csv")
    user.go("Audit")
    user.field("Items to check").fill("1")
    user.button("Draw a random sample").click()
    for choice in "dogs", "cats":
        user.table("Audit sheet").get_by_label(choice).check()
    user.button("Use my answers").click()
    user.go("Labels")
    user.field("Show").select_option("gold")
    expect(user.main.locator(".decision")).to_contain_text("cats + dogs known")
