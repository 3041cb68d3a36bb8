"""A FHIR bundle's entries, each with the very characters that it came in."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import orjson

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.tables.decoding import decode

Node = dict[str, Any]

MAX_BUNDLE_BYTES = 100 * 2**20
MAX_DEPTH = 64
TOO_DEEP = Phrase("JSON nested more than 64 deep", "вложенность JSON больше 64")
NOT_FHIR = Phrase(
    "its structure, a date or a number is not written as FHIR R4 requires",
    "структура, дата или число записаны не по правилам FHIR R4",
)
_BLANKS: tuple[object, ...] = (None, "", [], {})
_BETWEEN = re.compile(r"[\s,:]*")


class BundleEntry(NamedTuple):
    source: str
    node: Node

    @property
    def resource(self) -> Node:
        resource: Node = self.node["resource"]
        return resource


class Bundle(NamedTuple):
    header: Node
    entries: list[BundleEntry]


def parse_bundle(content: bytes) -> Bundle:
    text = decode(content)
    try:
        orjson.loads(text)  # so that the walk below meets only valid JSON
        header, entries = _walk(text)
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except orjson.JSONDecodeError as error:
        problem = Phrase(
            "not valid JSON, or nested too deep, at line {}", "ошибка в JSON или его вложенности, строка {}"
        )
        raise InputError(problem.format(error.lineno)) from None
    if header.get("resourceType") != "Bundle":
        raise InputError(
            Phrase(
                "not a FHIR Bundle; send resources in a bundle with their Patient",
                "это не FHIR Bundle; передавайте ресурсы в пакете вместе с их Patient",
            )
        )
    resources = [entry.node.get("resource") if isinstance(entry.node, dict) else None for entry in entries]
    if not all(isinstance(resource, dict) and _is_type(resource.get("resourceType")) for resource in resources):
        raise InputError(Phrase("an entry of the bundle has no resource", "в одной из записей пакета нет ресурса"))
    return Bundle(header, entries)


def descend(node: Any, path: str, depth: int = 0) -> Iterator[tuple[Node, str]]:
    """Every object below a node, with its path. One that the caller changes is descended as changed."""
    if depth > MAX_DEPTH:
        raise InputError(TOO_DEEP)
    if isinstance(node, dict):
        yield node, path
    for key, child in list(node.items() if isinstance(node, dict) else enumerate(node)):
        if isinstance(child, dict | list):
            step = f"[{key}]" if isinstance(key, int) else f".{key}" if key.isascii() and key.isalnum() else ".…"
            yield from descend(child, path + step, depth + 1)


def without_blanks(node: Any) -> Any:
    """FHIR's JSON has no nulls, and no empty strings, lists or objects."""
    if isinstance(node, dict):
        return {key: value for key, child in node.items() if (value := without_blanks(child)) not in _BLANKS}
    return [item for item in map(without_blanks, node) if item not in _BLANKS] if isinstance(node, list) else node


def _is_type(name: object) -> bool:
    return isinstance(name, str) and bool(re.fullmatch("[A-Za-z]{1,50}", name))


def _without_repeats(pairs: list[tuple[str, Any]]) -> Node:
    """A repeated key would hide its first value from the search for identifiers."""
    node = dict(pairs)
    if len(node) < len(pairs):
        raise InputError(Phrase("a JSON object repeats a key", "в объекте JSON повторяется ключ"))
    return node


def _walk(text: str) -> tuple[Node, list[BundleEntry]]:
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)

    def skip(position: int) -> int:
        return _BETWEEN.match(text, position).end()  # type: ignore[union-attr]

    header: Node = {}
    entries: list[BundleEntry] = []
    if text[at := skip(0)] != "{":
        return header, entries
    while text[at := skip(at + (text[at] == "{"))] != "}":
        key, at = decoder.raw_decode(text, at)
        at = skip(at)
        if key != "entry":
            header[key], at = decoder.raw_decode(text, at)
            continue
        if text[at] != "[":
            raise InputError(NOT_FHIR)
        at += 1
        while text[start := skip(at)] != "]":
            node, at = decoder.raw_decode(text, start)
            entries.append(BundleEntry(text[start:at], node))
        at = start + 1
    return header, entries
