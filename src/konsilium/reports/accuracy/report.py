"""An evaluation as a report: the verdict, the results, and the method."""

from collections.abc import Iterable, Iterator, Sequence

from konsilium.accuracy.evaluation import Evaluation
from konsilium.accuracy.results import AlgorithmResult
from konsilium.language import Phrase, join_phrases
from konsilium.reports.accuracy import details, plots, summary
from konsilium.reports.accuracy.cells import OUTCOME_TONES
from konsilium.reports.accuracy.method import method_section
from konsilium.reports.document import Block, Bullets, Grid, Report, Section, Verdict

_TITLE = Phrase("Quality of algorithms by GOST R 72313-2025", "Оценка качества алгоритмов по ГОСТ Р 72313-2025")


def accuracy_report(evaluation: Evaluation, title: str | None = None, sections: Sequence[Section] = ()) -> Report:
    """Further `sections` stand after the results and before the method."""
    algorithms = evaluation.algorithms
    said = _by_text((each, (*each.objections, *each.warnings)) for each in algorithms)
    verdict = Verdict(evaluation.conclusion, OUTCOME_TONES[evaluation.passed], said)
    results = [section for section in _result_sections(evaluation) if section.blocks]
    parts = [*results, *sections, method_section(evaluation)]
    return Report(title or _TITLE, verdict, parts, evaluation.provenance, for_signing=True)


def _result_sections(evaluation: Evaluation) -> Iterator[Section]:
    algorithms = evaluation.algorithms
    remarks = [*_by_text((each, each.remarks) for each in algorithms), *evaluation.notes]
    yield _section(Phrase("Summary table", "Итоговая таблица"), *summary.summary_grids(evaluation), Bullets(remarks))
    yield _section(
        Phrase("Assessment", "Оценка метрик"),
        summary.targets_grid(algorithms),
        summary.bands_grid(algorithms),
        *plots.band_figures(algorithms),
    )
    yield Section(Phrase("ROC analysis", "ROC-анализ"), list(plots.roc_figures(algorithms)))
    yield _section(Phrase("Choice of a threshold (7.1.7)", "Выбор порога (7.1.7)"), details.cut_offs_grid(algorithms))
    yield _section(Phrase("Refusals (6.3.3)", "Отказы (6.3.3)"), *details.refusal_grids(algorithms))
    yield _section(
        Phrase("Paired comparisons", "Парные сравнения"),
        details.comparisons_grid(evaluation.comparisons, evaluation.settings.confidence),
    )
    yield _section(Phrase("Subgroups", "Подгруппы"), *details.subgroup_grids(algorithms))
    yield _section(
        Phrase("Each class against the rest", "Каждый класс против остальных"), *details.class_grids(algorithms)
    )
    yield _section(
        Phrase("Calibration", "Калибровка"),
        details.calibration_grid(algorithms),
        *plots.calibration_figures(algorithms),
    )


def _section(title: str, *blocks: Block) -> Section:
    def is_empty(block: Block) -> bool:
        return (isinstance(block, Grid) and not block.rows) or (isinstance(block, Bullets) and not block.items)

    return Section(title, [block for block in blocks if not is_empty(block)], in_terminal=True)


def _by_text(statements: Iterable[tuple[AlgorithmResult, Sequence[str]]]) -> list[str]:
    """Each statement once, after the names of the algorithms that it concerns."""
    concerned: dict[str, list[str]] = {}
    for algorithm, texts in statements:
        for text in texts:
            concerned.setdefault(text, []).append(algorithm.name)
    return [join_phrases(" — ", [", ".join(names), text]) for text, names in concerned.items()]
