"""What the site can show without Python: the examples' first results, and the manual.

python -m tools.prerender FOLDER
"""

import json
import re
import sys
from html import escape
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from howsure import page
from howsure.page.jobs import example
from tools.environment import ROOT

EXAMPLES = ("labels", "ratings", "preferences", "judges", "groups", "weeks", "coders")
_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'self'; font-src 'self'; img-src 'self'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · howsure</title><link rel="icon" href="{up}icon.svg"><link rel="stylesheet" href="{up}main.css">
<main class="column manual"><nav><a href="{up}help/guide.html">Guide</a> · <a href="{up}help/glossary.html">Glossary</a></nav>
{body}</main></html>
"""  # noqa: E501


def answers(name: str) -> dict[str, Any]:
    """The file, and what the page would ask of it, answered by the very same jobs."""
    session = page.Session()
    content = getattr(example, name)(session)
    session.hold(1, f"synthetic-{'sarcasm' if name == 'labels' else name}.csv", content)

    def ask(job: str, **arguments: Any) -> Any:
        reply = page.answer(session, job, json.dumps(arguments), lambda parts, _: b"".join(parts))
        return json.loads(reply)["result"]

    project = ask("project.opened", files=[1])
    jobs = "read", "analyze", "items"
    found = {job: ask(f"study.{job}", source=project | {"files": [1]}) for job in jobs}
    return {"text": content.decode(), "project": project, **found}


def preview(found: dict[str, Any]) -> dict[str, Any]:
    """For the first screen: a label that is nearly settled, and the annotators."""
    items = found["items"]
    row = min(range(len(items["p"])), key=lambda n: abs((items["p"][n] or 0) - 0.93))
    return {
        "item": {name: own[row] for name, own in items.items()},
        "annotators": found["analyze"]["annotators"],
    }


def manual(source: Path, depth: int) -> str:
    text = source.read_text("utf-8")
    body = MarkdownIt("commonmark").enable("table").render(text)
    body = re.sub(r'(href="(?!\w+:)[^"#]+)\.md', r"\1.html", body)
    body = re.sub(r"<h([23])>([^<]*)", lambda m: f'<h{m[1]} id="{_anchor(m[2])}">{m[2]}', body)
    body = re.sub("<(table|pre)>", r'<\1 tabindex="0">', body)
    return _PAGE.format(
        title=escape(text.partition("\n")[0].lstrip("# ")), up="../" * depth, body=body
    )


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def write(folder: Path) -> None:
    files = {f"examples/{name}.json": answers(name) for name in EXAMPLES}
    files["examples/preview.json"] = preview(files["examples/labels.json"])
    texts = {name: json.dumps(own, separators=(",", ":")) for name, own in files.items()}
    for source in (ROOT / "docs").rglob("*.md"):
        path = source.relative_to(ROOT / "docs").with_suffix(".html")
        texts[f"help/{path.as_posix()}"] = manual(source, len(path.parts))
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
