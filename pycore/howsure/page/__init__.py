"""The browser front: a job's name and its arguments as JSON in; JSON or a file out."""

import json
import traceback
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import Any, TypeVar

from howsure.errors import AmbiguousInput, InputError
from howsure.page.fields import in_page_words
from howsure.page.session import Session
from howsure.page.shapes import Plain
from howsure.readers import LAYOUTS
from howsure.readers.options import flag
from howsure.results import plain

__all__ = ["Session", "answer"]

_File = TypeVar("_File")


def answer(
    session: Session, job: str, request: str, as_file: Callable[[Iterable[bytes]], _File]
) -> str | _File:
    """JSON with the job's `result` or the `problem` that stopped it, or the file that it makes."""
    try:
        module, _, name = job.partition(".")
        function = getattr(import_module(f"howsure.page.jobs.{module}"), name)
        result = function(session, **json.loads(request))
        if isinstance(result, bytes | Iterator):
            return as_file([result] if isinstance(result, bytes) else result)
        return _json({"result": result.value if isinstance(result, Plain) else plain(result)})
    except InputError as error:
        return _json({"problem": _refusal(error) | {"reading": job == "study.read"}})
    except (ModuleNotFoundError, MemoryError):
        raise  # the worker's to mend: it fetches the package, or is replaced
    except Exception as error:
        traceback.print_exc()
        message = f"howsure met a fault of its own ({error!r}). Please report it."
        return _json({"problem": {"kind": "crash", "message": message}})


def _refusal(error: InputError) -> dict[str, Any]:
    if not isinstance(error, AmbiguousInput):
        return {"kind": "input", "message": in_page_words(str(error))}
    words = LAYOUTS if error.option == "layout" else {}
    return {
        "kind": "input",
        "message": in_page_words(f"{error.cause} Choose {flag(error.option)}:"),
        "option": error.option,
        "choices": [(choice, words.get(choice, choice)) for choice in error.choices],
    }


def _json(reply: dict[str, Any]) -> str:
    return json.dumps(reply, separators=(",", ":"), allow_nan=False)
