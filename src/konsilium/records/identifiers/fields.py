"""Identifiers in fields whose meaning is known: ids, and columns or elements made for a name or a number."""

import re
from functools import lru_cache

from konsilium.records.identifiers.kinds import Kind
from konsilium.records.identifiers.numbers import is_policy, is_snils
from konsilium.records.identifiers.search import find_identifiers
from konsilium.text.folding import fold_text

_HEADINGS: dict[Kind, str] = {
    "name": r"ф\W*и\W*о|fio|фамилия|имя(?! (?!пац|врач|реб|бол))|отчество|surname|patronymic"
    r"|(?:first|last|middle|full|given|family|patient) ?name",
    "snils": r"снилс|snils|ssn",
    "policy": r"полиса?|[од]мс|енп|policy|polis|[od]ms|enp",
    "passport": r"паспорта?|passport",
    "phone": r"телефона?|моб|мобильный|сотовый|phone|telephone|mobile|tel|^тел",
    "email": r"e\W?mail|почта",
    "address": r"адрес|улица|прописка|(?:место|адрес) (?:жительства|проживания)|address|street",
}
_HEADING = re.compile(rf"\b(?:{'|'.join(f'(?P<{kind}>{words})' for kind, words in _HEADINGS.items())})\b")
_LABELS: dict[Kind, str] = {
    "name": "ФИО: ",
    "snils": "СНИЛС ",
    "policy": "полис ",
    "passport": "паспорт ",
    "phone": "телефон ",
    "address": "адрес: ",
}
_STAFF = re.compile(
    r"(?:(?:лечащий|направивший|дежурный) )?врач|доктор|медсестра|исполнитель|автор|doctor|physician|author|performer"
)
_WORTH_A_LOOK = re.compile(r"[^\x00-\x7f]|[g-zG-Z][a-zA-Z]{2}|[a-zA-Z]{2}[g-zG-Z]|@|^[-+\d ()]{11,}$")
_NOT_WORDS = re.compile(r"[\d_/:#=?&|]+")
_NUMBER = re.compile(r"[-+\d ()]+")


@lru_cache(1024)
def kind_of_heading(heading: str) -> Kind | None:
    """What a column or a numbering system with this name is made to hold."""
    match = _HEADING.search(fold_text(heading).replace("_", " "))
    return match.lastgroup if match else None  # type: ignore[return-value]


@lru_cache(1024)
def is_for_staff(heading: str) -> bool:
    return bool(_STAFF.fullmatch(fold_text(heading)))


def kind_in(value: str, made_for: Kind | None = None) -> Kind | None:
    """The first identifier in a value. In a field made for one, a bare surname or number is enough."""
    found = find_identifiers(_LABELS.get(made_for, "") + value if made_for else value)
    return found[0].kind if found else None


def names_a_person(value: str) -> bool:
    """For a field that may hold a person, a post or an organisation: «Шмидт» is a name, «Инвитро» is not."""
    return kind_in(f"консультант {value}") == "name"


def kind_in_cell(cell: str, heading: str) -> Kind | None:
    return "name" if is_for_staff(heading) and names_a_person(cell) else kind_in(cell, kind_of_heading(heading))


def kind_in_id(value: str, of_person: bool = False) -> Kind | None:
    """Ids are often long numbers, so digits count only in a person's id and when they check as a document's."""
    if not _WORTH_A_LOOK.search(value):
        return None
    if of_person and not any(map(str.isdigit, value)) and names_a_person(_NOT_WORDS.sub(" ", value)):
        return "name"
    if not _NUMBER.fullmatch(value):
        return kind_in(value if "@" in value else _NOT_WORDS.sub(" ", value))
    if not value.isdigit():
        kind = kind_in(value)
        return kind if of_person or kind == "snils" or value.startswith("+") else None
    if of_person and is_snils(value):
        return "snils"
    if of_person and is_policy(value):
        return "policy"
    return "phone" if of_person and re.fullmatch(r"[78]9\d{9}", value) else None
