"""What a job is given, and what it gives back."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from konsilium.accuracy.evaluation import Evaluation
from konsilium.accuracy.names import SHORT_NAMES
from konsilium.extraction.extractor import Extractor
from konsilium.language import Phrase
from konsilium.progress import Progress
from konsilium.reports.document import Cell, Grid, Report, Verdict
from konsilium.storage.database import Database

_COMPARED = ("auc", "sensitivity", "specificity", "ppv", "npv", "agreement")


@dataclass(frozen=True)
class Work:
    settings: Mapping[str, Any]
    folder: Path
    """Holds the inputs, and lasts until the run is over."""
    database: Database
    extractor: Callable[[], Extractor]
    progress: Progress
    stop: threading.Event

    def paths(self, setting: str) -> list[Path]:
        """The inputs that a setting names."""
        names: str | Sequence[str] = self.settings.get(setting) or ()
        return [self.folder / name for name in ([names] if isinstance(names, str) else names)]

    def path(self, setting: str) -> Path | None:
        return next(iter(self.paths(setting)), None)


@dataclass(frozen=True)
class Outcome:
    report: Report
    result: object
    """As the command prints it under `--json`."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    headline: Grid | None = None
    """The figures by which runs are compared."""


@dataclass(frozen=True)
class Pause:
    """The job stopped short, and can go on."""

    reason: Verdict
    files: Mapping[str, bytes] = field(default_factory=dict)


def accuracy_headline(evaluation: Evaluation) -> Grid:
    algorithms = evaluation.algorithms
    metrics = [metric for metric in _COMPARED if all(metric in each.metrics for each in algorithms)]
    header = [Phrase("Algorithm", "Алгоритм"), Phrase("Cases", "Случаев"), Phrase("Threshold", "Порог")]
    rows: list[list[Cell]] = [
        [each.name, each.cases, each.threshold, *(each.metrics[name] for name in metrics)] for each in algorithms
    ]
    return Grid([*header, *(SHORT_NAMES[name] for name in metrics)], rows)
