"""Every way in which files reach the page, and correcting how they are read."""

import gzip
import json

import pyarrow.csv
import pyarrow.parquet as pq
from playwright.sync_api import expect


def expect_counts(user, items, annotators, judgments):
    for name, count in ("Items", items), ("Annotators", annotators), ("Judgments", judgments):
        expect(user.stat(name)).to_have_text(str(count or "Not named"))


def test_every_sample_reads_with_no_options(user, samples):
    expected = json.loads((samples / "expected.json").read_text())
    user.wait()
    for name, facts in expected.items():
        if name == "recal2.csv":
            continue
        if name.endswith("/"):
            user.drag(samples / name)
            expect(user.page.locator(".study-name")).to_contain_text(name)
            user.wait()
        else:
            user.open(samples / name)
        if user.field("Question").count():
            user.field("Question").select_option(facts["question"])
        expect_counts(user, facts["items"], facts["annotators"], facts["judgments"])
        expect(user.stat("Agreement (alpha)")).to_have_text(f"{facts['alpha_nominal']:.3f}")


def test_other_containers_and_encodings(user, samples, tmp_path):
    study = (samples / "study.csv").read_text(encoding="utf-8")
    (tmp_path / "study.csv.gz").write_bytes(gzip.compress(study.encode()))
    for path in tmp_path / "study.csv.gz", *samples.glob("*.xls"), *samples.glob("*.ods"):
        user.open(path)
        expect_counts(user, 12, 4, 44)
    for encoding, label in (
        ("utf-16", "긍정적"),
        ("cp1251", "положительный"),
        ("cp1252", "très réussi"),
    ):
        path = tmp_path / f"{encoding}.csv"
        path.write_bytes(study.replace("positive", label).encode(encoding, errors="ignore"))
        user.open(path)
        expect(user.page.get_by_role("img", name="Items by label")).to_contain_text(label)


def test_workbook_support_loads_only_when_needed(user, host, samples):
    user.open(samples / "study.csv")
    assert not any("calamine" in path or "xlsxwriter" in path for path in host.requested)
    user.open(samples / "per_annotator_sheets.xlsx")
    assert any("calamine" in path for path in host.requested)


def test_cells_pasted_from_a_spreadsheet(user):
    user.page.evaluate(
        """text => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
        "id\tcoder 1\tcoder 2\r\na\tyes\tyes\r\nb\tno\tyes\r\nc\tno\tno\r\n",
    )
    expect_counts(user, 3, 2, 6)


def test_a_doubtful_file_is_asked_about_in_its_own_table(user, samples):
    user.choose(samples / "recal2.csv")
    offers = user.page.get_by_role("radio")
    expect(offers.first).to_be_checked()
    expect(user.stat("Items")).to_have_count(0)
    user.page.get_by_role("radio", name="Each pair of columns is a question").check()
    user.button("Read it this way").click()
    expect_counts(user, 11, 2, 22)
    expect(user.stat("Agreement (alpha)")).to_have_text("0.708")
    user.wait()
    user.reveal("Layout, header, encoding and missing values")
    user.field("Layout").select_option("transposed")
    user.button("Read it this way").click()
    expect_counts(user, 4, 11, 44)


def test_a_role_can_be_changed_in_the_question(user, tmp_path):
    path = tmp_path / "votes.csv"
    votes = [[(n + (n % 7 == k)) % 3 for k in range(3)] for n in range(40)]
    rows = (f"i{n},{a},{b},{c},{a if a == b else c}\n" for n, (a, b, c) in enumerate(votes))
    path.write_text("item,ana,ben,eve,outcome\n" + "".join(rows))
    user.choose(path)
    expect(user.alert).to_contain_text('"outcome" may have been made from the other columns')
    expect(user.field("Role of column outcome")).to_have_value("field")
    user.field("Role of column eve").select_option("")
    expect(user.main).to_contain_text("2 annotators, 1 question, 40 items")
    user.button("Read it this way").click()
    expect_counts(user, 40, 2, 80)
    expect(user.field("Role of column ben")).to_have_value("label")
    expect(user.field("Role of column eve")).to_have_value("")


def test_parquet_support_loads_only_when_needed(user, host, small, tmp_path):
    pq.write_table(pyarrow.csv.read_csv(small), tmp_path / "train.parquet", compression="zstd")
    user.open(small)
    assert not any("arro3" in path for path in host.requested)
    user.open(tmp_path / "train.parquet")
    expect_counts(user, 200, 8, 600)


def test_columns_and_missing_codes_can_be_corrected(user, small, tmp_path):
    path = tmp_path / "swapped.csv"
    path.write_text(small.read_text().replace("fox", "99"))
    kept = 600 - small.read_text().count("fox")
    user.open(path)
    user.reveal("Layout, header, encoding and missing values")
    user.field("Codes that mean no answer").fill("99")
    user.button("Read it this way").click()
    expect(user.stat("Judgments")).to_have_text(str(kept))
    user.wait()
    user.field("Role of column item").select_option("annotator")
    user.field("Role of column annotator").select_option("item")
    user.button("Read it this way").click()
    expect(user.stat("Items")).to_have_text("8")


def test_ordered_words_take_the_order_on_screen(user, tmp_path):
    path = tmp_path / "words.csv"
    pairs = ["low,low", "low,mid", "mid,mid", "mid,high", "high,high", "high,high"]
    path.write_text("item,a,b\n" + "".join(f"i{n},{pair}\n" for n, pair in enumerate(pairs)))
    user.open(path)
    user.reveal("Order or merge labels, or leave annotators out")
    user.field("Level of measurement").select_option("ordinal")
    for label in "mid", "low":
        while user.button(f"Move up: {label}").is_enabled():
            user.button(f"Move up: {label}").click()
    user.button("Apply").click()
    expect(user.stat("Agreement (alpha)")).to_have_text("0.764")


def test_later_files_join_the_study(user, small, tmp_path):
    more = tmp_path / "week2.csv"
    more.write_text("worker,task,label\nrater9,i0,cat\nrater9,new,dog\n")
    user.open(small)
    user.add(small)
    expect_counts(user, 200, 8, 600)
    user.open(more)
    user.button("Go back to it").click()
    expect_counts(user, 200, 8, 600)
    user.go("Review")
    expect(user.main).to_contain_text("Before any vote")
    user.page.keyboard.press("1")
    user.open(more)
    user.button("Join the two").click()
    expect(user.main).to_contain_text("Judgments went from 600 to 602")
    user.go("Overview")
    expect_counts(user, 201, 9, 602)
    user.button("Take them out").click()
    expect_counts(user, 200, 8, 600)
    user.go("Review")
    expect(user.main).to_contain_text("You have decided 1 item.")


def put(visitor, name, text):
    visitor.page.evaluate(
        """async ([name, text]) => {
            const folder = await navigator.storage.getDirectory();
            const file = await folder.getFileHandle(name, { create: true });
            await new Blob([text]).stream().pipeTo(await file.createWritable());
        }""",
        [name, text],
    )


def test_a_watched_folder_is_asked_about_and_resumed_with_its_work(visitor, host):
    visitor.page.add_init_script("showDirectoryPicker = () => navigator.storage.getDirectory()")
    visitor.page.goto(host.url)

    def write(items):
        rows = (
            f"i{i},{j},{'xy'[(i + (j == 'a')) % 2]},0{1 + (i + ord(j)) % 5}/0{1 + i % 3}/2025\n"
            for i in range(items)
            for j in "abc"
        )
        put(visitor, "labels.csv", "item,annotator,label,date\n" + "".join(rows))

    write(40)
    visitor.button("Watch a folder").click()
    visitor.button("Read it this way").click()
    expect(visitor.stat("Items")).to_have_text("40")
    visitor.go("Review")
    visitor.button("1 x").click()
    visitor.button("Stop watching").click()
    write(50)
    visitor.page.once("dialog", lambda dialog: dialog.accept())
    visitor.button("Watch a folder").click()
    expect(visitor.main).to_contain_text("49 items to decide")
    visitor.button("1 x").click()
    write(60)
    expect(visitor.main).to_contain_text("58 items to decide")
    visitor.button("Undo").click()  # takes back the decision, and not what the folder gained
    expect(visitor.main).to_contain_text("59 items to decide")


def test_a_watched_sheet_does_not_pass_over_a_new_coder(visitor, host):
    visitor.page.add_init_script("showDirectoryPicker = () => navigator.storage.getDirectory()")
    visitor.page.goto(host.url)

    def write(*coders):  # of unknown names, over numbers, and so asked about
        rows = (
            [i, *(i % 2 ^ ((i + 3 * j) % 11 == 0) for j in range(len(coders)))] for i in range(40)
        )
        lines = (",".join(map(str, row)) for row in (["id", *coders], *rows))
        put(visitor, "sheet.csv", "\n".join(lines))

    for coders in ("Tove", "Ngozi"), ("Tove", "Ngozi", "Anouk"):
        write(*coders)
        if not coders[2:]:
            visitor.button("Watch a folder").click()
            visitor.button("Read it this way").click()
        expect(visitor.stat("Annotators")).to_have_text(str(len(coders)))


def test_a_watched_folder_survives_a_half_written_file(visitor, host):
    visitor.page.add_init_script("showDirectoryPicker = () => navigator.storage.getDirectory()")
    visitor.page.goto(host.url)

    def write(items, cut=0):
        votes = [
            {"item": f"i{i}", "annotator": j, "label": i % 2} for i in range(items) for j in "abc"
        ]
        text = json.dumps(votes)
        put(visitor, "labels.json", text[: len(text) - cut])

    write(20)
    visitor.button("Watch a folder").click()
    expect(visitor.main).to_contain_text("Last updated")
    visitor.go("Labels")
    visitor.field("Search").fill("i1")
    expect(visitor.main).to_contain_text("11 of 20 items")
    write(30, cut=25)
    expect(visitor.main).to_contain_text("cannot be read just now")
    expect(visitor.main).to_contain_text("11 of 20 items")
    write(30)
    expect(visitor.main).to_contain_text("11 of 30 items")
    expect(visitor.main).not_to_contain_text("cannot be read just now")


def test_a_chosen_folder_and_a_file_dragged_onto_the_study(user, samples, tmp_path):
    user.field("Choose a folder").set_input_files(samples / "potato_v1_output")
    expect_counts(user, 12, 4, 44)
    user.wait()
    (tmp_path / "more.csv").write_text("item,annotator,sentiment\ns01,newcomer,positive\n")
    user.drag(tmp_path / "more.csv", x=1100)
    expect_counts(user, 12, 5, 45)


def test_added_files_say_what_they_changed_and_can_be_undone(user, small, tmp_path):
    more = tmp_path / "week2.csv"
    more.write_text("item,annotator,label\ni0,rater9,cat\ni1,rater9,dgo\ni2,rater9,dog\n")
    user.open(small)
    user.add(more)
    expect(user.main).to_contain_text("Judgments went from 600 to 603")
    expect(user.main).to_contain_text('these labels are new: "dgo".')
    user.button("Undo").click()
    expect_counts(user, 200, 8, 600)
    user.go("Labels")
    expect(user.main).not_to_contain_text("The files were added")


def test_taking_files_out_keeps_the_decisions_made_since(user, tmp_path):
    for who in "abc":
        rows = "".join(f"i{n},{who},{int(n % 2 or n % 3 == 'abc'.index(who))}\n" for n in range(30))
        (tmp_path / f"{who}.csv").write_text(f"item,annotator,label\n{rows}")
    user.open(tmp_path / "a.csv", tmp_path / "b.csv")
    user.add(tmp_path / "c.csv")
    user.go("Review")
    expect(user.main).to_contain_text("Before any vote")
    user.page.keyboard.press("0")
    user.button("Take them out").click()
    user.go("Overview")
    expect_counts(user, 30, 2, 60)
    user.go("Review")
    expect(user.main).to_contain_text("You have decided 1 item.")


def test_each_variable_has_its_own_level(user, cli, tmp_path):
    path = tmp_path / "coded.csv"
    rows = (
        f"i{i},{who},{(i + (i % 3 == n)) % 5},{(i + (i % 4 == n)) % 4}\n"
        for i in range(40)
        for n, who in enumerate("abc")
    )
    path.write_text("item,coder,tone,depth\n" + "".join(rows))

    def alpha(question, level):
        native = cli("agreement", path, "--question", question, "--level", level, "--json")
        return f"{json.loads(native.stdout)['questions'][0]['alpha']['value']:.3f}"

    user.open(path)
    user.go("Agreement")
    user.field("Level of measurement: depth").select_option("interval")
    table = user.table("Agreement by question")
    assert alpha("depth", "interval") != alpha("depth", "nominal")
    for question, level in ("depth", "interval"), ("tone", "nominal"):
        row = table.get_by_role("row").filter(has_text=question)
        expect(row).to_contain_text(alpha(question, level))
