"""Synthetic exports that differ from the samples in the ways that real projects do."""

import json

import pytest

from howsure.errors import InputError
from howsure.readers import File, read
from tests.readers.helpers import (
    PEOPLE,
    SAMPLES,
    as_json,
    by_question,
    checked_read,
    items_of,
    lines,
    one,
    skipped,
    synthetic,
    table,
    text_of,
    workbook,
)

TONE = synthetic()
FLUENT = synthetic(tuple("12345"), seed=1)
CLEAR = synthetic(tuple("12345"), seed=2)
ITEMS = items_of(TONE)


def by_text(source, **options):
    """Judgments keyed by the item's text, for tools that issue their own ids."""
    study = checked_read(source, **options).study()
    return {(study.texts[i], who): label for (i, who), label in one(source, **options).items()}


def texts(answers):
    return {(text_of(item), who): label for (item, who), label in answers.items()}


def choice(label, name="tone"):
    return {"from_name": name, "type": "choices", "value": {"choices": [label]}}


def task(number, item, annotations, key="annotations"):
    return {"id": number, "data": {"review": text_of(item), "ref": item}, key: annotations}


def test_label_studio_with_spans_comments_and_a_taxonomy():
    span = {"from_name": "ner", "value": {"start": 0, "end": 4, "labels": ["PER"]}}
    remark = {"from_name": "why", "value": {"text": ["because"]}}
    path = {"from_name": "kind", "value": {"taxonomy": [["a", "b"], ["c"]]}}

    def annotation(item, who):
        return {"completed_by": who, "result": [span, remark, path, choice(TONE[item, who])]}

    tasks = [
        task(n, i, [annotation(i, w) for w in PEOPLE], "completions") for n, i in enumerate(ITEMS)
    ]
    found = by_question(as_json(tasks), item_column="ref")
    assert found == {"tone": TONE, "kind": dict.fromkeys(TONE, "a > b + c")}
    singles = [as_json(each, f"{each['id']}.json") for each in tasks]
    assert by_text(singles, question="tone") == texts(TONE)


def own_install(who, items, hour):
    def annotation(n, item):
        made = f"2025-03-04T{hour}:00:{n:02}.000001Z"
        return {"completed_by": 1, "created_at": made, "result": [choice(TONE[item, who])]}

    return [task(n, item, [annotation(n, item)]) for n, item in enumerate(items)]


def test_label_studio_with_an_install_each():
    orders = {"ana": ITEMS, "ben": ITEMS[::-1], "cho": ITEMS[5:] + ITEMS[:5]}
    files = [as_json(own_install(w, orders[w], 10 + n), f"{w}.json") for n, w in enumerate(PEOPLE)]
    assert by_text(files) == texts(TONE)


def test_two_exports_of_one_install_are_one_person():
    files = [as_json(own_install("ana", ITEMS[:n], 10), f"project-{n}.json") for n in (10, 20)]
    assert checked_read(files).study().n_annotators == 1


def test_label_studio_tasks_from_a_batch_keep_their_ids():
    data = {"item": "s01", "text": "x", "assigned_to": "ana", "gain": 0.4, "judgments_wanted": 1}
    done = [{"completed_by": 5, "result": [choice("neutral", "label")]}]
    flat = {"id": 9, "annotator": 5, "annotation_id": 1, "lead_time": 2, "label": "neutral"} | data
    for export in ({"id": 9, "data": data, "annotations": done}, flat):
        dataset = checked_read([SAMPLES / "study.csv", as_json([export])])
        assert (dataset.study().n_items, dataset.study().n_judgments) == (12, 45)
        assert not dataset.study().groupings()


def test_label_studio_csv_with_data_that_looks_like_labels():
    header = ["annotation_id", "annotator", "category", "id", "lead_time", "text", "verdict"]
    rows = [
        [n, who, "ab"[item < "s09"], item, 1.5, text_of(item), json.dumps({"choices": [k, "odd"]})]
        for n, ((item, who), k) in enumerate(TONE.items())
    ]
    study = checked_read(table([header, *rows])).study()
    assert (study.question, study.groupings()) == ("verdict", ["category"])
    assert all("odd" in choices for choices in study.choices)


def state(who, answers, clicks=()):
    stored = {i: [[{"schema": q, "name": n}, v] for q, n, v in own] for i, own in answers.items()}
    log = {item: {"annotation_changes": list(clicks)} for item in answers}
    value = {"user_id": who, "instance_id_to_label_to_value": stored}
    return as_json(value | {"instance_id_to_behavioral_data": log}, "user_state.json")


def test_potato_sliders_and_checkboxes():
    def answers(who):
        return {
            item: [
                ("fluent", "slider", FLUENT[item, who]),
                ("tags", "a", "on"),
                ("tags", "b", True),
            ]
            for item in ITEMS
        }

    clicks = [{"schema_name": "tags", "label_name": n, "action": "select"} for n in "ab"]
    found = by_question([*(state(who, answers(who), clicks) for who in PEOPLE), state("dev", {})])
    assert found == {"fluent": FLUENT, "tags": dict.fromkeys(TONE, "a + b")}


def test_potatos_combined_file_without_names():
    records = [{"id": i, "label_annotations": {"tone": {k: "1"}}} for (i, _), k in TONE.items()]
    with pytest.raises(InputError, match="Give the output folder"):
        read(lines(records, "annotated_instances.jsonl"))
    folders = [
        lines(records[n::3], f"out/{w}/annotated_instances.jsonl") for n, w in enumerate(PEOPLE)
    ]
    assert one([lines(records, "out/annotated_instances.jsonl"), *folders]) == TONE


def test_prodigy_without_named_users():
    def record(item, who):
        session = f"notes-2025-03-04_10-0{len(item) % 2}-11"
        return {"_input_hash": item, "answer": "accept", "_session_id": session, "text": "x"} | {
            "options": [{"id": k, "text": k} for k in sorted(set(TONE.values()))],
            "accept": [TONE[item, who]],
        }

    assert one([lines([record(i, w) for i in ITEMS], f"{w}.jsonl") for w in PEOPLE]) == TONE


def test_prodigy_options_that_change_with_the_item():
    pick = synthetic(("A", "B"))
    records = [
        {"_input_hash": i, "answer": "accept", "_annotator_id": who, "accept": [k]}
        | {"options": [{"id": side, "text": f"{side} of {i}"} for side in "AB"]}
        for (i, who), k in pick.items()
    ]
    assert one(lines(records)) == pick


def test_doccano_with_several_labels_spans_or_shared_annotations():
    def file(who, label):
        rows = [[n, text_of(i), label, ""] for n, i in enumerate(ITEMS)]
        return table([["id", "text", "label", "Comments"], *rows], f"{who}.csv")

    assert set(one([file("ana", "x#y"), file("ben", "y#x")]).values()) == {"x + y"}
    with pytest.raises(InputError, match="spans or boxes"):
        read([file(who, '[[0, 4, "PER"]]') for who in PEOPLE])
    with pytest.raises(InputError, match="shared annotations"):
        read(file("all", "x"))


def test_mturk_reposted_and_saved_as_a_workbook():
    header = ["HITId", "WorkerId", "AssignmentStatus", "Input.text", "Answer.tone"]
    header += ["Answer.comments", "Answer.clicks"]
    rows = [
        [f"H{n}", who, "Submitted", text_of(item), label, "thanks", f"{n},{n * 7},left"]
        for n, ((item, who), label) in enumerate(TONE.items())
    ]
    files = [workbook({"Batch": [header, *rows[:31]]}), table([header, *rows[31:]])]
    assert by_text(files) == texts(TONE)


def test_mturk_with_a_pair_of_texts_is_one_item():
    header = ["HITId", "WorkerId", "Input.text1", "Input.text2", "Answer.same"]
    rows = [["H", who, f"a {item[1]}", f"b {item[2]}", k] for (item, who), k in TONE.items()]
    assert checked_read(table([header, *rows])).study().n_items == 20


def test_toloka_without_worker_ids():
    header = ["INPUT:left", "INPUT:right", "OUTPUT:best", "HINT:text"]
    rows = [[item[1], item[2], label, ""] for (item, _), label in TONE.items()]
    dataset = checked_read(table([header, *rows, ["9", "9", "neutral", "Look!"]], separator="\t"))
    assert (dataset.study().anonymous, dataset.study().n_items) == (True, 20)
    assert skipped(dataset) == {"a training task": 1}


def test_zooniverse_surveys_and_drawings():
    def tasks(label):
        survey = {"task": "T1", "value": [{"choice": label, "answers": {"HOWMANY": "1"}}]}
        return json.dumps([{"task": "T0", "value": [survey]}, {"task": "T2", "value": [{"x": 1}]}])

    header = ["classification_id", "user_name", "workflow_id", "annotations", "subject_ids"]
    rows = [[1, who, 7, tasks(label), item] for (item, who), label in TONE.items()]
    assert by_question(table([header, *rows])) == {"workflow 7, task T1": TONE}


def values(answers):
    return sorted(answers.values())


def test_qualtrics_with_two_questions_per_item():
    asked = [(i, q, a) for i in ITEMS for q, a in (("How fluent?", FLUENT), ("How clear?", CLEAR))]
    names = ["ResponseId", "age", *(f"Q{n}" for n in range(len(asked)))]
    wording = ["Antwort-ID", "Your age", *(f"Read this.\n{text_of(i)}\n{q}" for i, q, _ in asked)]
    ids = ["_recordId", "QID900", *(f"QID{n}" for n in range(len(asked)))]
    rows = [[who, 3, *(a[i, who] for i, _, a in asked)] for who in PEOPLE]
    file = table(
        [names, wording, [json.dumps({"ImportId": i}) for i in ids], *rows], "x.tsv", "\t", "utf-16"
    )
    assert by_text(file, question="fluent") == texts(FLUENT)
    assert by_text(file, question="clear") == texts(CLEAR)


def test_legacy_qualtrics():
    meta = [
        "ResponseID",
        "ResponseSet",
        "Name",
        "Ref",
        "Email",
        "IP",
        "Status",
        "Start",
        "End",
        "Done",
    ]
    names = [*(f"V{n}" for n in range(1, 11)), *ITEMS]
    rows = [
        [w, "Default", "", "", "", "", 0, "", "", 1, *(TONE[i, w] for i in ITEMS)] for w in PEOPLE
    ]
    assert one(table([names, [*meta, *map(text_of, ITEMS)], *rows])) == TONE


def test_a_form_in_another_language():
    header = ["Zeitstempel", "Dein Name", "Alter", *map(text_of, ITEMS), "Anmerkungen?"]
    rows = [["04.03.2025 10:12:08", w, 30, *(TONE[i, w] for i in ITEMS), ""] for w in PEOPLE]
    assert one(table([header, *rows])) == texts(TONE)


def test_a_form_that_repeats_two_questions():
    header = ["Timestamp", *["How fluent is it?", "How clear is it?"] * 20]
    rows = [
        ["2025/03/04 10:12:08 AM CET", *(a[i, w] for i in ITEMS for a in (FLUENT, CLEAR))]
        for w in PEOPLE
    ]
    fluent, clear = by_question(table([header, *rows])).values()
    assert (list(fluent.values()), list(clear.values())) == ([*FLUENT.values()], [*CLEAR.values()])


def test_a_form_filled_in_once_per_item():
    header = ["Timestamp", "Coder", "Article ID", "What is the tone?", "How clear is it?"]
    rows = [["3/4/2025 10:12:08", who, i, TONE[i, who], CLEAR[i, who]] for i, who in TONE]
    assert by_question(table([header, *rows])) == {header[3]: TONE, header[4]: CLEAR}


@pytest.mark.parametrize(
    "shape",
    [
        lambda own: {"ratings": [{"rater": w, "tone": k, "time": 3} for w, k in own.items()]},
        lambda own: {"annotations": [{"worker_id": w, "label": k} for w, k in own.items()]},
        lambda own: {"labels": own, "majority_label": "neutral"},
        lambda own: {"annotations": {who: {"tone": label} for who, label in own.items()}},
        lambda own: {"annotators": list(own), "labels": list(own.values()), "label": "neutral"},
        lambda own: {"worker_ids": list(own), "votes": list(own.values())},
    ],
)
def test_a_record_per_item(shape):
    records = [
        {"id": i, "text": text_of(i)} | shape({w: TONE[i, w] for w in PEOPLE}) for i in ITEMS
    ]
    assert one(lines(records)) == TONE
    assert one(table([list(records[0]), *(record.values() for record in records)])) == TONE


def test_lists_that_cannot_be_paired():
    with pytest.raises(InputError, match="2 annotators and 3 annotations"):
        read(lines([{"annotators": "a,b", "annotations": "1,1,0"}] * 2))


def test_splits_that_reuse_keys_are_different_items():
    data = json.loads((SAMPLES / "lewidi_2023.json").read_bytes())
    other = {key: record | {"text": f"Other text {key}"} for key, record in data.items()}
    assert (
        checked_read([as_json(data, "train.json"), as_json(other, "dev.json")]).study().n_items
        == 24
    )


def test_one_persons_several_choices_are_not_votes():
    files = [
        lines([{"id": i, "labels": [TONE[i, w], "odd"]} for i in ITEMS], f"{w}.jsonl")
        for w in PEOPLE
    ]
    assert one(files) == {key: " + ".join(sorted([label, "odd"])) for key, label in TONE.items()}


def test_a_tools_columns_can_be_reassigned():
    found = one(SAMPLES / "mturk.csv", item_column="HITId", annotator_column="AssignmentId")
    assert (len({item for item, _ in found}), len({who for _, who in found})) == (12, 44)
    assert read(SAMPLES / "label_studio.csv", label_column="clarity").study().question == "clarity"


def test_an_export_with_a_broken_record():
    tasks = json.loads((SAMPLES / "label_studio.json").read_bytes())
    tasks[3]["annotations"] = [7]
    with pytest.raises(InputError, match="another shape"):
        read(File("x.json", json.dumps(tasks).encode()))


def test_prodigy_with_an_option_reworded_along_the_way():
    data = (SAMPLES / "prodigy_choice.jsonl").read_bytes().replace(b'"neutral"', b'"mixed"', 1)
    assert one(File("x.jsonl", data)) == one(SAMPLES / "prodigy_choice.jsonl")


def test_potato_boxes_that_were_unticked_are_checkboxes():
    answers = {item: [("tags", "a", "on"), ("tags", "b", "on")] for item in ITEMS}
    actions = [("a", "select"), ("a", "deselect"), ("a", "select"), ("b", "select")]
    clicks = [{"schema_name": "tags", "label_name": n, "action": action} for n, action in actions]
    assert one([state(who, answers, clicks) for who in PEOPLE]) == dict.fromkeys(TONE, "a + b")


def test_prodigy_spans_beside_binary_answers():
    records = [
        {"_input_hash": item, "_annotator_id": who, "answer": "accept", "_view_id": view}
        for item, who in TONE
        for view in ("classification", "ner_manual")
    ]
    assert skipped(checked_read(lines(records))) == {"a span, a box or a drawing": 60}


def test_mturk_with_a_single_checkbox():
    ticks = synthetic(("true", "false"))
    rows = [(*key, tick) for key, tick in ticks.items()]
    assert one(table([("Input.id", "WorkerId", "Answer.toxic.on"), *rows])) == ticks
