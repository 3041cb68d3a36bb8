"""FINDRISC: the risk of type 2 diabetes within ten years."""

from collections.abc import Mapping
from typing import Any

from konsilium.algorithms.advice import Score
from konsilium.algorithms.algorithm import Algorithm
from konsilium.algorithms.builtin.common import ADULTS, AGE, DIABETES, PREGNANCY, SEX
from konsilium.algorithms.inputs import Input
from konsilium.algorithms.population import Limit
from konsilium.language import Phrase

_TWO_YEARS = 730
_WAIST_CM = {"male": (94, 102), "female": (80, 88)}
_FAMILY_POINTS = {"none": 0, "second_degree": 3, "first_degree": 5}
# The least points of each band, and one person in how many falls ill.
_BANDS = [
    (21, "very_high", Phrase("very high", "очень высокий"), 2),
    (15, "high", Phrase("high", "высокий"), 3),
    (12, "moderate", Phrase("moderate", "умеренный"), 6),
    (7, "slightly_elevated", Phrase("slightly elevated", "слегка повышенный"), 25),
    (0, "low", Phrase("low", "низкий"), 100),
]


def _compute(values: Mapping[str, Any]) -> Score:
    age, bmi, waist = values["age"], values["bmi"], values["waist"]
    raised, high = _WAIST_CM[values["sex"]]
    points = (
        (4 if age >= 65 else 3 if age >= 55 else 2 if age >= 45 else 0)
        + (3 if bmi > 30 else 1 if bmi >= 25 else 0)
        + (4 if waist > high else 3 if waist >= raised else 0)
        + (0 if values["physically_active"] else 2)
        + (0 if values["daily_vegetables"] else 1)
        + (2 if values["antihypertensive_treatment"] else 0)
        + (5 if values["high_glucose_history"] else 0)
        + _FAMILY_POINTS[values["family_diabetes"]]
    )
    _, category, risk, one_in = next(band for band in _BANDS if points >= band[0])
    text = Phrase(
        "{} of 26 points: {} risk; about 1 in {} develops type 2 diabetes within 10 years.",
        "Баллов: {} из 26; риск {}: диабет 2 типа за 10 лет развивается примерно у 1 из {}.",
    )
    return Score(points, text.format(points, risk, one_in), category)


FINDRISC = Algorithm(
    name="findrisc",
    title="FINDRISC",
    source="Lindström, Tuomilehto, Diabetes Care 2003;26:725–731; Saaristo et al., Diab Vasc Dis Res 2005;2:67–72",
    inputs=[
        AGE,
        SEX,
        DIABETES,
        PREGNANCY,
        Input("bmi", label=Phrase("BMI", "ИМТ"), unit="kg/m2", plausible=(10, 100), max_age_days=365),
        Input("waist", label=Phrase("waist", "окружность талии"), unit="cm", plausible=(40, 250), max_age_days=365),
        Input(
            "physically_active",
            "binary",
            Phrase("30 minutes of activity a day", "30 минут активности в день"),
            max_age_days=_TWO_YEARS,
        ),
        Input(
            "daily_vegetables",
            "binary",
            Phrase("vegetables or fruit every day", "овощи или фрукты каждый день"),
            max_age_days=_TWO_YEARS,
        ),
        Input(
            "antihypertensive_treatment",
            "binary",
            Phrase("ever on blood pressure drugs", "приём антигипертензивных препаратов"),
            feature="antihypertensive_treatment",
            drugs=("C02", "C03A", "C03B", "C08C", "C09"),
        ),
        Input(
            "high_glucose_history",
            "binary",
            Phrase("high blood glucose ever found", "повышение глюкозы в прошлом"),
            feature="high_glucose_history",
            diagnoses=("R73", "O24.4"),
        ),
        Input(
            "family_diabetes",
            "category",
            Phrase("diabetes in relatives", "диабет у родственников"),
            choices=tuple(_FAMILY_POINTS),
        ),
    ],
    population=[ADULTS, Limit("diabetes", equals=False), Limit("pregnancy", equals=False)],
    compute=_compute,
    threshold=15,
)
