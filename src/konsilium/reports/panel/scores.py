"""The sections on scores: the ranking, the panel itself, differences and subgroups."""

from collections.abc import Iterator

from konsilium.language import Phrase
from konsilium.panel.results import Difference, PanelResult, Score, Standing, Verdict
from konsilium.panel.settings import STRICT
from konsilium.reports.document import Block, Cell, Grid, Marked, Paragraph, Section
from konsilium.reports.panel import plots
from konsilium.reports.panel.words import CASES, EXPERT, HARDNESS, MODEL, score_cells, score_names
from konsilium.stats.estimate import Estimate

_FIT: dict[Standing, Marked] = {
    "above": Marked(Phrase("yes", "да"), "good"),
    "below": Marked(Phrase("no", "нет"), "bad"),
    "not_shown": Marked(Phrase("not shown", "не доказано")),
    "undefined": Marked("—"),
}


def ranking(result: PanelResult) -> Section:
    k = result.k
    header = [MODEL, *score_names(k), f"Hits@{k}", Phrase("Fit to join the panel", "Достойна войти в консилиум")]
    rows: list[list[Cell]] = [
        [model.name, *score_cells(model.score()), model.hits[-1], _fit_to_join(model.verdict)]
        for model in result.models
        if model.verdict
    ]
    note = Phrase(
        "Hardness 1: at a score of 1 the model agrees with the doctors as they agree with each other. "
        "«Fit to join» asks for both scores above 1 at hardness 0.",
        "Жёсткость 1: оценка 1 означает, что согласие модели с врачами такое же, как у врачей между собой. "
        "«Достойна войти» — обе оценки выше 1 при жёсткости 0.",
    )
    blocks: list[Block] = [Grid(header, rows, note=note)]
    if _is_scored(result):
        blocks.append(plots.ranking(result))
    return Section(Phrase("Models against the panel", "Модели в сравнении с консилиумом"), blocks, in_terminal=True)


def by_depth(result: PanelResult) -> Section:
    rows: list[list[Cell]] = [
        [model.name, k, *score_cells(model.score(k)), model.hits[k - 1]]
        for model in result.models
        for k in result.settings.depths
    ]
    note = Phrase(
        "Longer lists score higher and a wrong extra diagnosis costs nothing, so read every k.",
        "Длинный список повышает оценку, а лишний неверный диагноз её не снижает, поэтому важны все k.",
    )
    grid = Grid([MODEL, "k", "RPAD", "RRAD", "Hits"], rows, note=note)
    return Section(Phrase("Each k, at hardness 1", "Оценки для каждого k при жёсткости 1"), [grid], in_terminal=True)


def by_hardness(result: PanelResult) -> Section:
    rows: list[list[Cell]] = [
        [model.name, score.k, Marked(score.hardness, digits=2), *score_cells(score)]
        for model in result.models
        for score in model.scores
        if score.hardness != STRICT
    ]
    warning = Phrase(
        "Hardness 0 divides the model's best agreement with an expert by the worst agreement between two experts. "
        "Noise alone inflates such a score, so judge it by its lower limit.",
        "При жёсткости 0 лучшее согласие модели с экспертом делится на худшее согласие двух экспертов. "
        "Случайный разброс завышает такую оценку, поэтому судить следует по её нижней границе.",
    )
    curves = [plots.hardness_curves(result)] if _is_scored(result) else []
    blocks: list[Block] = [Paragraph(warning), *curves, Grid([MODEL, "k", HARDNESS, "RPAD", "RRAD"], rows)]
    return Section(Phrase("Lower hardness", "Оценки при меньшей жёсткости"), blocks)


def experts(result: PanelResult) -> Section:
    header = [EXPERT, CASES, *score_names(result.k), f"Hits@{result.k}"]
    rows: list[list[Cell]] = [
        [expert.name, expert.lists.answered, *score_cells(expert.score()), expert.hits[-1]] for expert in result.experts
    ]
    note = Phrase(
        "The intervals hold for this panel. The further these scores are from 1, the more its make-up matters.",
        "Интервалы относятся к данному составу экспертов. Чем дальше оценки от 1, тем сильнее от него зависит итог.",
    )
    title = Phrase("Each expert against the rest", "Согласие каждого эксперта с остальными")
    return Section(title, [Grid(header, rows, note=note)], in_terminal=True)


def gate(result: PanelResult) -> Section:
    header = [Phrase("Release", "Выпуск"), Phrase("Baseline", "Базовая модель"), *_change_names(result.k)]
    outcomes = {
        True: Marked(Phrase("passed", "пройдена"), "good"),
        False: Marked(Phrase("failed", "не пройдена"), "bad"),
    }
    rows = [[*_difference_cells(check.difference), outcomes[check.passed]] for check in result.gate]
    grid = Grid([*header, Phrase("Gate", "Проверка")], rows)
    return Section(Phrase("Release gate", "Проверка выпуска"), [grid], in_terminal=True)


def differences(result: PanelResult) -> Section:
    note = Phrase(
        "Hardness 1, on the same cases. Each interval holds alone: among many pairs, some exclude 0 by chance.",
        "Жёсткость 1, одни и те же случаи. Поправки на множественные сравнения нет: при большом числе пар "
        "отдельные различия могут быть случайными.",
    )
    header = [MODEL, Phrase("Minus", "Сравнивается с"), *_change_names(result.k)]
    grid = Grid(header, [_difference_cells(difference) for difference in result.differences], note=note)
    return Section(Phrase("Differences between models", "Различия между моделями"), [grid])


def subgroups(result: PanelResult) -> Iterator[Section]:
    for column in dict.fromkeys(group.column for group in result.subgroups):
        groups = [group for group in result.subgroups if group.column == column]
        rows: list[list[Cell]] = [
            [
                model.name,
                group.value or Phrase("(blank)", "(пусто)"),
                group.cases,
                *_headline(group.models[place].scores),
            ]
            for place, model in enumerate(result.models)
            for group in groups
        ]
        note = Phrase(
            "Hardness 1. In each subgroup a model is compared with the experts' agreement on those same cases.",
            "Жёсткость 1. В каждой подгруппе модель сравнивается с согласием экспертов на тех же случаях.",
        )
        grid = Grid([MODEL, column, CASES, *score_names(result.k)], rows, note=note)
        yield Section(Phrase("By «{}»", "По признаку «{}»").format(column), [grid], in_terminal=True)


def _headline(scores: tuple[Score, ...]) -> list[Cell]:
    return score_cells(max(scores, key=lambda score: (score.k, score.hardness)))


def _is_scored(result: PanelResult) -> bool:
    return any(model.score().rpad.value is not None for model in result.models)


def _fit_to_join(verdict: Verdict) -> Marked:
    weakest_first: list[Standing] = ["below", "undefined", "not_shown", "above"]
    return _FIT[min(verdict.lenient_precision, verdict.lenient_recall, key=weakest_first.index)]


def _change_names(k: int) -> list[str]:
    return [f"Δ {name}" for name in score_names(k)]


def _difference_cells(difference: Difference) -> list[Cell]:
    def marked(change: Estimate) -> Marked:
        return Marked(change, "good" if (change.low or 0) > 0 else "bad" if (change.high or 0) < 0 else "plain")

    return [difference.a, difference.b, marked(difference.rpad), marked(difference.rrad)]
