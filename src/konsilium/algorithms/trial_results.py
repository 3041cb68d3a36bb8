"""The predictive values that trials showed, to stand beside each recommendation (7.2.6)."""

import datetime
from dataclasses import dataclass

import orjson

from konsilium.algorithms.algorithm import Algorithm
from konsilium.language import Phrase
from konsilium.stats.estimate import Estimate
from konsilium.storage.advice_tables import trial_results
from konsilium.storage.bulk import upsert
from konsilium.storage.database import DatabaseSource, using

_NEWEST_LAST = trial_results.select().order_by(trial_results.c.recorded)
_STAGES = {
    "internal": Phrase("internal trial", "внутреннее тестирование"),
    "external": Phrase("external trial", "внешнее тестирование"),
    "monitoring": Phrase("monitoring", "мониторинг"),
}


@dataclass(frozen=True)
class TrialResult:
    trial: str
    stage: str
    date: datetime.date
    cases: int
    prevalence: float | None
    """The predictive values hold at this prevalence."""
    passed: bool | None
    ppv: Estimate
    npv: Estimate

    def to_json(self) -> dict[str, object]:
        return vars(self) | {"date": self.date.isoformat(), "ppv": self.ppv.to_json(), "npv": self.npv.to_json()}


def describe_trial(result: TrialResult | None) -> Phrase:
    if result is None:
        return Phrase(
            "This version has had no trial here, so its PPV and NPV are unknown.",
            "Эта версия здесь не тестировалась, её ПЦПР и ПЦОР неизвестны.",
        )
    prevalence = Phrase(" at a prevalence of {:.1%}", " при распространённости {:.1%}")
    return Phrase(
        "PPV {}, NPV {}{} ({}, {:%d.%m.%Y}, cases: {}).{}", "ПЦПР {}, ПЦОР {}{} ({}, {:%d.%m.%Y}, случаев: {}).{}"
    ).format(
        _shown(result.ppv),
        _shown(result.npv),
        "" if result.prevalence is None else prevalence.format(result.prevalence),
        _STAGES.get(result.stage, result.stage),
        result.date,
        result.cases,
        Phrase(" The trial was NOT passed.", " Тестирование НЕ пройдено.") if result.passed is False else "",
    )


def _shown(estimate: Estimate) -> Phrase:
    if estimate.value is None:
        return Phrase("undefined", "не определена")
    form = "{:.3f}" if estimate.low is None or estimate.high is None else "{:.3f} ({:.3f}–{:.3f})"
    return Phrase(form, form).format(estimate.value, estimate.low, estimate.high)


def record_trial(
    db: DatabaseSource,
    algorithm: Algorithm,
    *,
    trial: str,
    stage: str,
    threshold: float,
    ppv: Estimate,
    npv: Estimate,
    prevalence: float | None,
    cases: int,
    passed: bool | None,
) -> None:
    """Keep a finished trial's result. Recording the same `trial` again replaces it."""
    row = {
        "fingerprint": algorithm.fingerprint,
        "trial": trial,
        "algorithm": algorithm.name,
        "threshold": threshold,
        "stage": stage,
        "ppv": orjson.dumps(ppv.to_json()).decode(),
        "npv": orjson.dumps(npv.to_json()).decode(),
        "prevalence": prevalence,
        "cases": cases,
        "passed": passed,
        "recorded": datetime.datetime.now(datetime.UTC).replace(tzinfo=None),
    }
    with using(db, create=True) as database, database.write() as connection:
        upsert(connection, trial_results, [row])


def last_trials(db: DatabaseSource) -> dict[tuple[str, float], TrialResult]:
    """By an algorithm's fingerprint and the threshold at which it was tried."""
    with using(db) as database, database.read() as connection:
        rows = {(row.fingerprint, row.threshold): row for row in connection.execute(_NEWEST_LAST)}
    return {
        key: TrialResult(
            row.trial,
            row.stage,
            row.recorded.date(),
            row.cases,
            row.prevalence,
            row.passed,
            Estimate(**orjson.loads(row.ppv)),
            Estimate(**orjson.loads(row.npv)),
        )
        for key, row in rows.items()
    }
