"""Inputs that several scores share."""

from dataclasses import replace

from konsilium.algorithms.inputs import Input
from konsilium.algorithms.population import Limit
from konsilium.language import Phrase


def condition(name: str, label: Phrase, codes: str, *, required: bool = True, max_age_days: int | None = None) -> Input:
    """A diagnosis that the patient is taken not to have when no record names it."""
    diagnoses = tuple(codes.split())
    return Input(
        name, "binary", label, required=required, diagnoses=diagnoses, max_age_days=max_age_days, unrecorded="no"
    )


AGE = Input("age", label=Phrase("age", "возраст"), plausible=(0, 120))
SEX = Input("sex", "category", Phrase("sex", "пол"), choices=("female", "male"))
DIABETES = replace(
    condition("diabetes", Phrase("diabetes", "сахарный диабет"), "E10 E11 E12 E13 E14 G63.2 H36.0 N08.3"),
    # Given for nothing else, unlike metformin, gliflozins, GLP-1 analogues and short-acting insulin.
    drugs=("A10AC", "A10AD", "A10AE", "A10BB", "A10BH"),
)
PREGNANCY = condition(
    "pregnancy", Phrase("pregnancy", "беременность"), "O1 O2 O3 O4 Z32.1 Z33 Z34 Z35", required=False, max_age_days=280
)
ADULTS = Limit("age", minimum=18)
