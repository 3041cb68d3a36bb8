"""E-mail and street addresses. A town or a region alone is neither."""

import re
from collections.abc import Iterator

from konsilium.records.identifiers.kinds import Identifier, Kind

_REACH = 120
_DIGIT = re.compile("[0-9]")

_AT = r"\s?[(\[{](?:at|@|собака)[)\]}]\s?|\s(?:собака|собачка|at)\s"
_DOT = r"\.|\s?[(\[]?(?:точка|dot)[)\]]?\s?"
EMAIL_SIGN = re.compile(r"[@＠]|[(\[{]at[)\]}]|собач?ка|\.(?:ru|com|me)\b", re.IGNORECASE)
_EMAIL = re.compile(
    rf"""(?<![\w.+-])(?:
        [\w.+-]{{1,64}}\s?[@＠]\s?(?:[\w-]{{1,63}}(?:\.[\w-]{{1,63}})*(?:[.,]\s?(?:ru|com)|\.[^\W\d]{{2,}})
                                     |g?mail|yandex|rambler)
      | [a-z][a-z\d._-]{{1,63}}(?:{_AT})[a-z\d-]{{2,63}}(?:{_DOT})(?:ru|com|org|net|ру)
      | @[a-z]\w{{4,31}}
      | (?:https?://)?(?:www\.|m\.)?(?:vk\.(?:com|ru)|ok\.ru|t\.me|wa\.me|(?:facebook|instagram)\.com)/[\w./]{{3,64}}
    )\b""",
    re.VERBOSE | re.IGNORECASE,
)

_STREET = (
    r"(?i:улиц[аыеу]|проспект[аеу]?|переул(?:ок|к[аеу])|бульвар[аеу]?|набережн(?:ая|ой)|проезд[аеу]?|шоссе|тупик"
    r"|микрорайон[ае]?|алле[яе]|пр-к?т[аеу]?|пр-д|б-р|мкр-?н|м-о?н|ул|просп|бул|наб|мкр|алл|ul|ulitsa|prospekt)"
)
# These also mean «right», «front», «area», «neck» and the like.
_MAYBE_STREET = r"(?i:пр|пер|пл|ш|площад[ьи]|тракт|линия|квартал|кв-л|туп)"
_TYPE = rf"\b(?:{_STREET}|{_MAYBE_STREET})\b\.?"
_PROPER = r"(?:\d{1,4}(?:-?[а-я]{1,3})?\s){0,2}(?:им\.\s?)?(?:[А-ЯЁ]\.\s?){0,2}[А-ЯЁA-Z][^\W\d][\w-]{1,30}"
_NAME = rf"{_PROPER}(?:\s(?:[А-ЯЁ][\w-]{{2,30}}|вал|лет)){{0,3}}(?:\s[А-ЯЁ][а-яё]{{0,4}}\.)?"
_ANY_NAME = r"(?:[\w.-]{1,30}\s){0,2}[\w-]{3,30}(?:\s[^\W\d]{1,5}\.)?"
_NUMBER = r"\d{1,4}(?:\s?[а-дА-Д]\b(?!\.\s?\d)|\s?[«\"]\w[»\"]|к\d)?(?:\s?[/-]\s?\d{1,4}){0,2}(?!\d)"
_UNIT = r"%|[хx*]\s?\d|(?:мм|см|мг|мл|кг|кв\.?\s?с?м|гр?)\b|в\s?п(?:[/.]|ол)|мин|час|раз|дн|нед|мес|год|сут"
_NO_UNIT = rf"(?![.,:]\d|\s?(?:{_UNIT}))"
_HOUSE = rf"\b(?i:д|дом[ае]?|вл|владение|d|dom)\.?\s?№?\s?{_NUMBER}{_NO_UNIT}"
_PART = rf",?\s{{0,2}}(?i:кв(?:артир[аеы])?|корп(?:ус)?|к|стр(?:оение)?|комн(?:ата)?|kv|apt|flat)\.?\s?№?\s?{_NUMBER}"
_FLAT = r",?\s?(?i:кв(?:артира)?|корп(?:ус)?)\.?\s?\d{1,3}(?![\d,.]\d|\d)"
_EVERYDAY = r"(?i:улиц[еуы]|проезд|тупик)"
_ANY_HOUSE = rf"[,.]?\s{{0,2}}(?:{_HOUSE}|{_NUMBER}{_NO_UNIT})"
_RESIDENCE = (
    r"(?i:адрес\w{0,2}|прожива\w{2,5}|жив[её]т|пропис\w{2,4}|зарегистрирован\w?|регистрации|жительства|м/ж|снт|днп"
    r"|(?:улица|квартира)(?=:))"
)
_ADDRESS = re.compile(
    rf"""(?:
        # ул. Садовая, 5. The vaguer the street's type, the more must follow it.
        \b{_STREET}\b\.?:?\s{{0,2}}{_NAME}(?:{_ANY_HOUSE})
      | \b(?!{_EVERYDAY}){_STREET}\b\.?:?\s{{0,2}}{_NAME}
      | \b(?!{_EVERYDAY}|(?i:алл|наб)\b){_STREET}\b\.?\s{{0,2}}{_ANY_NAME}{_ANY_HOUSE}
      | {_TYPE}\s{{0,2}}{_ANY_NAME}[,.]?\s{{0,2}}(?:{_HOUSE}|{_NUMBER}(?={_FLAT}))
      | \b(?i:пер|пл|ш|алл|наб)\.(?!\s?(?i:эп|кл))\s?{_ANY_NAME}(?:,\s?{_NUMBER}|\s\d{{1,3}}-\d{{1,3}}\b){_NO_UNIT}
      | \b(?:пр|пер|пл|ш|площадь)\b\.?\s?{_NAME},?\s{_NUMBER}{_NO_UNIT}
        # Ленинский проспект, 32
      | \b(?:{_NAME}|[а-яё]{{3,30}}(?:ая|ий|ый|ой|ое))\s{_STREET}\b\.?{_ANY_HOUSE}
      | \b{_ANY_NAME}(?:\s\d\d?-\w)?\s(?!{_EVERYDAY}|(?i:алл|наб)\b){_STREET}\b\.?,\s?{_NUMBER}{_NO_UNIT}
      | \b{_NAME}\s{_TYPE}(?:,?\s?{_HOUSE}|,\s{_NUMBER}{_NO_UNIT})
      | \b[А-ЯЁ][а-яё]{{2,30}}ский\s(?:тракт|пр\.)\s{_NUMBER}{_NO_UNIT}
        # Горки, д. 17; 5, кв. 12
      | (?:\b{_NAME},?\s{{0,2}})?{_HOUSE}(?={_PART})
      | \b{_NAME},?\s{{0,2}}(?:(?=д(?:\.|ом)){_HOUSE}|{_NUMBER}(?={_FLAT}))
      | \b(?:\d\d?-я\s[А-ЯЁ][а-яё]{{2,30}}ая,?\s{_NUMBER}{_NO_UNIT}|{_NUMBER}(?={_FLAT}))
      | \b{_ANY_NAME}(?:\s\d\d?-\w)?(?:\s{_TYPE})?,\s?(?=(?i:д\.|дом\b)){_HOUSE}
        # Адрес: Тверь, Садовая 5-12
      | \b{_RESIDENCE}\b(?:(?!\b{_STREET}\b)[^\n;\d\[]){{0,60}}?
        (?P<place>(?:{_TYPE}\s?{_ANY_NAME}|\b(?:\d\d?\s(?:лет\s)?)?[А-ЯЁ][а-яё]{{3,30}}(?:-[А-ЯЁа-яё]{{3,30}})?)
        [»"]?,?\s(?:уч(?:\.|асток)\s?)?{_NUMBER}(?!\sлет){_NO_UNIT})
      | \b\d{{1,5}}\s(?:[A-Z][a-z]+\s){{1,3}}(?:Street|St|Avenue|Ave|Road|Rd|Lane|Drive)\b
      | \b[A-Z][a-z]{{2,30}}\s(?i:street|str?\.),?\s\d{{1,4}}(?:,?\s(?i:apt|flat)\.?\s?\d{{1,4}})
        # 7 мкр, 22 дом; 9-я линия, д. 34
      | \b\d{{1,3}}(?:-?[йя])?\s(?i:мкр(?:-?н)?|микрорайон|квартал|линия)\b(?:\sВ\.\s?О)?\.?,?\s?
        (?:{_HOUSE}|\d{{1,3}}\s(?i:дом)\b(?:,?\s\d{{1,3}}\s?кв\b)?)
      | \b(?i:линия)\s\d\d?-?я(?:\sВ\.\s?О\.)?,?\s?{_HOUSE}
    )(?:{_PART}){{0,3}}""",
    re.VERBOSE,
)
ADDRESS_SIGN = re.compile(
    rf"\b(?:{_STREET}|{_RESIDENCE}|(?i:пр|пер|пл|ш|площадь|тракт|линия|квартал|кв|квартир[аеы]|корп(?:ус)?|дом)"
    r"|Street|Avenue|Ave|Road|Lane|Drive|apt|flat)(?![^\W\d])|^(?:[дД]|St|Rd)\.|^\d\d?-я$|,[дД]\."
)


def emails(text: str, start: int, end: int) -> Iterator[Identifier]:
    return _around(_EMAIL, "email", text, start, end, _REACH // 2)


def addresses(text: str, start: int, end: int) -> Iterator[Identifier]:
    """Looking back is slow, and a street's name stands before its sign only when a house number comes right after."""
    return _around(_ADDRESS, "address", text, start, end, _REACH // 2 if _DIGIT.search(text, start, end + 10) else 0)


def _around(pattern: re.Pattern[str], kind: Kind, text: str, start: int, end: int, back: int) -> Iterator[Identifier]:
    for match in pattern.finditer(text, max(0, start - back), end + _REACH):
        if match.start() < end and match.end() > start:
            yield Identifier(kind, match.start(match.lastgroup or 0), match.end())
