"""The sample size and its justification (6.2.13)."""

import math
from collections.abc import Mapping

from konsilium.accuracy.names import METRIC_NAMES
from konsilium.datasets.sizing import Requirement, SizePlan
from konsilium.language import Phrase, join_phrases
from konsilium.reports.document import Block, Bullets, Cell, Grid, Marked, Paragraph, Report, Section, Verdict
from konsilium.stats.proportions import METHOD_NAMES

POSITIVES, NEGATIVES = Phrase("Positive", "Положительных"), Phrase("Negative", "Отрицательных")
_TITLE = Phrase("Sample size (6.2.13)", "Размер выборки (6.2.13)")


def size_report(plan: SizePlan) -> Report:
    classes = [
        (Phrase("{:,} positive", "положительным ({:,})"), plan.positives),
        (Phrase("{:,} negative", "отрицательным ({:,})"), plan.negatives),
    ]
    headline = Phrase(
        "Cases to enrol: {:,}, to have answers for {}.", "Нужно набрать случаев: {:,}, чтобы получить ответы по {}."
    ).format(plan.total, join_phrases(Phrase(" and ", " и "), [text.format(size) for text, size in classes if size]))
    assured = Phrase(
        "That is enough on average. With {:,}, each class is large enough nine times in ten.",
        "Этого достаточно в среднем. При {:,} случаях каждого класса хватит в девяти испытаниях из десяти.",
    ).format(plan.assured_total)
    others = join_phrases("; ", [_textbook(each) for each in plan.requirements])
    compared = Paragraph(
        Phrase("For comparison, cases of a class. {}.", "Для сравнения, случаев одного класса. {}.").format(others)
    )
    section = Section(Phrase("Justification", "Обоснование"), [*_justification(plan), compared], in_terminal=True)
    return Report(_TITLE, Verdict(headline, details=[assured] * (plan.assured_total > plan.total)), [section])


def size_section(plan: SizePlan, achieved: Mapping[str, tuple[int, int]]) -> Section:
    """`achieved` gives the positive and negative cases that each algorithm answered."""
    rows: list[list[Cell]] = [[Phrase("Planned", "По плану"), plan.positives, plan.negatives, None]]
    for name, counts in achieved.items():
        enough = plan.met_by(*counts)
        rows.append(
            [
                Phrase("Achieved: {}", "Получено: {}").format(name),
                *counts,
                Marked(enough, "good" if enough else "warning"),
            ]
        )
    header = ["", POSITIVES, NEGATIVES, Phrase("Enough", "Достаточно")]
    return Section(_TITLE, [Grid(header, rows), *_justification(plan)])


def _justification(plan: SizePlan) -> list[Block]:
    goals = plan.goals
    header = [Phrase("Metric", "Метрика"), Phrase("Expected", "Ожидается"), Phrase("Goal", "Цель")]
    header += [Phrase("Positive", "Положит."), Phrase("Negative", "Отрицат."), Phrase("Power", "Мощность")]
    rows: list[list[Cell]] = [
        [
            *(METRIC_NAMES[each.metric], Phrase("{:g}", "{:g}").format(goals.expected[each.metric]), _goal(plan, each)),
            *(
                each.positives or None,
                each.negatives or None,
                each.power or (goals.power if each.metric == "auc" else None),
            ),
        ]
        for each in plan.requirements
    ]
    notes = []
    if goals.expected.keys() != {"auc"}:
        method = Phrase("Intervals: {}, {:g}%, as in the verdict.", "Интервалы: {}, {:g}%, как в заключении.")
        notes.append(method.format(METHOD_NAMES[goals.interval], 100 * goals.confidence))
    if any(each.power for each in plan.requirements):
        notes.append(
            Phrase(
                "The power of each claim is exact, and is at least {:g} at this size and every larger one. "
                "The chance of confirming several claims at once is lower.",
                "Мощность для каждого заявленного значения точная и не ниже {:g} при этом и любом большем размере. "
                "Вероятность подтвердить несколько значений сразу ниже.",
            ).format(goals.power)
        )
    if "auc" in goals.declared:
        notes.append(
            Phrase(
                "AUC: for the logit interval, with Hanley and McNeil's variance; the power is approximate.",
                "AUC: для интервала в шкале логитов, с дисперсией Хэнли — Макнила; мощность приближённая.",
            )
        )
    sampling = Phrase("The classes are sampled apart", "Классы набираются раздельно")
    if goals.prevalence:
        sampling = Phrase("Share of positive cases: {:g}%", "Доля положительных случаев: {:g}%").format(
            100 * goals.prevalence
        )
    total = Phrase(
        "{}. Refusals allowed for: {:g}%. Cases to enrol: {:,}.",
        "{}. Запас на отказы: {:g}%. Нужно набрать случаев: {:,}.",
    )
    return [Grid(header, rows, digits=2), Bullets([*notes, total.format(sampling, 100 * goals.refusals, plan.total)])]


def _textbook(requirement: Requirement) -> Phrase:
    source = Phrase("where the power is first reached", "где мощность достигается впервые")
    if requirement.goal == "width":
        source = Phrase("by Buderer", "по Будерер")
    elif requirement.metric == "auc":
        source = Phrase("by Obuchowski", "по Обуховски")
    return Phrase("{}, {}: {:,}", "{}, {}: {:,}").format(
        METRIC_NAMES[requirement.metric], source, math.ceil(requirement.textbook)
    )


def _goal(plan: SizePlan, requirement: Requirement) -> Phrase:
    if requirement.goal == "width":
        return Phrase("an interval of ±{:g}", "интервал ±{:g}").format(plan.goals.half_width)
    return Phrase("lower limit ≥ {:g}", "нижняя граница ≥ {:g}").format(plan.goals.declared[requirement.metric])
