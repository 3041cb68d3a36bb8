"""Identifiers from mimesis, in many spellings, planted in notes."""

import random
from collections.abc import Iterator

from mimesis import Address, Gender, Locale, Person
from pymorphy3 import MorphAnalyzer

from konsilium.records.identifiers.numbers import is_snils

_NAME_FORMS = """
{last} {first} {middle}|{last} {first} {middle}|{last}, {first} {middle}|{first} {middle} {last}|{first} {middle}
{last} {f}.{m}.|{last} {f}.{m}.|{last} {f}. {m}.|{last}\u00a0{f}.\u00a0{m}.|{f}.{m}.{last}|{f}. {last}|{last} {first}
{first} {last}|{last} {first} {m}.|{last} {f} {m}|{last}
"""
# By the case that the name takes in them.
_NAME_FRAMES = {
    "nomn": "Поступил {}.|Пациент — {}, 29 лет.|Врач общей практики {}|Осмотр выполнен, {}.|ФИО: {}|Ординатор {}"
    "|{} переведён в терапию.|Гражданка {}|Рядом сын, {}.|Эпикриз составил {}|{}, 1980 г. р.",
    "gent": "Обследование {} завершено.|Выписка {} прилагается.|У {} жалоб нет.|Направление от врача {}.",
    "datv": "Рекомендовано {} похудеть.|{} сделана перевязка.|Передано медсестре {}.",
    "ablt": "Связались с {}.|Проконсультирован урологом {}.",
}
_NUMBERS = {
    "snils": (
        "###-###-### ##|###-###-###-##|###########|### ### ### ##|###.###.### ##|###-###-#####|###—###—### ##",
        "СНИЛС: № {}|снилс {},|СНИЛС больного — {}|Страховое свидетельство № {}|Учётные данные: {}.|{}",
    ),
    "policy": (
        "################|#### #### #### ####|####-####-####-####|###### ##########|#### #### ## ## ####",
        "полис ОМС — {}|№ страхового полиса {}|Полис нового образца: {}.|ЕНП №{}|Страховая компания, полис {}|({})",
    ),
    "passport": (
        "#### ######|## ## ######|#### № ######|серия #### номер ######|сер. ## ## N######|####-######|##########",
        "Паспорт: серия и номер {}|паспорт {}, выдан ГУ МВД.|Пасп. данные {}|Документ — паспорт РФ {}|Паспорт №{}",
    ),
    "phone": (
        "+7 9## ### ## ##|8 (9##)###-##-##|8-9##-###-####|+79#########|8 9## #######|(9##)###-##-##|8 (39##) ##-##-##"
        "|+7 (499) ### ####|9##-#######|89#########",
        "тел. дом. {}|Телефон пациента {}|моб. тел.: {}|Сообщить результат: {}.|Сестра, {}|т: {}|({})|{}",
    ),
}
_EMAIL_FRAMES = "Электронная почта: {}|Отправить копию на {}|mail {}.|Контакт: {};|({})"
_ADDRESS_FORMS = """
ул. {street}, д. {house}|г. {city}, ул. {street}, д. {house}, кв. {flat}|улица {street}, дом {house}
ул.{street} {house}-{flat}
просп. {street}, {house}, кв. {flat}|{city}, {street} ул. {house}|пер.{street}, д.{house}|{street} наб., д. {house}
ул. {street}, {house}/3, кв. {flat}|микрорайон {street}, дом {house}
"""
_ADDRESS_FRAMES = "Адрес: {}.|Проживает в общежитии, {}|Вызов: {}|Прописка: {}.|Найден по адресу {}"

KINDS = ("name", *_NUMBERS, "email", "address")


def planted(notes: list[str], each: int, seed: int) -> Iterator[tuple[str, str, int, int]]:
    """The kind, a note with one identifier between its sentences, and that identifier's span.

    One in ten is in capitals, and one in ten in lower case.
    """
    draw = random.Random(seed)
    person, address, morphology = Person(Locale.RU, seed=seed), Address(Locale.RU, seed=seed), MorphAnalyzer()

    def pick(choices: str) -> str:
        return draw.choice(choices.strip().replace("\n", "|").split("|"))

    def declined(word: str, gender: str, case: str) -> str:
        parses = (parse for parse in morphology.parse(word) if {gender, "nomn", "sing"} <= parse.tag.grammemes)
        form = next((parse.inflect({case}) for parse in parses), None)
        return form.word.title() if form else word

    def name() -> tuple[str, str]:
        gender, grammeme = draw.choice([(Gender.MALE, "masc"), (Gender.FEMALE, "femn")])
        case = draw.choices(list(_NAME_FRAMES), [6, 2, 1, 1])[0]
        words = person.last_name(gender), person.first_name(gender), person.patronymic(gender)
        last, first, middle = (declined(word, grammeme, case) for word in words)
        form = pick(_NAME_FORMS).format(last=last, first=first, middle=middle, f=first[0], m=middle[0])
        return form, pick(_NAME_FRAMES[case])

    def number(kind: str) -> tuple[str, str]:
        form, frame = map(pick, _NUMBERS[kind])
        digits = str(draw.randrange(10**15, 10**16))
        if kind == "snils":
            digits = next(filter(is_snils, (f"{digits[:9]}{check:02}" for check in range(100))))
        return form.replace("#", "{}").format(*digits), frame

    def street() -> tuple[str, str]:
        numbers = {"house": draw.randint(1, 150), "flat": draw.randint(1, 400)}
        form = pick(_ADDRESS_FORMS).format(street=address.street_name(), city=address.city(), **numbers)
        return form, pick(_ADDRESS_FRAMES)

    makers = {"name": name, "address": street, "email": lambda: (person.email(), pick(_EMAIL_FRAMES))}
    for kind in KINDS:
        for _ in range(each):
            value, frame = makers[kind]() if kind in makers else number(kind)
            letter_case = draw.choices([str, str.upper, str.lower], [8, 1, 1])[0]
            head, _, tail = map(letter_case, frame.partition("{}"))
            first_sentence, stop, rest = draw.choice(notes).partition(". ")
            before = first_sentence + (stop or ". ") + head
            yield kind, f"{before}{letter_case(value)}{tail} {rest}", len(before), len(before) + len(value)
