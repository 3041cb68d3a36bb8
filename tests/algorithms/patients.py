"""Patients made from short notes, through real intake and extraction."""

import functools
from datetime import date

import polars as pl

from konsilium.extraction.extractor import Extractor
from konsilium.records.intake import ingest
from konsilium.records.processing import process_patients

DAY = date(2025, 6, 1)
extractor = functools.cache(Extractor)


def add(db, *notes, patient="p", sex="f", born="1955-03-10", process=True):
    """A note is its text, dated a month before DAY, or (date, text), or a dict of columns."""
    rows = []
    for note in notes:
        row = note if isinstance(note, dict) else dict(zip(("text", "date"), _text_first(note), strict=False))
        row = {"patient": patient, "date": "2025-05-01", "sex": sex, "birth_date": born, "text": ""} | row
        rows.append({"id": f"{patient}-{row['date']}-{len(rows)}"} | row)
    result = ingest(pl.DataFrame(rows), db)
    assert not result.rejected, result.rejected
    if process:
        process_patients(db, result.patients, extractor())


def _text_first(note):
    return (note,) if isinstance(note, str) else note[::-1]
