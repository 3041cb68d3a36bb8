"""Extraction over a table or a file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from konsilium.errors import InputError
from konsilium.extraction.extractor import Extractor
from konsilium.extraction.feature import Feature
from konsilium.extraction.sources import SourceNote, read_notes
from konsilium.progress import Progress, no_progress
from konsilium.text.collector import collector_spared

if TYPE_CHECKING:
    import polars as pl

    from konsilium.extraction.described.asking import DescribedFeatures
    from konsilium.tables.reader import TableSource

_BATCH_NOTES, _BATCH_CHARACTERS = 500, 100_000


class ExtractedNote(NamedTuple):
    id: str
    text: str
    features: list[Feature]
    error: str | None = None
    """Why the record could not be read."""

    def to_json(self) -> dict[str, object]:
        line: dict[str, object] = {"id": self.id, "features": [feature.to_json() for feature in self.features]}
        return line | {"error": str(self.error)} if self.error else line


@dataclass(frozen=True)
class Extraction:
    notes: Sequence[ExtractedNote]
    version: str

    def to_json(self) -> list[dict[str, object]]:
        return [note.to_json() for note in self.notes]

    def to_frame(self) -> "pl.DataFrame":
        """A row for each feature. A number stands in `number`, and any other value in `value`."""
        import polars as pl

        shared = [name for name in Feature._fields if name not in ("value", "details")]
        types = {"number": pl.Float64, "start": pl.Int64, "end": pl.Int64, "past": pl.Boolean}
        rows = [
            (note.id, *(getattr(feature, name) for name in shared), *_split_value(feature))
            for note in self.notes
            for feature in note.features
        ]
        schema = {name: types.get(name, pl.String) for name in ["id", *shared, "number", "value"]}
        return pl.DataFrame(rows, schema, orient="row").select("id", "feature", "number", "value", *shared[1:])

    def _repr_html_(self) -> str:
        return self.to_frame()._repr_html_()


def _split_value(feature: Feature) -> tuple[float | None, str | None]:
    if feature.value is None:
        return None, None
    return (float(feature.value), None) if feature.type == "number" else (None, str(feature.value))


def extract_notes(
    notes: Iterable[SourceNote], extractor: Extractor, progress: Progress = no_progress
) -> Iterator[ExtractedNote]:
    """One result for each note, in order. A bad record gets an error and does not stop the rest."""
    with collector_spared():
        done = 0
        for batch in _batches(notes):
            progress(done, None)
            results = iter(extractor.extract_each((note.text, note.context) for note in batch if not note.error))
            for note in batch:
                result = [] if note.error else next(results)
                if isinstance(result, InputError):
                    yield ExtractedNote(note.id, note.text, [], result.message)
                else:
                    yield ExtractedNote(note.id, note.text, result, note.error)
            done += len(batch)


def _batches(notes: Iterable[SourceNote]) -> Iterator[list[SourceNote]]:
    batch: list[SourceNote] = []
    characters = 0
    for note in notes:
        batch.append(note)
        characters += len(note.text)
        if len(batch) >= _BATCH_NOTES or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def extract(
    source: "TableSource",
    *,
    id_column: str | None = None,
    text_column: str | None = None,
    rules: Sequence[str | Path] = (),
    vocabulary: Sequence[str | Path] = (),
    mappings: Sequence[str | Path] = (),
    coder: str | Path | None = None,
    described: "DescribedFeatures | None" = None,
    progress: Progress = no_progress,
) -> Extraction:
    """The features of a table, a data frame or a text file. For a string of text, use `Extractor().extract`."""
    extractor = Extractor(rules, vocabulary, mappings, coder)
    notes = extract_notes(read_notes(source, id_column, text_column), extractor, progress)
    return Extraction(tuple(described.add(notes, extractor) if described else notes), extractor.version)
