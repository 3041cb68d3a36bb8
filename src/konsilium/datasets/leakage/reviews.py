"""A person's finding that a flagged leak is none. It is stated wherever the check's result is."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from pydantic import ConfigDict, Field, model_validator

from konsilium.datasets.leakage.results import Leakage
from konsilium.descriptions import Description
from konsilium.language import Phrase

_CASES = Phrase(
    "Flagged as leaks, and cleared by {}: cases {}. Reason: {}",
    "Подозрение на утечку снял(а) {}: случаи {}. Причина: {}",
)
_COLUMNS = Phrase(
    "Left out of the leakage check by {}: columns {}. Reason: {}",
    "Из проверки на утечку исключил(а) {}: столбцы {}. Причина: {}",
)


class Review(Description):
    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)

    cases: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    """Those that mean different things in the two sets, such as each one's own numbering of patients."""
    by: str = Field(min_length=1)
    reason: str = Field(min_length=1)

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not (self.cases or self.columns):
            raise ValueError("name the cases or the columns that were reviewed")
        return self


def after_reviews(leakage: Leakage, reviews: Sequence[Review]) -> Leakage:
    """`leakage` was checked without the reviews' columns."""
    flagged, statements = {leak.id for leak in leakage.leaks}, []
    for review in reviews:
        cases = [case for case in review.cases if case in flagged]
        for statement, names in ((_CASES, cases), (_COLUMNS, review.columns)):
            statements += [statement.format(review.by, ", ".join(names), review.reason)] if names else []
    cleared = flagged & {case for review in reviews for case in review.cases}
    return replace(
        leakage,
        leaks=tuple(leak for leak in leakage.leaks if leak.id not in cleared),
        leaked=leakage.leaked - len(cleared),
        cleared=tuple(leak for leak in leakage.leaks if leak.id in cleared),
        reviews=tuple(statements),
    )
