"""Write docs/reference.md from the docstrings of the public functions."""

import inspect
import re

import howsure
from tools.environment import ROOT

TARGET = ROOT / "docs" / "reference.md"

_HEADING = """# API reference

`python build.py types` makes this page from the docstrings.
[Commands and library](library.md) has examples.
"""


def markdown() -> str:
    functions = (getattr(howsure, name) for name in howsure.__all__)
    return "\n".join([_HEADING, *map(_section, filter(inspect.isfunction, functions))])


def _section(function: object) -> str:
    assert inspect.isfunction(function)
    about, _, arguments = (inspect.getdoc(function) or "").partition("\n\nArgs:\n")
    signature = inspect.signature(function)
    bare = [own.replace(annotation=own.empty) for own in signature.parameters.values()]
    result = getattr(signature.return_annotation, "__name__", "")
    described = re.findall(r"^    (\w+): (.*(?:\n {8}.*)*)", arguments, re.MULTILINE)
    lines = "".join(f"- `{name}`: {' '.join(text.split())}\n" for name, text in described)
    call = f"howsure.{function.__name__}{inspect.Signature(bare)} -> {result}"
    return f"## {function.__name__}\n\n`{call}`\n\n{about}\n\n{lines}"


if __name__ == "__main__":
    TARGET.write_text(markdown(), encoding="utf-8")
