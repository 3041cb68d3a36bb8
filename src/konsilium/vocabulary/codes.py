"""ICD-10 codes: those written in a diagnosis line, and those that depend on the rest of it."""

import re

from konsilium.vocabulary.concepts import Concept, Vocabulary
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
# Chapter 19 is a grid: the first digit is the region, the second the kind of injury.
_INJURIES = {
    "contusion": 0,
    "hematoma": 0,
    "abrasion": 0,
    "wound": 1,
    "fracture": 2,
    "sprain": 3,
    "dislocation": 3,
    "injury": 9,
}
_REGIONS = (
    {"head", "face", "scalp", "skull", "lip", "nose", "ear", "eyelid", "jaw", "mouth", "occiput", "forehead", "chin"},
    {"neck"},
    {"chest", "thoracic", "rib"},
    {"abdomen", "lumbar", "pelvis", "vulva"},
    {"shoulder", "humerus", "clavicle"},
    {"elbow", "forearm"},
    {"wrist", "hand"},
    {"hip", "femur"},
    {"knee", "shin", "patella"},
    {"ankle", "foot", "calcaneus"},
)
_UNSPECIFIED_AIRWAY, _AIRWAYS = "J06.9", ("J00", "J01", "J02", "J03", "J04", "J05")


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


def official_title(code: str) -> str:
    import simple_icd_10

    return str(simple_icd_10.get_description(code)) if simple_icd_10.is_valid_item(code) else ""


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


def injury_code(concept: Concept, details: frozenset[str]) -> str:
    """The concept's code; for a bare kind of injury, the category of the one region named beside it."""
    if concept.key in _INJURIES and len(regions := [n for n, sites in enumerate(_REGIONS) if sites & details]) == 1:
        return f"S{regions[0]}{_INJURIES[concept.key]}"
    return concept.code


def share_codes(mentions: list[Mention], vocabulary: Vocabulary) -> list[Mention]:
    """A diagnosis that the line goes on to specify takes the specific code: «ОРВИ: острый фарингит» is J02.9 alone."""
    specific: dict[str, str] = {}
    for mention in reversed(mentions):
        if mention.assertion == "present" and not mention.concept.finding:
            specific |= dict.fromkeys(vocabulary.ancestors(mention.concept.key), mention.code)
            if mention.code.startswith(_AIRWAYS):
                specific[_UNSPECIFIED_AIRWAY] = mention.code
    return [
        mention._replace(code=code)
        if (code := specific.get(mention.concept.key) or specific.get(mention.code))
        and not (mention.concept.heading or mention.details)
        else mention
        for mention in mentions
    ]
