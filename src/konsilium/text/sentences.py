"""Where sentences end in notes that clip words, skip spaces and forget capitals."""

import re

from konsilium.text.folding import fold_word
from konsilium.text.lemmas import is_known
from konsilium.text.memo import Memo
from konsilium.text.tokens import Tokens

_STOP = re.compile(r"[.!?…\n][.!?…\n]*")
# Clippings that the dictionary takes for whole words.
_CLIPPINGS_LIST = "мин сек сут нед мес таб кап мед тел гор кол пол мол моч лейк сред стад степ тромб"
_CLIPPINGS = frozenset(_CLIPPINGS_LIST.split())


def _is_whole_word(word: str) -> bool:
    folded = fold_word(word)
    return len(folded) > 2 and folded not in _CLIPPINGS and is_known(folded)


_WHOLE_WORDS = Memo(_is_whole_word)


def sentence_ends(tokens: Tokens) -> list[int]:
    """For each sentence, the index of the token after its last one."""
    shapes = tokens.shapes
    count = len(shapes)
    ends = []
    for stop in _STOP.finditer(shapes):
        first, after = stop.span()
        if after < count and first and _ends_sentence(tokens, stop[0], first, after):
            ends.append(after)
    ends.append(count)
    return ends


def _ends_sentence(tokens: Tokens, marks: str, first: int, after: int) -> bool:
    before, following = tokens.shapes[first - 1], tokens.shapes[after]
    if marks == "\n":
        # A wrapped list goes on, and so does a label whose answer stands alone on the next line.
        is_answer = tokens.shapes[after + 1 : after + 2] in "\n" and (before == ":" or following == "a")
        return not (is_answer or (before == "," and following in "ac"))
    if marks != ".":
        return marks != "?" or following in "AU"
    if before == "c" or following in ",;:)/":
        return False
    if following in "AU":
        return True
    word = tokens.words[first - 1]
    if len(word) <= 4 and tokens.words[after].startswith("забол"):  # «вен. заболевания»
        return False
    return before == ")" or (before in "aA" and _WHOLE_WORDS[word])
