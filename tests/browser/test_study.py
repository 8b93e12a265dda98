"""A study that lasts: saving, deciding, auditing and undoing."""

import csv
import io
import re

from playwright.sync_api import expect

from tests.browser.harness import Visitor
from tests.project.helpers import RELEASED, filled, weeks
from tests.readers.helpers import own_rows, synthetic, table


def saved(user, path):
    path.write_bytes(user.download("Save study"))
    return path


def answer(user, rows, label):
    for box in user.table("Audit sheet").get_by_role("combobox").all()[rows]:
        box.select_option(label)


def test_a_fortnight(user, context, host, cli, rows, tmp_path):
    week1, week2 = weeks(tmp_path)
    user.open(week1)
    user.reveal("Order or merge labels, or leave annotators out")
    user.field("annotator-01").check()
    user.button("Apply").click()
    user.wait()

    user.go("Review")
    title = user.page.get_by_role("heading", level=2)
    first = title.inner_text().removeprefix("Item ")
    user.field("Note").fill("Read twice.")
    user.field("Note").blur()
    for key in "123":
        shown = title.inner_text()
        user.wait()
        user.page.keyboard.press(key)
        expect(title).not_to_have_text(shown)

    user.go("Audit")
    user.field("Items to check").fill("10")
    user.button("Draw a random sample").click()
    expect(user.table("Audit sheet").get_by_role("combobox")).to_have_count(10)
    answer(user, slice(5), "sincere")
    study = saved(user, tmp_path / "study.howsure")
    user.page.close()

    user = Visitor(context.new_page())
    user.page.goto(host.url)
    user.choose(study)
    expect(user.stat("Items")).to_have_text("120")
    user.wait()
    user.add(week2)
    expect(user.main).to_contain_text("Items went from 120 to 180")
    user.go("Audit")
    expect(user.main).to_contain_text("5 of 15 answered")
    answer(user, slice(5, None), "neutral")
    user.button("Use my answers").click()
    expect(user.stat("Items checked")).to_have_text("15")

    user.go("Export")
    cli("analyze", saved(user, study), "--out", tmp_path / "out", check=True)
    for name in "votes.csv", "methods.txt":
        assert user.download(name) == (tmp_path / "out" / name).read_bytes()
    ours, theirs = (
        rows(user.download("labels.csv")),
        rows((tmp_path / "out" / "labels.csv").read_bytes()),
    )
    facts = [
        [(row["item"], row["label"], row["status"], row["note"]) for row in own]
        for own in (ours, theirs)
    ]
    assert facts[0] == facts[1]
    assert (first, "neutral", "decided", "Read twice.") in facts[0]
    assert sum(row["status"] == "decided" for row in ours) == 3
    assert b"annotator-01" not in user.download("votes.csv")
    assert user.errors == []


def test_undo_and_redo_go_through_every_change(user, small, samples):
    user.open(small)
    user.reveal("Order or merge labels, or leave annotators out")
    user.field("rater0").check()
    user.field("Count fox as").select_option("dog")
    user.button("Apply").click()
    expect(user.stat("Annotators")).to_have_text("7")
    user.go("Export")
    user.field("Show annotators’ real names").check()
    user.open(samples / "study.csv")
    user.go("Export")
    expect(user.field("Show annotators’ real names")).not_to_be_checked()
    user.go("Overview")
    for button, annotators in ("Undo", "7"), ("Undo", "8"), ("Redo", "7"):
        user.button(button).click()
        expect(user.stat("Annotators")).to_have_text(annotators)
        user.wait()
    user.reveal("Layout, header, encoding and missing values")
    user.button("Undo my corrections").click()
    expect(user.stat("Annotators")).to_have_text("8")
    user.wait()
    user.reveal("Order or merge labels, or leave annotators out")
    expect(user.field("rater0")).not_to_be_checked()
    expect(user.field("Count fox as")).to_have_value("")


def test_unsaved_work_is_guarded_and_kept_only_on_request(user, small):
    def is_guarded():
        return not user.page.evaluate(
            "dispatchEvent(new Event('beforeunload', { cancelable: true }))"
        )

    def databases():
        return [
            own
            for own in user.page.evaluate("indexedDB.databases()")
            if own["name"].startswith("howsure")
        ]

    user.open(small)
    assert not is_guarded()
    user.go("Review")
    user.button("3 fox").click()
    assert is_guarded()
    assert databases() == []
    user.button("Keep in this browser").click()
    expect(user.button("Forget")).to_be_visible()
    assert not is_guarded()
    user.page.reload()
    expect(user.main).to_contain_text("You decided 1 more")
    user.button("Forget").click()
    expect(user.button("Forget")).to_have_count(0)
    assert databases() == []
    assert is_guarded()


def test_a_sheet_continues_the_audit_and_gold_says_how_it_was_chosen(user, tmp_path):
    sheet, known = tmp_path / "audit.csv", tmp_path / "known.csv"
    user.open(RELEASED / "labels.csv")
    user.go("Audit")
    known.write_text("item,label\n" + "".join(f"post-{n:03},neutral\n" for n in range(1, 9)))
    user.field("Choose a gold file").set_input_files(known)
    user.field("How were the items of known.csv chosen?").select_option("random")
    expect(user.stat("Items checked")).to_have_text("8")
    user.wait()
    user.button("Remove known.csv").click()
    expect(user.stat("Items checked")).to_have_count(0)
    user.wait()
    user.field("Items to check").fill("6")
    user.button("Draw a random sample").dblclick()
    sheet.write_bytes(user.download("Download the sheet"))
    for done in 2, 4:
        user.field("Choose a gold file").set_input_files(filled(sheet, "sincere", done))
        expect(user.main).to_contain_text(f"{done} of 6 answered")
        user.wait()
    expect(user.stat("Items checked")).to_have_text("4")


def test_the_write_up_follows_the_filter_and_the_command_follows_the_work(user, small):
    user.open(small)
    user.go("Export")
    user.field("Keep").select_option("unanimous")
    expect(user.main).to_contain_text("on which two or more annotators were unanimous")
    user.go("Overview")
    # Only a part, since the very same answers would be asked about as a copy.
    other = "\n".join(small.read_text().replace("rater", "other").splitlines()[:300]).encode()
    user.field("Add files").set_input_files(
        {"name": small.name, "mimeType": "text/csv", "buffer": other}
    )
    expect(user.main).to_contain_text("8 annotators are new")
    user.reveal("The command that gives these results")
    expect(user.main).to_contain_text("howsure analyze study.howsure")


def test_a_first_batch_takes_its_answers_and_keeps_its_list(user, host, tmp_path):
    items, sheet = tmp_path / "items.csv", tmp_path / "batch.csv"
    items.write_text("id,text\n" + "".join(f"u{n},Text number {n}\n" for n in range(40)))
    user.page.goto(f"{host.url}#next")
    user.field("Judgments").fill("12")
    user.field("Newcomers").fill("first, second, third")
    user.field("Add a list of unlabelled items").set_input_files(items)
    expect(user.main).to_contain_text("12 judgments")
    sheet.write_bytes(user.download("Download CSV"))
    user.field("Add the answers").set_input_files(filled(filled(sheet, "yes"), "no", 5))
    expect(user.page.locator(".study-name")).to_have_text("batch.csv")
    user.wait()
    expect(user.button("Remove items.csv")).to_be_visible()
    batch = list(csv.DictReader(io.StringIO(user.download("Download CSV").decode())))
    assert len({row["item"] for row in batch}) > 12


def test_plan_links_and_dropped_checkpoints(user, host):
    link = "#plan?items=500&accuracy=0.75&classes=3&target_ci=0.10&cost=0.08"
    user.page.goto(host.url + link)
    expect(user.main).to_contain_text("3 (recommended)")
    user.page.goto(f"{host.url}{link}&budget=1,500&shares=0.7,0.2,0.1&pilot=1")
    expect(user.main).to_contain_text("within a budget of 1,500")
    expect(user.page.get_by_role("status").first).to_contain_text("judgments, costing")
    expect(user.main).to_contain_text("rests on a pilot study")
    user.drag(RELEASED / "labels.csv")
    expect(user.field("Use this study as the pilot")).to_be_checked()
    user.go("Select examples")
    user.drag(RELEASED / "checkpoints.csv")
    expect(user.button("Remove checkpoints.csv")).to_be_visible()
    expect(user.page.locator(".study-name")).to_have_text("labels.csv")


def test_a_second_tab_does_not_write_over_the_first(user, context, host, small):
    user.open(small)
    user.button("Keep in this browser").click()
    expect(user.button("Forget")).to_be_visible()
    other = Visitor(context.new_page())
    other.page.goto(host.url)
    expect(other.stat("Items")).to_be_visible()
    other.go("Review")
    other.button("3 fox").click()
    expect(other.page.locator(".study-actions .primary")).to_have_count(0)
    user.go("Review")
    user.button("3 fox").click()
    expect(user.alert).to_contain_text("Another tab has changed")
    expect(user.button("Keep in this browser")).to_be_visible()


def test_undo_returns_to_the_item_from_another_question(user, small, tmp_path):
    rows = (f"{row},{row.rpartition(',')[2]}s" for row in small.read_text().splitlines()[1:])
    (path := tmp_path / "two.csv").write_text("\n".join(["item,annotator,tone,stance", *rows]))
    user.open(path)
    user.go("Review")
    card = user.page.get_by_role("heading", name=re.compile("^Item "))

    def decide():
        expect(user.field("Note")).to_be_visible()
        user.wait()
        item = card.inner_text()
        user.page.get_by_role("button", name=re.compile("^1 ")).click()
        expect(card).not_to_have_text(item)
        return item

    _, second = decide(), decide()
    user.field("Question").select_option("stance")
    expect(user.button("1 cats")).to_be_visible()
    decide()
    for _ in range(2):
        user.button("Undo").click()
        user.wait()
    expect(user.button("1 cat")).to_be_visible()
    expect(card).to_have_text(second)


def test_undo_returns_to_the_item_and_an_old_sheet_says_what_it_replaced(user, small, tmp_path):
    user.open(small)
    user.go("Review")
    card = user.page.get_by_role("heading", name=re.compile("^Item "))
    expect(user.field("Note")).to_be_visible()
    first = card.inner_text()
    user.page.keyboard.press("1")
    expect(card).not_to_have_text(first)
    (sheet := tmp_path / "old.xlsx").write_bytes(user.download("Download as a sheet"))
    user.button("Undo").click()
    expect(card).to_have_text(first)
    user.wait()
    user.page.keyboard.press("2")
    expect(card).not_to_have_text(first)
    user.field("Bring a sheet of decisions").set_input_files(sheet)
    expect(user.main).to_contain_text(f'replaced your decision on "{first.removeprefix("Item ")}"')


def test_the_resolved_table_has_the_audits_answers(user, cli, tmp_path):
    user.open(RELEASED / "labels.csv", RELEASED / "audit.csv")
    (saved := tmp_path / "study.howsure").write_bytes(user.download("Save study"))
    cli("agreement", saved, "--out", tmp_path / "out")
    user.go("Export")
    assert user.download("resolved.csv") == (tmp_path / "out" / "resolved.csv").read_bytes()


def test_a_link_is_not_planned_from_the_kept_study_and_forgetting_reaches_other_tabs(
    user, context, host, small
):
    user.open(small)
    user.button("Keep in this browser").click()
    expect(user.button("Forget")).to_be_visible()
    other = Visitor(context.new_page())
    other.page.goto(f"{host.url}#plan?items=500&accuracy=0.75&classes=3&target_ci=0.10&cost=0.08")
    expect(other.field("Use this study as the pilot")).not_to_be_checked()
    expect(other.main).to_contain_text("3 (recommended)")
    other.button("Forget").click()
    expect(user.alert).to_contain_text("forget the study")
    expect(user.page.locator(".study-actions .primary")).to_have_count(1)


def test_a_coder_sends_a_corrected_file(user, tmp_path):
    answers = synthetic(n_items=40)

    def sheet(who, cleared=0):
        path = tmp_path / f"{cleared}" / f"{who}.csv"
        path.parent.mkdir(exist_ok=True)
        header, *rows = own_rows(answers, who)
        path.write_bytes(table([header, *rows[cleared:]]).data)
        return path

    def accept(judgments):
        user.button("Read it this way").click()
        expect(user.stat("Judgments")).to_have_text(str(judgments))
        user.wait()

    def remove(name):
        if not user.button(f"Remove {name}").is_visible():
            user.reveal("The files, and what was left out")
        user.button(f"Remove {name}").click()
        user.wait()

    user.open(sheet("ana"), sheet("ben"))
    user.add(sheet("ben", cleared=2))
    expect(user.main).to_contain_text("lacks 2 answers")
    user.add(sheet("cho"))  # while the question is open
    accept(118)

    remove("ben (2).csv")
    expect(user.stat("Judgments")).to_have_text("120")
    user.button("Undo").click()
    expect(user.stat("Judgments")).to_have_text("118")
    user.wait()

    remove("ben.csv")
    user.add(sheet("ben", cleared=5))
    accept(115)
