"""Build, serve or test howsure. Each command first installs what it needs into this folder."""

import argparse
import os
import subprocess
import sys

if sys.version_info < (3, 11):  # noqa: UP036 - says so before a newer import fails obscurely
    sys.exit("howsure needs Python 3.11 or later.")

from tools import environment, server, site
from tools.environment import DIST, PYTHON, node_tool, run, side_by_side


def check() -> None:
    run(PYTHON, "-m", "ruff", "check")
    run(PYTHON, "-m", "ruff", "format", "--check")
    run(*node_tool("@biomejs/biome", "biome"), "ci", "--error-on-warnings")
    run(PYTHON, "-m", "mypy")
    run(*node_tool("typescript", "tsc"), "--project", "web")
    run(*node_tool("typescript", "tsc"), "--project", "web/offline")


def test(pytest_arguments: list[str]) -> None:
    side_by_side(site.build, environment.install_chromium, check)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each worker has a core, and idle threads spin
    run(PYTHON, "-m", "pytest", "--numprocesses=2", "--dist=worksteal", *pytest_arguments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "command", nargs="?", choices=["build", "serve", "test", "types"], default="build"
    )
    parser.add_argument("--port", type=int, default=8000, help="for serve (default: 8000)")
    options, for_pytest = parser.parse_known_args()
    if for_pytest and options.command != "test":
        parser.error(f"unrecognized arguments: {' '.join(for_pytest)}")

    environment.install(dev=options.command in ("test", "types"))
    if options.command == "test":
        test(for_pytest)
    elif options.command == "types":
        run(PYTHON, "-m", "tools.answers")
        run(PYTHON, "-m", "tools.reference")
    else:
        site.build()
    if options.command == "serve":
        server.serve(DIST, options.port)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as failure:
        sys.exit(f"Failed: {' '.join(map(str, failure.cmd))}")
    except KeyboardInterrupt:
        sys.exit(130)
