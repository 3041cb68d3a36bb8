"""How prepared recommendations lie in the database: JSON arrays, with each text in both languages."""

import datetime
from collections.abc import Sequence
from typing import Any

import orjson

from konsilium.algorithms.advice import Advice
from konsilium.algorithms.inputs import Reading, Refusal
from konsilium.algorithms.recommendations import Recommendation
from konsilium.language import Phrase, translate

_FORMAT = 1


def encode(items: Sequence[Recommendation]) -> str:
    return orjson.dumps([_FORMAT, *map(_encoded, items)]).decode()


def decode(content: str) -> tuple[Recommendation, ...] | None:
    """None for another release's format: recommendations are made again, not converted."""
    version, *items = orjson.loads(content)
    return tuple(_decoded(*item) for item in items) if version == _FORMAT else None


def _both(text: str) -> tuple[str, str]:
    return str(text), translate(text, "ru")


def _encoded(item: Recommendation) -> tuple[object, ...]:
    advice = item.advice
    readings = {name: (found.value, *found[2:]) for name, found in advice.readings.items()}
    refusals = [(kind, name, _both(reason)) for kind, name, reason in advice.refusals]
    labels = {name: _both(label) for name, label in advice.labels.items()}
    answer = None if refusals else (_both(advice.text), advice.score, advice.positive, advice.category, labels)
    return item.algorithm, _both(item.title), item.fingerprint, item.threshold, readings, refusals, answer


def _decoded(
    name: str, title: Any, fingerprint: str, threshold: float, readings: Any, refusals: Any, answer: Any
) -> Recommendation:
    faults = [Refusal(kind, about, Phrase(*reason)) for kind, about, reason in refusals]
    by_input = {fault.input: fault for fault in faults if fault.kind != "population"}
    found = {
        key: Reading(value, by_input.get(key), _day(date), record, sentence, unrecorded, _day(until))
        for key, (value, date, record, sentence, unrecorded, until) in readings.items()
    }
    if faults:
        advice = Advice.refused(faults, found)
    else:
        text, score, positive, category, labels = answer
        labels = {key: Phrase(*label) for key, label in labels.items()}
        advice = Advice(Phrase(*text), found, score, positive, category, labels)
    return Recommendation(name, Phrase(*title), fingerprint, threshold, advice)


def _day(text: str | None) -> datetime.date | None:
    return datetime.date.fromisoformat(text) if text else None
