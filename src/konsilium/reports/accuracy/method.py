"""How the numbers were made, for those who sign them."""

from collections.abc import Iterator

from konsilium.accuracy.evaluation import Evaluation
from konsilium.accuracy.names import CRITERION_NAMES, PURPOSE_NAMES, SAMPLING_NAMES, STAGE_NAMES
from konsilium.accuracy.results import AlgorithmResult
from konsilium.language import Phrase, join_phrases
from konsilium.reports.accuracy.cells import exact
from konsilium.reports.document import Bullets, Cell, Fields, Section

_UNSTATED = Phrase("not stated; taken as representative", "не указана; принята за репрезентативную")
_SCORES = Phrase(
    "A higher score means positive, and a score at or above the threshold is a positive answer. "
    "LR+ = Se/(1 − Sp), LR− = (1 − Se)/Sp, F1 = 2·Se·PPV/(Se + PPV).",
    "Чем выше оценка, тем вероятнее положительный случай; оценка не ниже порога — положительный ответ. "
    "ОППР = Чв/(1 − Сп), ОПОР = (1 − Чв)/Сп, F-мера = 2·Чв·ПЦПР/(Чв + ПЦПР).",
)
_DIAGNOSES = Phrase(
    "Diagnosis agreement is the share of answered cases whose first diagnosis is the main one (7.1.5.7). "
    "Any other declared metric must hold for each class against the rest.",
    "Совпадение диагнозов — доля случаев с ответом, где первый диагноз совпал с основным (7.1.5.7). "
    "Прочие заявленные метрики должны достигаться для каждого класса против остальных.",
)
_PREVALENCE = Phrase(
    "Where a prevalence is given, accuracy, PPV, NPV, F1 and calibration are corrected to it by Bayes' rule "
    "(7.1.8–7.1.9); the confusion matrix stays as counted.",
    "Если задана частота состояния, общая точность, ПЦПР, ПЦОР, F-мера и калибровка приведены к ней по формуле Байеса "
    "(7.1.8–7.1.9); матрица ошибок не пересчитывается.",
)
_ALWAYS = [
    Phrase(
        "Refusals stay out of the confusion matrix (6.3.3). A missing answer is not a refusal, and means no pass.",
        "Отказы не входят в матрицу ошибок (6.3.3). Пропуск ответа — не отказ; при пропусках испытание не пройдено.",
    ),
    Phrase(
        "Values are compared unrounded. One in a gap between the bands of 7.2.3 (0.60–0.61, 0.80–0.81) takes the "
        "lower band. The lowest band means no pass whatever was declared, one-sided use apart.",
        "Значения сравниваются без округления. Значение между диапазонами 7.2.3 (0,60–0,61; 0,80–0,81) относится "
        "к нижнему. При неприемлемом значении испытание не пройдено, кроме одностороннего использования.",
    ),
]


def method_section(evaluation: Evaluation) -> Section:
    settings, algorithms = evaluation.settings, evaluation.algorithms
    fields: list[tuple[str, Cell]] = [
        (Phrase("Standard", "Стандарт"), Phrase("GOST R 72313-2025, section 7", "ГОСТ Р 72313-2025, раздел 7")),
        (Phrase("Stage", "Этап"), STAGE_NAMES[settings.stage]),
        (Phrase("Sample", "Выборка"), SAMPLING_NAMES[settings.sampling] if settings.sampling else _UNSTATED),
        (Phrase("Confidence level", "Доверительная вероятность"), exact(settings.confidence)),
        *((each.name, join_phrases("; ", list(_terms(each)))) for each in algorithms),
    ]
    applies = {
        _SCORES: any("auc" in each.metrics for each in algorithms),
        _DIAGNOSES: any("agreement" in each.metrics for each in algorithms),
        _PREVALENCE: any(each.claims.prevalence for each in algorithms),
    }
    rules = [rule for rule, used in applies.items() if used]
    return Section(Phrase("Method", "Методика"), [Fields(fields), Bullets(rules + _ALWAYS)])


def _terms(algorithm: AlgorithmResult) -> Iterator[str]:
    claims = algorithm.claims
    if claims.purpose:
        yield PURPOSE_NAMES[claims.purpose]
    if claims.one_sided:
        yield Phrase("one-sided use", "одностороннее использование")
    if claims.threshold is not None:
        yield Phrase("threshold given: {}", "задан порог {}").format(exact(claims.threshold))
    if claims.search and not algorithm.binary:
        yield Phrase("criterion for a threshold: {}", "выбор порога: {}").format(CRITERION_NAMES[claims.search])
    if claims.require_confirmed:
        yield Phrase("declared metrics must be confirmed", "заявленные метрики должны быть подтверждены интервалом")
    yield Phrase("share of refusals allowed: {}", "допустимая доля отказов {}").format(exact(claims.max_refusals))
