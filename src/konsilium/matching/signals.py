"""The features of a pair of diagnoses, by name."""

from typing import NamedTuple

from konsilium.language import Phrase


class Signal(NamedTuple):
    sign: int
    """The way it may push the answer: 1 towards the same diagnosis, -1 away from it."""
    reason: Phrase


FEATURES = {
    "same_concept": Signal(1, Phrase("both name one diagnosis", "оба называют один диагноз")),
    "same_illness": Signal(1, Phrase("one illness, of a compatible course", "одна болезнь, течение совместимо")),
    "broader": Signal(1, Phrase("one is a kind of the other", "один — разновидность другого")),
    "usual": Signal(
        1, Phrase("the broader one usually means this kind", "под более общим обычно имеют в виду именно его")
    ),
    "breadth": Signal(-1, Phrase("the broader one covers many diagnoses", "более общий охватывает много диагнозов")),
    "cousins": Signal(1, Phrase("both are kinds of one diagnosis", "оба — разновидности одного диагноза")),
    "same_code": Signal(1, Phrase("the same ICD-10 code", "один код МКБ-10")),
    "same_category": Signal(1, Phrase("the same ICD-10 category", "одна рубрика МКБ-10")),
    "qualifiers_differ": Signal(
        -1, Phrase("the course, type or cause differs", "различаются течение, тип или причина")
    ),
    "sites_differ": Signal(-1, Phrase("the site differs", "различается локализация")),
    "one_denied": Signal(-1, Phrase("one of them is denied", "один из диагнозов отрицается")),
    "restated": Signal(1, Phrase("one is explained as the other", "один поясняется через другой")),
    "accompanying": Signal(1, Phrase("one mentions the other", "один упоминает другой")),
    "finding": Signal(-1, Phrase("a symptom is not its cause", "симптом — не его причина")),
    "guessed": Signal(-1, Phrase("a name was only guessed", "название лишь угадано")),
    "details_differ": Signal(-1, Phrase("each adds something else", "каждый добавляет своё уточнение")),
    "unlisted_kind": Signal(
        -1, Phrase("one may be a kind that the vocabulary lacks", "возможна разновидность, которой нет в словаре")
    ),
    "opposites": Signal(
        -1, Phrase("a prefix, ending, site or number differs", "различаются приставка, окончание, орган или номер")
    ),
    "unrecognised": Signal(0, Phrase("compared by wording alone", "сравнены только по формулировке")),
    "initials": Signal(1, Phrase("one spells out the other's letters", "один расшифровывает сокращение другого")),
    "letters": Signal(1, Phrase("one may be an abbreviation of the other", "один может быть сокращением другого")),
    "shared_words": Signal(1, Phrase("their names share words", "в названиях есть общие слова")),
    "words": Signal(1, Phrase("the wording shares words", "в формулировках общие слова")),
    "contained": Signal(0, Phrase("one wording holds the other", "одна формулировка входит в другую")),
    "like_a_name": Signal(1, Phrase("one is close to a name of the other", "один близок к названию другого")),
    "trigrams": Signal(1, Phrase("the wording shares runs of letters", "в формулировках общие сочетания букв")),
    "levenshtein": Signal(1, Phrase("the spelling is close", "написание близко")),
}
DECISIVE = frozenset(["same_concept", "same_illness", "qualifiers_differ", "sites_differ", "one_denied"])
"""When one of these holds, the wording is not looked at."""
RELATIONS = DECISIVE | {"broader", "unrecognised"}
"""At most one of these holds; when none does, the vocabulary has the two as different diagnoses."""
