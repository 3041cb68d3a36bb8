"""Identifiers stand in ⟦brackets⟧."""

import json
import re
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from konsilium.records.identifiers.numbers import is_policy, is_snils
from konsilium.records.identifiers.search import find_identifiers, mask_identifiers

PLANTED = {
    "name": """
        Пациент ⟦Громов Степан Ильич⟧, 54 года.
        ⟦ТАРАСОВА НИНА ПЕТРОВНА⟧ поступила планово.
        осмотрена ⟦фомина вера семеновна⟧, жалоб нет
        Со слов ⟦Анны Сергеевны⟧, болеет неделю.
        Направлен врачом ⟦Котовой Е.В.⟧ к хирургу.
        Лечащий врач: ⟦О. Н. Шварц⟧
        Осмотр провёл ⟦Белых А.Ю⟧
        ⟦Мороз Т.К.⟧, 61 год.
        врач ⟦сидорова а.а.⟧
        Больная ⟦Ковальчук⟧ отмечает слабость.
        ⟦Смирнова⟧ жалуется на кашель.
        У ⟦Егорова⟧ сохраняется одышка.
        Пациентка ⟦Ким⟧, 40 лет.
        Доктор ⟦Штейнбок⟧ отменил препарат.
        ФИО: ⟦Нгуен Ван Тхань⟧
        Ф.И.О. пациента: ⟦Шило Ян⟧
        ⟦Маша Орлова⟧, 7 лет.
        ⟦Дима⟧ плохо спит.
        ⟦Петров Иван⟧ пришёл один.
        ⟦Алиев Рашид Мамед оглы⟧, водитель.
        ⟦Римская-Корсакова Ольга Юрьевна⟧ на приёме.
        ⟦Соколов ИВ⟧, терапевт
        ⟦Королёв П.⟧ осмотрен.
        ⟦Ивaнoв Пeтр⟧ осмотрен.
        Осмотрен ⟦Ivanov Petr⟧.
        Seen by Dr. ⟦John Smith⟧ today.
        Анализ ⟦Ивановой А.П.⟧ в норме.
        Меня зовут ⟦Гульшат⟧.
        Болезнь Крона у пациента ⟦Боткина⟧.
        жалоб нет.⟦Зуева М.М.⟧
        Мать, ⟦Волкова Надежда⟧, здорова.
    """,
    "snils": """
        СНИЛС ⟦112-233-445 95⟧.
        Документы: ⟦123-456-789-00⟧
        снилс:⟦12345678900⟧
        Номер ⟦11223344595⟧ сверен.
        Страховой номер индивидуального лицевого счёта ⟦123 456 789 00⟧
    """,
    "policy": """
        Полис ОМС ⟦7712345678901234⟧.
        Предъявлен ⟦7712 3456 7890 1234⟧.
        полис ДМС № ⟦001-4455667⟧
        ЕНП ⟦770000 1234567890⟧
    """,
    "passport": """
        Паспорт ⟦45 12 345678⟧, выдан в 2012.
        паспорт гражданина РФ серия ⟦4512 номер 345678⟧
        Документ ⟦4512 №345678⟧.
        Свидетельство о рождении IV-МЮ № ⟦654321⟧
    """,
    "phone": """
        Звонить ⟦+7 (916) 555-01-23⟧.
        Дочь: ⟦89165550123⟧
        АД 120/80 ⟦8 916 555 01 23⟧ 45 лет
        тел. ⟦55-01-23⟧
        Телефон для связи с дочерью: ⟦5550123⟧
        Регистратура ⟦(4852) 55-01-23⟧
        ⟦916-555-01-23⟧
        ⟦+375 29 555 01 23⟧
    """,
    "email": """
        Выслать на ⟦p.orlov_77@example.ru⟧.
        почта:⟦иван@пример.рф⟧
        ⟦orlov (at) example.com⟧
        ⟦orlov собака example точка ru⟧
    """,
    "address": """
        Проживает: г. Тверь, ⟦ул. Садовая, д. 5, кв. 12⟧.
        живет ⟦ул.лесная 14-3⟧
        Вызов на ⟦Ленинский проспект, 32⟧.
        ⟦пр-т Мира 101 корп. 2⟧
        ⟦пер. Тихий, дом 3⟧
        ⟦ул. 8 Марта, 15а⟧
        Живёт на ⟦улице Строителей, 25⟧.
        Адрес: Тверь, ⟦Садовая 5-12⟧
        с. ⟦Горки, д. 17⟧
        ⟦УЛ. МИРА Д.4 КВ.1⟧
    """,
}

INNOCENT = """
    Болезнь Крона, ремиссия. Синдром Жильбера. Тиреоидит Хашимото.
    Симптом Пастернацкого отрицательный. Щёткина-Блюмберга нет. В позе Ромберга устойчив.
    Моча по Нечипоренко: лейкоциты 2000. Проба Зимницкого в норме.
    Классификация по Н.Д. Стражеско и В.Х. Василенко. АД по Короткову 120/80.
    Лечился в НМИЦ им. А.Н. Бакулева и в больнице имени Николая Ивановича Пирогова.
    Симптомы Ортнера, Кера, Мерфи, Образцова отрицательны.
    Мазь Вишневского, аппарат Илизарова, аппликатор Кузнецова.
    Базедова болезнь. Синдром Стивенса-Джонсона. Аномалия Арнольда Киари.
    Принимает Диане-35, Конкор, Жанин. Витамин Д. В анамнезе гепатит С. В настоящее время здоров.
    Шумов нет. Отёков нет. Хрипов нет. Конкрементов не выявлено.
    Проживает в г. Владимир, переехал из Саратова. Лечился в Кирове.
    На улице 2 часа мёрзнет. Площадь ожога 15%. Пр. доля 45х15 мм. Площадь поверхности тела 1,8 кв. м.
    Высота тел позвонков снижена, 12.03.2020 - 15.03.2020. Тромбоциты 250000.
    Глюкоза 5.5 6.1 7.0 5.9 6.4 5.8. АД 120-130-140/80-90. Схема 100-50-50.
    Пробирка со штрихкодом 1234567890. История болезни № 12345/2024.
    Пациент К., 45 лет. Больная жалуется на слабость, т.к. не спит. ФИО: [ИМЯ], тел. [ТЕЛЕФОН]
    Лечится по полису ОМС с 12.03.2024. Консультация по телефону 01.02.2023.
    Вера в успех лечения сохранена. Надежда на ремиссию есть.
"""


def lines(block):
    return [line.strip() for line in block.strip().splitlines()]


@pytest.mark.parametrize("kind, marked", [(kind, line) for kind, block in PLANTED.items() for line in lines(block)])
def test_identifiers_are_found_whole(kind, marked):
    start, end = marked.index("⟦"), marked.index("⟧") - 1
    text = re.sub("[⟦⟧]", "", marked)
    assert [found.kind for found in find_identifiers(text) if found.start <= start and found.end >= end] == [kind]
    assert find_identifiers(mask_identifiers(text)) == []


@pytest.mark.parametrize("text", lines(INNOCENT))
def test_eponyms_places_and_measurements_pass(text):
    assert mask_identifiers(text) == text


def test_masking_keeps_the_clinical_text():
    text = "Пациент Громов С.И., тел. 8-916-555-01-23, АД 150/90, болезнь Крона."
    assert mask_identifiers(text) == "Пациент [ИМЯ], тел. [ТЕЛЕФОН], АД 150/90, болезнь Крона."


def test_check_digits():
    # 1·9 + 1·8 + 2·7 + 2·6 + 3·5 + 3·4 + 4·3 + 4·2 + 5·1 = 95
    assert is_snils("11223344595") and not is_snils("11223344594")
    assert is_policy("4111111111111111") and not is_policy("4111111111111112")


WORDS = re.sub("[⟦⟧]", "", " ".join([*PLANTED.values(), INNOCENT])).split()


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=5), max_size=25).map(" ".join))
def test_masked_text_passes(text):
    assert find_identifiers(mask_identifiers(text)) == []


@pytest.mark.parametrize("piece", ["1", "1 ", "а", "А. ", "ул. ", "ул.", "Иванов ", "Иванов,", "a@", "тел 1", "a."])
def test_time_is_linear_on_repeats(piece):
    def cost(repeats):
        started = time.process_time()
        find_identifiers(piece * repeats)
        return time.process_time() - started

    cost(10)
    assert cost(2000) < 30 * max(cost(200), 0.002)


def test_real_notes_are_seldom_rejected(corpora):
    files = [corpora / "notes" / name for name in ("complaints.jsonl", "summaries.jsonl")]
    notes = [json.loads(line)["text"] for file in files for line in file.read_text("utf-8").splitlines()]
    assert sum(bool(find_identifiers(note)) for note in notes) <= 0.005 * len(notes)
