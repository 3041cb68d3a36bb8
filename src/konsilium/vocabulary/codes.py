"""ICD-10 codes written in a diagnosis line."""

import re

from konsilium.vocabulary.concepts import Vocabulary
from konsilium.vocabulary.mentions import Mention

_CODE = re.compile(
    r"(?<![\w.])(?<!\d-)([A-Za-zАВСЕНКМОРТ]) ?(\d\d)(?:[.,](\d)\d?(?:\.\d)?)?(?![\w%]|-[A-ZА-Я]h?\d\b|[.,]\d)"
)
_LATIN = str.maketrans("АВСЕНКМОРТ", "ABCEHKMOPT")
_BEFORE_CODE = re.compile(
    r"(?:^|[(\[\n;]|[.,:—–-]\s|(?:мкб|icd)[- ]?(?:10|x|х)?|код|code|шифр)[\s*:«\"]*\Z", re.IGNORECASE
)
_CLASSIFICATION = re.compile(
    r"\b(?:(?:код|шифр) (?:по )?мкб|по мкб|мкб(?=[- ]?10|:? ?[A-Z] ?\d\d)|icd)(?:[- ]?10)?", re.IGNORECASE
)
_REACH = 24


def cut_codes(text: str, vocabulary: Vocabulary) -> tuple[str, list[Mention]]:
    """The text with spaces in place of its codes, and a mention for each code."""
    mentions = []

    def blank(found: re.Match[str]) -> str:
        code = found[1].upper().translate(_LATIN) + found[2] + (f".{found[3]}" if found[3] else "")
        # Without its fourth character, a code is told from a vertebra or a vitamin by where it stands.
        plain = found[3] and found[1].isupper() and (" " not in found[0] or found[1].isascii())
        placed = plain or _BEFORE_CODE.search(text, max(0, found.start() - _REACH), found.start())
        if not placed or not (concepts := vocabulary.coded(code)):
            return found[0]
        first, *rivals = concepts
        exact = first.code == code or len(code) == 3
        keys = tuple(rival.key for rival in rivals if exact)
        mentions.append(
            Mention(*found.span(), first, code, frozenset(first.qualifiers), approximate=not exact, rivals=keys)
        )
        return " " * len(found[0])

    text = _CODE.sub(blank, text)
    return _CLASSIFICATION.sub(lambda name: " " * len(name[0]), text), mentions


def attach_codes(text: str, mentions: list[Mention], codes: list[Mention]) -> list[Mention]:
    """Give each code to the neighbouring mention of its category; a code that fits none is a mention of its own."""
    merged = sorted(mentions + codes, key=lambda mention: mention.start)
    starts = {code.start for code in codes}
    attached = set()
    for place, code in enumerate(merged):
        if code.start in starts:
            nearby = [at for at in (place - 1, place + 1, place - 2, place - 3) if 0 <= at < len(merged)]
            for at in nearby:
                other = merged[at]
                if other.start not in starts and other.code[:3] == code.code[:3]:
                    merged[at] = other._replace(code=code.code)
                    attached.add(place)
                    break
            else:
                if text[max(0, code.start - 1) : code.start] in ("(", "[") and mentions:
                    merged[place] = code._replace(role="explanation")
    return [mention for place, mention in enumerate(merged) if place not in attached]
