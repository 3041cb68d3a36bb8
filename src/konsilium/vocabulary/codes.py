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
    "animal_bite": 1,
    "fracture": 2,
    "sprain": 3,
    "dislocation": 3,
    "injury": 9,
}
_REGIONS = (
    {"head", "scalp", "skull", "occiput", "forehead", "temple", "parietal"}
    | {"face", "lip", "nose", "ear", "eyelid", "eyebrow", "cheek", "zygoma", "jaw", "mouth", "chin"},
    {"neck"},
    {"chest", "thoracic", "rib"},
    {"abdomen", "lumbar", "pelvis", "vulva", "buttock", "coccyx"},
    {"shoulder", "humerus", "clavicle"},
    {"elbow", "forearm"},
    {"wrist", "hand"},
    {"hip", "femur"},
    {"knee", "shin", "patella"},
    {"ankle", "foot", "calcaneus"},
)
_BURNS = ("T20", "T20", "T21", "T21", "T22", "T22", "T23", "T24", "T24", "T25")
_SEQUELAE = ("T90", "T91", "T91", "T91", "T92", "T92", "T92", "T93", "T93", "T93")
# A code, and the beginnings of those beside which ICD-10 does not use it.
_YIELDS_TO = {
    "G90.8": ("F45.3",),
    "I10": ("I11", "I12", "I13"),
    "I51.7": ("I11",),
    "I73.9": ("H35.0",),
    "J06.9": ("J00", "J01", "J02", "J03", "J04", "J05"),
}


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
    """The concept's code; for a bare kind of injury, a burn or an injury's sequelae, the category of its region."""
    regions = [number for number, sites in enumerate(_REGIONS) if sites & details]
    code = concept.code
    if len(regions) == 1:
        if concept.key in _INJURIES:
            code = f"S{regions[0]}{_INJURIES[concept.key]}"
        elif by_region := {"burn": _BURNS, "sequelae_of_injury": _SEQUELAE}.get(concept.key):
            code = by_region[regions[0]]
    return _SEQUELAE[int(code[1])] if code[0] == "S" and "sequela" in details else code


def share_codes(mentions: list[Mention], vocabulary: Vocabulary) -> list[Mention]:
    """A diagnosis that the line goes on to specify takes the specific code: «ОРВИ: острый фарингит» is J02.9 alone."""
    specific: dict[str, str] = {}
    for mention in reversed(mentions):
        if mention.assertion == "present" and not mention.concept.finding:
            specific |= dict.fromkeys(vocabulary.ancestors(mention.concept.key), mention.code)
            specific |= {vague: mention.code for vague, more in _YIELDS_TO.items() if mention.code.startswith(more)}
    return [
        mention._replace(code=code)
        if (code := specific.get(mention.concept.key) or specific.get(mention.code))
        and not (mention.concept.heading or mention.details)
        else mention
        for mention in mentions
    ]
