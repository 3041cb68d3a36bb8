"""Trained models and plug-ins."""

import json
import os
import pickle

import numpy as np
import pytest

from konsilium.algorithms.inputs import Input
from konsilium.algorithms.model import Limit, ModelFile, Term, write_model
from konsilium.algorithms.registry import list_algorithms, load_algorithm, register_model, remove_model
from konsilium.errors import InputError

MODEL = {
    "format": 1,
    "name": "plaque",
    "outcome": "plaque",
    "threshold": 0.4,
    "intercept": -5,
    "terms": [{"input": {"name": "age", "plausible": [18, 100]}, "weight": 0.07}],
}


def test_a_model_scores_as_scikit_learn_does(tmp_path):
    from sklearn.linear_model import LogisticRegression

    random = np.random.default_rng(1)
    x = np.column_stack([random.uniform(20, 90, 200), random.integers(2, size=(200, 2))])
    fitted = LogisticRegression().fit(x, x[:, 0] + 15 * x[:, 1] + random.normal(0, 15, 200) > 60)
    age, male, smoking = fitted.coef_[0]
    terms = [
        Term(input=Input("age", plausible=(0, 120)), weight=age),
        Term(input=Input("sex", "category", choices=("female", "male")), weights={"male": male}),
        Term(input=Input("smoking", "binary"), weight=smoking),
    ]
    model = ModelFile(
        name="m", outcome="x", threshold=0.5, intercept=fitted.intercept_[0], terms=terms, population=[Limit("age", 18)]
    )
    write_model(model, tmp_path / "m")
    loaded = load_algorithm("m", base=tmp_path)
    scores = [loaded.run({"age": a, "sex": "мж"[not m], "smoking": s}).score for a, m, s in x]
    assert scores == pytest.approx(fitted.predict_proba(x)[:, 1], abs=1e-12)
    assert loaded.fingerprint == model.algorithm().fingerprint


def test_register_replace_and_remove(database, tmp_path):
    path = tmp_path / "plaque.json"
    path.write_text(json.dumps(MODEL))
    first = register_model(path, database)
    assert load_algorithm("plaque", database).fingerprint == first.fingerprint
    path.write_text(json.dumps(MODEL | {"intercept": -4}))
    register_model(path, database)
    path.unlink()
    assert load_algorithm("plaque", database).run({"age": 400 / 7}).score == pytest.approx(0.5)
    assert load_algorithm("plaque", database).fingerprint != first.fingerprint
    remove_model("plaque", database)
    assert [algorithm.name for algorithm in list_algorithms(database)] == ["cha2ds2-vasc", "findrisc", "kdigo-gfr"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (pickle.dumps(MODEL), "must be JSON"),
        (b"[" * 100_000, "must be JSON"),
        (MODEL | {"format": 2}, "later release"),
        (MODEL | {"name": "FINDRISC"}, "another algorithm"),
        (MODEL | {"treshold": 1}, "treshold"),
        (MODEL | {"threshold": 40}, "threshold"),
        (MODEL | {"intercept": "nan"}, "intercept"),
        (MODEL | {"population": [{"input": "bmi", "minimum": 25}]}, "bmi"),
        (MODEL | {"terms": [{"input": {"name": "age", "plausable": [1, 2]}}]}, "plausable"),
        (MODEL | {"terms": [{"input": {"name": "age", "required": False}, "weight": 1}]}, "missing"),
        (MODEL | {"terms": [{"input": {"name": "age"}, "weights": {"a": 1}}]}, "category"),
    ],
    ids=range(11),
)
def test_bad_models_are_refused(tmp_path, content, words):
    (tmp_path / "model.json").write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    with pytest.raises(InputError, match=words):
        register_model(tmp_path, tmp_path / "k.db")


PLUG_IN = """
from konsilium.algorithms.advice import Score
from konsilium.algorithms.algorithm import Algorithm
from konsilium.algorithms.inputs import Input

FEVER = Algorithm("fever", "Fever", [Input("temperature")], lambda values: Score(values["temperature"], ""), 38)
"""


def test_an_installed_plug_in_is_found_and_an_edit_changes_its_fingerprint(tmp_path, run):
    (info := tmp_path / "ward-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: ward\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[konsilium.algorithms]\nfever = ward:FEVER\n")

    def listed(source):
        (tmp_path / "ward.py").write_text(source)
        done = run("algorithms", "--json", env={"PYTHONPATH": os.fspath(tmp_path)})
        return {item["name"]: item["fingerprint"] for item in json.loads(done.stdout)["algorithms"]}

    before, after = listed(PLUG_IN), listed(PLUG_IN.replace('"], ""', '"] + 1, ""'))
    assert [name for name in before if before[name] != after[name]] == ["fever"]
