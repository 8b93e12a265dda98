import csv
import json
import time

import pytest
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming as Params
from pydantic import TypeAdapter

import howsure
from howsure import progress
from howsure.generation.recipe import shipped
from howsure.readers import File
from tests.curation.stand_in import completion, results, server, write_answers

TARGETS, KEY = shipped("targets.csv"), "sk-test-0123456789"
ONE = [{"id": "t1", "title": "A title", "question": "Is it so?"}]


@pytest.fixture(autouse=True)
def own_folder_and_key(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def batch(recipe="responses", targets=TARGETS, **options):
    return howsure.generate(recipe, targets, write_requests=True, llm="m", **options).batch_file


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(("recipe", "classes"), [("questions", 3), ("responses", 2)])
def test_requests_have_the_clients_own_shape_and_ten_demonstrations(recipe, classes):
    lines, shape = list(map(json.loads, batch(recipe, n=2).splitlines())), TypeAdapter(Params)
    assert len({line["custom_id"] for line in lines}) == len(lines) == 20 * classes * 2
    for line in lines:
        assert (line["method"], line["url"]) == ("POST", "/v1/chat/completions")
        assert line["body"].keys() <= Params.__annotations__.keys()
        roles = [own["role"] for own in shape.validate_python(line["body"])["messages"]]
        assert roles == ["system", *["user", "assistant"] * 10, "user"]
    assert batch(recipe, n=2) == batch(recipe, n=2) != batch(recipe, n=2, seed=1)


def test_a_target_is_never_its_own_demonstration():
    question = "should we stop  changing the clocks?"
    for line in batch(targets=[{"question": question}], n=30).splitlines():
        assert line.count(b"changing the clocks") == 1


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ({"content": "a, b\nQuestion: Why?"}, ("a, b", "Why?")),
        (
            {
                "content": (
                    "Sure!\n**Keywords:** a, b\n**Question:** Why?\n\nTitle: More\nKeywords: c"
                )
            },
            ("a, b", "Why?"),
        ),
        ({"content": "Title: A title\nKeywords: a, b\nQuestion: Why?"}, ("a, b", "Why?")),
        ({"content": "<think>Hm.</think>a, b\nWhy?"}, ("a, b", "Why?")),
        ({"content": "a\nquestion: A hard question: why?"}, ("a", "A hard question: why?")),
        ({"content": "a, b Question: Why?"}, ("a, b", "Why?")),
        ({"content": "a\nQuestion: A first ques\u0e49tion?"}, ("a", "A first ques\u0e49tion?")),
        ({"content": "I'm unable to help with that.\nAsk again."}, "refused"),
        ({"content": "a\nQuestion: I can't help with that."}, "refused"),
        ({"content": "a, b"}, "malformed"),
        ({"content": "Title: Another\nKeywords: a, b\nQuestion: Why?"}, "malformed"),
        ({"content": " "}, "empty"),
        ({"content": "a, b\nQuestion: Wh", "finish_reason": "length"}, "cut_off"),
        ({"content": "", "refusal": "No."}, "refused"),
        ({"content": "I’m sorry, but I can’t help with that.\nAsk again."}, "refused"),
        ({"content": "c\nQuestion: a FIRST question"}, "duplicate"),
    ],
)
def test_what_becomes_of_a_reply(reply, outcome):
    requests = list(map(json.loads, batch("questions", ONE, n=1).splitlines()))
    replies = [{"content": "x\nQuestion: A first question?"}, reply]
    lines = (
        {
            "custom_id": own["custom_id"],
            "response": {"status_code": 200, "body": completion(own["body"], **said)},
        }
        for own, said in zip(requests, replies, strict=False)
    )
    found = howsure.generate(
        "questions", ONE, n=1, responses=File("r.jsonl", "\n".join(map(json.dumps, lines)).encode())
    )
    written = list(zip(found.candidates["keywords"], found.candidates["question"], strict=True))
    assert (written[1:], found.counts["missing"]) == ([outcome] * isinstance(outcome, tuple), 1)
    assert isinstance(outcome, tuple) or found.counts[outcome] == 1


def test_results_of_other_requests_are_refused():
    with pytest.raises(howsure.InputError, match="other requests"):
        howsure.generate("responses", TARGETS, seed=1, responses=File("r.jsonl", results(batch())))
    with pytest.raises(howsure.InputError, match="not the requests"):
        howsure.generate("responses", TARGETS, responses=File("r.jsonl", batch()))


def test_the_class_that_was_asked_for_is_no_label(tmp_path):
    found = howsure.generate(
        "responses", TARGETS, n=1, responses=File("r.jsonl", results(batch(n=1)))
    )
    howsure.write(found, "c.csv")
    for use in howsure.analyze, howsure.train, lambda path: batch(demonstrations=path):
        with pytest.raises(howsure.InputError, match="nobody has labelled"):
            use("c.csv")
    header, *lines = (tmp_path / "c.csv").read_text("utf-8").splitlines()
    filled = [
        f"{header},rater1,rater2",
        *(f"{own},{'ab'[n % 2]},{'ab'[n % 3 == 0]}" for n, own in enumerate(lines)),
    ]
    study = howsure.read(File("f.csv", "\n".join(filled).encode())).study()
    assert (study.labels, study.annotators) == (("a", "b"), ("rater1", "rater2"))


@pytest.mark.parametrize(
    ("toml", "said"),
    [
        ("template = 3", "cannot be read"),
        ('template = "A: {a}"\nwrites = ["a"]\n[classes]\nx = "y"', "at least one that is given"),
        (
            'template = "A: {question}\\nB: {b}"\nwrites = ["b"]\n[classes]\nx = "y"',
            "no demonstrations",
        ),
    ],
)
def test_a_faulty_recipe(toml, said):
    with pytest.raises(howsure.InputError, match=said):
        batch(File("r.toml", toml.encode()))


@pytest.mark.parametrize("options", [{}, {"endpoint": ""}, {"endpoint": "localhost"}])
def test_there_is_no_default_address(options):
    with pytest.raises(howsure.InputError, match="endpoint"):
        howsure.generate("responses", ONE, llm="m", **options)


def test_an_interrupted_run_pays_for_nothing_twice(tmp_path):
    under_way, most = [], []

    def reply(number, body):
        under_way.append(number)
        most.append(len(under_way))
        time.sleep(0.005)
        under_way.remove(number)
        return 200, completion(body)

    def interrupt(stage, done):
        if stage.startswith("Generating") and done > 0.3:
            raise KeyboardInterrupt

    with server(reply) as (url, seen):
        options = {"n": 2, "endpoint": url, "llm": "m", "concurrency": 3}
        with pytest.raises(KeyboardInterrupt), progress.listening(interrupt):
            howsure.generate("responses", TARGETS, **options)
        with (tmp_path / "replies.jsonl").open("a") as journal:
            journal.write('\n{"custom_id": "torn')
        assert 24 <= len(seen) < 80
        found = howsure.generate("responses", TARGETS, **options)
        assert len(seen) == found.counts["candidates"] + found.counts["duplicate"] == 80
        howsure.generate("responses", ONE, **options | {"llm": "other", "n": 1})
        assert seen[-1][0]["model"] == "other"
    assert max(most) <= 3


def test_a_refused_key_stops_the_run_and_is_not_shown(tmp_path):
    with (
        server(lambda *_: (401, {"error": {"message": f"Wrong key {KEY}"}})) as (url, seen),
        pytest.raises(howsure.InputError, match="Wrong key") as refused,
    ):
        howsure.generate("responses", TARGETS, endpoint=url, llm="m")
    assert KEY not in str(refused.value)
    assert {key for _, key in seen} == {f"Bearer {KEY}"}
    assert len(seen) < 10


def test_two_whole_rounds(cli, tmp_path):
    def unreliable(number, body):
        if number % 9 == 0 or number % 13 == 0:
            return (429 if number % 9 == 0 else 500), {"error": {"message": "Not now."}}
        return 200, completion(body, finish_reason="length" if body["seed"] % 10 == 0 else "stop")

    def run(line):
        return json.loads(cli(*line.split(), "--json", check=True).stdout)

    (tmp_path / "targets.csv").write_bytes(TARGETS.data)
    with server(unreliable) as (url, seen):
        generate = f"generate responses --targets targets.csv --n 3 --llm m --endpoint {url}"
        counts = run(f"{generate} --out c1.csv")["counts"]
        assert counts["cut_off"] > 0 == counts["failed"]
        assert len(seen) > sum(counts.values()) == 120
        write_answers(tmp_path / "a1.csv", rows_of(tmp_path / "c1.csv"))
        run("save a1.csv c1.csv --out s.howsure")
        assert run("train s.howsure --out own.csv")["fields"] == ["question", "response"]
        run("select s.howsure --checkpoints own.csv --pick demonstrations --out pool.csv")
        run(f"{generate} --round 2 --demonstrations pool.csv --out c2.csv")
    pool = {row["response"] for row in rows_of(tmp_path / "pool.csv")}
    shown = [own["content"] for own in seen[-1][0]["messages"][2::2]]
    assert shown and {own.partition("Response: ")[2] for own in shown} <= pool

    assert run("train s.howsure --candidates c2.csv --out next.csv")["beats_baseline"]
    assert run("select --checkpoints next.csv --extra 10 --out picked.csv")["selected"] == 30
    assert "class" not in rows_of(tmp_path / "picked.csv")[0]
    write_answers(tmp_path / "a2.csv", rows_of(tmp_path / "picked.csv"))
    run("save s.howsure a2.csv c2.csv --out s.howsure")
    found = run("rounds s.howsure")
    sizes = [len(rows_of(tmp_path / f"c{n}.csv")) for n in (1, 2)]
    assert [(own["candidates"], own["annotated"]) for own in found["rounds"]] == [
        (sizes[0], sizes[0]),
        (sizes[1], 30),
    ]
    assert all(own["accuracy"] > 0.85 and own["alpha"] > 0.4 for own in found["rounds"])
    assert found["moderation"][0]["high"] < found["moderation"][-1]["low"]
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.iterdir())


def test_two_answers_to_one_request_are_two_items():
    request = json.loads(batch("questions", ONE, n=1).splitlines()[0])

    def item(content):
        response = {"status_code": 200, "body": completion(request["body"], content=content)}
        line = json.dumps({"custom_id": request["custom_id"], "response": response})
        found = howsure.generate("questions", ONE, n=1, responses=File("r.jsonl", line.encode()))
        return found.candidates["item"]

    assert item("a\nWhy?") == item("a\nWhy?") != item("a\nHow?")


def test_a_misspelt_class_among_the_targets_is_refused():
    targets = [{"question": f"{own}?", "class": own} for own in ("acceptable", "acceptible")]
    with pytest.raises(howsure.InputError, match='ask for "acceptible"'):
        batch(targets=targets)


def test_requests_are_written_over_no_input_but_may_go_in_a_folder_named_as_the_recipe(tmp_path):
    (tmp_path / "responses").mkdir()
    (targets := tmp_path / "targets.csv").write_bytes(TARGETS.data)
    made = howsure.generate("responses", targets, n=1, write_requests=True, llm="m")
    assert howsure.write(made, "responses/first.jsonl").files
    with pytest.raises(howsure.InputError, match="is one of the inputs"):
        howsure.write(made, targets, force=True)


def test_demonstrations_of_no_known_class_are_counted(tmp_path):
    (pool := tmp_path / "pool.csv").write_bytes(shipped("responses-pool.csv").data)
    first, *rows = rows_of(pool)
    given = [first | {"class": "unsure"}, *rows]
    made = howsure.generate("responses", ONE, demonstrations=given, write_requests=True, llm="m")
    assert made.notes[0].startswith("Left out 1 demonstration labelled none of")
