"""Column names and short answers, however they were typed."""

import re

from konsilium.text.folding import fold_text, skeleton

_NOISE = re.compile(r"[^\w%/-]|_")


def cell_key(text: str) -> str:
    """Without case, spaces and marks, and with lookalike letters in one alphabet."""
    return skeleton(_NOISE.sub("", fold_text(text)))


_YES = "1|true|yes|y|да|истина|есть|положительно|положительный|полож|обнаружено|обнаружен|positive"
_NO = "0|false|no|n|нет|ложь|отрицает|отрицательно|отрицательный|отриц|отр|не обнаружено|не обнаружен|negative"
_ANSWERS = {cell_key(word): answer for words, answer in [(_YES, True), (_NO, False)] for word in words.split("|")}
_BLANKS = frozenset(["", "-", "—", "na", "n/a", "nan", "null", "none", "н/д", "нет данных"])


def yes_or_no(cell: object) -> bool | None:
    text = str(cell).strip()
    if text in ("+", "1.0", "1,0", "0.0", "0,0"):
        return text[0] != "0"
    return _ANSWERS.get(cell_key(text))


def is_blank(cell: object) -> bool:
    return str(cell).strip().lower() in _BLANKS
