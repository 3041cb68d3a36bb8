"""Diagnoses and drugs that a field gives by code or by name."""

import re
from collections.abc import Callable

from konsilium.extraction.drugs.dictionary import DrugDictionary
from konsilium.extraction.feature import Feature
from konsilium.extraction.rules import ATC_CODE
from konsilium.vocabulary.concepts import Vocabulary

_ICD_CODE = r"[A-Z]\d\d(?:\.?\d\d?)?"
_SEPARATORS = re.compile(r"[\s;,\[\]\"*+†]+")
_TO_LATIN = str.maketrans("АВСЕНКМОРТХ", "ABCEHKMOPTX")


class CodedNames:
    def __init__(
        self, vocabulary: Vocabulary, drugs: DrugDictionary, read_text: Callable[[str], list[Feature]]
    ) -> None:
        self._vocabulary = vocabulary
        self._drugs = drugs
        self._read_text = read_text

    def read(self, role: str, cell: str, display: str | None = None) -> list[Feature]:
        """`role` is `diagnosis` or `drug`. A cell with nothing that is known gives one feature with no value."""
        codes = [
            code
            for code in _SEPARATORS.split(re.sub(r"(?<=\d),(?=\d)", ".", cell.upper().translate(_TO_LATIN)))
            if code
        ]
        if codes and all(
            re.fullmatch(_ICD_CODE if role == "diagnosis" else ATC_CODE, code) and code[1:] for code in codes
        ):
            return [self._icd(code) if role == "diagnosis" else self._atc(code, display) for code in codes]
        heading = "Диагноз: " if role == "diagnosis" else "Принимает "
        found = [
            feature._replace(start=None, end=None, section=None)
            for feature in self._read_text(heading + cell)
            if feature.feature == role
        ]
        return found or [Feature(role, "drug" if role == "drug" else "diagnosis", "text", None)]

    def diagnosis(self, key: str, code: str) -> Feature:
        details = {"ancestors": list(self._vocabulary.ancestors(key)), "course": None, "role": None}
        return Feature("diagnosis", "diagnosis", "concept", key, code=code, details=details)

    def _icd(self, code: str) -> Feature:
        code = code if "." in code or len(code) == 3 else f"{code[:3]}.{code[3:]}"
        if concepts := self._vocabulary.coded(code):
            return self.diagnosis(concepts[0].key, code)
        return Feature("diagnosis", "diagnosis", "category", code, code=code)

    def _atc(self, code: str, display: str | None) -> Feature:
        return Feature("drug", "drug", "category", self._drugs.substance(code) or display or code, code=code)
