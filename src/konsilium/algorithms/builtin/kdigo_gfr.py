"""KDIGO's categories of the glomerular filtration rate. The score is the category's place: G1 is 1, G5 is 6."""

import math
from collections.abc import Mapping
from typing import Any

from konsilium.algorithms.advice import Score
from konsilium.algorithms.algorithm import Algorithm
from konsilium.algorithms.builtin.common import ADULTS, AGE, PREGNANCY, condition
from konsilium.algorithms.inputs import Input
from konsilium.algorithms.population import Limit
from konsilium.language import Phrase

_CATEGORIES = [
    (90, "G1", Phrase("normal or high", "высокая или оптимальная")),
    (60, "G2", Phrase("mildly decreased", "незначительно снижена")),
    (45, "G3a", Phrase("mildly to moderately decreased", "умеренно снижена")),
    (30, "G3b", Phrase("moderately to severely decreased", "существенно снижена")),
    (15, "G4", Phrase("severely decreased", "резко снижена")),
    (0, "G5", Phrase("kidney failure", "почечная недостаточность")),
]


def _compute(values: Mapping[str, Any]) -> Score:
    # The categories are defined on whole numbers.
    rate = math.floor(values["egfr"] + 0.5)
    place = sum(rate < least for least, _, _ in _CATEGORIES)
    _, category, meaning = _CATEGORIES[place]
    text = Phrase(
        "{}: eGFR {} mL/min/1.73 m², {}. One value does not establish chronic kidney disease.",
        "{}: СКФ {} мл/мин/1,73 м², {}. Одного значения для диагноза ХБП недостаточно.",
    )
    return Score(place + 1, text.format(category, rate, meaning), category)


KDIGO_GFR = Algorithm(
    name="kdigo-gfr",
    title=Phrase("KDIGO GFR category", "Категория СКФ по KDIGO"),
    source="KDIGO 2012, Kidney Int Suppl 2013;3:1–150, table 5",
    inputs=[
        AGE,
        Input("egfr", label=Phrase("eGFR", "СКФ"), unit="mL/min/{1.73_m2}", plausible=(1, 250), max_age_days=365),
        condition(
            "acute_kidney_injury",
            Phrase("acute kidney injury", "острое повреждение почек"),
            "N17",
            required=False,
            max_age_days=90,
        ),
        condition("dialysis", Phrase("dialysis", "диализ"), "Z49 Z99.2", required=False, max_age_days=365),
        PREGNANCY,
    ],
    population=[ADULTS, *(Limit(name, equals=False) for name in ("acute_kidney_injury", "dialysis", "pregnancy"))],
    compute=_compute,
    threshold=3,
)
