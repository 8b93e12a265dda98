import csv
import json

import pytest

import howsure
from howsure.example_annotators import judges_csv
from howsure.exports.agreement import markdown
from howsure.readers import File
from howsure.readers.guess.annotators import is_model
from tools.environment import ROOT

JUDGES = File("judges.csv", judges_csv())
MODELS = ["llm-large", "llm-mini", "llm-small"]


def only(*, machines):
    header, *rows = judges_csv().splitlines()
    return File("t.csv", b"\n".join([header, *(r for r in rows if (b"llm-" in r) == machines)]))


@pytest.mark.parametrize(
    "name",
    ["gpt-4o", "GPT4", "ChatGPT", "gemini_flash", "llama-31", "mistral-v03", "claude-3.5",
     "claude-3-opus-20240229", "o1-mini", "Qwen2.5-72B-Instruct", "llm_judge", "roberta-base",
     "gpt-4-0613", "gemma-2-9b-it", "model_2", "deepseek-r1", "gpt4_pair"],
)  # fmt: skip
def test_a_models_name(name):
    assert is_model(name)


@pytest.mark.parametrize(
    "name",
    ["Claude", "gemma", "Bert", "Roberta", "Claude 2", "claude_b", "Gemma Mistral", "llama_lover",
     "llama1987", "gpt@example.org", "AI", "Yi", "O1", "Kimi R", "Max", "judge_1",
     "annotator 3", "7"],
)  # fmt: skip
def test_a_name_that_could_be_a_persons(name):
    assert not is_model(name)


@pytest.mark.parametrize("twins", [("human_label", "ai_label"), ("Human", "Model")])
def test_a_name_that_is_a_humans_but_for_one_word_is_a_machines(twins):
    rows = [(i, who, "ab"[i % 3 > len(who) % 2]) for i in range(30) for who in twins]
    assert list(howsure.read(rows).receipt.machines) == [twins[1]]


def test_machines_change_none_of_the_peoples_figures():
    both, alone = howsure.analyze(JUDGES), howsure.analyze(only(machines=False))
    assert both.summary.alpha == alone.summary.alpha
    assert both.annotators == alone.annotators
    assert both.items["p"][:200] == alone.items["p"]
    assert list(both.summary.receipt.machines) == MODELS
    assert "from 4 annotators" in howsure.methods(both)


def test_a_machines_odd_answers_leave_the_peoples_scale_alone():
    rows = [
        (i, who, "123"[(i + (who == "bob" and i % 7 == 0)) % 3])
        for i in range(60)
        for who in ("ann", "bob")
    ]
    noisy = [*rows, *((i, "gpt-4o", ["2.5", "I cannot say", "N/A"][i % 3]) for i in range(60))]
    plain, study = (howsure.read(own).study() for own in (rows, noisy))
    assert (study.labels, study.level) == (plain.labels, plain.level)
    assert study.judges.labels == ("2.5", "I cannot say")


@pytest.mark.parametrize(
    ("options", "team", "apart"),
    [
        ({"machines": "none"}, "7 annotators", 0),
        ({"pool_machines": "yes"}, "4 annotators and 3 models", 0),
        ({"people": ["llm-mini"]}, "5 annotators", 2),
        ({"machines": ["RATER-1"]}, "3 annotators", 4),
    ],
)
def test_the_user_has_the_last_word(options, team, apart):
    analysis = howsure.analyze(JUDGES, **options)
    assert f"from {team} on" in howsure.methods(analysis)
    assert (analysis.study.judges.n_annotators if analysis.study.judges else 0) == apart


def test_a_name_that_is_not_there_is_refused():
    with pytest.raises(howsure.InputError, match='no annotator "gpt5"'):
        howsure.read(JUDGES, machines=["gpt5"])


def test_the_table_for_a_paper_does_not_pass_models_off_as_people():
    table = markdown(howsure.agreement(only(machines=True)))
    assert "| Models |" in table and "Agreement between models" in table
    assert "Agreement between annotators:" in markdown(howsure.agreement(only(machines=False)))


def test_only_people_are_spoken_of_as_staff():
    assert not howsure.analyze(only(machines=True)).leads.personnel
    assert "hiring" in howsure.analyze(only(machines=False)).leads.personnel


def test_machines_alone_are_called_model_labelled():
    analysis = howsure.analyze(only(machines=True))
    assert analysis.annotators["kind"] == ["machine"] * 3
    assert "from 3 models" in howsure.methods(analysis)
    assert all(
        "model-labelled" in own for own in (howsure.methods(analysis), analysis.overview.caveats[0])
    )


def test_written_votes_and_a_saved_study_remember_who_is_a_machine(tmp_path):
    told = howsure.analyze(JUDGES, machines=["rater-1"])
    howsure.write(told, tmp_path / "out")
    howsure.save(JUDGES, tmp_path / "s.howsure", machines=["rater-1"])
    for again in tmp_path / "out/votes.csv", tmp_path / "s.howsure":
        study = howsure.read(again).study()
        assert (study.annotators, study.judges.n_judgments) == (told.study.annotators, 3800)
    with (tmp_path / "out/annotators.csv").open(encoding="utf-8") as file:
        assert [row["kind"] for row in csv.DictReader(file)] == ["person"] * 3 + ["machine"] * 4


def test_a_tools_predictions_become_a_judge():
    study = howsure.read(ROOT / "tests/samples/label_studio.json", question="sentiment").study()
    assert (study.judges.annotators, study.judges.items) == (("model baseline-1",), ("103", "113"))


def test_potatos_machine_raters_become_judges():
    records = [
        {"instance_id": f"i{i}", "user_id": who, "labels": {"tone": {"ab"[i % 2]: "on"}}}
        | ({"annotator_origin": {"kind": "llm"}} if who == "helper" else {})
        for i in range(20)
        for who in ("ann", "bob", "helper")
    ]
    dataset = howsure.read(File("annotations.jsonl", "\n".join(map(json.dumps, records)).encode()))
    assert dataset.study().annotators == ("ann", "bob")
    assert dataset.receipt.machines == {"helper": "by the tool"}


def test_a_judge_is_said_to_speak_only_for_the_items_that_it_answered():
    rows = [(i, who, "xyz"[i % 3]) for i in range(100) for who in ("ann", "bob", "cyd")]
    judging = howsure.judge([*rows, *((i, "gpt-4o", "xyz"[i % 3]) for i in range(40))])
    for words in judging.headline, judging.methods:
        assert "on the 40 of 100 items that it answered" in words


def test_a_name_with_llm_among_other_words_is_asked_about():
    rows = "".join(f"{n},{who},{'ab'[n % 2]}\n" for n in range(9) for who in ("ana", "llm_revised"))
    with pytest.raises(howsure.AmbiguousReading, match='"llm_revised" may be a model'):
        howsure.read(File("t.csv", f"item,annotator,label\n{rows}".encode()))


@pytest.mark.parametrize("name", ["Sonnet", "BERT", "o1", "Machine", "Copilot", "ResNet50"])
def test_a_name_that_is_hardly_a_persons_is_asked_about(name):
    rows = [(i, who, "ab"[i % 3 > len(who) % 2]) for i in range(30) for who in ("Ana", "Ben", name)]
    with pytest.raises(howsure.AmbiguousReading, match="may be a model"):
        howsure.read(rows)
