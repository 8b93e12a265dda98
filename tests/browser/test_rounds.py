"""A round by files, and the start of the next."""

import csv
import json

from playwright.sync_api import expect

from tests.curation.stand_in import answer, results


def test_a_round(user, tmp_path, rows):
    def generate(number):
        requests = user.download("requests.jsonl")
        (tmp_path / f"results{number}.jsonl").write_bytes(results(requests))
        user.field("Bring the results").set_input_files(tmp_path / f"results{number}.jsonl")
        expect(user.button(f"candidates-round-{number}.csv")).to_be_visible()
        return requests

    def annotate(number):
        batch = rows(user.download("batch.csv"))
        assert {row["round"] for row in batch} == {str(number)}
        with (tmp_path / f"batch{number}.csv").open("w", newline="", encoding="utf-8") as file:
            out = csv.DictWriter(file, batch[0])
            out.writeheader()
            out.writerows(
                row | {"label": answer(row["response"], row["annotator"])} for row in batch
            )
        user.field("Add the answers").set_input_files(tmp_path / f"batch{number}.csv")
        expect(user.table("Rounds").get_by_role("row")).to_have_count(number + 1)
        return batch

    user.page.get_by_role("link", name="Build a data set").click()
    user.button("Use synthetic ones").click()
    user.field("Model").fill("any")
    user.field("Replies").fill("3")
    generate(1)
    expect(user.main).to_contain_text("1 failed")
    user.field("Extras").fill("80")
    user.field("Who will label").fill("rater-1, rater-2, rater-3")
    first = annotate(1)
    assert (len(first), list(first[0])) == (
        300,
        ["item", "annotator", "question", "response", "round", "label"],
    )
    expect(user.main).to_contain_text("With the filter's best of")

    user.button("Renew the pool for round 2").click()
    expect(user.field("Round")).to_have_value("2")
    prompt = str(json.loads(generate(2).splitlines()[0])["body"]["messages"])
    assert any(row["response"] in prompt for row in first)
    user.field("Extras").fill("0")
    expect(user.table("The selection")).to_contain_text("Variability")
    assert len(annotate(2)) == 60
    expect(user.page.get_by_role("img", name="in each round")).to_be_visible()
