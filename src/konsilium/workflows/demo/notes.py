"""Synthetic notes of overweight patients. The risk of a plaque is invented, and far more predictable than in life."""

import datetime
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

MARK = "СИНТЕТИЧЕСКАЯ ЗАПИСЬ."
FIRST_DAY, LAST_DAY = datetime.date(2023, 1, 9), datetime.date(2025, 6, 30)
_CLINICS = ("Клиника А", "Клиника Б", "Клиника В")
_COMPLAINTS = (
    *("на избыточный вес", "на прибавку веса за последний год", "на одышку при быстрой ходьбе", "на храп"),
    *("на головную боль к вечеру", "на изжогу после еды", "на боль в пояснице", "на слабость по утрам"),
    *("на отёки голеней", "на плохой сон", "на сухость во рту", "на боль в коленях на лестнице"),
)
_SMOKING = {True: ("Курит.", "Курит по пачке в день.", "Курит с юности."), False: ("Не курит.", "Курение отрицает.")}
_FAMILY = ("", "", "У отца инфаркт миокарда.", "У матери сахарный диабет 2 типа.")
_ULTRASOUND = {
    True: (
        "АСБ в устье правой ВСА.",
        "В бифуркации левой ОСА атеросклеротическая бляшка.",
        "Бляшки в сонных артериях.",
    ),
    False: ("Бляшек в сонных артериях не выявлено.", "АСБ в БЦА не обнаружены.", "Сонные артерии без бляшек."),
}


@dataclass(frozen=True)
class Patient:
    code: str
    clinic: str
    visit: datetime.date
    male: bool
    age: int
    height: int
    weight: float
    systolic_bp: int
    ldl: float | None
    glucose: float
    smoking: bool
    infarction: bool
    plaque: bool
    scan: datetime.date | None


def invent_patients(count: int, seed: int = 0) -> list[Patient]:
    rng = random.Random(seed)
    return [_patient(f"SYN-{number:04}", rng) for number in range(1, count + 1)]


def write_notes(patients: list[Patient], seed: int = 0) -> pl.DataFrame:
    """A table of records as `konsilium ingest` reads it."""
    rng, rows = random.Random(seed), []
    for patient in patients:
        for number, (day, text) in enumerate(_notes(patient, rng), 1):
            age = patient.age + (day - patient.visit).days // 365
            sex = "м" if patient.male else "ж"
            rows.append((f"{patient.code}-{number}", patient.code, day, sex, age, patient.clinic, f"{MARK} {text}"))
    return pl.DataFrame(rows, ["id", "patient", "date", "sex", "age", "supplier", "text"], orient="row")


def _patient(code: str, rng: random.Random) -> Patient:
    male, age, bmi = rng.random() < 0.47, rng.randint(28, 78), 23.5 + rng.gammavariate(3, 2.4)
    height = round(rng.gauss(176 if male else 164, 6))
    pressure, ldl = round(rng.gauss(112 + 0.4 * age, 15)), min(7.5, max(1.3, rng.gauss(3.6, 0.95)))
    glucose, smoking = max(3.6, rng.gauss(4.2 + 0.05 * bmi, 0.8)), rng.random() < (0.38 if male else 0.18)
    log_odds = 0.2 * (age - 58) + 0.05 * (pressure - 133) + 1.6 * (ldl - 3.6) + 0.5 * (glucose - 5.7)
    log_odds += 0.05 * (bmi - 31) + 1.8 * smoking + 1.0 * male - 1.4
    visit = FIRST_DAY + datetime.timedelta(rng.randint(0, (LAST_DAY - FIRST_DAY).days))
    scan = visit + datetime.timedelta(rng.randint(5, 80))
    return Patient(
        code=code,
        clinic=rng.choice(_CLINICS),
        visit=visit,
        male=male,
        age=age,
        height=height,
        weight=round(bmi * (height / 100) ** 2, 1),
        systolic_bp=pressure,
        ldl=round(ldl, 2) if rng.random() < 0.95 else None,
        glucose=round(glucose, 1),
        smoking=smoking,
        infarction=rng.random() < 0.0025 * (age - 35),
        plaque=rng.random() < 1 / (1 + math.exp(-log_odds)),
        scan=scan if scan <= LAST_DAY and rng.random() < 0.94 else None,
    )


def _notes(patient: Patient, rng: random.Random) -> Iterator[tuple[datetime.date, str]]:
    def comma(number: float) -> str:
        return f"{number:g}".replace(".", ",")

    history = [rng.choice(_SMOKING[patient.smoking]), "Перенесённый инфаркт миокарда." * patient.infarction]
    pressure = f"{patient.systolic_bp}/{round(patient.systolic_bp * 0.45) + rng.randint(18, 28)}"
    lipids = f" {rng.choice(['ЛПНП', 'ХС ЛПНП'])} {comma(patient.ldl)} ммоль/л." if patient.ldl else ""
    # One clinic sometimes drops the decimal comma, for the quality report to find.
    weight = (
        f"{patient.weight * 10:.0f}" if patient.clinic == _CLINICS[2] and rng.random() < 0.04 else comma(patient.weight)
    )
    visit = [
        f"Жалобы {', '.join(rng.sample(_COMPLAINTS, rng.randint(1, 3)))}.",
        "Анамнез: " + " ".join(filter(None, [*history, rng.choice(_FAMILY)])),
        f"Объективно: рост {patient.height} см, {rng.choice(['вес', 'масса тела'])} {weight} кг. "
        f"АД {pressure} мм рт. ст., ЧСС {rng.randint(58, 92)} в минуту.",
        f"Анализы: глюкоза {comma(patient.glucose)} ммоль/л.{lipids}",
        "Рекомендовано: диета, дуплексное сканирование сонных артерий.",
    ]
    yield patient.visit, "\n".join(visit)
    if patient.scan:
        yield patient.scan, f"УЗИ БЦА: {rng.choice(_ULTRASOUND[patient.plaque])}"
    # After a plaque is found, treatment lowers LDL: a value that the data set must not take for an input.
    if patient.scan and patient.plaque and (check := patient.scan + datetime.timedelta(60)) <= LAST_DAY:
        yield check, f"Принимает аторвастатин 20 мг. ЛПНП {comma(round(rng.uniform(1.4, 2.4), 2))} ммоль/л."
