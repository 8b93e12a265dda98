from html import escape

import pandas as pd

import howsure
from howsure.data.results import Table

ROWS = [(f"i{i}", who, "<b>" if i % 2 else "plain") for i in range(6) for who in "xy"]
TIED = [(f"t{i}", who, label) for i in range(4) for who, label in [("x", "<b>"), ("y", "plain")]]


def test_a_notebook_shows_the_answer_and_keeps_text_as_text():
    analysis = howsure.analyze(ROWS)
    html = analysis._repr_html_()
    assert html.index(analysis.overview.headline) < html.index("<details>")
    for result in analysis, analysis.labels, howsure.agreement(ROWS):
        assert "&lt;b&gt;" in result._repr_html_()
        assert "<b>" not in result._repr_html_()


def test_a_notebook_typesets_nothing_and_rounds_nothing_up_to_certainty():
    for result in howsure.analyze(ROWS), Table(item=["$5 or $6"], p=[0.99996]):
        assert result._repr_html_().startswith('<div class="tex2jax_ignore mathjax_ignore">')
    assert "<td>0.99996</td>" in result._repr_html_()


def test_each_result_prints_and_shows_its_answer_first():
    analysis, agreement = howsure.analyze(ROWS + TIED), howsure.agreement(ROWS + TIED)
    plan, batch = howsure.plan(items=50, accuracy=0.8), howsure.next_batch(analysis, judgments=2)
    answers = [
        (analysis, analysis.overview.headline),
        (agreement, agreement.questions[0].alpha.reading),
        (plan, plan.recommendation),
        (batch, batch.summary),
    ]
    for result, answer in answers:
        assert answer in str(result).splitlines()[0]
        assert escape(answer) in result._repr_html_().partition("</tr>")[0]


def test_tied_items_favour_no_label_in_the_balance():
    balance = pd.DataFrame(howsure.analyze(ROWS + TIED).overview.balance)
    assert balance["items"].tolist() == [5, 5]
    assert balance["share"].tolist() == [0.5, 0.5]


def test_a_studys_only_label_is_given_no_probability():
    analysis = howsure.analyze([(item, who, "yes") for item in "abc" for who in "xy"])
    for column in "p", "p_low", "p_high", "p:yes":
        assert analysis.labels[column] == [None] * 3
    assert analysis.labels["votes:yes"] == [2] * 3
    assert "one label" in analysis.summary.undefined["p"]
    assert howsure.item(analysis, "a").probabilities["p"] == [None]
