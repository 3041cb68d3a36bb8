"""A data set's passport."""

from collections.abc import Iterator

import polars as pl

from konsilium.accuracy.names import SAMPLING_NAMES
from konsilium.accuracy.settings import NON_REPRESENTATIVE
from konsilium.datasets.description import Mix
from konsilium.datasets.flow import describe
from konsilium.datasets.frozen import Dataset, OpenedCases, open_cases
from konsilium.datasets.passport import Passport
from konsilium.datasets.sizing import plan_size
from konsilium.descriptions import Description
from konsilium.language import Phrase, join_phrases
from konsilium.provenance import Provenance
from konsilium.reports.datasets.composition import CASES, PATIENTS, composition, prevalence
from konsilium.reports.datasets.flow_chart import SPLIT_NAMES, flow_chart
from konsilium.reports.datasets.size import size_section
from konsilium.reports.document import Block, Bullets, Cell, Fields, Grid, Marked, Report, Section, Verdict

SYNTHETIC = Phrase(
    "Synthetic data: no real patient is described, and nothing here has clinical meaning.",
    "Синтетические данные: реальных пациентов здесь нет, клинического смысла результаты не имеют.",
)
_NOT_STATED = Marked(Phrase("not stated", "не указано"), "warning")
_DAY = Phrase("{:%Y-%m-%d}", "{:%d.%m.%Y}")
_NEGATIVES = {
    "followed": Phrase(
        "no outcome, and a visit at or after the window's end", "исхода нет, и есть визит по окончании окна"
    ),
    "recorded": Phrase("a negative finding within the window", "отрицательный результат в пределах окна"),
    "silent": Phrase("no record of the outcome within the window", "нет записи об исходе в пределах окна"),
}
_VISITS = {
    "first": Phrase("each patient's first visit", "первый визит пациента"),
    "first_eligible": Phrase("each patient's first eligible visit", "первый визит, отвечающий критериям"),
    "every": Phrase("every visit", "каждый визит"),
}


def passport_report(dataset: Dataset) -> Report:
    passport, tested = dataset.passport, open_cases(dataset)
    last = passport.flow[-1]
    headline = Phrase(
        "Frozen in «{}». Cases: {:,}, patients: {:,}.",
        "Набор зафиксирован в папке «{}». Случаев: {:,}, пациентов: {:,}.",
    )
    sections = _sections(dataset.open(), [], in_terminal=True)
    if passport.size and passport.reference.task == "binary":
        truth = tested.table.frame[passport.outcome]
        counts = int(truth.sum()), int((~truth).sum())
        label = Phrase("the test split", "тестовая выборка") if tested.split else passport.name
        sections.append(size_section(plan_size(passport.size), {label: counts}))
    return Report(
        Phrase("Data set passport: {}", "Паспорт набора данных: {}").format(passport.name),
        Verdict(
            headline.format(dataset.folder.name, last.cases, last.patients), details=list(_cautions(dataset.open()))
        ),
        sections,
        Provenance(passport.sources, {}, passport.seed, passport.version),
        notice=SYNTHETIC if passport.synthetic else "",
    )


def passport_sections(opened: OpenedCases) -> list[Section]:
    """For a trial's report. The composition is that of the cases tested."""
    if opened.dataset is None:
        return []
    cautions = [SYNTHETIC] * opened.dataset.passport.synthetic + list(_cautions(opened))
    return _sections(opened, [Bullets(cautions)] * bool(cautions), in_terminal=False)


def _sections(opened: OpenedCases, cautions: list[Block], in_terminal: bool) -> list[Section]:
    assert opened.dataset
    passport = opened.dataset.passport
    header = [Phrase("Step", "Шаг"), Phrase("Removed", "Исключено"), CASES, PATIENTS]
    steps = [
        [describe(step), step.removed if step.reason != "source" else None, step.cases, step.patients]
        for step in passport.flow
    ]
    title = Phrase("Composition", "Состав набора")
    if opened.split in SPLIT_NAMES:
        title = Phrase("Composition: {} split", "Состав: {} выборка").format(_lowered(SPLIT_NAMES[opened.split]))
    return [
        Section(
            Phrase("The data set (6.2.6–6.2.7)", "Набор данных (6.2.6–6.2.7)"),
            [Fields(list(_facts(opened.dataset))), *cautions],
        ),
        Section(
            Phrase("Selection of cases (6.2.12)", "Отбор случаев (6.2.12)"),
            [flow_chart(passport), Grid(header, steps), prevalence(opened.dataset)],
            in_terminal,
        ),
        Section(title, list(composition(opened))),
    ]


def _lowered(name: Phrase) -> Phrase:
    return Phrase(name.lower(), name.ru.lower())


def _facts(dataset: Dataset) -> Iterator[tuple[str, Cell]]:
    passport = dataset.passport
    yield Phrase("Name", "Название"), passport.name
    yield Phrase("Purpose", "Назначение"), passport.purpose or _NOT_STATED
    yield Phrase("Prepared by", "Подготовил"), passport.prepared_by or _NOT_STATED
    yield Phrase("Verified by", "Верифицировал"), passport.verified_by or _NOT_STATED
    origin = (
        Phrase("patients' profiles", "профили пациентов")
        if passport.origin == "profiles"
        else ", ".join(passport.sources)
    )
    yield Phrase("Source", "Источник"), origin
    if "date" in dataset.frame and dataset.frame["date"].count():
        days = dataset.frame["date"]
        visit = _VISITS[passport.index.visit or ("first" if passport.origin == "profiles" else "every")]
        period = Phrase("{}, from {} to {}", "{}, с {} по {}").format(
            visit, _DAY.format(days.min()), _DAY.format(days.max())
        )
        yield Phrase("Index date", "Индексная дата"), _DAY.format(passport.index.on) if passport.index.on else period
    yield Phrase("Outcome", "Исход"), _outcome(passport)
    if passport.origin == "profiles" and passport.reference.task == "binary":
        yield Phrase("A negative case", "Отрицательный случай"), _NEGATIVES[passport.reference.negative_rule]
    definitions = [
        f"{name}: {given}" for name, source in passport.definitions.items() if (given := _settings(source, "label"))
    ]
    if definitions := definitions + [_settings(passport.mix)] * (passport.mix != Mix()):
        yield Phrase("Definitions", "Определения"), "\n".join(definitions)
    yield Phrase("Sampling", "Способ формирования"), _sampling(passport)
    if split := passport.split:
        held = [
            *split.test_sites,
            *([Phrase("from {}", "с {}").format(_DAY.format(split.test_since))] if split.test_since else []),
        ]
        by = Phrase("by patient", "по пациентам") if "patient" in dataset.frame else Phrase("by case", "по случаям")
        apart = Phrase("{}; the test split: {}", "{}; тестовая выборка: {}").format(by, join_phrases(", ", held))
        yield Phrase("Split", "Разбиение"), apart if held else by
    yield Phrase("Content hash (SHA-256)", "Хеш содержимого (SHA-256)"), dataset.sha256


def _outcome(passport: Passport) -> str:
    outcome = passport.reference
    name = f"{outcome.name} ({outcome.when})" if outcome.when else outcome.name
    if outcome.window_days is None or passport.closed_on is None:
        return name
    return Phrase(
        "{}, on days {}–{} from the index date; the data are complete up to {}",
        "{}, в дни {}–{} от индексной даты; данные полны по {}",
    ).format(name, outcome.from_day, outcome.window_days, _DAY.format(passport.closed_on))


def _sampling(passport: Passport) -> Cell:
    if not (plan := passport.sampling_plan):
        return _NOT_STATED
    settings = _settings(plan, "method")
    return (
        Phrase("{} ({})", "{} ({})").format(SAMPLING_NAMES[plan.method], settings)
        if settings
        else SAMPLING_NAMES[plan.method]
    )


def _settings(part: Description, *left_out: str) -> str:
    given = part.model_dump(exclude=set(left_out), exclude_defaults=True).items()
    return "; ".join(f"{key} = {', '.join(value) if isinstance(value, tuple) else value}" for key, value in given)


def _cautions(opened: OpenedCases) -> Iterator[Phrase]:
    assert opened.dataset
    passport, cases = opened.dataset.passport, opened.table.frame
    if passport.sampling in NON_REPRESENTATIVE:
        yield Phrase(
            "The sample is not representative: PPV and NPV need correcting for the population's prevalence.",
            "Выборка нерепрезентативна: частота состояния в ней иная, чем в популяции; ПЦПР и ПЦОР требуют поправки.",
        )
    if cases[passport.outcome].dtype == pl.Boolean and cases[passport.outcome].n_unique() == 1:
        yield Phrase("Every case has the same outcome.", "Во всех случаях исход один и тот же.")
    if passport.undated:
        yield Phrase(
            "The table does not date these inputs, so their being known on the index date is taken on trust: {}.",
            "В таблице нет дат этих признаков, и их известность на индексную дату не проверена: {}.",
        ).format(", ".join(passport.undated))
    if passport.reference.from_day == 0 and passport.origin == "profiles":
        yield Phrase(
            "The outcome's window includes the index date: an input recorded later that day could follow from it.",
            "Окно исхода включает индексную дату: признак, записанный в тот же день, мог быть следствием исхода.",
        )
    if passport.split and "patient" not in cases:
        yield Phrase(
            "The table names no patients, so each row was split as a patient of its own.",
            "В таблице не указаны пациенты, поэтому при разбиении каждая строка считалась отдельным пациентом.",
        )
    for step in (step for step in passport.flow if step.unknown):
        yield Phrase(
            "Cases kept though the exclusion «{}» could not be judged: {:,}.",
            "Оставлено случаев, где критерий исключения «{}» проверить не удалось: {:,}.",
        ).format(step.criterion, step.unknown)
    if len(opened.regions()) < 2:
        yield Phrase(
            "At most one region or site is recorded: each adopting organisation must check the system again (6.2.9).",
            "Указано не более одного региона или клиники: каждой внедряющей организации нужна перепроверка (6.2.9).",
        )
