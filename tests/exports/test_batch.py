import csv
import io
import json

import pytest

from howsure import InputError, analyze, next_batch
from howsure.example import example_csv
from howsure.exports.batch import batch_file
from howsure.readers import File, read

FIRST = File("first.csv", example_csv())
NEW = {"=new": "=SUM(A1), she said", "007": "Ünïcode\nover two lines"}


@pytest.fixture(scope="module")
def analysis():
    return analyze(FIRST)


def test_a_partly_filled_sheet_joins_the_study(analysis):
    batch = next_batch(analysis, judgments=20, unlabelled=NEW)
    sheet = list(csv.reader(io.StringIO(batch_file(batch).decode())))
    assert sheet[0] == ["item", "annotator", "gain", "text", "label"]
    assert not any(cell.startswith("=") for row in sheet for cell in row)
    for row in sheet[1:-3]:
        row[-1] = "sincere"
    filled = io.StringIO()
    csv.writer(filled).writerows(sheet)
    study = read([FIRST, File("batch.csv", filled.getvalue().encode())]).study()
    assert study.n_judgments == analysis.study.n_judgments + 17
    assert study.annotators == analysis.study.annotators
    assert {item: study.texts[item] for item in NEW} == NEW


def test_an_items_only_sheet_has_a_blank_for_the_annotator(analysis):
    sheet = batch_file(next_batch(analysis, judgments=5, items_only=True)).decode()
    assert [row["annotator"] for row in csv.DictReader(io.StringIO(sheet))] == [""] * 5


def test_answers_to_label_studio_tasks_join_the_study_by_item(analysis):
    batch = next_batch(analysis, judgments=20, unlabelled=NEW)
    tasks = json.loads(batch_file(batch, "label-studio"))
    assert [task["data"]["item"] for task in tasks] == list(dict.fromkeys(batch.rows["item"]))
    assert sum(task["data"]["judgments_wanted"] for task in tasks) == 20
    answer = {
        "from_name": "tone",
        "to_name": "text",
        "type": "choices",
        "value": {"choices": ["sincere"]},
    }
    export = [
        {"id": n, "annotations": [{"id": n, "completed_by": 41, "result": [answer]}], **task}
        for n, task in enumerate(tasks, start=900)
    ]
    study = read([FIRST, File("export.json", json.dumps(export).encode())]).study()
    assert set(study.items) == {*analysis.study.items, *NEW}
    assert study.n_judgments == analysis.study.n_judgments + len(tasks)


def test_an_unknown_format_is_refused(analysis):
    with pytest.raises(InputError, match="label-studio"):
        batch_file(next_batch(analysis, judgments=1), "pdf")


def test_a_sheet_goes_back_to_its_own_question():
    rows = [
        f"{i // 2},coder {i % 3},{'yes' if i % 2 else 'no'},{'yes' if i % 5 else 'no'}"
        for i in range(30)
    ]
    first = File("first.csv", "\n".join(["item,annotator,rude,funny", *rows]).encode())
    sheet = batch_file(next_batch(first, judgments=8, question="funny"))
    filled = File("batch.csv", sheet.replace(b",\r\n", b",yes\r\n"))
    sizes = {study.question: study.n_judgments for study in read([first, filled]).studies}
    assert sizes == {"rude": 30, "funny": 38}


def test_a_label_studio_batch_keeps_the_projects_own_keys():
    def task(number, data, people):
        def done(who):
            value = {"choices": ["yes" if (number + (number % 5 == who)) % 2 else "no"]}
            result = {"from_name": "ok", "to_name": "image", "type": "choices", "value": value}
            return {"id": 10 * number + who, "completed_by": who, "result": [result]}

        return {"id": number, "data": data, "annotations": list(map(done, people))}

    shown = {n: {"image": f"/data/{n}.png", "review": f"Review number {n}"} for n in range(1, 41)}
    first = [task(n, data, (1, 2, 3)) for n, data in shown.items()]
    batch = next_batch(File("first.json", json.dumps(first).encode()), judgments=6, available=["4"])
    tasks = json.loads(batch_file(batch, "label-studio"))
    assert tasks
    assert all(shown[int(own["data"]["item"])].items() <= own["data"].items() for own in tasks)
    added = [task(100 + n, own["data"], (4,)) for n, own in enumerate(tasks)]
    study = read(File("export.json", json.dumps(first + added).encode())).study()
    assert (study.n_items, study.n_judgments) == (40, 120 + len(tasks))


def test_annotators_are_not_shown_the_class_that_was_asked_for():
    rows = [f"c{n},Is {n} so?,g{n},acceptable,1,m,model-generated" for n in range(6)]
    text = "\n".join(["item,question,group,class,round,model,origin", *rows])
    batch = next_batch(unlabelled=File("c.csv", text.encode()), available=["a", "b"], judgments=6)
    tasks = batch_file(batch, "label-studio")
    assert (b"model-generated" in tasks, b"acceptable" in tasks) == (True, False)


def test_only_a_field_of_lists_goes_to_label_studio_as_lists(tmp_path):
    new = tmp_path / "new.csv"
    new.write_text('item,text,tags\na,[1],"[""x""]"\nb,Plain words.,"[""y"", ""z""]"\n')
    batch = next_batch(judgments=4, items_only=True, unlabelled=new)
    tasks = {
        own["data"]["item"]: own["data"] for own in json.loads(batch_file(batch, "label-studio"))
    }
    assert (tasks["a"]["text"], tasks["a"]["tags"]) == ("[1]", ["x"])
