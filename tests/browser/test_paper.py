"""What the author of a dataset paper takes away."""

import io
import json

import openpyxl
from playwright.sync_api import expect


def test_square_shows_its_three_questions(user, shared):
    user.open(shared / "square" / "response_test_ood_annotations.json")
    questions = user.table("Agreement by question").locator("tbody tr")
    expect(questions).to_have_count(3)
    acceptability = questions.filter(has_text="Acceptable or Non-acceptable")
    expect(acceptability).to_contain_text("0.301")
    expect(acceptability).to_contain_text("229 of 480")
    user.go("Labels")
    first = json.loads((shared / "square" / "response_test_ood_annotations.json").read_bytes())[0]
    expect(user.page.get_by_role("listitem").first).to_contain_text(first["question"])


def test_the_filtered_set_a_selection_and_the_report(user, rows, context, tmp_path):
    user.try_example()
    user.go("Export")
    everything = rows(user.download("labels.csv"))
    unanimous = [
        row["item"]
        for row in everything
        if row[f"votes:{row['majority']}"] == row["judgments"] and int(row["judgments"]) > 1
    ]
    user.field("Keep").select_option("unanimous")
    user.field("Format").select_option("jsonl")
    user.field("Replace annotators’ names with pseudonyms").check()
    expect(user.table("Label balance before and after the filter")).to_be_visible()
    kept = [json.loads(line)["item"] for line in user.download("labels.jsonl").splitlines()]
    assert 0 < len(kept) < len(everything)
    assert kept == unanimous
    assert b"annotator-0" not in user.download("votes.jsonl")
    user.field("Format").select_option("xlsx")
    sheet = openpyxl.load_workbook(io.BytesIO(user.download("labels.xlsx"))).active
    assert [cell.value for cell in sheet["A"]] == ["item", *unanimous]
    assert b"\\begin{tabular}" in user.download("agreement.tex")

    report = tmp_path / "report.html"
    report.write_bytes(user.download("report.html"))
    assert "annotator-0" not in report.read_text(encoding="utf-8")
    opened, requests = context.new_page(), []
    opened.on("request", lambda request: requests.append(request.url))
    opened.goto(report.as_uri())
    expect(opened.get_by_role("img", name="ability, with")).to_contain_text("A1")
    expect(opened.get_by_role("main")).to_contain_text("Krippendorff")
    expect(opened.locator("script, button")).to_have_count(0)
    expect(opened.get_by_role("main")).to_have_css("max-width", "752px")
    assert requests == [report.as_uri()]

    user.go("Plan")
    user.go("Select examples")
    user.button("Try a synthetic one").click()
    user.field("Pick").select_option("demonstrations")
    expect(user.table("The selection")).to_be_visible()
    user.wait()
    selected = {row["item"] for row in rows(user.download("selection.csv"))}
    assert selected
    assert selected < set(unanimous)


def test_the_agreement_files_cover_every_question_as_the_commands_do(user, cli, rows, tmp_path):
    for coder in range(2):
        answers = "".join(f"u{i},{i * coder % 3},{'ab'[i % (2 + coder) > 0]}\n" for i in range(12))
        (tmp_path / f"coder{coder}.csv").write_text(f"item,tone,topic\n{answers}")
    sheets = sorted(tmp_path.glob("coder*"))
    cli("agreement", *sheets, "--out", tmp_path / "out", check=True)
    user.open(*sheets)
    user.go("Agreement")
    disputed = user.download("disagreements.csv")
    assert {row["question"] for row in rows(disputed)} == {"tone", "topic"}
    assert disputed == (tmp_path / "out" / "disagreements.csv").read_bytes()
    user.go("Export")
    assert user.download("agreement.md") == (tmp_path / "out" / "agreement.md").read_bytes()
    assert {row["question"] for row in rows(user.download("coefficients.csv"))} == {"tone", "topic"}


def test_agreement_breaks_down_by_an_item_column(user):
    user.try_example()
    user.go("Agreement")
    user.field("Break down by").select_option("topic")
    expect(user.table("Agreement by question")).to_contain_text("travel")
    user.reveal("Kappa, AC1 and the other coefficients")
    expect(user.table("All coefficients")).to_contain_text("AC1")
