import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.browsers", "tests.databases", "tests.servers"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    """The folder of outside data sets; tests that need it are skipped without it."""
    if not os.environ.get("KONSILIUM_CORPORA"):
        pytest.skip("KONSILIUM_CORPORA is not set")
    return Path(os.environ["KONSILIUM_CORPORA"])


@pytest.fixture(scope="session")
def executable():
    return Path(sys.executable).with_name("konsilium")


@pytest.fixture(scope="session")
def run(executable):
    """Run the installed command in English and return the finished process."""

    def call(*words, env=None, **options):
        environment = os.environ | {"LC_ALL": "C.UTF-8", "COLUMNS": "160"} | (env or {})
        return subprocess.run(
            [executable, *map(str, words)], capture_output=True, encoding="utf-8", env=environment, **options
        )

    return call
