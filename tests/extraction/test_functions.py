import pytest

from konsilium.errors import InputError
from konsilium.extraction.extractor import Extractor
from konsilium.extraction.feature import RecordContext


def answers(extractor, sex=None, **fields):
    found = extractor.extract("", RecordContext(sex=sex, fields=fields))
    return {each.feature: each.flag or each.value for each in found if each.method in ("function", "calculation")}


@pytest.mark.parametrize(
    ("sex", "given", "expected"),
    [
        ("male", ["2–4 раза в месяц", "3-4 порции", "Никогда"], {"audit_c": 3, "hazardous_drinking": False}),
        ("female", ["2–4 раза в месяц", "3-4 порции", "Никогда"], {"audit_c": 3, "hazardous_drinking": True}),
        (None, ["2", "1", "0"], {"audit_c": 3}),
        (None, ["≥ 4 раз в неделю", "10 и более", "ежедневно"], {"audit_c": 12, "hazardous_drinking": True}),
        ("male", ["никогда"], {"audit_c": 0, "hazardous_drinking": False}),
        ("male", ["2"], {"audit_c_flagged": "unreadable"}),
        ("male", ["иногда", "1", "1"], {"audit_c_flagged": "unreadable"}),
        ("male", ["1", "5", "1"], {"audit_c_flagged": "unreadable"}),
    ],
)
def test_audit_c(extractor, sex, given, expected):
    assert answers(extractor, sex, **{f"audit_c_{number}": cell for number, cell in enumerate(given, 1)}) == expected


def test_smoking_answers_give_pack_years(extractor):
    fields = {"12. Курите ли Вы?": "Да", "cigarettes_per_day": "30", "smoking_years": "10"}
    assert answers(extractor, **fields) == {"smoking": True, "pack_years": 15}


def test_an_installed_function(tmp_path, monkeypatch, extractor):
    (tmp_path / "pulse_pressure.py").write_text(
        "from konsilium.extraction.feature import Feature\n"
        "def compute(text, record, found):\n"
        "    values = {feature.feature: feature.value for feature in found}\n"
        "    yield Feature('pulse_pressure', 'clinical', 'number', values['systolic_bp'] - values['diastolic_bp'])\n"
    )
    (info := tmp_path / "pulse_pressure-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: pulse-pressure\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[konsilium.features]\npulse = pulse_pressure:compute\n")
    monkeypatch.syspath_prepend(tmp_path)
    extended = Extractor()
    last = extended.extract("АД 130/80")[-1]
    assert (last.feature, last.value, last.method, last.version) == ("pulse_pressure", 50, "function", extended.version)
    assert extended.version != extractor.version
    with pytest.raises(InputError, match="«pulse» failed with KeyError"):
        extended.extract("кашель")
