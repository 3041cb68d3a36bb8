"""De-identifying a CDA document."""

import base64
from bisect import bisect_right
from itertools import accumulate

from lxml import etree

from konsilium.records.formats.cda import parse_cda
from konsilium.records.formats.cda_identifiers import embedded_text, free_attributes, patient_id, personal_elements
from konsilium.records.formats.xml import Element, local_name, plain_text, runs
from konsilium.records.identifiers.fields import kind_in_id
from konsilium.records.identifiers.kinds import MASKS, Kind
from konsilium.records.masking import Masker

# The OID under which a pseudonym stands in for a patient's only id, the СНИЛС. It is a UUID, in the arc made for those.
_PSEUDONYMS = "2.25.199814706434916370561498153263925118743"
_KEPT_IN_ADDRESS = ("Type", "stateCode", "state", "country")


def mask_cda(content: bytes, masker: Masker) -> bytes:
    """Comments and processing instructions are dropped, and so is any signature's validity."""
    document = parse_cda(content)
    etree.strip_tags(document, etree.Comment, etree.ProcessingInstruction)
    personal = list(personal_elements(document))
    masker.expect_names(plain_text(element) for element, kind in personal if kind == "name")
    patient = patient_id(document)
    attachments = {element for element, kind in personal if kind == "attachment"}
    for element, kind in personal:
        if element is patient:
            element.set("root", _PSEUDONYMS)
        else:
            _blank(element, kind, masker)
    for element in document.iter():
        extension = element.get("extension")
        is_own_id = local_name(element) in ("id", "setId") and not _is_organisation_s(element)
        if extension and (is_own_id or kind_in_id(extension)):
            element.set("extension", masker.pseudonym(extension))
        for name, value in list(free_attributes(element)):
            element.set(name, masker.mask(value))
    while _mask_text(document, masker, attachments):
        pass
    return etree.tostring(document, encoding="UTF-8", xml_declaration=True)


def _is_organisation_s(element: Element) -> bool:
    return local_name(element.getparent()).endswith("Organization")


def _blank(element: Element, kind: Kind, masker: Masker) -> None:
    """Leave the element in place, marked as masked. An address keeps its region."""
    if kind == "attachment" and (text := embedded_text(element)) is not None:
        element.text = base64.b64encode(masker.mask(text).encode()).decode()
        element.attrib.pop("charset", "")
        return
    if element.get("nullFlavor") is None:
        masker.counts["email" if "@" in element.get("value", "") else kind] += 1
    kept = [part for part in element if kind == "address" and local_name(part) in _KEPT_IN_ADDRESS]
    root, tail = element.get("root"), element.tail
    element.clear()
    element.tail = tail
    for part in kept:
        part.tail = None
        element.append(part)
    if root:
        element.set("root", root)
    if not kept:
        element.set("nullFlavor", "MSK")


def _mask_text(document: Element, masker: Masker, skip: set[Element]) -> bool:
    """An identifier may run over several elements: its mask goes into the first, and the rest lose their parts."""
    pieces = list(runs(document, skip))
    starts = [0, *accumulate(len(piece.text) for piece in pieces)]
    found = masker.find("".join(piece.text for piece in pieces))
    texts: dict[int, str] = {}
    for kind, start, end in reversed(found):
        first = bisect_right(starts, start) - 1
        for index in range(first, bisect_right(starts, end - 1)):
            text = texts.get(index, pieces[index].text)
            head = text[: start - starts[index]] + MASKS[kind] if index == first else ""
            texts[index] = head + text[end - starts[index] :]
    changed = [(pieces[index], text) for index, text in texts.items() if pieces[index].element is not None]
    for piece, text in changed:
        setattr(piece.element, "tail" if piece.is_tail else "text", text)
    return bool(changed)
