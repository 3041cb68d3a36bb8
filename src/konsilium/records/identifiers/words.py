"""What part each word could play in a person's name, as one letter, so that rules on words can be patterns.

Capitalised: S a Russian surname and nothing else, T one that may be a plural («Шумов нет»),
Y one that is also a place, an adjective or an eponym, W an unknown word that may be one, H any other,
G a common given name, V one that is also something else, N any other given name, P a patronymic,
Q an unknown word shaped like one, U unknown, C a common word, B one for a creature, A an abbreviation,
L a Russian surname in Latin letters, X another Latin word.
Lower case: s, g, p and q as above, t a word shaped like a surname, u unknown, w any other word.
Initials: D two with dots (d in lower case), I (i) one with a dot, J (j) one or two capitals with none.
Cues: R a person, m a title, b a department, r a companion, F a label, K a method, E a thing, O «по», M «имени»,
Z a denial, a an age, e «Г.Р.» (an age after a number, else initials), n a word after which no name is expected.
"""

import re
import tomllib
from functools import cache
from importlib.resources import files

from konsilium.text.folding import fold_word
from konsilium.text.lemmas import morphology
from konsilium.text.memo import Memo

_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f\u00ad\u200b-\u200d])"
TOKEN = re.compile(
    r"\[[А-ЯA-Z-]{3,8}\]|(?i:ф\.\s?и\.\s?о\b\.?|им\.|м/с|\((?:ка|ая)\)"
    r"|(?:проф|доц|акад|зав|исп|пац|вр|гр-ка|dr|mrs?)\.|(?-i:[кд]\.\s?м\.\s?н\b\.?))"
    r"|(?:[А-ЯЁA-Z]\.\s?[А-ЯЁA-Z]\.|[А-ЯЁA-Z][.,][А-ЯЁA-Z]\b\.?|[а-яё]\.\s?[а-яё]\.|[а-яё]\.[а-яё]\b)|[^\W\d_]\.(?!\d)"
    r"|[А-ЯЁ][а-яё]{1,30}(?=[А-ЯЁ]\.\s?[А-ЯЁ]\b)"
    rf"|{_LETTER}{{1,40}}(?:[-‐‑–'’]{_LETTER}{{1,40}}){{0,3}}|\d+|[.,;!?\n]"
)

_NAME_TAGS = frozenset({"Surn", "Name", "Patr"})
_SURNAME = re.compile(
    r".{2,}(?:[ое]в|[иы]н)(?:[ауеы]|ым|ой|ых)?|.{2,}(?:[сц]к(?:ий|ая|ого|ой|ому|им|ую)|[ыи]х|[ую]к(?:[ау]|ом)?|ко)"
    r"|.{2,}(?:ян(?:[ау]|ом)?|дзе|швили)"
)
# An unknown word in -ов, -ин or -овой is more often a plural, a drug or an adjective.
_SURE_SURNAME = re.compile(r".{3,}(?:[ое]ва|енко|чук(?:[ау]|ом)?|швили|дзе)")
_LIKELY_SURNAME = re.compile(r".{2,}(?:[ое]в|[кшч]ин|цын)[ау]?")
_POSSIBLE_SURNAME = re.compile(r".{2,}(?:[ое]в(?:ой|ым)|ин(?:ой|ым)|[сц]к(?:ий|ая|ого|ой|ому|им)|[ую]к|ян|ко)")
_PATRONYMIC = re.compile(r".{2,}(?:[ое]вич(?:[ауе]|ем)?|[ое]вн(?:[аыеу]|ой)|-(?:оглы|кызы))|[a-z]{2,}[oe]v(?:ich|na)")
_SON_OR_DAUGHTER = frozenset({"оглы", "кызы", "угли", "кизи", "уулу"})
_LATIN_SURNAME = re.compile(r"[a-z]{3,}(?:[oe]va?|enko|sk(?:iy|ii|y|aya|aia)|chuk)")
_TERM = re.compile(
    r".{3,}(?:[нч]\w?(?:ый|ая|ое|ые|ого|ых|ой)|ческ\w+|ия|ии|ит|оз|ома|ция|ние|(?:цит|мент|фил|бласт|узл)ов)"
)
_PET_NAME = re.compile(r".{2,}(?:[ое]чк|еньк|[ую]ш)(?:[аеиу]|[ое]й)")
_SPECIALIST = re.compile(r".{2,}(?:олог|иатр|терапевт|хирург|скопист)(?:[ау]|ом)?")
_CLIPPINGS = frozenset({"те", "тк", "тд", "тп", "тч", "тн", "то", "вв", "вм", "пк", "гр", "бо", "рд", "ио", "ит", "мж"})
_CUES = {"labels": "F", "titles": "m", "persons": "R", "companions": "r", "departments": "b"}
_CUES |= {"methods": "K", "things": "E", "neutral": "n"}
_AGES = frozenset({"лет", "года", "год", "г.р.", "г.р"})


@cache
def _lists() -> dict[str, frozenset[str]]:
    content = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
    return {name: frozenset(words.split()) for name, words in content.items()}


@cache
def _forms(name: str) -> frozenset[str]:
    """The words of a list in all their forms."""
    dictionary, replaces = morphology()
    forms = set(_lists()[name])
    for lemma in _lists()[name]:
        for spelling, parses in dictionary.words.similar_items(lemma, replaces):
            for number, index in parses:
                paradigm = dictionary.build_paradigm_info(number)
                tag = paradigm[0][1]
                if index == 0 and tag.POS == "NOUN" and ("Name" in tag) == name.endswith("given") and len(lemma) > 2:
                    stem = spelling[: len(spelling) - len(paradigm[0][2])]
                    forms.update(
                        stem + ending for _, form, ending in paradigm if not ("Name" in tag and "plur" in form)
                    )
    return frozenset(form.replace("ё", "е") for form in forms)


@cache
def _cue_letters() -> dict[str, str]:
    letters = {form: letter for name, letter in reversed(_CUES.items()) for form in _forms(name)}
    return letters | {
        "по": "O",
        "нет": "Z",
        "не": "Z",
        **dict.fromkeys(("им", "им.", "имени", "святого", "святой", "святителя", "преподобного"), "M"),
        "ф.и.о.": "F",
        "ф.и.о": "F",
    }


@cache
def _eponym() -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(_lists()['eponyms'])})[аеиоуыюяйгмх]{{0,3}}(?:-.*)?")


def _sense(form: tuple[int, int]) -> str:
    tag = morphology()[0].build_tag_info(*form)
    if "Geox" in tag:
        return "place" if "nomn" in tag else ""
    if tag.POS == "NOUN" and "plur" in tag and tag.case in ("gent", "accs") and not _NAME_TAGS & tag.grammemes:
        return "" if "anim" in tag else "plural"  # a note is likelier to mean Mr Sokolov than falcons
    if tag.POS == "NOUN" and "Abbr" in tag:
        return ""
    if "Poss" in tag:
        return "plural"
    return next(iter(_NAME_TAGS & tag.grammemes), "word")


def _is_creature(word: str) -> bool:
    """Trades, birds and beasts make surnames: Рыбак, Сорока."""
    dictionary, replaces = morphology()
    forms = (form for found in dictionary.words.similar_item_values(word, replaces) for form in found)
    return any({"NOUN", "anim", "sing", "nomn"} <= dictionary.build_tag_info(*form).grammemes for form in forms)


_SENSES = Memo(_sense)


def _senses(word: str) -> set[str]:
    dictionary, replaces = morphology()
    return {_SENSES[form] for forms in dictionary.words.similar_item_values(word, replaces) for form in forms}


def _capitalised(word: str) -> str:
    """The letter of a folded word, were it written with a capital."""
    if word.isascii():
        if word in _lists()["given"] or _PATRONYMIC.fullmatch(word):
            return "V" if word in _lists()["given"] else "Q"
        return "L" if _LATIN_SURNAME.fullmatch(word) and not _eponym().fullmatch(word) else "X"
    if word in _SON_OR_DAUGHTER:
        return "Q"
    senses = _senses(word)
    is_plain = not senses & {"word", "place", "plural"}
    if word in _forms("given"):
        is_sure = word in _lists()["given"] or "word" not in senses
        return "G" if is_sure and word not in _forms("doubtful_given") else "V"
    if _eponym().fullmatch(word):
        return "Y" if _SURNAME.fullmatch(word) else "H"
    if is_plain and (_PATRONYMIC.fullmatch(word) or senses == {"Patr"}):
        return "P" if senses else "Q"
    if "Surn" in senses and _SURNAME.fullmatch(word):
        return "S" if is_plain else "Y" if senses & {"word", "place"} else "T"
    if "Surn" in senses:
        return "H"
    if _LIKELY_SURNAME.fullmatch(word) and "Name" in senses and "word" not in senses:
        return "Y" if "place" in senses else "T"
    if "Name" in senses and not senses & {"word", "plural"}:
        return "G" if _PET_NAME.fullmatch(word) and "place" not in senses else "N"
    if _TERM.fullmatch(word) and not word.endswith(("иной", "овой", "евой")):
        return "C"
    if senses:
        is_shaped = _LIKELY_SURNAME.fullmatch(word) and ("word" not in senses or word[-1] == "а")
        return "Y" if is_shaped or (senses <= {"plural", ""} and _SURNAME.fullmatch(word)) else "C"
    if _SURE_SURNAME.fullmatch(word):
        return "S"
    return "T" if _LIKELY_SURNAME.fullmatch(word) else "W" if _POSSIBLE_SURNAME.fullmatch(word) else "U"


def _letter(token: str) -> str:
    if token[0] == "(":  # «пациент(ка)»
        return "R"
    if not token[0].isalpha():
        return "9" if token[0].isdigit() else "," if token == "," else "."
    word = fold_word(token).replace(" ", "")
    if word in ("им.", "ф.и.о.", "ф.и.о"):
        return _cue_letters()[word]
    if re.fullmatch(r"[\w-]{2,}\.|[кд]\.м\.н\.?", word):  # a clipped title
        return _cue_letters().get(word[:-1], "R")
    if word in _AGES:
        return "e" if token.startswith("Г.") else "a"
    if letters := re.fullmatch(r"(\w)[.,](?:(\w)\.?)?", word):
        if "," in word and not word.endswith("."):
            return "J"
        if letters[2]:
            return "D" if token[0].isupper() else "w" if letters[1] + letters[2] in _CLIPPINGS else "d"
        return "I" if token[0].isupper() else "E" if letters[1] in "гсп" else "i"
    if len(word) <= 2 and token.isupper() and word != "по":
        return "J"
    if len(word) == 1 and word not in "авикосуя":
        return "j"
    if word in _cue_letters() and not (token.istitle() and word.endswith("ов") and "Surn" in _senses(word)):
        return _cue_letters()[word]
    if _SPECIALIST.fullmatch(word):
        return "r"
    if "-" in word and not (_eponym().fullmatch(word) or _PATRONYMIC.fullmatch(word)):
        parts = "".join(_LETTERS[part] for part in re.split("[-‐‑–]", token) if part)
        return next((letter for letter in "RmrSTWYLPQGUHNVXBC" if letter in parts), "w")
    letter = _capitalised(word)
    if token[0].islower() or (token.isupper() and len(word) <= 3):
        if letter == "S" and re.search("(?:[ое]в(?:[ау]|ой|ым)?|енко)$", word) and "Surn" in _senses(word):
            return "s"
        if letter == "Y" and "word" in _senses(word) and "Surn" not in _senses(word):
            return "w"
        if letter in "SHUTWY" and (letter == "S" or _SURNAME.fullmatch(word)):
            return "t"
        plain = "A" if token.isupper() else "w"
        return {"G": "g", "V": "u", "P": "p", "Q": "q", "U": "u", "N": "u", "L": "t"}.get(letter, plain)
    if letter == "C" and _is_creature(word):
        return "B"
    if token[:2].isupper() and not token.isupper():
        return "A"
    return "A" if token[-1].isupper() and letter in "UX" and not _SURNAME.fullmatch(word) else letter


_LETTERS = Memo(_letter)


def letters_of(tokens: list[str]) -> str:
    return "".join(map(_LETTERS.__getitem__, tokens))
