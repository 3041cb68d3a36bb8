import shutil
import sys

import polars as pl
import pytest

from konsilium.algorithms.inputs import Input
from konsilium.algorithms.model import ModelFile, Term, write_model
from konsilium.algorithms.trial_results import last_trials
from konsilium.datasets.building import build_dataset
from konsilium.datasets.training import train_model
from konsilium.errors import InputError
from konsilium.storage.advice_tables import trial_results
from konsilium.storage.database import open_database, using
from konsilium.tables.reader import read_table
from konsilium.tables.writer import write_table
from konsilium.trials.plan import AlgorithmPlan, Plan
from konsilium.workflows.examples import BUNDLED, copy_examples
from konsilium.workflows.trial import run_trial, write_trial_reports
from tests.trials.services import matrix, write_cases, write_plan

MODEL = """
import json, os, sys, time

def predict(case):
    if case["n"] == 1:
        raise ValueError("bad luck")
    if case["n"] == 2:
        time.sleep(60)
    if case["n"] == 3:
        os._exit(9)
    if case["n"] == 4:
        print('{"level": "info"}', flush=True)
    return {"error": "too young"} if case["n"] == 0 else {"score": case["x"]}

if __name__ == "__main__":
    for line in sys.stdin:
        given = json.loads(line)
        print(json.dumps(predict(given.get("case", given)) | {"id": given.get("id")}), flush=True)
"""
PROGRAM = [sys.executable, "-S", "model.py"]


@pytest.mark.parametrize(
    ("system", "settings", "failed"),
    [("python:model.py:predict", {}, 3), (PROGRAM, {}, 4), (PROGRAM, {"persistent": True}, 4)],
)
def test_a_crash_a_hang_or_stray_output_costs_only_its_own_case(tmp_path, system, settings, failed):
    cases = write_cases(tmp_path, 14)
    (tmp_path / "model.py").write_text(MODEL)
    plan = write_plan(tmp_path, system, timeout=2, retries=0, concurrency=2, **settings)
    result = run_trial(plan, tmp_path / "out").evaluation["risk"]
    assert result.missing_cases == tuple(f"c{n}" for n in range(1, failed + 1))
    assert result.refused == 1 and result.confusion == matrix(cases[failed + 1 :])


def test_a_second_reply_is_never_taken_for_the_next_case(tmp_path):
    cases = write_cases(tmp_path, 14)
    (tmp_path / "model.py").write_text(
        "import json, sys, time\n"
        "for given in map(json.loads, sys.stdin):\n"
        "    for _ in range(1 + given['case']['n'] % 2):\n"
        "        print(json.dumps({'id': given['id'], 'score': given['case']['x']}), flush=True)\n"
        "        time.sleep(0.01)\n"
    )
    trial = run_trial(write_plan(tmp_path, PROGRAM, persistent=True), tmp_path / "out")
    answered = pl.read_csv(tmp_path / "out/results/risk.csv").drop_nulls("reply_score")
    assert trial.passed is False and 0 < len(answered) < len(cases)
    assert (answered["reply_score"] == answered["x"]).all()


def test_code_may_be_mended_until_it_has_seen_a_case(tmp_path):
    write_cases(tmp_path, 10)
    plan, model = write_plan(tmp_path, "python:model.py:predict"), tmp_path / "model.py"
    model.write_text("import no_such_library")
    assert "no_such_library" in run_trial(plan, tmp_path / "out").calls[0].obstacle
    model.write_text("def predict(case): return case['x']")
    assert run_trial(plan, tmp_path / "out").calls[0].answered == 10
    model.write_text("def predict(case): return 1 - case['x']")
    with pytest.raises(InputError, match=r"changed since: code\.model\.py"):
        run_trial(plan, tmp_path / "out")


@pytest.mark.parametrize(
    ("reply", "threshold"),
    [
        (lambda case: {"answer": case["x"] >= 0.5}, None),
        (lambda case: {"answer": "да" if case["x"] >= 0.5 else "нет", "error": None}, 0.5),
        (lambda case: case["x"] >= 0.5, 50),
        (lambda case: {"answer": case["x"] >= 0.5, "score": 100 * case["x"]}, None),
        (lambda case: {"answer": case["x"] >= 0.5} if case["n"] % 3 else {"score": 100 * case["x"]}, 50),
    ],
)
def test_yes_and_no_are_judged_whatever_the_threshold(tmp_path, reply, threshold):
    cases = write_cases(tmp_path)
    trial = run_trial(
        write_plan(tmp_path, "python:a:b", threshold=threshold), tmp_path / "out", functions={"risk": reply}
    )
    assert trial.evaluation["risk"].confusion == matrix(cases)


def test_diagnoses(tmp_path):
    write_cases(tmp_path)
    frame = pl.DataFrame({"id": range(8), "n": range(8), "x": 0, "ill": ["J45.0", "I10", "E11.9", "K29.7"] * 2})
    given = [["J45.9", "I10"], ["I10"], ["E11"], ["K29"], ["J18"], [], ["I10", "E11"], ["K29.7"]]
    plan = write_plan(tmp_path, "python:a:b", threshold=None, declared={})
    functions = {"risk": lambda case: {"diagnoses": given[case["n"]]}}
    trial = run_trial(plan, tmp_path / "out", data=frame, functions=functions)
    assert trial.evaluation["risk"].metrics["agreement"].value == 5 / 8
    assert read_table(tmp_path / "out/results/risk.csv").lists("reply_diagnoses") == given


def test_our_own_model_brings_its_threshold_and_its_result_is_kept_for_advice(tmp_path):
    cases = write_cases(tmp_path)
    terms = [Term(input=Input("x"), weight=10)]
    write_model(
        ModelFile(name="own", outcome="illness", threshold=0.5, intercept=-4.9999, terms=terms), tmp_path / "own"
    )
    database = open_database(tmp_path / "k.db", create=True)
    trial = run_trial(write_plan(tmp_path, "algorithm:own", threshold=None), tmp_path / "out", db=database)
    tp, fp, _, _ = matrix(cases)
    assert trial.evaluation["risk"].confusion == matrix(cases)
    with using(database) as opened, opened.read() as connection:
        assert repr(tp / (tp + fp)) in repr(connection.execute(trial_results.select()).all())


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_vendor_gets_a_blinded_file_and_its_answers_are_joined_by_id(tmp_path, suffix):
    cases = write_cases(tmp_path)
    plan, answers = write_plan(tmp_path, f"file:answers{suffix}"), tmp_path / f"answers{suffix}"
    trial = run_trial(plan, tmp_path / "out")
    ((exported, expected),) = trial.awaited.items()
    sent = read_table(exported)
    assert expected == answers and trial.passed is False
    assert sent.columns == ["id", "n", "x", "score", "answer", "error"]
    assert sent.numbers("n").to_list() != list(range(60)) and not any(key.startswith("c") for key in sent.text("id"))

    filled = pl.DataFrame({"ID": sent.text("id"), "Оценка": sent.text("x").str.replace(r"\.", ",")}).reverse()
    for faulty, message in [
        (pl.concat([filled, filled[:1]]), "earlier row"),
        (filled.with_columns(ID="c" + pl.col("ID")), "not an id"),
    ]:
        write_table(faulty, answers)
        with pytest.raises(InputError, match=message):
            run_trial(plan, tmp_path / "out")
    write_table(filled[2:], answers)
    assert run_trial(plan, tmp_path / "out").evaluation["risk"].missing == 2
    write_table(filled, answers)
    assert run_trial(plan, tmp_path / "out").evaluation["risk"].confusion == matrix(cases)
    write_table(filled.with_columns(Оценка=pl.lit("0")), answers)
    with pytest.raises(InputError, match="cannot be changed"):
        run_trial(plan, tmp_path / "out")


def test_a_vendor_may_type_its_diagnoses_into_one_cell(tmp_path):
    frame = pl.DataFrame({"id": range(3), "n": range(3), "x": 0, "ill": ["J45", "I10", "E11"]})
    plan = write_plan(tmp_path, "file:answers.csv", threshold=None, declared={})
    (exported,) = run_trial(plan, tmp_path / "out", data=frame).awaited
    typed = pl.col("n").replace_strict({0: "J45; J18", 1: "1. I10 2. I11", 2: "K29 | E11"})
    pl.read_csv(exported).with_columns(diagnoses=typed).write_csv(tmp_path / "answers.csv")
    run_trial(plan, tmp_path / "out", data=frame)
    lists = read_table(tmp_path / "out/results/risk.csv").lists("reply_diagnoses")
    assert lists == [["J45", "J18"], ["I10", "I11"], ["K29", "E11"]]


def test_a_trained_model_on_its_frozen_data_set(tmp_path):
    copy_examples(tmp_path / "examples")
    train_model(build_dataset(tmp_path / "examples/dataset.toml", tmp_path / "set"), tmp_path / "model")
    inputs = ["age", "sex", "stay_days", "admissions_last_year", "creatinine"]
    model = AlgorithmPlan(name="own", system="algorithm:model", inputs=inputs, truth="readmitted")
    vendor = model.model_copy(update={"system": "file:answers.csv"})

    def clauses(out, algorithm, **settings):
        trial = run_trial(Plan(dataset="set", algorithms=[algorithm], **settings), tmp_path / out, base=tmp_path)
        return {clause.number: clause.status for clause in trial.clauses}, trial

    found, trial = clauses("test", model, stage="internal")
    assert [found[number] for number in ("6.2.6", "6.2.8", "6.2.10", "6.2.12")] == ["met"] * 4
    assert trial.calls[0].answered > 0.9 * len(trial.cases.table) and trial.size
    assert trial.cases.sha256 in write_trial_reports(trial)[0].read_text("utf-8")
    found, trial = clauses("train", model, stage="internal", split="train")
    assert found["6.2.10"] == "not met" and trial.passed is False
    assert clauses("vendor", vendor, stage="external")[0]["6.2.11"] == "not checked"
    both = Plan(stage="external", dataset="set", algorithms=[model, vendor.model_copy(update={"name": "vendor"})])
    assert "not checked for vendor" in run_trial(both, tmp_path / "both", base=tmp_path).leakage.conclusion


def test_a_registered_model_is_checked_for_leakage_and_leaked_figures_reach_no_advice(tmp_path):
    dataset, db = build_dataset(BUNDLED / "dataset.toml", tmp_path / "set"), tmp_path / "k.db"
    train_model(dataset, tmp_path / "model", name="own", db=db)
    shutil.rmtree(tmp_path / "model")
    model = AlgorithmPlan(name="own", system="algorithm:OWN", inputs=dataset.passport.inputs, truth="readmitted")
    plan = Plan(stage="external", dataset="cases.csv", algorithms=[model])
    seen, fresh = (dataset.cases(split).frame for split in ("train", "test"))
    trial = run_trial(plan, tmp_path / "seen", data=seen, db=db)
    assert trial.leakage.leaked == len(seen) and trial.passed is False and not last_trials(db)
    assert run_trial(plan, tmp_path / "fresh", data=fresh, db=db).leakage.passed and last_trials(db)
