"""Features computed from others. Each names its inputs, and none is computed where the record states it."""

import datetime
from collections.abc import Sequence

from konsilium.extraction.feature import Feature, full_years
from konsilium.extraction.measuring.quantity import Quantity
from konsilium.extraction.note import Context, Note

_INPUTS = frozenset(
    [
        "sex",
        "age",
        "birth_date",
        "height",
        "weight",
        "bmi",
        "creatinine",
        "egfr",
        "cholesterol_total",
        "hdl",
        "non_hdl",
        "cigarettes_per_day",
        "smoking_years",
        "pack_years",
    ]
)
_ADULT = 18
_UMOL_PER_MG_DL = 88.42
_CIGARETTES_IN_A_PACK = 20


def egfr_ckd_epi(creatinine: float, age: float, female: bool) -> float:
    """CKD-EPI 2021 (Inker et al., NEJM 385:1737), for adults; creatinine in µmol/L, the result in mL/min/1.73 m²."""
    knot, slope = (0.7, -0.241) if female else (0.9, -0.302)
    ratio = creatinine / _UMOL_PER_MG_DL / knot
    return float(142 * min(ratio, 1) ** slope * max(ratio, 1) ** -1.2 * 0.9938**age * (1.012 if female else 1))


class Calculations:
    def __init__(self, quantities: dict[str, Quantity]) -> None:
        self._quantities = quantities

    def __call__(self, note: Note) -> None:
        known: dict[str, list[Feature]] = {}
        for feature in note.features:
            if feature.feature in _INPUTS and feature.subject == "patient" and not feature.past:
                known.setdefault(feature.feature, []).append(feature)
        if not known:
            return
        if "age" not in known and (born := _sole(known, "birth_date")):
            _add_age(note, known, str(born[0].value))
        if inputs := _sole(known, "weight", "height"):
            weight, height = _numbers(inputs)
            self._add(note, known, "bmi", weight / (height / 100) ** 2, inputs)
        if inputs := _sole(known, "cholesterol_total", "hdl"):
            total, hdl = _numbers(inputs)
            self._add(note, known, "non_hdl", total - hdl, inputs)
        if inputs := _sole(known, "cigarettes_per_day", "smoking_years"):
            daily, years = _numbers(inputs)
            self._add(note, known, "pack_years", daily / _CIGARETTES_IN_A_PACK * years, inputs)
        if "creatinine" in known and (person := _sole(known, "age", "sex")):
            self._add_egfr(note, known, *person)

    def _add_egfr(self, note: Note, known: dict[str, list[Feature]], age: Feature, sex: Feature) -> None:
        written = note.record.date
        for creatinine in filter(_is_exact, known["creatinine"]):
            level, years = _numbers([creatinine, age])
            if creatinine.date and written:
                years -= written.year - int(creatinine.date[:4]) if _is_old(creatinine.date, written) else 0
            if years >= _ADULT:
                self._add(
                    note, known, "egfr", egfr_ckd_epi(level, years, sex.value == "female"), [creatinine, age, sex]
                )

    def _add(self, note: Note, known: dict[str, list[Feature]], name: str, value: float, inputs: list[Feature]) -> None:
        date = inputs[0].date
        if any(stated.date == date for stated in known.get(name, ())):
            return
        rule = self._quantities[name].rule
        good = self._quantities[name].convert(round(value, 2), rule.unit)
        details: dict[str, object] = {"inputs": [feature.feature for feature in inputs]}
        flag = None
        if good is None:
            flag, details["written"] = "implausible", round(value, 2)
        context = Context(date=date)
        note.add(
            name, rule.kind, "number", good, None, None, context, rule.unit, rule.code, details, flag, "calculation"
        )


def _is_old(date: str, written: datetime.date) -> bool:
    """Whether a result is from more than about a year before the record, when the patient was younger."""
    return date < f"{written.year - 1}-{written.month:02}"


def _add_age(note: Note, known: dict[str, list[Feature]], born: str) -> None:
    day = note.record.date
    if day and len(born) == len("2000-01-01") and (years := full_years(datetime.date.fromisoformat(born), day)) >= 0:
        details = {"inputs": ["birth_date"]}
        note.add(
            "age",
            "demographic",
            "number",
            float(years),
            None,
            None,
            Context(),
            "a",
            "30525-0",
            details,
            None,
            "calculation",
        )
        known["age"] = [note.features[-1]]


def _sole(known: dict[str, list[Feature]], *names: str) -> list[Feature]:
    """A feature for each name, or none unless each has one exact value and all are of one date."""
    if not all(name in known for name in names):
        return []
    for name in names:
        if len({feature.value for feature in known[name]}) > 1 or not _is_exact(known[name][0]):
            return []
    chosen = [known[name][0] for name in names]
    return chosen if len({feature.date for feature in chosen}) == 1 else []


def _is_exact(feature: Feature) -> bool:
    return feature.value is not None and not (feature.details and "comparator" in feature.details)


def _numbers(features: Sequence[Feature]) -> list[float]:
    return [float(feature.value or 0) for feature in features]
