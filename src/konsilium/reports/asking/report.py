"""How many cases a model answered, what that cost, and with which prompt."""

from collections import Counter

from konsilium.language import Phrase
from konsilium.reports.document import Block, Fields, Grid, Paragraph, Report, Section, Verdict
from konsilium.trials.asking.results import AskResult

_HEADER = (
    Phrase("Rater", "Оценщик"),
    Phrase("Answered", "С диагнозами"),
    Phrase("Unreadable", "Не разобрано"),
    Phrase("Refused", "Отказы"),
    Phrase("Failed", "Сбои"),
)


def ask_report(result: AskResult) -> Report:
    counts, usage = result.counts(), result.usage
    answered = sum(statuses["answered"] for statuses in counts.values())
    headline = Phrase("Replies with diagnoses: {:,} of {:,}.", "Ответов с диагнозами: {:,} из {:,}.")
    failures = [
        Phrase("Failed calls ({}): {:,}.", "Сбоев ({}): {:,}.").format(reason, count)
        for reason, count in Counter(answer.error for answer in result.replies if answer.error).items()
    ]
    if usage.failed:
        failures.append(Phrase("Run the command again to retry only those.", "Повторный запуск дозапросит только их."))
    verdict = Verdict(
        headline.format(answered, len(result.replies)),
        "bad" if failures else "good" if answered == len(result.replies) else "warning",
        [*failures, *result.notes],
    )
    blocks: list[Block] = [Grid(_HEADER, [[rater, *statuses.values()] for rater, statuses in counts.items()])]
    if result.stability:
        header = [
            _HEADER[0],
            Phrase("Same first diagnosis in every repeat", "Первый диагноз одинаков во всех повторах"),
        ]
        blocks.append(Grid(header, list(result.stability.items())))
    model = Fields(
        [
            (Phrase("Address", "Адрес"), result.model.url),
            (Phrase("Request", "Запрос"), ", ".join(f"{k} = {v}" for k, v in result.model.sampling().items())),
            (Phrase("Returned version", "Версия по ответу сервера"), "; ".join(usage.versions)),
            (Phrase("Dates of the replies", "Даты ответов"), f"{usage.first_date} – {usage.last_date}"),
            (Phrase("Tokens sent in this run", "Токенов отправлено за запуск"), usage.input_tokens),
            (Phrase("Tokens received in this run", "Токенов получено за запуск"), usage.output_tokens),
        ]
    )
    sections = [
        Section(Phrase("Replies", "Ответы"), blocks, in_terminal=True),
        Section(Phrase("Model", "Модель"), [model], in_terminal=True),
        Section(Phrase("Prompt", "Промпт"), [Paragraph(line) for line in result.prompt.splitlines() if line]),
    ]
    title = Phrase("Diagnoses from {}", "Диагнозы модели {}").format(result.model.name)
    return Report(title, verdict, sections, result.provenance)
