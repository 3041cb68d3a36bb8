"""The kinds of identifier, and what stands in for each once it is masked."""

from typing import Literal, NamedTuple

from konsilium.language import Phrase

Kind = Literal["name", "snils", "policy", "passport", "phone", "email", "address", "attachment"]

TITLES: dict[Kind, Phrase] = {
    "name": Phrase("a person's name", "имя человека"),
    "snils": Phrase("a SNILS (СНИЛС) number", "СНИЛС"),
    "policy": Phrase("an insurance policy number", "номер полиса"),
    "passport": Phrase("a passport number", "номер паспорта"),
    "phone": Phrase("a phone number", "номер телефона"),
    "email": Phrase("an e-mail address", "адрес электронной почты"),
    "address": Phrase("a street address", "почтовый адрес"),
    "attachment": Phrase("an attachment that cannot be checked", "вложение, которое нельзя проверить"),
}

MASKS: dict[Kind, str] = {
    "name": "[ИМЯ]",
    "snils": "[СНИЛС]",
    "policy": "[ПОЛИС]",
    "passport": "[ПАСПОРТ]",
    "phone": "[ТЕЛЕФОН]",
    "email": "[E-MAIL]",
    "address": "[АДРЕС]",
}


class Identifier(NamedTuple):
    """Where an identifier stands. It does not hold the identifier, so it is safe to print."""

    kind: Kind
    start: int
    end: int
