"""Whether two diagnoses are the same: one pair with its reasons, or a table of pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.matching.builtin import BuiltinMatcher
from konsilium.matching.loading import load_matcher
from konsilium.matching.matcher import SAME_AT, Matcher
from konsilium.progress import Progress, no_progress
from konsilium.vocabulary.concepts import Concept

if TYPE_CHECKING:
    from konsilium.tables.reader import TableSource

MAX_DIAGNOSIS_LENGTH = 10_000
_TOO_LONG = Phrase(
    "A diagnosis is longer than 10,000 characters. Give the diagnosis, not the whole note.",
    "Диагноз длиннее 10 000 знаков. Укажите диагноз, а не всю запись.",
)
_BLANK = Phrase("A diagnosis is blank. Give both diagnoses of the pair.", "Диагноз пуст. Укажите оба диагноза пары.")


@dataclass(frozen=True, slots=True)
class Comparison:
    a: str
    b: str
    probability: float
    concepts: tuple[Concept | None, ...] = ()
    """What the built-in matcher took each diagnosis for, when one pair is compared."""
    reasons: tuple[Phrase, ...] = ()

    @property
    def same(self) -> bool:
        return self.probability >= SAME_AT

    def to_json(self) -> dict[str, object]:
        answer: dict[str, object] = {"a": self.a, "b": self.b, "probability": self.probability, "same": self.same}
        if self.concepts:
            answer["concepts"] = [c and {"key": c.key, "code": c.code, "title": str(c.title)} for c in self.concepts]
            answer["reasons"] = list(map(str, self.reasons))
        return answer


def match(a: str, b: str, matcher: str | Path | Matcher = "builtin", vocabulary: Sequence[Path] = ()) -> Comparison:
    """Would two doctors who wrote these say that they reached the same diagnosis?"""
    if fault := _fault(a) or _fault(b):
        raise InputError(fault)
    judge = load_matcher(matcher, vocabulary)
    probability = float(judge.probabilities([(a, b)])[0])
    if not isinstance(judge, BuiltinMatcher):
        return Comparison(a, b, probability)
    mains = (judge.features.sense(text).main for text in (a, b))
    return Comparison(a, b, probability, tuple(main and main.concept for main in mains), tuple(judge.reasons(a, b)))


def match_pairs(
    pairs: "TableSource",
    matcher: str | Path | Matcher = "builtin",
    vocabulary: Sequence[Path] = (),
    progress: Progress = no_progress,
) -> Iterator[Comparison]:
    """A comparison for each row of a table with the columns `a` and `b`, in order."""
    from konsilium.tables.reader import iter_tables

    judge = load_matcher(matcher, vocabulary)
    done = 0
    for table in iter_tables(pairs, columns=["a", "b"]):
        columns = table.column("a", "а"), table.column("b", "б", "в")
        sides = [table.raw_text(column).fill_null("").to_list() for column in columns]
        for column, texts in zip(columns, sides, strict=True):
            for text in dict.fromkeys(texts):
                if fault := _fault(text):
                    raise table.error(texts.index(text), fault, column)
        yield from map(Comparison, *sides, judge.probabilities(list(zip(*sides, strict=True))).tolist())
        progress(done := done + len(table), None)


def _fault(diagnosis: str) -> Phrase | None:
    return _TOO_LONG if len(diagnosis) > MAX_DIAGNOSIS_LENGTH else None if diagnosis.strip() else _BLANK
