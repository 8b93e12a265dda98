"""The agreement table for a paper, and the files that go with it."""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from howsure.coefficients import QuestionAgreement, disagreements
from howsure.coefficients.interpretation import level_name, with_interval
from howsure.coefficients.sampling_bias import CHECKS, SAMPLING_BIAS, SCREENED
from howsure.data.cells import natural
from howsure.data.results import Estimate, Table
from howsure.data.study import Decision, Study
from howsure.exports import markup
from howsure.exports.markup import PrintedTable
from howsure.exports.tables import to_bytes, utf8
from howsure.wording import precise_percent
from howsure.workflows.agreement import Agreement

_MAIN = (
    "Agreement between {}: Krippendorff's alpha with its 95% interval, raw agreement "
    "between pairs of judgments, and unanimous items. All rest on the items with two judgments "
    "or more, whose number is the last in each row."
)
_OTHERS = (
    "Other agreement coefficients, with 95% intervals. Fleiss' kappa is Gwet's variant, which "
    "allows unequal numbers of judgments."
)
_WEIGHTED = "Weighted Cohen's kappa and Gwet's AC2, with 95% intervals."
_INTRACLASS = (
    "Intraclass correlations of a single rating and of an item's mean, with 95% intervals. ICC(1) "
    "is the one-way form, and ICC(2) the two-way form for absolute agreement."
)
_CONGER = " * Conger's extension to more than two annotators."
_BIASES = {
    SAMPLING_BIAS: " Disputed items got further judgments, which biases these figures.",
    CHECKS: " A few items that many annotators judged weigh heavily in alpha.",
    SCREENED: " The items that were judged twice are unlike the rest.",
}


def markdown(agreement: Agreement) -> str:
    return "\n".join(map(markup.markdown, printed_tables(agreement)))


def latex(agreement: Agreement) -> str:
    """Tables to `\\input`. They need no package."""
    return markup.latex(list(printed_tables(agreement)))


def file_names(agreement: Agreement, format: str = "csv") -> list[str]:
    return [*(f"{name}.{format}" for name in _TABLES), *_TEXTS]


def file(agreement: Agreement, name: str) -> bytes:
    """One of `file_names`."""
    if name in _TEXTS:
        return utf8(_TEXTS[name](agreement))
    stem, _, format = name.partition(".")
    return to_bytes(_TABLES[stem](agreement), format)


def printed_tables(agreement: Agreement) -> Iterator[PrintedTable]:
    """Alpha first, then the other coefficients, then the weighted ones if any scale is ordered."""
    parts = list(agreement.parts())
    who, rows = _who(parts), [(_name(p, agreement), *_main_cells(p)) for p in parts]
    header = ("Question", "Items", who.capitalize(), "Level", "Alpha", "Raw", "Unanimous")
    yield PrintedTable(_MAIN.format(who) + _biases(parts), header, rows)

    def kappas(p: QuestionAgreement) -> tuple[str, ...]:
        cohen = _kappa(p.cohen_kappa, p.conger_kappa)
        return _name(p, agreement), cohen, with_interval(p.fleiss_kappa), with_interval(p.gwet_ac1)

    def weighted(p: QuestionAgreement) -> tuple[str, ...]:
        linear = _kappa(p.cohen_kappa_linear, p.conger_kappa_linear)
        quadratic = _kappa(p.cohen_kappa_quadratic, p.conger_kappa_quadratic)
        return _name(p, agreement), linear, quadratic, with_interval(p.gwet_ac2)

    header_of_kappas = ("Question", "Cohen's kappa", "Fleiss' kappa", "Gwet's AC1")
    yield PrintedTable(
        _OTHERS + _biases(parts) + _footnote(parts), header_of_kappas, [kappas(p) for p in parts]
    )
    if ordered := [p for p in parts if p.gwet_ac2]:
        titles = ("Question", "Kappa, linear", "Kappa, quadratic", "AC2, quadratic")
        yield PrintedTable(_WEIGHTED + _footnote(ordered), titles, [weighted(p) for p in ordered])
        rows = [(_name(p, agreement), *_correlations(p)) for p in ordered]
        yield PrintedTable(_INTRACLASS, ("Question", "Form", "One rating", "The mean"), rows)


def _who(parts: list[QuestionAgreement]) -> str:
    """A paper must not pass models off as people."""
    if not any(part.study.machines for part in parts):
        return "annotators"
    are_all = all(len(part.study.machines) >= part.study.n_annotators for part in parts)
    return "models" if are_all else "annotators and models"


def _name(part: QuestionAgreement, agreement: Agreement) -> str:
    if part.group is None:
        return part.question or "Label"
    group = f"{agreement.by} = {part.group}"
    return f"{part.question}, {group}" if len(agreement.questions) > 1 else group


def _main_cells(part: QuestionAgreement) -> tuple[str, ...]:
    raw, rated = part.percent_agreement.value, part.alpha.as_rating
    return (
        f"{part.items:,}",
        "unknown" if part.annotators is None else f"{part.annotators:,}",
        level_name(part.alpha.level) + " or interval" * bool(rated),
        with_interval(part.alpha) + f" or {with_interval(rated)}" * bool(rated),
        "undefined" if raw is None else precise_percent(raw),
        f"{part.unanimous_items:,} of {part.compared_items:,}",
    )


def _correlations(part: QuestionAgreement) -> tuple[str, ...]:
    form = (part.icc_form or "").removesuffix("k)")
    return f"{form[:-1]})", *(
        with_interval((part.icc or {}).get(form + end)) for end in ("1)", "k)")
    )


def _kappa(cohen: Estimate | None, conger: Estimate | None) -> str:
    return f"{with_interval(conger)}*" if conger else with_interval(cohen)


def _biases(parts: list[QuestionAgreement]) -> str:
    """The table travels without the notes."""
    return "".join(words for note, words in _BIASES.items() if any(note in p.notes for p in parts))


def _footnote(parts: list[QuestionAgreement]) -> str:
    return _CONGER if any(part.conger_kappa for part in parts) else ""


def _coefficients(agreement: Agreement) -> Table:
    def keys(part: QuestionAgreement) -> dict[str, str | None]:
        return {"question": part.question} | ({"group": part.group} if agreement.by else {})

    return _stacked((keys(part), part.coefficients) for part in agreement.parts())


def _disagreements(agreement: Agreement) -> Table:
    """With columns to fill in, so that it can come back as a sheet of decisions."""

    def sheet(study: Study) -> Table:
        table = disagreements(study)
        own = [study.decisions.get(item, Decision("")) for item in table["item"]]
        return Table(table, decision=[d.label for d in own], note=[d.note for d in own])

    return _stacked(({"question": q.question}, sheet(q.study)) for q in agreement.questions)


def _resolved(agreement: Agreement) -> Table:
    """Each item's answer to every question, where it is decided, known or undisputed."""
    studies = [part.study for part in agreement.questions]
    items = sorted({item for study in studies for item in study.items}, key=natural)
    table, unresolved = Table(item=studies[0].as_given("item", items)), Counter[str]()
    for study in studies:
        agreed = np.flatnonzero(study.most_votes == study.per_item)
        first = study.label[study.per_item.cumsum() - study.per_item]
        answers = {study.items[i]: study.labels[first[i]] for i in agreed}
        answers |= {**study.gold, **study.decided}
        table[f"label:{study.question}" if studies[1:] else "label"] = list(map(answers.get, items))
        unresolved.update(item for item in study.items if item not in answers)
    return Table(table, unresolved=[unresolved[item] for item in items])


def _stacked(tables: Iterator[tuple[dict[str, str | None], Table]]) -> Table:
    """One table under another, each with leading columns that say whose it is."""
    stacked = Table()
    for keys, table in tables:
        for name, column in ({k: [v] * table.height for k, v in keys.items()} | table).items():
            stacked.setdefault(name, []).extend(column)
    return stacked


_TABLES: dict[str, Callable[[Agreement], Table]] = {
    "agreement": lambda agreement: agreement.table,
    "coefficients": _coefficients,
    "disagreements": _disagreements,
    "resolved": _resolved,
}
_TEXTS = {"agreement.md": markdown, "agreement.tex": latex}
