from importlib.resources import files

import polars as pl
import pytest

from konsilium.extraction.extractor import Extractor
from konsilium.records.intake import ingest
from konsilium.records.masking import Masker
from konsilium.records.processing import process_patients
from konsilium.records.profiles import read_profile


@pytest.fixture(scope="session")
def examples():
    return files("konsilium") / "examples"


@pytest.fixture(scope="session")
def extractor():
    return Extractor()


@pytest.fixture
def masker():
    return Masker(b"k" * 32)


@pytest.fixture
def db(tmp_path):
    """For what does not depend on the kind of database."""
    return tmp_path / "records.db"


@pytest.fixture(scope="session")
def table():
    """Rows that differ from a good record only as told. A string is a row's text."""

    def make(*rows):
        given = [{"text": row} if isinstance(row, str) else row for row in rows]
        usual = {"patient": "p", "sex": "м", "age": "50", "text": "Кашель."}
        filled = [{"id": f"r{n}", "date": f"2024-{n:02}-01"} | usual | row for n, row in enumerate(given, 1)]
        return pl.DataFrame(filled, infer_schema_length=None)

    return make


@pytest.fixture
def profile_of(extractor, db):
    """Take everything in, process it and return a patient's profile."""

    def make(source, patient="p", database=db, **options):
        result = ingest(source, database)
        assert result.rejected == ()
        process_patients(database, result.patients, extractor)
        return read_profile(patient, database, **options)

    return make
