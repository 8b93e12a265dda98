"""The worker's script: it carries messages between JavaScript and `howsure.page`."""

import gc
import json
from collections.abc import Iterable
from typing import Any

import js
import pyodide_js
from pyodide.ffi import to_js

gc.disable()  # imports make many objects and no garbage

from howsure import page, progress  # noqa: E402

gc.freeze()
gc.enable()

# The package that holds each module which is fetched only when needed.
ON_DEMAND = {
    "numpy.random": "numpy-random",
    "python_calamine": "python-calamine",
    "xlsxwriter": "xlsxwriter",
}

session = page.Session()


def tell_progress(stage: str, done: float) -> None:
    js.postMessage(to_js({"progress": {"stage": stage, "done": done}}))


def hold(file_id: int, name: str, content: Any) -> None:
    session.hold(file_id, name, content.to_bytes())


def keep_only(file_ids: str) -> None:
    session.keep_only(json.loads(file_ids))


def as_blob(chunks: Iterable[bytes]) -> Any:
    """The browser keeps a blob outside this tab's memory, so each chunk becomes one at once."""
    return js.Blob.new(to_js([js.Blob.new(to_js([chunk])) for chunk in chunks]))


async def ask(job: str, request: str) -> Any:
    try:
        with progress.listening(tell_progress):
            reply = page.answer(session, job, request, as_blob)
        # Pyodide hands a string over one character at a time, and bytes all at once.
        return to_js(reply.encode()) if isinstance(reply, str) else reply
    except ModuleNotFoundError as missing:
        await pyodide_js.loadPackage(ON_DEMAND.pop(missing.name or ""))
        return await ask(job, request)


__export__ = ["hold", "keep_only", "ask"]
