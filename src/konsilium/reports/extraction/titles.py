"""Features, values and units in a doctor's words. One that has no title, such as a user's own, keeps its name."""

import functools
import tomllib
from pathlib import Path

from konsilium.extraction.feature import FLAGGED, Feature
from konsilium.language import Language, Phrase, translate
from konsilium.vocabulary.linker import load_linker


@functools.cache
def _titles() -> dict[str, dict[str, Phrase]]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {table: {name: Phrase(*forms) for name, forms in named.items()} for table, named in tables.items()}


def feature_title(name: str) -> str:
    name = name.removesuffix(FLAGGED)
    if title := _titles()["features"].get(name):
        return title
    concept = load_linker().vocabulary.get(name)
    return Phrase(*(form[0].upper() + form[1:] for form in (concept.title, concept.title.ru))) if concept else name


def value_title(feature: Feature) -> str:
    value = str(feature.value)
    if feature.feature == "diagnosis" and (concept := load_linker().vocabulary.get(value)):
        return concept.title
    title = _titles()["values"].get(value, value)
    if feature.feature == "drug_effect" and (substance := (feature.details or {}).get("substance")):
        return Phrase("{}: {}", "{}: {}").format(substance, title)
    return title


def unit_title(unit: object) -> str:
    return "" if unit is None else _titles()["units"].get(str(unit), str(unit))


def titled(feature: Feature, language: Language) -> Feature:
    """A copy for showing, with titles in place of its name, its value and its units."""
    details = dict(feature.details or {})
    details |= {name: unit_title(unit) for name, unit in details.items() if name.endswith("_unit")}
    value = translate(value_title(feature), language) if isinstance(feature.value, str) else feature.value
    name = translate(feature_title(feature.feature), language)
    return feature._replace(feature=name, value=value, unit=unit_title(feature.unit), details=details)
