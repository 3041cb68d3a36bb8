"""A profile as a FHIR R4 bundle."""

import datetime
import re
import uuid
from collections.abc import Sequence
from typing import Any

from konsilium.extraction.feature import Feature
from konsilium.records.facts import Fact
from konsilium.records.formats.code_systems import ATC, ICD10, LOINC, UCUM
from konsilium.records.formats.fhir_bundle import without_blanks

Resource = dict[str, Any]

FEATURE_SYSTEM = "urn:konsilium:feature"
_NAMESPACE = uuid.uuid5(uuid.NAMESPACE_URL, FEATURE_SYSTEM)
_VERIFICATION = "http://terminology.hl7.org/CodeSystem/condition-ver-status"
_VERIFIED = {"present": "confirmed", "possible": "provisional", "absent": "refuted"}
_STATUSES = {"absent": "not-taken", "possible": "unknown", "withdrawn": "stopped", "prescribed": "intended"}
_ROLES = "http://terminology.hl7.org/CodeSystem/v3-RoleCode"
_ON_PATIENT = frozenset({"sex", "birth_date"})


def fhir_bundle(patient: str, sex: str | None, birth_date: datetime.date | None, facts: Sequence[Fact]) -> Resource:
    """Dates go without their time, which FHIR takes only with a zone."""
    url = uuid.uuid5(_NAMESPACE, patient)
    person = {
        "resourceType": "Patient",
        "id": patient if re.fullmatch(r"[A-Za-z0-9.-]{1,64}", patient) else str(url),
        "identifier": [{"value": patient}],
        "gender": sex,
        "birthDate": birth_date and birth_date.isoformat(),
    }
    entries = [{"fullUrl": url.urn, "resource": person}]
    for fact in facts:
        feature = fact.feature
        if feature.flag or feature.value is None or (feature.feature in _ON_PATIENT and feature.subject == "patient"):
            continue
        own = uuid.uuid5(url, f"{fact.record.supplier}|{fact.record.id}|{feature[:8]}|{feature.date}|{len(entries)}")
        resource = _resource(fact, {"reference": url.urn})
        resource |= {"id": str(own), "note": [{"text": fact.sentence}] if fact.sentence else None}
        entries.append({"fullUrl": own.urn, "resource": resource})
    return {"resourceType": "Bundle", "type": "collection", "entry": without_blanks(entries)}


def _resource(fact: Fact, patient: Resource) -> Resource:
    feature = fact.feature
    recorded = fact.record.date.date().isoformat()
    stated = feature.date if fact.date < fact.record.date else None
    effective = stated or (None if feature.past else recorded)
    if feature.subject == "family" and feature.assertion == "present" and feature.type in ("concept", "binary"):
        return {
            "resourceType": "FamilyMemberHistory",
            "status": "partial",
            "patient": patient,
            "date": recorded,
            "relationship": {"coding": [{"system": _ROLES, "code": "FAMMEMB"}]},
            "condition": [{"code": _concept(feature)}],
        }
    if feature.subject == "patient" and feature.feature == "diagnosis":
        return {
            "resourceType": "Condition",
            "subject": patient,
            "code": _concept(feature),
            "verificationStatus": {"coding": [{"system": _VERIFICATION, "code": _VERIFIED[feature.assertion]}]},
            "onsetDateTime": stated,
            "recordedDate": recorded,
        }
    if feature.subject == "patient" and feature.feature == "drug":
        status = _STATUSES.get(feature.assertion) or _STATUSES.get(str((feature.details or {}).get("status")))
        return {
            "resourceType": "MedicationStatement",
            "status": status or ("completed" if feature.past else "active"),
            "subject": patient,
            "medicationCodeableConcept": _concept(feature),
            "effectiveDateTime": stated,
            "dateAsserted": recorded,
        }
    return {
        "resourceType": "Observation",
        "status": "preliminary" if feature.assertion == "possible" else "final",
        "subject": patient,
        "focus": [{"display": "a relative"}] if feature.subject == "family" else None,
        "code": _concept(feature),
        "effectiveDateTime": effective,
        **_value(feature),
    }


def _concept(feature: Feature) -> Resource:
    code = feature.code or ""
    system = LOINC if code[:1].isdigit() else ATC if feature.kind in ("drug", "drug_effect") else ICD10
    codings = [{"system": system, "code": code}] if code else []
    if feature.feature in ("diagnosis", "drug"):
        return {"coding": codings, "text": feature.value}
    return {"coding": [*codings, {"system": FEATURE_SYSTEM, "code": feature.feature}], "text": feature.feature}


def _value(feature: Feature) -> Resource:
    if feature.type == "number":
        unit = {"unit": feature.unit, "system": UCUM, "code": feature.unit} if feature.unit else {}
        comparator = (feature.details or {}).get("comparator")
        return {"valueQuantity": {"value": feature.value, "comparator": comparator, **unit}}
    if feature.type in ("binary", "concept") or feature.assertion == "absent":
        return {"valueBoolean": feature.assertion != "absent"}
    return {"valueDateTime" if feature.type == "date" else "valueString": feature.value}
