from dataclasses import replace

import numpy as np
import pytest

import howsure
from howsure.data.study import Study
from howsure.labels import models
from howsure.labels.codebook.split_model import LOG_EASINESS, Ballots
from tests.benchmarks.codebook import BASE, SOUND, trials
from tests.benchmarks.scenarios import draw

ONE_PAIR = replace(BASE, faulty=0.1, one_pair=True)


def test_few_false_flags_under_every_null():
    results = [trials(scenario, 3) for scenario in SOUND.values()]
    assert max(result["false"].mean() for result in results) <= 0.01
    assert np.mean([result["any_pair"] for result in results]) <= 0.1


def test_labels_that_everyone_mixes_up_are_named():
    rng = np.random.default_rng(0)
    item, who = np.divmod(np.arange(1200), 4)
    slip = rng.random(1200) < 0.2
    twins = Study.from_codes(item, who, item % 4 ^ slip, 4)
    lead = howsure.analyze(twins).leads.codebook
    assert "“0” with “1”" in lead
    assert "“2” with “3”" in lead
    assert "“1” with “2”" not in lead
    even = Study.from_codes(item, who, (item + slip * rng.integers(1, 4, 1200)) % 4, 4)
    assert howsure.analyze(even).codebook.mix_ups is None


def mix_ups_of(confused):
    """Five people and two common labels, which those in `confused` often swap."""
    rng = np.random.default_rng(0)
    item, who = np.divmod(np.arange(5000), 5)
    said = rng.choice(4, 1000, p=[0.45, 0.45, 0.05, 0.05])[item]
    said = np.where(rng.random(5000) < 0.06, rng.choice(said, 5000), said)
    said ^= (said < 2) & np.isin(who, confused) & (rng.random(5000) < 0.3)
    return howsure.analyze(Study.from_codes(item, who, said, 4)).codebook.mix_ups


def test_the_two_commonest_labels_can_be_a_mix_up():
    assert "“0” with “1”" in mix_ups_of(range(5))
    assert mix_ups_of([]) is None


def test_one_persons_habit_is_not_the_teams_mix_up():
    rng = np.random.default_rng(0)
    item, who = np.divmod(np.arange(4000), 4)
    said = (item + (rng.random(4000) < 0.05) * rng.integers(1, 4, 4000)) % 4
    said[(who == 0) & (said == 1)] = 0
    assert howsure.analyze(Study.from_codes(item, who, said, 4)).codebook.mix_ups is None


def test_half_of_the_faulty_items_are_flagged():
    result = trials(replace(BASE, faulty=0.05), 12)
    assert result["found"].mean() >= 0.5
    assert result["false"].mean() <= 0.01


def test_pooling_finds_what_three_votes_cannot():
    result = trials(replace(ONE_PAIR, per_item=3, items=3000), 4)
    assert result["found"].mean() < 0.25
    assert result["planted_pair"].mean() >= 0.75


def test_one_persons_quirk_is_not_blamed_on_the_codebook():
    study, truth, _ = draw(replace(BASE, items=2000, per_item=3), seed=0)
    quirk = (study.annotator == 3) & (truth[study.item] == 0)
    quirky = replace(study, label=np.where(quirk, 1, study.label))
    assert not any(howsure.analyze(quirky).codebook.pairs["flagged"])


def test_the_flagged_pair_is_named_and_its_items_lead_the_list():
    study, _, faulty = draw(ONE_PAIR, seed=0)
    analysis = howsure.analyze(replace(study, labels=("sarcastic", "sincere", "neutral")))
    codebook, pair = analysis.codebook, next(analysis.codebook.pairs.rows())
    assert "The ablest say “sarcastic” where the others say “sincere”" in analysis.leads.codebook
    listed = [(row["ablest"], row["others"]) for row in codebook.items.rows()]
    assert listed.count(("sarcastic", "sincere")) == pair["items"]
    assert all(codebook.items["flagged"][: codebook.flagged])
    assert sum(analysis.items["codebook_flag"]) == codebook.flagged
    assert faulty[list(map(int, codebook.items["item"][:20]))].mean() >= 0.9


def test_gold_items_need_no_discussion():
    study, truth, _ = draw(ONE_PAIR, seed=0)
    gold = {str(i): str(truth[i]) for i in range(30)}
    assert gold.keys().isdisjoint(howsure.analyze(replace(study, gold=gold)).codebook.items["item"])


def test_renaming_changes_no_flag():
    study, _, _ = draw(ONE_PAIR, seed=1)
    renamed = Study.from_codes(-study.item, -study.annotator, (study.label + 1) % 3, 3)
    flags = howsure.analyze(study).codebook.flags
    assert flags.any()
    assert howsure.analyze(renamed).codebook.flags[::-1].tolist() == flags.tolist()


def test_two_coders_get_their_disagreements_listed():
    rows = [(i, who, "ab"[who == "x" and i < 3]) for i in range(30) for who in "xy"]
    codebook = howsure.analyze(rows).codebook
    assert (codebook.flagged, sorted(codebook.items["item"])) == (0, ["0", "1", "2"])


def test_the_likelihood_matches_a_naive_product():
    study, _, _ = draw(replace(BASE, items=40, per_item=4), seed=0)
    fit = models.fit(study)
    ballots = Ballots.of(
        study, fit.parts[0], fit.skills.ability, np.ones(study.n_annotators, dtype=bool)
    )
    log = ballots.log_hits()
    for node, leader, i in np.ndindex(log.shape):
        odds = np.exp(
            ballots.ability[study.annotator[study.item == i]] * np.exp(LOG_EASINESS[node])
        )
        hit = study.label[study.item == i] == ballots.leaders[leader, i]
        naive = np.where(hit, odds / (odds + 2), 1 / (odds + 2)).prod()
        assert log[node, leader, i] == pytest.approx(np.log(naive))
    usual = log[list(LOG_EASINESS).index(0)] + ballots.log_misses()
    np.testing.assert_allclose(usual, list(map(ballots.by_item, np.log(ballots.given_aim(1)))))


def test_no_one_sided_pair_is_put_down_to_chance(shared):
    tables = [
        howsure.analyze(path).codebook.pairs for path in shared.glob("crowd/full/[dz]*/labels.csv")
    ]
    rows = [row for table in tables for row in table.rows() if not row["flagged"]]
    one_sided = [row["reading"] for row in rows if row["items"] > 20 + 3 * row["reverse"]]
    assert not any("chance" in reading for reading in one_sided)
    assert any("Too few annotators" in reading for reading in one_sided)


def test_falling_back_on_the_commoner_label_is_no_fault_of_the_codebook():
    flagged = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        truth, guess = rng.random((1000, 1)) < 0.15, rng.random((1000, 12)) < 0.15
        votes = np.where(rng.random(guess.shape) < np.linspace(0.4, 0.95, 12), truth, guess)
        item, who = np.nonzero(rng.random(votes.shape) < 0.6)
        analysis = howsure.analyze(Study.from_codes(item, who, votes[item, who], 2))
        flagged += any(analysis.codebook.pairs["flagged"])
    assert flagged <= 2
