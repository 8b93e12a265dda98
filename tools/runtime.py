"""Assemble Python for the browser: Pyodide, the pinned wheels and howsure itself."""

import hashlib
import json
import runpy
import shutil
import zipfile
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


def assemble(folder: Path) -> None:
    """Fill `folder` with everything that the worker loads."""
    pins = [WHEEL_PINS, ROOT / "package-lock.json", *ROOT.glob("tools/precompile.*")]
    unless_done(CACHE / "compiled.stamp", fingerprint(sorted(pins)), _compile_dependencies)

    pyodide = folder / "pyodide"
    shutil.copytree(COMPILED, pyodide)
    for name in "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm":
        shutil.copyfile(PYODIDE / name, pyodide / name)
    _precompile([_howsure_archive()], pyodide)
    write_lock(pyodide)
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
    _precompile([PYODIDE / "python_stdlib.zip", *sorted(WHEELS.glob("*.whl"))], COMPILED)


def _howsure_archive() -> Path:
    version = runpy.run_path(str(PACKAGE / "version.py"))["__version__"]
    path = CACHE / f"howsure-{version}.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for source in files_in(PACKAGE):
            archive.write(source, source.relative_to(PACKAGE.parent))
    return path


def _precompile(archives: list[Path], folder: Path) -> None:
    run(program("node"), ROOT / "tools" / "precompile.mjs", folder, *archives)


def write_lock(folder: Path) -> None:
    packages = {}
    for archive in sorted([*folder.glob("*.whl"), *folder.glob("howsure-*.zip")]):
        module, version = archive.stem.split("-")[:2]
        name = module.replace("_", "-")
        packages[name] = {
            "name": name,
            "version": version,
            "file_name": archive.name,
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
