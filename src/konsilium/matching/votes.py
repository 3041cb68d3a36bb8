"""People's votes on whether two diagnoses are the same."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from konsilium.language import Phrase
from konsilium.matching.exact import fold
from konsilium.tables.table import Table

VOTE_HEADERS = ["a", "b", "same"]
_VOTE_COLUMN = re.compile(r"same([\W_\d].*)?")

PairKey = tuple[str, str]


class Votes(NamedTuple):
    same: int
    different: int


def pair_key(a: str, b: str) -> PairKey:
    a, b = fold(a), fold(b)
    return (a, b) if a <= b else (b, a)


def each_vote(tables: Iterable[Table]) -> Iterator[tuple[str, str, bool]]:
    """Each filled cell of `same`, `same_1`, `same_2`… is a vote, and a pair may stand on many rows."""
    for table in tables:
        columns = [name for name in table.columns if _VOTE_COLUMN.fullmatch(fold(name))] or [table.column("same")]
        first, second = table.text(table.column("a")), table.text(table.column("b"))
        for column in columns:
            for index, (a, b, vote) in enumerate(zip(first, second, table.booleans(column), strict=True)):
                if vote is None:
                    continue
                if a is None or b is None:
                    raise table.error(index, Phrase("A vote needs both a and b.", "Для голоса нужны и a, и b."))
                yield a, b, vote


def read_votes(tables: Iterable[Table]) -> dict[PairKey, Votes]:
    counts = Counter((pair_key(a, b), vote) for a, b, vote in each_vote(tables))
    return {key: Votes(counts[key, True], counts[key, False]) for key, _ in counts}
