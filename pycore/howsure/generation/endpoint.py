"""Asking an OpenAI-compatible server. Each reply is put on disk at once, so none is paid for
twice."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock
from typing import Any
from urllib.parse import urlsplit

from howsure import progress
from howsure.errors import InputError
from howsure.generation.prompts import Request
from howsure.generation.replies import Reply, replies_in, result_line

KEY = "OPENAI_API_KEY"

_RETRIES = 4
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_GIVE_UP = 20  # failures in a row


def client_for(endpoint: str) -> Any:
    key = os.environ.get(KEY, "")
    try:
        address = urlsplit(endpoint)
    except ValueError:
        address = urlsplit("")
    if address.scheme not in ("http", "https") or not address.hostname:
        raise InputError("--endpoint is the server's address, such as http://localhost:8080/v1.")
    if key and address.scheme == "http" and address.hostname not in _LOOPBACK:
        raise InputError(
            f"Over http, {KEY} would travel unencrypted. Use https, or unset it if the server "
            "needs none."
        )
    try:
        import openai
    except ImportError:
        raise InputError(
            '--endpoint needs the openai client. Install it with: pip install ".[generate]"'
        ) from None
    return openai.OpenAI(base_url=endpoint, api_key=key or "none", max_retries=_RETRIES)


def only_model(client: Any) -> str:
    import openai

    with suppress(openai.OpenAIError, AttributeError, TypeError, ValueError):
        (model,) = client.models.list().data
        return str(model.id)
    raise InputError("Name the model with --llm, since the server does not offer just one.")


def ask(
    client: Any, requests: Sequence[Request], llm: str, journal: Path, concurrency: int
) -> tuple[dict[str, Reply], int, str]:
    """The replies, how many of them were in the journal already, and the last failure in words."""
    import openai

    replies: dict[str, Reply] = {}
    lock, stop, failures, last = Lock(), Event(), 0, ""
    fatal = (openai.AuthenticationError, openai.PermissionDeniedError, openai.NotFoundError)

    def one(request: Request) -> None:
        nonlocal failures, last
        if stop.is_set():
            return
        try:
            body = dict(request.body)
            raw = client.chat.completions.with_raw_response.create(
                model=llm, messages=body.pop("messages"), extra_body=body | {"model": llm}
            )
            reply = json.loads(_without_key(raw.text, client))
            if not isinstance(reply, dict) or not reply.get("choices"):
                raise ValueError("the reply is no chat completion")
        except (openai.OpenAIError, ValueError) as error:
            with lock:
                replies[request.id], failures, last = (
                    {},
                    failures + 1,
                    _without_key(str(error), client)[:300],
                )
            is_down = isinstance(error, openai.APIConnectionError) and failures >= concurrency
            if isinstance(error, fatal) or is_down or failures >= _GIVE_UP:
                stop.set()
            return
        with lock:
            replies[request.id], failures = reply, 0
            # The line break comes first, to close a line that a crash left open.
            file.write(f"\n{json.dumps(result_line(request.id, reply) | {'llm': llm})}".encode())
            file.flush()

    try:
        journal.parent.mkdir(parents=True, exist_ok=True)
        with journal.open("a+b") as file, ThreadPoolExecutor(concurrency) as pool:
            file.seek(0)
            ending = f'"llm": {json.dumps(llm)}}}'.encode()
            earlier = replies_in(line for line in file if line.rstrip().endswith(ending))
            replies |= {own.id: earlier[own.id] for own in requests if earlier.get(own.id)}
            resumed = len(replies)
            try:
                waiting = [pool.submit(one, own) for own in requests if not earlier.get(own.id)]
                for done, future in enumerate(as_completed(waiting), start=resumed + 1):
                    future.result()
                    progress.report(
                        f"Generating: {done:,} of {len(requests):,}", done / len(requests)
                    )
            finally:
                stop.set()  # on an interrupt, those under way are still awaited and kept
    except OSError as error:
        raise InputError(f'Could not keep the replies in "{journal}": {error.strerror}.') from error
    return replies, resumed, last


def _without_key(text: str, client: Any) -> str:
    """A server may quote the key back. Local ones take short stand-ins, which are no secret."""
    return text.replace(client.api_key, "(the key)") if len(client.api_key) >= 8 else text
