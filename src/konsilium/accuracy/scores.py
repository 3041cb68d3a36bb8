"""An algorithm that answers with a score, or with yes or no."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from konsilium.accuracy.answers import Answers
from konsilium.accuracy.calibration import calibrate
from konsilium.accuracy.comparisons import Contender
from konsilium.accuracy.confusion import THRESHOLD_METRICS, Confusion
from konsilium.accuracy.coverage import Coverage
from konsilium.accuracy.curves import Curves
from konsilium.accuracy.intervals import NOT_REPRESENTATIVE, answer_metrics, confusion_metrics
from konsilium.accuracy.judging import targets
from konsilium.accuracy.results import AlgorithmResult, CutOff, Measurement, Refusals
from konsilium.accuracy.rounding import shown
from konsilium.accuracy.sample import Rows, Sample, check_length, selection
from konsilium.accuracy.settings import Claims, Criterion, Settings
from konsilium.accuracy.thresholds import choose_threshold
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.stats.auc import auc_estimate, resampled_auc
from konsilium.stats.estimate import Estimate
from konsilium.stats.roc import RocCurve

_NO_THRESHOLD = Phrase(
    "no threshold was given; pass --threshold, or --criterion to explore",
    "порог не задан; укажите --threshold или, для подбора, --criterion",
)
_NONE_FITS = Phrase("no threshold meets the floors", "ни один порог не даёт минимально приемлемых значений")
_ONE_CLASS = Phrase("a threshold cannot be picked without both classes", "без обоих классов порог подобрать нельзя")
_BINARY = Phrase("The answers are binary, so AUC is (Se + Sp)/2.", "Ответы бинарные, поэтому AUC = (Чв + Сп)/2.")
_MANY_SCORES = 5
_SHOWN_FLOOR = 0.9


@dataclass(frozen=True, eq=False)
class _Scored:
    truth: NDArray[np.bool_]
    scores: NDArray[np.float64]
    sample: Sample
    settings: Settings
    prevalence: float | None
    threshold: float | None
    why_no_threshold: str

    def measure(self, rows: Rows, curve: RocCurve | None = None) -> Measurement:
        truth, scores, units = self.truth[rows], self.scores[rows], self.sample.units_of(rows)
        curve, settings = curve or RocCurve.from_scores(truth, scores), self.settings
        if units is None and settings.auc_interval != "bootstrap":
            area = auc_estimate(curve, settings.confidence, settings.auc_interval)
        else:
            drawing = (settings.confidence, settings.auc_interval, settings.resamples, settings.seed)
            area = resampled_auc(curve, truth, scores, units, *drawing)
        confusion, metrics = None, dict.fromkeys(THRESHOLD_METRICS, Estimate.undefined(self.why_no_threshold))
        if self.threshold is not None:
            confusion, metrics = answer_metrics(truth, scores >= self.threshold, units, settings, self.prevalence)
        return Measurement(len(truth), confusion, {"auc": area, **metrics})


def evaluate_scores(answers: Answers, sample: Sample, settings: Settings) -> tuple[AlgorithmResult, Contender]:
    claims = answers.claims
    _check_claims(answers.name, claims, settings)
    truth, refused = sample.flags(answers.name, answers.truth), sample.flags(answers.name, answers.refused)
    scores = _checked_scores(answers, sample)
    coverage = Coverage(sample, refused, np.isnan(scores) & ~refused)
    rows = selection(coverage.answered)
    curve = RocCurve.from_scores(truth[rows], scores[rows])
    both_classes = bool(curve.positives and curve.negatives)
    binary = len(curve.thresholds) <= 2 and set(curve.thresholds.tolist()) <= {0, 1}

    threshold, criterion = claims.threshold, None if binary else claims.search
    if criterion:
        threshold = choose_threshold(curve, criterion, claims.floors, claims.prevalence)
    elif binary and threshold is None:
        threshold = 1.0
    why = _NO_THRESHOLD if not criterion else _NONE_FITS if both_classes else _ONE_CLASS
    scored = _Scored(truth, scores, sample, settings, claims.prevalence, threshold, why)
    result = _result(answers.name, claims, scored.measure(rows, curve), curve, threshold, settings, binary)

    if not binary and both_classes:
        result = replace(result, exploratory=criterion is not None and threshold is not None)
        if claims.threshold is None:
            result = replace(result, cut_offs=tuple(_cut_offs(curve, claims)))
        probabilities = curve.thresholds[-1] >= 0 and curve.thresholds[0] <= 1
        if probabilities and (settings.representative or claims.prevalence):
            del curve  # as large as the scores themselves, three times over
            given = (truth[rows], scores[rows], sample.units_of(rows), settings.confidence, claims.prevalence)
            result = replace(result, calibration=calibrate(*given))
    if refused.any():
        result = replace(result, refusals=_refusals(scored, coverage, binary))
    right = None if threshold is None else (scores >= threshold) == truth
    contender = Contender(answers.name, truth, coverage.answered, right, scores, binary, claims.prevalence is not None)
    return coverage.complete(result, scored.measure), contender


def evaluate_confusion(name: str, confusion: Confusion, claims: Claims, settings: Settings) -> AlgorithmResult:
    _check_claims(name, claims, settings)
    tp, fp, fn, tn = confusion
    curve = RocCurve(np.array([1.0, 0.0]), np.array([tp, tp + fn]), np.array([fp, fp + tn]))
    area = auc_estimate(curve, settings.confidence, settings.auc_interval)
    metrics = {"auc": area, **confusion_metrics(confusion, settings, claims.prevalence)}
    result = _result(name, claims, Measurement(sum(confusion), confusion, metrics), curve, None, settings, binary=True)
    return replace(result, threshold=claims.threshold)


def _result(
    name: str,
    claims: Claims,
    measured: Measurement,
    curve: RocCurve,
    threshold: float | None,
    settings: Settings,
    binary: bool,
) -> AlgorithmResult:
    both_classes = curve.positives and curve.negatives
    return AlgorithmResult(
        **vars(measured),
        name=name,
        claims=claims,
        threshold=threshold,
        binary=binary,
        targets=tuple(targets(claims, measured.metrics)),
        curves=Curves.of(curve, claims.prevalence, settings.representative) if both_classes else None,
        remarks=tuple(_remarks(curve, measured.metrics["auc"].value, threshold, binary)),
    )


def _check_claims(name: str, claims: Claims, settings: Settings) -> None:
    if "agreement" in claims.declared:
        message = Phrase(
            "{}: agreement can be declared only for diagnoses; for scores, declare accuracy.",
            "{}: agreement заявляется только для диагнозов; для оценок заявите accuracy.",
        )
        raise InputError(message.format(name))
    if claims.floors.keys() & {"ppv", "npv"} and claims.prevalence is None and not settings.representative:
        message = Phrase("{}: a floor on PPV or NPV cannot be applied: {}.", "{}: ПЦПР и ПЦОР не проверить: {}.")
        raise InputError(message.format(name, NOT_REPRESENTATIVE))


def _checked_scores(answers: Answers, sample: Sample) -> NDArray[np.float64]:
    scores = np.asarray(answers.scores)
    if scores.dtype == np.float32:
        scores = scores.astype(str)  # through text, a 32-bit 0.7 does not fall below a threshold of 0.7
    numbers = scores.astype(np.float64, copy=False).ravel()
    check_length(answers.name, len(numbers), sample.size)
    if infinite := sample.identify(np.isinf(numbers)):
        message = Phrase("{}: infinite scores ({}).", "{}: бесконечные оценки ({}).")
        raise InputError(message.format(answers.name, sample.name(infinite)))
    return numbers


def _remarks(curve: RocCurve, area: float | None, threshold: float | None, binary: bool) -> Iterator[str]:
    if area is not None and binary:
        yield _BINARY
    if area is not None and area < 0.5:
        yield Phrase(
            "AUC is {}, below 0.5: positive cases tend to score lower. Scores are never flipped; "
            "check their direction and the positive label.",
            "AUC равна {}, то есть ниже 0,5: у положительных случаев оценки ниже. Оценки не обращаются; "
            "проверьте их направление и положительную метку.",
        ).format(shown(area, [0.5]))
    if len(curve.thresholds) == 1:
        yield Phrase("Every case got the same answer.", "Для всех случаев получен один и тот же ответ.")
    elif (
        threshold is not None and len(curve.thresholds) and not curve.thresholds[-1] < threshold <= curve.thresholds[0]
    ):
        yield Phrase(
            "The scores run from {:g} to {:g}, so the threshold {:g} gives every case the same answer.",
            "Оценки лежат в пределах от {:g} до {:g}, поэтому при пороге {:g} ответ для всех случаев одинаков.",
        ).format(curve.thresholds[-1], curve.thresholds[0], threshold)
    yield from _codes_among_probabilities(curve)


def _codes_among_probabilities(curve: RocCurve) -> Iterator[str]:
    """Systems often write −1 or 999 for «no answer»."""
    scores = curve.thresholds
    if len(scores) < _MANY_SCORES:
        return
    for code, rest in ((scores[0], scores[1:]), (scores[-1], scores[:-1])):
        if code.is_integer() and not 0 <= code <= 1 and rest[-1] >= 0 and rest[0] <= 1:
            yield Phrase(
                "Every score lies between 0 and 1 except {:g}, which was judged as a score. "
                "If it marks a refusal, pass --refused.",
                "Все оценки лежат между 0 и 1, кроме {:g}; это значение учтено как оценка. "
                "Если так обозначен отказ, укажите его в --refused.",
            ).format(float(code))


def _cut_offs(curve: RocCurve, claims: Claims) -> Iterator[CutOff]:
    """The four criteria side by side. The two that need a floor on the other side take 0.9 if none was given."""
    implied: dict[Criterion, dict[str, float]] = {
        "youden": {},
        "balance": {},
        "max-sensitivity": {"specificity": _SHOWN_FLOOR},
        "max-specificity": {"sensitivity": _SHOWN_FLOOR},
    }
    for criterion, default in implied.items():
        floors = claims.floors if criterion == claims.search else default | dict(claims.floors)
        threshold = choose_threshold(curve, criterion, floors, claims.prevalence)
        if threshold is not None:
            point = np.count_nonzero(curve.thresholds > threshold)
            se, sp = curve.tp[point] / curve.positives, 1 - curve.fp[point] / curve.negatives
            yield CutOff(criterion, floors, threshold, float(se), float(sp))


def _refusals(scored: _Scored, coverage: Coverage, binary: bool) -> Refusals:
    truth, settings = scored.truth, scored.settings
    wrong = ~truth if binary else np.where(truth, -np.inf, np.inf)
    worst = replace(scored, scores=np.where(coverage.refused, wrong, scored.scores))
    classes = {Phrase("positive", "положительные"): truth, Phrase("negative", "отрицательные"): ~truth}
    return Refusals(
        coverage.refused_share(slice(None), settings),
        {name: coverage.refused_share(rows, settings) for name, rows in classes.items()},
        worst.measure(~coverage.missing),
    )
