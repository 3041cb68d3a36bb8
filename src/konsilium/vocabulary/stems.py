"""Stems of Russian, English and Latin medical words.

Names of diseases are nouns and adjectives, many of them outside any dictionary, where a lemmatiser can only guess;
so endings are cut by rule, which also joins an adjective to its noun.
"""

import re
import unicodedata

_RUSSIAN = re.compile(
    r"(.{3,}?(?:лом|дром|птом|ъем)(?![а-я]{3})|страх|запах|.*вывих|.{4,}?(?=ическ)|.{3,}?[ое]з(?=н(?:[оы]|ая|ую))|.{3,}?)(?:ическ|(?<=[ое]з)н(?=[оы]|ая|ую))?"
    r"(?:и?[яа]ми|ие[йм]|и?[яа][хм]|[ое]го|[ое]му|[ыи]ми|[аоя]я|ай|оем|[оеыи][ейм]|[ую]ю|[ыи]х|[ое]в|[ьи][юяеи]|[аяоеыиуюьй])?"
)
_FLEETING_VOWEL = re.compile(r"(?<=..)(?:е(?=[кцлнр]$)|о(?=[кцлр]$))")
_ENGLISH = re.compile(r"(.{3,}?)(?:(?<=....)(?:ies|ias?|ic|y)|is|es|(?<![su])s|e)?")
_BRITISH = re.compile(r"[ao](?=e[a-z]{2}|ea)|(?<=...o)u(?=rs?$)")
_DOUBLED = re.compile(r"(.)(?=\1)")
_ADJECTIVE = re.compile(
    r".{3,}(?:ы[йехм]|ыми|ая|ое|ого|ому|ую|(?:ск|щ)(?:и[йехм]|ими|ой|его|ее)|[бвдзжмпрстчш]ной|[оае][вл]ьной|овой|[дхжш]н(?:ий|яя|его))"
    r"|.{4,}(?:[чртл]но|льно|ic|al|ous|ive|ed)"
)

_LATIN_LETTERS = str.maketrans(
    dict(zip("абвгдезиклмнопрстуфхцшщчыж", "abvgdesiklmnoprstufgkssgig", strict=True)) | {"ю": "u", "я": "a"}
)
_LATIN_SOUNDS = {"ph": "f", "th": "t", "sch": "s", "sh": "s", "ch": "g", "rh": "r", "qu": "kv", "x": "ks", "eu": "ev"}
_LATIN_SOUNDS |= dict(zip("chjywz", "kgiivs", strict=True))
_WEAK_VOWEL = re.compile("(?<=...)(?:e(?=[klnr]$)|o(?=[klr]$))")
_LATIN_SOUND = re.compile("|".join(_LATIN_SOUNDS))
_SOFT_C, _HARD_C = re.compile("s?c(?=[eiy])|z"), re.compile("ch?|q")
_VOWELS = re.compile("[aeiouy]+")


def stem(folded: str) -> str:
    """One form for all inflections and for British and American spellings. «Атрофия» and «атрофический» share it."""
    if len(folded) <= 3 and folded[-1:] not in "аыуеи":
        return folded
    if folded[0] < "а":
        plain = folded if folded.isascii() else unicodedata.normalize("NFKD", folded).encode("ascii", "ignore").decode()
        found = _ENGLISH.fullmatch(_BRITISH.sub("", plain.replace("isation", "ization").replace("ised", "ized")))
        return _DOUBLED.sub("", found[1]) if found and plain.isalpha() else folded
    if not (found := _RUSSIAN.fullmatch(folded)):
        return folded
    root = _DOUBLED.sub("", found[1].replace("э", "е").replace("й", "и").replace("ь", "").replace("ъ", ""))
    return _FLEETING_VOWEL.sub("", root).replace("неиропат", "невропат")


def is_adjective(folded: str) -> bool:
    return bool(_ADJECTIVE.fullmatch(folded))


def skeleton(word_stem: str) -> str:
    """The stem by its sound, so that a Greek or Latin word, or an eponym, is alike in both alphabets."""
    sound = _LATIN_SOUND.sub(lambda letters: _LATIN_SOUNDS[letters[0]], word_stem).translate(_LATIN_LETTERS)
    return _WEAK_VOWEL.sub("", sound)


def outline(english: str) -> str:
    """What is left of a word however it is spelt by ear: "romatoid" and "rheumatoid" are alike."""
    sounds = _HARD_C.sub("k", _SOFT_C.sub("s", english.replace("ph", "f"))).replace("h", "")
    return _VOWELS.sub("a", _DOUBLED.sub("", sounds))
