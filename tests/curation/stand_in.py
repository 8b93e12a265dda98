"""A stand-in for a language model and for annotators. All that they write is synthetic."""

import csv
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random

from openai.types.chat import ChatCompletion

OPENINGS = {
    True: ["People differ on this, and it depends on", "It is hard to say, since much turns on"],
    False: ["Obviously yes, and only fools worry about", "No doubt at all, so stop whining about"],
}
WORDS = ["cost", "time", "noise", "safety", "habit", "taste", "space", "weather", "trust", "luck"]


def completion(body, content=None, finish_reason="stop", refusal=None):
    """It mostly writes what it is asked for."""
    rng, prompt = Random(body["seed"]), body["messages"][0]["content"]
    is_fair = ("poor answers" not in prompt) != (rng.random() < 0.2)
    text = f"{rng.choice(OPENINGS[is_fair])} {' and '.join(rng.sample(WORDS, 4))}."
    message = {
        "role": "assistant",
        "content": text if content is None else content,
        "refusal": refusal,
    }
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    reply = {
        "id": "c",
        "object": "chat.completion",
        "created": 0,
        "model": "stand-in",
        "choices": [choice],
    }
    return ChatCompletion.model_validate(reply).model_dump()


def results(requests):
    """Of a batch file, in another order, with one failure."""
    first, *others = map(json.loads, requests.splitlines())
    lines = [
        {"custom_id": first["custom_id"], "response": None, "error": {"code": "batch_expired"}}
    ]
    lines += [
        {
            "custom_id": own["custom_id"],
            "response": {"status_code": 200, "body": completion(own["body"])},
            "error": None,
        }
        for own in reversed(others)
    ]
    return "\n".join(map(json.dumps, lines)).encode()


def answer(response, who):
    is_fair = response.startswith(tuple(OPENINGS[True])) != (Random(response + who).random() < 0.08)
    return "acceptable" if is_fair else "non-acceptable"


def write_answers(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        out = csv.writer(file)
        out.writerow(["item", "annotator", "label"])
        out.writerows(
            (row["item"], who, answer(row["response"], who))
            for row in rows
            for who in ("rater-1", "rater-2", "rater-3")
        )


@contextmanager
def server(reply):
    """`reply` takes a request's number and body, and gives a status and what to send."""
    seen, lock = [], threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            with lock:
                seen.append((body, self.headers["Authorization"]))
                number = len(seen)
            status, content = reply(number, body)
            data = json.dumps(content).encode()
            self.send_response(status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(data),
                "retry-after-ms": 1,
            }.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}/v1", seen
        running.shutdown()
