"""An algorithm that answers with a diagnosis: agreement (7.1.5.7), and each class against the rest."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

import numpy as np

from konsilium.accuracy.answers import DiagnosisAnswers
from konsilium.accuracy.comparisons import Contender
from konsilium.accuracy.coverage import Coverage, share_of
from konsilium.accuracy.intervals import answer_metrics
from konsilium.accuracy.judging import Target
from konsilium.accuracy.results import AlgorithmResult, ClassResult, Measurement, Refusals
from konsilium.accuracy.sameness import Sameness, icd_code
from konsilium.accuracy.sample import Rows, Sample, check_length
from konsilium.accuracy.settings import Claims, Settings
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.matching.exact import fold
from konsilium.stats.estimate import Estimate

_NO_CLASS = -1
_CLOSED = Phrase(
    "The answers are the reference's own labels, so each label is a class of its own. "
    "To merge synonyms, pass --matcher builtin.",
    "Ответы взяты из меток эталона, поэтому каждая метка — отдельный класс. "
    "Чтобы объединить синонимы, укажите --matcher builtin.",
)


def evaluate_diagnoses(
    answers: DiagnosisAnswers, sample: Sample, settings: Settings, sameness: Sameness
) -> tuple[AlgorithmResult, Contender]:
    _check(answers, sample)
    refused = sample.flags(answers.name, answers.refused)
    coverage = Coverage(sample, refused, np.array([given is None for given in answers.diagnoses]) & ~refused)
    answered = coverage.answered
    first = [(given if isinstance(given, str) else next(iter(given or ()), "")).strip() for given in answers.diagnoses]
    pairs = list(zip(answers.truth, first, strict=True))
    closed = sameness.is_closed_list(answers.truth, list(compress(first, answered)))
    right = sameness.same(pairs, closed) & answered

    def measure(rows: Rows) -> Measurement:
        return Measurement(
            len(right[rows]), None, {"agreement": share_of(right[rows], sample.units_of(rows), settings)}
        )

    names, place = sameness.classes(answers.truth, first, closed)
    actual, named = (np.array([place.get(text, _NO_CLASS) for text in texts]) for texts in (answers.truth, first))
    # The comparison with the case's own reference decides, so that the classes add up to the agreement.
    named = np.where(right, actual, np.where(named == actual, _NO_CLASS, named))
    kept_actual, kept_named, units = actual[answered], named[answered], sample.units_of(answered)
    classes = tuple(
        ClassResult(len(kept_actual), *answer_metrics(kept_actual == at, kept_named == at, units, settings, None), name)
        for at, name in enumerate(names)
    )
    refusals = None
    if refused.any():
        by_class = {names[at]: coverage.refused_share(actual == at, settings) for at in set(actual[refused]) if at >= 0}
        share = coverage.refused_share(slice(None), settings)
        refusals = Refusals(share, dict(sorted(by_class.items())), measure(~coverage.missing))

    overall = measure(answered)
    unclassed = _unclassed(int(np.count_nonzero(actual == _NO_CLASS)), len(names))
    claimed_by_class = bool(answers.claims.floors or answers.claims.declared.keys() - {"agreement"})
    result = AlgorithmResult(
        **vars(overall),
        name=answers.name,
        claims=answers.claims,
        targets=tuple(_targets(answers.claims, overall.metrics["agreement"], classes)),
        classes=classes,
        refusals=refusals,
        faults=unclassed if claimed_by_class else (),
        remarks=(
            *([_CLOSED] if closed else _equated(compress(pairs, right))),
            *(() if claimed_by_class else unclassed),
        ),
    )
    return coverage.complete(result, measure), Contender(answers.name, np.array(answers.truth, object), answered, right)


def _check(answers: DiagnosisAnswers, sample: Sample) -> None:
    for column in (answers.truth, answers.diagnoses):
        check_length(answers.name, len(column), sample.size)
    if blank := sample.identify(np.array([not (isinstance(text, str) and text.strip()) for text in answers.truth])):
        message = Phrase("{}: no main diagnosis ({}).", "{}: не указан основной диагноз ({}).")
        raise InputError(message.format(answers.name, sample.name(blank)))
    claims = answers.claims
    if claims.threshold is not None or claims.criterion or claims.prevalence or "auc" in claims.declared:
        message = Phrase(
            "{}: a threshold, a criterion, a prevalence and AUC apply to scores, not to diagnoses.",
            "{}: порог, критерий, частота состояния и AUC относятся к оценкам, а не к диагнозам.",
        )
        raise InputError(message.format(answers.name))


def _equated(agreeing: Iterable[tuple[str, str]]) -> Iterator[str]:
    """The matcher's part in the result, so that classes which it wrongly merges do not pass unseen."""
    counts = {
        pair: count
        for pair, count in Counter(agreeing).most_common()
        if fold(pair[0]) != fold(pair[1]) and not all(map(icd_code, pair))
    }
    if counts:
        yield Phrase(
            "Agreements in other words: {:,}, most often {}. For a closed list of classes, pass --matcher exact.",
            "Совпадений в иной формулировке: {:,}, чаще всего {}. Если это разные классы, укажите --matcher exact.",
        ).format(sum(counts.values()), "; ".join(f"«{a[:60]}» = «{b[:60]}»" for a, b in list(counts)[:3]))


def _unclassed(cases: int, classes: int) -> tuple[str, ...]:
    message = Phrase(
        "Only the {} commonest free-text diagnoses are scored as classes; cases with rarer ones ({:,}) count "
        "towards agreement alone.",
        "Как классы оценены только {} самых частых текстовых диагнозов; случаи с более редкими ({:,}) учтены "
        "лишь в совпадении диагнозов.",
    )
    return (message.format(classes, cases),) if cases else ()


def _targets(claims: Claims, agreement: Estimate, classes: Sequence[ClassResult]) -> Iterator[Target]:
    for floor, limits in ((False, claims.declared), (True, claims.floors)):
        for metric, limit in limits.items():
            if metric == "agreement":
                yield Target(metric, limit, agreement)
            else:
                each = [Target(metric, limit, one.metrics[metric], floor, one.name) for one in classes]
                unconfirmed = [target for target in each if target.status != "confirmed"]
                yield min(unconfirmed or each, key=Target.merit)
