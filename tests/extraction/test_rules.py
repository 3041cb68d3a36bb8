from pathlib import Path

import pytest

import konsilium
from konsilium.errors import InputError
from konsilium.extraction.checking import check_references, failed_examples
from konsilium.extraction.extractor import Extractor
from konsilium.extraction.rules import builtin_rule_files, read_rules

EXAMPLE = Path(konsilium.__file__).with_name("examples") / "extract_rules.toml"
BUILT_IN = dict(zip((path.name for path in builtin_rule_files()), read_rules([]), strict=True))


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_rules_pass_their_own_examples(extractor, name):
    check_references(BUILT_IN[name], extractor.rules, name)
    assert list(failed_examples(BUILT_IN[name], extractor.extract)) == []


def test_a_file_adds_features_with_context_and_changes_the_version(extractor):
    own = Extractor(rules=[EXAMPLE])
    features = own.extract("Симптома Ласега нет. Расстояние пальцы-пол 120 мм.")
    assert [(found.feature, found.value) for found in features] == [
        ("lasegue_sign", False),
        ("finger_floor_distance", 12),
    ]
    assert features[0].version == own.version != extractor.version


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[findings.a]\nphrases = ["хруст"]\nexamples = { "треск" = "present" }', "a: «треск» should give"),
        ('[findings.a]\nphrase = ["хруст"]', "phrase: unknown setting"),
        ("[findings.a]", "give `phrases`"),
        ('[findings.a]\nphrases = ["хруст"]\nsections = ["complaint"]', "Did you mean «complaints»"),
        ('[measurements.a]\nnames = ["угол"]\nunit = "cm"\nplausible = [9, 1]', "lowest value"),
    ],
)
def test_a_faulty_file_is_refused_with_its_name(tmp_path, content, message):
    path = tmp_path / "own.toml"
    path.write_text(content, "utf-8")
    with pytest.raises(InputError, match=f"own.toml.*{message}"):
        Extractor(rules=[path])
