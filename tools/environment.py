"""Install the project's own Python environment, Node packages and test browser."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WEB = ROOT / "web"
DIST = ROOT / "dist"
CACHE = ROOT / ".cache"
VENV = ROOT / ".venv"
NODE_MODULES = ROOT / "node_modules"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*command: str | Path) -> None:
    subprocess.run(command, cwd=ROOT, check=True)


def side_by_side(*steps: Callable[[], None]) -> None:
    with ThreadPoolExecutor() as pool:
        for outcome in [pool.submit(step) for step in steps]:
            outcome.result()


def files_in(folder: Path) -> list[Path]:
    paths = folder.rglob("*")
    return sorted(path for path in paths if path.is_file() and "__pycache__" not in path.parts)


def fingerprint(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in files:
        digest.update(path.relative_to(ROOT).as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:12]


def unless_done(stamp: Path, inputs: str, step: Callable[[], None]) -> None:
    """Run a step unless `stamp` says that it has finished with the same inputs."""
    if not stamp.exists() or stamp.read_text() != inputs:
        stamp.unlink(missing_ok=True)
        step()
        stamp.write_text(inputs)


def program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"{name} is missing. Install Node 20 or later.")


def node_tool(package: str, name: str) -> tuple[str, Path]:
    """The command for a package's script, which unlike `node_modules/.bin` suits every system."""
    folder = NODE_MODULES / package
    scripts = json.loads((folder / "package.json").read_text(encoding="utf-8"))["bin"]
    return program("node"), folder / scripts[name]


def install(dev: bool) -> None:
    def install_python() -> None:
        print("Installing Python packages into .venv", flush=True)
        if not (VENV / "pyvenv.cfg").exists():
            venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[dev]" if dev else ".")

    def install_node() -> None:
        print("Installing Node packages into node_modules", flush=True)
        run(npm, "ci", "--ignore-scripts", "--loglevel=error")

    npm = program("npm")
    stamp = VENV / ("dev.stamp" if dev else "user.stamp")
    project, lock = (fingerprint([ROOT / name]) for name in ("pyproject.toml", "package-lock.json"))
    side_by_side(
        lambda: unless_done(stamp, project, install_python),
        lambda: unless_done(NODE_MODULES / ".stamp", lock, install_node),
    )


def chromium() -> str | None:
    return shutil.which("chromium") or shutil.which("chromium-browser")


def install_chromium() -> None:
    if chromium():
        return
    if hasattr(os, "geteuid") and os.geteuid() == 0 and shutil.which("apt-get"):
        run("apt-get", "update", "-qq")
        apt_get = "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"
        run(*apt_get, "install", "-qqy", "--no-install-recommends", "chromium")
    else:
        run(PYTHON, "-m", "playwright", "install", "chromium")
