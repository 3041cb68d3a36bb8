"""One spelling for what is typed in many ways."""

import re
import unicodedata

from konsilium.text.memo import Memo

_LATIN, _CYRILLIC = "abcehkmoptxy", "авсенкмортху"
_TO_CYRILLIC = str.maketrans(_LATIN, _CYRILLIC)
_TO_LATIN = str.maketrans(_CYRILLIC, _LATIN)
_SWAP = _TO_CYRILLIC | _TO_LATIN
_LOOKALIKES = frozenset(_LATIN + _CYRILLIC)
_ONLY_CYRILLIC = re.compile(f"(?![{_CYRILLIC}])[а-я]")
_ONLY_LATIN = re.compile(f"(?![{_LATIN}])[a-z]")
_ONE_SCRIPT = re.compile("[а-я]*|[ -~]*")
_INVISIBLE = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\u2060\ufeff]")

_PLAIN = {
    "ё": "е",
    "\\": "/",
    "μ": "µ",
    "₂": "2",
    **dict.fromkeys("‐‑‒–—―−", "-"),
    **dict.fromkeys("º˚", "°"),
    **dict.fromkeys("’‘`´ʼ", "'"),
    **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys("\t\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000", " "),
}
_ODD = re.compile(f"[{re.escape(''.join(_PLAIN))}]")


def fold_text(text: str) -> str:
    """Lower case, «е» for «ё», and one kind of dash, slash, space and line break. Offsets are kept."""
    # «İ» is the one letter whose lower case is longer than itself.
    return _ODD.sub(lambda odd: _PLAIN[odd[0]], text.replace("İ", "i").lower())


def fold_word(word: str) -> str:
    """As `fold_text`, without accents, and in one alphabet where Latin and Cyrillic lookalikes were mixed."""
    folded = word.lower()
    if _ONE_SCRIPT.fullmatch(folded):
        return "/" if folded == "\\" else folded
    folded = _INVISIBLE.sub("", unicodedata.normalize("NFC", fold_text(word))).replace("ё", "е")
    latin = _ONLY_LATIN.search(folded) and not _ONLY_CYRILLIC.search(folded)
    return folded.translate(_TO_LATIN if latin else _TO_CYRILLIC)


def twin(folded: str) -> str | None:
    """The word in the other alphabet, when it looks the same in both: «ct» and «ст»."""
    return folded.translate(_SWAP) if _LOOKALIKES.issuperset(folded) else None


skeleton = Memo[str, str](lambda word: fold_word(word).translate(_TO_CYRILLIC)).__getitem__
"""The folded word with every lookalike letter in Cyrillic: a key that is the same however the word was typed."""
