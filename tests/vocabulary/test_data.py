"""The bundled vocabulary against the ICD-10 tree and against itself."""

from collections import Counter, defaultdict

import pytest
import rtoml
import simple_icd_10

from konsilium.vocabulary.additions import VocabularyFile
from konsilium.vocabulary.concepts import AXIS_OF
from konsilium.vocabulary.files import CHAPTERS
from konsilium.vocabulary.linker import load_linker
from konsilium.vocabulary.names import Name

ROMAN = [code for code in simple_icd_10.get_all_codes() if simple_icd_10.is_chapter(code)]


@pytest.fixture(scope="module")
def linker():
    return load_linker()


@pytest.fixture(scope="module")
def chapters():
    return {ROMAN[int(path.name[:2]) - 1]: rtoml.load(path) for path in sorted(CHAPTERS.glob("*.toml"))}


def test_chapters_follow_the_schema_and_share_no_key(chapters):
    for tables in chapters.values():
        VocabularyFile.model_validate(tables)
    assert [key for key, n in Counter(key for tables in chapters.values() for key in tables).items() if n > 1] == []


def test_every_code_is_in_the_tree_and_in_its_own_chapter(chapters):
    astray = [
        (key, fields["code"])
        for chapter, tables in chapters.items()
        for key, fields in tables.items()
        if not simple_icd_10.is_valid_item(fields["code"]) or simple_icd_10.get_ancestors(fields["code"])[-1] != chapter
    ]
    assert astray == []


def test_the_tree_is_whole(linker):
    vocabulary = linker.vocabulary
    for key, concept in vocabulary.items():
        assert concept.ru and concept.en, key
        assert vocabulary[(key, *vocabulary.ancestors(key))[-1]].parent is None, key
        assert concept.parent or not (concept.variant or concept.usual), key
        assert max(Counter(AXIS_OF[q] for q in concept.qualifiers if AXIS_OF[q] != "cause").values(), default=1) == 1, (
            key
        )


def test_no_name_stands_for_two_diagnoses(linker):
    """Names collide when they have the same stems, in whatever order, case or inflection."""
    meanings = defaultdict(dict)
    for key, concept in linker.vocabulary.items():
        for text in concept.names:
            name = Name.parse(text, key, linker.lexicon)
            meanings[name.terms, name.negated, name.wording][linker.vocabulary.identity(key)] = text
    assert [names for names in meanings.values() if len(names) > 1] == []


def test_no_name_is_a_bare_site(linker):
    """An abbreviation that words/ gives to an organ would turn every mention of the organ into the diagnosis."""
    names = (name for key in linker.vocabulary for name in linker.index.of_concept[key])
    assert [name for name in names if len(name.terms) == 1 and name.terms <= linker.lexicon.sites] == []


def test_every_name_is_read_as_its_own_diagnosis(linker):
    identity = linker.vocabulary.identity
    misread = [
        (text, key)
        for key, concept in linker.vocabulary.items()
        for text in concept.names
        if [(identity(m.concept.key), m.assertion) for m in linker.read(text)[:1]] != [(identity(key), "present")]
    ]
    assert misread == []
