"""A СЭМД, or any HL7 CDA R2 document, as one record."""

import math
import re
from collections.abc import Iterator

from konsilium.errors import InputError
from konsilium.extraction.feature import Entry, Value
from konsilium.language import Phrase
from konsilium.records.dates import age_and_birth, partial_date
from konsilium.records.formats.cda_identifiers import embedded_text, first_identifier, patient_id
from konsilium.records.formats.code_systems import Coding, best_coding
from konsilium.records.formats.xml import Element, local_name, parse_xml, plain_text
from konsilium.records.record import Reading, Sex

_SEXES: dict[str | None, Sex] = {"1": "male", "2": "female", "M": "male", "F": "female"}
_TIME = re.compile(r"(\d{4})(\d\d)?(\d\d)?(\d\d)?(\d\d)?(\d\d)?(?:\.\d+)?(?:[-+]\d{2,4}|Z)?")
_FAMILY_SECTIONS = frozenset({"FAMILY", "GENETICD", "10157-6"})
_UNCONFIRMED_SECTIONS = frozenset({"PRLMNDGN", "REFDGN"})
_WITHDRAWN = frozenset({"nullified", "cancelled"})
_DIAGNOSIS_ROLES = "1.2.643.5.1.13.13.11.1077"
_DIAGNOSIS_STAGES = frozenset({"1.2.643.5.1.13.13.11.1076", "1.2.643.5.1.13.13.99.2.795"})
_MAIN = _PRELIMINARY = "1"
_XSI_TYPE = "{http://www.w3.org/2001/XMLSchema-instance}type"


def parse_cda(content: bytes) -> Element:
    document = parse_xml(content)
    if local_name(document) != "ClinicalDocument":
        raise InputError(
            Phrase("not a CDA document: its root is not ClinicalDocument", "это не СЭМД: корень не ClinicalDocument")
        )
    return document


def read_cda(content: bytes, supplier: str | None) -> Reading:
    document = parse_cda(content)
    if len(document.findall("{*}recordTarget")) > 1:
        raise InputError(Phrase("the document is about several patients", "документ относится к нескольким пациентам"))
    written = _time(_find(document, "effectiveTime"))
    date = partial_date(written, at_end=True) if written else None
    person = _find(document, "recordTarget/patientRole/patient")
    age, birth_date = age_and_birth(_time(_find(person, "birthTime")), date)
    custodian = _attribute(document, "custodian/assignedCustodian/representedCustodianOrganization/id", "root")
    series = next((path for path in ("setId", "id") if _attribute(document, path, "root")), "id")
    revision = _attribute(document, "versionNumber", "value") or ""
    patient = patient_id(document)
    return Reading(
        format="cda",
        supplier=supplier or custodian or "",
        id=_attribute(document, "id", "extension") or _attribute(document, "id", "root"),
        patient=None if patient is None else patient.get("extension"),
        date=date,
        sex=_SEXES.get(_attribute(person, "administrativeGenderCode", "code")),
        age=age,
        birth_date=birth_date,
        content=content,
        text="\n".join(filter(None, _narrative(document))),
        entries=[entry for section in document.iter("{*}section") for entry in _entries(section)],
        series=f"{_attribute(document, series, 'root')}|{_attribute(document, series, 'extension')}",
        revision=int(revision) if re.fullmatch("[0-9]{1,9}", revision) else 0,
        identity=content,
        identifier=first_identifier(document),
    )


def _find(element: Element | None, path: str) -> Element | None:
    """Suppliers leave the namespace out, so any will do."""
    return None if element is None else element.find("{*}" + path.replace("/", "/{*}"))


def _attribute(element: Element | None, path: str, name: str) -> str | None:
    found = _find(element, path)
    return None if found is None else found.get(name, "").strip() or None


def _time(element: Element | None) -> str | None:
    """A point in time, or the start of an interval, in ISO form and without its zone."""
    value = None if element is None else element.get("value") or _attribute(element, "low", "value")
    if not (match := _TIME.fullmatch((value or "").strip())):
        return None
    iso = "".join(mark + part for mark, part in zip(["", *"--T::"], match.groups(), strict=True) if part)
    try:
        partial_date(iso)
    except ValueError:
        return None
    return iso


def _narrative(document: Element) -> Iterator[str]:
    if (body := _find(document, "component/nonXMLBody/text")) is not None:
        yield embedded_text(body) or plain_text(body)
    for section in document.iter("{*}section"):
        title = plain_text(_find(section, "title")) or _attribute(section, "code", "displayName")
        yield f"{title.rstrip(':')}:" if title else ""
        yield plain_text(_find(section, "text"))


def _entries(section: Element) -> Iterator[Entry]:
    sections = {_attribute(outer, "code", "code") for outer in (section, *section.iterancestors("{*}section"))}
    for holder in section.iterfind("{*}entry"):
        for act in holder.iter("{*}observation", "{*}act", "{*}substanceAdministration"):
            chain = [act, *_ancestors_within(act, holder)]
            # Orders, goals and plans have other moods; they are not facts.
            if any(link.get("moodCode", "EVN") != "EVN" for link in chain):
                continue
            if any(_attribute(link, "statusCode", "code") in _WITHDRAWN for link in chain) or not (
                entry := _entry(act)
            ):
                continue
            is_family = sections & _FAMILY_SECTIONS or any(_find(link, "subject") is not None for link in chain)
            is_unconfirmed = entry.role == "diagnosis" and (
                sections & _UNCONFIRMED_SECTIONS or any(map(_is_preliminary, chain))
            )
            time = next(filter(None, (_time(_find(link, "effectiveTime")) for link in chain)), None)
            yield entry._replace(
                date=time and time[:10],
                assertion="absent" if act.get("negationInd") == "true" else "possible" if is_unconfirmed else "present",
                subject="family" if is_family else "patient",
            )


def _ancestors_within(element: Element, holder: Element) -> Iterator[Element]:
    for ancestor in element.iterancestors():
        if ancestor is holder:
            return
        yield ancestor


def _is_preliminary(act: Element) -> bool:
    return (
        _attribute(act, "code", "codeSystem") in _DIAGNOSIS_STAGES and _attribute(act, "code", "code") == _PRELIMINARY
    )


def _entry(act: Element) -> Entry | None:
    if local_name(act) == "substanceAdministration":
        material = _find(act, "consumable/manufacturedProduct/manufacturedMaterial")
        system, code, display = _coding(_find(material, "code"))
        display = display or plain_text(_find(material, "name"))
        return Entry(system, code, display=display, role="drug") if code or display else None
    value = _find(act, "value")
    system, code, display = named = _coding(_find(act, "code"))
    if diagnosis := next((coding for coding in (_coding(value), named) if coding[0] == "icd10"), None):
        details = {"role": "main" if code == _MAIN else "accompanying"} if system == _DIAGNOSIS_ROLES else None
        return Entry(diagnosis[0], diagnosis[1], display=diagnosis[2], role="diagnosis", details=details)
    if value is None or (found := _value(value)) is None or not (code or display):
        return None
    return Entry(system, code, found, value.get("unit"), display=display)


def _coding(element: Element | None) -> Coding:
    if element is None:
        return "", "", None
    coded = [part for part in (element, *element.iterfind("{*}translation")) if part.get("code")]
    system, code, display = best_coding(
        [(part.get("codeSystem", ""), part.get("code", ""), part.get("displayName")) for part in coded]
    )
    return system, code, display or element.get("displayName") or plain_text(_find(element, "originalText")) or None


def _value(element: Element) -> Value | None:
    written = element.get("value")
    if written is None:
        return element.get("displayName") or plain_text(element) or element.get("code")
    if written in ("true", "false"):
        return written == "true"
    if element.get(_XSI_TYPE) == "TS":
        return _time(element)
    try:
        number = float(written.replace(",", "."))
    except ValueError:
        return written
    return number if math.isfinite(number) else written
