"""Which columns of a wide table hold a rater's answers, and which describe the case."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from functools import cache

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.matching.exact import fold
from konsilium.tables.header import fold_name
from konsilium.tables.ranked_lists import split_cell
from konsilium.tables.table import Table

_ABOUT_THE_CASE = re.compile(
    r"(?:(?:chief|main|patient|case|doctor'?s?) )?"
    r"(?:complaints?|comments?|remarks?|notes?|text|dialogue|history|vignette)"
    r"|(?:жалоб[аы]|комментари[йи]|примечани[ея]|замечани[ея]|анамнез|текст|диалог|описание)(?: \w+)?"
)
_SAMPLE_CELLS = 300
_SHARED_WORDING = 0.2
_MOSTLY_DIAGNOSES, _SELDOM_DIAGNOSES = 0.5, 0.25
_SILENT_RELEASE = Phrase(
    "{}: the column «{}» is empty, and could be a release that gave no answers. "
    "Delete it, or name the releases with --candidate.",
    "{}: столбец «{}» пуст, и это может быть выпуск, не давший ответов. "
    "Удалите его или назовите выпуски в --candidate.",
)


def rater_columns(table: Table, columns: Collection[str], named: Collection[str | None], gated: bool) -> set[str]:
    """Those of `columns` that are `named` as raters or look like answers.

    A broken model's replies are as unlike diagnoses as a subgroup's labels are, so a `gated` reading keeps both.
    """
    wordings = {name: _first_diagnoses(table, name) for name in columns}
    remarks = {name for name in columns if name not in named and _ABOUT_THE_CASE.fullmatch(fold_name(name))}
    answered = {text for name in columns if name not in remarks for text in wordings[name]}
    # «Текст GigaChat» may be a model after all.
    columns = [name for name in columns if name not in remarks or _is_shared(wordings[name], answered)]
    if gated:
        for name in columns:
            if name not in named and not table.text(name).str.contains(r"[\p{L}\p{N}]").any():
                raise InputError(_SILENT_RELEASE.format(table.name, name))
    worded = {name: wordings[name] for name in columns if wordings[name]}
    if not worded:
        return set(columns)
    unlike = set() if gated else _unlike_diagnoses(worded, named)
    # Beside diagnoses in words, a column without any is an age, a row number or empty.
    return {name for name in columns if name in named or (name in worded and name not in unlike)}


def _is_shared(texts: set[str], elsewhere: set[str]) -> bool:
    return bool(texts) and len(texts & elsewhere) >= _SHARED_WORDING * len(texts)


def _first_diagnoses(table: Table, column: str) -> set[str]:
    """Each wording once, so that a model's stock refusal counts for little."""
    cells = table.text(column)
    worded = cells.filter(cells.str.contains(r"\p{L}")).unique().sort()
    sample = worded.gather_every(1 + len(worded) // _SAMPLE_CELLS)
    return {fold(next(iter(split_cell(cell)), "")) for cell in sample}


def _unlike_diagnoses(wordings: Mapping[str, set[str]], named: Collection[str | None]) -> set[str]:
    """The columns that share few wordings with the others and seldom name a diagnosis, beside one that mostly does."""

    @cache
    def diagnosed(column: str) -> float:
        from konsilium.matching.senses import sense_of
        from konsilium.vocabulary.linker import load_linker

        linker = load_linker()
        mains = [sense_of(text, linker).main for text in wordings[column]]
        return sum(main is not None and not main.concept.finding for main in mains) / len(mains)

    holders = Counter(text for texts in wordings.values() for text in texts)
    shared = {text for text, count in holders.items() if count > 1}
    unlike = {
        name
        for name, texts in wordings.items()
        if name not in named and not _is_shared(texts, shared) and diagnosed(name) < _SELDOM_DIAGNOSES
    }
    return unlike if unlike and any(diagnosed(name) >= _MOSTLY_DIAGNOSES for name in wordings) else set()
