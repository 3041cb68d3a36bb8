"""A report in the terminal: the verdict and the main sections, without plots."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from konsilium.language import Language
from konsilium.reports.document import Bullets, Figure, Paragraph, Report, Tone
from konsilium.reports.shown import ShownGrid, show_grid, show_text

_STYLES: dict[Tone, str] = {"plain": "", "good": "green", "warning": "yellow", "bad": "red"}
_PIPE_WIDTH = 160


def print_report(report: Report, language: Language) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = max(console.width, _PIPE_WIDTH)

    def say(text: str, style: str = "", bullet: str = "") -> None:
        console.print(Text(bullet + show_text(text, language), style), soft_wrap=not console.is_terminal)

    if report.verdict:
        say(report.verdict.headline, f"bold {_STYLES[report.verdict.tone]}")
        for detail in report.verdict.details:
            say(detail, bullet="• ")
    for section in (section for section in report.sections if section.in_terminal):
        console.print()
        say(section.title, "bold underline")
        for block in section.blocks:
            if isinstance(block, Paragraph):
                say(block.text, _STYLES[block.tone])
            elif isinstance(block, Bullets):
                for item in block.items:
                    say(item, bullet="• ")
            elif not isinstance(block, Figure):
                grid = show_grid(block, language)
                if grid.caption:
                    say(grid.caption, "bold", "\n")
                console.print(_table(grid))
                for note in grid.notes:
                    say(note, "dim")


def _table(grid: ShownGrid) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD, show_header=bool(grid.header), show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)
    )
    for name, numeric in zip(grid.header or ["", ""], grid.numeric, strict=True):
        # Folding never hides a digit, as cutting would.
        table.add_column(Text(name), justify="right" if numeric else "left", overflow="fold")
    for row in grid.rows:
        cells = (Text.assemble((cell.text, _STYLES[cell.tone]), (f" {cell.interval}".rstrip(), "dim")) for cell in row)
        table.add_row(*cells)
    return table
