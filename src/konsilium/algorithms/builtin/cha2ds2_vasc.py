"""CHA₂DS₂-VASc: the risk of stroke in atrial fibrillation."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from konsilium.algorithms.advice import Score
from konsilium.algorithms.algorithm import Algorithm
from konsilium.algorithms.builtin.common import ADULTS, AGE, DIABETES, SEX, condition
from konsilium.algorithms.population import Limit
from konsilium.language import Phrase

_POINTS = {"heart_failure": 1, "hypertension": 1, "diabetes": 1, "stroke": 2, "vascular_disease": 1}
_FACTORS = [
    condition("heart_failure", Phrase("heart failure", "сердечная недостаточность"), "I50 I11.0 I13.0 I13.2"),
    condition("hypertension", Phrase("hypertension", "артериальная гипертензия"), "I10 I11 I12 I13 I15 I67.4"),
    DIABETES,
    # G45 also holds vertebrobasilar insufficiency (G45.0) and transient global amnesia (G45.4).
    condition(
        "stroke",
        Phrase("stroke, TIA or thromboembolism", "инсульт, ТИА или тромбоэмболия"),
        "I63 I64 I69.3 I69.4 I74 G45.1 G45.2 G45.3 G45.8 G45.9",
    ),
    condition(
        "vascular_disease",
        Phrase("vascular disease", "сосудистое заболевание"),
        "I21 I22 I23 I25.2 I70.0 I70.2 I73.9 Z95.1 Z95.5",
    ),
]
_CATEGORIES = ["low", "intermediate", "high"]
_ADVICE = [
    Phrase("anticoagulation is not indicated", "антикоагулянты не показаны"),
    Phrase("consider anticoagulation", "следует рассмотреть антикоагулянты"),
    Phrase("anticoagulation is recommended", "рекомендованы антикоагулянты"),
]


def _compute(values: Mapping[str, Any]) -> Score:
    apart_from_sex = sum(points for name, points in _POINTS.items() if values[name])
    apart_from_sex += (values["age"] >= 65) + (values["age"] >= 75)
    points = apart_from_sex + (values["sex"] == "female")
    text = Phrase("{} of 9 points: {} (ESC 2020).", "Баллов: {} из 9; {} (ESC 2020).")
    return Score(points, text.format(points, _ADVICE[min(apart_from_sex, 2)]), _CATEGORIES[min(points, 2)])


CHA2DS2_VASC = Algorithm(
    name="cha2ds2-vasc",
    title="CHA₂DS₂-VASc",
    source="Lip et al., Chest 2010;137:263–272",
    inputs=[
        AGE,
        SEX,
        condition("atrial_fibrillation", Phrase("atrial fibrillation", "фибрилляция предсердий"), "I48"),
        condition(
            "mitral_stenosis_or_valve",
            Phrase("mitral stenosis or a prosthetic valve", "митральный стеноз или протез клапана"),
            "I05.0 I05.2 I34.2 Z95.2",
            required=False,
        ),
        *(replace(factor, unrecorded="lower_bound") for factor in _FACTORS),
    ],
    population=[Limit("atrial_fibrillation", equals=True), ADULTS, Limit("mitral_stenosis_or_valve", equals=False)],
    compute=_compute,
    threshold=2,
)
