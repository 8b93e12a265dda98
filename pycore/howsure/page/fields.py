"""The page's form fields: what people type in them, and what messages call them."""

import re
from typing import Any

from howsure.errors import InputError, reworded

_NAMES = {
    "accuracy": "Annotator accuracy",
    "annotator_column": "the annotator column",
    "annotator_group_column": "Group annotators by",
    "annotators": "a further file",
    "decisions": "Bring a sheet of decisions",
    "only_for": "a setting for one table or question",
    "pick": "Pick",
    "tool": "the tool",
    "at": "Checkpoint",
    "available": "Who is available",
    "budget": "Budget",
    "better": "Better scores are",
    "by": "Break down by",
    "capacity": "Capacity",
    "classes": "Labels",
    "cost": "Cost per judgment",
    "encoding": "Encoding",
    "escalate_after": "Escalate after",
    "extra": "Extras",
    "gold": "the known answers",
    "header": "First row",
    "item_column": "the item column",
    "items": "Items",
    "items_only": "Items only",
    "judgments": "Judgments",
    "label": "Label",
    "label_column": "the label column",
    "label_group": "the label columns",
    "layout": "the layout",
    "level": "the level of measurement",
    "machines": "the switches under “What was read”",
    "llm": "Model",
    "n": "Replies",
    "round": "Round",
    "demonstrations": "a file of demonstrations",
    "embeddings": "embeddings",
    "group_column": "the column of groups",
    "max_annotators": "Most annotators",
    "merge": "Count it as",
    "min_annotators": "Fewest annotators",
    "min_score": "Lowest score",
    "missing": "Codes that mean no answer",
    "multi_label": "An answer such as a;b",
    "order": "the order of labels",
    "prompt_column": "Prompts",
    "question": "the question",
    "question_column": "the question column",
    "redundancy": "Compare with",
    "seed": "Seed",
    "settle_after": "Settle after",
    "share": "Share",
    "shares": "Label shares",
    "size": "Items to check",
    "spread": "Spread of accuracy",
    "target_accuracy": "Target accuracy",
    "target_ci": "Target width",
    "target_reliability": "Target reliability",
    "text_column": "the text column",
    "threshold": "Threshold",
    "treat_as": "what it is",
    "unlabelled": "a list of unlabelled items",
}
_GROUPED = re.compile(r"\d{1,3}([,. ])\d{3}(\1\d{3})*")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)")


def in_page_words(message: str) -> str:
    """The message with each terminal option replaced by the name of its field."""

    message = re.sub(r"with --\w+-column", "in the preview of the table", message)
    return reworded(
        message, lambda name: _called(name) if name in _NAMES else f"“{name.replace('_', ' ')}”"
    )


def typed(
    fields: dict[str, Any], wholes: str = "", numbers: str = "", required: str = ""
) -> dict[str, Any]:
    """The fields that are filled in, with those named (spaces between) read as numbers."""
    values = {name: value for name, value in fields.items() if str(value).strip()}
    for name in required.split():
        if name in fields and name not in values:
            raise InputError(f"Fill in {_called(name)}.")
    for name in values.keys() & wholes.split():
        values[name] = _whole(name, values[name].strip())
    for name in values.keys() & numbers.split():
        values[name] = number(name, values[name])
    return values


def number(name: str, text: str) -> float:
    """0.75, 0,75 and 75% are the same. 1,500 could be two numbers, so it is refused."""
    text = text.strip()
    if text.endswith("%"):
        return number(name, text[:-1]) / 100
    if name == "budget" and text[:1] != "0" and _GROUPED.fullmatch(text):  # too small as 1.5
        return float(re.sub(r"\D", "", text))
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        either = f"{text.replace(',', '')} or {float(text.replace(',', '.')):g}"
        raise InputError(f"In {_called(name)}, {text} could be {either}. Type the one you mean.")
    if not _NUMBER.fullmatch(digits := text.replace(",", ".")):
        raise InputError(f'{_called(name)} must be a plain number, such as 0.5, not "{text}".')
    return float(digits)


def numbers(name: str, text: str) -> list[float]:
    """A comma parts them, unless something else does and no number has a point."""
    is_decimal = "." not in text and re.search(r"[\d%][\s;]+\d|\d,\d+,\s", text)
    parts = re.split(r",\s+|[\s;]+" if is_decimal else r"[\s;,]+", text.strip())
    return [number(name, part) for part in parts if part]


def _whole(name: str, text: str) -> int:
    digits = re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else text
    if not re.fullmatch(r"-?\d{1,18}", digits):
        raise InputError(f'{_called(name)} must be a whole number, not "{text}".')
    return int(digits)


def _called(name: str) -> str:
    words = _NAMES[name]
    return words if words[0].islower() else f"“{words}”"
