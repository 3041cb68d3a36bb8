"""The cases to ask about: only the columns that the user named."""

from collections.abc import Sequence
from dataclasses import dataclass

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.tables.table import Table
from konsilium.trials.asking.dialogues import cut_dialogue, dialogue_text

ID_NAMES = ("case", "id", "случай")
TEXT_NAMES = ("dialogue", "text", "диалог", "текст")
MAX_CASE_CHARACTERS = 1_000_000

_NO_COLUMN = Phrase(
    "{}: name each column to send with --column. Choose from: {}.",
    "{}: укажите каждый отправляемый столбец в --column. Выберите из: {}.",
)
_NO_CASES = Phrase("{}: no row has a case id.", "{}: ни в одной строке нет номера случая.")
_REPEATED = Phrase("case «{}» stands on two rows. Keep one", "случай «{}» встречается дважды. Оставьте одну строку")
_EMPTY = Phrase("there is no text to send", "нет текста для отправки")
_TOO_LONG = Phrase("the text is longer than a million characters", "текст длиннее миллиона знаков")
_NOT_A_DIALOGUE = Phrase(
    "--turns needs a dialogue, with lines that begin «Doctor:» and «Patient:»",
    "для --turns нужен диалог, строки которого начинаются с «Врач:» и «Пациент:»",
)


@dataclass(frozen=True)
class Cases:
    table: Table
    ids: list[str]
    columns: dict[str, list[str]]
    left_out: str | None
    """The rows that have no id, and so could not be joined with a panel's answers."""

    def texts(self, turns: int | None = None) -> list[str]:
        """Several columns are sent as `name: value` paragraphs."""
        texts = []
        for index, cells in enumerate(zip(*self.columns.values(), strict=True)):
            if turns is not None:
                cuts = [cut_dialogue(cell, turns) for cell in cells]
                if all(cut is None for cut in cuts):
                    raise self.table.error(index, _NOT_A_DIALOGUE)
                cells = tuple(cell if cut is None else cut for cell, cut in zip(cells, cuts, strict=True))
            named = (f"{name}: {cell}" for name, cell in zip(self.columns, cells, strict=True) if cell)
            text = "\n".join(named) if len(cells) > 1 else cells[0]
            if not 0 < len(text) <= MAX_CASE_CHARACTERS:
                raise self.table.error(index, _TOO_LONG if text else _EMPTY)
            texts.append(text)
        return texts


def text_columns(table: Table) -> list[str]:
    """The fullest of the columns named dialogue or text, if there is any: the other may only tell the kind of case."""
    named = filter(None, map(table.find, TEXT_NAMES))
    return sorted(named, key=lambda column: table.text(column).str.len_chars().sum() or 0)[-1:]


def read_cases(table: Table, columns: Sequence[str], id_column: str | None) -> Cases:
    names = [table.column(name) for name in columns] or text_columns(table)
    if not names:
        raise InputError(_NO_COLUMN.format(table.name, ", ".join(table.columns)))
    cells = table.text(table.column(id_column) if id_column else table.column(*ID_NAMES))
    left_out = table.name_rows(cells.is_null().arg_true()) if cells.has_nulls() else None
    table, ids = table.filter(cells.is_not_null()), cells.drop_nulls()
    if ids.is_empty():
        raise InputError(_NO_CASES.format(table.name))
    if len(repeated := (~ids.is_first_distinct()).arg_true()):
        raise table.error(repeated[0], _REPEATED.format(ids[repeated[0]]))
    texts = {name: [dialogue_text(cell or "") for cell in table.text(name)] for name in names}
    return Cases(table, ids.to_list(), texts, left_out)
