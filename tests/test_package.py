"""The package as others get it, and the direction of its imports."""

import ast
import json
import os
import subprocess
import sys

import pytest

from tools.environment import ROOT

PACKAGE = ROOT / "pycore" / "howsure"
LAYERS = [
    "stats",
    "data",
    "readers",
    "project",
    "coefficients",
    "labels",
    "planning",
    "comparisons",
    "judges",
    "curation",
    "generation",
    "workflows",
    "exports",
]
FRONTS = ["cli", "page"]


def imported_by(folder):
    for path in (PACKAGE / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", [*LAYERS, *FRONTS])
def test_imports_point_one_way(layer):
    later = LAYERS[LAYERS.index(layer) + 1 :] if layer in LAYERS else []
    forbidden = [f"howsure.{name}." for name in [*later, *FRONTS] if name != layer]
    forbidden += ["scipy.", "pandas.", *([] if layer == "cli" else ["typer.", "rich."])]
    assert [name for name in imported_by(layer) if f"{name}.".startswith(tuple(forbidden))] == []


def test_an_installed_copy_works_outside_the_checkout(tmp_path):
    install = ["-m", "pip", "install", "--quiet", "--no-deps", "--target", tmp_path / "site", ROOT]
    subprocess.run([sys.executable, *install], check=True, capture_output=True)

    def run(*command):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return subprocess.check_output(command, cwd=tmp_path, env=environment)

    script = (
        "import howsure, howsure.example as e; print(howsure.__file__); "
        "open('example.csv', 'wb').write(e.example_csv())"
    )
    assert run(sys.executable, "-c", script).decode().startswith(str(tmp_path))
    summary = run(tmp_path / "site" / "bin" / "howsure", "analyze", "example.csv", "--json")
    assert json.loads(summary)["items"] == 180
