"""The columns of each result table that the page may rely on. A test holds real answers to them."""

from typing import Any, Literal, NotRequired, TypedDict

Figure = float | None
Status = Literal["settled", "open", "expert", "gold", "decided", "unlabelled"]
Verdict = Literal["reliable", "mixed", "chance", "inverted", "too_little_data"]


def _row(name: str, figures: str = "", counts: str = "", texts: str = "", **others: Any) -> Any:
    kinds = (figures, Figure), (counts, float), (texts, str)
    columns = {column: kind for names, kind in kinds for column in names.split()}
    make: Any = TypedDict
    return make(name, columns | others)


class Items(TypedDict):
    """By column, since there can be hundreds of thousands of rows."""

    item: list[str]
    text: list[str]
    label: list[str | None]
    p: list[Figure]
    p_low: list[Figure]
    p_high: list[Figure]
    judgments: list[int]
    votes: list[str]
    tie: list[bool]
    difficulty: list[Figure]
    discrimination: list[Figure]
    codebook_flag: list[bool]
    status: list[Status]
    differs_from_majority: list[bool]
    changes_with_model: list[bool]
    note: list[str]
    score: NotRequired[list[Figure]]
    score_low: NotRequired[list[Figure]]
    score_high: NotRequired[list[Figure]]
    mean: NotRequired[list[Figure]]
    share: NotRequired[list[Figure]]
    share_low: NotRequired[list[Figure]]
    share_high: NotRequired[list[Figure]]
    divides_groups: NotRequired[list[bool]]


_TEXT: Any = str | None
_MAYBE: Any = NotRequired[str | None]
_ANY_FIGURE: Any = NotRequired[Figure]
_OF_RATERS = [
    f"{name}{end}" for name in ("severity", "consistency") for end in ("", "_low", "_high")
]
_ALPHA = "alpha alpha_low alpha_high"
_SELECTED = _row(
    "Selected",
    texts="item text",
    **dict.fromkeys(("group", "label", "why"), _MAYBE),
    **dict.fromkeys(("variability", "p", "score"), _ANY_FIGURE),
)

# By the class and field that holds the table, or the section around it.
ROWS = {
    "Analysis.annotators": _row(
        "Annotator",
        "ability ability_se ability_low ability_high accuracy accuracy_low accuracy_high",
        "judgments",
        "annotator verdict_name reason",
        verdict=Verdict,
        same_answer=_TEXT,
        confusion=_TEXT,
        copy_of=_TEXT,
        kind=Literal["person", "machine"],
        group=_TEXT,
        changed_at=_TEXT,
        change=_TEXT,
        **dict.fromkeys(_OF_RATERS, _ANY_FIGURE),
    ),
    "Summary.by_label": _row(
        "LabelErrors",
        "recall recall_low recall_high",
        "items expected_wrong expected_missed settled",
        "label",
    ),
    "Overview.status": _row("StatusCount", "", "items", "name meaning", status=Status),
    "Overview.balance": _row("LabelBalance", "", "judgments items settled share", "label"),
    "Overview.confidence": _row("Bin", "", "p_from p_to items"),
    "Overview.scores": _row("ScoreBin", "", "score_from score_to items"),
    "Overview.steps": _row("Step", texts="view title why"),
    "AuditReport.calibration": _row(
        "CalibrationBin", "", "p_from p_to items p accuracy accuracy_low accuracy_high"
    ),
    "Codebook.pairs": _row("CodebookPair", "", "items", "ablest others reading", flagged=bool),
    "Codebook.items": _row(
        "CodebookItem", texts="item text votes", ablest=_TEXT, others=_TEXT, flagged=bool
    ),
    "ItemDetail.probabilities": _row(
        "Probability", "p", "votes start from_votes from_gold", "label"
    ),
    "ItemDetail.votes": _row(
        "Vote", texts="label", effects=list[float], counted=bool, annotator=_TEXT, verdict=_TEXT
    ),
    "AnnotatorDetail.confusions": _row("Confusion", "", "judgments share", "truth vote"),
    "AnnotatorDetail.usage": _row("Usage", "crowd_share", "judgments share", "label"),
    "AnnotatorDetail.misses": _row("Miss", "p", "", "item text label vote"),
    "AuditSheet.rows": dict[str, str],
    "Download.balance": _row("Kept", "share_before share_after", "before after", "label"),
    "Agreement.table": _row(
        "AgreementRow",
        f"{_ALPHA} alpha_as_rating alpha_as_rating_low alpha_as_rating_high percent_agreement",
        "items unanimous_items compared_items",
        "level verdict",
        question=_TEXT,
        group=_MAYBE,
    ),
    "QuestionAgreement.coefficients": _row(
        "CoefficientRow", "value low high", "", "coefficient note"
    ),
    "Detail.labels": _row("LabelAgreement", f"agreement unanimity {_ALPHA}", "judgments", "label"),
    "Detail.coincidences": _row("Coincidence", "", "observed expected", "label other"),
    "Detail.pairs": _row(
        "Pair",
        "kappa kappa_low kappa_high",
        "items agreement place other_place",
        "annotator other",
        kappa_quadratic=_ANY_FIGURE,
    ),
    "Detail.without": _row("Without", "alpha change", "judgments", "annotator"),
    "Detail.merges": _row("Merge", "alpha change", "", "label other"),
    "Detail.disagreements": _row("Disagreement", texts="item text votes who"),
    "Plan.rows": _row(
        "PlanRow",
        f"{_ALPHA} width width_low width_high cost majority_accuracy",
        "annotators_per_item judgments",
    ),
    "Plan.curves": _row(
        "CurvePoint",
        "cost accuracy_low accuracy_high",
        "per_item judgments accuracy",
        "name",
        strategy=Literal["majority", "model", "adaptive"],
    ),
    "Plan.reliability": _row(
        "Reliability", "cost", "raters reliability reliability_low reliability_high judgments"
    ),
    "Comparison.systems": _row(
        "System",
        "low high",
        "score rank rank_low rank_high judgments",
        "system",
        win_rate=NotRequired[float],
    ),
    "Comparison.pairs": _row(
        "SystemPair", "low high more_items", "difference p_adjusted", "system other", different=bool
    ),
    "Groups.table": _row("Group", _ALPHA, "annotators judgments", "group", mean=NotRequired[float]),
    "Groups.shares": _row("GroupShare", "", "share", "group label"),
    "Groups.items": _row("Dividing", texts="item text votes"),
    "Timeline.periods": _row("Period", _ALPHA, "judgments", "period"),
    "Timeline.annotators": _row("Stint", "accuracy seconds", "judgments", "annotator period"),
    "Judging.judges": _row(
        "Judge",
        "winning_rate advantage agreement agreement_low agreement_high people_agreement",
        "people items parts_from_unanimous",
        "judge verdict baseline",
        passes=bool,
        confusion=_TEXT,
        severity=_ANY_FIGURE,
    ),
    "Judging.people": _row("Contest", "", "items advantage p", "judge annotator", won=bool),
    "Judging.misses": _row("JudgeMiss", "", "votes", "judge item text people answer"),
    "Judging.estimates": _row(
        "Powered",
        "judge_alone people people_low people_high estimate low high items_saved",
        "items labelled",
        "judge measure",
        group=_TEXT,
    ),
    "Batch.rows": _row("Assignment", "gain", "", "item text", annotator=NotRequired[str]),
    "Batch.workload": _row("Workload", "", "judgments", "annotator", newcomer=bool),
    "Batch.expert": _row("ForExpert", "", "judgments", "item text"),
    "Selection.table": _SELECTED,
    "Picks.picked": _SELECTED,
    "Rounds.rounds": _row(
        "Round",
        f"{_ALPHA} share_kept accuracy accuracy_low accuracy_high baseline",
        "candidates annotated judgments kept",
        "round",
    ),
    "Rounds.moderation": _row("BestOf", "", "n share low high groups"),
}
