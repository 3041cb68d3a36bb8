import json

import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from konsilium.algorithms.model import FINGERPRINT_FILE
from konsilium.algorithms.registry import load_algorithm
from konsilium.datasets.building import build_dataset
from konsilium.datasets.description import DatasetDescription
from konsilium.datasets.leakage.checking import check_leakage
from konsilium.datasets.training import train_model
from konsilium.errors import InputError


def population(count=6000):
    rng = np.random.default_rng(0)
    age, ldl, male = rng.uniform(30, 80, count), rng.normal(3.5, 1, count), rng.random(count) < 0.5
    risk = expit(-8 + 0.08 * age + 0.6 * ldl + 0.7 * male)
    columns = {"id": np.arange(count), "age": age, "ldl": np.where(rng.random(count) < 0.1, np.nan, ldl), "risk": risk}
    columns |= {"sex": np.where(male, "male", "female"), "pregnant": rng.random(count) < 0.01}
    return pl.DataFrame(columns | {"same": np.full(count, 0.1), "ill": rng.random(count) < risk})


def build(folder, table, **settings):
    content = {"name": "risk of illness", "inputs": ["age", "ldl", "sex", "same"], "outcome": {"name": "ill"}}
    content |= {"keep": ["risk"], "include": ["age > 30"], "exclude": ["pregnant"], "split": {}}
    return build_dataset(DatasetDescription(**content | settings), folder, table=table)


def scores(trained, cases):
    algorithm = load_algorithm(trained.folder)
    return np.array([algorithm.run(row).score for row in cases.iter_rows(named=True)])


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return build(tmp_path_factory.mktemp("set"), population())


@pytest.fixture(scope="module")
def trained(dataset, tmp_path_factory):
    return train_model(dataset, tmp_path_factory.mktemp("model"))


def test_the_model_recovers_the_true_risk(dataset, trained):
    cases = dataset.cases("test").frame
    errors = scores(trained, cases) - cases["risk"].to_numpy()
    assert abs(errors.mean()) < 0.015 and np.abs(errors).mean() < 0.03


def test_the_threshold_is_youdens_on_the_validation_split(dataset, trained):
    cases = dataset.cases("validation").frame
    values, ill = scores(trained, cases), cases["ill"].to_numpy()
    best = max(values, key=lambda cut: (values[ill] >= cut).mean() - (values[~ill] >= cut).mean())
    assert ((values >= trained.model.threshold) == (values >= best)).all()


def test_the_test_split_is_never_seen(dataset, trained, tmp_path):
    tested = pl.col("id").cast(str).is_in(dataset.cases("test").frame["id"].implode())
    other = build(tmp_path / "set", population().with_columns(ldl=pl.when(tested).then(50).otherwise("ldl")))
    again = train_model(other, tmp_path / "model").model
    assert (again.terms, again.threshold) == (trained.model.terms, trained.model.threshold)
    assert check_leakage(dataset, trained.folder / FINGERPRINT_FILE).passed
    seen = check_leakage(dataset, trained.folder / FINGERPRINT_FILE, split="validation")
    assert seen.leaked == seen.cases


def test_the_model_refuses_outside_its_data_sets_population(trained):
    algorithm, row = load_algorithm(trained.folder), {"age": 50, "sex": "м", "same": 0.1}
    assert algorithm.run(row).score is not None
    for change in ({"age": 30}, {"pregnant": "да"}, {"age": None}):
        assert algorithm.run(row | change).score is None


def test_classes_sampled_apart_are_calibrated_to_the_target_population(tmp_path):
    everyone = population()
    sampling = {"method": "separate", "positives": 1200, "negatives": 1200}
    dataset = build(tmp_path / "set", everyone, sampling=sampling, target_prevalence=everyone["ill"].mean())
    cases = everyone.filter(~pl.col("pregnant"))
    assert scores(train_model(dataset, tmp_path / "model"), cases).mean() == pytest.approx(
        cases["ill"].mean(), abs=0.015
    )


def test_the_command_registers_the_model_and_keeps_to_a_floor(run, dataset, tmp_path):
    words = "--criterion", "max-sensitivity", "--floor", "specificity=0.9", "--db", tmp_path / "k.db", "--json"
    result = json.loads(run("train", "model", dataset.folder, "--out", tmp_path / "model", *words).stdout)
    assert 0.9 <= result["validation"]["specificity"]["value"] < 0.91
    assert load_algorithm("risk-of-illness", tmp_path / "k.db").threshold == result["threshold"]


def test_a_set_that_cannot_give_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"Add \[split\]"):
        train_model(build(tmp_path / "whole", population(100), split=None), tmp_path / "model")
    with pytest.raises(InputError, match="patients of each class"):
        train_model(build(tmp_path / "small", population(15)), tmp_path / "model")
    assert not (tmp_path / "model").exists()
