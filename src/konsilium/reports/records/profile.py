"""A patient's profile."""

from konsilium.extraction.feature import FLAGGED
from konsilium.language import Phrase, join_phrases
from konsilium.records.facts import Fact
from konsilium.records.profile import Profile
from konsilium.reports.document import Cell, Grid, Marked, Report, Section, Verdict
from konsilium.reports.extraction.titles import feature_title, unit_title, value_title

_SEXES = {"male": Phrase("male", "мужской"), "female": Phrase("female", "женский")}
_ASSERTIONS = {"absent": Phrase("denied", "отрицается"), "possible": Phrase("possible", "возможно")}
FLAGS = {
    "implausible": Phrase("impossible value", "невозможное значение"),
    "unknown_unit": Phrase("unknown unit", "неизвестные единицы"),
    "unreadable": Phrase("unreadable value", "нечитаемое значение"),
    "contradiction": Phrase("contradicts its record", "противоречит своей записи"),
}
_METHODS = {"calculation": Phrase("(calculated)", "(рассчитано)")}
_FIELD = Phrase("(structured field)", "(структурированное поле)")
_FEATURE = Phrase("Feature", "Признак")
_HEADER = [_FEATURE, Phrase("Value", "Значение"), Phrase("Date", "Дата"), Phrase("Record", "Запись")]
_HEADER += [Phrase("Source", "Источник")]
_IN_HEADLINE = ("sex", "age", "birth_date")


def profile_report(profile: Profile, history_in_terminal: bool = False) -> Report:
    title = Phrase("Patient {}", "Пациент {}").format(profile.patient)
    if profile.on:
        title = Phrase("{} on {}", "{} на {}").format(title, profile.on.isoformat())
    if not profile.records:
        return Report(title, Verdict(Phrase("No records by then", "К этому времени записей нет")), [])
    headline = Phrase(
        "Sex: {}; age: {:.3g}; records: {:,}; conflicts: {:,}",
        "Пол: {}; возраст: {:.3g}; записей: {:,}; противоречий: {:,}",
    )
    headline = headline.format(_SEXES[str(profile.sex)], profile.age, len(profile.records), len(profile.conflicts))
    pending = Phrase(
        "Records not processed yet, and missing from this profile: {:,}. Run `konsilium process`.",
        "Ещё не обработано и не вошло в профиль записей: {:,}. Выполните `konsilium process`.",
    )
    details = [pending.format(profile.pending)] if profile.pending else []
    disputed = {fact for conflict in profile.conflicts for fact in conflict.facts}

    def grid(facts: tuple[Fact, ...]) -> Grid:
        shown = (fact for fact in facts if fact.feature.feature not in _IN_HEADLINE)
        ordered = sorted(shown, key=lambda fact: (fact.feature.kind, fact.feature.feature.removesuffix(FLAGGED)))
        return Grid(_HEADER, [_row(fact, fact in disputed) for fact in ordered])

    conflicts: list[list[Cell]] = [
        [feature_title(conflict.feature), conflict.reason, join_phrases("; ", [_side(fact) for fact in conflict.facts])]
        for conflict in profile.conflicts
    ]
    conflict_grid = Grid([_FEATURE, Phrase("Conflict", "Противоречие"), Phrase("Sides", "Сведения")], conflicts)
    parts = [
        (Phrase("Conflicts", "Противоречия"), conflict_grid, True),
        (Phrase("Current values", "Текущие значения"), grid(profile.current), not history_in_terminal),
        (Phrase("History", "История"), grid(profile.facts), history_in_terminal),
    ]
    sections = [Section(heading, [table], in_terminal) for heading, table, in_terminal in parts if table.rows]
    return Report(title, Verdict(headline, "warning" if conflicts or details else "plain", details), sections)


def _row(fact: Fact, is_disputed: bool) -> list[Cell]:
    feature = fact.feature
    record: str = fact.record.id
    if fact.copies:
        record = Phrase("{}, copied in {}", "{}, повторено в {}").format(record, ", ".join(fact.repeats))
    value = Marked(shown_value(fact), "bad" if feature.flag else "warning" if is_disputed else "plain")
    source = " ".join(fact.sentence.split()) if fact.sentence else _METHODS.get(feature.method, _FIELD)
    return [feature_title(feature.feature), value, _when(fact), record, source]


def _when(fact: Fact) -> str:
    if fact.feature.date and fact.date < fact.record.date:
        return fact.feature.date
    return fact.date.isoformat(" ", "minutes").removesuffix(" 00:00")


def _side(fact: Fact) -> Phrase:
    return Phrase("{} ({}, {})", "{} ({}, {})").format(shown_value(fact), _when(fact), fact.record.id)


def shown_value(fact: Fact) -> Phrase:
    """The value with its unit or code, and whatever qualifies it."""
    feature = fact.feature
    value: str | None
    if isinstance(feature.value, bool):
        value = Phrase("yes", "есть") if feature.assertion == "present" and feature.value else None
        value = value or (None if feature.assertion in _ASSERTIONS else Phrase("no", "нет"))
    elif isinstance(feature.value, int | float):
        value = Phrase("{:g} {}", "{:g} {}").format(feature.value, unit_title(feature.unit))
    else:
        code = feature.code if feature.feature in ("diagnosis", "drug") else None
        value = join_phrases(" ", list(filter(None, (code, feature.value and value_title(feature)))))
    parts = [
        value,
        _ASSERTIONS.get(feature.assertion),
        Phrase("in the past", "в прошлом") if feature.past else None,
        Phrase("in a relative", "у родственника") if feature.subject == "family" else None,
        FLAGS.get(feature.flag, feature.flag) if feature.flag else None,
    ]
    return join_phrases(", ", [part for part in parts if part])
