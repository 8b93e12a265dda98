"""The comparison of groups in words."""

from howsure.coefficients.groups.permutation import LEVEL
from howsure.data.results import Estimate, Table
from howsure.wording import count, figure, listed, sentences

APART = "Each person is judged against their own group, and each group has its own label."
HARDER = (
    "The items that they share have one judgment from each group, and may just be harder. To tell, "
    "have two people of one group judge some of those."
)
OTHER_LABELS = (
    "The items that they share have another mix of labels than the rest, so the figure between "
    "groups cannot be set against those within them."
)


def headline(table: Table, between: Estimate, differ: bool, divided: int, leaning: str) -> str:
    if between.value is None:
        return f"The groups cannot be compared. {between.reason}"
    within = listed(
        [
            f"{figure(r['alpha'], 2)} within “{r['group']}”"
            for r in table.rows()
            if r["alpha"] is not None
        ]
    )
    return sentences(
        "The groups of annotators see the items differently."
        if differ
        else "The groups lean different ways, but agree too well to be treated apart."
        if leaning
        else "The groups do not differ by enough, or clearly enough, to be treated apart.",
        leaning,
        f"Agreement is {f'{within}, and ' * bool(within)}{figure(between.value, 2)} between "
        "groups.",
        f"On {count(divided, 'item')}, two groups are each of one mind and opposed."
        if differ and divided
        else None,
    )


def about_the_test(p: float, least_p: float, is_first: bool, tried: int) -> str:
    among = f", allowing for the {tried} attributes tried" * (tried > 1)
    if least_p <= LEVEL:
        return (
            "Dealing the annotators into such groups at random parts them as much with p = "
            f"{p:.3f}{among}."
        )
    ways = round(1 / least_p)
    return (
        "There are too few annotators to say whether other people of these groups would differ "
        f"too: so few can be split into such groups in only {ways} ways, so the p-value cannot "
        f"fall below {least_p:.2f}. "
        + ("Of those ways, this one parts them most." if is_first else f"Here p = {p:.2f}{among}.")
    )
