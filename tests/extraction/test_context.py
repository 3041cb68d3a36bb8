"""Each case lists findings as `name` (present), `-name` (absent), `?name` (possible) or `name@family`."""

import pytest

MARKS = {"present": "", "absent": "-", "possible": "?"}

CASES = {
    "uncertain is not denied": [
        ("Одышка не исключается.", "?dyspnea"),
        ("Нельзя исключить лихорадку.", "?fever"),
        ("Рвота не исключена.", "?vomiting"),
        ("Рвота исключена.", "-vomiting"),
        ("Не исключаются отёки.", "?edema"),
        ("Отёки?", "?edema"),
        ("Возможно, изжога.", "?heartburn"),
        ("Головокружение под вопросом.", "?dizziness"),
        ("Вероятна лихорадка.", "?fever"),
        ("Не отрицает курение.", "smoking"),
        ("Курение не отрицает.", "smoking"),
        ("Кашель полностью исключить нельзя.", "?cough"),
    ],
    "signs for yes and no": [
        ("Тошнота +, рвота -, кашель (-); зуд (+).", "nausea -vomiting -cough itching"),
        ("Рвота - дважды, слабость.", "vomiting weakness"),
    ],
    "a question with its answer": [
        ("Одышка есть? — Нет. Сердцебиение? — Да, по ночам.", "-dyspnea palpitations"),
        ("Кашель беспокоит?", "?cough"),
    ],
    "an adjective inside a denied list": [("Боли в животе и кожный зуд отрицает.", "-abdominal_pain -itching")],
    "an exception to a denial": [
        ("Жалоб, кроме изжоги, не предъявляет.", "heartburn"),
        ("Кроме того кашля нет.", "-cough"),
        ("Боль в пояснице есть, в груди — нет.", "back_pain"),
    ],
    "circumstances before a denial": [
        ("Одышки при обычной нагрузке, в покое и ночью не отмечает.", "-dyspnea"),
        ("Одышка при нагрузке, в покое не отмечает.", "dyspnea"),
    ],
    "a cue for diseases only": [("Ощущение слабости, тошноты.", "weakness nausea")],
    "cue inside a word": [
        ("Нестерпимый зуд.", "itching"),
        ("Безболезненные отёки.", "edema"),
        ("Непродуктивный кашель, небольшая слабость.", "cough weakness"),
        ("Нетяжёлая одышка.", "dyspnea"),
    ],
    "negated attribute only": [
        ("Головная боль без тошноты.", "headache -nausea"),
        ("Головокружение не системное.", "dizziness"),
        ("Рвота без примеси крови, слабость.", "vomiting weakness"),
        ("Не сильный кашель.", "cough"),
        ("Без видимой причины одышка.", "dyspnea"),
        ("Кашель, мокроты нет.", "cough"),
        ("Кашель сухой мокроты нет.", "cough"),
        ("Рвота, крови нет.", "vomiting"),
        ("Боль в груди не связана с нагрузкой.", "chest_pain"),
        ("Головные боли без ауры, тошнота.", "headache nausea"),
        ("Боли в пояснице, травму отрицает.", "back_pain"),
    ],
    "negated effect only": [
        ("Головная боль не снимается анальгетиками.", "headache"),
        ("Кашель не проходит.", "cough"),
        ("Кашель не прошёл.", "cough"),
        ("Зуд не уменьшился.", "itching"),
        ("Изжога, эффекта от антацидов нет.", "heartburn"),
        ("От кашля эффекта нет.", "cough"),
        ("Одышка не купирована.", "dyspnea"),
        ("Нет уменьшения одышки.", "dyspnea"),
        ("Без эффекта на кашель.", "cough"),
        ("Отёки не нарастают.", "edema"),
        ("Нарастания отёков нет.", "edema"),
    ],
    "denied list": [
        ("Кашля, одышки, отёков нет.", "-cough -dyspnea -edema"),
        ("Нет кашля, одышки и отёков.", "-cough -dyspnea -edema"),
        ("Отрицает изжогу, отрыжку, запоры.", "-heartburn -belching -constipation"),
        ("Отрицает: кашель, одышка, лихорадка.", "-cough -dyspnea -fever"),
        ("Кашель, одышку, боли в груди отрицает.", "-cough -dyspnea -chest_pain"),
        ("Головную боль, головокружение и слабость отрицает.", "-headache -dizziness -weakness"),
        ("Ни тошноты, ни рвоты не было.", "-nausea -vomiting"),
        ("Жалоб на кашель, одышку не предъявляет.", "-cough -dyspnea"),
        ("На кашель и одышку не жалуется.", "-cough -dyspnea"),
        ("Изжога, отрыжка не беспокоят.", "-heartburn -belching"),
        ("Без лихорадки, кашля и одышки.", "-fever -cough -dyspnea"),
        ("Болей в груди, животе и спине нет.", "-chest_pain -abdominal_pain -back_pain"),
        ("Болей в груди, одышки не было.", "-chest_pain -dyspnea"),
        ("Боли в груди, одышку отрицает.", "-chest_pain -dyspnea"),
        ("ТОШНОТЫ, РВОТЫ НЕТ.", "-nausea -vomiting"),
    ],
    "scope ends": [
        ("Кашля нет, одышка при ходьбе.", "-cough dyspnea"),
        ("Нет кашля, однако есть одышка.", "-cough dyspnea"),
        ("Слабость, кашля нет.", "weakness -cough"),
        ("Тошнота, рвоты не было.", "nausea -vomiting"),
        ("Жалобы на слабость, кашель, рвоту отрицает.", "weakness cough -vomiting"),
        ("Отрицает тошноту, отмечает изжогу.", "-nausea heartburn"),
        ("Данных за отёки нет, одышка.", "-edema dyspnea"),
        ("Головная боль, не сопровождающаяся рвотой.", "headache -vomiting"),
        ("Поясница без болей.", "-back_pain"),
        ("Рвоты нет; изжога.", "-vomiting heartburn"),
        ("Без лихорадки, с кашлем.", "-fever cough"),
        ("Кашель есть, одышки нет.", "cough -dyspnea"),
        ("Отёков нет, слабость сохраняется.", "-edema weakness"),
        ("Нет отёков, а одышка осталась.", "-edema dyspnea"),
        ("Головные боли, тошноты нет.", "headache -nausea"),
        ("Кашля нет одышка сохраняется", "-cough dyspnea"),
        ("Одышка (отёков нет).", "dyspnea -edema"),
    ],
    "no space after a stop": [
        ("отёков нет.Кашель по утрам", "-edema cough"),
        ("рвоты нет.тошнота утром", "-vomiting nausea"),
        ("Слабость.Нет одышки", "weakness -dyspnea"),
        ("без лихорадки.кашля не было.изжога", "-fever -cough heartburn"),
    ],
    "list items": [
        ("- кашель\n- нет одышки\n- слабость", "cough -dyspnea weakness"),
        ("1. Изжога\n2. Рвоты нет\n3. Отрыжка", "heartburn -vomiting belching"),
        ("• без отёков • одышка", "-edema dyspnea"),
        ("- изжога - нет тошноты - запоры", "heartburn -nausea constipation"),
        ("* кашель - нет * одышка - да", "-cough dyspnea"),
        ("Отрицает:\n- кашель\n- одышку", "-cough -dyspnea"),
    ],
    "header and cue": [
        ("Кашель: нет. Одышка: есть.", "-cough dyspnea"),
        ("Курение — нет", "-smoking"),
        ("Отёки: отсутствуют", "-edema"),
        ("Отёки: Нет Одышка: Да", "-edema dyspnea"),
        ("Курение: не курит.", "-smoking"),
        ("Отёки:\nнет\nКашель:\nсухой", "-edema cough"),
        ("Кашель: нет, одышка: да", "-cough dyspnea"),
        ("Кашель | нет\nОдышка | да", "-cough dyspnea"),
        ("Отёки (-), одышка (+)", "-edema dyspnea"),
        ("Курение: никогда", "-smoking"),
    ],
    "relative": [
        ("Мать курит.", "smoking@family"),
        ("У отца одышка, у пациента кашель.", "dyspnea@family cough"),
        ("Головные боли у матери.", "headache@family"),
        ("Со слов матери, кашель с вечера.", "cough"),
        ("Мама заметила отёки.", "edema"),
        ("Муж курит, сама не курит.", "smoking@family -smoking"),
        ("Семейный анамнез: головные боли.\nКашель неделю.", "headache@family cough"),
        ("Пришла с мужем, беспокоит тошнота.", "nausea"),
    ],
    "advice and conditions": [
        ("При появлении одышки вызвать врача.", ""),
        ("Если будет рвота, отменить.", ""),
        ("Рекомендации:\n1. При кашле сироп.\n2. Отказ от курения.", ""),
        ("Боль в груди при кашле.", "chest_pain"),
        ("При ходьбе одышка.", "dyspnea"),
        ("При нагрузке боли в груди.", "chest_pain"),
        ("Для профилактики запоров пьёт воду.", ""),
        ("Предупреждён о возможной тошноте.", ""),
        ("В случае лихорадки или рвоты обратиться.", ""),
        ("Рекомендовано бросить курить.", ""),
    ],
    "odd spaces and marks": [
        ("Головная\u00a0боль…Кашля\u00a0нет", "headache -cough"),
        ("Тoшнoта", "nausea"),
        ("Голово\u00adкружение", "dizziness"),
        ("Ка\u0301шель", "cough"),
    ],
}


def shown(features, names):
    return [
        MARKS[feature.assertion] + feature.feature + "@family" * (feature.subject == "family")
        for feature in features
        if feature.feature in names
    ]


@pytest.mark.parametrize(
    ("text", "expected"), [pytest.param(*case, id=kind) for kind, cases in CASES.items() for case in cases]
)
def test_context(extractor, text, expected):
    assert shown(extractor.extract(text), extractor.rules.findings) == expected.split()


@pytest.mark.parametrize(
    ("text", "past"),
    [
        ("В анамнезе головные боли.", True),
        ("Кашель год назад.", True),
        ("Курил.", True),
        ("Ранее не обращался, сейчас кашель.", False),
        ("Беспокоит кашель.", False),
    ],
)
def test_past(extractor, text, past):
    assert [feature.past for feature in extractor.extract(text) if feature.type == "binary"] == [past]


def test_what_has_gone_was_present_and_is_absent(extractor):
    features = extractor.extract("Тошнота прошла.")
    assert [(feature.value, feature.past) for feature in features] == [(True, True), (False, False)]
