"""Machines, groups and time. One page does for all, since Python takes a while to start."""

import json

from playwright.sync_api import expect

from howsure.example_annotators import groups_csv, weeks_csv
from tests.annotators.test_experts import team


def tabs(user):
    return user.page.get_by_role("navigation", name="Views").get_by_role("link").all_inner_texts()


def test_judges(user, small):
    user.example("People and LLM judges")
    expect(user.stat("Annotators")).to_have_text("4")
    user.go("Judges")
    expect(user.heading).to_have_text("“llm-large” can replace an annotator on this question.")
    expect(user.main).to_contain_text("Were those drawn at random?")
    user.button("They were drawn at random").click()
    expect(user.main).to_contain_text("Corrected by the people's labels")
    user.go("Export")
    report = user.download("report.html").decode()
    assert all(own in report for own in ("Calderon", "Corrected by", "3 models were kept out"))
    assert "rater-1" not in report

    user.go("Overview")
    user.reveal("Machines, groups and questions of opinion")
    user.page.get_by_role("group", name="These are machines").get_by_label("llm-mini").click()
    expect(user.stat("Annotators")).to_have_text("5")
    user.button("Undo").click()
    expect(user.stat("Annotators")).to_have_text("4")

    user.open(small)
    assert not {"Systems", "Judges", "Groups", "Time"} & set(tabs(user))


def test_experts_who_are_taken_for_copies_can_be_cleared(user, tmp_path):
    rows, _ = team(lambda item, truth, rng: (truth + (item % 6 == 0)) % 3)
    path = tmp_path / "experts.csv"
    path.write_text("item,annotator,label\n" + "".join(f"i{i},{j},{k}\n" for i, j, k in rows))
    user.open(path)
    expect(user.main).to_contain_text("They count as one vote")
    user.button("They worked independently").click()
    expect(user.main).not_to_contain_text("They count as one vote")
    user.reveal("Machines, groups and questions of opinion")
    user.page.get_by_label("The annotators worked independently").click()
    expect(user.main).to_contain_text("They count as one vote")


def test_groups_and_a_question_of_opinion(user, rows):
    user.example("Two groups of annotators")
    user.go("Groups")
    expect(user.heading).to_have_text("The groups of annotators see the items differently.")
    expect(user.table("Groups")).to_contain_text("insiders")
    user.page.get_by_label("This question has no single truth").click()
    expect(user.page.get_by_role("link", name="Audit", exact=True)).to_have_count(0)
    user.go("Export")
    first = rows(user.download("labels.csv"))[0]
    assert float(first["share_low:harmless"]) < float(first["share:harmless"]) < 1
    assert groups_csv().count(first["item"].encode()) == int(first["judgments"])
    assert "Within insiders" in user.download("report.html").decode()


def test_a_new_week_leads_with_what_got_worse(user, tmp_path):
    user.example("Four weeks of work")
    expect(user.heading).to_have_text("1 annotator got worse along the way.")
    user.go("Export")
    assert "change-point test" in user.download("report.html").decode()

    header, *lines = weeks_csv().splitlines()
    for name, part in ("so far", lines[:1800]), ("week 4", lines[1800:]):
        (tmp_path / f"{name}.csv").write_bytes(b"\n".join([header, *part]))
    user.open(tmp_path / "so far.csv")
    user.go("Time")
    expect(user.heading).to_contain_text("No annotator changed")
    user.add(tmp_path / "week 4.csv")
    expect(user.main.get_by_role("status").first).to_contain_text(
        "“annotator-07” got worse at 2025-03-24"
    )
    expect(user.page.get_by_role("img", name="seconds an item")).to_contain_text("annotator-07")


def test_a_saved_study_keeps_how_judges_are_tested(user, cli, tmp_path):
    user.example("People and LLM judges")
    user.go("Judges")
    user.field("The people are").select_option("0.2")
    user.button("They were drawn at random").click()
    expect(user.main).to_contain_text("Corrected by the people's labels")
    user.wait()
    (saved := tmp_path / "study.howsure").write_bytes(user.download("Save study"))
    found = json.loads(cli("judge", saved, "--json").stdout)
    assert (found["epsilon"], found["sample"]) == (0.2, "random")
    assert json.loads(cli("judge", saved, "--epsilon", "0.1", "--json").stdout)["epsilon"] == 0.1
