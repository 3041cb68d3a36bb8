import pytest

from konsilium.extraction.feature import RecordContext

NAMES = [
    "sex",
    "age",
    "birth_date",
    "region",
    "occupation",
    "admission_date",
    "admission_time",
    "discharge_date",
    "discharge_time",
    "death_date",
    "death_time",
    "cigarettes_per_day",
    "smoking_years",
    "ecg_conclusion",
    "ultrasound_conclusion",
    "echocardiography_conclusion",
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Мужчина 54 лет, жалоб нет", {"sex": "male", "age": 54}),
        ("Пациентка К., 31 год, поступила вчера", {"sex": "female", "age": 31}),
        ("Мальчик 2 лет 6 мес. поступил с кашлем", {"sex": "male", "age": 2.5}),
        ("Пол: жен. Возраст: 47. Дата рождения: 03.04.1977", {"sex": "female", "age": 47, "birth_date": "1977-04-03"}),
        ("Пациент 10 лет принимает энап", {}),
        ("Больная нога отекает. Костный возраст 9 лет. В возрасте 5 лет перенёс корь", {}),
        ("Роды в 2015 году. Девочка, 3400 г", {}),
        ("Возраст матери 35 лет. Возраст менархе 13 лет", {}),
        ("Проживает в Томской области, с. Лесное", {"region": "Томская область"}),
        ("Адрес: Пермский край, г. Кунгур", {"region": "Пермский край"}),
        ("Мать проживает в Москве", {}),
        ("Работает водителем. Профессия: электросварщик.", {"occupation": "электросварщик"}),
        ("Работает водителем", {"occupation": "водитель"}),
        ("Рука работает плохо. Место работы: не работает", {}),
        ("Дата поступления: 01.02.2024 9:05", {"admission_date": "2024-02-01", "admission_time": "09:05"}),
        ("Выписана 5 марта 2024 г. в 14.30", {"discharge_date": "2024-03-05", "discharge_time": "14:30"}),
        (
            "Находился на лечении в отделении с 01.02.2024 по 09.02.2024",
            {"admission_date": "2024-02-01", "discharge_date": "2024-02-09"},
        ),
        ("Находился на больничном с 01.02.2024 по 09.02.2024", {}),
        ("Выписан рецепт от 01.02.2024", {}),
        ("Курит по 10 сигарет в день в течение 20 лет", {"cigarettes_per_day": 10, "smoking_years": 20}),
        ("Курит 30 лет по пачке в день", {"cigarettes_per_day": 20, "smoking_years": 30}),
        ("Курит полпачки в сутки, стаж курения 12 лет", {"cigarettes_per_day": 10, "smoking_years": 12}),
        ("Курит с 16 лет. Курил, бросил 5 лет назад. Не курит 3 года", {}),
        ("Отец курит по 2 пачки в день", {}),
        ("ЭКГ: ЧСС 70. Заключение: синусовый ритм.\nУЗИ почек", {"ecg_conclusion": "синусовый ритм"}),
        ("ЭКГ. Заключение: норма. Принимает конкор", {"ecg_conclusion": "норма"}),
        ("УЗИ почек без особенностей.\nКонсультация невролога. Заключение: здоров", {}),
    ],
)
def test_statements(extractor, text, expected):
    found = [feature for feature in extractor.extract(text) if feature.feature in NAMES]
    assert {feature.feature: feature.value for feature in found} == expected
    assert len(set(found)) == len(found)


def test_the_records_own_fields_win(extractor):
    found = extractor.extract("Девочка 7 лет.", RecordContext(sex="male", age=30))
    assert [(feature.feature, feature.value, feature.method) for feature in found] == [
        ("sex", "male", "mapping"),
        ("age", 30, "mapping"),
    ]


def test_family_diabetes_is_the_patients_own_risk_factor(extractor):
    (found,) = [feature for feature in extractor.extract("У матери СД 2 типа") if feature.feature == "family_diabetes"]
    assert (found.value, found.subject) == ("first_degree", "patient")
