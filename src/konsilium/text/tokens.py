"""Tokens as parallel lists, since an object per token would cost more than the whole search."""

import re
from itertools import accumulate

from konsilium.text.folding import fold_text, fold_word
from konsilium.text.memo import Memo

_MARKS = "\u0300-\u036f\u00ad\u200b-\u200d\u2060\ufeff"
_LETTERS = "а-яА-ЯёЁa-zA-Zµà-öø-ɏÀ-ÖͰ-ϿЀ-ӿ"
_HYPHENS = "\\-‐‑'’"
# A hyphen or apostrophe inside a word is a gap, so that «сердечно-сосудистый» equals «сердечно сосудистый».
_TOKEN = re.compile(
    f"([{_LETTERS}][{_LETTERS}{_MARKS}]*+|(?! )(?:[0-9]++(?:[.,][0-9]++)*+|[^\\s{_HYPHENS}{_MARKS}]"
    f"|\r\n|[\n\r\v\f\x85\u2028\u2029]|(?<![{_LETTERS}])[{_HYPHENS}]|[{_HYPHENS}](?![{_LETTERS}])))"
)

# Words after which a full stop does not end the sentence, even before a capital.
_CLIPPED_LIST = (
    "хр хрон остр о обостр подостр двуст лев прав верх ниж нижн общ своб св им ул обл пос проф акад рт уд гл бр арт "
    "сист диаст преимущ вир бакт аллерг врожд инф сах бронх ds dr st"
)
_CLIPPED = frozenset(_CLIPPED_LIST.split())


def shape(token: str) -> str:
    first = token[0]
    if first.isalpha():
        if len(token) < 8 and fold_word(token) in _CLIPPED:
            return "c"
        return "a" if first.islower() else "A" if len(token) == 1 or token[1:].islower() else "U"
    return "9" if "0" <= first <= "9" else fold_text(first)


_SHAPES = Memo(shape)


class Tokens:
    """Words, numbers, punctuation marks and line breaks. Letters and digits part: «АД120» is two tokens.

    `shapes` has one character for each token: `a` a lower-case word, `A` a capitalised one, `U` one with more capitals,
    `c` a word that is usually clipped («хр»), `9` a number; a mark or a line break stands for itself.
    A caller that needs more characters for each token gives `codes` of one length, the shape first, and saves a pass.
    """

    __slots__ = ("codes", "ends", "shapes", "starts", "text", "words")

    def __init__(self, text: str, codes: Memo[str, str] = _SHAPES) -> None:
        parts = _TOKEN.split(text)
        bounds = list(accumulate(map(len, parts)))
        self.text = text
        self.words: list[str] = parts[1::2]
        self.starts = bounds[:-1:2]
        self.ends = bounds[1::2]
        self.codes = "".join(map(codes.__getitem__, self.words))
        self.shapes = self.codes[:: len(codes["."])]


def split_words(text: str) -> list[str]:
    """The tokens alone, where offsets are not needed."""
    return _TOKEN.findall(text)
