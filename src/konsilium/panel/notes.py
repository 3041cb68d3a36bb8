"""What a reader must know about the data before trusting the scores."""

from collections.abc import Iterator, Sequence

import numpy as np

from konsilium.language import Phrase
from konsilium.panel.answers import NOTHING, Answers
from konsilium.panel.comparisons import Comparisons
from konsilium.panel.layouts import Layout, is_long, wide_columns
from konsilium.panel.results import RaterResult
from konsilium.tables.table import Table

FEW_CASES = 30
_COMMA_LISTS = 0.5


def reading_notes(tables: Sequence[Table], layout: Layout, without_votes: bool) -> Iterator[Phrase]:
    for table in (table for table in tables if not is_long(table, layout)):
        if unread := [column for column, is_rater in wide_columns(table, layout).items() if not is_rater]:
            yield Phrase(
                "{}: columns that do not look like answers are passed over: {}. To score one, name it with --model.",
                "{}: столбцы, не похожие на ответы, пропущены: {}. Чтобы оценить такой столбец, укажите его в --model.",
            ).format(table.name, ", ".join(unread))
    if without_votes:
        yield Phrase("The table of judgements holds no votes.", "В таблице разметки нет ни одного голоса.")


def model_notes(models: Sequence[RaterResult]) -> Iterator[Phrase]:
    if strangers := [model.name for model in models if model.hits[-1].value == 0]:
        yield Phrase(
            "No diagnosis in common with any expert: {}. If this is not a model, choose the models with --model.",
            "Ни одного общего диагноза с экспертами: {}. Если это не модель, выберите модели через --model.",
        ).format(_some(strangers))


def study_notes(comparisons: Comparisons) -> Iterator[Phrase]:
    answers = comparisons.answers
    if len(answers.cases) < FEW_CASES:
        yield Phrase(
            "With so few cases ({}), the intervals are rough.", "Случаев мало ({}), и интервалы приблизительны."
        ).format(len(answers.cases))
    if answers.cases_without_experts:
        yield Phrase(
            "Cases that no expert saw are left out ({:,}): {}.",
            "Случаи, которых не видел ни один эксперт, исключены ({:,}): {}.",
        ).format(len(answers.cases_without_experts), _some(answers.cases_without_experts))
    if answers.cases_without_a_model:
        yield Phrase(
            "As asked, cases that some model has no answer for are left out ({:,}): {}. "
            "This flatters a model that chose which cases to skip.",
            "По запросу исключены случаи, на которые нет ответа у какой-либо модели ({:,}): {}. "
            "Это завышает оценку модели, которая сама выбирала, что пропустить.",
        ).format(len(answers.cases_without_a_model), _some(answers.cases_without_a_model))
    yield from _panel_notes(answers)
    for rater, name in enumerate(answers.raters):
        skipped = np.flatnonzero(~answers.answered[:, rater] & ~answers.failed[:, rater])
        if rater in answers.models and len(skipped):
            yield Phrase(
                "«{}» has no answer for {:,} of {:,} cases, which count as misses: {}.",
                "У «{}» нет ответа на случаи ({:,} из {:,}), они засчитаны как промахи: {}.",
            ).format(name, len(skipped), len(answers.cases), _some([answers.cases[case] for case in skipped]))
        if rater in answers.experts and answers.failed[:, rater].any():
            yield Phrase(
                "The failed calls of the expert «{}» count as cases unseen.",
                "Сбои вызовов эксперта «{}» засчитаны как непросмотренные случаи.",
            ).format(name)
        if _looks_unsplit(answers, rater):
            yield Phrase(
                "Each answer of «{}» was read as one diagnosis, though most hold commas. If they are lists, give "
                "--separator «,».",
                "Каждый ответ «{}» прочитан как один диагноз, хотя в большинстве есть запятые. Если это списки, "
                "укажите --separator «,».",
            ).format(name)
    if not (answers.answered | answers.failed)[:, answers.models].all():
        yield Phrase(
            "If a model was given only some of the cases, score all on those with --common-cases.",
            "Если модель получила лишь часть случаев, оцените всех только на них с помощью --common-cases.",
        )
    if comparisons.unused_votes:
        yield Phrase(
            "Judged pairs that do not meet in this study were not used ({:,}).",
            "Размеченные пары, которых нет в этом исследовании, не использованы ({:,}).",
        ).format(comparisons.unused_votes)


def _panel_notes(answers: Answers) -> Iterator[Phrase]:
    seen = answers.answered[:, answers.experts].astype(np.int64)
    if answers.expert_count < 2 or seen.all():
        return
    common = (seen.T @ seen)[np.triu_indices(answers.expert_count, 1)]
    yield Phrase(
        "Not every expert saw every case. A pair of experts is scored on the cases that both saw, from {:,} to {:,}.",
        "Не все эксперты видели все случаи. Каждая пара экспертов оценена по общим случаям, их от {:,} до {:,}.",
    ).format(int(common.min()), int(common.max()))
    if not common.all():
        yield Phrase(
            "Pairs of experts with no case in common are left out ({}).",
            "Пары экспертов без общих случаев исключены ({}).",
        ).format(int((common == 0).sum()))
    if alone := int((seen.sum(axis=1) == 1).sum()):
        yield Phrase(
            "Cases that one expert alone saw ({:,}) count for the models but not for the experts' own agreement.",
            "Случаи, которые видел один эксперт ({:,}), учтены для моделей, но не для согласия самих экспертов.",
        ).format(alone)


def _looks_unsplit(answers: Answers, rater: int) -> bool:
    if answers.lengths[:, rater].max() != 1:
        return False
    commas = ["," in answers.diagnoses[first] for first in answers.lists[:, rater, 0].tolist() if first != NOTHING]
    return sum(commas) > _COMMA_LISTS * len(commas)


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (", …" if len(names) > 5 else "")
