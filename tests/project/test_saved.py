"""The saved study."""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import howsure
from howsure import InputError
from howsure.data.results import plain
from howsure.project.intake import with_files
from howsure.project.model import Project
from howsure.readers import File
from howsure.readers.guess import tables
from tests.project.helpers import HEADER, RELEASED, ROWS, filled, read_csv, weeks, write_csv
from tests.readers import helpers as files
from tests.readers.wild import EXPECTED, WILD, is_right


def test_it_gives_what_its_files_and_options_gave(cli, tmp_path):
    week1, _ = weeks(tmp_path)
    gold = write_csv(tmp_path / "known.csv", [("item", "label"), ("post-001", "sincere")])
    options = ["--gold", gold, "--exclude", "annotator-01", "--model", "mace", "--threshold", 0.8]
    cli("save", week1, *options, "--out", tmp_path / "s.howsure", check=True)
    cli("analyze", week1, *options, "--out", tmp_path / "direct", check=True)
    week1.unlink()
    cli("analyze", tmp_path / "s.howsure", "--out", tmp_path / "saved", check=True)
    for name in "labels.csv", "annotators.csv", "votes.csv", "methods.txt":
        assert (tmp_path / "saved" / name).read_bytes() == (tmp_path / "direct" / name).read_bytes()
    for command in "agreement", "audit", "next --judgments 5", "plan --items 300 --sims 100":
        cli(*command.split(), tmp_path / "s.howsure", check=True)
    assert howsure.analyze(tmp_path / "s.howsure", threshold=0.9).summary.rules[0] == 0.9


@pytest.mark.parametrize("name", [name for name in EXPECTED if "spans" not in name])
def test_its_reading_is_not_guessed_again(name, tmp_path, monkeypatch):
    try:
        options = howsure.read(WILD / name).options
    except howsure.AmbiguousReading as question:
        offers = (own.keywords for own in question.readings)
        options = next(
            o for o in offers if is_right(howsure.read(WILD / name, **o), EXPECTED[name])
        )
    howsure.save(WILD / name, tmp_path / "s.howsure", **options)
    monkeypatch.delattr(tables.Attempt, "__init__")
    assert is_right(howsure.read(tmp_path / "s.howsure"), EXPECTED[name])


def test_it_takes_next_weeks_files_in_place(tmp_path):
    week1, week2 = weeks(tmp_path)
    study = tmp_path / "s.howsure"
    howsure.save(week1, study, decisions={"post-001": "sarcastic"})
    for _ in range(2):
        howsure.save([study, week2], study)
    both, saved = howsure.analyze([week1, week2]), howsure.analyze(study)
    assert saved.summary.alpha == both.summary.alpha
    assert (saved.summary.items, saved.summary.status["decided"]) == (180, 1)
    with pytest.raises(InputError, match="would lose"):
        howsure.save(week1, study)


def test_new_files_of_any_kind_join_a_pinned_reading(tmp_path):
    tone, study = files.synthetic(people=(*files.PEOPLE, "eve", "tom")), tmp_path / "s.howsure"
    own = [
        files.table(files.own_rows(tone, who), f"coding_{who}.csv")
        for who in ("ana", "ben", "cho", "eve")
    ]
    howsure.save(own[:3], study)
    toms = {key: label for key, label in tone.items() if key[1] == "tom"}
    assert files.one([study, own[3], files.table(files.long_rows(toms), "crowd.csv")]) == tone


def test_a_data_frame_can_be_saved(tmp_path):
    frame = pd.read_csv(RELEASED / "votes.csv")
    howsure.save(frame, tmp_path / "s.howsure", gold={"post-001": "sincere"})
    study = howsure.read(tmp_path / "s.howsure").study()
    assert (study.n_judgments, study.gold) == (1_035, {"post-001": "sincere"})


def test_two_files_of_one_name_stay_two(tmp_path):
    tone = files.synthetic()
    for who in files.PEOPLE:
        (tmp_path / who).mkdir()
        write_csv(tmp_path / who / "labels.csv", files.own_rows(tone, who))
    howsure.save(sorted(tmp_path.glob("*/labels.csv")), tmp_path / "s.howsure")
    assert files.one(tmp_path / "s.howsure") == tone


def test_a_damaged_or_newer_file_says_so(tmp_path):
    howsure.save(RELEASED / "votes.csv", tmp_path / "s.howsure")
    data = (tmp_path / "s.howsure").read_bytes()

    def edited(change):
        packed = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w") as new:
            index = json.loads(old.read("howsure.json"))
            new.writestr("howsure.json", json.dumps(index | change))
        return packed.getvalue()

    assert howsure.read(File("renamed.zip", data)).study().n_judgments == 1_035
    flipped = data[:-400] + bytes([data[-400] ^ 255]) + data[-399:]
    for damaged in data[:-30], b"", flipped, edited({}), edited({"project": {"files": 3}}):
        with pytest.raises(InputError, match="is damaged"):
            howsure.read(File("s.howsure", damaged))
    with pytest.raises(InputError, match=r"newer howsure, 9\.0"):
        howsure.read(File("s.howsure", edited({"format": 2, "version": "9.0"})))


def test_a_setting_that_no_longer_applies_lapses(tmp_path):
    from dataclasses import replace

    from howsure.project.intake import new_project

    project = new_project(RELEASED / "votes.csv", {})
    stale = {
        "exclude": ["gone"],
        "merge": {"typo": "neutral"},
        "only_for": {"old.csv": {"layout": "wide"}},
    }
    dataset = howsure.read(replace(project, reading=stale))
    assert dataset.study().n_judgments == 1_035
    assert files.said(dataset).count("no longer applies") == 3
    with pytest.raises(InputError, match='no annotator "nobody"'):
        howsure.read(project, exclude=["nobody"])


def test_format_1_opens_whole():
    analysis = howsure.analyze(RELEASED / "format-1.howsure")
    summary = analysis.summary
    assert (summary.judgments, summary.threshold, summary.seed) == (1_065, 0.9, 7)
    assert (summary.audit.checked, summary.audit.blank) == (30, 10)
    assert summary.status["decided"] == 2
    assert analysis.study.decisions["post-002"].note == "Read twice."
    assert analysis.study.gold["post-180"] == "neutral"
    direct = howsure.analyze([RELEASED / "labels.csv", RELEASED / "batch.csv"])
    assert plain(summary.alpha) == plain(direct.summary.alpha)


def test_an_audit_is_drawn_once_and_grows_with_the_study(cli, tmp_path):
    week1, week2 = weeks(tmp_path)
    study, sheet = tmp_path / "s.howsure", tmp_path / "audit.csv"
    cli("audit", week1, "--size", 20, "--out", sheet, check=True)
    first = [row["item"] for row in read_csv(filled(sheet, "sincere", 10))]
    howsure.save(week1, study, gold=sheet)
    howsure.save([study, week2], study, seed=5)
    rows = howsure.audit(study).rows
    assert (rows["item"][:20], rows["label"]) == (first, ["sincere"] * 10 + [""] * 20)
    assert all(item > "post-120" for item in rows["item"][20:])
    assert "speaks for the earlier items only" in files.said(howsure.read(study))
    grown = howsure.analyze(study)
    assert "speaks for the earlier items only" in grown.summary.audit.reading
    assert "does not hold for them" in howsure.methods(grown)
    assert howsure.audit(study, seed=9).rows == rows
    assert howsure.audit(study, size=40).rows["item"][:30] == rows["item"]
    howsure.write(howsure.audit(study), sheet, force=True)
    for _ in range(2):  # corrected, under the same name
        howsure.save([study, filled(sheet, "neutral")], study)
    analysis = howsure.analyze(study)
    assert (analysis.summary.audit.checked, analysis.summary.audit.blank) == (30, 0)
    assert set(analysis.study.gold.values()) == {"neutral"}


def test_each_question_keeps_its_own_audits_blanks():
    asked = {"tone": files.synthetic(n_items=40), "topic": files.synthetic(("a", "b"), 40, seed=1)}
    rows = [(*key, label, asked["topic"][key]) for key, label in asked["tone"].items()]
    dataset = howsure.read(files.table([("item", "rater", *asked), *rows]))
    for (question, answers), blanks in zip(asked.items(), (4, 0), strict=True):
        items = files.items_of(answers)[:12]
        cells = [(i, "" if n < blanks else answers[i, "ana"]) for n, i in enumerate(items)]
        sheet = files.table([("item", question), *cells], "checked.csv")
        dataset = howsure.read(dataset, gold=sheet, gold_sample="random")
    audits = [howsure.analyze(dataset, question=own).summary.audit for own in asked]
    assert [(own.checked, own.blank) for own in audits] == [(8, 4), (12, 0)]


def test_known_answers_without_a_file_name_add_up(tmp_path):
    study, item, other, label = tmp_path / "s.howsure", "post-001", "post-002", "neutral"
    howsure.save(weeks(tmp_path), study, gold={item: label})
    for _ in range(2):
        howsure.save(study, study, gold={other: label})
    assert howsure.read(study).study().gold == {item: label, other: label}
    assert len(howsure.read(study).receipt.files) == 4


def test_leaving_out_one_more_brings_nobody_back(tmp_path):
    study, paths = tmp_path / "s.howsure", weeks(tmp_path)
    first, second, *rest = howsure.read(paths).study().annotators
    howsure.save(paths, study, exclude=[first])
    howsure.save(study, study, exclude=[second])
    assert howsure.read(study).study().annotators == tuple(rest)
    assert howsure.read(study, exclude=["none"]).study().n_annotators == len(rest) + 2


@pytest.mark.parametrize("is_saved", [True, False])
def test_a_sample_of_the_first_week_recalibrates_no_later_one(tmp_path, is_saved):
    study, source = tmp_path / "s.howsure", weeks(tmp_path)
    first, plain_p = howsure.analyze(source[0]), howsure.analyze(source).labels["p"]
    gold = dict(zip(first.labels["item"][::2], first.labels["label"][::2], strict=True))
    told = {"gold": gold, "gold_sample": "random"}
    assert not howsure.analyze(source[0], **told).summary.audit.behind
    if is_saved:
        howsure.save(source[0], study, **told)
        source, told = [study, source[1]], {}
    grown = howsure.analyze(source, **told)
    assert grown.summary.audit.behind == 30
    assert "earlier items only" in grown.summary.audit.reading
    assert grown.labels["p"][120:] == pytest.approx(plain_p[120:])


def test_an_analysis_lends_its_settings(tmp_path):
    first = howsure.analyze(weeks(tmp_path), model="mace", threshold=0.8)
    later = howsure.analyze(first, decisions={first.labels["item"][0]: first.labels["label"][0]})
    assert (later.summary.model, later.summary.threshold) == ("mace", 0.8)
    assert later.labels["status"][1:] == first.labels["status"][1:]


@pytest.mark.parametrize("run", [howsure.analyze, howsure.agreement])
def test_the_library_never_writes_over_what_it_read(tmp_path, run):
    names = howsure.write(run(weeks(tmp_path)), tmp_path / "first").files
    name = tmp_path / "second" / Path(next(own for own in names if own.endswith(".csv"))).name
    (tmp_path / "second").mkdir()
    before = write_csv(path := name, [HEADER, *ROWS]).read_bytes()
    with pytest.raises(InputError, match="is one of the inputs"):
        howsure.write(run(path), path.parent, force=True)
    assert path.read_bytes() == before


def test_no_result_of_one_table_is_written_over_what_it_was_made_from(tmp_path):
    labels = write_csv(tmp_path / "labels.csv", [HEADER, *ROWS])
    new = write_csv(tmp_path / "new.csv", [["item", "text"], ["n1", "one"], ["n2", "two"]])
    trained = howsure.train(labels, new)
    (checkpoints,) = howsure.write(trained, tmp_path / "checkpoints.csv").files
    made = [
        (howsure.audit(howsure.analyze(labels)), [labels]),
        (howsure.next_batch(labels, judgments=2, unlabelled=new), [labels, new]),
        (trained, [labels, new]),
        (howsure.select(checkpoints=trained), [labels, new]),
        (howsure.select(labels, checkpoints=checkpoints), [labels, checkpoints]),
    ]
    for result, inputs in made:
        for path in inputs:
            with pytest.raises(InputError, match="is one of the inputs"):
                howsure.write(result, path, force=True)


@pytest.mark.parametrize("command", ["next --judgments 5 --format csv", "audit"])
def test_neither_it_nor_a_file_beside_it_is_ever_written_over(cli, tmp_path, command):
    week1, week2 = weeks(tmp_path)
    howsure.save(week1, out=(saved := tmp_path / "saved.howsure"))
    saved = saved.rename(tmp_path / "saved.csv")
    for out in saved, week2:
        before = out.read_bytes()
        assert (
            "one of the inputs"
            in cli(*command.split(), saved, week2, "--out", out, "--force").stderr
        )
        assert out.read_bytes() == before


@pytest.mark.parametrize("name", ["sheet.csv", "week2.csv"])
def test_a_coder_who_joins_the_sheet_is_not_passed_over(tmp_path, name):
    team = "ana", "ben", "cho", "dan"
    answers, chosen = files.synthetic(n_items=40, people=team), list(team[:3])
    first = write_csv(tmp_path / "sheet.csv", files.wide_rows(answers, chosen)[:21])
    howsure.save(first, tmp_path / "s.howsure", label_column=chosen)
    header, *rows = files.wide_rows(answers, team)
    (tmp_path / "new").mkdir()
    later = write_csv(tmp_path / "new" / name, [header, *rows[20 * (name != first.name) :]])
    assert howsure.read([tmp_path / "s.howsure", later]).study().annotators == team


def test_an_earlier_merge_does_not_keep_the_mended_file_from_being_offered(tmp_path):
    answers = files.synthetic(n_items=40)
    hedged = answers | {key: f"{answers[key]}?" for key in list(answers)[::7]}
    first = write_csv(tmp_path / "sheet.csv", files.wide_rows(hedged))
    merges = {f"{label}?": label for label in files.WORDS}
    howsure.save(first, study := tmp_path / "s.howsure", merge=merges)
    write_csv(first, files.wide_rows(answers))
    replacing, *_ = files.offers([study, first], "a corrected version")
    assert replacing == {"only_for": {"sheet.csv": {"treat_as": "nothing"}}}
    assert files.one([study, first], **replacing) == answers


def test_a_new_coder_brings_back_no_column_that_was_left_out(tmp_path):
    team = "ana", "ben", "maria", "dan"
    answers = files.synthetic(n_items=40, people=team)
    first = write_csv(tmp_path / "week1.csv", files.wide_rows(answers, team[:3])[:21])
    howsure.save(first, tmp_path / "s.howsure", label_group={"mood": ["ana", "ben"]})
    header, *rows = files.wide_rows(answers, team)
    later = write_csv(tmp_path / "week2.csv", [header, *rows[20:]])
    study = howsure.read([tmp_path / "s.howsure", later]).study()
    assert (study.question, study.annotators) == ("mood", ("ana", "ben", "dan"))


def test_that_the_last_answer_counts_is_not_assumed_of_a_later_batch(tmp_path):
    passes = [files.long_rows(files.synthetic(n_items=40, seed=seed)) for seed in range(3)]
    first = write_csv(tmp_path / "batch1.csv", [*passes[0], *passes[1][1:31]])
    howsure.save(first, study := tmp_path / "s.howsure", repeats="last")
    assert files.offers([study, write_csv(tmp_path / "batch2.csv", passes[2])], "answers differ")
    new = [passes[2][0], *((f"new {item}", *rest) for item, *rest in passes[2][1:])]
    assert len(files.one([study, write_csv(tmp_path / "batch2.csv", new)])) == 240


def test_next_weeks_workbook_has_the_same_coders(tmp_path):
    answers = files.synthetic(n_items=40)

    def book(name, is_in):
        own = {key: label for key, label in answers.items() if is_in(key[0])}
        return files.workbook({who: files.own_rows(own, who) for who in files.PEOPLE}, name)

    howsure.save(book("week1.xlsx", "s20".__ge__), study := tmp_path / "s.howsure")
    assert files.one([study, book("week2.xlsx", "s20".__lt__)]) == answers


def test_a_new_questions_columns_are_no_new_coders(tmp_path):
    answers = files.synthetic(n_items=40, people=("a", "b", "c", "d"))
    _, *rows = files.wide_rows(answers, "abcd")
    header = ["item", "ana_fluency", "ben_fluency", "ana_style", "ben_style"]
    first = write_csv(tmp_path / "week1.csv", [row[:3] for row in (header, *rows[:20])])
    howsure.save(first, study := tmp_path / "s.howsure", label_group={"fluency": header[1:3]})
    later = write_csv(tmp_path / "week2.csv", [header, *rows[20:]])
    assert howsure.read([study, later], question="fluency").study().n_judgments == 80


def test_settled_repeats_are_not_asked_about_again(tmp_path):
    passes = [files.long_rows(files.synthetic(n_items=40, seed=seed)) for seed in range(2)]
    first = write_csv(tmp_path / "week1.csv", [*passes[0], *passes[1][1:31]])
    howsure.save(first, study := tmp_path / "s.howsure", repeats="last")
    more = files.long_rows(files.synthetic(n_items=40, people=["dan"]))
    assert len(files.one([study, write_csv(tmp_path / "week2.csv", more)])) == 160


def test_an_answer_about_repeats_settles_a_projects_question():
    answers = files.synthetic(n_items=40)
    patch = dict(list(files.synthetic(n_items=40, seed=1).items())[:45])
    tables = files.table(files.long_rows(answers)), files.table(files.long_rows(patch), "fix.csv")
    project = with_files(Project(), tables)
    last = next(own for own in files.offers(project) if own.get("repeats") == "last")
    assert files.one(replace(project, reading=last)) == answers | patch
