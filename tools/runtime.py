"""Assemble Python for the browser: Pyodide, the pinned wheels and howsure itself."""

import hashlib
import json
import runpy
import shutil
import zipfile
from collections.abc import Iterable
from pathlib import Path

from tools.environment import (
    CACHE,
    NODE_MODULES,
    PYTHON,
    ROOT,
    WEB,
    files_in,
    fingerprint,
    program,
    run,
    unless_done,
)

PYODIDE = NODE_MODULES / "pyodide"
PACKAGE = ROOT / "pycore" / "howsure"
WHEEL_PINS = WEB / "python" / "wheels.txt"
WHEELS = CACHE / "wheels"
COMPILED = CACHE / "compiled"
# Gzipped, for web/python/loader.ts to inflate. Some hosts would inflate a ".gz" themselves.
PACKED = ".packed"
# No first result needs these, so web/python/worker.py fetches them on demand.
LATER = "howsure/(curation|exports|generation|judges|planning)/"


def assemble(folder: Path) -> None:
    """Fill `folder` with everything that the worker loads."""
    pins = [
        WHEEL_PINS,
        ROOT / "package-lock.json",
        *ROOT.glob("tools/precompile.*"),
        Path(__file__),
    ]
    unless_done(CACHE / "compiled.stamp", fingerprint(sorted(pins)), _compile_dependencies)

    pyodide = folder / "pyodide"
    shutil.copytree(COMPILED, pyodide)
    for name in "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm":
        shutil.copyfile(PYODIDE / name, pyodide / name)
    own = _howsure_archive()
    later = own.stem.replace("howsure", "howsure_later")
    _precompile([(own, own.stem, f"(?!{LATER})"), (own, later, LATER)], pyodide)
    write_lock(pyodide, pyodide.glob(f"*-*{PACKED}"))
    shutil.copyfile(WEB / "python" / "worker.py", folder / "worker.py")


def _compile_dependencies() -> None:
    print("Fetching and compiling the browser's Python packages", flush=True)
    for folder in WHEELS, COMPILED:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
    info = _stock_lock_info()
    run(
        *(PYTHON, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"),
        *("--platform", f"pyemscripten_{info['abi_version']}_wasm32"),
        *("--python-version", info["python"]),
        *("--require-hashes", "--requirement", WHEEL_PINS, "--dest", WHEELS),
    )
    parts = [(PYODIDE / "python_stdlib.zip", "python_stdlib", "")]
    for wheel in WHEELS.glob("*.whl"):
        name, version = wheel.name.split("-")[:2]
        parts.append((wheel, f"{name}-{version}", "(?!numpy/random/)"))
        if name == "numpy":  # an analysis draws nothing at random, and starts sooner without it
            parts.append((wheel, f"numpy_random-{version}", "numpy/random/"))
    _precompile(parts, COMPILED)


def _howsure_archive() -> Path:
    version = runpy.run_path(str(PACKAGE / "version.py"))["__version__"]
    path = CACHE / f"howsure-{version}.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for source in files_in(PACKAGE):
            archive.write(source, source.relative_to(PACKAGE.parent))
    return path


def _precompile(parts: list[tuple[Path, str, str]], folder: Path) -> None:
    """Each part is an archive, the name to give it, and a pattern of the files to take from it."""
    jobs = [
        (str(source), str(folder / f"{name}.zip{PACKED}"), part) for source, name, part in parts
    ]
    run(program("node"), ROOT / "tools" / "precompile.mjs", json.dumps(jobs))


def write_lock(folder: Path, archives: Iterable[Path]) -> None:
    packages = {}
    for archive in sorted(archives):
        file_name = archive.name.removesuffix(PACKED)
        module, version = Path(file_name).stem.split("-")[:2]
        name = module.replace("_", "-")
        packages[name] = {
            "name": name,
            "version": version,
            "file_name": file_name,
            "sha256": hashlib.sha256(archive.read_bytes()).hexdigest(),
            "imports": [module],
            "depends": [],
            "install_dir": "site",
            "package_type": "package",
        }
    lock = {"info": _stock_lock_info(), "packages": packages}
    (folder / "pyodide-lock.json").write_text(json.dumps(lock))


def _stock_lock_info() -> dict[str, str]:
    return dict(json.loads((PYODIDE / "pyodide-lock.json").read_bytes())["info"])
