"""The worker's script: it carries messages between JavaScript and `howsure.page`."""

import gc
import importlib
import json
import time
from collections.abc import Iterable
from typing import Any

import js
import pyodide_js
from pyodide.ffi import to_js

gc.disable()  # imports make many objects and no garbage

from howsure import page, progress  # noqa: E402

gc.freeze()
gc.set_threshold(200_000)  # tables make very many objects, and hardly any cycles
gc.enable()

# The package that holds each module which is fetched only when needed.
ON_DEMAND = {
    "arro3": "arro3-core",
    "arro3.io": "arro3-io",
    **{
        f"howsure.{name}": "howsure-later"
        for name in ("curation", "exports", "generation", "judges", "planning")
    },
    "numpy.random": "numpy-random",
    "python_calamine": "python-calamine",
    "xlsxwriter": "xlsxwriter",
}

TELL_EVERY = 0.1  # seconds: drawing the bar more often would take time from the work
BLOB_BYTES = 2**20  # each blob is a call to another process

session, told = page.Session(), ("", 0.0)


def tell_progress(stage: str, done: float) -> None:
    global told
    if stage != told[0] or time.monotonic() - told[1] > TELL_EVERY:
        told = stage, time.monotonic()
        js.postMessage(to_js({"progress": {"stage": stage, "done": done}}))


async def hold(file_id: int, name: str, blob: Any) -> None:
    session.hold(file_id, name, (await blob.arrayBuffer()).to_bytes())


def keep_only(file_ids: str) -> None:
    session.keep_only(json.loads(file_ids))


def as_blob(chunks: Iterable[bytes], kind: str) -> Any:
    """A blob is kept outside this tab's memory, and reaches the page without a copy."""
    parts, waiting = [], bytearray()
    for chunk in chunks:
        waiting += chunk
        if len(waiting) > BLOB_BYTES:
            parts.append(js.Blob.new(to_js([waiting])))
            waiting.clear()
    return js.Blob.new(to_js([*parts, waiting]), type=kind)


async def ask(job: str, request: str) -> Any:
    try:
        with progress.listening(tell_progress):
            return page.answer(session, job, request, as_blob)
    except ModuleNotFoundError as missing:
        await pyodide_js.loadPackage(ON_DEMAND.pop(missing.name or ""))
        importlib.invalidate_caches()  # arro3 is one package in two wheels
        return await ask(job, request)


__export__ = ["hold", "keep_only", "ask"]
