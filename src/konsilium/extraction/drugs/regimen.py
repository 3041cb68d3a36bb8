"""Reads the dose, form, route and frequency that stand next to a drug's name."""

import re
from collections.abc import Mapping

from konsilium.text.memo import Memo

_ROUTES = {
    "intravenous": r"в/в(?:енно)?(?:\.? кап(?:ельно)?)?|внутривенн\w+|инфузи\w+",
    "intramuscular": r"в/м(?:ышечно)?|внутримышечн\w+",
    "subcutaneous": r"п/к(?:ожно)?|подкожн\w+",
    "oral": r"внутрь|per os|перорально|через рот",
    "sublingual": r"под язык|сублингвально",
    "inhaled": r"ингаляци\w+|через (?:небулайзер|спейсер)",
    "nasal": r"в нос|интраназально|эндоназально|в (?:кажд\w+|обе) (?:ноздр\w+|носов\w+ ход|половин\w+ носа)",
    "ophthalmic": r"в (?:оба |каждый )?глаза?",
    "topical": r"наружно|местно|на кожу",
    "rectal": r"ректально|per rectum",
    "vaginal": r"(?:интра)?вагинально",
}
_FORMS = {
    "tablet": r"табл?|таблет\w+",
    "capsule": r"капс|капсул\w*",
    "drops": r"кап|капл[иеяю]\w*|капель",
    "solution": r"раствор(?:а|ом|е)?|р-р(?:а|ом)?",
    "syrup": r"сироп\w*",
    "suspension": r"сусп|суспензи\w+",
    "powder": r"порош(?:ок|к\w+)|саше|пакет\w*|пак",
    "ointment": r"маз(?:ь|и|ью)",
    "cream": r"крем(?:а|ом)?",
    "gel": r"гел(?:ь|я|ем)",
    "spray": r"спре(?:й|я|ем)|аэрозол\w+",
    "suppository": r"свеч\w+|супп|суппозитори\w+",
    "patch": r"пластыр\w+",
}
_AMOUNTS = {
    **{form: _FORMS[form] for form in ("capsule", "drops", "powder", "suppository")},
    "tablet": _FORMS["tablet"] + "|т",
    "puff": r"доз[аеыу]?|инг|ингаляци\w+|вдох\w*|впрыск\w*|впр",
    "ampoule": r"амп|ампул\w*",
}
_UNITS = {"мг": "mg", "mg": "mg", "мкг": "ug", "г": "g", "гр": "g", "мл": "mL", "ед": "U", "ме": "[IU]"}
_DIVISORS = {"кг": "kg", "м2": "m2", "сут": "d", "сутки": "d", "с": "d", "день": "d", "д": "d", "час": "h", "ч": "h"}
_DIVISORS |= {"мин": "min", "нед": "wk", "неделю": "wk", "мл": "mL", "доза": "{dose}", "дозу": "{dose}"}
_PERIOD_DAYS = {"д": 1, "с": 1, "н": 7, "м": 30, "г": 365}
_FRACTIONS = {"½": 0.5, "¼": 0.25, "¾": 0.75}

# The multiplication sign is typed as a letter, often with no spaces: «1тх2раза».
_END = r"(?:(?![а-яa-z])|(?=[хx] ?\d))"
_NUMBER = r"\d{1,3}(?:(?:[ ]\d00)?[ ]000)+|\d{1,7}(?:[.,]\d{1,5})?"
_PER = rf"(?:\.? ?/ ?| в (?=сут|день|нед))(?:{'|'.join(_DIVISORS)}){_END}"
# The last group to close in each names what it read.
_NUMBERED = [
    r"(?P<times>[хx*×] ?)?(?P<often>\d\d?)(?: ?- ?(?P<oftener>\d))? ?"
    r"(?:(?:раза?|р)\.? ?(?:/|в) ?(?P<every>[1-9]\d?)? ?(?P<period>день|дня|дней|дн|д|сутки|сут|с|нед\w*|мес\w*|год)"
    rf"|раза?|р|(?(times)(?![\d.,]?\d| ?[а-я])|(?!))){_END}(?P<frequency>)",
    r"(?P<clock>[012]?\d[.:][03]0)(?![.\d]\d| ?(?:мк?г|мл|г)\b)(?: ?ч\b)?",
    rf"(?!(?:19|20)\d\d ?г)(?P<low>{_NUMBER})"
    rf"(?: ?- ?(?P<high>{_NUMBER})|(?P<parts>(?: ?(?:мк?г)? ?[/+] ?(?:{_NUMBER})){{1,2}}))? ?(?P<thousands>тыс\.? ?)?"
    rf"(?P<unit>{'|'.join(_UNITS)}){_END}(?P<per>(?:{_PER}){{0,2}})(?! ?/)(?P<dose>)",
    r"(?P<count>\d/[1-9]|[½¼¾]|\d\d?(?:[.,]\d\d?)?)(?: ?- ?(?P<count_to>\d\d?))?(?:-?(?:й|ой|м))? ?"
    rf"(?P<of>{'|'.join(_AMOUNTS.values())}){_END}(?P<amount>)",
    rf"(?P<concentration>{_NUMBER}) ?%",
    r"(?P<bare>\d{1,4}(?:[.,]\d{1,4})?)(?=\)? ?(?:[хx*×] ?\d|по \d|утр|вечер|на ночь|в/[вм]\b)|\)? \d ?р)",
    rf"\d\d? ?(?:дн[а-я]*|день|нед[а-я]*|мес[а-я]*){_END}",
]
_WORDED = [
    r"(?:в|за|на) (?P<intakes>\d) ?прием[а-я]*",
    rf"(?P<route>{'|'.join(_ROUTES.values())}){_END}",
    rf"(?P<form>{'|'.join(_FORMS.values())}){_END}",
    rf"(?P<time>утром?|днем|в обед|вечер(?:ом)?|на ночь|перед сном){_END}",
    rf"(?P<every_other_day>через день){_END}",
    r"(?P<as_needed>по (?:потребности|требованию)|при необходимости|ситуационно)",
    rf"каждые (?P<hours>[1-9]\d?) ?ч(?:ас[а-я]*)?{_END}",
    # Words that say nothing we keep, but do not end the regimen.
    r"(?:увеличен|повышен|снижен|уменьшен)[аы]?(?: со? [\d.,]{1,6}(?: ?[а-я]{1,3})?)? до(?= \d)",
    r"(?:(?:после|до|во время) еды|№ ?\d+|по|и|натощак|капельно|струйно"
    r"|в (?:течение|дозе|дозировке|сутки|день)|длительно|постоянно|ежедневно|курсом"
    r"|форте|солютаб|эллипта|респимат|турбухалер|ретард|м[вr]|ср|sr|лонг|а(?= \d)"
    rf"|в(?= (?:\d\d?[.:][03]0|таб|кап|свеч|сироп|раствор))){_END}",
]
_PIECE = re.compile(
    rf"[ ,:=()«»\"-]{{0,5}}+(?:(?=[\dхx*×½¼¾])(?:{'|'.join(_NUMBERED)})|(?=[а-я№ps])(?:{'|'.join(_WORDED)}))\.?"
)
_BEFORE = re.compile(
    rf"(?<![а-я/])(?:(?P<route>{'|'.join(_ROUTES.values())})|(?<!\d )(?<!\d)(?P<form>{'|'.join(_FORMS.values())}))"
    r"(?: с| со)?[ .:«\"]{1,3}$"
)
_MOST_PIECES = 14
_REACH_BACK = 22
_COMMA = re.compile(r"[ )]*,")
_TOUCHES = re.compile(r"(?: с| со)?[ .:«\"]+\w")


def _namer(patterns: Mapping[str, str]) -> Memo[str, str]:
    return Memo(lambda word: next(name for name, pattern in patterns.items() if re.fullmatch(pattern, word)))


_ROUTE_OF, _FORM_OF, _AMOUNT_OF = _namer(_ROUTES), _namer(_FORMS), _namer(_AMOUNTS)


def _said_before(words: str) -> dict[str, object]:
    before = _BEFORE.search(words)
    return _read_piece(before, before.lastgroup or "", False) if before else {}


_SAID_BEFORE = Memo(_said_before)


def read_regimen(folded: str, free_from: int, start: int, end: int, limit: int) -> tuple[dict[str, object], int]:
    """What is said of the drug named from `start` to `end`, and where that ends. Reading stops at any other word."""
    found: dict[str, object] = {}
    times_of_day: set[str] = set()
    doses: set[float] = set()
    for _ in range(_MOST_PIECES):
        if not (piece := _PIECE.match(folded, end, limit)):
            break
        part = piece.lastgroup
        if _COMMA.match(piece[0]) and _TOUCHES.fullmatch(folded, piece.end(), limit + 1):
            break  # «зодак, крем элидел» or «пульмикорт, 20 кап. беродуала»: it belongs to the next drug
        end = piece.end()
        if part in ("time", "clock"):
            times_of_day.add(piece[part][:4])
        elif part is not None:
            read = _read_piece(piece, part, bool(found))
            if isinstance(dose := read.get("dose"), float) and found.get("dose_unit") in (None, read["dose_unit"]):
                doses.add(dose)
            if next(iter(read), None) not in found:
                found = read | found
    if times_of_day and "frequency" not in found:
        named = sum(time[0].isalpha() for time in times_of_day)  # «утром в 8.00» is one time
        found |= {"frequency": max(named, len(times_of_day) - named), "period_days": 1}
    if len(times_of_day) > 1 and len(doses) > 1:  # «5 мг утром и 2,5 мг вечером» has no one dose
        found.pop("dose", None)
    if start - free_from > 3:
        found = _SAID_BEFORE[" ".join(folded[max(free_from, start - _REACH_BACK) : start].split(" ")[-3:])] | found
    return found, end


def _read_piece(piece: re.Match[str], part: str, follows_dose: bool) -> dict[str, object]:
    match part:
        case "dose":
            return _dose(piece)
        case "bare":
            return {"dose": _number(piece[part]), "dose_unit": None}
        case "amount":
            unit = _AMOUNT_OF[piece["of"]]
            amount = {"amount": _number(piece["count"]), "amount_unit": unit} | _upper("amount_to", piece["count_to"])
            return amount | {"form": unit} if unit in _FORMS else amount
        case "frequency" if piece["period"] or piece["times"] or follows_dose:
            days = _PERIOD_DAYS[(piece["period"] or "д")[0]] * int(piece["every"] or 1)
            return {"frequency": int(piece["often"]), "period_days": days} | _upper("frequency_to", piece["oftener"])
        case "intakes":
            return {"frequency": int(piece[part]), "period_days": 1}
        case "every_other_day":
            return {"frequency": 1, "period_days": 2}
        case "hours":
            return {"frequency": 24 / int(piece[part]), "period_days": 1}
        case "concentration":
            return {"concentration_percent": _number(piece[part])}
        case "route":
            return {part: _ROUTE_OF[piece[part]]}
        case "form":
            return {part: _FORM_OF[piece[part]]}
        case "as_needed":
            return {part: True}
    return {}


def _dose(piece: re.Match[str]) -> dict[str, object]:
    divisors = [_DIVISORS[word] for word in re.findall(r"[а-я]+2?", piece["per"]) if word != "в"]
    unit = "/".join([_UNITS[piece["unit"]], *divisors])
    if piece["parts"]:
        parts = [_number(part) for part in re.findall(_NUMBER, f"{piece['low']} +{piece['parts']}")]
        return {"dose_unit": unit, "dose_parts": parts}
    scale = 1000 if piece["thousands"] else 1
    dose: dict[str, object] = {"dose_unit": unit, "dose": _number(piece["low"]) * scale}
    return dose | {"dose_to": _number(piece["high"]) * scale} if piece["high"] else dose


def _upper(name: str, written: str | None) -> dict[str, object]:
    return {name: _number(written)} if written else {}


def _number(written: str) -> float:
    top, _, bottom = written.replace(" ", "").replace(",", ".").partition("/")
    return _FRACTIONS.get(top) or round(float(top) / float(bottom or 1), 5)
