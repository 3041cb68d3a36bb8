"""Measures the extractor on a user's own labels."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from konsilium.extraction.extractor import Extractor
from konsilium.extraction.feature import Feature
from konsilium.extraction.labels import Label, label_of, read_labels
from konsilium.extraction.running import extract_notes
from konsilium.extraction.sources import read_notes
from konsilium.language import Phrase
from konsilium.progress import Progress, no_progress
from konsilium.provenance import Provenance
from konsilium.stats.confidence import check_confidence
from konsilium.stats.estimate import Estimate
from konsilium.stats.means import bounded_mean
from konsilium.tables.reader import TableSource, read_table

_NONE_FOUND = Phrase("nothing was found", "ничего не найдено")
_NONE_LABELLED = Phrase("nothing is labelled", "ничего не размечено")


@dataclass(frozen=True)
class FeatureScore:
    feature: str
    right: int
    extra: int
    missed: int
    precision: Estimate
    recall: Estimate
    f1: Estimate

    def to_json(self) -> dict[str, object]:
        return {name: value.to_json() if isinstance(value, Estimate) else value for name, value in vars(self).items()}


class Mistake(NamedTuple):
    id: str
    feature: str
    extra: list[float | str]
    missed: list[float | str]


@dataclass(frozen=True)
class ExtractionScore:
    notes: int
    overall: FeatureScore
    features: Sequence[FeatureScore]
    mistakes: Sequence[Mistake]
    errors: Sequence[str]
    """Why records could not be read. Their labels count as missed."""
    unlabelled: Sequence[str]
    """Features that were found but are not scored, since the labels never name them."""
    provenance: Provenance

    def __getitem__(self, feature: str) -> FeatureScore:
        return {score.feature: score for score in self.features}[feature]

    def to_json(self) -> dict[str, object]:
        return {
            "notes": self.notes,
            "overall": self.overall.to_json(),
            "features": [score.to_json() for score in self.features],
            "mistakes": [mistake._asdict() for mistake in self.mistakes],
            "errors": [str(error) for error in self.errors],
            "unlabelled": list(self.unlabelled),
        }


def score_extraction(
    labels: TableSource,
    extractor: Extractor | None = None,
    *,
    id_column: str | None = None,
    text_column: str | None = None,
    confidence: float = 0.95,
    progress: Progress = no_progress,
) -> ExtractionScore:
    """Compares each note's distinct values of a feature with its labels. Intervals take notes as the units."""
    check_confidence(confidence)
    table = read_table(labels, columns=[text_column or "text"])
    extractor = extractor or Extractor()
    scored, truth = read_labels(table, extractor)
    # The other columns hold the answers, which code mapping would read.
    notes = (
        note._replace(context=note.context and replace(note.context, fields={}))
        for note in read_notes(table, id_column, text_column)
    )
    counts: dict[str, list[tuple[int, ...]]] = defaultdict(list)
    totals, mistakes, errors, seen = [], [], [], set()
    for note, expected in zip(extract_notes(notes, extractor, progress), truth, strict=True):
        errors += [note.error] if note.error else []
        found = {label_of(feature) for feature in note.features if _is_scored(feature)}
        seen |= {name for name, _ in found}
        found = {label for label in found if label[0] in scored}
        totals.append(_tally(found, expected))
        for name in sorted({name for name, _ in found | expected}):
            own_found, own_expected = ({label for label in side if label[0] == name} for side in (found, expected))
            counts[name].append(_tally(own_found, own_expected))
            if own_found != own_expected:
                mistakes.append(Mistake(note.id, name, _values(own_found - expected), _values(own_expected - found)))
    return ExtractionScore(
        len(table),
        _score("all", totals, confidence),
        [_score(name, counts[name], confidence) for name in sorted(scored)],
        mistakes,
        errors,
        sorted(seen - scored),
        Provenance({table.name: table.sha256}, {"extractor": extractor.version, "confidence": confidence}),
    )


def _is_scored(feature: Feature) -> bool:
    """What the text says of the patient. A denied diagnosis or drug has no label."""
    is_denied = feature.type != "binary" and feature.assertion == "absent"
    return feature.start is not None and feature.subject == "patient" and not (feature.flag or is_denied)


def _tally(found: set[Label], expected: set[Label]) -> tuple[int, ...]:
    return len(found & expected), len(found - expected), len(expected - found)


def _values(labels: set[Label]) -> list[float | str]:
    return sorted((value for _, value in labels), key=str)


def _score(name: str, counts: list[tuple[int, ...]], confidence: float) -> FeatureScore:
    right, extra, missed = np.array(counts, dtype=np.float64).reshape(-1, 3).T

    def share(hits: np.ndarray, of: np.ndarray, reason: Phrase) -> Estimate:
        if not (counted := of > 0).any():
            return Estimate.undefined(reason)
        return bounded_mean(hits[counted] / of[counted], confidence, weights=of[counted])

    return FeatureScore(
        name,
        int(right.sum()),
        int(extra.sum()),
        int(missed.sum()),
        share(right, right + extra, _NONE_FOUND),
        share(right, right + missed, _NONE_LABELLED),
        share(2 * right, 2 * right + extra + missed, _NONE_LABELLED),
    )
