"""A vendor with no API: a file of shuffled cases goes out, and the answers come back under the same ids."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import polars as pl

from konsilium.accuracy.columns import read_ranked
from konsilium.language import Phrase
from konsilium.tables.native import column_of
from konsilium.tables.reader import read_table
from konsilium.tables.spellings import BLANK_WORDS, FALSE_WORDS
from konsilium.tables.table import Table
from konsilium.tables.writer import write_table
from konsilium.trials.cases import Reference, Task, read_ids
from konsilium.trials.outcomes import Outcome, ReplyReader

SCORE_NAMES = ("score", "reply_score", "оценка")
ANSWER_NAMES = ("answer", "reply_answer", "ответ")
DIAGNOSES_NAMES = ("diagnoses", "reply_diagnoses", "диагнозы")
ERROR_NAMES = ("error", "reply_error", "ошибка", "отказ")


def export_cases(task: Task, aliases: Mapping[str, int], path: Path) -> None:
    """`aliases` gives the index of each case, in the shuffled order. Empty columns stand ready for the answers."""
    columns = [pl.Series("id", list(aliases))]
    columns += [column_of(name, [cells[at] for at in aliases.values()]) for name, cells in task.inputs.items()]
    blanks = ("score", "answer", "error") if task.reference.labels else ("diagnoses", "error")
    write_table(pl.DataFrame(columns).with_columns(pl.lit(None, pl.String).alias(name) for name in blanks), path)


def read_answers(
    path: Path, reference: Reference, cases: Mapping[str, str], recorded: Mapping[str, Outcome]
) -> list[tuple[str, Outcome, object]]:
    """The new outcomes, by the cases' own ids. One bad row stops it all, so that the file can be corrected."""
    table, reader = read_table(path, ["id"]), ReplyReader({}, reference.labels)
    new: list[tuple[str, Outcome, object]] = []
    for index, (key, reply) in enumerate(zip(read_ids(table, "id"), _replies(table, reference), strict=True)):
        if (case := cases.get(key)) is None:
            unknown = Phrase(
                "«{}» is not an id from the file exported for this algorithm in this trial",
                "идентификатора «{}» нет в файле, выгруженном для этого алгоритма в этом испытании",
            )
            raise table.error(index, unknown.format(key[:40]), "id")
        if not reply:
            continue
        outcome = reader.read(reply)
        if outcome.fault:
            unread = Phrase(
                "the answer is neither yes, no nor a label of the reference. A refusal goes in the column «error»",
                "ответ — ни «да», ни «нет», ни метка эталона. Отказ записывается в столбец «error»",
            )
            raise table.error(index, unread)
        if case not in recorded:
            new.append((case, outcome, reply))
        elif recorded[case]._replace(time=None) != outcome:
            changed = Phrase(
                "this case has another answer on record, and an answer cannot be changed. Restore it",
                "для этого случая уже записан другой ответ, изменить его нельзя. Верните прежний",
            )
            raise table.error(index, changed)
    return new


def _replies(table: Table, reference: Reference) -> Iterator[dict[str, object]]:
    cells: dict[str, list[object]] = {}
    if isinstance(main := reference.values, list):
        cells["diagnoses"] = [*read_ranked(table, table.column(*DIAGNOSES_NAMES, *ANSWER_NAMES), main)]
    else:
        table.column(*SCORE_NAMES, *ANSWER_NAMES)
        if score := table.find(*SCORE_NAMES):
            cells["score"] = table.numbers(score).to_list()
        if answer := table.find(*ANSWER_NAMES):
            cells["answer"] = table.text(answer).to_list()
    if error := table.find(*ERROR_NAMES):
        cells["error"] = error_texts(table, error).to_list()
    for row in zip(*cells.values(), strict=True):
        yield {name: cell for name, cell in zip(cells, row, strict=True) if cell is not None}


def error_texts(table: Table, column: str) -> pl.Series:
    """A dash, NA, 0 or no in this column says that there was no error."""
    text = table.text(column)
    return text.set(text.str.to_lowercase().is_in([*BLANK_WORDS, *FALSE_WORDS]).fill_null(False), None)
