"""A panel study as a report: the verdict first, then the evidence, then the method."""

from konsilium.language import Phrase
from konsilium.panel.comparisons import DOUBTFUL
from konsilium.panel.results import PanelResult
from konsilium.reports.document import Bullets, Report, Section, Tone, Verdict
from konsilium.reports.panel import matching, raters, scores


def panel_report(result: PanelResult) -> Report:
    """For `write_report`: HTML, XLSX, or a protocol in DOCX."""
    models = bool(result.models)
    notes = Section(Phrase("About the data", "О данных"), [Bullets(result.notes)], in_terminal=True)
    unsure = matching.details(result)
    sections = [
        *[notes] * bool(result.notes),
        *[scores.gate(result)] * bool(result.gate),
        *[scores.ranking(result)] * models,
        *[scores.by_depth(result)] * (models and result.k > 1),
        *(scores.subgroups(result) if models else []),
        scores.experts(result),
        raters.list_lengths(result),
        matching.summary(result),
        *[unsure] * bool(unsure.blocks),
        *[scores.by_hardness(result)] * models,
        *[scores.differences(result)] * bool(result.differences),
        *[raters.agreement(result)] * bool(result.pairs),
        raters.unshared(result),
        *([raters.lone_cases(result)] if models else []),
        _method(result),
    ]
    title = Phrase(
        "Diagnostic models against a panel of doctors", "Сравнение диагностических моделей с консилиумом врачей"
    )
    return Report(title, _verdict(result), sections, result.provenance, for_signing=True)


def _verdict(result: PanelResult) -> Verdict:
    verdicts = {model.name: model.verdict for model in result.models if model.verdict}
    line = Phrase("{}: {}.", "{}: {}.")
    basis = Phrase(
        "Cases: {:,}. Experts: {}. Diagnoses scored in each list: up to {}. Intervals: {:g}%.",
        "Случаев: {:,}. Экспертов: {}. Учтено диагнозов в списке: до {}. Доверительная вероятность: {:g}%.",
    ).format(result.cases, len(result.experts), result.k, round(100 * result.settings.confidence, 4))
    details = [*(line.format(name, verdict.text) for name, verdict in verdicts.items()), basis]
    standings = [(verdict.precision, verdict.recall) for verdict in verdicts.values()]
    above = standings.count(("above", "above"))
    unsettled = any(verdict.provisional or verdict.depends_on_doubtful for verdict in verdicts.values())
    tone: Tone = "good" if above else "bad" if all("below" in pair for pair in standings) else "plain"

    if result.gate:
        passed = Phrase("The release gate is passed", "Проверка выпуска пройдена")
        failed = Phrase("The release gate is failed", "Проверка выпуска не пройдена")
        checks = [line.format(check.difference.a, check.text) for check in result.gate]
        tone = "bad" if not result.passed else "warning" if any(c.depends_on_doubtful for c in result.gate) else "good"
        return Verdict(passed if result.passed else failed, tone, checks + details)
    if not verdicts:
        return Verdict(
            Phrase("No models: only the experts are compared", "Моделей нет: сравниваются только эксперты"),
            "plain",
            details,
        )
    if len(verdicts) == 1:
        headline, *details = details
    elif all("undefined" in pair for pair in standings):
        headline = Phrase("No verdict can be given", "Вывод сделать нельзя")
    else:
        precision, recall = (column.count("above") for column in zip(*standings, strict=True))
        counts = (
            Phrase("{2} of {3}", "{2} из {3}")
            if precision == recall == above
            else Phrase("{0} of {3} by precision, {1} by recall", "по точности {0} из {3}, по полноте {1}")
        )
        headline = Phrase(
            "Models shown to be closer to the doctors than they are to each other: {}{}",
            "Модели, у которых согласие с врачами значимо выше, чем у врачей между собой: {}{}",
        ).format(
            counts.format(precision, recall, above, len(verdicts)),
            Phrase(" (with the caveats below)", " (с оговорками ниже)") if unsettled else "",
        )
    return Verdict(headline, "warning" if unsettled else tone, details)


def _method(result: PanelResult) -> Section:
    settings = result.settings
    one_to_one = Phrase(
        "the size of the largest one-to-one matching of their top-k diagnoses",
        "размер наибольшего взаимно однозначного сопоставления их первых k диагнозов",
    )
    every_pair = Phrase(
        "the number of all matching pairs among their top-k diagnoses, which repeating a diagnosis inflates",
        "число всех совпавших пар среди их первых k диагнозов; повтор диагноза его завышает",
    )
    items = [
        Phrase(
            "The method is that of AIRI's article «How to Evaluate Medical AI»: a model is compared with each "
            "doctor, not with a vote of the doctors. The scores measure agreement, not correctness.",
            "Использован метод из статьи AIRI «How to Evaluate Medical AI»: модель сравнивается с каждым врачом, "
            "а не с итогом их голосования. Оценки измеряют согласие, а не правильность.",
        ),
        Phrase(
            "For two raters and one case, μ is {}. Precision P@k is the mean of μ / k². Recall R@k is the share of "
            "cases with μ > 0. Hits@k is the share of cases with a match to any expert.",
            "Для двух участников и одного случая μ — это {}. Точность P@k — среднее μ / k². Полнота R@k — доля "
            "случаев с μ > 0. Hits@k — доля случаев, где есть совпадение хотя бы с одним экспертом.",
        ).format(one_to_one if settings.overlap == "one-to-one" else every_pair),
        Phrase(
            "RPAD = ((1 − H) · max + H · mean of the model's P@k with each expert) / ((1 − H) · min + H · mean of "
            "P@k between experts). RRAD is the same with R@k. A case that a model skipped is a miss.",
            "RPAD = ((1 − H) · максимум + H · среднее P@k модели с каждым экспертом) / ((1 − H) · минимум + "
            "H · среднее P@k между экспертами). RRAD — то же для R@k. Пропущенный моделью случай — промах.",
        ),
        Phrase(
            "Intervals come from resampling the cases {:,} times, with the same draws for all raters. "
            "The verdict is at hardness 1; «not shown» means that the interval covers 1.",
            "Интервалы получены бутстрепом по случаям (выборок: {:,}), выборки общие для всех участников. "
            "Вывод делается при жёсткости 1; «не доказано» значит, что интервал накрывает 1.",
        ).format(settings.resamples),
        Phrase(
            "A pair of diagnoses is doubtful at a probability from {} to {}, or when people's votes are tied. "
            "A majority of votes overrides the matcher.",
            "Пара диагнозов сомнительна при вероятности от {} до {} или при равенстве голосов. "
            "Решение большинства имеет приоритет перед автоматическим сопоставлением.",
        ).format(*DOUBTFUL),
    ]
    return Section(Phrase("Method", "Методика"), [Bullets(items)])
