"""The tables behind the summary: cut-offs, refusals, comparisons, subgroups, classes and calibration."""

from collections.abc import Iterator, Sequence

from konsilium.accuracy.comparisons import Comparison
from konsilium.accuracy.names import CRITERION_NAMES, METRIC_NAMES, SHORT_NAMES
from konsilium.accuracy.results import AlgorithmResult, Measurement
from konsilium.accuracy.rounding import value_digits
from konsilium.language import Phrase
from konsilium.reports.accuracy import cells
from konsilium.reports.accuracy.cells import ALGORITHM, CASES, COUNTS, METRIC, THRESHOLD
from konsilium.reports.document import Cell, Grid, Marked

Algorithms = Sequence[AlgorithmResult]

_MOST_CLASSES = 30
_OF = Phrase("{}: {}", "{}: {}")


def cut_offs_grid(algorithms: Algorithms) -> Grid:
    rows: list[list[Cell]] = [
        [
            each.name,
            Marked(CRITERION_NAMES[cut.criterion], "warning" if cut.criterion == each.claims.search else "plain"),
            cells.floors(cut.floors),
            cells.unrounded(cut.threshold),
            cut.sensitivity,
            cut.specificity,
        ]
        for each in algorithms
        for cut in each.cut_offs
    ]
    header = [ALGORITHM, Phrase("Criterion", "Критерий"), Phrase("Floors", "При условии"), THRESHOLD]
    note = Phrase(
        "Picked on these data, so Se and Sp are flattered. Test the chosen threshold on other cases.",
        "Пороги подобраны на этих данных, поэтому Чв и Сп завышены. Выбранный порог проверяют на других случаях.",
    )
    return Grid([*header, SHORT_NAMES["sensitivity"], SHORT_NAMES["specificity"]], rows, note=note)


def refusal_grids(algorithms: Algorithms) -> Iterator[Grid]:
    for each in algorithms:
        if refusals := each.refusals:
            shares = {Phrase("all", "все"): refusals.share, **refusals.by_class}
            yield Grid(
                [Phrase("Cases", "Случаи"), Phrase("Share refused", "Доля отказов")],
                [[name, cells.number(share)] for name, share in shares.items()],
                each.name,
            )
            worst = refusals.if_wrong
            rows: list[list[Cell]] = [
                [METRIC_NAMES[metric], cells.judged(each, metric), cells.judged(each, metric, estimate)]
                for metric, estimate in worst.metrics.items()
                if estimate.value is not None
            ]
            if worst.confusion:
                rows.insert(0, [COUNTS, cells.counts(each.confusion), cells.counts(worst.confusion)])
            header = [
                Phrase("Without refusals", "Без отказов"),
                Phrase("If all were wrong", "Если все отказы — ошибки"),
            ]
            yield Grid([METRIC, *header], rows)


def comparisons_grid(comparisons: Sequence[Comparison], confidence: float) -> Grid:
    several, level = len(comparisons) > 1, round(1 - confidence, 12)
    rows: list[list[Cell]] = []
    for pair in comparisons:
        for metric, test in pair.tests.items():
            main = metric == pair.metric
            shared = Phrase("{:,} of {:,}", "{:,} из {:,}").format(pair.cases, pair.cases + pair.left_out)
            opening: list[Cell] = [f"{pair.a} − {pair.b}", shared if pair.left_out else pair.cases]
            row: list[Cell] = [SHORT_NAMES[metric], cells.number(test.difference), _p_value(test.p_value, level)]
            adjusted = [_p_value(pair.p_adjusted, level) if main else None] * several
            rows.append([*(cell if main else None for cell in opening), *row, *adjusted])
    header = [Phrase("Pair", "Пара"), CASES, METRIC, Phrase("Difference", "Разность"), "p"]
    note = Phrase(
        "Each pair is compared on the cases that both answered.",
        "Каждая пара сравнивается на случаях, где ответили оба алгоритма.",
    )
    return Grid(header + [Phrase("p, Holm", "p по Холму")] * several, rows, note=note)


def _p_value(p: float | None, level: float) -> Cell:
    if p is None:
        return "—"
    return Marked(p, digits=value_digits(p, [level])) if p else "< 1e−300"


def subgroup_grids(algorithms: Algorithms) -> Iterator[Grid]:
    for each in algorithms:
        for column in dict.fromkeys(group.column for group in each.subgroups):
            groups = [group for group in each.subgroups if group.column == column]
            metrics = _defined(groups, ("auc", "sensitivity", "specificity", "ppv", "agreement"))
            rows = [[group.value, group.answered, *cells.numbers(group, metrics)] for group in groups]
            header = [column, Phrase("Answers", "Ответов"), *(SHORT_NAMES[metric] for metric in metrics)]
            yield Grid(header, rows, _OF.format(each.name, column))


def class_grids(algorithms: Algorithms) -> Iterator[Grid]:
    for each in algorithms:
        classes = each.classes[:_MOST_CLASSES]
        metrics = _defined(classes, ("sensitivity", "specificity", "ppv"))
        rows = [[one.name, cells.counts(one.confusion), *cells.numbers(one, metrics)] for one in classes]
        more = Phrase(
            "The {} commonest of {:,} classes; --json has them all.",
            "Показаны {} самых частых классов из {:,}; все есть в --json.",
        ).format(len(classes), len(each.classes))
        header = [Phrase("Class", "Класс"), COUNTS, *(SHORT_NAMES[metric] for metric in metrics)]
        yield Grid(header, rows, each.name, more if len(each.classes) > len(classes) else "")


def _defined(measurements: Sequence[Measurement], metrics: Sequence[str]) -> list[str]:
    present = {name for one in measurements for name, estimate in one.metrics.items() if estimate.value is not None}
    return [metric for metric in metrics if metric in present]


def calibration_grid(algorithms: Algorithms) -> Grid:
    rows: list[list[Cell]] = [
        [each.name, cells.number(each.calibration.brier), each.calibration.baseline]
        for each in algorithms
        if each.calibration
    ]
    header = [ALGORITHM, Phrase("Brier score", "Оценка Брайера"), Phrase("Without the algorithm", "Без алгоритма")]
    note = Phrase(
        "Lower is better; without the algorithm, everyone is given the prevalence. "
        "It means something only if the scores are meant as probabilities.",
        "Чем меньше, тем лучше; без алгоритма всем приписывается частота состояния. "
        "Оценка имеет смысл, только если алгоритм выдаёт вероятности.",
    )
    return Grid(header, rows, note=note)
