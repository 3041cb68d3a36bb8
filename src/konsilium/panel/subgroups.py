"""Groups of cases by the value of a column."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.matching.exact import fold
from konsilium.panel.answers import natural_order
from konsilium.panel.layouts import case_ids
from konsilium.tables.table import Table

MAX_GROUPS = 50


def group_cases(tables: Sequence[Table], column: str, cases: Sequence[str]) -> dict[str | None, NDArray[np.bool_]]:
    """Which cases have each value. One filled row is enough for a case; those with none go under None."""
    values: dict[str, str] = {}
    for table in [table for table in tables if table.find(column)] or tables[-1:]:
        for index, (case, value) in enumerate(zip(case_ids(table), table.text(column), strict=True)):
            if value is not None and fold(values.setdefault(case, value)) != fold(value):
                problem = Phrase(
                    "Case «{}» is both «{}» and «{}». A subgroup's column must describe the case, not the answer.",
                    "У случая «{}» два значения: «{}» и «{}». Столбец подгруппы должен описывать случай, а не ответ.",
                )
                raise table.error(index, problem.format(case, values[case], value), column)
    spelling: dict[str, str] = {}
    labels = np.array(
        [spelling.setdefault(fold(values[case]), values[case]) if case in values else "" for case in cases]
    )
    if len(spelling) > MAX_GROUPS:
        problem = Phrase(
            "Column «{}» has {:,} values; the limit is {}. Join them into broader groups.",
            "В столбце «{}» значений: {:,}, а предел — {}. Объедините их в более крупные группы.",
        )
        raise InputError(problem.format(column, len(spelling), MAX_GROUPS))
    return {label or None: labels == label for label in sorted(set(labels.tolist()), key=natural_order)}
