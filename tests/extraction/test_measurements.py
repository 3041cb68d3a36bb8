import pytest

CASES = {
    "values in order": [
        ("Вес/рост: 64/170", "weight=64 height=170"),
        ("АСТ/АЛТ — 22/31 Ед/л", "ast=22 alt=31"),
        ("Рост, вес, ИМТ: 180, 90, 27,8", "height=180 weight=90 bmi=27.8"),
        ("Рост / вес: 165 см / 58 кг", "height=165 weight=58"),
        ("ЧСС/ЧДД 76/16", "heart_rate=76 respiratory_rate=16"),
        ("АЛТ и АСТ 40 и 35 Ед/л", "alt=40 ast=35"),
        ("АД/ЧСС: 120/80/72", "systolic_bp=120 diastolic_bp=80 heart_rate=72"),
    ],
    "pairs": [
        ("АД 125\\75", "systolic_bp=125 diastolic_bp=75"),
        ("А/Д: 125 / 75 мм.рт.ст", "systolic_bp=125 diastolic_bp=75"),
        ("АД120/80", "systolic_bp=120 diastolic_bp=80"),
        ("АД 130 на 85", "systolic_bp=130 diastolic_bp=85"),
        ("Давление 170 на 100", "systolic_bp=170 diastolic_bp=100"),
        ("АД D=S 118/76", "systolic_bp=118 diastolic_bp=76"),
        ("АД справа 140/90, слева 135/85", "systolic_bp=140 diastolic_bp=90 systolic_bp=135 diastolic_bp=85"),
        ("АД 150/95-190/?", "systolic_bp=150 systolic_bp=190 diastolic_bp=95"),
        ("Подъёмы АД до 175/", "systolic_bp=175"),
        ("АД 120/80 80 уд/мин", "systolic_bp=120 diastolic_bp=80 heart_rate=80"),
    ],
    "ranges": [
        ("АД 110–130/70", "systolic_bp=110 systolic_bp=130 diastolic_bp=70"),
        ("температура 37,2-37,8", "temperature=37.2 temperature=37.8"),
        ("пульс от 55 до 70", "heart_rate=55 heart_rate=70"),
        ("глюкоза 5,5 — 7,0 ммоль/л", "glucose=5.5 glucose=7"),
        ("ЧСС 60…80", "heart_rate=60 heart_rate=80"),
    ],
    "a course of values": [
        ("Креатинин 212 → 164 -> 118 мкмоль/л", "creatinine=212 creatinine=164 creatinine=118"),
        ("Гемоглобин вырос с 84 до 109 г/л", "hemoglobin=84 hemoglobin=109"),
        ("Гемоглобин упал на 30 г/л", ""),
    ],
    "a value of someone else": [
        ("Сердцебиение плода ясное, 142 уд/мин. Пульс 84.", "heart_rate=84"),
        ("Не поднимать вес более 5 кг, ванны температурой 37 градусов.", ""),
        ("Рост матери 158 см. Рост ребёнка 114 см.", "height=114"),
    ],
    "not a pressure": [
        ("Явка 15/11, валсартан 160/12,5 мг", ""),
        ("При повышении АД серетид 250/50 мкг", ""),
        ("АД от 12.10.2024 130/80", "systolic_bp=130 diastolic_bp=80"),
        ("АД 12/10/2024: 130/80", "systolic_bp=130 diastolic_bp=80"),
        ("Контроль АД 2 раза в день", ""),
        ("АД не измерял, явка 12/10", ""),
        ("Контроль АД 15/11", ""),
        ("Апгар 8/9, ЛЖ 52/34 мм", ""),
        ("Давление в ЛА 45 мм рт. ст.", ""),
    ],
    "reference ranges and targets": [
        ("ТТГ 5,2 мМЕ/л (0,4–4,0)", "tsh=5.2"),
        ("Холестерин 6,1 при норме до 5,2", "cholesterol_total=6.1"),
        ("Креатинин (N 62-106) 118 мкмоль/л", "creatinine=118"),
        ("Гемоглобин (120-160) 98 г/л", "hemoglobin=98"),
        ("Глюкоза 6,1 ммоль/л, референс 3,9-6,0", "glucose=6.1"),
        ("Глюкоза 6,1 ммоль/л 3,9-6,0 ммоль/л", "glucose=6.1"),
        ("Норма глюкозы 3,3-5,5 ммоль/л", ""),
        ("Целевой уровень HbA1c менее 7%", ""),
        ("HbA1c 8,4% (цель < 7%)", "hba1c=8.4"),
        ("Целевые значения АД 130/80, ЧСС 60", ""),
        ("Снизить вес до 80 кг", ""),
        ("При температуре выше 38,5 парацетамол", ""),
        ("При АД 160/100 принять каптоприл", ""),
        ("Рекомендовано: поддерживать глюкозу 5-7 ммоль/л", ""),
    ],
    "units": [
        ("Глюкоза 90 мг/дл", "glucose=4.995"),
        ("креатинин 1,0 мг/дл", "creatinine=88.42"),
        ("холестерин 200 mg/dL", "cholesterol_total=5.172"),
        ("рост 1.8 м, вес 8500 г", "height=180 weight=8.5"),
        ("Hb 11 g/dl", "hemoglobin=110"),
        ("лейкоциты 6500 в мкл", "wbc=6.5"),
        ("тромбоциты 210 тыс/мкл", "platelets=210"),
        ("WBC 5,4×10⁹/л, PLT 300 x10^3/мкл", "wbc=5.4 platelets=300"),
        ("лейкоциты 7,1*109/л", "wbc=7.1"),
        ("вес 12 кг 400 г", "weight=12.4"),
        ("рост 1 м 72 см", "height=172"),
    ],
    "specimen": [
        ("Анализ мочи: лейкоциты 8, глюкоза 2 ммоль/л.", ""),
        ("ОАМ: лейк. 5 в п/зр. ОАК: лейк. 9,1", "wbc=9.1"),
        ("Лейкоциты в моче 12", ""),
        ("Глюкоза мочи 14 ммоль/л, глюкоза крови 9,2", "glucose=9.2"),
        ("Ликвор: глюкоза 2,1 ммоль/л", ""),
        ("ОАМ без патологии. Глюкоза 5,3", "glucose=5.3"),
        ("Общий анализ мочи\nЦвет жёлтый\nЛейкоциты 4\n\nЛейкоциты 6,0", "wbc=6"),
        ("Креатинин суточной мочи 9 ммоль/л", ""),
    ],
    "change is not a value": [
        ("Вес снизился на 4 кг", ""),
        ("Прибавка веса 7 кг за год", ""),
        ("Потеря массы тела 12 кг", ""),
        ("Вес +3 кг", ""),
        ("Вес -3 кг за месяц", ""),
        ("Вес снизился с 90 до 82 кг", "weight=90 weight=82"),
        ("Гемоглобин вырос на 20 г/л", ""),
        ("АД снизилось на 40 мм рт. ст.", ""),
        ("Поправился на 5 кг, весит 91 кг", "weight=91"),
        ("Вес снизился на 4 кг до 70 кг", "weight=70"),
    ],
    "birth weight": [
        ("Родилась с массой 3100 г, длиной 50 см. Сейчас рост 110 см", "height=110"),
        ("При рождении вес 3,4 кг, рост 52 см", ""),
        ("Роды в 2019 году. Вес 64 кг, рост 168 см", "weight=64 height=168"),
        ("Масса тела 3200 г при рождении", ""),
        ("Вес при рождении 3300 г, сейчас вес 5,2 кг, рост 58 см", "weight=5.2 height=58"),
    ],
    "Latin lookalike letters": [
        ("COЭ 12, AЛT 30, TTГ 1,5", "esr=12 alt=30 tsh=1.5"),
        ("Нb 131, ACT 19", "hemoglobin=131 ast=19"),
        ("SрО2 95 %, т 37,1 С", "spo2=95 temperature=37.1"),
        ("SpO₂ 94%, t°=38,0", "spo2=94 temperature=38"),
        ("НbА1с 6,4%", "hba1c=6.4"),
    ],
    "flattened tables": [
        ("Гемоглобин | 118 | г/л | 120-140\nСОЭ | 9 | мм/ч | 2-15", "hemoglobin=118 esr=9"),
        ("Гемоглобин\tг/л\t118\t120-140", "hemoglobin=118"),
        ("Гемоглобин 120-140 г/л 118", "hemoglobin=118"),
        ("Глюкоза\n5,9\nммоль/л\n3,9-6,1\nКреатинин\n77", "glucose=5.9 creatinine=77"),
        ("Гемоглобин (HGB) 126 г/л\nЛейкоциты (WBC) 10^9/л 4,8", "hemoglobin=126 wbc=4.8"),
        ("Дата Hb СОЭ\n01.02.2024 110 30\n15.02.2024 121 12", "hemoglobin=110 esr=30 hemoglobin=121 esr=12"),
        ("АЛТ 54 ↑ Ед/л", "alt=54"),
    ],
    "other numbers": [
        ("Лихорадка 3 дня", ""),
        ("АСТ до 2 норм", ""),
        ("ВАШ 5 из 10 баллов", "pain_vas=5"),
        ("боль 7/10 по ВАШ", "pain_vas=7"),
        ("Вес 3 месяца назад 80 кг, сейчас 74 кг", "weight=80 weight=74"),
        ("Глюкоза через 2 часа 8,1", "glucose=8.1"),
        ("ЧСС 54 в 03:15", "heart_rate=54"),
        ("Холестерин ЛПНП 3,4", ""),
        ("У матери вес 90 кг", ""),
        ("Сахарный диабет 2 типа", ""),
        ("ЧСС 80, ФВ 60", "heart_rate=80"),
        ("Температура 36,6, давление 120/80", "temperature=36.6 systolic_bp=120 diastolic_bp=80"),
    ],
}
NAMES = {pair.partition("=")[0] for cases in CASES.values() for _, expected in cases for pair in expected.split()}


@pytest.mark.parametrize(
    ("text", "expected"), [pytest.param(*case, id=kind) for kind, cases in CASES.items() for case in cases]
)
def test_values(extractor, text, expected):
    features = [found for found in extractor.extract(text) if found.start is not None and found.subject == "patient"]
    assert [f"{found.feature}={found.value:g}" for found in features if found.feature in NAMES] == expected.split()
    assert not [found for found in features if found.flag]


@pytest.mark.parametrize(
    ("text", "name", "flag", "written"),
    [
        ("Температура 63,6", "temperature", "implausible", 63.6),
        ("ЧСС 780 в мин", "heart_rate", "implausible", 780),
        ("Глюкоза 540 ммоль/л", "glucose", "implausible", 540),
        ("Креатинин 80 нг/мл", "creatinine", "unknown_unit", 80),
    ],
)
def test_a_bad_value_is_flagged_under_another_name(extractor, text, name, flag, written):
    (feature,) = extractor.extract(text)
    assert (feature.feature, feature.flag, feature.value) == (f"{name}_flagged", flag, None)
    assert feature.details["written"] == written


def test_a_pair_in_the_wrong_order_is_flagged(extractor):
    assert [feature.flag for feature in extractor.extract("АД 80/120")] == ["implausible", "implausible"]


def test_a_result_has_its_code_unit_specimen_span_and_sign(extractor):
    text = "Сдал кровь.  ТТГ менее 0,01 мкМЕ/мл."
    (feature,) = extractor.extract(text)
    assert text[feature.start : feature.end] == "ТТГ менее 0,01 мкМЕ/мл"
    assert (feature.code, feature.unit, feature.kind) == ("3016-3", "m[IU]/L", "laboratory")
    assert feature.details == {"specimen": "blood", "comparator": "<"}
