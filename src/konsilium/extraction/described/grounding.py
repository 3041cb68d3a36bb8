"""A model's claim becomes a feature only if the note bears it out."""

import re
from typing import Literal

from pydantic import BaseModel, StrictBool, StrictFloat

from konsilium.extraction.dates import find_dates
from konsilium.extraction.described.descriptions import DescribedFeature
from konsilium.extraction.feature import FLAGGED, Feature, Value
from konsilium.text.folding import fold_text

_NUMBER = re.compile(r"(?:(?<![\w)])-)?\d+(?: \d{3}(?!\d))*(?:[.,]\d+)?")
_ANSWERS = {"true": True, "yes": True, "да": True, "false": False, "no": False, "нет": False}
_LONGEST_QUOTE = 1000


class Claim(BaseModel):
    name: str
    value: StrictBool | StrictFloat | str
    quote: str
    certain: bool = True
    subject: Literal["patient", "family"] = "patient"
    past: bool = False


def locate(quote: str, folded: str) -> tuple[int, int] | None:
    """Letter case and white space may differ, but a quotation may not cut a word or a number in two."""
    words = fold_text(quote).strip(' «»"').split()
    if len(quote) > _LONGEST_QUOTE or not any(character.isalnum() for character in quote):
        return None
    before = r"(?<!\d)(?<!\d[.,])" if words[0][0].isdigit() else r"(?<![^\W\d])" * words[0][0].isalpha()
    after = r"(?![.,]?\d)" if words[-1][-1].isdigit() else r"(?![^\W\d])" * words[-1][-1].isalpha()
    found = re.search(before + r"\s+".join(map(re.escape, words)) + after, folded)
    return found.span() if found else None


def grounded(claim: Claim, described: DescribedFeature, text: str) -> Feature | None:
    """None unless the quotation stands in the text and holds the number, date or words claimed."""
    if (span := locate(claim.quote, fold_text(text))) is None:
        return None
    if (value := _value(claim.value, described, text[slice(*span)])) is None:
        return None
    feature = Feature(
        claim.name,
        described.kind,
        described.type,
        value,
        described.unit,
        described.code,
        *span,
        assertion="absent" if value is False else "present" if claim.certain else "possible",
        subject=claim.subject,
        past=claim.past,
        method="model",
    )
    if described.plausible and not described.plausible[0] <= float(value) <= described.plausible[1]:
        return feature._replace(
            feature=claim.name + FLAGGED, value=None, flag="implausible", details={"written": value}
        )
    return feature


def _value(claimed: Value, described: DescribedFeature, quoted: str) -> Value | None:
    said, folded = fold_text(str(claimed)).strip(), fold_text(quoted)
    match described.type:
        case "binary":
            return _ANSWERS.get(said)
        case "category":
            return next((value for value in described.values if fold_text(value) == said.removesuffix(".0")), None)
        case "number":
            stated = _numbers(said)
            return stated[0] if len(stated) == 1 and stated[0] in _numbers(folded) else None
        case "date":
            return next((iso for *_, iso in find_dates(folded) if iso == said.removesuffix(".0")), None)
        case "text":
            return quoted[slice(*span)] if (span := locate(said, folded)) else None


def _numbers(folded: str) -> list[float]:
    return [float(number.replace(",", ".").replace(" ", "")) for number in _NUMBER.findall(folded)]
