"""Finding the header among the first rows of a sheet."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from konsilium.errors import InputError
from konsilium.language import Phrase

SAMPLE_ROWS = 200
MAX_COLUMNS = 16_384
TOO_WIDE = Phrase("more than 16,384 columns", "столбцов больше 16 384")
UNNAMED = "(column {})"
FORMULA_START = r"[=+\-@\t\r]"
ESCAPED_FORMULA = f"^'({FORMULA_START})"
"""Spreadsheets, and our own writer, put an apostrophe before text that looks like a formula."""
_NUMBER_OR_LABEL = re.compile(r"[-+\d\s.,:/]+|.*:", re.DOTALL)

Row = Sequence[str | None]


def fold_name(name: str) -> str:
    """A column's name without the differences that people do not mean."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("ё", "е").replace("_", " ").split())


@dataclass(frozen=True)
class Header:
    index: int
    cells: Row
    expected_found: int

    def names(self, source: str) -> list[str]:
        cells = (re.sub(ESCAPED_FORMULA, r"\1", cell or "") for cell in self.cells)
        names = [" ".join(cell.split()) or UNNAMED.format(number) for number, cell in enumerate(cells, 1)]
        if len(names) > MAX_COLUMNS:
            raise InputError(Phrase("{}: {}.", "{}: {}.").format(source, TOO_WIDE))
        name, count = Counter(names).most_common(1)[0]
        if count > 1:
            raise InputError(
                Phrase(
                    "{}, row {}: several columns are named «{}». Give each its own name.",
                    "{}, строка {}: несколько столбцов называются «{}». Дайте каждому своё название.",
                ).format(source, self.index + 1, name)
            )
        return names


def find_header(rows: Sequence[Row], expected: Sequence[str]) -> Header | None:
    """The row that names most of the expected columns, or else the first that is too wide to be a title."""
    filled = [[cell.strip() for cell in row if cell and cell.strip()] for row in rows]
    widths = [len(cells) for cells in filled]
    if not any(widths):
        return None
    widest = max(widths)
    first_full = widths.index(widest)
    wanted = {fold_name(name) for name in expected}
    found = [len(wanted.intersection(fold_name(cell) for cell in cells if len(cell) < 500)) for cells in filled]
    best = found.index(max(found))
    # One familiar word below a full row is a value, not a header.
    if found[best] > (best > first_full):
        return Header(best, rows[best], found[best])
    for index, cells in enumerate(filled[: first_full + 1]):
        words = sum(not _NUMBER_OR_LABEL.fullmatch(cell) for cell in cells)
        if words and (2 * words > widest or index == first_full):
            return Header(index, rows[index], 0)
    return None


def no_header(source: str) -> InputError:
    return InputError(
        Phrase(
            "{}: no header found. The table needs a row of column names above its data.",
            "{}: не найден заголовок. Над данными должна быть строка с названиями столбцов.",
        ).format(source)
    )
