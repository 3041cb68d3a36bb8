"""De-identifying a table."""

import polars as pl

from konsilium.records.formats.table import find_columns, ids_in
from konsilium.records.identifiers.fields import is_for_staff, kind_in, kind_in_id, kind_of_heading, names_a_person
from konsilium.records.masking import Masker
from konsilium.tables.table import Table


def mask_table(table: Table, masker: Masker) -> pl.DataFrame:
    """Ids become pseudonyms, columns of identifiers are emptied, and every other cell is masked."""
    roles = find_columns(table)
    ids = [str(roles["id"]), str(roles["patient"])]
    cells = {
        column: ids_in(table, column) if column in ids else table.raw_text(column).to_list() for column in table.columns
    }
    personal = {column: kind for column in table.columns if column not in ids and (kind := kind_of_heading(column))}
    named = [column for column, kind in personal.items() if kind == "name"]
    changed = {*ids}
    for row in range(len(table)):
        patient = cells[ids[1]][row] or ""
        names = [cells[column][row] or "" for column in named]
        masker.expect_names([*names, patient] if kind_in_id(patient, of_person=True) == "name" else names)
        for column, values in cells.items():
            if (cell := values[row]) is None:
                continue
            if column in ids:
                values[row] = masker.pseudonym(cell) if cell else None
            elif column in personal and _is_personal(cell, column):
                masker.counts[personal[column]] += 1
                values[row] = None
            else:
                values[row] = masked = masker.mask(cell)
                if is_for_staff(column) and names_a_person(masked):
                    masker.counts["name"] += 1
                    values[row] = None
            if values[row] != cell:
                changed.add(column)
    return table.frame.with_columns(pl.Series(column, cells[column], pl.String) for column in changed)


def _is_personal(cell: str, column: str) -> bool:
    """A column of policies may hold only «ОМС» or «нет», which are worth keeping."""
    kind = kind_of_heading(column)
    return kind in ("name", "address", "email") or any(map(str.isdigit, cell)) or kind_in(cell, kind) is not None
