"""De-identifying a FHIR bundle."""

import base64
import re
import uuid
from typing import Any

import orjson

from konsilium.records.formats.fhir_bundle import Node, descend, parse_bundle, without_blanks
from konsilium.records.formats.fhir_identifiers import (
    CODE_KEYS,
    attachment_text,
    document_kind,
    is_identifier_object,
    personal_keys,
    strings_in,
)
from konsilium.records.masking import Masker

_REFERENCE = re.compile(r"([A-Z][A-Za-z]+)/([^/?]+)(?:/_history/.*)?$")
_KEPT_IN_ADDRESS = ("use", "state", "country")
_PSEUDONYMS = "urn:konsilium:pseudonym"


def mask_bundle(content: bytes, masker: Masker) -> bytes:
    """The result is a plain collection: requests, links, signatures and generated narrative are dropped."""
    bundle = parse_bundle(content)
    resources = [entry.resource for entry in bundle.entries]
    people = [person for person in resources if person["resourceType"] in ("Patient", "Practitioner", "RelatedPerson")]
    masker.expect_names(
        name for person in people for name in strings_in(person.get("name"), ("family", "given", "text"))
    )
    # A reference by URL becomes a reference by id, so that nothing of the supplier's server is left.
    targets = {url: entry.resource for entry in bundle.entries if isinstance(url := entry.node.get("fullUrl"), str)}
    for url, resource in targets.items():
        resource.setdefault("id", url)
    names = {url: f"{resource['resourceType']}/{resource['id']}" for url, resource in targets.items()}
    present = {f"{resource['resourceType']}/{resource.get('id')}" for resource in resources}

    def link(reference: str) -> str | None:
        if reference.startswith("#"):
            return "#" + masker.pseudonym(reference[1:])
        name = names.get(reference)
        if name is None and (match := _REFERENCE.search(reference)):
            name = f"{match[1]}/{match[2]}"
        if name is None or name in present:
            return name and uuid.uuid5(uuid.NAMESPACE_URL, masker.pseudonym(name)).urn
        return f"{name.partition('/')[0]}/{masker.pseudonym(name.partition('/')[2])}"

    entries = []
    for resource in resources:
        name = f"{resource['resourceType']}/{resource.get('id')}"
        url = uuid.uuid5(uuid.NAMESPACE_URL, masker.pseudonym(name)).urn if "id" in resource else None
        for node, path in descend(resource, resource["resourceType"]):
            _mask_node(node, path, masker)
            if isinstance(node.get("reference"), str):
                node["reference"] = link(node["reference"])
        entries.append({"fullUrl": url, "resource": resource})
    masked = {"resourceType": "Bundle", "type": "collection", "timestamp": bundle.header.get("timestamp")}
    return orjson.dumps(without_blanks(masked | {"entry": entries}), option=orjson.OPT_INDENT_2)


def _mask_node(node: Node, path: str, masker: Masker) -> None:
    for key, kind in list(personal_keys(node, path)):
        masker.counts["email" if "@" in str(node[key]) else kind] += 1
        node[key] = _regions(node[key]) if kind == "address" else None
    if isinstance(node.get("text"), dict):
        node["text"] = None
    if is_identifier_object(path) and isinstance(node.get("value"), str):
        value = masker.pseudonym(node["value"])
        if held := document_kind(node):
            masker.counts[held] += 1
            node.clear()
            node["system"] = _PSEUDONYMS
        node["value"] = value
        return
    if isinstance(node.get("data"), str):
        text = attachment_text(node)
        masker.counts["attachment"] += text is None
        node["data"] = text and base64.b64encode(masker.mask(text).encode()).decode()
        node |= {"hash": None, "size": None} | ({"contentType": "text/plain; charset=utf-8"} if text else {})
    if "contentType" in node:
        node["url"] = None
    for key, value in node.items():
        if key == "id" and isinstance(value, str):
            node[key] = masker.pseudonym(value)
        elif key not in CODE_KEYS and key != "reference":
            node[key] = _masked(value, masker)


def _masked(value: Any, masker: Masker) -> Any:
    if isinstance(value, list):
        return [masker.mask(item) if isinstance(item, str) else item for item in value]
    return masker.mask(value) if isinstance(value, str) else value


def _regions(address: Any) -> Any:
    if isinstance(address, list):
        return [_regions(each) for each in address]
    return {key: address.get(key) for key in _KEPT_IN_ADDRESS} if isinstance(address, dict) else None
