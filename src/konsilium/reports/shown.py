"""A report's content as text in one language, the same for every format."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from konsilium.language import Language, Phrase, join_phrases, translate
from konsilium.reports.document import Cell, Fields, Grid, Marked, Report, Section, Tone
from konsilium.stats.estimate import Estimate

COLORS: dict[Tone, str] = {"plain": "1C2430", "good": "17663A", "warning": "8A5300", "bad": "B3261E"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class ShownCell:
    text: str
    interval: str = ""
    """With the mark of its note, where it has one."""
    tone: Tone = "plain"
    numeric: bool = False


@dataclass(frozen=True)
class ShownGrid:
    header: list[str]
    """Empty for a list of fields."""
    rows: list[list[ShownCell]]
    numeric: list[bool]
    caption: str
    notes: list[str]


def show_text(text: str, language: Language) -> str:
    """Without the control characters that a terminal would obey and a document cannot hold."""
    return _NOT_XML.sub(" ", translate(text, language))


def show_number(number: float, language: Language, digits: int = 3) -> str:
    if not math.isfinite(number):
        return "—" if math.isnan(number) else "∞" if number > 0 else "−∞"
    if isinstance(number, int):
        pattern = "{:,}" if abs(number) > 9999 else "{}"
    elif number and round(number, digits) == 0:
        pattern = "{:.1g}"  # a small number must not look like an exact zero
    else:
        pattern = f"{{:.{digits}f}}"
    return translate(Phrase(pattern, pattern).format(number), language).replace("-", "−")


def unmarked(cell: Cell) -> Marked:
    return cell if isinstance(cell, Marked) else Marked(cell)


def show_grid(block: Grid | Fields, language: Language) -> ShownGrid:
    grid = Grid((), block.pairs) if isinstance(block, Fields) else block
    cells = [[unmarked(cell) for cell in row] for row in grid.rows]
    estimates = [cell.value for row in cells for cell in row if isinstance(cell.value, Estimate)]
    remarks = list(dict.fromkeys(filter(None, (show_text(remark(estimate), language) for estimate in estimates))))
    marks = {text: str(number).translate(_RAISED) for number, text in enumerate(remarks, 1)}
    notes = [f"{mark} {text}" for text, mark in marks.items()]
    if len(remarks) == 1 and all(estimate.low is not None and not estimate.reason for estimate in estimates):
        marks, notes = {}, [translate(Phrase("Intervals: ", "Интервалы: "), language) + remarks[0]]
    rows = [[_show_cell(cell, language, grid.digits, marks) for cell in row] for row in cells]
    numeric = [
        bool(grid.header) and 2 * sum(row[column].numeric for row in rows) > sum(bool(row[column].text) for row in rows)
        for column in range(len(grid.header) or 2)
    ]
    header = [show_text(name, language) for name in grid.header]
    notes = [show_text(grid.note, language)] * bool(grid.note) + notes
    return ShownGrid(header, rows, numeric, show_text(grid.caption, language), notes)


def remark(estimate: Estimate) -> Phrase:
    """The method of the interval, and the reason for whatever is undefined."""
    parts = [estimate.method] * (estimate.low is not None or estimate.high is not None) + [estimate.reason or ""]
    return join_phrases("; ", [part for part in parts if part])


def _show_cell(cell: Marked, language: Language, grid_digits: int, marks: dict[str, str]) -> ShownCell:
    value, digits = cell.value, grid_digits if cell.digits is None else cell.digits
    if value is None or isinstance(value, str):
        return ShownCell(show_text(value or "", language), tone=cell.tone)
    if isinstance(value, bool):
        return ShownCell(translate(Phrase("yes", "да") if value else Phrase("no", "нет"), language), tone=cell.tone)
    if not isinstance(value, Estimate):
        return ShownCell(show_number(value, language, digits), tone=cell.tone, numeric=True)
    mark = marks.get(show_text(remark(value), language), "")
    text = "—" if value.value is None else show_number(float(value.value), language, digits)
    if value.low is None and value.high is None:
        return ShownCell(f"{text} {mark}".strip(), tone=cell.tone, numeric=True)
    low, high = -math.inf if value.low is None else value.low, math.inf if value.high is None else value.high
    limits = [show_number(float(limit), language, digits) for limit in (low, high)]
    return ShownCell(text, "(" + ("; " if low < 0 else "–").join(limits) + ")" + mark, cell.tone, numeric=True)


def all_sections(report: Report) -> Sequence[Section]:
    """The report's own sections, then what it was made from."""
    if (made := report.provenance) is None:
        return report.sections
    pairs: list[tuple[str, Cell]] = [(Phrase("Konsilium version", "Версия Konsilium"), made.version)]
    pairs += [(Phrase("SHA-256 of {}", "SHA-256: {}").format(name), digest) for name, digest in made.inputs.items()]
    if made.seed is not None:
        pairs.append((Phrase("Seed", "Начальное значение генератора"), str(made.seed)))
    if settings := list(_settings(made.settings)):
        pairs.append((Phrase("Settings", "Настройки"), "; ".join(settings)))
    return [*report.sections, Section(Phrase("Reproducibility", "Воспроизводимость"), [Fields(pairs)])]


def _settings(settings: Mapping[str, object], prefix: str = "") -> Iterator[str]:
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from _settings(value, f"{prefix}{name}.")
        elif isinstance(value, list | tuple):
            yield from [f"{prefix}{name} = {', '.join(map(str, value))}"] * bool(value)
        elif value is not None:
            yield f"{prefix}{name} = {value}"
