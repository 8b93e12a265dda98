"""The browser front: a job's name and its arguments as JSON in; JSON or a file out."""

import json
import traceback
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import Any, TypeVar

import msgspec

from howsure.data.results import plain
from howsure.errors import AmbiguousReading, InputError
from howsure.page.fields import in_page_words
from howsure.page.session import Session, Source
from howsure.page.shapes import Offer, Plain, encoded
from howsure.readers.options import combined

__all__ = ["Session", "answer"]

_Reply = TypeVar("_Reply")
Packer = Callable[[Iterable[bytes], str], _Reply]  # of a reply's chunks and its media type


def answer(session: Session, job: str, request: str, pack: Packer[_Reply]) -> _Reply:
    """The file that the job makes, or JSON with its `result` or the `problem` that stopped it."""
    arguments = json.loads(request)
    try:
        module, _, name = job.partition(".")
        function = getattr(import_module(f"howsure.page.jobs.{module}"), name)
        kinds = {"source": Source | None} | function.__annotations__
        given = {n: msgspec.convert(own, kinds.get(n, Any)) for n, own in arguments.items()}
        result = function(session, **given)
        if isinstance(result, bytes | Iterator):
            return pack([result] if isinstance(result, bytes) else result, "")
        return _json({"result": result.value if isinstance(result, Plain) else plain(result)}, pack)
    except InputError as error:
        problem = _refusal(error, arguments.get("source") or {}) | {"reading": job == "study.read"}
    except (ModuleNotFoundError, MemoryError):
        raise  # the worker's to mend: it fetches the package, or is replaced
    except Exception as error:
        traceback.print_exc()
        message = f"howsure met a fault of its own ({error!r}). Please report it."
        problem = {"kind": "crash", "message": message}
    return _json({"problem": problem}, pack)


def _refusal(error: InputError, source: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(error, AmbiguousReading):
        return {"kind": "input", "message": in_page_words(error.message)}
    said = source.get("reading", {})
    readings = [
        Offer(own.summary, combined(said, own.keywords), tuple(own.previews))
        for own in error.readings
    ]
    return {"kind": "input", "message": in_page_words(error.cause), "readings": plain(readings)}


def _json(reply: dict[str, Any], pack: Packer[_Reply]) -> _Reply:
    return pack(_chunks(reply), "application/json")


def _chunks(value: Any, depth: int = 3) -> Iterator[bytes]:
    """An entry at a time, so that a large table is never held whole as text."""
    if depth and value and isinstance(value, dict):
        for place, (key, entry) in enumerate(value.items()):
            yield f"{',' if place else '{'}{json.dumps(str(key))}:".encode()
            yield from _chunks(entry, depth - 1)
        yield b"}"
    else:
        yield bytes(encoded(value))
