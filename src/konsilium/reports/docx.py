"""A report as a Word document."""

import io
from typing import Any

from docx import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from konsilium.language import Language
from konsilium.reports.document import Block, Bullets, Figure, Paragraph, Report, Tone
from konsilium.reports.plotting import render_figure
from konsilium.reports.shown import COLORS, ShownCell, ShownGrid, all_sections, show_grid, show_text

_TEXT_WIDTH_MM = 175
_NOTE_POINTS = 9
_KEPT_PARAGRAPHS = 12
_CELL_MARGINS_MM = 4
_LETTER_MM_PER_POINT = 0.19
_BOLD_WIDTH = 1.3


def render_docx(report: Report, language: Language) -> bytes:
    document = _blank_document(language)
    title = document.core_properties.title = show_text(report.title, language)[:255]
    if report.notice:
        _write(document.sections[0].header.paragraphs[0], show_text(report.notice, language), "bad", _NOTE_POINTS, True)
    document.add_heading(title, 0)
    if verdict := report.verdict:
        _write(document.add_paragraph(), show_text(verdict.headline, language), verdict.tone, 13, bold=True)
        _add_block(document, Bullets(verdict.details), language)
    for number, section in enumerate(all_sections(report), 1):
        start = len(document.paragraphs) if section.keep_with_next else None
        document.add_heading(f"{number}. {show_text(section.title, language)}", 1)
        for block in section.blocks:
            _add_block(document, block, language)
        for paragraph in document.paragraphs[start:][-_KEPT_PARAGRAPHS:] if section.keep_with_next else ():
            paragraph.paragraph_format.keep_with_next = True
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def _blank_document(language: Language) -> Any:
    """A4, with the margins and type of Russian office papers, and page numbers."""
    document: Any = Document()
    document.core_properties.author = document.core_properties.comments = ""
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin, page.right_margin, page.top_margin, page.bottom_margin = Mm(22), Mm(13), Mm(22), Mm(20)
    for name, points in [("Normal", 11), ("Title", 17), ("Heading 1", 13)]:
        style = document.styles[name]
        style.element.get_or_add_rPr().clear()
        style.font.name, style.font.size, style.font.bold = "Times New Roman", Pt(points), name != "Normal"
        style.element.rPr.append(OxmlElement("w:lang", {qn("w:val"): "ru-RU" if language == "ru" else "en-GB"}))
        style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(6), 1
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    return document


def _write(
    paragraph: WordParagraph, text: str, tone: Tone = "plain", points: float | None = None, bold: bool = False
) -> WordParagraph:
    font = paragraph.add_run(text).font
    if bold:
        font.bold = True
    if points:
        font.size = Pt(points)
    if tone != "plain":
        font.color.rgb = RGBColor.from_string(COLORS[tone])
    return paragraph


def _add_block(document: Any, block: Block, language: Language) -> None:
    if isinstance(block, Paragraph):
        _write(document.add_paragraph(), show_text(block.text, language), block.tone)
    elif isinstance(block, Bullets):
        for item in block.items:
            document.add_paragraph(show_text(item, language), "List Bullet")
    elif isinstance(block, Figure):
        image = io.BytesIO(render_figure(block, language, "png"))
        document.add_picture(image, width=min(Inches(block.inches[0]), Mm(_TEXT_WIDTH_MM)))
        document.paragraphs[-1].paragraph_format.keep_with_next = True
        _write(document.add_paragraph(), show_text(block.caption, language), points=_NOTE_POINTS)
    else:
        _add_grid(document, show_grid(block, language))


def _add_grid(document: Any, grid: ShownGrid) -> None:
    if grid.caption:
        _write(document.add_paragraph(), grid.caption, points=10, bold=True).paragraph_format.keep_with_next = True
    points = 10 if len(grid.numeric) <= 5 else 8.5 if len(grid.numeric) <= 8 else 7
    table = document.add_table(0, len(grid.numeric), "Table Grid")
    table.autofit = False
    for column, share in zip(table.columns, _width_shares(grid, points), strict=True):
        column.width = Mm(_TEXT_WIDTH_MM * share)
    rows = [[ShownCell(name) for name in grid.header]] * bool(grid.header) + grid.rows
    for number, cells in enumerate(rows):
        is_header = bool(grid.header) and number == 0
        row = table.add_row()
        row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
        if is_header:
            row._tr.trPr.append(OxmlElement("w:tblHeader"))
        for target, cell, numeric in zip(row.cells, cells, grid.numeric, strict=True):
            paragraph = _write(target.paragraphs[0], cell.text, cell.tone, points, is_header)
            if cell.interval:
                # The word joiner keeps an interval on one line.
                _write(paragraph, " " + cell.interval.replace("–", "\u2060–\u2060"), points=points - 1)
            layout = paragraph.paragraph_format
            layout.space_before = layout.space_after = Pt(1)
            is_last = number == len(rows) - 1
            layout.keep_with_next = bool(grid.notes) if is_last else number < 3 or len(rows) < 20
            layout.alignment = WD_ALIGN_PARAGRAPH.RIGHT if numeric else None
    _write(document.add_paragraph(), "\n".join(grid.notes), points=_NOTE_POINTS)


def _width_shares(grid: ShownGrid, points: float) -> list[float]:
    """Each column gets room for its longest word; what is left goes to the columns of long text."""
    if not grid.header:
        return [0.32, 0.68]
    floors, wishes = [], []
    for column, name in enumerate(grid.header):
        cells = [row[column] for row in grid.rows]
        lengths = [len(word) for cell in cells for word in (*cell.text.split(), cell.interval)]
        longest_word = min(max([*lengths, *(len(word) * _BOLD_WIDTH for word in name.split())], default=1), 20)
        floors.append(_CELL_MARGINS_MM + longest_word * points * _LETTER_MM_PER_POINT)
        longest_text = max((len(cell.text + cell.interval) for cell in cells), default=0)
        wishes.append(3 + min(max(longest_text - longest_word, 0), 60))
    spare = max(_TEXT_WIDTH_MM - sum(floors), 0)
    widths = [floor + spare * wish / sum(wishes) for floor, wish in zip(floors, wishes, strict=True)]
    return [width / sum(widths) for width in widths]
