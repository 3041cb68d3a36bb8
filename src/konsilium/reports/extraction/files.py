"""Writes extracted features as a wide table and as a page, in one pass over the notes."""

from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from konsilium.extraction.running import ExtractedNote
from konsilium.extraction.wide import wide_table
from konsilium.language import Language
from konsilium.reports.extraction.page import MOST_NOTES, features_page
from konsilium.tables.writer import check_table_path, write_table


def write_features(
    notes: Iterable[ExtractedNote],
    table: str | Path | None = None,
    html: str | Path | None = None,
    language: Language = "en",
) -> None:
    first: list[ExtractedNote] = []
    total = 0

    def counted() -> Iterator[ExtractedNote]:
        nonlocal total
        for note in notes:
            total += 1
            if html and total <= MOST_NOTES:
                first.append(note)
            yield note

    if table:
        check_table_path(table)
        write_table(wide_table(counted()), table)
    else:
        deque(counted(), maxlen=0)
    if html:
        Path(html).parent.mkdir(parents=True, exist_ok=True)
        Path(html).write_text(features_page(first, language, total), "utf-8", errors="replace")
