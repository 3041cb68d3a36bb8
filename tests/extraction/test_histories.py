"""The wording of adult histories, where a disease is often named without being there."""

import pytest

from konsilium.extraction.feature import RecordContext

MARKS = {"present": "", "absent": "-", "possible": "?"}


def categories(extractor, text):
    features = extractor.extract(f"Анамнез: {text}")
    return " ".join(MARKS[found.assertion] + found.code[:3] for found in features if found.feature == "diagnosis")


def values(extractor, text, name):
    return [found.value for found in extractor.extract(text) if found.feature == name]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Сифилис, гепатит В, ВИЧ - отрицательно.", "-A53 -B16 -B24"),
        ("Малярию, вен. заболевания отрицает.", "-B54"),
        ("Туберкулёз, операции отрицает.", "-A16"),
        ("Из перенесённых: туберкулёз, малярия - отрицает.", "-A16 -B54"),
        ("Псориаз, туберкулёз у себя и родственников отрицает.", "-L40 -A16"),
        ("Подагрой, псориазом не страдает.", "-M10 -L40"),
        ("Корью, малярией не болела.", "-B05 -B54"),
        ("Страдает подагрой, туберкулёз отрицает.", "M10 -A16"),
        ("Подагра, туберкулёз отрицает.", "M10 -A16"),
        ("Фибрилляция предсердий не зафиксирована.", "-I48"),
        ("Диагноз подагры снят.", "-M10"),
        ("Дифференцировать с псориазом.", "?L40"),
        ("Ревматоидный артрит РФ отр.", "M06"),
    ],
)
def test_denied_and_doubted_diseases(extractor, text, expected):
    assert categories(extractor, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Взята кровь на сифилис, малярию.", ""),
        ("Выявлены антитела к краснухе.", ""),
        ("ПЦР на грипп отрицательно.", "-J11"),
        ("Обследование на фоне гриппа.", "J11"),
        ("Вакцинирована от кори, краснухи.", ""),
        ("Посещает занятия, боится инсульта.", ""),
        ("Шкала депрессии 4 балла.", ""),
        ("Предстоит холецистэктомия.", ""),
        ("На ЭКГ депрессия сегмента ST.", ""),
        ("Прививки: корь, краснуха, гепатит В.", ""),
        ("Прививки: по возрасту, перенёс корь.", "B05"),
        ("После прививки отит.", "H66"),
        ("Планирует беременность.", ""),
        ("Вторую беременность не планирует.", ""),
        ("Состоит в группе риска по подагре.", ""),
        ("Наблюдается в центре рассеянного склероза.", ""),
        ("Ощущение инородного тела.", ""),
    ],
)
def test_a_disease_that_is_sought_or_feared_is_no_diagnosis(extractor, text, expected):
    assert categories(extractor, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("В 2011 году перенесла ИМ, СД отрицает.", "I21 -E14"),
        ("Много лет страдает ГБ.", "I11"),
        ("ГБ по утрам с юности.", ""),
        ("Лечилась в ГКБ ИМ. БОТКИНА. Им назначена диета.", ""),
        ("Сдан БА крови.", ""),
        ("Подагра, ГБ отрицает.", "M10 -I11"),
        ("Пять лет назад был ГСД.", "O24"),
        ("ГСД ЛЖ/Ао 8 мм рт. ст. Направлен на ВВК.", ""),
    ],
)
def test_abbreviations_in_a_history(extractor, text, expected):
    assert categories(extractor, text) == expected


@pytest.mark.parametrize(
    ("record", "subject"),
    [(RecordContext(age=4), "family"), (RecordContext(sex="male"), "family"), (RecordContext(age=30), "patient")],
)
def test_a_pregnancy_in_a_childs_history_is_the_mothers(extractor, record, subject):
    features = extractor.extract("Анамнез: угроза прерывания беременности.", record)
    assert [found.subject for found in features if found.feature == "diagnosis"] == [subject]


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("Глюкоза от 14.02 - 5,9", "glucose", [5.9]),
        ("Hb 128 от 11.04", "hemoglobin", [128]),
        ("Креатинин 21.10: 104", "creatinine", [104]),
        ("Глюкоза от 10.05 до 14.10 ммоль/л", "glucose", [10.05, 14.1]),
        ("Ферритин 1 340 нг/мл", "ferritin", [1340]),
        ("NT-proBNP 11\u00a0480 пг/мл", "nt_probnp", [11480]),
        ("Глюкоза 6, 15 ммоль/л", "glucose", [6.15]),
        ("Тромбоциты 1 015", "platelets", [1015]),
        ("Гемоглобин 96 120-150", "hemoglobin", [96]),
        ("Аллергические реакции: лидокаин", "drug_allergy", ["лидокаин"]),
        ("АД 120/70-135/80-160/95", "diastolic_bp", [70, 80, 95]),
        ("АД 165/100-190/?", "systolic_bp", [165, 190]),
        ("Диагноз: подагра, целевой HbA1c <7%", "hba1c", []),
        ("Целевые цифры не достигнуты, АД 155/95", "systolic_bp", [155]),
        ("Достигнуто целевое АД 122/76", "systolic_bp", [122]),
        ("ОАМ в норме, креатинин 74", "creatinine", [74]),
        ("Носит грузы весом 30 кг", "weight", []),
        ("Сын измерил больному АД 170/90", "systolic_bp", [170]),
        ("Зуд ночной, отёки отрицает", "itching", [True]),
        ("Боли в спине, СРБ отр", "back_pain", [True]),
        ("Изжога практически не беспокоит", "heartburn", [True]),
        ("Отёки abs", "edema", [False]),
        ("Информирована о возможных осложнениях: тошнота, рвота", "vomiting", []),
        ("Чувство страха, одышка", "dyspnea", [True]),
        ("Пациент Сидоров П. П., 71 год, обратился сам", "age", [71]),
        ("Госпитализирована в терапевтическое отделение 04.06.2023", "admission_date", ["2023-06-04"]),
        ("Выписана 11.06.2023 г. с выздоровлением", "outcome", ["recovered"]),
        ("Скончался 09.06.2023. Брат умер 01.02.2001", "death_date", ["2023-06-09"]),
        ("При появлении отёков отменить амлодипин", "drug_withdrawal", []),
        ("Рекомендовано отменить амлодипин", "drug_withdrawal", ["амлодипин"]),
    ],
)
def test_values(extractor, text, name, expected):
    assert values(extractor, text, name) == expected


@pytest.mark.parametrize("text", ["Геморрой, иногда кровит", "Менопауза 6 лет. Жалобы на зуд"])
def test_complaints_with_no_heading_have_no_main_diagnosis(extractor, text):
    assert [found.details["role"] for found in extractor.extract(text) if found.feature == "diagnosis"] == [None]


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Наследственность: не отягощена. Курит.", "patient"),
        ("Наследственность: отец перенёс инсульт. Курил.", "family"),
        ("У внучки кашель.", "family"),
    ],
)
def test_where_the_family_history_ends(extractor, text, subject):
    assert extractor.extract(text)[-1].subject == subject


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Доза рамиприла повышена с 2,5 мг до 5 мг", {"dose": 5}),
        ("Торасемид 5 мг через день", {"dose": 5, "frequency": 1, "period_days": 2}),
        ("Цефазолин 1,0 в/м", {"dose": 1, "dose_unit": None, "route": "intramuscular"}),
    ],
)
def test_regimens(extractor, text, expected):
    (drug,) = extractor.extract(text)
    assert expected.items() <= drug.details.items()


@pytest.mark.parametrize(
    ("text", "dates"),
    [("ОАК от 02.02.2024: Hb 131. Б/х: АЛТ 20", ["2024-02-02", None]), ("Анамнез: инсульт (2017)", ["2017"])],
)
def test_dates(extractor, text, dates):
    assert [found.date for found in extractor.extract(text)] == dates
