"""A report as a workbook: a sheet for each section, with numbers unrounded."""

import functools
import io
import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import xlsxwriter

from konsilium.language import Language, Phrase
from konsilium.reports.document import Block, Bullets, Cell, Fields, Figure, Grid, Marked, Paragraph, Report, Section
from konsilium.reports.plotting import render_figure
from konsilium.reports.shown import COLORS, all_sections, remark, show_number, show_text, unmarked
from konsilium.stats.estimate import Estimate

_ESTIMATE_PARTS = [Phrase("lower limit", "нижняя граница"), Phrase("upper limit", "верхняя граница")]
_ESTIMATE_PARTS += [Phrase("method", "метод")]
_ROWS_PER_INCH = 4.8


def render_xlsx(report: Report, language: Language) -> bytes:
    opening: list[Block] = [Paragraph(report.notice, "bad")] * bool(report.notice)
    if report.verdict:
        opening += [Paragraph(report.verdict.headline, report.verdict.tone), Bullets(report.verdict.details)]
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        style = functools.cache(lambda **properties: book.add_format(properties))
        for number, section in enumerate([Section(report.title, opening)] * bool(opening) + [*all_sections(report)], 1):
            name = re.sub(r"[\[\]:*?/\\']", " ", f"{number} {show_text(section.title, language)}")[:31]
            _Sheet(book.add_worksheet(name), style, language).write(section)
    return content.getvalue()


class _Sheet:
    def __init__(self, sheet: Any, style: Callable[..., Any], language: Language) -> None:
        self.sheet, self.style, self.language = sheet, style, language
        self.row = 0

    def write(self, section: Section) -> None:
        self.sheet.set_column(0, 0, 38)
        self.sheet.set_column(1, 200, 16)
        self._line([section.title], bold=True, font_size=13)
        for block in section.blocks:
            self.row += 1
            if isinstance(block, Paragraph):
                self._line([block.text], font_color="#" + COLORS[block.tone])
            elif isinstance(block, Bullets):
                for item in block.items:
                    self._line([item])
            elif isinstance(block, Figure):
                self._line([block.caption])
                image = io.BytesIO(render_figure(block, self.language, "png"))
                self.sheet.insert_image(self.row, 0, "figure.png", {"image_data": image})
                self.row += math.ceil(block.inches[1] * _ROWS_PER_INCH)
            else:
                self._grid(Grid((), block.pairs) if isinstance(block, Fields) else block)

    def _grid(self, grid: Grid) -> None:
        """A column of estimates becomes four: the value, its limits and the method or reason."""
        wide = {n for row in grid.rows for n, cell in enumerate(row) if isinstance(unmarked(cell).value, Estimate)}
        if grid.caption:
            self._line([grid.caption], bold=True)
        if grid.header:
            header = [part for n, name in enumerate(grid.header) for part in [name, *_ESTIMATE_PARTS * (n in wide)]]
            self._line(header, bold=True, bottom=1, text_wrap=True)
        for row in grid.rows:
            self._line([part for n, cell in enumerate(row) for part in (_parts(cell) if n in wide else [cell])])
        if grid.note:
            self._line([grid.note], italic=True)

    def _line(self, cells: Sequence[Cell], **look: object) -> None:
        for column, cell in enumerate(map(unmarked, cells)):
            value = cell.value
            own = look if cell.tone == "plain" else look | {"font_color": "#" + COLORS[cell.tone]}
            if isinstance(value, str):
                self.sheet.write_string(self.row, column, show_text(value, self.language), self.style(**own))
            elif isinstance(value, bool):
                self.sheet.write_boolean(self.row, column, value)
            elif isinstance(value, float) and not math.isfinite(value):
                self.sheet.write_string(self.row, column, show_number(value, self.language))
            elif value is not None:
                shape = "0.000" if isinstance(value, float) and abs(value) >= 0.0005 else "General"
                self.sheet.write_number(self.row, column, value, self.style(num_format=shape, **own))
        self.row += 1


def _parts(cell: Cell) -> list[Cell]:
    marked = unmarked(cell)
    if not isinstance(estimate := marked.value, Estimate):
        return [cell, None, None, None]
    return [Marked(estimate.value, marked.tone), estimate.low, estimate.high, remark(estimate)]
