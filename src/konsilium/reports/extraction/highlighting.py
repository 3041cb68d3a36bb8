"""A note with its features marked. A page that shows one needs `templates/features.css`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from markupsafe import Markup, escape

from konsilium.extraction.feature import Feature
from konsilium.language import Language, Phrase, translate

KIND_NAMES = {
    "diagnosis": Phrase("Diagnoses", "Диагнозы"),
    "clinical": Phrase("Clinical", "Клинические данные"),
    "laboratory": Phrase("Laboratory", "Анализы"),
    "instrumental": Phrase("Instrumental", "Исследования"),
    "drug": Phrase("Drugs", "Препараты"),
    "drug_effect": Phrase("Drug effects", "Эффекты препаратов"),
    "demographic": Phrase("Demographics", "Демография"),
    "visit": Phrase("Visits", "Обращения"),
}
_WORDS = {
    "present": Phrase("yes", "есть"),
    "absent": Phrase("denied", "отрицается"),
    "possible": Phrase("possible", "возможно"),
    "family": Phrase("of a relative", "у родственника"),
    "past": Phrase("in the past", "в прошлом"),
    "prescribed": Phrase("prescribed", "назначен"),
    "withdrawn": Phrase("withdrawn", "отменён"),
    "implausible": Phrase("implausible", "неправдоподобно"),
    "unknown_unit": Phrase("unknown unit", "неизвестная единица"),
    "unreadable": Phrase("unreadable", "не читается"),
}
_UNIT_NAMES = {"None": "", "1": "", "{score}": "", "{pack_years}": "", "Cel": "°C", "a": Phrase("years", "г.")}
_HOW_OFTEN = Phrase("{:g} a day", "{:g} в сутки")
_HOW_SELDOM = Phrase("{:g} in {} days", "{:g} за {} дн.")


def highlight(text: str, features: Iterable[Feature], language: Language) -> Markup:
    """Where spans overlap, the shortest gives the colour, and the tooltip names them all."""
    opening: dict[int, list[Feature]] = defaultdict(list)
    bounds = {0, len(text)}
    for feature in features:
        if feature.start is not None and feature.end is not None:
            opening[feature.start].append(feature)
            bounds |= {feature.start, feature.end}
    parts = []
    covering: list[Feature] = []
    for start, end in pairwise(sorted(bounds)):
        covering = [feature for feature in [*covering, *opening[start]] if (feature.end or 0) > start]
        parts.append(_marked(text[start:end], covering, language) if covering else escape(text[start:end]))
    return Markup("").join(parts)


def _marked(words: str, features: list[Feature], language: Language) -> Markup:
    top = min(features, key=lambda feature: (feature.end or 0) - (feature.start or 0))
    classes = [top.kind, top.assertion, top.subject, *(["flagged"] if top.flag else [])]
    tooltip = "\n".join(
        f"{feature.feature}: {show_value(feature, language)} {show_context(feature, language)}".strip()
        for feature in features
    )
    return Markup('<mark class="{}" title="{}">{}</mark>').format(" ".join(classes), tooltip, words)


def show_value(feature: Feature, language: Language) -> str:
    details = feature.details or {}
    if feature.flag:
        return f"{translate(_WORDS[feature.flag], language)}: {details.get('written', '')}"
    if feature.type == "binary":
        return translate(_WORDS[feature.assertion], language)
    if isinstance(feature.value, float):
        return f"{details.get('comparator', '')}{_amount(feature.value, feature.unit, language)}"
    code = feature.code if feature.kind in ("diagnosis", "drug", "drug_effect") else None
    return ", ".join(filter(None, [" ".join(filter(None, [code, str(feature.value)])), *_regimen(feature, language)]))


def show_context(feature: Feature, language: Language) -> str:
    keys = [
        feature.assertion if feature.assertion != "present" and feature.type != "binary" else None,
        feature.subject,
        "past" if feature.past else None,
        (feature.details or {}).get("status"),
    ]
    words = [translate(_WORDS[key], language) for key in keys if isinstance(key, str) and key in _WORDS]
    return ", ".join([*words, *filter(None, [feature.date])])


def _regimen(feature: Feature, language: Language) -> Iterator[str]:
    details = feature.details or {}
    for name in ("dose", "amount"):
        if isinstance(number := details.get(name), float) and f"{name}_to" not in details:
            yield _amount(number, details.get(f"{name}_unit"), language)
    if "frequency" in details and "frequency_to" not in details:
        phrase = _HOW_OFTEN if details["period_days"] == 1 else _HOW_SELDOM
        yield translate(phrase.format(details["frequency"], details["period_days"]), language)


def _amount(number: float, unit: object, language: Language) -> str:
    return translate(Phrase("{:g} {}", "{:g} {}").format(number, _UNIT_NAMES.get(str(unit), unit)), language).strip()
