"""The Ministry of Health's ICD-10 dictionary (1.2.643.5.1.13.13.11.1005), as it is exported."""

import re
from collections.abc import Collection
from pathlib import Path

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.tables.reader import read_table
from konsilium.vocabulary.concepts import Concept
from konsilium.vocabulary.linker import Linker, load_linker

_CODE = re.compile(r"[A-Z]\d\d(\.\d{1,2})?")
# In a title, brackets hold optional words, synonyms and cross-references.
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


def add_export(concepts: dict[str, Concept], path: Path) -> None:
    """Each title in force becomes a concept, `icd_J06_9`, under a bundled one or that of its category."""
    table = read_table(path, columns=["MKB_CODE", "MKB_NAME"])
    codes, titles = table.text(table.column("MKB_CODE")), table.text(table.column("MKB_NAME"))
    flags = table.find("ACTUAL")
    in_force = table.booleans(flags).fill_null(True).to_list() if flags else [True] * len(table)
    rows = zip(codes.str.to_uppercase().str.strip_chars_end("+*†"), titles, in_force, strict=True)
    named = {code: title for code, title, actual in rows if actual and code and title and _CODE.fullmatch(code)}
    if not named:
        fault = Phrase(
            "{}: no row has an ICD-10 code such as J06.9 in MKB_CODE.", "{}: в столбце MKB_CODE нет кодов вида J06.9."
        )
        raise InputError(fault.format(table.name))
    bundled = load_linker()
    for code, title in named.items():
        name = " ".join(_ASIDE.sub(" ", title.lower() if title.isupper() else title).split())
        concept = Concept(_key(code), code, finding=code[0] == "R", official=True, ru=[name])
        concepts[concept.key] = _attached(concept, bundled, named)


def _attached(concept: Concept, bundled: Linker, named: Collection[str]) -> Concept:
    """Without a link to the bundled concept that it words in its own way, a title would stop matching that concept."""
    category = concept.code[:3]
    for mention in bundled.read(concept.ru[0])[:1]:
        known = mention.concept
        if not known.general and (known.code[:3] == category or not mention.approximate):
            same = known.code[:3] == category or not mention.details
            return concept._replace(parent=known.key, variant=same, usual=not same, qualifiers=known.qualifiers)
    return concept._replace(parent=_key(category) if category != concept.code and category in named else None)


def _key(code: str) -> str:
    return "icd_" + code.replace(".", "_")
