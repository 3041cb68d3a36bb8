"""What each FHIR R4 resource says: its date, its text and its coded entries."""

from collections.abc import Iterator
from typing import Any

from konsilium.extraction.feature import Assertion, Entry, Value
from konsilium.records.dates import partial_date
from konsilium.records.formats.code_systems import Coding, best_coding
from konsilium.records.formats.fhir_bundle import Node
from konsilium.records.formats.fhir_identifiers import attachment_text

_EFFECTIVE = ("effectiveDateTime", "effectiveInstant", "effectivePeriod.start")
_ONSET = ("onsetDateTime", "onsetPeriod.start")
DATE_PATHS = {
    "Observation": (*_EFFECTIVE, "issued"),
    "Condition": ("recordedDate", *_ONSET),
    "MedicationStatement": ("dateAsserted", *_EFFECTIVE),
    "DocumentReference": ("date", "context.period.end", "context.period.start", "content.attachment.creation"),
}
"""The resources that become records, and where each has its date."""

_STATUSES = ("status", "docStatus", "verificationStatus.coding.code")
_WITHDRAWN = frozenset({"entered-in-error", "cancelled", "superseded"})
_ASSERTIONS: dict[str | None, Assertion] = {"refuted": "absent", "not-taken": "absent"}
_ASSERTIONS |= dict.fromkeys(("unconfirmed", "provisional", "differential", "intended", "unknown"), "possible")
_OVER = frozenset({"inactive", "resolved", "completed", "stopped", "on-hold"})


def string_at(node: Any, *paths: str) -> str | None:
    """The first string at any of these dotted paths. A list stands for its first item."""
    for path in paths:
        value = node
        for key in path.split("."):
            value = value.get(key) if value else None
            value = value[0] if isinstance(value, list) and value else value
        if value and (text := str.strip(value)):
            return text
    return None


def text_of(resource: Node) -> str:
    if _is_withdrawn(resource):
        return ""
    attachments = [content["attachment"] for content in resource.get("content", [])]
    texts = [attachment_text(attachment) for attachment in attachments if "data" in attachment]
    return "\n".join(filter(None, texts + [string_at(note, "text") for note in resource.get("note", [])]))


def entries_of(resource: Node, medication: Node | None) -> Iterator[Entry]:
    """A withdrawn resource has none, and so undoes its earlier version."""
    if _is_withdrawn(resource):
        return
    if resource["resourceType"] == "Observation" and "focus" not in resource:
        for part in (resource, *resource.get("component", [])):
            yield from _observation(part, _day(resource, _EFFECTIVE))
    elif resource["resourceType"] == "Condition":
        system, code, display = _coding(resource.get("code", {}))
        yield Entry(
            *(system, code, None, None, _day(resource, _ONSET), display, "diagnosis"),
            assertion=_ASSERTIONS.get(string_at(resource, "verificationStatus.coding.code"), "present"),
            past=string_at(resource, "clinicalStatus.coding.code") in _OVER or _has_ended(resource),
        )
    elif resource["resourceType"] == "MedicationStatement":
        system, code, display = _coding((medication or {}).get("code") or resource.get("medicationCodeableConcept", {}))
        status, dosage = string_at(resource, "status"), string_at(resource, "dosage.text")
        yield Entry(
            *(system, code, None, None, None, display or string_at(resource, "medicationReference.display"), "drug"),
            assertion=_ASSERTIONS.get(status, "present"),
            past=status in _OVER or _has_ended(resource),
            details={"dosage": dosage} if dosage else None,
        )


def _is_withdrawn(resource: Node) -> bool:
    return any(string_at(resource, path) in _WITHDRAWN for path in _STATUSES)


def _has_ended(resource: Node) -> bool:
    """By the day that it was recorded, whatever its status says."""
    if any(key.startswith("abatement") for key in resource):
        return True
    end, asserted = _day(resource, ("effectivePeriod.end",)), _day(resource, ("dateAsserted",))
    return bool(end and asserted and end < asserted[: len(end)])


def _day(resource: Node, paths: tuple[str, ...]) -> str | None:
    written = string_at(resource, *paths)
    if written is None:
        return None
    day = partial_date(written).date().isoformat()
    return written if day.startswith(written) else day


def _coding(concept: Node) -> Coding:
    system, code, display = best_coding(
        [
            (string_at(coding, "system") or "", string_at(coding, "code") or "", string_at(coding, "display"))
            for coding in concept.get("coding", [])
        ]
    )
    return system, code, string_at(concept, "text") or display


def _observation(part: Node, day: str | None) -> Iterator[Entry]:
    system, code, display = _coding(part["code"])
    quantity = part.get("valueQuantity", {})
    value: Value | None
    if (number := quantity.get("value", part.get("valueInteger"))) is not None:
        value = float(number)
    elif "valueBoolean" in part:
        value = {True: True, False: False}[part["valueBoolean"]]
    elif "valueCodeableConcept" in part:
        _, answer_code, answer = _coding(part["valueCodeableConcept"])
        value = answer or answer_code
    else:
        value = string_at(part, "valueString", "valueDateTime")
    if value is not None:
        details = {"comparator": string_at(quantity, "comparator")} if "comparator" in quantity else None
        yield Entry(system, code, value, string_at(quantity, "code", "unit"), day, display, details=details)
