"""A small study: its cases, three doctors' lists and a model's."""

import polars as pl

from konsilium.workflows.studies import dialogues
from konsilium.workflows.studies.answering import open_desk, save_answer
from konsilium.workflows.studies.cases import add_cases
from konsilium.workflows.studies.judging import open_bench, save_vote
from konsilium.workflows.studies.members import Duty, add_members
from konsilium.workflows.studies.models import add_model_answers
from konsilium.workflows.studies.scoring import send_pairs
from konsilium.workflows.studies.study import create_study

MARKUP = '<img src=x onerror="document.title=1"><b>абырвалг</b> & {{7*7}}'
FORMULA = '=HYPERLINK("x","щёлк")'
REFERENCE = "ЭТАЛОН-НЕ-ДЛЯ-ВРАЧЕЙ"
DOCTORS = ["Врач 1", "Врач 2", "Врач 3"]
TEXTS = {
    "hint-1": "Пациент: Третий день больно глотать, 38,6.\nВрач: Кашель есть?\nПациент: Нет.",
    "hint-2": "После еды жжёт под ложечкой, натощак легче.",
    "hint-3": "Поднял мешок, теперь болит поясница и отдаёт в ногу.",
    "hint-4": "Ломит всё тело, 39,2, сухой кашель. <i>Со вчера</i>.",
    "hint-5": "Часто мочусь, режет внизу живота.",
    "hint-6": "Заложен нос, давит на скулы при наклоне.",
}
# The colloquial wordings are those that the matcher doubts.
LISTS = {
    "hint-1": [
        ["Острый тонзиллит", MARKUP],
        ["Ангина", "Красное горло"],
        ["Острый фарингит", "Рыхлое горло"],
        ["Острый тонзиллит"],
    ],
    "hint-2": [["Гастрит"], ["Гастродуоденит", "ГЭРБ"], ["Эрозивный гастрит"], ["Функциональная диспепсия", "Гастрит"]],
    "hint-3": [
        ["Люмбоишиалгия"],
        ["Радикулопатия", "Дорсопатия"],
        ["Надорванная спина"],
        ["Грыжа диска", "Сорванная спина"],
    ],
    "hint-4": [["Грипп", FORMULA], ["ОРВИ", "Грипп"], ["Грипп"], ["ОРВИ", "Трахеобронхит", "Бронхит"]],
    "hint-5": [["Острый цистит"], ["Застуженный пузырь"], [], ["Цистит", "Простуженный пузырь"]],
    "hint-6": [["Гайморит"], ["Острый риносинусит"], ["Синусит", "Забитые пазухи"], ["Заложенные пазухи"]],
}
CASES = pl.DataFrame(
    {"case": list(TEXTS), "text": list(TEXTS.values()), "age": ["young", "old"] * 3, "diagnosis": REFERENCE}
)


def long_table(raters):
    """`raters` gives each name its place in LISTS."""
    rows = [
        (case, rater, rank, diagnosis)
        for case, lists in LISTS.items()
        for rater, place in raters.items()
        for rank, diagnosis in enumerate(lists[place] or [None], start=1)
    ]
    return pl.DataFrame(rows, ["case", "rater", "rank", "diagnosis"], orient="row")


MODEL = long_table({"secret-model": 3})


def case_named_by(text):
    return next(name for name, own in TEXTS.items() if own[9:20] in text)


def new_study(database, doctors=DOCTORS):
    study = create_study(database, "Пилот")
    add_cases(database, study, CASES, subgroups=["age"])
    return study, add_members(database, study, doctors, Duty.PANEL)


def answer_all(database, doctor, place):
    while case := open_desk(database, doctor).case:
        save_answer(database, doctor, case.id, LISTS[case_named_by(case.text)][place])


def filled_study(database):
    """With answers, three votes on one pair and a finished dialogue. The members come by name."""
    study, doctors = new_study(database)
    for place, doctor in enumerate(doctors):
        answer_all(database, doctor, place)
    add_model_answers(database, study, MODEL)
    send_pairs(database, study)
    judges = add_members(database, study, ["Judge 1", "Judge 2", "Judge 3"], Duty.JUDGE)
    for judge, same in zip(judges, (True, True, False), strict=True):
        save_vote(database, judge, open_bench(database, judge).pair.id, same)
    [volunteer] = add_members(database, study, ["Volunteer"], Duty.MODELS_VOLUNTEER)
    dialogues.begin_dialogue(database, volunteer, "talker")
    dialogues.send_message(database, volunteer, dialogues.current_dialogue(database, volunteer).id, "Стреляет в ухе.")
    dialogue = dialogues.current_dialogue(database, volunteer)
    dialogues.store_reply(database, study, dialogue, "Давно?")
    dialogues.finish_dialogue(database, volunteer, dialogue.id)
    return study, {member.name: member for member in [*doctors, *judges, volunteer]}
