"""One row for each record and one column for each feature."""

from collections.abc import Iterable
from itertools import islice

import polars as pl

from konsilium.extraction.feature import FLAGGED, Feature, Value
from konsilium.extraction.running import ExtractedNote

_ROWS_AT_ONCE = 5000
_LISTED = frozenset(["diagnosis", "drug", "drug_allergy", "drug_adverse_reaction", "drug_withdrawal"])
_FIRST = ("id", "error", "flagged")


def wide_table(notes: Iterable[ExtractedNote]) -> pl.DataFrame:
    """The patient's own current values. Of several, the latest by date and then the last in the text is kept."""
    rows = map(_row, notes)
    pieces = [pl.DataFrame(schema={"id": pl.String})]
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        pieces.append(pl.DataFrame(batch, infer_schema_length=None))
    frame = pl.concat(pieces, how="diagonal_relaxed")
    return frame.select(sorted(frame.columns, key=lambda name: (name != "id", name not in _FIRST, name)))


def _row(note: ExtractedNote) -> dict[str, Value]:
    row: dict[str, Value] = {"id": note.id}
    if note.error:
        row["error"] = str(note.error)
    flagged = dict.fromkeys(feature.feature.removesuffix(FLAGGED) for feature in note.features if feature.flag)
    codes = {"flagged": flagged} if flagged else {}
    # An undated value is the record's own, and so the latest.
    for feature in sorted(filter(_is_settled, note.features), key=lambda feature: feature.date or "9"):
        name = feature.feature
        if name in _LISTED:
            if feature.code and not (feature.past and name == "drug"):
                codes.setdefault(name, {})[feature.code] = None
        elif feature.value is not None and not feature.past and name != "drug_effect":
            sign = (feature.details or {}).get("comparator")
            if sign or feature.value in ("negative", "trace", "positive"):
                row[f"{name}_result"] = f"{sign}{feature.value:g}" if sign else feature.value
            else:
                row[name] = feature.value
    return row | {name: "; ".join(found) for name, found in codes.items()}


def _is_settled(feature: Feature) -> bool:
    is_certain = feature.assertion == "present" or (feature.assertion == "absent" and feature.type == "binary")
    return is_certain and feature.subject == "patient"
