import polars as pl
import pytest

from konsilium.records.intake import ingest
from konsilium.records.quality import check_quality

LONG = "Жалобы на головную боль по утрам, слабость и головокружение при вставании."


@pytest.mark.parametrize(
    "rows, checks",
    [
        (["Кашель. АД 140-150/90-100, вечером 110/70."], []),
        ([{"text": None}], ["empty"]),
        (["Явился вовремя."], ["nothing_found"]),
        ([{"date": "2999-01-01"}], ["future_date"]),
        ([{"birth_date": "2000-01-01"}], ["age"]),
        (["В 1950 году перенёс инфаркт миокарда."], ["event_date"]),
        ([{"дата поступления": "10.01.2023", "дата выписки": "05.01.2023"}], ["stay"]),
        (["Диагноз: миома матки."], ["sex_diagnosis"]),
        ([{"sex": "ж", "text": "Диагноз: аденома простаты."}], ["sex_diagnosis"]),
        (["У матери миома матки. Кашель."], []),
        (["АД 80/120."], ["pressure"]),
        (["АД 170/100, затем АД 80/120."], ["pressure"]),
        ([{"systolic_bp": "80", "diastolic_bp": "120"}], ["pressure"]),
        (["САД 80, ДАД 120."], ["pressure"]),
        ([{"systolic_bp": "высокое"}], ["unreadable"]),
        (["АД 400/90."], ["implausible"]),
        (["Температура 63,6."], ["implausible"]),
        ([{}, {"sex": "ж"}], ["other_sex"]),
        ([{}, {"age": "30"}], ["other_birth"]),
        ([{}, {"age": "51"}], []),
        ([LONG, LONG + " Кашель."], ["copied"]),
        ([LONG, {"text": LONG, "patient": "q"}], []),
    ],
)
def test_each_check(profile_of, table, db, rows, checks):
    profile_of(table(*rows))
    assert list(check_quality(db).checks[""]) == checks


def test_by_supplier_and_over_time(profile_of, table, database, tmp_path):
    rows = [{"supplier": "A", "text": "АД 80/120."}, {"supplier": "A"}, {"supplier": "B"}, {"supplier": "A"}]
    profile_of(table(*rows), database=database)
    ingest(table({"id": "x", "sex": None}, {"id": "y"}), database, supplier="B")
    result = check_quality(database, "quarter", faults_to=tmp_path / "faults.csv")
    assert result.to_frame().select("supplier", "period", "records", "pending", "rejected", "contradiction").rows() == [
        ("A", "2024-Q1", 2, 0, 0, 1),
        ("A", "2024-Q2", 1, 0, 0, 0),
        ("B", "2024-Q1", 2, 1, 1, 0),
    ]
    assert set(pl.read_csv(tmp_path / "faults.csv").select("id", "check").rows()) == {("r1", "pressure")}


def test_a_corrected_record_s_faults_are_gone(profile_of, table, db):
    profile_of(table("АД 80/120."))
    profile_of(table("АД 120/80."))
    total = check_quality(db).total
    assert (total["records"], total["corrected"], total["faulty"]) == (1, 1, 0)
