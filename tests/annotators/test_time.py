from datetime import datetime, timedelta

import numpy as np
import pytest

import howsure
from howsure.annotators.drift import find_changes
from howsure.data.column import Column
from howsure.data.times import Clock
from howsure.example_annotators import weeks_csv
from howsure.readers import File
from tests.benchmarks.drift import COLLAPSE, Team, draw, false_alarms, found

HEADER, *ROWS = (line.split(",") for line in weeks_csv().decode().splitlines())


def table(rows, name="t.csv", columns=5):
    return File(name, "\n".join(",".join(row[:columns]) for row in [HEADER, *rows]).encode())


def written(format, days=0):
    when = (datetime.fromisoformat(row[3]) + timedelta(days) for row in ROWS)
    return [[*row[:3], own.strftime(format), row[4]] for row, own in zip(ROWS, when, strict=True)]


@pytest.mark.parametrize(
    "text",
    [
        "2025-03-24T14:05:00.123Z", "2025-03-24 14:05:00 UTC", "2025-03-24 14:05", "24.03.25 14:05",
        "Mon Mar 24 14:05:00 PDT 2025", "24/03/2025 14:05:00", "3/24/2025 2:05 PM",
        "24 März 2025 14:05",
        "March 24, 2025 2:05:00 pm", "2025/03/24 2:05:00 PM GMT+1", "24-Mar-25 14:05", "1742825100",
        "1742825100000", "45740.586806", "2025-03-24T14:05:00+02:00",
        "2025. 03. 24 오후 02:05:00", "24/03/2025 2:05:00 p. m.", "2025/3/24 下午2:05:00",
    ],
)  # fmt: skip
def test_times_as_they_are_written(text):
    clock = Clock.of(Column.of([text, ""]), "")
    assert np.datetime64(round(clock.moment[0]), "s") == np.datetime64("2025-03-24T14:05")
    assert np.isnan(clock.moment[1])


@pytest.mark.parametrize(
    "texts",
    [
        ["Jan 2024", "Feb 2024", "Apr 2024"],
        ["24-03-29", "24-03-30", "24-04-02"],
        ["week 2", "Week 9", "week 10"],
    ],
)
def test_periods_are_in_their_order(texts):
    assert (np.diff(Clock.of(Column.of(texts), "").moment) > 0).all()


@pytest.mark.parametrize("texts", [["pre", "post"], ["Mar 20", "Apr 11"]])
def test_words_are_not_put_in_order_by_their_spelling(texts):
    assert Clock.of(Column.of(texts), "") is None


def test_whoever_changed_is_named_and_trusted_less():
    dated, undated = howsure.analyze(table(ROWS)), howsure.analyze(table(ROWS, columns=3))
    (row,) = (row for row in dated.annotators.rows() if row["changed_at"])
    assert (row["annotator"], row["changed_at"][:10]) == ("annotator-07", "2025-03-24")
    assert row["verdict_name"] == "Got worse"
    assert row["accuracy_high"] < 0.65
    assert dated.overview.headline.startswith("1 annotator got worse")
    assert undated.timeline is None

    def weight(analysis, item):
        votes = howsure.item(analysis, item).votes.rows()
        return next(
            np.abs(own["effects"]).sum() for own in votes if own["annotator"] == row["annotator"]
        )

    late = [own[0] for own in ROWS[1900:] if own[1] == row["annotator"]]
    assert sum(weight(dated, i) for i in late) < 0.5 * sum(weight(undated, i) for i in late)


def test_ambiguous_dates_are_asked_about():
    rows = [[*row[:3], f"0{1 + n // 600}/03/2025", row[4]] for n, row in enumerate(ROWS)]
    with pytest.raises(howsure.AmbiguousReading) as asked:
        howsure.read(table(rows))
    changed = [
        howsure.analyze(table(rows), **own.keywords).annotators["changed_at"][6]
        for own in asked.value.readings
    ]
    assert changed == ["2025-03-04", "2025-04-03"]


@pytest.mark.parametrize("format", ["%d/%m/%Y %H:%M", "%m/%d/%y %I:%M %p"])
def test_a_day_past_the_twelfth_settles_the_order(format):
    assert (
        howsure.analyze(table(written(format))).annotators["changed_at"][6].startswith("2025-03-24")
    )


def test_without_times_the_files_order_stands_in():
    files = [
        table(ROWS[600 * n : 600 * n + 600], f"{name}.csv", 3) for n, name in enumerate("dcba")
    ]
    analysis = howsure.analyze(files)
    assert analysis.annotators["changed_at"][6] == "a.csv"
    assert analysis.timeline.periods["period"] == ["d.csv", "c.csv", "b.csv", "a.csv"]


def test_pseudonyms_hide_dates_and_names(tmp_path):
    howsure.write(howsure.analyze(table(ROWS)), tmp_path, pseudonyms=True)
    written = "".join(path.read_text("utf-8") for path in tmp_path.iterdir())
    assert "2025-03" not in written
    assert "annotator-0" not in written


def test_a_guesser_is_found():
    assert found(Team(), range(60)) >= 0.9


@pytest.mark.parametrize("team", [Team(), Team(harder=0.55), Team(labels=5, rated=True), COLLAPSE])
def test_steady_people_are_seldom_named(team):
    assert false_alarms(team, range(200)) <= 0.05


def test_someone_who_learned_is_said_to_be_better():
    study, moment = draw(Team(), 0, guesser=True)
    assert [(own.annotator, own.is_worse) for own in find_changes(study, -moment)] == [(0, False)]


def test_the_next_batch_expects_little_of_whoever_has_just_got_worse():
    def gain(rows):
        batch = howsure.next_batch(rows, judgments=20, available=["annotator-07"])
        return sum(batch.rows["gain"])

    assert gain(table(ROWS)) < 0.25 * gain(table(ROWS, columns=3))


@pytest.mark.parametrize("seed", range(3))
def test_a_weaker_partner_is_no_change(seed):
    rng, pairs = np.random.default_rng(seed), [["ab", "cd", "ef"], ["ac", "be", "df"]]
    rows = [
        {
            "item": i,
            "annotator": who,
            "label": "xyz"[
                truth if rng.random() < (0.5 if who == "c" else 0.9) else rng.integers(3)
            ],
            "timestamp": 1_700_000_000 + 3_600 * i,
        }
        for i, truth in enumerate(rng.integers(3, size=900))
        for who in pairs[i >= 450][i % 3]
    ]
    assert not any(howsure.analyze(rows).annotators["changed_at"])


@pytest.mark.parametrize("guesser", "ac")
@pytest.mark.parametrize("partners", ["bc", "cc"], ids=["a new pair", "a standing pair"])
def test_of_a_pair_only_the_one_who_starts_to_guess_is_named(partners, guesser):
    right = 0
    for seed in range(10):
        rng, rows = np.random.default_rng(seed), []
        for i, truth in enumerate(rng.integers(3, size=900)):
            late = i >= 450
            pair = rng.choice([*"bcdef"], 2, replace=False) if i % 3 else ("a", partners[late])
            for who in map(str, pair):
                knows = rng.random() < (0.1 if late and who == guesser else 0.9)
                label = "xyz"[truth if knows else rng.integers(3)]
                time = 1_700_000_000 + 3_600 * i
                rows.append({"item": i, "annotator": who, "label": label, "timestamp": time})
        people = howsure.analyze(rows).annotators.rows()
        right += [row["annotator"] for row in people if row["changed_at"]] == [guesser]
    assert right >= 8
