"""The Ministry of Health's ICD-10 dictionary (1.2.643.5.1.13.13.11.1005), as it is exported."""

import re
from pathlib import Path

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.tables.reader import read_table
from konsilium.vocabulary.concepts import Concept

_CODE = re.compile(r"[A-Z]\d\d(\.\d{1,2})?")
# In a title, brackets hold optional words, synonyms and cross-references.
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


def add_export(concepts: dict[str, Concept], path: Path) -> None:
    """Each title in force becomes a concept, `icd_J06_9`, under that of its category."""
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
    for code, title in named.items():
        parent = _key(code[:3]) if len(code) > 3 and code[:3] in named else None
        key = _key(code)
        name = " ".join(_ASIDE.sub(" ", title).lower().split() if title.isupper() else _ASIDE.sub(" ", title).split())
        concepts[key] = Concept(key, code, parent, finding=code[0] == "R", official=True, ru=[name])


def _key(code: str) -> str:
    return "icd_" + code.replace(".", "_")
