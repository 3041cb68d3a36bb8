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
_LONGEST_WORD = 28
_GAP = 2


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
                for columns in _column_groups(grid, console.width):
                    console.print(_table(grid, columns, console.width))
                for note in grid.notes:
                    say(note, "dim")


def _least_width(grid: ShownGrid, column: int) -> int:
    """The room in which no word or number of the column is broken."""
    words = [*grid.header[column].split()] if grid.header else []
    words += [word for row in grid.rows for word in (*row[column].text.split(), row[column].interval)]
    return min(max(map(len, words), default=1), _LONGEST_WORD)


def _column_groups(grid: ShownGrid, width: int) -> list[list[int]]:
    """A table wider than the screen goes on below, each part beginning with the first column."""
    groups = [[0]]
    for column in range(1, len(grid.numeric)):
        if len(groups[-1]) > 1 and sum(_least_width(grid, shown) + _GAP for shown in [*groups[-1], column]) > width:
            groups.append([0])
        groups[-1].append(column)
    return groups


def _table(grid: ShownGrid, columns: list[int], width: int) -> Table:
    names = [grid.header[column] if grid.header else "" for column in columns]
    rows = [[row[column] for column in columns] for row in grid.rows]
    cells = [
        [Text.assemble((c.text, _STYLES[c.tone]), (f" {c.interval}".rstrip(), "dim")) for c in row] for row in rows
    ]
    widths = [max([len(name), *(len(row[place]) for row in cells)]) or 1 for place, name in enumerate(names)]
    least = [_least_width(grid, column) for column in columns]
    for _ in range(sum(widths) + _GAP * (len(columns) - 1) - width):
        slackest = max(range(len(columns)), key=lambda place: widths[place] - least[place])
        widths[slackest] = max(widths[slackest] - 1, least[slackest])
    table = Table(box=box.SIMPLE_HEAD, show_header=bool(grid.header), show_edge=False, padding=(0, 1, 0, 0))
    table.pad_edge = False
    for name, column, own_width in zip(names, columns, widths, strict=True):
        # Folding never hides a digit, as cutting would.
        table.add_column(
            Text(name), justify="right" if grid.numeric[column] else "left", overflow="fold", width=own_width
        )
    for row in cells:
        table.add_row(*row)
    return table
