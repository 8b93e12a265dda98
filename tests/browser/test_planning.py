import csv
import json

from playwright.sync_api import expect


def test_the_planner_needs_no_file_and_can_be_shared(user, cli):
    user.page.get_by_role("link", name="Plan a budget").click()
    recommended = user.table("Plan").get_by_role("row").filter(has_text="recommended")
    expect(recommended).to_contain_text("3 (recommended)")
    expect(recommended).to_contain_text("120.00")
    expect(user.page.get_by_role("img", name="Width of alpha’s interval")).to_be_visible()

    user.field("Items").fill("2,000")
    user.field("Annotator accuracy").fill("80%")
    options = "--items 2000 --accuracy 0.8 --classes 3 --target-ci 0.1 --cost 0.08 --json"
    native = json.loads(cli("plan", *options.split()).stdout)["recommendation"]
    expect(user.main).to_contain_text(native)

    shared = user.page.context.new_page()
    shared.goto(user.page.url)
    expect(shared.get_by_role("main")).to_contain_text(native)

    user.field("Annotator accuracy").fill("7")
    expect(user.alert).to_contain_text("“Annotator accuracy” must be")
    expect(user.table("Plan")).to_have_count(0)


def test_a_pilot_says_what_a_budget_buys(user, small, cli):
    user.open(small)
    user.go("Plan")
    user.field("Budget").fill("150")
    native = cli("plan", small, *["--items", "500", "--cost", "0.08", "--budget", "150", "--json"])
    expect(user.main).to_contain_text(json.loads(native.stdout)["recommendation"])
    expect(user.page.get_by_role("img", name="accuracy against cost")).to_contain_text("Adaptive")


def test_round_the_loop_of_batch_answers_and_savings(user, synthetic, rows, tmp_path):
    def settled():
        user.go("Overview")
        return int(user.stat("Settled labels").inner_text())

    pilot = synthetic("pilot.csv", 300, per_item=2)
    user.open(pilot)
    before = settled()
    user.go("Export")
    likeliest = {row["item"]: row["label"] for row in rows(user.download("labels.csv"))}
    user.go("Plan")
    user.go("Next batch")
    for label, value in ("Judgments", "200"), ("Cost per judgment", "0.5"), ("Compare with", "7"):
        user.field(label).fill(value)
    user.wait()
    batch = rows(user.download("Download CSV"))
    judged = {(row["item"], row["annotator"]) for row in rows(pilot.read_bytes())}
    assert len({(row["item"], row["annotator"]) for row in batch} - judged) == 200
    assert len(json.loads(user.download("Label Studio tasks"))) > 0
    savings = user.main.locator(".note[role=status]")
    earlier = savings.inner_text()

    answers = tmp_path / "answers.csv"
    with answers.open("w", newline="") as file:
        writer = csv.DictWriter(file, batch[0])
        writer.writeheader()
        writer.writerows(row | {"label": likeliest[row["item"]]} for row in batch)
    user.add(answers)
    expect(savings).not_to_have_text(earlier, use_inner_text=True)
    shown = savings.inner_text()
    user.go("Export")
    labels = rows(user.download("labels.csv"))
    spared = sum(7 - int(row["judgments"]) for row in labels if row["status"] == "settled")
    assert f"saves {spared:,} judgments, worth {spared // 2:,}" in shown
    assert settled() > before
    expect(user.stat("Judgments")).to_have_text("800")
