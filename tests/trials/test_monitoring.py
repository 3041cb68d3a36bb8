import json
from dataclasses import replace
from datetime import date

import numpy as np
import polars as pl
import pytest
from scipy.stats import hypergeom

from konsilium.accuracy.settings import Claims
from konsilium.errors import InputError
from konsilium.reports.files import render_report
from konsilium.reports.trials.monitoring import monitoring_report
from konsilium.trials.monitoring.cusum import alarms, binomial_step
from konsilium.trials.monitoring.drift import fisher_bound
from konsilium.trials.monitoring.log import LogColumns
from konsilium.trials.monitoring.planned import from_plan
from konsilium.trials.monitoring.watching import monitor
from tests.trials.services import write_plan
from tests.trials.years import CLAIMS, COLUMNS, year

LATE = pl.col("date") >= date(2025, 7, 1)


def subjects(result):
    return {alarm.subject for alarm in result.alarms}


@pytest.mark.parametrize("cases", [8, 100, 20_000])
def test_the_sum_spends_its_risk_and_no_more(cases):
    random, years = np.random.default_rng(cases), 400
    misses = random.binomial(cases, 0.15, (years, 12)).tolist()
    false = sum(any(alarms((binomial_step(count, cases, 0.15) for count in months), 0.02)) for months in misses)
    assert 0.1 < false / years < 1 - 0.98**12 + 0.04


def test_the_bound_is_never_below_fishers_test_and_close_where_it_matters():
    for count in range(41):
        exact = 2 * min(hypergeom.cdf(count, 340, count + 60, 40), hypergeom.sf(count - 1, 340, count + 60, 40))
        bound = fisher_bound(count, 40, 60, 300)
        assert bound >= min(1, exact) * (1 - 1e-9) and (exact > 0.01 or bound < 1.1 * exact)


def test_stable_years_are_quiet_and_a_fall_is_caught():
    assert sum(monitor(year(seed), CLAIMS, columns=COLUMNS).passed is False for seed in range(30)) <= 3
    for seed in range(8):
        fallen = [each for each in monitor(year(seed, fall=0.15), CLAIMS).alarms if each.subject == "sensitivity"]
        assert fallen and 6 <= fallen[0].period <= 8


@pytest.mark.parametrize("period", ["day", "week", "quarter"])
def test_any_period_catches_the_fall(period):
    assert subjects(monitor(year(1, fall=0.15), CLAIMS, period=period)) & {"sensitivity", "specificity"} == {
        "sensitivity"
    }


@pytest.mark.parametrize(
    ("metric", "kept", "broken", "prevalence"),
    [
        ("auc", 0.9, 0.96, None),
        ("ppv", 0.64, 0.75, None),
        ("ppv", 0.3, 0.45, 0.1),
        ("lr_negative", 0.2, 0.1, None),
        ("lr_positive", 4.2, 6.5, None),
        ("fpr", 0.2, 0.12, None),
        ("f1", 0.73, 0.82, None),
    ],
)
def test_every_kind_of_declared_metric_is_watched(metric, kept, broken, prevalence):
    verdicts = [
        monitor(year(2), Claims(0.0, declared={metric: x}, prevalence=prevalence)).passed for x in (kept, broken)
    ]
    assert verdicts == [True, False]


def test_counts_by_period_in_a_log_as_people_keep_it(tmp_path):
    rows = [
        "Дата;Пациент;Статус;Ответ;Ошибка;Исход",
        "31.01.2025 23:59;a;200;да;;да",
        "05.01.2025;b;200;нет;;да",
        "06.01.2025;b;200;да;;да",
        "07.01.2025;c;503;;нет памяти;нет",
        "08.01.2025;d;422;;нет возраста;нет",
        "09.01.2025;e;200;;;нет",
        "10.01.2025;f;200;нет;-;",
        "01.03.2025;a;200;да;;нет",
    ]
    (tmp_path / "log.csv").write_text("\n".join(rows), "cp1251")
    result = monitor(tmp_path / "log.csv", availability=0.5, claims=Claims(max_refusals=0.5))
    january, february, march = result.periods
    assert (january.calls, january.failed, january.refused, january.measurement.confusion) == (7, 2, 1, (1, 0, 1, 0))
    assert [january.shares[name].value for name in ("availability", "positive", "outcomes")] == [5 / 7, 1 / 3, 2 / 3]
    assert february.calls == 0 and march.measurement.confusion == (0, 1, 0, 0) and result.passed is None
    assert "Периодов без обращений" in render_report(monitoring_report(result), ".html", "ru").decode()


def test_late_outcomes_are_joined_by_id():
    log = year(3)
    outcomes = log.filter(pl.col("date") < date(2025, 11, 1)).select("id", "outcome").reverse()
    stray = pl.DataFrame({"id": [-1], "outcome": [True]})
    joined = monitor(log.drop("outcome"), CLAIMS, outcomes=pl.concat([outcomes, stray]))
    assert joined.periods[:10] == monitor(log, CLAIMS).periods[:10] and joined.periods[11].measurement.answered == 0
    assert joined.passed and any("not in the log: 1" in note for note in joined.notes)
    with pytest.raises(InputError, match="none of its ids"):
        monitor(log, CLAIMS, outcomes=stray)
    assert monitor(log.drop("outcome"), CLAIMS).passed is None


def test_outcomes_that_follow_the_answer_give_neither_a_false_alarm_nor_a_false_pass():
    def followed_up(log):
        return log.with_columns(pl.when((pl.col("score") >= 0) | (pl.col("id") % 4 == 0)).then("outcome"))

    assert monitor(followed_up(year(4)), CLAIMS).passed is None
    only_sensitivity = replace(CLAIMS, declared={"sensitivity": 0.85})
    masked = monitor(followed_up(year(4, fall=0.15)), only_sensitivity)
    assert masked.overall.measurement.metrics["sensitivity"].value > 0.85 and masked.passed is not True


def test_a_delay_keeps_early_events_from_biasing_the_last_periods():
    log = year(5).with_columns(pl.when(pl.col("outcome") | (pl.col("date") < date(2025, 10, 1))).then("outcome"))
    assert monitor(log, CLAIMS).passed is None
    assert monitor(log, CLAIMS, delay=92).passed is True


@pytest.mark.parametrize(
    ("change", "subject"),
    [
        (pl.when(LATE).then(pl.col("age") + 8).otherwise("age"), "age"),
        (pl.when(~LATE | (pl.col("id") % 5 > 0)).then("age"), "age"),
        (pl.when(LATE & (pl.col("id") % 5 == 0)).then(pl.lit("unknown")).otherwise("sex").alias("sex"), "sex"),
        (pl.when(LATE).then(pl.col("score") * 3).otherwise("score"), "Score"),
        (
            pl.when(LATE & (pl.col("id") % 7 == 0)).then(pl.lit("500")).otherwise("status").alias("status"),
            "availability",
        ),
        (pl.when(LATE & (pl.col("id") % 5 == 0)).then(pl.lit("отказ")).otherwise("status").alias("status"), "refusals"),
    ],
)
def test_each_change_raises_its_own_alarm_from_its_own_month(change, subject):
    result = monitor(year(6).with_columns(change), CLAIMS, columns=COLUMNS)
    assert subjects(result) == {subject} and result.alarms[0].period in (6, 7)


def test_drift_from_a_baseline_table_and_alarms_before_since():
    older = year(8).with_columns(pl.col("age") + 10).select("age", "sex")
    assert {each.period for each in monitor(year(7), CLAIMS, columns=COLUMNS, baseline=older).alarms} == set(range(12))
    down = pl.when(pl.col("date").dt.month() == 3).then(pl.lit("failed")).otherwise("status").alias("status")
    result = monitor(year(7).with_columns(down), CLAIMS, since=date(2025, 6, 1))
    assert result.passed and [each.period for each in result.earlier_alarms] == [2]


def test_agreement_of_diagnoses():
    wrong = (pl.col("id") % 10 == 0) | (LATE & (pl.col("id") % 10 < 4))
    log = year(9).select(
        "date", outcome=pl.lit("J45.0"), diagnoses=pl.when(wrong).then(pl.lit("I10")).otherwise(pl.lit("J45"))
    )
    result = monitor(log, Claims(declared={"agreement": 0.85}))
    assert [each.period for each in result.alarms if each.kind == "metric"] == list(range(6, 12))


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (pl.lit("lost").alias("status"), {}, "status is not known"),
        (pl.when(pl.col("id") > 0).then("date"), {}, "no date"),
        (pl.col("id"), {"claims": replace(CLAIMS, threshold=None)}, "--threshold"),
        (pl.col("id"), {"columns": LogColumns(truth="death")}, "no column «death»"),
        (pl.col("id"), {"availability": 99}, "as a share"),
    ],
)
def test_bad_input_is_named(change, options, message):
    with pytest.raises(InputError, match=message):
        monitor(year(0, 200).with_columns(change), **{"claims": CLAIMS} | options)


def test_the_command_fails_on_an_alarm(tmp_path, run):
    year(1, fall=0.2).write_csv(tmp_path / "log.csv")
    done = run("monitor", tmp_path / "log.csv", "--threshold", "0", "--declare", "se=85%", "--input", "age", "--json")
    found = json.loads(done.stdout)
    assert done.returncode == 1 and found["passed"] is False and len(found["periods"]) == 12
    assert (found["alarms"][0]["subject"], found["alarms"][0]["period"]) == ("sensitivity", "2025-07")


def test_a_handful_of_outcomes_gives_no_verdict():
    log = year(3).with_columns(pl.when(pl.col("id") % 200 == 0).then("outcome"))
    assert monitor(log, CLAIMS).passed is None


def test_a_log_need_not_have_the_columns_of_the_trials_plan(tmp_path):
    claims, columns, settings = from_plan(write_plan(tmp_path, "python:a:b", inputs=["age", "bmi"], threshold=0))
    result = monitor(year(1), claims, columns=columns, settings=settings)
    assert result.passed and "age" in result.drift and result.notes[-1].endswith("not checked: bmi.")


def test_outcomes_whose_ids_were_exported_as_floats_are_joined():
    log = year(1, 200)
    later = log.select(pl.col("id").cast(pl.Float64).cast(pl.String), "outcome")
    joined = monitor(log.drop("outcome"), CLAIMS, outcomes=later)
    assert joined.overall.measurement.confusion == monitor(log, CLAIMS).overall.measurement.confusion
