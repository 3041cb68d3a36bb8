"""From a model's reply to its list of diagnoses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import JsonValue

from konsilium.llm.reading import find_json, without_reasoning
from konsilium.matching.exact import fold
from konsilium.tables.spellings import parse_list

MAX_WORDS = 25
_BARE_WORDS = 10  # a line outside any list is taken for a diagnosis only when it is this short
_LINE_CHARACTERS = 2000

_NUMBER = r"(?:\(?\d{1,2}[.)](?!\d)|\d{1,2} [-–—] |\d{1,2}: |(?:diagnosis|диагноз) ?[№#]? ?\d{1,2} ?[:.)–—-])"
_MARKER = re.compile(rf"(?P<indent> *)(?:#+ )?(?P<bold>\*\*)?(?:(?P<number>{_NUMBER})|[-*•–—+] ) *", re.I)
_ABOUT_DIAGNOSES = re.compile(r"diagnos[ei]s|diagnos\b|differential|диагноз|condition|disease|заболеван", re.I)
_FINAL = re.compile(r"final|answer|итог|окончател|ответ", re.I)
_ABOUT_OTHER_THINGS = re.compile(
    r"recommend|question|\btests?\b|treatment|next step|symptom|finding|"
    r"рекоменд|вопрос|обследован|анализ[ыо]|лечени|уточни|симптом|жалоб",
    re.I,
)
_LEAD_IN = re.compile(
    r"(?:[\w' -]{0,50}?\b(?:diagnos[ei]s|диагнозы?)(?: ?\d| for this \w+)?|(?:most|less) likely|answer|ответ)"
    r"\** ?(?::|[–—]| - |\bis\b:?|\bare\b:?|\bwould be\b)\** *",
    re.I,
)
_NOT_A_NAME = re.compile(
    r"[{}]|^I['’ ]|\b(?:sorry|cannot|can't|unable|please|you|your|not enough|insufficient (?:data|information))\b|"
    r"^(?:none|n/a|unknown|no diagnosis|нет|нет диагноза|неизвестно)$|"
    r"\b(?:я|вы|вас|вам|не могу|невозможно|извините|к сожалению|обратитесь|недостаточно (?:данных|информации))\b",
    re.I,
)
_SENTENCE = re.compile(r"\b(?:is|are|was|has|have|should|may|could|can|нужно|необходимо|следует|может)\b", re.I)
_EXPLANATION = re.compile(r"(?:: | [-–—] |(?<=[^\W\d]{4})\. )")
_PROBABILITY = re.compile(r"[ ,:–—-]{0,4}\(?(?:(?:вероятность|probability):? )?[~≈]?\d{1,3} ?%\)?$", re.I)
_FINISHED_NAME = re.compile(r" *\d[.)] \*\*(?![Dd]iagnosis|[Дд]иагноз)[^*]+\*\*(?::| [-–—] )")
_NAME_KEYS = ("name", "title", "название")


class _Listing(NamedTuple):
    heading: str
    items: list[str]


def parse_diagnoses(reply: str, k: int, cut_short: bool = False) -> list[str]:
    """Up to k different diagnoses, in the reply's order; none if it cannot be read.

    `cut_short` says that the reply ran out of tokens, so its last line may be half a name.
    """
    answer = without_reasoning(reply)
    items = list(_json_items(find_json(answer)))
    if not items:
        lines = answer.expandtabs(4).splitlines()
        if cut_short and lines and not reply.endswith("\n") and not _FINISHED_NAME.match(lines[-1]):
            lines = lines[:-1]
        items = _text_items(
            [
                line[:_LINE_CHARACTERS].rstrip()
                for line in lines
                if line.strip(" `-*_=") and not line.lstrip().startswith("```")
            ]
        )
    names: dict[str, str] = {}
    for name in filter(None, map(_name, items)):
        names.setdefault(fold(name), name)
    return list(names.values())[:k]


def _json_items(value: JsonValue) -> Iterator[str]:
    if isinstance(value, str):
        yield value[:_LINE_CHARACTERS]
    elif isinstance(value, list):
        for item in value:
            yield from _json_items(item)
    elif isinstance(value, dict):
        named = [key for key in value if key.lower() in _NAME_KEYS]
        about = [key for key in value if _ABOUT_DIAGNOSES.search(key.replace("_", " ")) or key.isdigit()]
        for key in named[:1] or about or [key for key in value if _FINAL.search(key) or key.startswith("result")]:
            yield from _json_items(value[key])


def _text_items(lines: list[str]) -> list[str]:
    if len(lines) == 1 and lines[0].startswith("['"):
        return parse_list(lines[0])
    lines = [part for line in lines for part in _split_inline_list(line)]
    listings = [listing for listing in _listings(lines) if not _off_topic(listing.heading)]
    about = [listing for listing in listings if _ABOUT_DIAGNOSES.search(listing.heading)]
    final = [listing for listing in about if _FINAL.search(listing.heading)]
    if final:
        return final[-1].items
    # «Main diagnosis: X» may stand above a list of alternatives.
    stated = [line for line in lines if (lead := _LEAD_IN.match(line.lstrip("#* "))) and lead.end() < len(lead.string)]
    leading = [line for line in stated if line in lines[:2] and not _SENTENCE.search(_name(line) or "is")][:1]
    if listed := [item for listing in about or listings[:1] for item in listing.items]:
        return leading + listed
    if column := _table_column(lines):
        return column
    bare = stated or [line for line in lines if not line.rstrip("*").endswith(":")]
    parts = [part for line in bare for part in line.split(";")]
    names = [_name(part) for part in parts if part.strip()]
    plain = all(name and len(name.split()) <= _BARE_WORDS and not _SENTENCE.search(name) for name in names)
    return parts if plain and not any(map(_MARKER.match, bare)) else []


def _off_topic(heading: str) -> bool:
    """By the last subject that it names: «Given the symptoms, the diagnoses are» is about diagnoses."""
    other = [match.end() for match in _ABOUT_OTHER_THINGS.finditer(heading)]
    if not other or not (about := [match.end() for match in _ABOUT_DIAGNOSES.finditer(heading)]):
        return bool(other) and not re.search(r"based on|given|на основ|исходя|учитывая", heading, re.I)
    return other[-1] > about[-1] and not re.search(r"symptom|finding|симптом|жалоб", heading[about[-1] :], re.I)


def _split_inline_list(line: str) -> list[str]:
    """«1. A 2. B» on one line."""
    if re.search(r"(?:^|: )1[.)] .*\s2[.)] ", line):
        return re.split(r"(?<!тип)(?<!type) (?=\d[.)] )", line)
    return [line]


def _listings(lines: list[str]) -> list[_Listing]:
    """Each list with the line above it. What is nested in an item explains it, and is passed over."""
    listings: list[_Listing] = []
    heading, first, interrupted = "", None, False
    for line in lines:
        marker = _MARKER.match(line)
        if marker is None:
            if first is None or not line.startswith(" "):
                heading, interrupted = line, True
            continue
        if first is not None:
            headed = (interrupted and heading.rstrip("*").endswith(":")) or heading.startswith("#")
            nested = len(marker["indent"]) > len(first["indent"]) + 1 or (first["number"] and not marker["number"])
            if nested and not (interrupted and headed and _ABOUT_DIAGNOSES.search(heading)):
                continue
            restarts = re.sub(r"\D", "", marker["number"]) == "1" if marker["number"] else True
            if (interrupted and restarts) or (marker["number"] and not first["number"]):
                first = None
        if first is None:
            first = marker
            listings.append(_Listing(heading, []))
        listings[-1].items.append((marker["bold"] or "") + line[marker.end() :])
        heading, interrupted = "", False
    return listings


def _table_column(lines: list[str]) -> list[str]:
    rows = [line.strip(" |").split("|") for line in lines if line.startswith("|") and line.strip(" |:-")]
    column = next((index for index, cell in enumerate(rows[0] if rows else []) if _ABOUT_DIAGNOSES.search(cell)), None)
    return [] if column is None else [row[column] for row in rows[1:] if column < len(row)]


def _name(item: str) -> str | None:
    """The item without its label, markup and explanation, if what is left can be a diagnosis."""
    item = item.strip().replace("****", "").removeprefix("** ")
    if lead := _LEAD_IN.match(item.lstrip("#* ")):
        item = lead.string[lead.end() :]
    if bold := re.match(r"\*\*(.+?)(?::\*\*|\*\*(?:[:.]| [-–—] ))", item):
        item = bold[1]
    item = _PROBABILITY.sub("", re.sub(r"[*`]|__", "", item).strip(" .;,"))
    head, *tail = _EXPLANATION.split(item, maxsplit=1)
    # «ИБС: стенокардия» is one diagnosis; a longer tail is an explanation.
    if tail and head.count("(") == head.count(")") and (len(tail[0].split()) > 5 or _SENTENCE.search(tail[0])):
        item = head
    item = item.strip(' .;,:"#')
    is_name = re.search(r"[^\W\d_]", item) and len(item.split()) <= MAX_WORDS and not _NOT_A_NAME.search(item)
    return item if is_name else None
