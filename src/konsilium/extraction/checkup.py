"""The worked program function: alcohol (AUDIT-C) and smoking from the answers to a check-up questionnaire."""

from collections.abc import Iterator, Mapping, Sequence

from konsilium.extraction.feature import FLAGGED, Feature, RecordContext
from konsilium.extraction.structured.cells import cell_key, yes_or_no
from konsilium.text.memo import Memo

_HOW_OFTEN = [
    ["никогда"],
    ["раз в месяц и реже", "раз в месяц или реже", "1 раз в месяц и реже", "1 раз в месяц или реже"],
    ["2-4 раза в месяц"],
    ["2-3 раза в неделю"],
    ["4 раза в неделю и чаще", "4 и более раз в неделю", "4 раз в неделю"],
]
_PORTIONS = [["1-2", "1 или 2"], ["3-4", "3 или 4"], ["5-6", "5 или 6"], ["7-9"], ["10 и более", "10 или более", "10"]]
_HOW_OFTEN_SIX = [
    [],
    ["реже раза в месяц", "реже 1 раза в месяц"],
    ["ежемесячно"],
    ["еженедельно"],
    ["ежедневно", "почти ежедневно"],
]
# A column is known by its short name, or by how its question begins.
_QUESTIONS = {
    "audit_c_1": "как часто вы употребляете алкоголь",
    "audit_c_2": "какое количество алкоголь",
    "audit_c_3": "как часто вы употребляете за один раз",
    "smokes": "курите ли вы",
}
_HAZARDOUS_FROM = {"female": 3, "male": 4}


def _points(*scales: list[list[str]]) -> dict[str, int]:
    answers = {cell_key(answer): points for scale in scales for points, row in enumerate(scale) for answer in row}
    return answers | {str(points): points for points in range(5)}


def _question(column: str) -> str | None:
    key = cell_key(column).lstrip("0123456789-")
    return next(
        (name for name, start in _QUESTIONS.items() if key == cell_key(name) or key.startswith(cell_key(start))), None
    )


_POINTS = {
    "audit_c_1": _points(_HOW_OFTEN),
    "audit_c_2": _points(_PORTIONS),
    "audit_c_3": _points(_HOW_OFTEN, _HOW_OFTEN_SIX),
}
_QUESTION_OF = Memo(_question)


def checkup_questionnaire(text: str, record: RecordContext, found: Sequence[Feature]) -> Iterator[Feature]:
    """An AUDIT-C answer is its wording or its points, 0 to 4."""
    if not record.fields:
        return
    answers = {question: str(cell) for column, cell in record.fields.items() if (question := _QUESTION_OF[column])}
    if "smokes" in answers:
        smokes = yes_or_no(answers["smokes"])
        smoking = Feature("smoking", "clinical", "binary", smokes, code="Z72.0", details={"inputs": ["smokes"]})
        yield (
            _unreadable(smoking, answers)
            if smokes is None
            else smoking._replace(assertion="present" if smokes else "absent")
        )
    if not answers.keys().isdisjoint(_POINTS):
        yield from _audit_c(answers, record.sex)


def _audit_c(answers: Mapping[str, str], sex: str | None) -> Iterator[Feature]:
    points = [scale.get(cell_key(answers.get(name, "")).partition("порц")[0]) for name, scale in _POINTS.items()]
    score = Feature("audit_c", "clinical", "number", None, "{score}", "75626-2", details={"inputs": list(_POINTS)})
    # One who never drinks is not asked the other two questions.
    if None in points and not (points[0] == 0 and answers.keys().isdisjoint(list(_POINTS)[1:])):
        yield _unreadable(score, answers)
        return
    total = sum(filter(None, points))
    yield score._replace(value=float(total))
    verdicts = {total >= limit for key, limit in _HAZARDOUS_FROM.items() if sex in (key, None)}
    if len(verdicts) == 1:
        hazardous = verdicts.pop()
        drinking = Feature(
            "hazardous_drinking", "clinical", "binary", hazardous, details={"inputs": ["audit_c", "sex"]}
        )
        yield drinking._replace(assertion="present" if hazardous else "absent")


def _unreadable(feature: Feature, answers: Mapping[str, str]) -> Feature:
    return feature._replace(feature=feature.feature + FLAGGED, flag="unreadable", details={"written": dict(answers)})
