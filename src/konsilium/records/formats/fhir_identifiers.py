"""Where a FHIR resource identifies a person. Intake and de-identification search the same places."""

import base64
import contextlib
import html
import re
from collections.abc import Iterator
from typing import Any

from konsilium.records.formats.code_systems import SNILS_OID
from konsilium.records.formats.fhir_bundle import Node, descend
from konsilium.records.identifiers.fields import kind_in, kind_in_id, kind_of_heading, names_a_person
from konsilium.records.identifiers.kinds import Kind
from konsilium.tables.decoding import decode

_MADE_FOR: dict[str, Kind] = {
    "name": "name",
    "valueHumanName": "name",
    "authorString": "name",
    "telecom": "phone",
    "valueContactPoint": "phone",
    "address": "address",
    "valueAddress": "address",
}
_DOCUMENT_TYPES: dict[str, Kind] = {"PPN": "passport", "SS": "snils", "SB": "snils", "MB": "policy"}
_PERSON_REFERENCE = re.compile(r"\b(?:Patient|Practitioner|PractitionerRole|RelatedPerson)/")
_PERSON_ROLES = ("subject", "patient", "asserter", "recorder", "authenticator", "authorReference")
_PERSON_OR_NOT = re.compile(r"\.(?:performer|author|informationSource|generalPractitioner)(?:\[\d+\])?$")
_NAMED_BY_STRING = ("Patient", "FamilyMemberHistory")
_ID_KEYS = frozenset({"id", "reference", "fullUrl"})
CODE_KEYS = frozenset({"resourceType", "system", "code", "data", "hash"})


def personal_keys(node: Node, path: str) -> Iterator[tuple[str, Kind]]:
    """The keys of an object that are made to hold an identifier, filled or not."""
    for key, value in node.items():
        # A name that is a plain string is an organisation's or a thing's, but for a relative's.
        is_thing = key == "name" and isinstance(value, str) and node.get("resourceType") not in _NAMED_BY_STRING
        if key in _MADE_FOR and not is_thing:
            yield key, _MADE_FOR[key]
    if "display" in node and _refers_to_person(node, path):
        yield "display", "name"


def _refers_to_person(reference: Node, path: str) -> bool:
    if path.endswith(_PERSON_ROLES) or _PERSON_REFERENCE.search(str(reference.get("reference"))):
        return True
    return bool(_PERSON_OR_NOT.search(path)) and names_a_person(str(reference["display"]))


def attachment_text(attachment: Node) -> str | None:
    """The content of an attachment, if it is plain text."""
    if str(attachment.get("contentType", "text/plain")).lower().startswith("text/plain"):
        with contextlib.suppress(ValueError):
            return decode(base64.b64decode("".join(attachment["data"].split()), validate=True))
    return None


def is_identifier_object(path: str) -> bool:
    return bool(re.search(r"[iI]dentifier(?:\[\d+\])?$", path))


def first_identifier(entry: Node) -> tuple[Kind, str] | None:
    """In a bundle's entry, with the path to it."""
    return next(_identifiers(entry), None)


def _identifiers(entry: Node) -> Iterator[tuple[Kind, str]]:
    resource_type = entry["resource"]["resourceType"]
    for node, full_path in descend(entry, "entry"):
        path = full_path.replace("entry.resource", resource_type, 1)
        for key, made_for in personal_keys(node, path):
            if kind := _kind_held(node[key], made_for):
                yield kind, f"{path}.{key}"
        for key, value in node.items():
            for text in value if isinstance(value, list) else [value]:
                if isinstance(text, str) and (kind := _kind_in_string(node, key, text, path)):
                    yield kind, f"{path}.{key}" if key.isascii() and key.isalnum() else path


def _kind_in_string(node: Node, key: str, text: str, path: str) -> Kind | None:
    if key == "data":
        content = attachment_text(node)
        return "attachment" if content is None else kind_in(content)
    if key == "div":
        return kind_in(html.unescape(re.sub(r"<[^<>]*>", " ", text))) or kind_in(text)
    if key == "value" and is_identifier_object(path):
        made_for = document_kind(node)
        return kind_in(text, made_for) if made_for else kind_in_id(text, path.startswith("Patient"))
    if key in _ID_KEYS:
        return kind_in_id(text)
    return None if key in CODE_KEYS else kind_in(text)


def document_kind(identifier: Node) -> Kind | None:
    """What an Identifier's system or type says that it numbers."""
    words = [identifier.get("system", ""), *strings_in(identifier.get("type", {}), ("code", "text", "display"))]
    if str(words[0]).endswith(SNILS_OID):
        return "snils"
    return next(filter(None, (_DOCUMENT_TYPES.get(word) or kind_of_heading(word) for word in map(str, words))), None)


def _kind_held(value: Any, made_for: Kind) -> Kind | None:
    if made_for == "address" and any(re.search(r"^[^\[]*\w", line) for line in strings_in(value, ("line",))):
        return "address"
    texts = [value] if isinstance(value, str) else strings_in(value, ("family", "given", "text", "value"))
    return next(filter(None, (kind_in(text, made_for) for text in texts)), None)


def strings_in(value: Any, keys: tuple[str, ...]) -> list[str]:
    if not isinstance(value, dict | list):
        return []
    found = [node[key] for node, _ in descend(value, "") for key in keys if key in node]
    return [text for item in found for text in (item if isinstance(item, list) else [item]) if isinstance(text, str)]
