"""Prepared recommendations, and the trials that they carry."""

import json
from dataclasses import replace
from datetime import date, timedelta

import pytest

from konsilium.algorithms.registry import load_algorithm, register_model
from konsilium.algorithms.trial_results import record_trial
from konsilium.records.processing import process_patients
from konsilium.stats.estimate import Estimate
from konsilium.storage.database import using
from konsilium.storage.record_tables import extractions
from konsilium.workflows import advice
from konsilium.workflows.advice import NotPrepared, advise, prepare_advice
from tests.algorithms.patients import DAY, add, extractor
from tests.algorithms.test_models import MODEL

KDIGO = load_algorithm("kdigo-gfr")
YESTERDAY = str(date.today() - timedelta(1))
NOTE = (YESTERDAY, "СКФ 52 мл/мин. Диагноз: фибрилляция предсердий.")


@pytest.fixture
def db(database):
    with using(database, create=True) as opened:
        yield opened


def tried(db, algorithm, ppv, trial="a", threshold=None):
    record_trial(
        db,
        algorithm,
        trial=trial,
        stage="external",
        threshold=algorithm.threshold if threshold is None else threshold,
        ppv=Estimate(ppv, ppv - 0.1, ppv + 0.1, "Wilson"),
        npv=Estimate.undefined("no negative answers"),
        prevalence=0.3,
        cases=200,
        passed=True,
    )


def test_a_recommendation_carries_the_last_trial_of_that_very_algorithm(db):
    def ppv(**options):
        trial = advise("p", db, algorithms=["kdigo-gfr"], **options).items[0].trial
        return trial and trial.ppv.value

    add(db, NOTE)
    prepare_advice(db)
    tried(db, KDIGO, 0.2, threshold=4)
    tried(db, replace(KDIGO, version="0"), 0.3)
    tried(db, replace(KDIGO, population=()), 0.4)
    assert ppv() is None
    tried(db, KDIGO, 0.6, trial="b")
    tried(db, KDIGO, 0.7, trial="a")
    tried(db, KDIGO, 0.8, trial="c", threshold=4)
    assert ppv() == ppv(prepared=True) == 0.7


def test_prepared_equal_those_made_at_once_in_both_languages(db):
    add(db, NOTE)
    with pytest.raises(NotPrepared):
        advise("p", db, prepared=True)
    assert [prepare_advice(db), prepare_advice(db), prepare_advice(db, redo=True)] == [1, 0, 1]
    for language in ("en", "ru"):
        assert advise("p", db, prepared=True).to_json(language) == advise("p", db).to_json(language) | {
            "prepared": True
        }


def test_whatever_they_rest_on_outdates_them(db, tmp_path):
    def becomes_outdated():
        before = advise("p", db, prepared=True).outdated
        return before and prepare_advice(db) > 0 and not advise("p", db, prepared=True).outdated

    add(db, NOTE, (YESTERDAY, "Кашель."))
    add(db, NOTE, patient="other")
    prepare_advice(db)
    assert not becomes_outdated()
    add(db, {"id": "new", "date": YESTERDAY, "text": "Диагноз: ХСН."}, process=False)
    assert becomes_outdated()
    process_patients(db, ["p"], extractor())
    assert becomes_outdated()
    with db.write() as connection:
        connection.execute(extractions.update().values(extractor="0.2.0+abc"))
    assert becomes_outdated()
    (tmp_path / "model.json").write_text(json.dumps(MODEL))
    register_model(tmp_path, db)
    assert becomes_outdated()
    add(db, {"id": f"p-{YESTERDAY}-1", "date": YESTERDAY, "text": "Кашель."}, patient="other")
    assert becomes_outdated()


def test_they_last_until_a_birthday_a_stale_value_or_a_later_record(db):
    add(db, ("2024-07-01", "СКФ 52 мл/мин."), ("2025-09-01", "Кашель."))
    assert prepare_advice(db, on=DAY) == 1
    for last_day in (date(2025, 7, 1), date(2025, 8, 31), date(2026, 3, 9)):
        assert [prepare_advice(db, on=last_day + timedelta(days)) for days in (0, 1)] == [0, 1]


def test_workers_prepare_the_same(db, monkeypatch):
    add(db, *({"patient": f"p{n}", "date": YESTERDAY, "text": f"СКФ {10 + 20 * n} мл/мин."} for n in range(5)))
    monkeypatch.setattr(advice, "_WORTH_WORKERS", 0)
    monkeypatch.setattr(advice, "BATCH_PATIENTS", 2)
    assert prepare_advice(db, workers=2) == 5
    assert [advise(f"p{n}", db, prepared=True).items[2].advice.score for n in range(5)] == [6, 4, 3, 2, 1]


def test_commands(tmp_path, run):
    db = tmp_path / "k.db"
    add(db, NOTE, process=False)
    tried(db, KDIGO, 0.7)
    assert run("process", "--db", db).returncode == 0
    shown = run("advise", "p", "--db", db, "--prepared", "--lang", "ru").stdout
    assert "G3a: СКФ 52" in shown
    assert "ПЦПР 0,700 (0,600–0,800)" in shown
    unknown = run("advise", "p", "--db", db, "--algorithm", "findrisk")
    assert (unknown.returncode, "«findrisc»" in unknown.stderr) == (2, True)


def test_a_real_trial_puts_its_predictive_values_beside_the_advice(tmp_path, run):
    rates_and_truths = [(40, 1)] * 18 + [(40, 0)] * 2 + [(95, 0)] * 27 + [(95, 1)] * 3
    rows = [f"{number},60,{rate},{truth}" for number, (rate, truth) in enumerate(rates_and_truths)]
    (tmp_path / "cases.csv").write_text("\n".join(["id,age,egfr,ckd", *rows, "child,9,40,0"]))
    (tmp_path / "plan.toml").write_text(
        'stage = "internal"\ndataset = "cases.csv"\n[[algorithms]]\nname = "gfr"\nsystem = "algorithm:kdigo-gfr"\n'
        'inputs = ["age", "egfr"]\ntruth = "ckd"\nthreshold = 3\ndeclared = { sensitivity = 0.8, specificity = 0.8 }\n'
    )
    db = tmp_path / "k.db"
    add(db, NOTE)
    done = run("trial", tmp_path / "plan.toml", "--out", tmp_path / "out", "--db", db, "--json")
    assert json.loads(done.stdout)["algorithms"][0]["refused"] == 1, done.stderr
    trial = advise("p", db, algorithms=["kdigo-gfr"]).items[0].trial
    assert (trial.ppv.value, trial.npv.value, trial.prevalence) == pytest.approx((18 / 20, 27 / 30, 21 / 50))
