"""Sex, age, birth date, region and occupation. What the record's own fields give is not sought in its text."""

import re

from konsilium.extraction.note import Note
from konsilium.extraction.statements.reader import Readers, date_after, plain_context
from konsilium.text.lemmas import grammemes, lemmas

_FEMALE = ("девоч", "девуш", "женщ", "пациентк", "больная")
_MALE = ("мальч", "юнош", "мужч")
_SEX_FIELD = re.compile(r" ?[:-]? ?(?:(?P<female>ж(?:ен(?:ский)?)?)|(?P<male>м(?:уж(?:ской)?)?))\b")
# In a mother's history, «Девочка, 3400 г» is her child.
_NEWBORN = re.compile(r"[ ,(-]{1,3}(?:(?:с )?(?:вес|масс)[а-я ]{0,12})?(?:\d{4}(?! ?г\.? ?р|\.)|\d[.,]\d+ ?кг)")
_AGE = (
    r"(?:(?P<years>\d{1,3})(?:-?(?:х|ти|и))? ?(?:лет|года?|г\b\.?|л\b\.?))?"
    r"(?: ?(?P<months>\d\d?) ?мес[а-я]*\.?)?(?<=[а-я.])"
)
# «Пациент 10 лет принимает…» gives no age, so the words after it are held to a short list.
_AGE_AFTER_PERSON = re.compile(
    rf"[ ,(]{{1,3}}{_AGE}"
    r"(?= ?(?:[,.;)\n]|$|поступ|обрати|госпитализ|доставл|с жалоб|жалу|направл))"
)
_NAME = re.compile(r"[AU]{1,3}(?:\.A\.|\.)?")  # over token shapes: «Иванов И. И.»
_AGE_FIELD = re.compile(
    rf"(?: пациент(?:а|ки)| ребенка)?[ :-]{{1,4}}(?:{_AGE}|(?<=: )(?P<bare>\d{{1,3}})(?![\d.,]?\d| ?[а-я]))"
)
_OLDEST = 120
_REGION = re.compile(
    r"\b(?:(?P<stem>[а-я-]{2,}[сц]к)(?:ая|ой|ий|ом|ого) (?P<unit>обл(?:аст[ьи])?|кра[йея])\b"
    r"|респ(?:\.|ублик[аеи]) ?(?P<republic>[а-я-]{3,})|(?P<moscow>москв[аеы])\b|(?P<petersburg>санкт-петербург[ае]?))"
)
_ADDRESS_REACH = 60
_FIELD_TEXT = re.compile(r" ?[:-] {0,3}([^\n;.:]{3,80}?) ?(?:[\n;.]|$)")


def _person(note: Note, first: int, after: int) -> None:
    start, end = note.tokens.starts[first], note.tokens.ends[after - 1]
    name = _NAME.match(note.tokens.shapes, after)
    age = _AGE_AFTER_PERSON.match(note.folded, note.tokens.ends[name.end() - 1] if name else end)
    if first != note.sentence(first)[0] and note.tokens.shapes[first] != "A":
        return
    if note.section(first) == "family_history" or _NEWBORN.match(note.folded, end):
        return
    word = note.folded[start:end]
    if word == "больная" and not age:
        return
    if note.record.sex is None and word.startswith(_FEMALE + _MALE):
        sex = "female" if word.startswith(_FEMALE) else "male"
        note.add("sex", "demographic", "category", sex, start, end, plain_context(note, first))
    if age:
        _add_age(note, first, age)


def _sex_field(note: Note, first: int, after: int) -> None:
    sex = _SEX_FIELD.match(note.folded, note.tokens.ends[after - 1])
    if sex and note.record.sex is None and not _follows_a_word(note, first):
        span = note.tokens.starts[first], sex.end()
        note.add("sex", "demographic", "category", sex.lastgroup, *span, plain_context(note, first))


def _age_field(note: Note, first: int, after: int) -> None:
    if not _follows_a_word(note, first) and (age := _AGE_FIELD.match(note.folded, note.tokens.ends[after - 1])):
        _add_age(note, first, age)


def _follows_a_word(note: Note, token: int) -> bool:
    """As in «костный возраст»."""
    shapes = note.tokens.shapes
    return token > 0 and shapes[token] == "a" and shapes[token - 1].isalpha()


def _add_age(note: Note, first: int, age: re.Match[str]) -> None:
    parts = age.groupdict()
    written = parts["years"] or parts.get("bare")
    years = round(int(written or 0) + int(parts["months"] or 0) / 12, 2)
    if (written or parts["months"]) and years <= _OLDEST and note.record.age is None and not note.record.birth_date:
        span = note.tokens.starts[first], age.end()
        note.add("age", "demographic", "number", float(years), *span, plain_context(note, first), "a", "30525-0")


def _birth_date(note: Note, first: int, after: int) -> None:
    if note.record.birth_date is None and (date := date_after(note, note.tokens.ends[after - 1])):
        span = note.tokens.starts[first], date[1]
        note.add("birth_date", "demographic", "date", date[2], *span, plain_context(note, first))


def _region(note: Note, first: int, after: int) -> None:
    """The region alone: the rest of an address would identify the patient."""
    end = note.tokens.ends[after - 1]
    region = _REGION.search(note.folded, end, end + _ADDRESS_REACH)
    if not region or "\n" in note.folded[end : region.start()] or note.context(first, after).subject != "patient":
        return
    if region["stem"]:
        name = region["stem"].title() + ("ая область" if region["unit"].startswith("обл") else "ий край")
    elif region["republic"]:
        name = f"Республика {region['republic'].title()}"
    else:
        name = "Москва" if region["moscow"] else "Санкт-Петербург"
    note.add("region", "demographic", "text", name, *region.span(), plain_context(note, first))


def _occupation_field(note: Note, first: int, after: int) -> None:
    field = _FIELD_TEXT.match(note.folded, note.tokens.ends[after - 1])
    if field and not field[1].startswith(("не ", "нет")):
        start, end = field.span(1)
        note.add("occupation", "demographic", "text", note.text[start:end], start, end, plain_context(note, first))


def _works_as(note: Note, first: int, after: int) -> None:
    tokens = note.tokens
    if after < len(tokens.words) and {"NOUN", "anim", "ablt"} <= grammemes(word := tokens.words[after]):
        context = note.context(first, after + 1)
        if context.assertion == "present":
            span = tokens.starts[after], tokens.ends[after]
            note.add("occupation", "demographic", "text", lemmas(word)[0], *span, context)


READERS: Readers = {
    _person: ["=(мужчина|женщина|мальчик|девочка|юноша|девушка|пациент|пациентка|больной|больная|ребенок|ребенку)"],
    _sex_field: ["=пол"],
    _age_field: ["=возраст"],
    _birth_date: ["=дата рождения"],
    _region: ["=(проживает|житель|жительница|место жительства|адрес|регион)"],
    _occupation_field: ["=(профессия|должность|место работы|род занятий)"],
    _works_as: ["=работает"],
}
