"""The main job: drop a file, read the results, take them away."""

import json
import re
import shlex
import xml.etree.ElementTree as ET

import pytest
from playwright.sync_api import expect


def as_numbers(value):
    """Flatten to (place, value), with every number that is written as text made a number."""
    if isinstance(value, dict | list):
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return {f"{k}/{place}": v for k, part in parts for place, v in as_numbers(part).items()}
    is_number = isinstance(value, str) and re.fullmatch(r"-?[\d.]+(e[-+]?\d+)?", value)
    return {"": float(value) if is_number and value.count(".") < 2 else value}


def assert_downloads_match(user, folder, rows):
    user.go("Export")
    for name, parse in [
        ("labels.csv", rows),
        ("annotators.csv", rows),
        ("summary.json", json.loads),
    ]:
        native = as_numbers(parse((folder / name).read_bytes()))
        downloaded = as_numbers(parse(user.download(name)))
        assert downloaded.keys() == native.keys()
        for place, value in native.items():
            assert downloaded[place] == pytest.approx(value, abs=1e-6), f"{name}: {place}"


def run_the_shown_command(user, cli, folder):
    user.go("Overview")
    user.reveal("The command that gives these results")
    program, *arguments = shlex.split(user.page.locator("pre").inner_text())
    assert program == "howsure"
    finished = cli(*arguments, cwd=folder)
    assert finished.returncode == 0, finished.stderr
    return folder / "results"


def test_a_dropped_file_gives_the_same_files_as_the_command(user, small, cli, rows, tmp_path):
    transfer = user.page.evaluate_handle(
        """text => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "small.csv"));
            return transfer;
        }""",
        small.read_text(),
    )
    user.page.locator(".drop-zone").dispatch_event("drop", {"dataTransfer": transfer})
    expect(user.stat("Judgments")).to_have_text("600")
    user.wait()
    assert cli("analyze", small.name, "--out", tmp_path, cwd=small.parent).returncode == 0
    assert_downloads_match(user, tmp_path, rows)


def test_every_model_and_correction_matches_the_command_shown(user, synthetic, cli, rows):
    path = synthetic("it's a study.csv", 150, seed=3)
    user.open(path)
    user.reveal("Order or merge labels, or leave annotators out")
    user.field("Count fox as").select_option("dog")
    user.field("rater0").check()
    user.button("Apply").click()
    expect(user.stat("Annotators")).to_have_text("7")
    for model in "GLAD", "Dawid-Skene", "MACE", "Majority vote":
        user.go("Labels")
        user.field("Model").select_option(label=model)
        user.wait()
        results = run_the_shown_command(user, cli, path.parent)
        summary = json.loads((results / "summary.json").read_text())
        assert summary["model"] == model.lower().removesuffix(" vote")
        assert set(summary["label_counts"]) == {"cat", "dog"}
        assert_downloads_match(user, results, rows)


def test_the_example_shows_labels_votes_and_annotators(user):
    user.try_example()
    expect(user.main).to_contain_text("This study is synthetic")

    user.go("Labels")
    labels = user.page.get_by_role("list", name="Labels").get_by_role("button")
    user.field("Sort by").select_option(label="Least sure first")
    expect(labels.first).to_contain_text(re.compile(r"\w+ p = 0\.[3-6]\d \[0\.\d\d–[01]\.\d\d\]"))
    user.field("Search").fill("POST-002")
    expect(labels).to_have_count(1)
    labels.click()
    expect(user.table("Who said what")).to_contain_text(re.compile(r"annotator-0\d.*[+−]\d\.\d\d"))
    user.page.keyboard.press("Escape")
    expect(labels).to_be_focused()

    user.go("Annotators")
    expect(user.main).to_contain_text("hiring or dismissal")
    expect(user.page.get_by_role("img", name="ability")).to_contain_text("Too little data · n = 12")
    user.button("annotator-03").click()
    expect(user.page.get_by_role("dialog").get_by_role("img")).to_contain_text("Likely truth")


def test_a_study_too_thin_for_a_model_keeps_its_votes(user, tmp_path):
    path = tmp_path / "pair.csv"
    path.write_text("item,first,second\na,yes,yes\nb,yes,no\nc,no,no\n")
    user.open(path)
    expect(user.page.get_by_role("progressbar", name="Warm-up")).to_be_visible()
    expect(user.main).to_contain_text("cannot tell who is right")
    for view in "Annotators", "Agreement", "Codebook", "Audit", "Export", "Plan", "Labels":
        user.go(view)
        expect(user.main).not_to_contain_text(re.compile("NaN|null|fault of its own"))
    expect(user.page.get_by_role("listitem").nth(1)).to_contain_text("tied vote")


def test_markup_and_formulas_stay_text(user, small, rows, tmp_path):
    markup, formula = "<img src=x onerror=alert(1)></head>", "=cmd|calc"
    path = tmp_path / "hostile.csv"
    text = small.read_text().replace("cat", markup).replace("dog", formula)
    path.write_text(
        text.replace("rater1", "<script>alert(2)</script>").replace("rater2", "__proto__")
    )
    user.page.on("dialog", lambda dialog: user.errors.append(dialog.message))
    user.open(path)
    for view, shown in [("Labels", markup), ("Annotators", "<script>"), ("Agreement", markup)]:
        user.go(view)
        expect(user.main).to_contain_text(shown)
        expect(user.main.locator("img, script")).to_have_count(0)

    user.go("Export")
    assert {row["label"] for row in rows(user.download("labels.csv"))} == {
        markup,
        f"'{formula}",
        "fox",
    }
    user.field("Show annotators’ real names").check()
    user.wait()
    report = user.download("report.html").decode()
    assert "&lt;script&gt;" in report
    assert "<script" not in report
    assert "<img" not in report


def test_charts_save_as_svg_and_png(user, small):
    user.open(small)
    user.go("Annotators")
    title = "Each annotator’s ability, with its 95% interval"
    svg = user.download(f"Save SVG: {title}")
    assert "rater7" in "".join(ET.fromstring(svg).itertext())
    assert b"var(--" not in svg
    png = user.download(f"Save PNG: {title}")
    assert png.startswith(b"\x89PNG")
    assert int.from_bytes(png[16:20]) > 2000


def test_an_audit_on_the_page_measures_accuracy_and_keeps_other_gold(user, tmp_path):
    (tmp_path / "known.csv").write_text("item,label\npost-001,sincere\npost-002,sarcastic\n")
    user.try_example()
    user.go("Audit")
    user.field("Choose a gold file").set_input_files(tmp_path / "known.csv")
    expect(user.button("Remove known.csv")).to_be_visible()
    user.field("Items to check").fill("12")
    user.button("Draw a random sample").click()
    sheet = user.table("Audit sheet")
    expect(sheet.get_by_role("combobox")).to_have_count(12)
    expect(sheet).not_to_contain_text("p =")
    for answer in sheet.get_by_role("combobox").all():
        expect(answer).to_have_value("")
        answer.select_option("sincere")
    user.button("Use my answers").click()
    expect(user.stat("Items checked")).to_have_text("12")
    expect(user.page.get_by_role("img", name="Measured accuracy")).to_be_visible()
    user.go("Labels")
    user.field("Show").select_option(label="Gold")
    expect(user.main).to_contain_text("14 of 180 items")


def test_finding_who_needs_coaching_and_on_what(user, small, tmp_path):
    rows = [line.split(",") for line in small.read_text().splitlines()]
    newcomers = [f"i{n},new{n},cat\n" for n in range(8)]
    path = tmp_path / "team.csv"
    path.write_text(small.read_text() + "".join(newcomers))
    user.open(path)
    user.go("Annotators")
    user.field("Verdict").select_option("Too little data")
    names = user.main.locator("tbody button")
    expect(names).to_have_count(8)
    user.field("Verdict").select_option("")
    user.button("rater0").click()
    user.wait()
    miss = user.table("Where they most clearly part from the label").locator("tbody tr").first
    item, vote, label, _ = (cell.strip() for cell in miss.locator("td").all_inner_texts())
    assert [item, "rater0", vote] in rows
    assert vote != label


def test_each_order_of_the_labels_follows_the_exported_figures(user, rows):
    user.try_example()
    user.go("Export")
    exported = {row["item"]: row for row in rows(user.download("labels.csv"))}
    user.go("Labels")
    for order, column, descending in [
        ("Least sure first", "p", False),
        ("Surest first", "p", True),
        ("Hardest first", "difficulty", True),
        ("Ablest dissent first", "discrimination", False),
        ("Fewest judgments first", "judgments", False),
    ]:
        user.field("Sort by").select_option(label=order)
        user.wait()
        top = re.findall(r"post-\d{3}", user.page.get_by_role("list", name="Labels").inner_text())
        figures = (float(row[column]) for row in exported.values() if row[column])
        wanted = sorted(figures, reverse=descending)[:6]
        assert [float(exported[i][column]) for i in top[:6]] == pytest.approx(wanted, abs=2e-6)


def test_several_choices_are_ticked_in_review_and_in_the_audit(user, rows, tmp_path):
    given = {"a": "calm;warm", "b": "calm", "c": "sharp;warm", "d": "warm"}
    lines = [f"i{n},{who},{own}" for n in range(12) for who, own in given.items()]
    (path := tmp_path / "moods.csv").write_text("\n".join(["item,annotator,label", *lines]))
    user.open(path)
    user.go("Review")
    first = user.page.get_by_role("heading", level=2).first.inner_text().removeprefix("Item ")
    user.heading.click()
    for key in ("3", "1", "2", "1", "Enter"):
        user.page.keyboard.press(key)
    expect(user.main).to_contain_text("You have decided 1 item")
    user.go("Audit")
    user.button("Draw a random sample").click()
    box = user.page.get_by_role("group", name="Choices of i0", exact=True).get_by_label("warm")
    box.check()
    expect(user.main).to_contain_text("1 of 12 answered")
    box.uncheck()
    user.go("Export")
    resolved = {row["item"]: row["label"] for row in rows(user.download("resolved.csv"))}
    assert {item: own for item, own in resolved.items() if own} == {first: "sharp + warm"}


def test_a_study_that_is_all_gold_shows_no_doubt(user, tmp_path):
    lines = [f"i{n},{who},{'xy'[(n + (who == 'c')) % 2]}" for n in range(20) for who in "abc"]
    (labels := tmp_path / "labels.csv").write_text("\n".join(["item,annotator,label", *lines]))
    known = (f"i{n},{'xy'[n % 2]}" for n in range(20))
    (gold := tmp_path / "gold.csv").write_text("\n".join(["item,label", *known]))
    user.open(labels, gold)
    expect(user.main).to_contain_text("What the labels are")
    expect(user.main).not_to_contain_text("How sure the labels are")
    expect(user.page.get_by_role("navigation").first).not_to_contain_text("Review")
    user.add(labels)
    expect(user.alert).to_contain_text("has all of that already")


def test_a_sorted_table_stays_sorted(user):
    user.try_example()
    user.go("Annotators")
    user.page.get_by_role("button", name="Judgments").click()
    user.go("Labels")
    user.go("Annotators")
    expect(user.page.locator("th[aria-sort=ascending]")).to_contain_text("Judgments")
