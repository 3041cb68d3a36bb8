"""From notes to advice."""

from datetime import date

import pytest

from konsilium.algorithms.inputs import Input
from konsilium.algorithms.reading import read_input
from konsilium.records.profiles import read_profile
from konsilium.storage.database import using
from konsilium.workflows.advice import advise
from tests.algorithms.patients import DAY, add

AF = ("2024-01-10", "Диагноз: фибрилляция предсердий, постоянная форма.")


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    with using(tmp_path_factory.mktemp("profiles") / "k.db", create=True) as database:
        yield database


@pytest.fixture
def patient(request):
    return f"p{abs(hash(request.node.nodeid)) % 10**8}"


@pytest.fixture
def advice_on(db, patient):
    def call(algorithm, *notes, on=DAY, **options):
        add(db, *notes, patient=patient, **options)
        return advise(patient, db, on=on, algorithms=[algorithm]).items[0].advice

    return call


def outcome(advice):
    return advice.refusals[0][:2] if advice.refusals else advice.score


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        ([], 2),
        (["Диагноз: гипертоническая болезнь II стадии. ХСН IIА. Сахарный диабет 2 типа."], 5),
        (["В 2019 году перенесла ишемический инсульт."], 4),
        (["В анамнезе ТИА."], 4),
        (["Диагноз: ИБС, постинфарктный кардиосклероз."], 3),
        (["Сахарный диабет отрицает. У матери инсульт."], 2),
        (["Диагноз: лёгочная гипертензия. Геморрагический инсульт."], 2),
        ([("2025-07-01", "Диагноз: ишемический инсульт.")], 2),
        (["Диагноз: ХСН?"], ("conflict", "heart_failure")),
        ([("2024-02-01", "Диагноз: ХСН?")], 2),
        (["Диагноз: ХСН?", ("2025-05-20", "Данных за ХСН нет.")], 2),
        (["Диагноз: сахарный диабет 2 типа.", ("2025-05-20", "Сахарный диабет отрицает.")], ("conflict", "diabetes")),
        (["Диагноз: сахарный диабет 2 типа.", ("2025-05-20", "Данных за сахарный диабет 1 типа нет.")], 3),
        (["Сахарный диабет отрицает.", ("2025-05-20", "Диагноз: сахарный диабет 2 типа.")], 3),
        (["Диагноз: вертебробазилярная недостаточность. Транзиторная глобальная амнезия."], 2),
        (["Получает инсулин гларгин 20 ЕД."], 3),
        (["Принимает метформин 1000 мг."], 2),
        (["Диагноз: митральный стеноз."], ("population", "mitral_stenosis_or_valve")),
    ],
)
def test_cha2ds2_vasc_of_a_woman_of_seventy(advice_on, notes, expected):
    assert outcome(advice_on("cha2ds2-vasc", AF, *notes)) == expected


DENIED = "Инфаркт миокарда, сахарный диабет, гипертоническую болезнь, ХСН отрицает."


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        ([], ("missing", "heart_failure")),
        ([DENIED], ("missing", "stroke")),
        ([DENIED, "Инсульта не было."], 0),
        (["Инфаркт миокарда, инсульт, ГБ, ХСН отрицает. Гликлазид не принимает."], ("missing", "diabetes")),
        (["Перенёс ишемический инсульт."], 2),
    ],
)
def test_silence_never_gives_a_low_risk_of_stroke(advice_on, notes, expected):
    advice = advice_on("cha2ds2-vasc", AF, *notes, sex="m", born="1975-01-01")
    assert outcome(advice) == expected
    assert ("may be higher" in advice.text) == (expected == 2)


def test_each_input_shows_its_source_or_that_it_was_not_recorded(advice_on, patient):
    readings = advice_on("cha2ds2-vasc", AF, "Кашля нет. Много лет страдает гипертонической болезнью.").readings
    assert readings["hypertension"].sentence == "Много лет страдает гипертонической болезнью."
    assert (readings["hypertension"].record, readings["hypertension"].date) == (
        f"{patient}-2025-05-01-1",
        date(2025, 5, 1),
    )
    assert readings["stroke"].unrecorded
    assert readings["age"].until == date(2026, 3, 9)


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        (["СКФ 52 мл/мин/1,73 м2."], 3),
        (["Креатинин 150 мкмоль/л."], 4),  # CKD-EPI 2021 gives 32
        ([("2025-01-10", "СКФ 70 мл/мин."), "СКФ 25 мл/мин."], 5),
        (["Жалоб нет."], ("missing", "egfr")),
        (["СКФ более 60 мл/мин."], ("missing", "egfr")),
        ([("2024-06-01", "СКФ 52 мл/мин.")], 3),
        ([("2024-05-31", "СКФ 52 мл/мин.")], ("stale", "egfr")),
        (["СКФ от 12.03.2021: 52 мл/мин."], ("stale", "egfr")),
        ([("2025-01-10", "СКФ 70 мл/мин."), "СКФ 7000 мл/мин."], ("implausible", "egfr")),
        ([("2025-01-10", "Креатинин 80 мкмоль/л."), "Креатинин 80000 мкмоль/л."], ("implausible", "egfr")),
        (["СКФ 70 мл/мин.", "По анализам СКФ 31 мл/мин."], ("conflict", "egfr")),
        (["СКФ 20 мл/мин. Диагноз: острое повреждение почек."], ("population", "acute_kidney_injury")),
        ([("2024-08-01", "Диагноз: острое повреждение почек."), "СКФ 70 мл/мин."], 2),
        (["СКФ 8 мл/мин. Получает программный гемодиализ."], ("population", "dialysis")),
    ],
)
def test_kdigo(advice_on, notes, expected):
    assert outcome(advice_on("kdigo-gfr", *notes)) == expected


@pytest.mark.parametrize("text", ["Диагноз: беременность 20 недель.", "Диагноз: O24.4"])
def test_pregnancy_is_outside_the_population(advice_on, text):
    assert outcome(advice_on("kdigo-gfr", f"СКФ 120 мл/мин. {text}", born="1995-01-01")) == ("population", "pregnancy")


FORM = {"text": "Рост 160 см, вес 82 кг. Окружность талии 96 см.", "physically_active": "нет", "daily_vegetables": "да"}
FORM |= {"antihypertensive_treatment": "нет", "high_glucose_history": "нет", "family_diabetes": "first_degree"}


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        ([FORM], 18),
        ([FORM, ("2025-05-20", "Принимает эналаприл 10 мг.")], 20),
        ([FORM, ("2025-05-20", "Диагноз: нарушение толерантности к глюкозе.")], 23),
        ([FORM, ("2023-05-20", "Принимает эналаприл 10 мг.")], ("conflict", "antihypertensive_treatment")),
        ([FORM, ("2025-05-20", "Принимает гликлазид 60 мг.")], ("population", "diabetes")),
        ([FORM | {"daily_vegetables": None}], ("missing", "daily_vegetables")),
        ([FORM, ("2025-05-20", "Диагноз: сахарный диабет 2 типа.")], ("population", "diabetes")),
    ],
)
def test_findrisc(advice_on, notes, expected):
    assert outcome(advice_on("findrisc", *notes)) == expected


def test_unprocessed_records_could_change_the_answer(advice_on, db, patient):
    add(db, AF, patient=patient)
    assert outcome(advice_on("cha2ds2-vasc", "Диагноз: ХСН.", process=False)) == ("pending", None)


def test_a_day_before_the_first_record(advice_on):
    assert outcome(advice_on("kdigo-gfr", "СКФ 52 мл/мин.", on=date(2020, 1, 1))) == ("missing", "age")


def test_a_withdrawn_drug_was_taken_once_but_is_not_now(db, patient):
    add(db, "Принимает аторвастатин 20 мг.", ("2025-05-20", "Аторвастатин отменён."), patient=patient)
    profile = read_profile(patient, db, on=DAY)
    assert read_input(Input("statin", "binary", drugs=("C10AA",)), profile).value is True
    assert read_input(Input("statin", "binary", drugs=("C10AA",), max_age_days=365), profile).value is False


def test_another_unit_is_refused(db, patient):
    add(db, "Креатинин 90 мкмоль/л.", patient=patient)
    assert read_input(Input("creatinine", unit="mg/dL"), read_profile(patient, db)).fault.kind == "implausible"
