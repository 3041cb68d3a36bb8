"""Past runs side by side."""

import hashlib
from collections.abc import Sequence

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.reports.document import Block, Cell, Grid, Marked, Report, Section, Verdict
from konsilium.storage.database import Database
from konsilium.workflows.runs.freezing import thaw
from konsilium.workflows.runs.store import Run, read_files

MOST_COMPARED = 20
_RUN = Phrase("Run", "Расчёт")
_SAME = Phrase("These runs were made from the same files", "Эти расчёты сделаны по одним и тем же файлам")
_OTHER = Phrase(
    "These runs were made from different files, so a difference may come from the cases",
    "Эти расчёты сделаны по разным файлам, поэтому различия могут объясняться самими случаями",
)
_NO_TEST = Phrase(
    "This is no test of a difference. For one, put the answers to the same cases in one table.",
    "Это не проверка значимости различий. Для неё поместите ответы на одни и те же случаи в одну таблицу.",
)


def compare_runs(database: Database, runs: Sequence[Run]) -> Report:
    if not 2 <= len(runs) <= MOST_COMPARED or any(run.state != "done" for run in runs):
        message = Phrase("Tick from 2 to {} finished runs.", "Отметьте от 2 до {} завершённых расчётов.")
        raise InputError(message.format(MOST_COMPARED))
    by_header: dict[tuple[str, ...], list[list[Cell]]] = {}
    verdicts: list[list[Cell]] = []
    data = set()
    for number, run in enumerate(sorted(runs, key=lambda run: run.created), 1):
        name = f"{number}.\u00a0{run.title}"
        for content in read_files(database, run.id, "result", ["headline.json"]).values():
            grid: Grid = thaw(content)
            by_header.setdefault(tuple(grid.header), []).extend([name, *row] for row in grid.rows)
        inputs = read_files(database, run.id, "input")
        data.add(frozenset(hashlib.sha256(content).digest() for content in inputs.values()))
        verdict = Marked(run.summary.headline, run.summary.tone) if run.summary else None
        verdicts.append([name, f"{run.created.astimezone():%d.%m.%Y %H:%M}", ", ".join(inputs), verdict])
    figures: list[Block] = [Grid([_RUN, *header], rows) for header, rows in by_header.items()]
    about = [_RUN, Phrase("Date", "Дата"), Phrase("Files", "Файлы"), Phrase("Verdict", "Заключение")]
    sections = [Section(Phrase("Figures", "Показатели"), figures)] * bool(figures)
    sections.append(Section(Phrase("Verdicts", "Заключения"), [Grid(about, verdicts)]))
    same = Verdict(_SAME, "plain", [_NO_TEST]) if len(data) == 1 else Verdict(_OTHER, "warning", [_NO_TEST])
    return Report(Phrase("Runs compared", "Сравнение расчётов"), same, sections)
