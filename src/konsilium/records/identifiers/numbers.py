"""СНИЛС, policy, passport and phone numbers: by their shape alone, or by the word before them."""

import re
from collections.abc import Iterator

from konsilium.records.identifiers.kinds import Identifier, Kind

_DASH = r"[-‐‑‒–—−_]"
_GAP = r"[-‐‑‒–—−_.\s]"
_BREAK = r"[-‐‑‒–—−_.\s()]"

_TEN_DIGITS = re.compile(r"[0-9](?:[^\w,;:%]{0,3}[0-9]|_[0-9]|\s?[NН][оo]?\s?[0-9]){9,}")
_DECIMAL = re.compile(r"\d+\.\d+")
_SHAPES = re.compile(
    rf"""(?<![\d])(?<![a-zA-Z])(?<!\d[.,/])(?:
      (?P<snils>\d{{3}}\s?{_DASH}\s?\d{{3}}\s?{_DASH}\s?\d{{3}}{_GAP}{{0,3}}\d\d)
    | (?P<policy>\d{{4}}(?:(?:{_GAP}{{1,3}}(?=\d{{4}})|\s(?=\d\d))?\d){{8}}{_GAP}{{0,3}}\d{{4}})
    | (?P<phone>
          (?:\+\s?7|[78]){_BREAK}{{0,3}}[3489]\d\d(?:{_BREAK}{{0,3}}\d){{7}}
        | \+\s?7(?:{_BREAK}{{0,3}}\d){{10}}
        | \+[1-9]\d{{0,2}}{_BREAK}{{0,2}}\d\d(?:{_BREAK}{{0,2}}\d){{7,9}}
        | \(\d{{3,5}}\){_GAP}{{0,2}}\d{{1,3}}{_GAP}?\d\d{_GAP}?\d\d
        | (?:9\d\d{_GAP}?|[348]\d\d{_DASH}|49\d\s)\d{{3}}{_GAP}?\d\d{_GAP}?\d\d)
    | (?P<checked>\d{{3}}[\W_]{{0,3}}\d{{3}}[\W_]{{0,3}}\d{{3}}[\W_]{{0,3}}\d\d)
    | (?P<passport>(?!19\d\d|20[0-4]\d)\d\d\s?\d\d(?:\s?[№N\#][оo]?\s?|\s)\d{{6}})
    )(?![\da-zA-Z]|[.,/]\d{{1,2}}(?!\d)|\s?(?:мл|мг|ккал)\b(?!\.\s?[а-я]))""",
    re.VERBOSE,
)

_LABELS: dict[Kind, str] = {
    "snils": r"снилс\w{0,2}|snils|страхов\w{2,3}\s(?:номер|свидетельств)\w{0,2}|пенсионно\w{1,2}|пфр",
    "policy": r"полис\w{0,2}|(?:т?ф)?[од]мс|енп|страховк\w{1,2}|policy|insurance|(?<=временное\s)свидетельство",
    "passport": r"(?:загран)?пасп(?:орт\w{0,3})?|п-т|(?<!ционное\s)удостоверени\w"
    r"|св(?:ид(?:етельств\w)?|-во)(?=\.?\sо\sрожд)|дул|внж|вид(?=\sна\sжительство)|passport",
    "phone": r"тел(?:ефон\w{0,2})?|тлф|моб(?:ильн\w{2,3})?|сот(?:ов\w{2,3})?|т(?=[.:]|/ф)|факс|\w{0,4}звонить|связи"
    r"|конт(?:акт\w{0,3})?|в[оа]тс?[ас]\w{1,4}|whatsapp|viber|telegram|phone|tel|mobile",
}
LABEL = re.compile(
    rf"(?<![^\W\d_])(?:{'|'.join(_LABELS.values())}|страхов\w+|свид\w*|св-во|серия|вид)(?![^\W\d_])", re.IGNORECASE
)
_BETWEEN = rf"{_BREAK}{{0,4}}|\s?[/\\]\s?|[,;]?\s{{0,2}}(?:№|N[oо°]?|\#|н(?:ом(?:ер)?)?)[.:]?\s{{0,2}}|,\s?(?=\d{{6}})"
_NUMBER = rf"[+(]{{0,2}}\d(?:(?:{_BETWEEN})\d){{4,24}}"
_LABELLED = re.compile(
    rf"(?<![^\W\d_])(?:{'|'.join(f'(?P<{kind}>{label})' for kind, label in _LABELS.items())}"
    rf"|(?P<series>серия(?=:?\s?\d\d\s?\d\d\D{{1,10}}\d{{6}}(?!\d))))(?![^\W\d_])"
    rf"(?P<gap>[^\d;\[]{{0,45}}?)(?P<number>{_NUMBER})",
    re.IGNORECASE,
)
_DATE = re.compile(r"\d\d?([-./])\d\d?\1(?:19|20)\d\d|\d\d?([./])\d\d\2\d\d(?![\d.])|(?:19|20)\d\d-\d\d-\d\d")
_SOLID = re.compile(rf"\d{{5}}|\d{_GAP}\d\d{_GAP}\d\d|(?:\d\D{{0,3}}){{9}}")
# «тел» is also the genitive of «тела», and «т.» begins «т. е.», so these labels must stand close to their number.
_WEAK_LABELS = frozenset({"тел", "т", "сот", "связи", "контакт", "контакта", "контакте", "конт"})


def is_snils(digits: str) -> bool:
    """Whether the last two of eleven digits are the Pension Fund's check number of the first nine."""
    total = sum(int(digit) * weight for digit, weight in zip(digits, range(9, 0, -1), strict=False))
    return len(digits) == 11 and total > 0 and total % 101 % 100 == int(digits[9:])


def is_policy(digits: str) -> bool:
    """Whether sixteen digits end in the Luhn check digit of a unified policy number."""
    total = sum(sum(divmod(int(digit) * (2 - place % 2), 10)) for place, digit in enumerate(digits))
    return len(digits) == 16 and total % 10 == 0


def shaped_numbers(text: str) -> Iterator[Identifier]:
    for run in _TEN_DIGITS.finditer(text):
        for match in _SHAPES.finditer(text, max(0, run.start() - 2), run.end() + 8):
            kind: Kind = match.lastgroup  # type: ignore[assignment]
            if _DECIMAL.fullmatch(match[0]):
                continue
            if match.lastgroup != "checked":
                yield Identifier(kind, *match.span())
            elif is_snils(re.sub(r"\D", "", match[0])):
                yield Identifier("snils", *match.span())


def labelled_numbers(text: str, start: int, end: int) -> Iterator[Identifier]:
    """The numbers that follow a label in text[start:end]."""
    for label in LABEL.finditer(text, start, end):
        match = _LABELLED.match(text, label.start())
        if match is None or _DATE.match(match["number"].lstrip("+(")) or not _SOLID.search(match["number"]):
            continue
        if label[0].lower() in _WEAK_LABELS and len(match["gap"].split()) > 3 - (match["gap"][:1] not in ".:"):
            continue
        yield Identifier(next((kind for kind in _LABELS if match[kind]), "passport"), *match.span("number"))
