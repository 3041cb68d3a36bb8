"""The description of a report. Any text in it may be a `Phrase`; a plain string is shown as it is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from konsilium.language import Language
from konsilium.provenance import Provenance
from konsilium.stats.estimate import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

Tone = Literal["plain", "good", "warning", "bad"]
Value: TypeAlias = str | int | float | Estimate | None


@dataclass(frozen=True)
class Marked:
    """A cell in colour, or with its own number of decimals."""

    value: Value
    tone: Tone = "plain"
    digits: int | None = None


Cell: TypeAlias = Value | Marked


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Fields:
    """Labels with their values."""

    pairs: Sequence[tuple[str, Cell]]


@dataclass(frozen=True)
class Grid:
    """A table. The method of each `Estimate`, and the reason for an undefined one, become notes under it."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    note: str = ""
    digits: int = 3


@dataclass(frozen=True)
class Figure:
    """A plot, drawn only when a file needs it. `draw` adds its own axes to an empty matplotlib figure."""

    caption: str
    draw: Callable[["Canvas", Language], None]
    inches: tuple[float, float] = (6.6, 3.6)


Block: TypeAlias = Paragraph | Bullets | Fields | Grid | Figure


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    in_terminal: bool = False
    keep_with_next: bool = False
    """Whether its end must share a page with the next section."""


@dataclass(frozen=True)
class Verdict:
    headline: str
    tone: Tone = "plain"
    details: Sequence[str] = ()


@dataclass(frozen=True)
class Report:
    title: str
    verdict: Verdict | None
    sections: Sequence[Section]
    provenance: Provenance | None = None
    """Shown as the last section."""
    for_signing: bool = False
    """Whether its DOCX is a protocol, with the parties, a conclusion and signature lines."""
    notice: str = ""
    """A line above everything else, such as the mark of a draft."""
