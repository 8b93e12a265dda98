import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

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
def cli(tmp_path_factory):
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
