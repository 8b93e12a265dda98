"""Files that come again, and the order in which files count."""

import pytest

from howsure import AmbiguousReading
from tests.readers.helpers import (
    PEOPLE,
    WORDS,
    by_question,
    checked_read,
    items_of,
    lines,
    long_rows,
    offered,
    offers,
    one,
    own_rows,
    synthetic,
    table,
    text_of,
    wide_rows,
    workbook,
    zipped,
)

ANSWERS = synthetic(n_items=40)
FIRST = "s01", "ana"


def without(*keys):
    return {key: label for key, label in ANSWERS.items() if key not in keys}


def sheets(answers, people=PEOPLE, suffix=""):
    return [table(own_rows(answers, who), f"{who}{suffix}.csv") for who in people]


def book(answers, name):
    return workbook({who: own_rows(answers, who) for who in PEOPLE}, name)


@pytest.mark.parametrize(
    "write",
    [
        lambda new: [*sheets(ANSWERS), *sheets(new, ("ana", "ben"), " (2)")],
        lambda new: [table(wide_rows(ANSWERS), "w.csv"), table(wide_rows(new), "w (1).csv")],
        lambda new: [table(long_rows(new), "a/w (1).csv"), table(long_rows(ANSWERS), "a/w.csv")],
        lambda new: [book(ANSWERS, "coding.xlsx"), book(new, "coding (2).xlsx")],
    ],
)
def test_a_corrected_file_may_take_answers_out(write):
    corrected = without(FIRST, ("s02", "ben"))
    found = offered(write(corrected), "a corrected version")
    assert found == [{"label": own} for own in (corrected, ANSWERS, ANSWERS)]


def test_a_later_version_under_another_name_may_take_answers_out():
    corrected = without(*((f"s0{n}", "ana") for n in range(1, 6)))
    files = [*sheets(ANSWERS), *sheets(corrected, ["ana"], "_corrected")]
    assert one(files, **offers(files, "a later version")[0]) == corrected


def test_a_running_export_that_lost_one_answer_is_not_asked_about():
    files = [
        table(long_rows(ANSWERS), "monday.csv"),
        table(long_rows(without(FIRST)), "friday.csv"),
    ]
    assert one(files) == ANSWERS


def test_a_file_that_only_grew_or_goes_on_is_not_asked_about():
    header, *rows = long_rows(ANSWERS)
    for later in rows, rows[100:]:
        assert one([table([header, *rows[:110]]), table([header, *later], "labels (2).csv")]) == (
            ANSWERS
        )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("week2", "week10"),
        ("ana", "ana (1)"),
        ("week1_final", "week2"),
        ("labels_backup_2024-01-05", "labels"),
        ("raw_v1", "final_v2"),
        ("labels_final_v1", "labels_v2"),
        ("week1_annotations", "week1_corrections"),
        ("round1_raw", "round1_corrected"),
        ("labels_v1", "labels_final"),
        ("labels_v2_old", "labels_v2"),
    ],
)
@pytest.mark.parametrize("held", ["folder", "zip", "dropped"])
def test_the_later_of_two_answers_is_in_the_file_that_is_named_later(old, new, held, tmp_path):
    changed = ANSWERS | {FIRST: "neutral" if ANSWERS[FIRST] != "neutral" else "positive"}
    files = [table(long_rows(own), f"work/{n}.csv") for n, own in ((new, changed), (old, ANSWERS))]
    (tmp_path / "work").mkdir()
    for file in files:
        (tmp_path / file.name).write_bytes(file.data)
    assert one({"folder": tmp_path, "zip": zipped(files), "dropped": files}[held]) == changed


def test_files_that_are_given_one_by_one_keep_their_order():
    changed = ANSWERS | {FIRST: "neutral" if ANSWERS[FIRST] != "neutral" else "positive"}
    files = [table(long_rows(ANSWERS), "round2.csv"), table(long_rows(changed), "round1.csv")]
    assert one(files) == changed


def changed(who, n=3):
    other = dict(zip(WORDS, WORDS[1:] + WORDS[:1], strict=True))
    return ANSWERS | {(f"s{i:02}", who): other[ANSWERS[f"s{i:02}", who]] for i in range(1, n + 1)}


def folder(named):
    """From {path: (answers, whose)}."""
    return [table(own_rows(*own), f"study/{name}.csv") for name, own in named.items()]


TEAM = {who.title(): (ANSWERS, who) for who in PEOPLE}


def votes(judgments):
    return sorted((item, label) for (item, _), label in judgments.items())


@pytest.mark.parametrize("n", [2, 10])
@pytest.mark.parametrize("place", ["old/Ben", "Backup/Ben", "Ben_old", "Ben - Copy", "zz/Ben"])
def test_a_stale_file_does_not_win_by_its_place_in_a_folder(place, n):
    files = folder(TEAM | {place: (changed("ben", n), "ben")})
    try:
        found = [one(files)]
    except AmbiguousReading:
        found = [own["label"] for own in offered(files)]
    assert votes(ANSWERS) in map(votes, found)


@pytest.mark.parametrize("pair", [("Ben", "Ben(1)"), ("Ben", "Ben 2"), ("Ben_draft", "Ben_final")])
def test_two_versions_of_one_coder_are_not_two_people(pair):
    versions = dict(zip(pair, [(changed("ben"), "ben"), (ANSWERS, "ben")], strict=True))
    files = folder({"Ana": TEAM["Ana"], "Cho": TEAM["Cho"]} | versions)
    assert votes(offered(files, "a later version")[0]["label"]) == votes(ANSWERS)


def test_each_round_of_a_team_is_offered_alone():
    rounds = {"initial": changed("ana", 8), "final": ANSWERS}
    files = folder({f"{who}_{n}": (own, who) for n, own in rounds.items() for who in PEOPLE})
    assert [own["label"] for own in offered(files)[:2]] == [*rounds.values()][::-1]


@pytest.mark.parametrize("pattern", ["P0{n}_{who}", "{who}-child{n}", "sub-0{n}_rater-{who}"])
def test_files_named_by_subject_and_coder_are_not_each_an_annotator(pattern):
    studies = {n: synthetic(people=("JK", "MS"), seed=n) for n in (1, 2, 3)}
    named = {
        pattern.format(n=n, who=who): (own, who)
        for n, own in studies.items()
        for who in ("JK", "MS")
    }
    study = checked_read(files := folder(named), **offers(files)[0]).study()
    assert (study.annotators, study.n_items, study.n_judgments) == (("JK", "MS"), 60, 120)


def test_each_coders_final_round_is_no_merged_file():
    parts = {"pilot": slice(30), "final": slice(30, None)}
    named = {
        f"{who}/{part}": (dict([*ANSWERS.items()][rows]), who)
        for part, rows in parts.items()
        for who in PEOPLE
    }
    assert one(folder(named)) == ANSWERS


@pytest.mark.parametrize("name", ["tweets", "data", "sample"])
def test_the_file_that_the_coders_were_given_is_asked_about(name):
    files = folder({n.lower(): own for n, own in TEAM.items()} | {name: (synthetic(seed=3), "ana")})
    assert offered(files, "not named like")[0] == {"label": ANSWERS}


@pytest.mark.parametrize(
    "header", ["topic (pick one)", "Topic [a/s/n]", "topic label", "theme", "topic_ben"]
)
@pytest.mark.parametrize("team", [PEOPLE, PEOPLE[:2]])
def test_a_header_that_one_coder_edited_loses_no_answers(header, team):
    asked = synthetic(people=team), synthetic(("arts", "sport", "news"), people=team, seed=1)
    files = [
        table(
            [
                ("id", "tone", header if who == "ben" else "topic"),
                *((item, *(own[item, who] for own in asked)) for item in items_of(asked[0])),
            ],
            f"{who}.csv",
        )
        for who in team
    ]
    assert (*by_question(files).values(),) == asked


def test_the_team_under_other_names_is_asked_about():
    again = {f"annotator{n}": (ANSWERS, who) for n, who in enumerate(PEOPLE)}
    assert votes(offered(folder(TEAM | again), "a copy")[0]["label"]) == votes(ANSWERS)


def test_a_later_download_that_is_given_first_is_asked_about():
    files = [
        table(long_rows(new := changed("ana")), "w (1).csv"),
        table(long_rows(ANSWERS), "w.csv"),
    ]
    assert {"label": new} in offered(files, "corrected version")


@pytest.mark.parametrize("name", ["corrections", "labels_fixes"])
def test_a_few_corrections_beside_the_labels_count(name):
    new = changed("ana")
    few = {key: label for key, label in new.items() if ANSWERS[key] != label}
    files = [table(long_rows(few), f"a/{name}.csv"), table(long_rows(ANSWERS), "a/Labels.csv")]
    assert one(files) == new


@pytest.mark.parametrize(
    "team",
    [
        ("RA1", "RA2", "PI"),
        ("Anna_B", "Anna_K", "Ben"),
        ("junior_1", "junior_2", "senior_1", "senior_2"),
        ("April", "Ben", "Cho"),
    ],
)
def test_people_with_like_names_are_not_asked_about(team):
    answers = synthetic(people=team)
    assert one(folder({who: (answers, who) for who in team})) == answers


def test_each_weeks_master_file_is_no_coder():
    rows = [*ANSWERS.items()]
    weeks = {"week1": dict(rows[:60]), "week2": dict(rows[60:])}
    named = {f"{n}/{who}": (own, who) for n, own in weeks.items() for who in PEOPLE}
    assert one(folder(named | {f"{n}/master": (own, "ana") for n, own in weeks.items()})) == ANSWERS


def test_two_teams_questions_on_one_scale_stay_apart():
    asked = {
        "food": synthetic(people=("ana", "ben")),
        "service": synthetic(people=("cho", "dan"), seed=1),
    }
    files = [
        table(own_rows(own, who, ("id", question)), f"study/{question}/{who}.csv")
        for question, own in asked.items()
        for who in sorted({who for _, who in own})
    ]
    assert by_question(files) == asked


@pytest.mark.parametrize("header", ["severe_toxic", "no toxic", "toxic_2"])
def test_a_header_with_one_more_word_may_ask_something_else(header):
    said = synthetic(("yes", "no"), n_items=40)
    files = [
        table(
            [
                ("id", "tone", header if who == "cho" else "toxic"),
                *((item, ANSWERS[item, who], said[item, who]) for item in items_of(said)),
            ],
            f"{who}.csv",
        )
        for who in PEOPLE
    ]
    assert offers(files)


def test_a_master_in_a_folder_of_its_own_is_no_coder():
    named = {f"{who}/labels": (ANSWERS, who) for who in PEOPLE}
    assert one(folder(named | {"master/master": (synthetic(n_items=40, seed=5), "ana")})) == ANSWERS


def test_a_coder_who_sent_all_batches_in_one_file_is_no_merged_file():
    named = {"cho/all": (ANSWERS, "cho")}
    for n in range(3):
        batch = {key: own for key, own in ANSWERS.items() if key[0] in items_of(ANSWERS)[n::3]}
        named |= {f"{who}/b{n}": (batch, who) for who in PEOPLE if who != "cho"}
    assert one(folder(named)) == ANSWERS


def test_two_teams_whose_files_are_named_alike_are_offered_as_four_people():
    teams = {"experts": ANSWERS, "students": changed("ana", 9) | changed("ben", 9)}
    named = {
        f"{team}/rater{n}": (answers, who)
        for team, answers in teams.items()
        for n, who in enumerate(PEOPLE[:2], 1)
    }
    files = folder(named | {"students/rater1": (changed("ana", 9), "ana")})
    assert checked_read(files, **offers(files)[0]).study().annotators == tuple(named)


def test_a_dated_file_beside_its_bare_namesake_is_asked_about():
    files = folder(TEAM | {"2024-03-15_Ben": (changed("ben"), "ben")})
    assert votes(changed("ben")) in [votes(own["label"]) for own in offered(files, "repeats")]


def test_a_team_of_two_is_not_counted_again_under_numbers():
    numbered = [(item, PEOPLE.index(who) + 1, own) for (item, who), own in ANSWERS.items()]
    merged = table([("id", "coder", "label"), *(row for row in numbered if row[1] < 3)], "long.csv")
    first = offered([*sheets(ANSWERS, PEOPLE[:2]), merged], "a copy")[0]["label"]
    assert first == {key: own for key, own in ANSWERS.items() if key[1] != "cho"}


def test_initials_in_a_later_batch_may_be_the_same_person():
    early, late = ({k: v for k, v in ANSWERS.items() if (k[0] < "s21") == own} for own in (1, 0))
    files = [*sheets(early, suffix="_batch1"), *sheets(late, ("ana", "cho"), "_batch2")]
    files.append(table(own_rows(late, "ben"), "BK_batch2.csv"))
    assert checked_read(files, **offers(files, "more of the work")[0]).study().n_annotators == 3


def test_a_sheet_of_examples_is_asked_about():
    shown = [("id", "label"), *((f"ex{n}", word) for n, word in enumerate(WORDS))]
    books = [
        workbook({"Examples": shown, "Coding": own_rows(ANSWERS, who)}, f"{who}.xlsx")
        for who in PEOPLE
    ]
    assert offered(books, "examples or practice")[0] == {"label": ANSWERS}


def test_files_named_after_their_pair_of_coders_keep_both():
    one_pair = {k: v for k, v in ANSWERS.items() if k[0] < "s21" and k[1] != "cho"}
    other = {(i, w.replace("ana", "dan")): v for (i, w), v in ANSWERS.items() if i >= "s21"}
    other = {key: own for key, own in other.items() if key[1] != "ben"}
    files = [table(wide_rows(one_pair, ("ana", "ben")), "ana_ben.csv")]
    files.append(table(wide_rows(other, ("cho", "dan")), "cho_dan.csv"))
    assert one(files) == one_pair | other


@pytest.mark.parametrize("listed", [(1, 10, 11, 2, 9), (10, 11, 1, 2, 9), (1, 10, 2, 9, 11)])
def test_weeks_that_a_shell_listed_by_the_alphabet_count_by_their_numbers(listed):
    files = [
        table(long_rows({k: v for k, v in ANSWERS.items() if k[0] == f"s{n:02}"}), f"week{n}.csv")
        for n in listed
    ]
    assert checked_read(files).study().file.values == [f"week{n}.csv" for n in sorted(listed)]


def test_a_recoded_matrix_of_the_coders_files_is_offered_to_be_left_out():
    codes = {key: str(WORDS.index(own) + 1) for key, own in ANSWERS.items()}
    files = [*sheets(ANSWERS), table(wide_rows(codes, first="id"), "for_spss.csv")]
    assert offered(files)[0] == {"label": ANSWERS}


def test_one_coder_may_have_saved_their_file_without_its_header():
    files = [*sheets(ANSWERS, PEOPLE[:2]), table(own_rows(ANSWERS, "cho")[1:], "cho.csv")]
    assert one(files) == ANSWERS


@pytest.mark.parametrize("dates", [("28.2", "3.3"), ("12-18", "1-8"), ("28", "3")])
def test_files_named_by_day_keep_the_order_given(dates):
    later = changed("ana", 1)
    named = zip((ANSWERS, later), dates, strict=True)
    assert one([table(long_rows(own), f"labels_{day}.csv") for own, day in named]) == later


def test_a_copy_is_caught_by_any_one_question():
    def file(name, who, tone):
        rows = [(item, ANSWERS[item, who], tone[item, who]) for item in items_of(ANSWERS)]
        return table([("id", "sentiment", "tone"), *rows], name)

    tone = synthetic(("calm", "tense"), 40)
    slipped = tone | {FIRST: "calm" if tone[FIRST] == "tense" else "tense"}
    files = [file(f"{who}.csv", who, tone) for who in PEOPLE[:2]]
    assert offers([*files, file("Copy of ana.csv", "ana", slipped)])


@pytest.mark.parametrize("name", ["labeled_examples", "general_practice"])
def test_a_batch_may_have_examples_or_practice_in_its_name(name):
    header, *rows = long_rows(ANSWERS)
    assert one([table([header, *rows[:60]], f"{name}.csv"), table([header, *rows[60:]])]) == ANSWERS


def mended(n):
    keys = [key for key in ANSWERS if key[1] == "ben"][:n]
    return ANSWERS | {key: WORDS[WORDS.index(ANSWERS[key]) - 1] for key in keys}


WRITERS = [wide_rows, long_rows, lambda own: [row[1:] for row in wide_rows(own)]]


@pytest.mark.parametrize("write", WRITERS)
def test_a_teams_table_with_a_mended_cell_takes_the_place_of_the_old(write):
    old, new = table(write(ANSWERS), "w.csv"), table(write(mended(1)), name := "w (2).csv")
    assert by_question([old, new]) == by_question(new)
    assert f"w.csv gave way to {name}" in " ".join(checked_read([old, new]).receipt.sentences())


@pytest.mark.parametrize("write", WRITERS)
def test_a_teams_table_that_grew_counts_once(write):
    old, new = table(write(ANSWERS)[:25], "w.csv"), table(write(ANSWERS), "w (2).csv")
    assert by_question([old, new]) == by_question(new)


@pytest.mark.parametrize(
    ("name", "changes"), [("w (2).csv", 12), ("w_v2.csv", 1), ("w_final.csv", 12)]
)
@pytest.mark.parametrize("write", WRITERS)
def test_a_teams_table_with_many_changes_or_another_name_is_asked_about(write, name, changes):
    old, new = table(write(ANSWERS), "w.csv"), table(write(mended(changes)), name)
    found = offered([old, new], "a corrected version")
    assert found[:2] == [by_question(new), by_question(old)]
    assert "apart" not in [own.get("repeats") for own in offers([old, new])]


def test_a_column_that_was_mended_throughout_is_known_for_an_edition():
    typed = {key: own[:3] if key[1] == "ben" else own for key, own in ANSWERS.items()}
    files = [table(wide_rows(typed), "w.csv"), table(wide_rows(ANSWERS), "w (2).csv")]
    assert offered(files, "a corrected version")[0] == {"label": ANSWERS}


def test_other_items_or_other_people_under_the_same_name_are_no_edition():
    header, *rows = long_rows(ANSWERS)
    for is_first in (lambda row: row[0] < "s20"), (lambda row: row[1] == "ana"):
        parts = ([row for row in rows if is_first(row) == side] for side in (True, False))
        files = map(table, ([header, *own] for own in parts), ("w.csv", "w (2).csv"))
        assert one(list(files)) == ANSWERS


def test_two_files_of_one_name_that_hardly_differ_may_be_one_persons():
    files = [table(own_rows(ANSWERS, "ben"), "coding.csv")]
    files.append(table(own_rows(mended(1), "ben"), "coding (1).csv"))
    teams = (checked_read(files, **own).study() for own in offers(files, "a corrected version"))
    assert [own.n_annotators for own in teams] == [1, 1, 2]


def test_other_items_with_much_the_same_answers_are_no_edition():
    header, *rows = wide_rows(ANSWERS)
    files = [table([header, *rows[:20]], "w.csv"), table([header, *rows[20:]], "w (2).csv")]
    assert one(files) == ANSWERS


@pytest.mark.parametrize("write", [wide_rows, long_rows])
def test_the_blank_sheet_beside_a_teams_table_is_passed_over(write):
    files = table(write(ANSWERS)), table(write(dict.fromkeys(ANSWERS, "")), "handed out.csv")
    dataset = checked_read(list(files))
    assert dataset.receipt.rows_in == len(ANSWERS) and one(list(files)) == ANSWERS


def nested(answers, name):
    def record(item):
        given = [{"annotator": who, "label": answers[item, who]} for who in PEOPLE]
        return {"id": item, "annotations": given}

    return lines(map(record, items_of(answers)), name.replace("csv", "jsonl"))


LAYOUTS = [
    lambda answers, name: table(wide_rows(answers), name),
    lambda answers, name: table(long_rows(answers), name),
    nested,
]


@pytest.mark.parametrize("name", ["w (2).csv", "w_corrections.csv", "fixes.csv"])
@pytest.mark.parametrize("write", LAYOUTS)
def test_a_patch_is_first_read_as_corrections(write, name):
    patch = {key: own for key, own in mended(10).items() if key[0] <= "s10"}
    found = offered([write(ANSWERS, "w.csv"), write(patch, name)], "")
    assert found[0] == {"label": mended(10)}


@pytest.mark.parametrize("cuts", [(0, 20, 20, 40), (0, 30, 10, 40), (0, 40, 0, 20)])
@pytest.mark.parametrize("write", LAYOUTS[:2])
def test_dated_batches_and_windows_all_count(write, cuts):
    items = items_of(ANSWERS)
    parts = (items[a:b] for a, b in (cuts[:2], cuts[2:]))
    files = [
        write({key: ANSWERS[key] for key in ANSWERS if key[0] in own}, f"w_2026-01-0{n}.csv")
        for n, own in enumerate(parts, 1)
    ]
    assert one(files) == ANSWERS


def test_coders_who_sign_their_column_under_one_file_name_all_count():
    def rows(who):
        return [("id", "text", who), *((i, text_of(i), ANSWERS[i, who]) for i in items_of(ANSWERS))]

    files = [table(rows(who), f"coding ({n}).csv") for n, who in enumerate(PEOPLE, 1)]
    assert sorted(one(files).values()) == sorted(ANSWERS.values())


def test_a_surveys_unnamed_rows_in_two_files_are_first_offered_as_other_people():
    def survey(people, name):
        rows = ([ANSWERS[item, who] for item in items_of(ANSWERS)] for who in people)
        return table([items_of(ANSWERS), *rows], name)

    told = {"layout": "transposed", "annotator_column": "none"}
    files = [survey(PEOPLE[:2], "monday.csv"), survey(PEOPLE[2:], "friday.csv")]
    assert sorted(offered(files, **told)[0]["label"].values()) == sorted(ANSWERS.values())


@pytest.mark.parametrize("called", [("pre", "post"), ("bart", "t5")])
def test_files_with_much_the_same_answers_may_still_hold_other_items(called):
    files = [
        table(wide_rows(own), f"{n}.csv")
        for n, own in zip(called, (ANSWERS, mended(15)), strict=True)
    ]
    assert 2 * len(ANSWERS) in [sum(map(len, own.values())) for own in offered(files)]
