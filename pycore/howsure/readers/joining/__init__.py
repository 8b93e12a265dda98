"""Several files as one study: whose each file is, and which items and questions are the same."""

from howsure.readers.answers import Answers
from howsure.readers.joining.annotators import name_annotators
from howsure.readers.joining.items import match_items
from howsure.readers.joining.questions import match_questions, separate_questions
from howsure.readers.options import ReadOptions


def join(parts: list[Answers], options: ReadOptions) -> None:
    if len(parts) > 1 and "item_column" not in options:
        match_items(parts)
    named = {name for part in parts if part.identity == "given" for name in part.annotator.values}
    name_annotators([part for part in parts if part.identity == "file"], named, options)
    if len(parts) > 1:
        separate_questions(parts)
        match_questions(parts, options)
