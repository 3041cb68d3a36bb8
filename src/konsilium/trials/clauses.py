"""The standard's clauses, each met, not met or not checked. Nothing is met unless the trial itself shows it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from konsilium.accuracy.evaluation import Evaluation
from konsilium.accuracy.judging import PROMISING_FROM, Target, unacceptable
from konsilium.accuracy.results import AlgorithmResult, Measurement
from konsilium.datasets.frozen import OpenedCases
from konsilium.datasets.leakage.results import Leakage
from konsilium.datasets.sizing import SizePlan
from konsilium.language import Phrase, join_phrases

ClauseStatus = Literal["met", "not met", "not checked"]

CLAUSE_STATUS_NAMES: dict[ClauseStatus, Phrase] = {
    "met": Phrase("met", "выполнено"),
    "not met": Phrase("not met", "не выполнено"),
    "not checked": Phrase("not checked", "не проверено"),
}
_STATUSES: dict[bool | None, ClauseStatus] = {True: "met", False: "not met", None: "not checked"}
_REQUIREMENTS = {
    "6.2.1.2": Phrase("The data set is verified", "Набор данных верифицирован"),
    "6.2.3": Phrase("The testers are trained", "Испытатели подготовлены"),
    "6.2.5": Phrase("The data set follows GOST R 59921.5", "Набор данных подготовлен по ГОСТ Р 59921.5"),
    "6.2.6": Phrase("The choice of cases is documented", "Подбор случаев задокументирован"),
    "6.2.7": Phrase("Each case has inputs and an outcome", "У каждого случая есть входные признаки и исход"),
    "6.2.8": Phrase("The mix of kinds of case is recorded", "Указано соотношение видов случаев"),
    "6.2.9": Phrase("Several regions or schools take part", "Представлены разные регионы или школы"),
    "6.2.10": Phrase("No record was used in training", "Нет записей, использованных в обучении"),
    "6.2.11": Phrase(
        "No record was used in development or internal testing",
        "Нет записей, использованных при создании и внутреннем тестировании",
    ),
    "6.2.12": Phrase("The sample is representative or corrected", "Выборка репрезентативна или внесена поправка"),
    "6.2.13": Phrase("The sample size is justified and reached", "Размер выборки обоснован и достигнут"),
    "6.3.1–6.3.2": Phrase("Each case is fed in and its result kept", "Каждый случай подан, результат сохранён"),
    "6.3.3": Phrase("Refusals are kept, out of the matrix", "Отказы записаны и не входят в матрицу ошибок"),
    "7.1.1–7.1.3": Phrase("A confusion matrix for each algorithm", "Матрица ошибок для каждого алгоритма"),
    "7.1.4": Phrase("AUC, sensitivity, specificity, accuracy", "AUC, чувствительность, специфичность, точность"),
    "7.1.6": Phrase("Intervals at 95–99%", "Доверительные интервалы 95–99%"),
    "7.1.7": Phrase("The threshold is set beforehand", "Порог задан заранее"),
    "7.1.8–7.1.9": Phrase("Prevalence is allowed for", "Учтена частота состояния"),
    "7.2.1": Phrase("Sensitivity and specificity are declared", "Заявлены чувствительность и специфичность"),
    "7.2.2": Phrase("The declared metrics are reached", "Заявленные метрики достигнуты"),
    "7.2.3": Phrase("No value is unacceptably low", "Нет неприемлемо низких значений"),
    "7.2.4–7.2.5": Phrase("The floors for the purpose hold", "Соблюдены минимально приемлемые значения"),
    "7.2.6": Phrase("PPV and NPV are given", "Приведены ПЦПР и ПЦОР"),
}
LEAKAGE_UNCHECKED = Phrase(
    "Leakage was not ruled out: these cases may have been used to build the system (6.2.10–6.2.11).",
    "Утечка данных не исключена: эти случаи могли использоваться при создании системы (6.2.10–6.2.11).",
)
_NO_PASSPORT = Phrase("The data set has no passport.", "У набора данных нет паспорта.")
_UNRECORDED = Phrase("Not recorded in the data set.", "В наборе данных не указано.")
_NO_SAMPLING = Phrase("The way of sampling is not stated.", "Способ формирования выборки не указан.")


@dataclass(frozen=True)
class Clause:
    number: str
    status: ClauseStatus
    remark: str = ""

    @property
    def requirement(self) -> Phrase:
        return _REQUIREMENTS[self.number]

    def to_json(self) -> dict[str, object]:
        texts = {"clause": self.number, "requirement": self.requirement, "status": self.status, "remark": self.remark}
        return {name: str(text) for name, text in texts.items()}


def check_clauses(
    evaluation: Evaluation,
    cases: OpenedCases,
    leakage: Leakage | None,
    size: SizePlan | None,
    achieved: Mapping[str, tuple[int, int]],
) -> tuple[Clause, ...]:
    sized = {name: size.met_by(*counts) for name, counts in achieved.items()} if size else {}
    return (
        *_of_the_data(evaluation, cases),
        _of_leakage(evaluation, leakage),
        _of_sampling("6.2.12", evaluation),
        _of_each("6.2.13", sized, Phrase("No size was planned.", "Размер выборки не планировался.")),
        *_of_the_results(evaluation),
    )


def _clause(number: str, met: bool | None, otherwise: str = "") -> Clause:
    return Clause(number, _STATUSES[met], "" if met else otherwise)


def _of_each(number: str, met: Mapping[str, bool | None], why_unchecked: str = "") -> Clause:
    if failing := [name for name, each in met.items() if each is False]:
        return _clause(number, False, ", ".join(failing))
    return _clause(number, True if met and all(met.values()) else None, why_unchecked)


def _of_the_data(evaluation: Evaluation, cases: OpenedCases) -> Iterator[Clause]:
    passport = cases.dataset.passport if cases.dataset else None
    if evaluation.settings.stage == "external":
        if passport and passport.verified_by:
            yield Clause(
                "6.2.1.2", "met", Phrase("By its passport: {}", "По паспорту: {}").format(passport.verified_by)
            )
        else:
            yield _clause("6.2.1.2", None, _UNRECORDED if passport else _NO_PASSPORT)
    yield _clause("6.2.3", None, Phrase("For those who sign to attest.", "Подтверждают подписывающие протокол."))
    yield _clause("6.2.5", None, Phrase("Outside this check.", "В эту проверку не входит."))
    yield _clause("6.2.6", True if passport else None, _NO_PASSPORT)
    yield _clause("6.2.7", True)
    yield _clause("6.2.8", True if cases.mix() else None, _UNRECORDED)
    alone = Phrase(
        "Only one: check the system again wherever it is adopted.",
        "Только один: при внедрении нужна перепроверка в каждой организации.",
    )
    regions = cases.regions()
    yield _clause("6.2.9", len(regions) > 1 if regions else None, alone if regions else _UNRECORDED)


def _of_leakage(evaluation: Evaluation, leakage: Leakage | None) -> Clause:
    external = evaluation.settings.stage == "external"
    number = "6.2.11" if external else "6.2.10"
    if leakage is None:
        return _clause(number, None, Phrase("The plan names no set in `against`.", "В плане нет наборов в `against`."))
    if not leakage.passed or not leakage.complete:
        return _clause(number, None if leakage.passed else False, leakage.conclusion)
    checked = Phrase("Checked against {}, and no other set.", "Проверено только по наборам: {}.")
    remarks = [checked.format(", ".join(source.name for source in leakage.sources)), *leakage.reviews]
    return Clause(number, "met", join_phrases(" ", list(remarks)))


def _of_sampling(number: str, evaluation: Evaluation) -> Clause:
    settings = evaluation.settings
    sampled = settings.representative if settings.sampling else None
    met = {each.name: True if each.claims.prevalence else sampled for each in evaluation.algorithms}
    return _of_each(number, met, _NO_SAMPLING)


def _of_the_results(evaluation: Evaluation) -> Iterator[Clause]:
    def of_each(number: str, met: Iterable[bool | None], why_unchecked: str = "") -> Clause:
        return _of_each(number, dict(zip((each.name for each in algorithms), met, strict=True)), why_unchecked)

    algorithms = evaluation.algorithms
    mandatory = ("auc", "sensitivity", "specificity", "accuracy")
    yield of_each("6.3.1–6.3.2", (not each.missing for each in algorithms))
    yield _clause("6.3.3", True)
    yield of_each("7.1.1–7.1.3", (bool(each.answered and (each.confusion or each.classes)) for each in algorithms))
    yield of_each(
        "7.1.4",
        (None if each.classes else _has(each, mandatory) for each in algorithms),
        Phrase("Diagnoses have no AUC.", "Для диагнозов AUC не определена."),
    )
    yield of_each("7.1.6", (any(one.low is not None for one in each.metrics.values()) for each in algorithms))
    yield of_each("7.1.7", (bool(each.classes or each.confusion) and not each.exploratory for each in algorithms))
    yield _of_sampling("7.1.8–7.1.9", evaluation)
    yield of_each("7.2.1", (each.claims.declared.keys() >= {"sensitivity", "specificity"} for each in algorithms))
    yield of_each(
        "7.2.2",
        (_reached(each, [target for target in each.targets if not target.floor]) for each in algorithms),
        Phrase("Nothing was declared.", "Метрики не заявлены."),
    )
    yield of_each("7.2.3", (_acceptable(each) if each.bands else None for each in algorithms))
    yield of_each(
        "7.2.4–7.2.5",
        (_reached(each, [target for target in each.targets if target.floor]) for each in algorithms),
        Phrase("The plan sets no floors.", "В плане не заданы минимальные значения."),
    )
    yield of_each("7.2.6", (any(_has(one, ("ppv", "npv")) for one in each.classes or [each]) for each in algorithms))


def _has(measurement: Measurement, metrics: Sequence[str]) -> bool:
    return all(metric in measurement.metrics and measurement.metrics[metric].value is not None for metric in metrics)


def _reached(algorithm: AlgorithmResult, targets: Sequence[Target]) -> bool | None:
    return not any(target.objection(algorithm.claims.require_confirmed) for target in targets) if targets else None


def _acceptable(algorithm: AlgorithmResult) -> bool:
    measured = [Target(metric, PROMISING_FROM, algorithm.metrics[metric]) for metric in algorithm.bands]
    return not any(unacceptable(algorithm.claims, measured))
