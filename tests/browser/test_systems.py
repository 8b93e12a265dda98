"""Ratings and preferences, from a drop to a ranking."""

from playwright.sync_api import expect

import howsure
from howsure.example_systems import preferences_csv, ratings_csv
from howsure.readers import File


def test_both_examples_lead_to_a_ranking(user, host, tmp_path, rows):
    user.example("Ratings from 1 to 5")
    expected = howsure.compare(File("r.csv", ratings_csv()))
    expect(user.main).to_contain_text(expected.headline)
    expect(user.page.get_by_role("link", name="Codebook")).to_have_count(0)
    user.go("Annotators")
    expect(user.table("Annotators").get_by_role("row").nth(1)).to_contain_text(
        "harsher than average"
    )
    user.go("Labels")
    user.field("Sort by").select_option("highest")
    expect(user.main.locator(".decision").first).to_contain_text("ensemble")
    user.go("Plan")
    expect(user.main).to_contain_text("Expect a reliability of")
    user.go("Export")
    assert "Mean rating of each system" in user.download("report.html").decode()

    (tmp_path / "p.csv").write_bytes(preferences_csv())
    user.open(tmp_path / "p.csv")
    user.go("Systems")
    expected = howsure.compare(tmp_path / "p.csv")
    expect(user.heading).to_have_text(expected.headline)
    assert [row["system"] for row in rows(user.download("systems.csv"))] == expected.systems[
        "system"
    ]


def test_one_click_says_that_numbers_are_ratings(user, tmp_path):
    (tmp_path / "n.csv").write_bytes(ratings_csv().replace(b"rating\n", b"label\n", 1))
    user.open(tmp_path / "n.csv")
    as_ratings = user.stat("Alpha as ratings").inner_text()
    expect(user.main).not_to_contain_text("may be ratings or the names")
    user.button("Ratings").click()
    expect(user.stat("Agreement (alpha)")).to_have_text(as_ratings)
    user.button("Undo").click()
    expect(user.button("Categories")).to_be_visible()


def test_public_studies_lead_to_a_ranking(user, shared):
    user.open(shared / "judges/summeval/humans.csv")
    expect(user.main).to_contain_text("“M22”, “M23”, “M0” and “M17” cannot be told apart")
    user.open(shared / "pairs/llmfao.csv")
    expect(user.main).to_contain_text("“GPT 4” comes first of 59 systems")


def test_the_report_and_the_saved_study_rank_by_the_chosen_label(user, cli, tmp_path):
    lines = [
        f"{n}{system},d{n},{system},{who},{'yes' if n % 10 < share else 'no'}"
        for n in range(40)
        for system, share in (("alpha", 1), ("gamma", 8))
        for who in "AB"
    ]
    (path := tmp_path / "made up.csv").write_text(
        "\n".join(["item,doc,system,annotator,label", *lines])
    )
    user.open(path)
    user.go("Systems")
    expect(user.heading).to_contain_text("“gamma” is the best")
    user.field("Rank by the share of").select_option("no")
    expect(user.heading).to_contain_text("“alpha” is the best")
    user.go("Export")
    assert "“alpha” is the best" in user.download("report.html").decode()
    (saved := tmp_path / "study.howsure").write_bytes(user.download("Save study"))
    assert "“alpha” is the best" in cli("compare", saved).stdout


def test_a_system_column_beside_three_named_labels_leads_to_a_ranking(user, tmp_path):
    rows = (
        f"p{p}{s},{s},{who},{('good', 'odd', 'bad')[(p + k) % (2 + (s == 'x'))]}\n"
        for p in range(20)
        for s in "xy"
        for k, who in enumerate(["ana", "ben"])
    )
    (path := tmp_path / "s.csv").write_text("item,system,annotator,label\n" + "".join(rows))
    user.open(path)
    user.go("Systems")
    user.field("Systems are named by").select_option("system")
    user.field("Rank by the share of").select_option("good")
    expect(user.table("The ranking")).to_be_visible()
