"""An argument of the wrong Python type is refused by name, whichever it is."""

import inspect
import re
from pathlib import Path
from uuid import UUID

import numpy as np
import pandas as pd
import pytest

from howsure import InputError, agreement, next_batch, plan, select
from howsure.page.fields import in_page_words
from howsure.readers import File

ROWS = [(item, name, item % 2) for item in range(12) for name in "AB"]
CHECKPOINTS = File("c.csv", b"item,checkpoint,p:a\nx,1,0.1\nx,2,0.5\n")
SOUND = {
    agreement: {"source": ROWS},
    plan: {"items": 50, "accuracy": 0.8},
    next_batch: {"source": ROWS, "judgments": 5},
    select: {"checkpoints": CHECKPOINTS},
}
NEVER = [object(), b"ab", 1j, len, np.array(3)]
TABLES = [[["a", "b"]], [{"id": "a"}], [Path("a.csv")], np.ones((2, 2)), {"a": [1]}]
NOT_NUMBERS = ["3", True, *TABLES]
NOT_TEXT = [3, True, *TABLES]
WRONG = {
    "source": [3, True],
    "checkpoints": [3, None],
    "detail": ["no", 1, None, *TABLES],
    "items_only": ["no", 1, None, *TABLES],
    "available": [*NOT_TEXT, pd.DataFrame({"name": ["A"]})],
    "unlabelled": NOT_TEXT,
    "shares": [3, "90,10", {1: 90, 2: 10}, ["a", "b"], *TABLES],
    **dict.fromkeys(["by", "pick", "label", "at", "group_column"], NOT_TEXT),
}
ARGUMENTS = [
    (function, name)
    for function in SOUND
    for name in inspect.signature(function).parameters
    if name != "reading"
]


@pytest.mark.parametrize(("function", "name"), ARGUMENTS)
def test_a_wrong_type_is_refused_by_name(function, name):
    sound = {"items": 50} if (function, name) == (plan, "source") else SOUND[function]
    for value in [*NEVER, *WRONG.get(name, NOT_NUMBERS)]:
        with pytest.raises(InputError, match=f"^`?{name}`? "):
            function(**sound | {name: value})


def test_a_number_in_quotes_is_shown_to_be_text():
    with pytest.raises(InputError, match=r'not "500"\.'):
        plan(items="500", accuracy=0.8)


@pytest.mark.parametrize(
    ("function", "sound"),
    [
        (plan, SOUND[plan]),
        (select, SOUND[select]),
        (next_batch, {"judgments": 3, "unlabelled": ["a"], "items_only": True}),
    ],
)
def test_no_option_is_ignored_for_want_of_label_files(function, sound):
    with pytest.raises(InputError, match='no reading option "capcity"'):
        function(**sound, capcity=3)
    with pytest.raises(InputError, match="`item_column` needs"):
        function(**sound, item_column="id")


@pytest.mark.parametrize(
    ("unlabelled", "items"),
    [
        (pd.DataFrame({"id": ["a", "b"], "text": ["Oh good", "Thanks"]}), {"a", "b"}),
        (pd.Series(["a", None, " "]), {"a"}),
        ((n for n in np.arange(2)), {"0", "1"}),
        ([UUID(int=1)], {str(UUID(int=1))}),
    ],
)
def test_unlabelled_items_in_any_collection(unlabelled, items):
    batch = next_batch(judgments=50, unlabelled=unlabelled, items_only=True)
    assert set(batch.rows["item"]) == items


def test_a_first_batch_reads_its_items_in_the_given_encoding():
    listed = File("todo.csv", "id,text\na,привет\n".encode("cp1251"))
    batch = next_batch(judgments=1, unlabelled=listed, items_only=True, encoding="cp1251")
    assert batch.rows["text"] == ["привет"]


@pytest.mark.parametrize(
    "refused",
    [
        lambda: agreement(ROWS, by="round"),
        lambda: select(checkpoints=CHECKPOINTS, pick="best"),
        lambda: next_batch(judgments=5),
    ],
)
def test_refusals_make_sense_on_the_page(refused):
    with pytest.raises(InputError) as error:
        refused()
    assert not re.search("--|preview|items items", in_page_words(str(error.value)))
