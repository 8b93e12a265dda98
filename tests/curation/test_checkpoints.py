import json

import pytest

from howsure import InputError
from howsure.curation.checkpoints import parse
from howsure.readers import File, read_table


def parsed(text, name="checkpoints.csv", **options):
    return parse(read_table(File(name, text.replace(" / ", "\n").encode())), **options)


NESTED = "\n".join(
    json.dumps({"id": 7, "step": step, "probs": {"no": 1 - p, "yes": p}})
    for step, p in ((10, 0.75), (9, 0.5))
)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("item,checkpoint,p:no,p:yes,loss / 7,10,.25,.75,.1 / 7,9,.5,.5,.2", "a.csv"),
        ("ID,Epoch,prob_no,prob_yes,label / 7,10,.25,.75,1 / 7,9,.5,.5,1", "a.csv"),
        ("item,checkpoint,no,yes,source / 7,10,.25,.75,web / 7,9,.5,.5,web", "a.csv"),
        ("item,step,label,p / 7,10,no,.25 / 7,9,yes,.5 / 7,9,no,.5 / 7,10,yes,.75", "a.csv"),
        (NESTED, "a.jsonl"),
    ],
)
def test_every_shape_reads_alike(text, name):
    found = parsed(text, name)
    assert (found.items, found.names, found.labels) == (("7",), ("9", "10"), ("no", "yes"))
    assert found.p[:, :, 0].tolist() == [[0.5, 0.5], [0.25, 0.75]]


def test_fractional_epochs_are_in_order():
    found = parsed("item,epoch,p:a / x,2.5,.1 / x,10,.2 / x,2.25,.3")
    assert found.names == ("2.25", "2.5", "10")


def test_an_item_needs_its_group_and_text_on_one_row_only():
    found = parsed(
        "item,checkpoint,topic,text,p:a / x,1,,,.1 / x,2,g,hello,.2", group_column="topic"
    )
    assert (found.groups, found.texts) == (("g",), ("hello",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,checkpoint,p:a / x,1,.5", "no column of item ids"),
        ("item,checkpoint,text / x,1,hello", "no probabilities"),
        ("item,checkpoint,p:a / x,1,2.3", 'Row 1 .* "2.3" .* logits'),
        ("item,checkpoint,p:a / x,1,.5 / x,2,nan", "Row 2 .* not a probability"),
        ("item,checkpoint,p:a / x,1,.5 / x,2,", "Row 2 .* not a probability"),
        ("item,checkpoint,p:a / x,1,.5 / ,2,.5", 'Row 2 .* no "item"'),
        ("item,checkpoint,p:a / x,1,.5 / x,1,.6", 'item "x" has two'),
        ("item,checkpoint,p:a / x,1,.5 / y,1,.5 / y,2,.6", '"x" has no .* checkpoint "2"'),
        ("item,checkpoint,p:a / x,1,.5 / x,2,.5 / y,1,.6", '"y" has no .* checkpoint "2"'),
        ("item,checkpoint,group,p:a / x,1,g,.5 / x,2,h,.6", 'more than one "group"'),
        ("item,checkpoint,no,yes,loss / x,1,.5,.5,.3", "Cannot tell which columns"),
        ('item,checkpoint,probs / x,1,"0.5 0.5"', "JSON object"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        parsed(text)
