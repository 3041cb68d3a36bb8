import polars as pl
import pytest

from konsilium.records.intake import ingest
from tests.browsers import signed_in


@pytest.mark.parametrize(
    "cells, words",
    [
        ({"text": "Диагноз: миома матки."}, "contradicts its record"),
        ({"text": "В 1950 году перенёс инфаркт миокарда."}, "contradicts its record"),
        ({"text": "Температура 63,6."}, "implausible: 63"),
        ({"text": "", "systolic_bp": "высокое"}, "unreadable: высокое"),
    ],
)
def test_a_flagged_value_is_shown_with_its_reason(server, cells, words):
    row = {"id": "r", "patient": "p", "date": "2024-01-01", "sex": "м", "age": "50"}
    ingest(pl.DataFrame([row | cells]), server.database)
    client = signed_in(server, "clinician")
    for path in ("/patients/profile?patient=p", "/patients/record?patient=p&number=1"):
        assert words in client.get(path).text, path
