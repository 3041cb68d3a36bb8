"""The manual's `sh` and `python` examples run, in order, in a folder that holds the bundled examples."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from konsilium.workflows.examples import copy_examples

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))], ids=name)
def test_examples_run(page, tmp_path, executable):
    copy_examples(tmp_path / "examples")
    environment = os.environ | {"PATH": f"{executable.parent}{os.pathsep}{os.environ['PATH']}", "LC_ALL": "C.UTF-8"}
    python_so_far = ""
    for language, code in EXAMPLE.findall(page.read_text("utf-8")):
        if language == "python":
            python_so_far += code
        words = ["bash", "-euo", "pipefail", "-c", code] if language == "sh" else [sys.executable, "-c", python_so_far]
        done = subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8", timeout=600)
        assert done.returncode == 0, f"{code}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_table_of_clauses_names_real_tests():
    named = re.findall(r"`(\S+/test_\w+\.py)`", (ROOT / "docs/standard.md").read_text("utf-8"))
    assert named
    assert [path for path in named if not (ROOT / "tests" / path).exists()] == []
