import pytest

from howsure import InputError
from howsure.page.fields import in_page_words, number, numbers, typed


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.75", 0.75),
        (" 0,75 ", 0.75),
        ("75%", 0.75),
        (".5", 0.5),
        ("0,125", 0.125),
        ("1500", 1500),
    ],
)
def test_numbers_as_people_type_them(text, value):
    assert number("cost", text) == value


@pytest.mark.parametrize("text", ["1,500", "nan", "inf", "1.2.3", "$3", "1_0"])
def test_doubtful_numbers_are_refused_by_their_fields_name(text):
    with pytest.raises(InputError, match="Cost per judgment"):
        number("cost", text)


@pytest.mark.parametrize("text", ["12000", "12,000", "12.000", "12 000"])
def test_whole_numbers_may_be_grouped(text):
    assert typed({"items": text, "budget": " "}, "items", "budget") == {"items": 12_000}


@pytest.mark.parametrize("text", ["2.5", "1,20", "ten", ""])
def test_a_required_whole_number_must_be_one(text):
    with pytest.raises(InputError, match="Items"):
        typed({"items": text}, wholes="items", required="items")


def test_messages_name_fields_and_leave_users_text_alone():
    message = in_page_words('--target-ci is too small for "--items".')
    assert message == '“Target width” is too small for "--items".'


@pytest.mark.parametrize(
    "text",
    [
        "0.7,0.2,0.1",
        "0.7, 0.2, 0.1",
        "0,7 0,2 0,1",
        "0,7; 0,2; 0,1",
        "0,7, 0,2, 0,1",
        "70%,20%,10%",
    ],
)
def test_shares_as_people_type_them(text):
    assert numbers("shares", text) == pytest.approx([0.7, 0.2, 0.1])


@pytest.mark.parametrize("text", ["1,500", "1500", "1 500", "1.500"])
def test_a_budget_may_be_grouped(text):
    assert number("budget", text) == 1_500
