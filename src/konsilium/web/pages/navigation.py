"""The parts of the workbench, and who sees each."""

from typing import NamedTuple

from konsilium.language import Phrase
from konsilium.web.roles import Role

ROLE_NAMES = {
    Role.ADMINISTRATOR: Phrase("administrator", "администратор"),
    Role.ANALYST: Phrase("analyst", "аналитик"),
    Role.CLINICIAN: Phrase("clinician", "лечащий врач"),
    Role.SUPPLIER: Phrase("supplier of records", "поставщик данных"),
    Role.DOCTOR: Phrase("doctor on a panel", "врач-эксперт"),
    Role.VOLUNTEER: Phrase("volunteer", "доброволец"),
}


class Place(NamedTuple):
    path: str
    title: Phrase
    purpose: Phrase
    roles: tuple[Role, ...]
    """Who has it in the menu. Access is set by the routes."""


_ANALYSTS = (Role.ANALYST, Role.ADMINISTRATOR)
PLACES = [
    Place(
        "/evaluate",
        Phrase("Evaluate", "Оценка"),
        Phrase(
            "Turn a spreadsheet of answers into a report and a protocol, or put a system on trial.",
            "Получите отчёт и протокол по таблице с ответами или проведите испытание системы.",
        ),
        _ANALYSTS,
    ),
    Place(
        "/studies",
        Phrase("Studies", "Исследования"),
        Phrase(
            "Gather a panel of doctors, collect dialogues and have doubtful pairs judged.",
            "Соберите ответы врачей и диалоги, отправьте сомнительные пары на сравнение.",
        ),
        _ANALYSTS,
    ),
    Place(
        "/panel",
        Phrase("My study", "Моё исследование"),
        Phrase("Your cases and pairs.", "Ваши случаи и пары."),
        (Role.DOCTOR,),
    ),
    Place("/chat", Phrase("Dialogue", "Диалог"), Phrase("Your dialogue.", "Ваш диалог."), (Role.VOLUNTEER,)),
    Place(
        "/runs",
        Phrase("Reports", "Отчёты"),
        Phrase("Open, download and compare past runs.", "Откройте, скачайте и сравните прошлые расчёты."),
        _ANALYSTS,
    ),
    Place(
        "/patients",
        Phrase("Patient", "Пациент"),
        Phrase(
            "A patient's profile over time, with recommendations; the features of any note.",
            "Профиль пациента во времени и рекомендации; признаки из любой записи.",
        ),
        (Role.CLINICIAN, Role.ADMINISTRATOR),
    ),
    Place(
        "/patients/note",
        Phrase("Read a note", "Разбор записи"),
        Phrase("Paste a note and see the features found in it.", "Вставьте запись и посмотрите найденные признаки."),
        (Role.ANALYST,),
    ),
    Place(
        "/quality",
        Phrase("Quality", "Качество"),
        Phrase(
            "The quality of incoming records, and the monitoring of systems in use.",
            "Качество поступающих записей и мониторинг работающих систем.",
        ),
        _ANALYSTS,
    ),
    Place(
        "/people",
        Phrase("Access", "Доступ"),
        Phrase(
            "People, their links, tokens for programs, and the systems that a trial may call.",
            "Люди и их ссылки, токены для программ и системы, допущенные к испытаниям.",
        ),
        (Role.ADMINISTRATOR,),
    ),
]


def places_of(role: Role) -> list[Place]:
    return [place for place in PLACES if role in place.roles]
