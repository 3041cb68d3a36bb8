from konsilium.extraction.extractor import Extractor
from konsilium.language import Phrase, translate
from konsilium.reports.extraction.titles import feature_title, unit_title


def test_every_built_in_feature_and_unit_has_a_title():
    rules = Extractor().rules
    assert [
        name for name in (*rules.findings, *rules.measurements) if not isinstance(feature_title(name), Phrase)
    ] == []
    units = {rule.unit for rule in rules.measurements.values()} - {"%"}
    assert [unit for unit in units if not isinstance(unit_title(unit), Phrase)] == []


def test_a_flagged_feature_has_its_title_and_a_users_own_keeps_its_name():
    assert translate(feature_title("temperature_flagged"), "ru") == "Температура"
    assert feature_title("my_own_score") == "my_own_score"
