"""The sample folder was trained on made-up lines, under the few concepts kept beside it. Never regenerate it."""

import json
from pathlib import Path

import pytest

from konsilium.extraction.coder.coder import load_coder
from konsilium.extraction.coder.evidence import candidates_of, evidence
from konsilium.extraction.coder.lines import Line
from konsilium.extraction.extractor import Extractor
from konsilium.vocabulary.compiling import compile_concepts
from konsilium.vocabulary.concepts import Concept
from konsilium.vocabulary.linker import Linker

FOLDER = Path(__file__).with_name("data") / "format1"
RECORDED = json.loads(FOLDER.with_suffix(".answers.json").read_bytes())


def linker_of(key_prefix):
    concepts = [Concept(key_prefix + key, code, ru=[name]) for key, (code, name) in RECORDED["concepts"].items()]
    return Linker(compile_concepts(concepts), "sample")


def ranks(coder, line):
    candidates = candidates_of(coder.sites(line), coder.memory)
    found = coder.ranker(evidence(line, candidates, coder.memory))
    return {f"{site.span} {code}": rank for (site, code), rank in zip(candidates, found, strict=True)}


@pytest.mark.parametrize("row", RECORDED["lines"], ids=lambda row: row["text"])
def test_a_stored_coder_gives_its_recorded_ranks(row):
    """If this fails, raise the folder's format and keep the old evidence for the old one."""
    assert ranks(load_coder(FOLDER), Line(row["text"], linker_of(""))) == pytest.approx(row["ranks"], abs=1e-3)


def test_it_gives_its_recorded_codes_under_the_bundled_vocabulary():
    extractor = Extractor(coder=FOLDER)
    for row in RECORDED["lines"]:
        assert [f.code for f in extractor.extract(row["text"]) if f.feature == "diagnosis" and f.code] == row["codes"]


def test_it_gives_them_after_every_concept_is_renamed():
    coder, linker = load_coder(FOLDER), linker_of("new_")
    for row in RECORDED["lines"]:
        assert [coded.code for coded in coder.read(row["text"], linker) if coded.code] == row["codes"]
