"""Build `dist/`: index.html, the offline worker, and one folder named after its contents.

Since a deployment's files all live in its own folder, two deployments cannot mix.
"""

import json
import shutil
from pathlib import Path

from tools import notices, runtime
from tools.environment import (
    CACHE,
    DIST,
    PYTHON,
    ROOT,
    WEB,
    files_in,
    fingerprint,
    program,
    run,
    unless_done,
)


def build() -> None:
    sources = [ROOT / "package-lock.json", ROOT / "LICENSE"]
    for folder in WEB, runtime.PACKAGE, ROOT / "tools", ROOT / "docs":
        sources += files_in(folder)
    version = fingerprint(sources)
    CACHE.mkdir(exist_ok=True)
    stamp = CACHE / "site.stamp"
    if not (DIST / version).is_dir():
        stamp.unlink(missing_ok=True)
    unless_done(stamp, version, lambda: _build(version))
    print(f"The site is in {DIST.name}/", flush=True)


def _build(version: str) -> None:
    staged = CACHE / "site"
    shutil.rmtree(staged, ignore_errors=True)
    assets = staged / version
    assets.mkdir(parents=True)
    runtime.assemble(assets)
    pyodide = assets / "pyodide"
    _bundle(WEB / "python" / "loader.ts", pyodide, {"RUNTIME_BYTES": _runtime_bytes(pyodide)})
    _bundle(WEB / "python" / "pyscript.ts", assets, {})
    _bundle(WEB / "main.tsx", assets, {})
    run(PYTHON, "-m", "tools.prerender", assets)
    shutil.copyfile(WEB / "icon.svg", assets / "icon.svg")
    (assets / "licences.txt").write_text(notices.collect(), encoding="utf-8")
    page = (WEB / "index.html").read_text(encoding="utf-8")
    (staged / "index.html").write_text(page.replace("ASSETS/", f"{version}/"), encoding="utf-8")

    files = [path.relative_to(staged).as_posix() for path in files_in(assets)]
    _bundle(WEB / "offline" / "offline.ts", staged, {"VERSION": version, "FILES": files})
    shutil.rmtree(DIST, ignore_errors=True)
    staged.rename(DIST)


def _runtime_bytes(folder: Path) -> int:
    """How much every visit fetches, so that the page can show true progress."""
    patterns = (
        "*.wasm",
        "*.json",
        "python_stdlib.*",
        "numpy-*",
        "chardet-*",
        "msgspec-*",
        "howsure-*",
    )
    return sum(path.stat().st_size for pattern in patterns for path in folder.glob(pattern))


def _bundle(entry: Path, folder: Path, constants: dict[str, object]) -> None:
    run(program("node"), ROOT / "tools" / "bundle.mjs", entry, folder, json.dumps(constants))
