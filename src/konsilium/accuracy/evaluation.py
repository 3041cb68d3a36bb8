"""Section 7 of the standard, for answers in memory or for four counts."""

import html
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Self

from konsilium.accuracy.answers import Answers, Cases, DiagnosisAnswers
from konsilium.accuracy.comparisons import Comparison, compare
from konsilium.accuracy.conclusions import conclude, overall
from konsilium.accuracy.confusion import Confusion
from konsilium.accuracy.diagnoses import evaluate_diagnoses
from konsilium.accuracy.names import METRIC_NAMES
from konsilium.accuracy.results import AlgorithmResult
from konsilium.accuracy.rounding import describe
from konsilium.accuracy.sameness import Sameness
from konsilium.accuracy.sample import Sample
from konsilium.accuracy.scores import evaluate_confusion, evaluate_scores
from konsilium.accuracy.settings import Claims, Settings
from konsilium.errors import InputError, suggest
from konsilium.language import Phrase
from konsilium.provenance import Provenance
from konsilium.stats.clusters import count_units

MAX_ALGORITHMS = 100
MAX_COUNT = 10**12


@dataclass(frozen=True)
class Evaluation:
    algorithms: tuple[AlgorithmResult, ...]
    comparisons: tuple[Comparison, ...]
    settings: Settings
    provenance: Provenance
    notes: tuple[str, ...] = ()

    def __getitem__(self, name: str) -> AlgorithmResult:
        known = {algorithm.name: algorithm for algorithm in self.algorithms}
        if name not in known:
            raise InputError(
                Phrase("No algorithm «{}». {}", "Нет алгоритма «{}». {}").format(name, suggest(name, known))
            )
        return known[name]

    @property
    def passed(self) -> bool | None:
        """False if any algorithm failed; None if none did but some got no verdict."""
        return overall(self.algorithms)

    @property
    def conclusion(self) -> Phrase:
        return conclude(self.algorithms, self.settings.stage)

    def with_objection(self, reason: str, algorithm: str | None = None) -> Self:
        """Add a reason for no pass, such as leakage, to one algorithm or to all."""
        target = None if algorithm is None else self[algorithm]
        algorithms = (
            replace(each, faults=(*each.faults, reason)) if target is None or each is target else each
            for each in self.algorithms
        )
        return replace(self, algorithms=tuple(algorithms))

    def to_json(self) -> dict[str, object]:
        return {
            "passed": self.passed,
            "conclusion": str(self.conclusion),
            "algorithms": [algorithm.to_json() for algorithm in self.algorithms],
            "comparisons": [comparison.to_json() for comparison in self.comparisons],
            "notes": list(map(str, self.notes)),
            "provenance": vars(self.provenance),
        }

    def _repr_html_(self) -> str:
        rows = [["", *(each.name for each in self.algorithms)]]
        for metric, name in METRIC_NAMES.items():
            cells = [
                describe(each.metrics[metric], each.limits(metric)) if metric in each.metrics else ""
                for each in self.algorithms
            ]
            rows += [[name, *cells]] if any(cells) else []
        table = "".join("<tr>" + "".join(f"<td>{html.escape(cell)}</td>" for cell in row) + "</tr>" for row in rows)
        said = [f"{each.name}: {text}" for each in self.algorithms for text in (*each.objections, *each.notes)]
        items = "".join(f"<li>{html.escape(text)}</li>" for text in (*said, *self.notes))
        return f"<p><b>{html.escape(self.conclusion)}</b></p><table>{table}</table><ul>{items}</ul>"


def evaluate_answers(
    answers: Sequence[Answers | DiagnosisAnswers],
    settings: Settings | None = None,
    cases: Cases | None = None,
    inputs: Mapping[str, str] | None = None,
) -> Evaluation:
    """Judge each algorithm, and compare those that share their reference values. `inputs` are hashes by file name."""
    settings = settings or Settings()
    _check_names([each.name for each in answers])
    sample = Sample.of(len(answers[0].truth), cases or Cases())  # type: ignore[arg-type]
    sameness = Sameness(settings)
    results, contenders = zip(
        *(
            evaluate_scores(each, sample, settings)
            if isinstance(each, Answers)
            else evaluate_diagnoses(each, sample, settings, sameness)
            for each in answers
        ),
        strict=True,
    )
    recorded = _recorded(settings, results)
    if sameness.compared_codes:
        recorded["icd_depth"] = settings.icd_depth
    if sameness.compared_text:
        recorded["matcher"] = sameness.matcher.name
    provenance = Provenance(dict(inputs or {}), recorded, settings.seed)
    notes = tuple(_notes(sample, sameness, settings))
    return Evaluation(results, compare(contenders, sample, settings), settings, provenance, notes)


def evaluate_counts(
    tp: int,
    fp: int,
    fn: int,
    tn: int,
    claims: Claims | None = None,
    settings: Settings | None = None,
    name: str = "algorithm",
) -> Evaluation:
    """Judge one algorithm from its confusion matrix."""
    claims, settings, counts = claims or Claims(), settings or Settings(), (tp, fp, fn, tn)
    if not all(isinstance(count, Integral) and 0 <= count <= MAX_COUNT for count in counts) or not any(counts):
        raise InputError(
            Phrase(
                "The four counts must be whole numbers from 0 to 10¹², and not all zero.",
                "Четыре значения должны быть целыми числами от 0 до 10¹², и не все нулевыми.",
            )
        )
    if claims.criterion or settings.auc_interval == "bootstrap":
        raise InputError(
            Phrase(
                "A criterion and a bootstrap need the scores of each case, not four counts.",
                "Для критерия и бутстрепа нужны оценки каждого случая, а не четыре числа.",
            )
        )
    confusion = Confusion(*map(int, counts))
    results = (evaluate_confusion(name, confusion, claims, settings),)
    return Evaluation(results, (), settings, Provenance({}, confusion._asdict() | _recorded(settings, results)))


def _check_names(names: list[str]) -> None:
    if not 1 <= len(names) <= MAX_ALGORITHMS:
        message = Phrase("Give from 1 to {} algorithms, not {}.", "Укажите от 1 до {} алгоритмов, а не {}.")
        raise InputError(message.format(MAX_ALGORITHMS, len(names)))
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(Phrase("The algorithm «{}» is named twice.", "Алгоритм «{}» указан дважды.").format(name))


def _recorded(settings: Settings, results: Sequence[AlgorithmResult]) -> dict[str, object]:
    shared = {name: value for name, value in vars(settings).items() if name not in ("seed", "icd_depth", "matcher")}
    return shared | {f"claims of {result.name}": result.claims.stated() for result in results}


def _notes(sample: Sample, sameness: Sameness, settings: Settings) -> Iterator[str]:
    if sample.units is not None:
        yield Phrase(
            "The {:,} cases come from {:,} patients; intervals and tests allow for that.",
            "Случаев {:,}, пациентов {:,}; интервалы и критерии учитывают повторные записи.",
        ).format(sample.size, count_units(sample.units))
    if sameness.compared_codes:
        yield Phrase(
            "ICD-10 codes are compared by their first {} characters.", "Коды МКБ-10 сравниваются по первым {} знакам."
        ).format(settings.icd_depth)
    if sameness.compared_text:
        yield Phrase(
            "Free-text diagnoses are compared by the matcher «{}». Wordings that it does not know, "
            "and compares by spelling alone: {:,}.",
            "Текстовые диагнозы сравнивает сопоставитель «{}». Незнакомых ему формулировок, "
            "сравниваемых только по написанию: {:,}.",
        ).format(sameness.matcher.name, len(sameness.matcher.unrecognised(sorted(sameness.compared_text))))
