"""XML that cannot reach outside itself, and its text as a reader sees it."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple, TypeAlias

from lxml import etree

from konsilium.errors import InputError
from konsilium.language import Phrase

Element: TypeAlias = etree._Element

_INLINE = frozenset({"content", "sub", "sup", "linkHtml"})
_CELLS = frozenset({"td", "th"})
_SPACES = re.compile(r"[ \t\r\n]+")


class Run(NamedTuple):
    """A stretch of text: an element's own, or its tail. A break between elements has no element."""

    text: str
    element: Element | None = None
    is_tail: bool = False


def parse_xml(content: bytes) -> Element:
    """The parser also refuses nesting deeper than 256."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    entities = Phrase(
        "XML with a DOCTYPE or entities is refused; remove the declaration",
        "XML с DOCTYPE или сущностями не принимается; удалите объявление",
    )
    if b"<!DOCTYPE" in content:
        raise InputError(entities)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        # The parser's own message may quote the document.
        problem = Phrase(
            "not well-formed XML, or nested more than 256 deep, at line {}",
            "ошибка в XML или вложенность больше 256 в строке {}",
        )
        raise InputError(problem.format(error.lineno)) from None
    if root.getroottree().docinfo.internalDTD is not None:  # in UTF-16 the search above misses it
        raise InputError(entities)
    return root


def local_name(element: Element | None) -> str:
    """Blank for a comment or a processing instruction."""
    return element.tag.rpartition("}")[2] if element is not None and isinstance(element.tag, str) else ""


def runs(element: Element, skip: Container[Element] = ()) -> Iterator[Run]:
    """The text in order, with a tab after each table cell and a line break around each block."""
    name = local_name(element)
    if not name or element in skip:
        return
    edge = Run("" if name in _INLINE else "\t" if name in _CELLS else "\n")
    if name not in _CELLS:
        yield edge
    if element.text:
        yield Run(_SPACES.sub(" ", element.text), element)
    for child in element:
        # A break inside a cell must not end its row.
        yield from [Run(" ")] if name in _CELLS and local_name(child) == "br" else runs(child, skip)
        if child.tail:
            yield Run(_SPACES.sub(" ", child.tail), child, is_tail=True)
    yield edge


def plain_text(element: Element | None) -> str:
    lines = "".join(run.text for run in runs(element)).split("\n") if element is not None else []
    return "\n".join(filter(None, map(str.strip, lines)))
