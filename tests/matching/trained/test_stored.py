"""The sample folder was trained on the example's synthetic votes and vocabulary. Never regenerate it."""

import json
import re
import shutil
from pathlib import Path

import pytest

from konsilium import match
from konsilium.matching.loading import load_matcher
from konsilium.matching.signals import FEATURES
from konsilium.vocabulary import compiling, files
from konsilium.vocabulary.linker import load_linker

FOLDER = Path(__file__).with_name("data") / "format1"
RECORDED = json.loads(FOLDER.with_suffix(".answers.json").read_bytes())


def test_a_stored_matcher_gives_its_recorded_answers():
    found = load_matcher(FOLDER).probabilities([(row["a"], row["b"]) for row in RECORDED])
    assert found.tolist() == pytest.approx([row["probability"] for row in RECORDED], abs=0.02)


def test_no_stored_weight_has_lost_its_feature():
    assert json.loads((FOLDER / "ensemble.json").read_bytes())["weights"].keys() <= FEATURES.keys()


def test_it_opens_after_the_concepts_that_it_builds_on_are_renamed(tmp_path, monkeypatch):
    chapters = shutil.copytree(files.CHAPTERS, tmp_path / "chapters")
    for path in chapters.glob("*.toml"):
        renamed = re.sub(
            r'(?m)(^\[|^parent = ")(gout|bacterial_infection)(?=[]"])', r"\1new_\2", path.read_text("utf-8")
        )
        path.write_text(renamed, "utf-8")
    monkeypatch.setattr(files, "CHAPTERS", chapters)
    monkeypatch.setattr(compiling, "_own_hash", lambda: b"a later release")
    monkeypatch.setattr(compiling, "user_cache_path", lambda _: tmp_path)
    assert {"gout", "bacterial_infection"}.isdisjoint(load_linker().vocabulary)
    matcher = load_matcher(FOLDER)
    assert [match(row["a"], row["b"], matcher).same for row in RECORDED] == [row["same"] for row in RECORDED]
