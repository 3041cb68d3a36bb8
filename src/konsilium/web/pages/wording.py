"""The library's messages name the command's options; on a page they name the form's fields."""

import re

from konsilium.language import Language, Phrase, translate

FIELDS = {
    "truth": Phrase("Reference", "Эталон"),
    "score": Phrase("Algorithms' answers", "Ответы алгоритмов"),
    "diagnosis": Phrase("Diagnoses or classes", "Диагнозы или классы"),
    "positive": Phrase("Label of the ill", "Метка больных"),
    "negative": Phrase("Labels of the healthy", "Метки здоровых"),
    "refused": Phrase("Labels of a refusal", "Метки отказа"),
    "threshold": Phrase("Threshold", "Порог"),
    "criterion": Phrase("Pick the threshold by", "Подобрать порог"),
    "declare": Phrase("Declared by the manufacturer", "Заявлено производителем"),
    "floor": Phrase("Least acceptable values", "Минимально приемлемые значения"),
    "prevalence": Phrase("Prevalence", "Частота состояния"),
    "patient": Phrase("Patient", "Пациент"),
    "id": Phrase("Case number", "Номер случая"),
    "by": Phrase("Subgroups", "Подгруппы"),
    "expert": Phrase("Doctors", "Врачи"),
    "model": Phrase("Models", "Модели"),
    "separator": Phrase("Separator of diagnoses", "Разделитель диагнозов"),
    "judgements": Phrase("Votes on pairs", "Оценки пар"),
    "outcomes": Phrase("Outcomes", "Исходы"),
    "time": Phrase("Date", "Дата"),
    "status": Phrase("Status of the call", "Статус вызова"),
    "input": Phrase("Inputs", "Входные данные"),
}
_OPTION = re.compile(rf"(?<!\S)--({'|'.join(FIELDS)})\b(?!-)")


def in_form_words(message: str) -> Phrase:
    return Phrase(reworded(message, "en"), reworded(message, "ru"))


def reworded(text: str, language: Language) -> str:
    return _OPTION.sub(lambda option: f"«{translate(FIELDS[option[1]], language)}»", translate(text, language))
