import datetime
import json

import numpy as np
import polars as pl
import pytest

from konsilium.datasets.building import build_dataset
from konsilium.datasets.description import DatasetDescription
from konsilium.datasets.frozen import open_cases, open_dataset
from konsilium.datasets.leakage.checking import check_leakage
from konsilium.descriptions import validate_description
from konsilium.errors import InputError
from konsilium.reports.datasets.passport import passport_report
from konsilium.reports.html import render_html
from konsilium.workflows.examples import BUNDLED

DAY = datetime.date(2024, 1, 1)
ROWS = np.arange(400)
CASES = pl.DataFrame(
    {
        "id": [f"c{row:03}" for row in ROWS],
        "patient": [f"p{row * 7 % 300}" for row in ROWS],
        "date": [DAY + datetime.timedelta(int(row)) for row in ROWS],
        "site": [f"s{row % 8}" for row in ROWS],
        "age": 20 + ROWS % 60,
        "sex": np.where(ROWS % 3, "ж", "м"),
        "ill": ROWS % 5 == 0,
    }
)


@pytest.fixture
def build(tmp_path_factory):
    def call(table=CASES, **settings):
        content = {"name": "set", "inputs": ["age", "sex"], "outcome": {"name": "ill"}} | settings
        description = validate_description(content, DatasetDescription, "description")
        dataset = build_dataset(description, tmp_path_factory.mktemp("set"), table=table)
        assert open_dataset(dataset.folder).frame.equals(dataset.frame)
        return dataset

    return call


def steps(dataset):
    return [(step.reason, step.removed) for step in dataset.passport.flow[1:]]


def test_every_case_is_accounted_for_in_the_flow(build):
    table = pl.DataFrame(
        {
            "age": ["17", "", "40,5", "50", "60", "70"],
            "sex": list("ммжМжж"),
            "ill": ["1", "0", "да", "0", "", "нет"],
            "smokes": ["0", "0", "", "0", "0", "1"],
        }
    )
    dataset = build(table, include=["age ≥ 18"], exclude=["smokes", "sex = м"])
    assert steps(dataset) == [("unknown", 1), ("include", 1), ("exclude", 1), ("exclude", 1), ("no_reference", 1)]
    assert dataset.frame.select("age", "ill").rows() == [(40.5, True)]
    assert dataset.passport.flow[3].unknown == 1


def test_a_tables_window_and_dated_inputs(build):
    rows = [
        ("within", "2024-01-01", 1, "2024-01-31", None, "2024-01-01"),
        ("after", "2024-01-01", 1, "2024-02-01", None, "2024-01-02"),
        ("before", "2024-01-01", 1, "2024-01-01", None, None),
        ("undated", "2024-01-01", 1, None, None, None),
        ("followed", "2024-01-01", 0, None, "2024-01-31", "2022-01-01"),
        ("lost", "2024-01-01", 0, None, "2024-01-30", None),
        ("open", "2024-02-20", 0, None, "2024-03-01", None),
        ("open and positive", "2024-02-20", 1, "2024-02-25", None, None),
    ]
    table = pl.DataFrame(rows, ["id", "date", "ill", "on", "seen", "taken"], orient="row").with_columns(ldl=3.5)
    outcome = {"name": "ill", "window_days": 30, "date": "on", "followed_until": "seen"}
    dataset = build(
        table, inputs=["ldl"], outcome=outcome, features={"ldl": {"measured": "taken", "max_age_days": 365}}
    )
    assert dataset.frame.select("id", "ldl", "ill").rows() == [
        ("after", None, False),
        ("followed", None, False),
        ("within", 3.5, True),
    ]
    assert steps(dataset) == [("window_open", 2), ("earlier_outcome", 1), ("undated_outcome", 1), ("lost", 1)]


def test_an_outcome_from_a_condition_or_from_labels(build):
    old = build(inputs=["sex"], outcome={"name": "old", "when": "age >= 70"}).frame["old"]
    assert old.to_list() == (CASES["age"] >= 70).to_list()
    men = build(inputs=["age"], outcome={"name": "sex", "positive_label": "М"}).frame["sex"]
    assert men.to_list() == (CASES["sex"] == "м").to_list()


def test_each_way_of_sampling(build):
    def take(method, seed=0, **numbers):
        return build(sampling={"method": method, **numbers}, seed=seed).frame

    for method in ("consecutive", "convenience", "volunteer"):
        assert take(method, size=30)["id"].equals(CASES["id"][:30])
    first, second = take("random", size=100), take("random", 1, size=100)
    assert first.height == 100 and 10 < first["id"].is_in(second["id"].implode()).sum() < 45
    assert set(take("systematic", size=40)["date"].diff().drop_nulls().dt.total_days()) == {10}
    assert take("cluster", by="site", clusters=3)["site"].value_counts()["count"].to_list() == [50] * 3
    assert dict(take("quota", by="sex", quotas={"м": 5, "Ж": 7})["sex"].value_counts().rows()) == {"м": 5, "ж": 7}
    assert dict(take("separate", positives=40, negatives=60)["ill"].value_counts().rows()) == {True: 40, False: 60}


@pytest.mark.parametrize("split", [{}, {"test_sites": ["s1", "s2"]}, {"test_since": DAY + datetime.timedelta(200)}])
def test_no_patient_is_in_two_splits(build, split):
    dataset = build(split=split)
    cases = dataset.frame
    assert cases.group_by("patient").agg(pl.col("split").n_unique())["split"].max() == 1
    assert check_leakage(dataset).passed and check_leakage(dataset.folder, dataset.folder).passed
    if split:
        held = cases["site"].is_in(["s1", "s2"]) if "test_sites" in split else cases["date"] >= split["test_since"]
        assert held.equals(cases["split"] == "test") and steps(dataset)[-1][0] == "both_sides"
    else:
        patients = cases.unique("patient").group_by("split").agg(pl.len(), pl.col("ill").sum()).sort("split")
        assert patients.rows() == [("test", 60, 12), ("train", 180, 36), ("validation", 60, 12)]


def test_the_order_of_rows_changes_nothing(build):
    settings = {"sampling": {"method": "random", "size": 200}, "split": {}}
    assert build(**settings).frame.equals(build(CASES.reverse(), **settings).frame)


def test_kinds_regions_and_diagnoses_reach_the_passport(build):
    table = CASES.with_columns(code=pl.when("ill").then(pl.lit("I10")).otherwise(pl.lit("<b>")))
    mix = {"atypical": ["age < 30"], "comorbid": ["age >= 70 or age = 20"]}
    dataset = build(table, mix=mix, regions={"s0": "Север", "s1": "Юг"}, outcome={"name": "code", "task": "diagnosis"})
    assert open_cases(dataset).mix() == {"simple": 270, "atypical": 63, "comorbid": 60, "atypical and comorbid": 7}
    assert open_cases(dataset).regions() == {"Север": 50, "Юг": 50}
    page = render_html(passport_report(dataset), "ru")
    assert "«стёртые»" in page and "I10" in page and "<b>" not in page


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"include": ["age >= 18 and age < 60"]}, "one condition in each item"),
        ({"include": ["age > old"]}, "with a number"),
        ({"exclude": ["sex = male"]}, "no case has «male»"),
        ({"include": ["agee > 1"]}, "Did you mean «age»"),
        ({"include": ["age > 100"]}, "No case is left.*400"),
        ({"features": {"age": {"max_age_days": 9}}}, "not for a table: features.age.max_age_days"),
        ({"inputs": ["age", "ill"]}, "would stand twice"),
        ({"sampling": {"method": "random", "size": 401}}, "only 400"),
        ({"sampling": {"method": "cluster", "size": 4}}, "takes by and clusters"),
        ({"split": {"train": 0.8, "test": 0.2}}, "add up to 1"),
        ({"split": {"test_sites": ["s9"]}}, "no case comes from"),
        ({"table": CASES.with_columns(id=pl.lit("a"))}, "row 2.*same id"),
        ({"table": CASES.with_columns(pl.col("age").cast(str).replace("25", "2S"))}, "row 6.*not a finite number"),
    ],
)
def test_a_faulty_description_is_refused(build, settings, message):
    with pytest.raises(InputError, match=message):
        build(**settings)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("cases.jsonl", '"ill":true', '"ill":false', "changed after"),
        ("dataset.json", '"verified_by": ""', '"verified_by": "somebody"', "changed after"),
        ("dataset.json", '"format": 1', '"format": 2', "newer"),
        ("dataset.json", "{", "", "damaged"),
    ],
)
def test_a_changed_data_set_does_not_open(build, file, old, new, message):
    path = build().folder / file
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    with pytest.raises(InputError, match=message):
        open_dataset(path.parent)


def test_a_data_set_of_the_first_format_still_opens(request):
    dataset = open_dataset(request.path.parent / "data/format1")
    assert len(open_cases(dataset).table) == 4 and dataset.frame.height == sum(dataset.passport.splits.values()) == 20
    assert dataset.frame.row(0)[:3] == ("c213", "p213", "train") and dataset.frame["sex"][0] == "ж"
    assert dataset.sha256 in render_html(passport_report(dataset), "ru") and check_leakage(dataset).complete


def test_the_outcomes_own_column_is_no_input(build):
    with pytest.raises(InputError, match="from which the outcome is read"):
        build(outcome={"name": "old", "when": "age >= 60"})


def test_a_label_in_two_languages_is_frozen_and_shown_in_each(build):
    dataset = open_dataset(build(features={"age": {"label": {"en": "Years", "ru": "Полных лет"}}}).folder)
    english, russian = (render_html(passport_report(dataset), language) for language in ("en", "ru"))
    assert "Years (age)" in english and "Полных лет" not in english and "Полных лет (age)" in russian


def test_the_command_builds_twice_and_never_overwrites(run, tmp_path):
    words = "dataset", "build", BUNDLED / "dataset.toml", "--out", tmp_path, "--json"
    first, second = (json.loads(run(*words).stdout) for _ in range(2))
    assert first == second and first["sha256"] == open_dataset(tmp_path).sha256
    (tmp_path / "fewer.csv").write_bytes(b"\n".join((BUNDLED / "dataset_cases.csv").read_bytes().splitlines()[:-9]))
    done = run(*words, "--table", tmp_path / "fewer.csv")
    assert done.returncode == 2 and "another data set is frozen here" in done.stderr
