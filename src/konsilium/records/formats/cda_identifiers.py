"""Where a CDA document identifies a person. Intake and de-identification search the same places."""

import base64
import contextlib
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from lxml import etree

from konsilium.language import Phrase
from konsilium.records.formats.code_systems import SNILS_OID
from konsilium.records.formats.xml import Element, local_name, plain_text, runs
from konsilium.records.identifiers.fields import kind_in, kind_in_id
from konsilium.records.identifiers.kinds import Kind
from konsilium.records.identifiers.search import find_identifiers
from konsilium.tables.decoding import decode

_MADE_FOR: dict[str, Kind] = {
    "Snils": "snils",
    "SNILS": "snils",
    "IdentityDoc": "passport",
    "InsurancePolicy": "policy",
    "DocInfo": "policy",
    "telecom": "phone",
    "addr": "address",
}
_PERSONS = ("Person", "patient", "subject", "informationRecipient")
_STREET_PARTS = ("{*}streetAddressLine", "{*}streetName", "{*}houseNumber", "{*}AOGUID", "{*}HOUSEGUID")
_CODES = frozenset({"code", "codeSystem", "codeSystemVersion", "root", "classCode", "moodCode", "typeCode"})
_LETTER = re.compile(r"[^\W\d]")
_PLACE = Phrase("<{}> at line {}", "<{}> в строке {}")


def patient_id(document: Element) -> Element | None:
    """The patient's id at the supplier; a СНИЛС only when there is no other."""
    ids = [found for found in document.iterfind("{*}recordTarget/{*}patientRole/{*}id") if found.get("extension")]
    return min(ids, key=lambda found: found.get("root") == SNILS_OID, default=None)


def personal_elements(document: Element) -> Iterator[tuple[Element, Kind]]:
    """The elements made to hold an identifier, filled or not."""
    for element in document.iter(etree.Element):
        name = local_name(element)
        if name in _MADE_FOR:
            yield element, _MADE_FOR[name]
        elif name == "name" and (local_name(element.getparent()).endswith(_PERSONS) or _has(element, "{*}family")):
            yield element, "name"
        elif name == "id" and element.get("root") == SNILS_OID:
            yield element, "snils"
        elif element.get("representation") == "B64":
            yield element, "attachment"


def embedded_text(element: Element) -> str | None:
    """The content of an element in Base64, if it is plain text."""
    if element.get("representation") == "B64" and element.get("mediaType", "text/plain") == "text/plain":
        with contextlib.suppress(ValueError):
            return decode(base64.b64decode(element.text or ""))
    return None


def free_attributes(element: Element) -> Iterator[tuple[str, str]]:
    """The attributes that may hold words, unlike codes, times and quantities."""
    for name, value in element.items():
        if name not in _CODES and name != "extension" and _LETTER.search(str(value)):
            yield str(name), str(value)


def remarks(document: Element) -> list[Element]:
    """Comments and processing instructions, those around the root included."""
    around = [*document.itersiblings(preceding=True), *document.itersiblings()]
    return [*around, *document.iter(etree.Comment, etree.ProcessingInstruction)]


def first_identifier(document: Element) -> tuple[Kind, str] | None:
    found = next(_identifiers(document), None)
    return found and (found[1], _PLACE.format(local_name(found[0]) or "!-- --", found[0].sourceline))


def _identifiers(document: Element) -> Iterator[tuple[Element, Kind]]:
    exempt = set()
    for element, made_for in personal_elements(document):
        if made_for in ("phone", "address") and local_name(element.getparent()).endswith("Organization"):
            exempt.add(element)  # a clinic's own phone and address are public
        elif kind := _kind_held(element, made_for):
            yield element, kind
        elif made_for == "attachment":
            exempt.add(element)
    pieces = list(runs(document, exempt))
    ends = list(accumulate(len(piece.text) for piece in pieces))
    for identifier in find_identifiers("".join(piece.text for piece in pieces)):
        holder = pieces[bisect_right(ends, identifier.start)].element
        yield document if holder is None else holder, identifier.kind
    for element in document.iter(etree.Element):
        if element not in exempt and (kind := _kind_in_attributes(element)):
            yield element, kind
    for remark in remarks(document):
        if kind := kind_in(remark.text or ""):
            yield remark, kind


def _kind_in_attributes(element: Element) -> Kind | None:
    of_person = local_name(element.getparent()) in ("patientRole", "patient", "guardian")
    kinds = (kind_in(value) for _, value in free_attributes(element))
    return kind_in_id(element.get("extension", ""), of_person) or next(filter(None, kinds), None)


def _kind_held(element: Element, made_for: Kind) -> Kind | None:
    if made_for == "attachment":
        text = embedded_text(element)
        return kind_in(text) if text is not None else "attachment" if (element.text or "").strip() else None
    if made_for == "address" and _has(element, *_STREET_PARTS):
        return "address"
    value = element.get("extension") or element.get("value") or " ".join(plain_text(element).split())
    return kind_in(value, made_for)


def _has(element: Element, *tags: str) -> bool:
    """Whether such a part is there with something other than a mask in it."""
    return any(re.search(r"^[^\[]*\w", part.text or "") for part in element.iter(*tags))
