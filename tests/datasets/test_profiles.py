import datetime

import polars as pl
import pytest

from konsilium.datasets.building import build_dataset
from konsilium.datasets.description import DatasetDescription
from konsilium.errors import InputError
from konsilium.records.intake import ingest
from konsilium.records.processing import process

INFARCTION, QUIET = "Диагноз: острый инфаркт миокарда.", "Жалоб нет."
FIRST = "2023-01-10", "Вес 80 кг. Глюкоза 5,1 ммоль/л."
VISITS = {
    "within": [FIRST, ("2023-06-01", f"Вес 99 кг. Курит. Глюкоза 8,0 ммоль/л. {INFARCTION}")],
    "last-day": [FIRST, ("2024-01-10", INFARCTION)],
    "after": [FIRST, ("2024-01-11", INFARCTION)],
    "followed": [FIRST, ("2023-05-01", "Глюкоза 5,4 ммоль/л."), ("2024-02-01", "У отца инфаркт миокарда.")],
    "told-later": [("2023-01-10", QUIET), ("2024-02-01", "Вес 70 кг от 05.01.2023.")],
    "lost": [FIRST, ("2023-12-01", QUIET)],
    "earlier": [FIRST, ("2023-03-01", "В 2019 году перенёс инфаркт миокарда.")],
    "undated": [FIRST, ("2024-03-01", "В анамнезе инфаркт миокарда.")],
    "suspected": [FIRST, ("2023-09-01", "Диагноз: инфаркт миокарда?"), ("2024-03-01", QUIET)],
    "open": [("2024-01-01", "Вес 60 кг."), ("2024-06-01", QUIET)],
    "open-positive": [("2024-01-01", "Вес 60 кг."), ("2024-02-01", INFARCTION)],
}
RECORDS = pl.DataFrame(
    [(f"{patient}{day}", patient, day, "м", 60, text) for patient, visits in VISITS.items() for day, text in visits],
    ["id", "patient", "date", "sex", "age", "text"],
    orient="row",
)


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("records") / "records.db"
    assert not ingest(RECORDS, path).rejected
    process(path, workers=1)
    return path


@pytest.fixture
def build(db, tmp_path_factory):
    def call(outcome=None, source=db, **settings):
        content = {"name": "set", "inputs": ["weight", "smoking", "age", "text"]}
        content |= {"features": {"event": {"diagnoses": ["I21-I22", "I25.2"]}}} | settings
        content["outcome"] = {"name": "event", "window_days": 365} | (outcome or {})
        return build_dataset(DatasetDescription(**content), tmp_path_factory.mktemp("set"), db=source)

    return call


def outcomes(dataset):
    return dict(dataset.frame.select("patient", "event").rows())


def test_outcomes_follow_the_window(build):
    dataset = build()
    assert outcomes(dataset) == {
        "within": True,
        "last-day": True,
        "after": False,
        "followed": False,
        "told-later": False,
    }
    removed = {step.reason: step.removed for step in dataset.passport.flow[2:]}
    assert removed == {"window_open": 2, "earlier_outcome": 1, "undated_outcome": 1, "unconfirmed": 1, "lost": 1}


def test_nothing_recorded_after_the_index_date_is_an_input(build):
    cases = {row["patient"]: row for row in build().frame.iter_rows(named=True)}
    assert (cases["within"]["weight"], cases["within"]["smoking"], cases["within"]["text"]) == (80, None, FIRST[1])
    assert cases["told-later"]["weight"] is None


def test_silence_is_negative_only_on_request_and_only_in_a_closed_window(build):
    found = outcomes(build({"negative": "silent"}))
    assert found["lost"] is False and "open" not in found
    assert outcomes(build({"negative": "silent"}, closed_on=datetime.date(2025, 1, 1)))["open"] is False


def test_an_unmeasured_value_is_not_a_normal_one(build):
    assert outcomes(build({"when": "glucose >= 7"}, features={})) == {"within": True, "followed": False}


def test_the_choice_of_index_visits(build):
    short = {"negative": "silent", "window_days": 1}
    assert build(short, include=["glucose > 5.2"], index={"visit": "first_eligible"}).frame["id"].to_list() == [
        "followed/2023-05-01"
    ]
    assert build(short, index={"visit": "every"}).frame["patient"].to_list().count("followed") == 3
    fixed = build(short, index={"on": datetime.date(2023, 5, 15)}, inputs=["glucose"]).frame
    assert dict(fixed.select("patient", "glucose").rows())["followed"] == 5.4


def test_the_outcome_may_be_a_diagnosis_code(build):
    found = outcomes(build({"task": "diagnosis"}, features={}))
    assert found.keys() == {"within", "last-day"} and found["within"].startswith("I21")


def test_what_would_give_a_wrong_set_is_refused(build, tmp_path):
    with pytest.raises(InputError, match="Did you mean «weight»"):
        build(inputs=["wieght"])
    with pytest.raises(InputError, match="«text» would hold the outcome"):
        build({"from_day": 0})
    with pytest.raises(InputError, match="No case is left"):
        build(index={"since": datetime.date(2030, 1, 1)})
    ingest(RECORDS, tmp_path / "new.db")
    with pytest.raises(InputError, match="not processed"):
        build(source=tmp_path / "new.db")
