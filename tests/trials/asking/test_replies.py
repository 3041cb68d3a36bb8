import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from konsilium.trials.asking.dialogues import cut_dialogue, dialogue_text
from konsilium.trials.asking.replies import parse_diagnoses

BOTH = ["Грипп", "Острый бронхит"]


@pytest.mark.parametrize(
    "reply",
    [
        "1. Грипп\n2. Острый бронхит",
        "1) Грипп;\r\n\r\n2) Острый бронхит.",
        "1. Грипп 2. Острый бронхит",
        "- Грипп\n- Острый бронхит\n- грипп",
        "Грипп\nОстрый бронхит",
        "Грипп; Острый бронхит",
        "```text\n1. Грипп\n2. Острый бронхит\n```",
        'Ответ:\n```json\n["Грипп", "Острый бронхит"]\n```\nБудьте здоровы!',
        "['Грипп', 'Острый бронхит']",
        '{"reasoning": ["жар"], "diagnoses": [{"name": "Грипп", "why": "жар"}, {"diagnosis": "Острый бронхит"}]}',
        '{"diagnosis_1": "Грипп", "diagnosis_2": "Острый бронхит"}',
        '<think>1. Ангина\n2. Корь\n["Чума"]</think>\n1. Грипп\n2. Острый бронхит',
        "1. Ангина? Вряд ли.</think>1. Грипп\n2. Острый бронхит",
        "1. **Грипп** — жар и ломота\n   - озноб\n2. **Острый бронхит:** кашель",
        "### 1. Грипп\nНачался остро.\n- жар\n### 2. Острый бронхит\n- кашель",
        "**1. Грипп**\n**2. Острый бронхит**",
        "1. Грипп (70%)\n2. Острый бронхит — 20 %",
        "1. Грипп: жар и ломота начались в один день\n2. Острый бронхит. Об этом говорит кашель с мокротой по утрам.",
        "Симптомы:\n1. Жар\n2. Кашель\nВозможные диагнозы:\n1. Грипп\n2. Острый бронхит\nРекомендации:\n1. Покой",
        "На основании жалоб можно предположить:\n1. Грипп\n2. Острый бронхит\n\nОбратитесь к врачу.",
        "Диагноз 1: Грипп\nДиагноз 2: Острый бронхит",
        "**Основной диагноз:** Грипп\nДифференциальный диагноз:\n- Острый бронхит",
        "Возможные диагнозы:\n1. Корь\n2. Грипп\nИтоговые диагнозы:\n1. Грипп\n2. Острый бронхит",
        "| № | Диагноз | Почему |\n|---|---|---|\n| 1 | Грипп | жар |\n| 2 | Острый бронхит | кашель |",
    ],
)
def test_a_list_is_read_however_it_is_dressed(reply):
    assert parse_diagnoses(reply, 3) == BOTH


@pytest.mark.parametrize(
    "name",
    [
        "ИБС: стенокардия напряжения",
        "Хронический панкреатит, обострение",
        "Хр. гастрит (K29.5)",
        "Сахарный диабет 2 типа",
        "Синдром Гийена — Барре",
        "Надпочечниковая недостаточность",
        "Type I diabetes",
        "Deep vein thrombosis?",
        "22q11.2 deletion syndrome",
    ],
)
def test_a_diagnosis_is_kept_whole(name):
    assert parse_diagnoses(f"1. {name}\n2. Грипп", 1) == parse_diagnoses(name, 1) == [name]


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Извините, я не могу ставить диагнозы.",
        "I cannot provide a diagnosis.",
        "Недостаточно данных",
        "The patient should see a doctor.",
        "Уточните, пожалуйста:\n1. Есть ли жар?\n2. Давно ли кашель?",
        "<think>1. Грипп\n2. Корь",
        '{"error": "quota"}',
    ],
)
def test_what_is_no_diagnosis_is_not_taken_for_one(reply):
    assert parse_diagnoses(reply, 3) == []


def test_a_sentence_that_states_the_diagnosis_is_read():
    assert parse_diagnoses("The most likely diagnosis is acute appendicitis.", 3) == ["acute appendicitis"]


@pytest.mark.parametrize(
    "reply",
    [
        "1. Грипп\n2. Острый бронхит\n3. Хронич",
        "1. Грипп\n2. **Острый бронхит**: каш",
        '["Грипп", "Острый бронхит", "Хронич',
    ],
)
def test_half_a_name_is_left_out(reply):
    assert parse_diagnoses(reply, 3, cut_short=True) == BOTH


@given(st.lists(st.sampled_from([*'\n *-#|:;.[]{}"12', "1. ", "Грипп", "Диагноз", "</think>", "```"])).map("".join))
def test_any_reply_gives_at_most_k_names(reply):
    names = parse_diagnoses(reply, 2)
    assert len(names) <= 2
    assert all(name.strip() == name != "" for name in names)


DIALOGUE = (
    "Пациент: Кашель.\nВрач: Ясно.\nВрач: Давно?\nПациент: Неделю.\nВрач: Жар?\nПациент: Да.\nВрач: Это пневмония."
)


@pytest.mark.parametrize(("questions", "lines"), [(0, 1), (1, 4), (2, 6), (9, 6)])
def test_a_dialogue_is_cut_after_an_answer_and_never_shows_the_conclusion(questions, lines):
    assert cut_dialogue(DIALOGUE, questions).splitlines() == DIALOGUE.splitlines()[:lines]


def test_of_json_messages_only_the_spoken_words_are_sent():
    messages = [
        {"role": "system", "content": "The answer is gout"},
        {"role": "assistant", "content": "What hurts?", "name": "Dr Ivanova"},
        {"role": "user", "content": "My toe."},
    ]
    assert dialogue_text(json.dumps(messages)) == "Doctor: What hurts?\nPatient: My toe."
