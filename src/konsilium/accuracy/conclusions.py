"""What 7.2.2 concludes at each stage."""

from collections.abc import Sequence

from konsilium.accuracy.results import AlgorithmResult
from konsilium.accuracy.settings import Stage
from konsilium.language import Phrase

_NO_VERDICT = Phrase(
    "No verdict: sensitivity and specificity were not both declared for {} (7.2.1).",
    "Заключение не даётся: для {} не заявлены чувствительность и специфичность (7.2.1).",
)
_PASSED = {
    "creation": Phrase(
        "Passed: the minimum values were reached by {} (7.2.2 a).",
        "Испытание пройдено: минимальные значения достигнуты для {} (7.2.2 а).",
    ),
    "internal": Phrase(
        "Internal testing passed: {} may be included in the system (7.2.2 b).",
        "Внутреннее тестирование пройдено: {} можно включить в СППВР (7.2.2 б).",
    ),
    "external": Phrase(
        "External testing passed: the declared metrics were reached by {} (7.2.2 c).",
        "Внешнее тестирование пройдено: заявленные метрики достигнуты для {} (7.2.2 в).",
    ),
    "monitoring": Phrase(
        "Monitoring passed: the declared metrics hold for {} (6.2.1.3).",
        "Мониторинг пройден: заявленные метрики соблюдаются для {} (6.2.1.3).",
    ),
}
_FAILED = {
    "creation": Phrase(
        "No pass: {} cannot yet be included in the product (7.2.2 a).",
        "Испытание не пройдено: {} пока нельзя включить в продукт (7.2.2 а).",
    ),
    "internal": Phrase(
        "Internal testing not passed: {} must be reworked or left out of the system (7.2.2 b).",
        "Внутреннее тестирование не пройдено: {} следует доработать или не использовать в СППВР (7.2.2 б).",
    ),
    "external": Phrase(
        "External testing not passed: because of {}, the result for the whole system is unsatisfactory (7.2.2 c).",
        "Внешнее тестирование не пройдено: из-за {} результаты испытания СППВР в целом неудовлетворительны (7.2.2 в).",
    ),
    "monitoring": Phrase(
        "Monitoring not passed: the declared metrics are not shown to hold for {} (6.2.1.3).",
        "Мониторинг не пройден: соблюдение заявленных метрик не показано для {} (6.2.1.3).",
    ),
}
_CONDITIONS_UNMET = Phrase(
    "No pass for {}: the conditions of a valid trial were not met.",
    "Испытание {} не пройдено: не выполнены условия его проведения.",
)


def overall(algorithms: Sequence[AlgorithmResult]) -> bool | None:
    outcomes = {algorithm.passed for algorithm in algorithms}
    return False if False in outcomes else None if None in outcomes else True


def conclude(algorithms: Sequence[AlgorithmResult], stage: Stage) -> Phrase:
    outcome = overall(algorithms)
    named = [algorithm for algorithm in algorithms if algorithm.passed is outcome]
    if outcome is not False:
        wording = _PASSED[stage] if outcome else _NO_VERDICT
    elif wanting := [algorithm for algorithm in named if algorithm.falls_short]:
        wording, named = _FAILED[stage], wanting
    else:
        wording = _CONDITIONS_UNMET
    return wording.format(", ".join(f"«{algorithm.name}»" for algorithm in named))
