import json
import re
import shutil
from pathlib import Path

import docx
import polars as pl
import pytest

from konsilium.accuracy.from_table import evaluate_accuracy
from konsilium.errors import InputError
from konsilium.reports.trials.report import trial_report
from konsilium.tables.reader import read_table
from konsilium.trials.inputs import input_values
from konsilium.workflows.trial import run_trial, write_trial_reports
from tests.trials.services import serving, write_cases, write_plan

WORKING = {"risk": lambda case: case["x"]}
SECOND = '[[algorithms]]\nname = "b"\nsystem = "{}/b"\ninputs = ["ill"]\ntruth = "n"\n'


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"inputs": ["x", "ILL"]}, "must never see"),
        ({"top": SECOND}, "must never see"),
        ({"request": {"all": "{*}", "hint": "{ill}"}}, "«ill» is not among them"),
        ({"request": {"a": "{x}"}}, "no place for the input «n»"),
        ({"inputs": ["x", "nn"]}, "no column «nn»"),
        ({"treshold": 0.5}, "unknown setting"),
        ({"declared": {"sensitivity": 85}}, "share from 0 to 1"),
        ({"declared": {"agreement": 0.8}, "task": "binary"}, "only for diagnoses"),
        ({"truth": "n", "inputs": ["x"]}, "`positive`"),
        ({"system": "model.py"}, "write the system as"),
        ({"system": ["no-such-program"]}, "no program"),
        ({"system": "http://user:hunter2@127.0.0.1:{port}/"}, "token_env"),
        ({"system": "http://127.0.0.1:{port}/?api_key=hunter2"}, "token_env"),
        ({"headers": {"X-Api-Key": "hunter2"}}, "token_env"),
        ({"token_env": "hunter2"}, "token_env"),
        ({"persistent": True}, "applies only"),
    ],
)
def test_a_faulty_plan_is_refused_before_any_call(tmp_path, settings, message):
    write_cases(tmp_path)
    with serving() as service, pytest.raises(InputError, match=re.escape(message)) as raised:
        settings = {"system": service.url} | settings | {"top": settings.get("top", "").format(service.url)}
        if isinstance(settings["system"], str):
            settings["system"] = settings["system"].format(port=service.server_port)
        run_trial(write_plan(tmp_path, **settings), tmp_path / "out")
    assert not service.requests and not (tmp_path / "out").exists() and "hunter2" not in str(raised.value)


def test_the_plan_and_the_data_are_fixed_but_not_the_pace(tmp_path):
    write_cases(tmp_path)
    out, stored = tmp_path / "out", []
    watching = {"risk": lambda case: stored.append((out / "trial.json").exists()) or case["x"]}
    first = run_trial(write_plan(tmp_path, "python:a:b"), out, functions=watching)
    again = run_trial(write_plan(tmp_path, "python:a:b", concurrency=9, timeout=5), out, functions=watching)
    assert stored == [True] * 60 and again.sha256 == first.sha256 and again.reused == 60
    with pytest.raises(InputError, match=r"changed since: algorithms\.1\.threshold"):
        run_trial(write_plan(tmp_path, "python:a:b", threshold=0.4), out, functions=WORKING)
    write_cases(tmp_path, 58)
    with pytest.raises(InputError, match="changed since: data"):
        run_trial(write_plan(tmp_path, "python:a:b"), out, functions=WORKING)


def test_a_newer_damaged_or_foreign_folder_is_refused(tmp_path):
    write_cases(tmp_path)
    plan, out = write_plan(tmp_path, "python:a:b"), tmp_path / "out"
    run_trial(plan, out, functions=WORKING)
    for name, content, message in [
        ("journal.jsonl", "[]\n", r"journal\.jsonl:1: the file is damaged"),
        ("trial.json", '{"format": 2}', "newer Konsilium"),
        ("trial.json", None, "not a trial's folder"),
    ]:
        (out / name).write_text(content) if content else (out / name).unlink()
        with pytest.raises(InputError, match=message):
            run_trial(plan, out, functions=WORKING)


def test_inputs_keep_their_meaning_however_they_were_typed(tmp_path):
    path = tmp_path / "cases.csv"
    rows = [
        "a;b;code;smokes;seen;note;zip",
        "63;27,5;007;да;31.12.2025;кашель;12",
        "NA;много;12;Нет;1 февраля 2024;;13",
    ]
    path.write_text("\n".join(rows), "cp1251")
    assert input_values(read_table(path), ["A", "b", "code", "smokes", "seen", "note", "zip"], ["zip"]) == {
        "A": [63, None],
        "b": [27.5, "много"],
        "code": ["007", "12"],
        "smokes": [True, False],
        "seen": ["2025-12-31", "2024-02-01"],
        "note": ["кашель", None],
        "zip": ["12", "13"],
    }


@pytest.mark.parametrize(
    ("training", "passed", "status"),
    [(None, True, "not checked"), ("other", True, "met"), ("p7", False, "not met")],
)
def test_a_leak_means_no_pass_and_an_unchecked_one_is_stated(tmp_path, training, passed, status):
    cases = write_cases(tmp_path)
    rows = "".join(f"c{n},p{n},{n},{x},{ill}\n" for n, x, ill in cases)
    (tmp_path / "cases.csv").write_text("id,patient,n,x,ill\n" + rows)
    (tmp_path / "train.csv").write_text(f"id,patient,n,x,ill\nt1,{training},900,0.12345,1\n")
    plan = write_plan(tmp_path, "python:a:b", top='against = "train.csv"' if training else "")
    trial = run_trial(plan, tmp_path / "out", functions=WORKING)
    assert trial.passed is passed
    assert {clause.number: clause.status for clause in trial.clauses}["6.2.11"] == status
    assert any("not ruled out" in note for note in trial.evaluation.notes) == (training is None)


@pytest.mark.parametrize("what", ['cases = ["c7", "c8"]', 'columns = ["patient"]'])
def test_a_reviewed_leak_is_cleared_without_new_calls_and_stated_in_the_protocol(tmp_path, what):
    rows = "".join(f"c{n},p{n},{n},{x},{ill}\n" for n, x, ill in write_cases(tmp_path))
    (tmp_path / "cases.csv").write_text("id,patient,n,x,ill\n" + rows)
    (tmp_path / "train.csv").write_text("id,patient,n,x,ill\nt1,p7,900,0.12345,1\n")

    def trial(review=""):
        review = review and f'[[cleared]]\n{review}\nby = "Dr Orlova"\nreason = "Another person."'
        plan = write_plan(tmp_path, "python:a:b", top=f'against = "train.csv"\n{review}')
        return run_trial(plan, tmp_path / "out", functions=WORKING)

    assert trial().passed is False and trial('cases = ["c8"]').passed is False
    with pytest.raises(InputError, match="no case «c700»"):
        trial('cases = ["c700"]')
    cleared = trial(what)
    assert cleared.passed and cleared.reused == 60
    (statement,) = cleared.to_json()["leakage"]["reviews"]
    assert "Dr Orlova" in statement and "Another person." in statement and "c8" not in statement
    assert statement in trial_report(cleared).verdict.details
    assert statement in docx.Document(write_trial_reports(cleared, "en")[1]).element.xml


def test_an_input_that_repeats_the_reference_is_named_beside_the_verdict(tmp_path):
    cases = pl.DataFrame(write_cases(tmp_path), ["id", "x", "ill"], orient="row")
    cases = cases.with_columns(n=pl.col("ill").replace_strict({0: "home", 1: "ward"}))
    trial = run_trial(write_plan(tmp_path, "python:a:b"), tmp_path / "out", data=cases, functions=WORKING)
    (warning,) = trial.input_warnings
    assert "«n»" in warning and warning in trial_report(trial).verdict.details


def test_visits_of_one_patient_widen_the_intervals_under_any_usual_heading(tmp_path):
    visits = pl.DataFrame(write_cases(tmp_path) * 4, ["n", "x", "ill"], orient="row").with_row_index("id")
    plan, lows = write_plan(tmp_path, "python:a:b"), []
    for heading in ("ward", "patient", "Код пациента"):
        data = visits.with_columns(pl.col("n").alias(heading))
        trial = run_trial(plan, tmp_path / heading, data=data, functions=WORKING)
        lows.append(trial.evaluation["risk"].metrics["sensitivity"].low)
    assert lows[0] > lows[1] == lows[2]
    assert heading in read_table(trial.folder / "results/risk.csv").columns


def test_a_trial_folder_of_the_first_format_opens_whole(request, tmp_path):
    stored = shutil.copytree(request.path.parent / "data/format1", tmp_path / "stored")
    before = json.loads((stored / "trial/result.json").read_bytes())
    trial = run_trial(stored / "plan.toml", stored / "trial", functions={"risk": pytest.fail})
    assert trial.finished and trial.reused == 12 and trial.sha256 == before["plan"]["sha256"]
    assert (trial.calls[0].refused, trial.calls[0].failed, trial.evaluation["risk"].confusion) == (1, 1, (4, 1, 1, 4))
    assert trial.to_json()["calls"] == before["calls"] and all(map(Path.exists, write_trial_reports(trial)))


def test_clauses_follow_the_results(tmp_path):
    write_cases(tmp_path)
    top = 'sampling = "convenience"\nsize = { expected = { sensitivity = 0.9 }, half_width = 0.05 }'
    plan = write_plan(tmp_path, "python:a:b", top=top)
    trial = run_trial(plan, tmp_path / "out", functions={"risk": lambda case: 1 - case["x"] if case["n"] else None})
    unmet = {clause.number for clause in trial.clauses if clause.status == "not met"}
    assert unmet == {"6.2.12", "6.2.13", "6.3.1–6.3.2", "7.1.4", "7.1.8–7.1.9", "7.2.2", "7.2.3", "7.2.6"}


def test_a_word_among_an_input_s_numbers_is_named(tmp_path):
    write_cases(tmp_path)
    with (tmp_path / "cases.csv").open("a") as file:
        file.write("last,#DIV/0!,0.9,1\n")
    trial = run_trial(write_plan(tmp_path, "python:a:b"), tmp_path / "out", functions=WORKING)
    (warning,) = trial.input_warnings
    assert "«n» holds text among its numbers" in warning and warning in trial_report(trial).verdict.details


def test_metrics_on_the_results_table_counts_refusals_as_the_trial_did(tmp_path):
    write_cases(tmp_path)
    functions = {"risk": lambda case: {"score": case["x"]} if case["n"] % 20 else {"error": "out of range"}}
    tried = run_trial(write_plan(tmp_path, "python:a:b"), tmp_path / "out", functions=functions).evaluation["risk"]
    measured = evaluate_accuracy(tmp_path / "out/results/risk.csv", "ill", "reply_score", claims=tried.claims)
    again = measured["reply_score"]
    assert (again.refused, again.missing, again.refusals) == (tried.refused, 0, tried.refusals) and tried.refused


def test_the_command_prints_what_metrics_prints_and_writes_the_protocol(tmp_path, run):
    write_cases(tmp_path)
    with serving() as service:
        done = run("trial", write_plan(tmp_path, service.url), "--out", tmp_path / "out", "--json", "--lang", "ru")
    found = json.loads(done.stdout)
    words = ["--truth", "ill", "--score", "reply_score", "--threshold", "0.5", "--json"]
    measured = json.loads(run("metrics", tmp_path / "out/results/risk.csv", *words).stdout)
    assert done.returncode == 0 and found["passed"] is True and found.keys() >= measured.keys()
    assert found["algorithms"][0]["metrics"] == measured["algorithms"][0]["metrics"]
    assert json.loads((tmp_path / "out/result.json").read_text("utf-8")) == found
    protocol = docx.Document(tmp_path / "out/protocol.docx").element.xml
    assert all(text in protocol for text in (found["plan"]["sha256"], "не проверено", "Утечка данных не исключена"))
