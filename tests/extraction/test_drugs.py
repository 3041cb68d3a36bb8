import csv
import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from konsilium.extraction.extractor import Extractor
from konsilium.extraction.rules import DATA


def drugs(extractor, text, name="drug"):
    return [feature for feature in extractor.extract(text) if feature.feature == name]


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("Принимает Конкор, лизиноприл и кардиомагнил", ["C07AB07", "C09AA03", "B01AC30"]),
        ("лечился амоксиклавом", ["J01CR02"]),
        ("Амоксициллин+клавулановая кислота 1 г", ["J01CR02"]),
        ("Лозап плюс утром", ["C09DA01"]),
        ("пьёт аторвостатин", ["C10AA05"]),
        ("ацикловир 400 мг", ["J05AB01"]),
        ("ацикловир крем на губы", ["D06BB03"]),
        ("Назонекс, на кожу элоком", ["R01AD09", "D07AC13"]),
        ("принимает статины", ["C10AA"]),
        ("Получает инсулин", ["A10A"]),
        ("витамин Д 2000 МЕ", ["A11CC05"]),
        ("инсулин 14 мкЕд/мл, витамин Д 21 нг/мл, глюкоза 5,1", []),
        ("Контроль уровня прогестерона, дефицит витамина Д", []),
        ("Возбудитель чувствителен к амикацину, цефепиму", []),
        ("Лечение дистонии. Трисомия 21. Кальциноз аорты. В мазке кандиды", []),
        ("Терапия кальциноза", []),
    ],
)
def test_names(extractor, text, codes):
    assert [drug.code for drug in drugs(extractor, text)] == codes


DAILY = {"period_days": 1}


@pytest.mark.parametrize(
    ("text", "regimen"),
    [
        ("эналаприл 10 мг 2 раза в день", {"dose": 10, "dose_unit": "mg", "frequency": 2, **DAILY}),
        ("глицин по 1тх3раза", {"amount": 1, "amount_unit": "tablet", "form": "tablet", "frequency": 3, **DAILY}),
        ("в/м цефтриаксон 1,0 г", {"route": "intramuscular", "dose": 1, "dose_unit": "g"}),
        ("преднизолон 0,5 мг/кг/сут", {"dose": 0.5, "dose_unit": "mg/kg/d"}),
        (
            "метотрексат 15 мг п/к 1 раз в неделю",
            {"dose": 15, "dose_unit": "mg", "route": "subcutaneous", "frequency": 1, "period_days": 7},
        ),
        ("симбикорт 160/4,5 мкг", {"dose_parts": [160, 4.5], "dose_unit": "ug"}),
        ("нурофен 200-400 мг по потребности", {"dose": 200, "dose_to": 400, "dose_unit": "mg", "as_needed": True}),
        ("ретарпен 1 200 000 ЕД", {"dose": 1_200_000, "dose_unit": "U"}),
        ("Конкор (бисопролол) 5 мг утром", {"dose": 5, "dose_unit": "mg", "frequency": 1, **DAILY}),
        ("энап 5 мг утром и 2,5 мг вечером", {"dose_unit": "mg", "frequency": 2, **DAILY}),
        ("варфарин ½ таб", {"amount": 0.5, "amount_unit": "tablet", "form": "tablet"}),
        ("зодак, крем элидел", {}),
        ("пульмикорт, 20 кап. беродуала", {}),
        ("принимает ксарелто 3 года", {}),
        ("принимает метформин с 2019 г", {}),
        ("метформин 2019 г", {}),
        ("принимала эутирокс 12.03.2021", {}),
        ("фуросемид. 40 мг выпил сосед", {}),
        ("на метформине глюкоза 7 ммоль/л", {}),
    ],
)
def test_regimen(extractor, text, regimen):
    assert drugs(extractor, text)[0].details == {**regimen, "status": "taken"}


@pytest.mark.parametrize(
    ("text", "statuses"),
    [
        ("Нитроглицерин не принимала", ["not_taken"]),
        ("Не принимает энап и конкор", ["not_taken", "not_taken"]),
        ("Принимает энап, не принимает конкор", ["taken", "not_taken"]),
        ("Принимает энап, конкор не принимает", ["taken", "not_taken"]),
        ("Пьёт энап, конкор отменён", ["taken", "withdrawn"]),
        ("На фоне беродуала одышки нет", ["taken"]),
        ("Капотен заменен на лозап", ["withdrawn", "taken"]),
        ("Замена капотена на лозап", ["withdrawn", "taken"]),
        ("Рекомендовано: омез 20 мг", ["prescribed"]),
        ("Аллергия на пенициллин, бисептол", ["not_taken", "not_taken"]),
        ("Нурофен без эффекта", ["taken"]),
        ("Без ксарелто не выходит из дома", ["taken"]),
    ],
)
def test_status(extractor, text, statuses):
    found = drugs(extractor, text)
    assert [drug.details["status"] for drug in found] == statuses
    assert [drug.assertion == "absent" for drug in found] == [status == "not_taken" for status in statuses]
    assert all(drug.past for drug in found if drug.details["status"] == "withdrawn")


@pytest.mark.parametrize(
    ("text", "effects"),
    [
        ("зодак, супрастин без эффекта", [("drug_effect", "ineffective")] * 2),
        ("найз 100 мг с временным эффектом", [("drug_effect", "partly_effective")]),
        ("Боль купируется приёмом нитроглицерина", [("drug_effect", "effective")]),
        ("Боль не купируется нитроглицерином", [("drug_effect", "ineffective")]),
        ("Эналаприл отменён из-за кашля", [("drug_withdrawal", "эналаприл"), ("drug_adverse_reaction", "эналаприл")]),
        ("Крапивница на амоксициллин", [("drug_allergy", "амоксициллин")]),
        ("Непереносимость метформина", [("drug_adverse_reaction", "метформин")]),
        ("Принимает зодак, аллергия на пыльцу", []),
        ("Аллергия на пыльцу, принимает зодак", []),
        ("Аллергоанамнез: цетрин помогает", [("drug_effect", "effective")]),
        ("Кашель от лазолвана уменьшился", [("drug_effect", "effective")]),
        ("Сыпь после супрастина прошла", [("drug_effect", "effective")]),
        ("Если нурофен не помогает, вызвать врача", []),
    ],
)
def test_effects(extractor, text, effects):
    found = [feature for feature in extractor.extract(text) if feature.kind == "drug_effect"]
    assert [(feature.feature, feature.value) for feature in found] == effects


@pytest.mark.parametrize(
    "text", ["Аллергии на пенициллин нет", "Аллергию на новокаин отрицает", "Нет аллергии на лидокаин"]
)
def test_denied_allergy(extractor, text):
    assert [allergy.assertion for allergy in drugs(extractor, text, "drug_allergy")] == ["absent"]


@pytest.mark.parametrize(
    ("text", "past"),
    [
        ("Принимал варфарин", True),
        ("Получал в/в гепарин", True),
        ("Получала лечение: варфарин", True),
        ("Год назад инфаркт, принимает варфарин", False),
    ],
)
def test_when_it_was_taken(extractor, text, past):
    assert drugs(extractor, text)[0].past == past


def test_whose_drug(extractor):
    assert drugs(extractor, "У матери аллергия на пенициллин", "drug_allergy")[0].subject == "family"
    assert drugs(extractor, "Мама давала нурофен")[0].subject == "patient"


def test_own_drug(tmp_path):
    path = tmp_path / "drugs.toml"
    path.write_text('drugs = [{ atc = "C10AX15", substance = "бемпедоевая кислота", names = ["нилемдо"] }]', "utf-8")
    (drug,) = drugs(Extractor([path]), "Принимает Нилемдо 180 мг")
    assert (drug.value, drug.code, drug.details["dose"]) == ("бемпедоевая кислота", "C10AX15", 180)


def builtin_drugs():
    files = [tomllib.loads(path.read_text("utf-8")) for path in sorted((DATA / "rules" / "drugs").glob("*.toml"))]
    return [drug for file in files for drug in file.get("drugs", [])]


def test_every_plain_name_gives_its_own_drug(extractor):
    entries = builtin_drugs()
    assert len({drug["substance"] for drug in entries if len(drug["atc"]) == 7}) >= 900
    wrong = []
    for drug in entries:
        own = (
            []
            if drug.get("names_only") or " " in drug["substance"] or "+" in drug["substance"]
            else [drug["substance"]]
        )
        for name in [*own, *drug.get("names", [])]:
            if set(name).isdisjoint("[(=^"):
                found = drugs(extractor, f"Принимает {name}")
                wrong += (
                    [name] if [(each.value, each.code) for each in found] != [(drug["substance"], drug["atc"])] else []
                )
    assert wrong == []


def test_codes_agree_with_the_register(corpora):
    registered = {}
    with (corpora / "nsi" / "drugs_esklp_smnn.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            parts = frozenset(row["standard_inn"].lower().split("+"))
            registered.setdefault(parts, set()).update(row["code_atc"].split(";"))
    listed = [
        (drug["atc"], registered.get(frozenset(drug["substance"].lower().split("+")))) for drug in builtin_drugs()
    ]
    agree = [code in codes for code, codes in listed if codes]
    assert len(agree) > 900
    assert sum(agree) / len(agree) > 0.94


def test_mentions_in_real_summaries(extractor, corpora):
    notes = [json.loads(line) for line in (corpora / "notes" / "summaries.jsonl").read_text("utf-8").splitlines()]
    found = []
    for note in notes[1::2]:
        names = [note["text"][drug.start : drug.end] for drug in drugs(extractor, note["text"])]
        mentions = [mention["text"] for mention in note["mentions"] if mention["type"] == "drug"]
        found += [any(name in mention or mention in name for name in names) for mention in mentions]
    assert sum(found) / len(found) >= 0.85


PIECES = [
    "энап",
    "крем",
    "5",
    "мг/сут",
    "1/0",
    "½",
    "т",
    "х",
    "2",
    "р/д",
    "в/в",
    "(",
    ")",
    ",",
    ".",
    "отменен",
    "не",
    "принимает",
    "аллергия",
    "на",
    "утром",
    "8.00",
    "-",
    "+",
    "каждые",
    "0",
    "ч",
    "\n",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(["", " "]))
def test_any_jumble_gives_spans_inside_the_text(extractor, pieces, gap):
    text = "конкор " + gap.join(pieces)
    for feature in extractor.extract(text):
        assert feature.start is None or 0 <= feature.start < feature.end <= len(text)
        json.dumps(feature.to_json(), allow_nan=False)
