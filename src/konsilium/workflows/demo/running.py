"""The demonstration's steps, in order."""

import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from konsilium.datasets.building import build_dataset
from konsilium.datasets.frozen import Dataset
from konsilium.datasets.training import train_model
from konsilium.extraction.running import extract
from konsilium.language import Language, Phrase, default_language, join_phrases
from konsilium.panel.evaluation import evaluate_panel
from konsilium.progress import Progress, no_progress
from konsilium.records.intake import ingest
from konsilium.records.processing import process
from konsilium.records.profiles import read_profile
from konsilium.records.quality import check_quality
from konsilium.reports.advice import advice_report
from konsilium.reports.datasets.model import model_report
from konsilium.reports.datasets.passport import SYNTHETIC, passport_report
from konsilium.reports.document import Report
from konsilium.reports.extraction.page import features_page
from konsilium.reports.files import write_report
from konsilium.reports.panel.report import panel_report
from konsilium.reports.records.profile import profile_report
from konsilium.reports.records.quality import quality_report
from konsilium.reports.trials.report import trial_report
from konsilium.tables.writer import write_table
from konsilium.workflows.advice import advise
from konsilium.workflows.demo.index import Step, index_page
from konsilium.workflows.demo.notes import invent_patients, write_notes
from konsilium.workflows.demo.publishing import publish
from konsilium.workflows.examples import BUNDLED
from konsilium.workflows.trial import run_trial

PATIENTS = 1600
INDEX = "index.html"
_STEPS = 7
_NOTES_SHOWN = 12
_EXPERTS = ("врач_1", "врач_2", "врач_3", "врач_4")
_DB = "--db results/records.db"
_TEMPLATE = Phrase("Template", "Шаблон")
_PROTOCOL = Phrase(
    "Protocol (Word; a draft until its fields are filled in)", "Протокол (Word; черновик до заполнения полей)"
)


@dataclass(frozen=True)
class Demonstration:
    index: Path
    """The page that links everything."""
    steps: tuple[Step, ...]


def run_demo(
    out: str | Path = "demo", language: Language | None = None, progress: Progress = no_progress
) -> Demonstration:
    """Run the whole chain offline. Only an earlier run's unchanged files in `out` are ever replaced."""
    Path(out).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="konsilium-demo-") as scratch:
        steps: list[Step] = []
        for step in _Chain(Path(scratch)).steps():
            steps.append(step)
            progress(len(steps), _STEPS)
        Path(scratch, INDEX).write_text(index_page(steps, language or default_language()), "utf-8")
        return Demonstration(publish(Path(scratch), Path(out)) / INDEX, tuple(steps))


class _Chain:
    def __init__(self, folder: Path) -> None:
        self._inputs, self._results = folder / "inputs", folder / "results"
        self._db = self._results / "records.db"
        shutil.copytree(Path(__file__).with_name("inputs"), self._inputs, copy_function=shutil.copyfile)
        for name in ("protocol.toml", "panel_answers.csv"):
            shutil.copyfile(BUNDLED / name, self._inputs / name)
        self._results.mkdir()

    def steps(self) -> Iterator[Step]:
        yield self._intake()
        yield self._features()
        dataset = build_dataset(self._inputs / "dataset.toml", self._results / "dataset")
        yield self._passport(dataset)
        yield self._model(dataset)
        yield self._trial()
        yield self._advice(dataset)
        yield self._panel()

    def _write(self, report: Report, *names: str) -> None:
        # In a protocol, the mark of a draft takes the notice's place.
        if report.for_signing and (verdict := report.verdict) and SYNTHETIC not in verdict.details:
            report = replace(report, verdict=replace(verdict, details=[*verdict.details, SYNTHETIC]))
        for language in get_args(Language):
            for name in names:
                write_report(replace(report, notice=SYNTHETIC), self._results / language / name, language)

    def _intake(self) -> Step:
        write_table(write_notes(invent_patients(PATIENTS)), self._inputs / "notes.csv")
        taken = ingest(self._inputs / "notes.csv", self._db)
        process(self._db, workers=1)
        self._write(quality_report(check_quality(self._db, period="year")), "quality.html")
        summary = Phrase(
            "Notes accepted: {:,}, of {:,} patients; rejected: {:,}.",
            "Принято записей: {:,}, пациентов: {:,}; отклонено записей: {:,}.",
        )
        return Step(
            Phrase("Intake", "Приём записей"),
            summary.format(taken.accepted, PATIENTS, len(taken.rejected)),
            f"konsilium ingest inputs/notes.csv {_DB}",
            [(Phrase("Quality of the records", "Качество записей"), "quality.html")],
            [(_TEMPLATE, "inputs/notes.csv")],
        )

    def _features(self) -> Step:
        notes = write_notes(invent_patients(PATIENTS)[:_NOTES_SHOWN])
        extracted = extract(notes).notes
        for language in get_args(Language):
            (self._results / language / "features.html").write_text(features_page(extracted, language), "utf-8")
        busiest = notes["patient"].mode().sort()[0]
        self._write(profile_report(read_profile(busiest, self._db)), "profile.html")
        return Step(
            Phrase("Features", "Признаки"),
            Phrase(
                "Measurements, findings and diagnoses are read from the text and gathered into each patient's profile.",
                "Измерения, находки и диагнозы извлечены из текста и собраны в профили пациентов.",
            ),
            f"konsilium process {_DB}\nkonsilium profile {busiest} {_DB}",
            [
                (Phrase("Notes with their features marked", "Записи с размеченными признаками"), "features.html"),
                (Phrase("One patient's profile", "Профиль одного пациента"), "profile.html"),
            ],
        )

    def _passport(self, dataset: Dataset) -> Step:
        self._write(passport_report(dataset), "passport.html")
        summary = Phrase(
            "Cases: {:,}, with {:,} kept for the test. The inputs are as known at the first visit.",
            "Случаев: {:,}, из них в тестовой выборке {:,}. Входные признаки взяты на день первого визита.",
        )
        return Step(
            Phrase("Data set", "Набор данных"),
            summary.format(dataset.frame.height, dataset.passport.splits["test"]),
            "konsilium dataset build inputs/dataset.toml --out my-dataset",
            [(Phrase("Passport", "Паспорт"), "passport.html")],
            [(_TEMPLATE, "inputs/dataset.toml")],
        )

    def _model(self, dataset: Dataset) -> Step:
        trained = train_model(dataset, self._results / "model", db=self._db)
        self._write(model_report(trained), "model.html")
        summary = Phrase(
            "A calibrated logistic regression, with the threshold {:.3f} fixed on the validation split.",
            "Калиброванная логистическая регрессия; порог {:.3f} зафиксирован на валидационной выборке.",
        )
        return Step(
            Phrase("Model", "Модель"),
            summary.format(trained.model.threshold),
            "konsilium train model results/dataset --out my-model",
            [(Phrase("Weights and threshold", "Веса и порог"), "model.html")],
        )

    def _trial(self) -> Step:
        trial = run_trial(self._inputs / "trial.toml", self._results / "trial", db=self._db)
        self._write(trial_report(trial), "trial.html", "protocol.docx")
        metrics = trial.evaluation.algorithms[0].metrics
        measured = Phrase(
            "Sensitivity {:.2f}, specificity {:.2f}, AUC {:.2f}.",
            "Чувствительность {:.2f}, специфичность {:.2f}, AUC {:.2f}.",
        ).format(*(metrics[name].value for name in ("sensitivity", "specificity", "auc")))
        return Step(
            Phrase("Trial", "Испытание"),
            join_phrases(" ", [trial.evaluation.conclusion, measured]),
            "konsilium trial inputs/trial.toml --out my-trial --protocol inputs/protocol.toml",
            [(Phrase("Report", "Отчёт"), "trial.html"), (_PROTOCOL, "protocol.docx")],
            [
                (
                    Phrase("Each reply beside its case", "Ответы по каждому случаю"),
                    "results/trial/results/carotid-plaque.csv",
                ),
                (_TEMPLATE, "inputs/trial.toml"),
                (_TEMPLATE, "inputs/protocol.toml"),
            ],
        )

    def _advice(self, dataset: Dataset) -> Step:
        name = dataset.passport.name
        patient, day = dataset.cases("test").frame.filter(dataset.passport.outcome).select("patient", "date").row(0)
        self._write(advice_report(advise(patient, self._db, on=day, algorithms=[name])), "advice.html")
        return Step(
            Phrase("Advice", "Рекомендация"),
            Phrase(
                "The model's answer for one patient carries the PPV and NPV of that trial (7.2.6).",
                "Ответ модели по одному пациенту сопровождается ПЦПР и ПЦОР из этого испытания (7.2.6).",
            ),
            f"konsilium advise {patient} {_DB} --on {day} --algorithm {name}",
            [(Phrase("What a doctor sees", "Что видит врач"), "advice.html")],
        )

    def _panel(self) -> Step:
        study = evaluate_panel(self._inputs / "panel_answers.csv", _EXPERTS)
        self._write(panel_report(study), "panel.html", "panel.docx")
        summary = Phrase(
            "A separate study: models' diagnoses against a panel of doctors, by RPAD and RRAD. Cases: {:,}; "
            "the models' and the doctors' answers are all invented.",
            "Отдельное исследование: диагнозы моделей против консилиума врачей, по RPAD и RRAD. Случаев: {:,}; "
            "ответы и моделей, и врачей вымышлены.",
        )
        return Step(
            Phrase("Panel study", "Сравнение с консилиумом"),
            summary.format(study.cases),
            "konsilium panel inputs/panel_answers.csv " + " ".join(f"--expert {name}" for name in _EXPERTS),
            [(Phrase("Report", "Отчёт"), "panel.html"), (_PROTOCOL, "panel.docx")],
            [(_TEMPLATE, "inputs/panel_answers.csv")],
        )
