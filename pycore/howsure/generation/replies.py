"""Replies, in the shape of an OpenAI batch's results, to candidates. Whatever is amiss is
counted."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Any
from unicodedata import category

from howsure.data.cells import encodable, fold
from howsure.data.results import Table
from howsure.generation.prompts import Example, Request
from howsure.generation.recipe import Recipe
from howsure.readers.tools.generated import ORIGIN

Reply = Mapping[str, Any]  # a chat completion; empty for a request that failed

FATES = ("candidates", "empty", "cut_off", "refused", "malformed", "duplicate", "failed", "missing")

# Most servers do not mark a refusal. These are the stock openings, and an apology alone is none.
_REFUSAL = re.compile(
    r"(?i)((i'm|i am) sorry|sorry|i apologi[sz]e|as an ai[\w ]*)?[,.]? ?(but )?"
    r"i( can't| cannot| can not| won't| am unable to|'m unable to) "
    r"(help with|help you with|assist|comply|fulfill?|do that|provide that|"
    r"(create|generate|write) )"
)
_WRONG_SHAPE = (AttributeError, LookupError, TypeError, ValueError)


def replies_in(lines: Iterable[bytes]) -> dict[str, Reply]:
    """By request, in any order. A success outweighs a failure, and a torn line is passed over."""
    found: dict[str, Reply] = {}
    for line in lines:
        with suppress(*_WRONG_SHAPE, RecursionError):
            record = json.loads(line)
            if "response" in record or "error" in record:
                response = record.get("response") or {}
                is_sound = not record.get("error") and response.get("status_code") == 200
                found[record["custom_id"]] = (
                    found.get(record["custom_id"])
                    or (response.get("body") if is_sound else None)
                    or {}
                )
    return found


def result_line(request: str, reply: Reply) -> dict[str, Any]:
    return {"custom_id": request, "response": {"status_code": 200, "body": reply}, "error": None}


def candidates_of(
    recipe: Recipe,
    requests: Sequence[Request],
    replies: Mapping[str, Reply],
    pool: Sequence[Example],
    round: int,
) -> tuple[Table, dict[str, int]]:
    last, fates, rows = recipe.fields[-1], Counter[str](), []
    seen = {_plain(own.values[last]) for own in pool}
    for request in requests:
        reply = replies.get(request.id)
        fate, values = ("missing", {}) if reply is None else _read(reply, recipe, request)
        if values and _plain(values[last]) in seen:
            fate = "duplicate"
        elif values and reply:
            seen.add(_plain(values[last]))
            about = {"group": request.target.id, "class": request.of_class, "round": round}
            about |= {"model": encodable(str(reply.get("model") or "")), "origin": ORIGIN}
            # Another model, or another run, answers the same request with another text.
            item = f"{request.id}-{sha256(json.dumps(values).encode()).hexdigest()[:4]}"
            rows.append({"item": item, **request.target.values, **values, **about})
        fates[fate] += 1
    return Table.from_rows(rows), {fate: fates[fate] for fate in FATES}


def _read(reply: Reply, recipe: Recipe, request: Request) -> tuple[str, dict[str, str]]:
    try:
        choice = reply["choices"][0]
        message, ending = choice["message"], choice.get("finish_reason")
        text = re.sub(r"(?s)^\s*<think>.*?</think>", "", message.get("content") or "").strip()
    except _WRONG_SHAPE:
        return "failed", {}
    values = _fields(encodable(text), recipe)
    if (
        message.get("refusal")
        or ending == "content_filter"
        or any(_REFUSAL.match(own.replace("’", "'")) for own in (text, *values.values()))
    ):
        return "refused", {}
    if ending == "length":
        return "cut_off", {}
    if not text:
        return "empty", {}
    # A model may answer a title of its own, or only repeat what it was told.
    is_astray = any(
        _plain(values.pop(n, own)) != _plain(own) for n, own in request.target.values.items()
    )
    is_echo = text.count(" ") > 4 and _plain(text) in _plain(recipe.classes[request.of_class])
    is_whole = len(values) == len(recipe.written)
    return ("candidates", values) if is_whole and not (is_astray or is_echo) else ("malformed", {})


def _fields(text: str, recipe: Recipe) -> dict[str, str]:
    """A reply may leave out its first caption, repeat what was given, or run on."""
    captions = (re.escape(own.strip()) for own in recipe.captions)
    # Within a line, "a hard question: nobody knows" holds no caption.
    each = (rf"(?:^[ \t]*[*#]* ?(?i:{own})|(?<=\s)[*#]*{own})()\**" for own in captions)
    marks = list(re.finditer("|".join(each), text, re.M))
    starts = [(len(recipe.given), 0), *(((mark.lastindex or 0) - 1, mark.end()) for mark in marks)]
    ends = [*(mark.start() for mark in marks), len(text)]
    values: dict[str, str] = {}
    for (place, start), end in zip(starts, ends, strict=True):
        name, value = recipe.fields[place], text[start:end].strip()
        if recipe.fields[-1] in values and (place < len(recipe.given) or start != starts[1][1]):
            break
        if value:
            values[name] = value  # a caption of its own outweighs a preamble
    if (
        not marks
        and len(lines := [own for own in text.split("\n") if own.strip()])
        == len(recipe.written)
        > 1
    ):
        return dict(zip(recipe.written, map(str.strip, lines), strict=True))
    return {name: values[name] for name in recipe.fields if name in values}


def _plain(text: str) -> str:
    """Its letters, digits and marks: in Thai or Hindi a mark makes another word."""
    kept = (own if category(own)[0] in "LNM" else " " for own in fold(text))
    return " ".join("".join(kept).split()) or text
