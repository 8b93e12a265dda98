import io
import os
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

from howsure import cli as command

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real studies beside the checkout, which is not ours to commit."""
    if not SHARED.is_dir():
        pytest.skip("needs the real studies in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def process(tmp_path_factory):
    """Run the real command and return the finished process."""
    # Compiling the package for every run would take minutes in all.
    compiled = {"PYTHONPYCACHEPREFIX": str(tmp_path_factory.mktemp("bytecode"))}
    compiled["PYTHONDONTWRITEBYTECODE"] = ""

    def run(*arguments, **options):
        return subprocess.run(
            [sys.executable, "-m", "howsure", *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            env=os.environ | compiled | {"PYTHONUTF8": "1", "COLUMNS": "160"},
            **options,
        )

    return run


@pytest.fixture(scope="session")
def cli():
    """Like `process`, without the wait for a new Python."""

    def run(*arguments, check=False, cwd="."):
        words = ["howsure", *map(str, arguments)]
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8") for _ in range(2))
        with (
            chdir(cwd),
            patch.multiple(sys, argv=words, stdout=out, stderr=err),
            patch.dict(os.environ, COLUMNS="160"),
            pytest.raises(SystemExit) as ended,
        ):
            command.run()
        said = [own.detach().getvalue().decode().replace("\r\n", "\n") for own in (out, err)]
        done = subprocess.CompletedProcess(words, ended.value.code, *said)
        assert not (check and done.returncode), done.stderr
        return done

    return run
