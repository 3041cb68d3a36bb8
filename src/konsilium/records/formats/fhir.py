"""A FHIR R4 bundle as records: one for each clinical resource, kept together with its Patient."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import orjson

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.records.dates import age_and_birth, partial_date
from konsilium.records.formats.fhir_bundle import NOT_FHIR, Bundle, BundleEntry, Node
from konsilium.records.formats.fhir_identifiers import first_identifier
from konsilium.records.formats.fhir_resources import DATE_PATHS, entries_of, string_at, text_of
from konsilium.records.identifiers.kinds import Kind
from konsilium.records.record import Reading, Record, Rejection, Sex, admit

_SEXES: dict[str | None, Sex] = {"male": "male", "female": "female"}
_MALFORMED = (AttributeError, LookupError, TypeError, ValueError)
_NO_PATIENT = Phrase(
    "its Patient is not in the bundle, so the sex and age are unknown (5.2.3)",
    "в пакете нет её ресурса Patient, поэтому пол и возраст неизвестны (5.2.3)",
)


def read_bundle(bundle: Bundle, supplier: str | None, name: str, skipped: Counter[str]) -> Iterator[Record | Rejection]:
    """Resources that no record takes in are counted in `skipped`, by type."""
    reader = _Reader(bundle, supplier or "")
    for number, entry in enumerate(bundle.entries, 1):
        if entry.resource["resourceType"] not in DATE_PATHS:
            continue
        place = Phrase("{}, entry {}", "{}, элемент {}").format(name, number)
        try:
            reading = reader.read(entry)
            outcome = admit(reading, (place, None))
        except InputError as error:
            yield Rejection(None, error.message, "unreadable", place, reader.supplier)
        except _MALFORMED:
            yield Rejection(None, NOT_FHIR, "unreadable", place, reader.supplier)
        else:
            is_orphan = isinstance(outcome, Rejection) and outcome.kind == "incomplete" and not reading.patient
            yield outcome._replace(reason=_NO_PATIENT) if is_orphan else outcome  # type: ignore[call-arg]
    unused = [entry.resource["resourceType"] for entry in bundle.entries if id(entry) not in reader.searched]
    skipped.update(kind for kind in unused if kind not in DATE_PATHS)


class _Reader:
    def __init__(self, bundle: Bundle, supplier: str) -> None:
        self.bundle, self.supplier = bundle, supplier
        self.searched: dict[int, tuple[Kind, str] | None] = {}
        self.by_reference = {name: entry for entry in bundle.entries for name in _names_of(entry)}

    def read(self, entry: BundleEntry) -> Reading:
        resource = entry.resource
        patient = self._resolve(resource, "subject", "Patient")
        medication = self._resolve(resource, "medicationReference", "Medication")
        parts = [part for part in (patient, entry, medication) if part]
        identifier = next(filter(None, [self._search(part) for part in parts]), None)
        person = patient.resource if patient else {}
        written = self._own_date(resource)
        sent = written or string_at(resource, "meta.lastUpdated") or string_at(self.bundle.header, "timestamp")
        sent = sent or self._latest_dates.get(id(patient))
        date = partial_date(sent, at_end=True) if sent else None
        age, birth_date = age_and_birth(string_at(person, "birthDate"), date)
        patient_id = patient and (string_at(person, "id") or string_at(patient.node, "fullUrl"))
        sex = _SEXES.get(string_at(person, "gender"))
        # What a server or the bundle adds on each sending does not make a new version.
        said = [_without_meta(part.resource) for part in parts if part is not patient]
        identity = orjson.dumps([said, patient_id, sex, person.get("birthDate")], option=orjson.OPT_SORT_KEYS)
        revision = string_at(resource, "meta.versionId") or ""
        return Reading(
            format="fhir",
            supplier=self.supplier,
            id=next(_names_of(entry), f"{resource['resourceType']}/{hashlib.sha256(identity).hexdigest()[:20]}"),
            patient=patient_id,
            date=date,
            sex=sex,
            age=age,
            birth_date=birth_date,
            content=f"[{','.join(part.source for part in parts)}]".encode(),
            text=text_of(resource),
            entries=list(entries_of(resource, medication.resource if medication else _contained_drug(resource))),
            faults=() if written else ("undated",),
            revision=int(revision) if re.fullmatch("[0-9]{1,9}", revision) else 0,
            identity=identity,
            identifier=identifier,
        )

    def _search(self, entry: BundleEntry) -> tuple[Kind, str] | None:
        if id(entry) not in self.searched:
            self.searched[id(entry)] = first_identifier(entry.node)
        return self.searched[id(entry)]

    def _resolve(self, resource: Node, path: str, resource_type: str) -> BundleEntry | None:
        reference = (string_at(resource, f"{path}.reference") or "").partition("/_history")[0]
        entry = self.by_reference.get(reference) or self.by_reference.get("/".join(reference.split("/")[-2:]))
        return entry if entry and entry.resource["resourceType"] == resource_type else None

    def _own_date(self, resource: Node) -> str | None:
        encounter = self._resolve(resource, "encounter", "Encounter")
        own = string_at(resource, *DATE_PATHS[resource["resourceType"]])
        return own or (string_at(encounter.resource, "period.end", "period.start") if encounter else None)

    @cached_property
    def _latest_dates(self) -> dict[int, str]:
        """For each patient, the last date in the bundle: an undated resource was surely known by then."""
        dated = []
        for resource in (entry.resource for entry in self.bundle.entries):
            if resource["resourceType"] in DATE_PATHS and (date := self._own_date(resource)):
                dated.append((date, id(self._resolve(resource, "subject", "Patient"))))
        return {patient: date for date, patient in sorted(dated)}


def _names_of(entry: BundleEntry) -> Iterator[str]:
    if isinstance(own := entry.resource.get("id"), str):
        yield f"{entry.resource['resourceType']}/{own}"
    if isinstance(url := entry.node.get("fullUrl"), str):
        yield url


def _without_meta(resource: Node) -> Node:
    kept = {key: value for key, value in resource.items() if key not in ("meta", "subject")}
    return kept | {"revision": string_at(resource, "meta.versionId")}


def _contained_drug(resource: Node) -> Node | None:
    reference = string_at(resource, "medicationReference.reference")
    return next((inner for inner in resource.get("contained", []) if f"#{inner.get('id')}" == reference), None)
