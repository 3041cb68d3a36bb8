"""Candidate cases from patients' profiles. Features are read from the records dated up to the index date, only."""

import datetime
import hashlib
from collections import Counter
from typing import Any

import polars as pl

from konsilium.algorithms.reading import read_input
from konsilium.datasets.candidates import FAULT, OUTCOME, Candidates
from konsilium.datasets.description import DatasetDescription, FeatureSource
from konsilium.datasets.outcomes import Timeline
from konsilium.errors import InputError, suggest
from konsilium.language import Phrase
from konsilium.progress import Progress
from konsilium.records.profile import Profile, ProfileRecord
from konsilium.records.profiles import iter_profiles
from konsilium.storage.database import DatabaseSource

_ALWAYS_KNOWN = {"age", "sex", "text", "diagnosis_count"}
_PENDING = Phrase(
    "Some records are not processed yet, and their features would be missed. Run `konsilium process` first.",
    "Часть записей ещё не обработана, и их признаки были бы упущены. Сначала выполните `konsilium process`.",
)
_NEVER_SEEN = Phrase("No profile has the feature «{}». {}", "Ни в одном профиле нет признака «{}». {}")
_NO_WINDOW = Phrase(
    "outcome.window_days is needed: how many days after the index date the outcome is looked for.",
    "Нужен outcome.window_days: сколько дней после индексной даты искать исход.",
)
_GIVES_AWAY = Phrase(
    "The input «{}» would hold the outcome, whose window begins on the index date. Remove it, or set from_day = 1.",
    "Входной признак «{}» содержал бы исход: его окно начинается в индексную дату. Уберите признак или задайте "
    "from_day = 1.",
)


def candidates_from_profiles(description: DatasetDescription, db: DatabaseSource, progress: Progress) -> Candidates:
    _check(description)
    reader = _Reader(description)
    for done, profile in enumerate(iter_profiles(db), 1):
        if profile.pending:
            raise InputError(_PENDING)
        reader.add(profile)
        progress(done, None)
    return reader.finish()


def _check(description: DatasetDescription) -> None:
    outcome = description.outcome
    if outcome.window_days is None:
        raise InputError(_NO_WINDOW)
    own = description.source_of(outcome.feature)
    for name in description.inputs if outcome.from_day == 0 else ():
        source = description.source_of(name)
        codes = [(a, b) for kind in ("diagnoses", "drugs") for a in getattr(own, kind) for b in getattr(source, kind)]
        overlaps = any(a.startswith(b) or b.startswith(a) for a, b in codes)
        overlaps |= outcome.task == "diagnosis" and bool(source.diagnoses)
        same = (source.feature or name) in ("text", own.feature or outcome.feature)
        if source.subject == "patient" and (overlaps or same):
            raise InputError(_GIVES_AWAY.format(name))


class _Reader:
    def __init__(self, description: DatasetDescription) -> None:
        self._description = description
        self._sources = {name: description.source_of(name) for name in description.needed}
        self._rows: list[dict[str, Any]] = []
        self._seen = set(_ALWAYS_KNOWN)
        self._units: dict[str, str] = {}
        self._digests: list[bytes] = []
        self._latest = datetime.date.min
        self._counts = Counter[str]()

    def add(self, profile: Profile) -> None:
        description = self._description
        self._latest = max(self._latest, profile.records[-1].date.date())
        self._seen.update(feature.feature for record in profile.records for feature in record.features or ())
        read = [(record.supplier, record.id, record.version, record.text) for record in profile.records]
        self._digests.append(hashlib.sha256(repr((profile.patient, sorted(read))).encode()).digest())
        visits = self._visits(profile)
        timeline = Timeline(description.outcome, description.source_of(description.outcome.feature), profile)
        for day, record in visits:
            known = profile.as_of(day)
            row = {"id": f"{profile.patient}/{day}", "patient": profile.patient, "date": day}
            row |= {"site": record.supplier or None} | dict(zip((OUTCOME, FAULT), timeline.after(day), strict=True))
            self._rows.append(row | {name: self._read(name, source, known) for name, source in self._sources.items()})

    def finish(self) -> Candidates:
        description = self._description
        if not self._counts["source"]:
            raise InputError(Phrase("The database has no records.", "В базе данных нет записей."))
        wanted = dict(self._sources)
        if description.outcome.task == "binary":
            wanted[description.outcome.feature] = description.source_of(description.outcome.feature)
        for name, source in wanted.items():
            if (feature := source.feature or name) not in self._seen and (source.feature or not source.is_coded):
                raise InputError(_NEVER_SEEN.format(feature, suggest(feature, sorted(self._seen))))
        frame = pl.DataFrame(self._rows, infer_schema_length=None)
        frame = frame.with_columns(pl.col(pl.Null).cast(pl.String))
        if self._rows and not frame["site"].count():
            frame = frame.drop("site")
        digest = hashlib.sha256(b"".join(sorted(self._digests))).hexdigest()
        steps = {step: (self._counts[step], self._counts[step + " patients"]) for step in ("source", "period")}
        return Candidates(frame, {"records": digest}, self._latest, self._units, earlier=steps)

    def _visits(self, profile: Profile) -> list[tuple[datetime.date, ProfileRecord]]:
        index = self._description.index
        if index.on:
            everything = {index.on: profile.records[0]}
            visits = [(index.on, record) for record in profile.as_of(index.on).records[-1:]]
        else:
            everything = {record.date.date(): record for record in profile.records}
            since, until = index.since or datetime.date.min, index.until or datetime.date.max
            visits = [(day, record) for day, record in everything.items() if since <= day <= until]
        self._counts.update({"source": len(everything), "source patients": 1})
        self._counts.update({"period": len(visits), "period patients": bool(visits)})
        return visits if index.visit in ("first_eligible", "every") else visits[:1]

    def _read(self, name: str, source: FeatureSource, known: Profile) -> bool | float | str | None:
        feature = source.feature or name
        if source.is_coded:
            return read_input(source.as_input(name, "binary"), known).value
        if feature == "text":
            last = known.records[-1].date.date()
            return "\n\n".join(record.text for record in known.records if record.date.date() == last).strip() or None
        if feature == "diagnosis_count":
            facts = (fact.feature for fact in known.current if fact.feature.feature == "diagnosis")
            own = (each for each in facts if each.assertion == "present" and each.subject == "patient")
            return float(len({each.code[:3] for each in own if each.code}))
        if feature in ("age", "sex"):
            kind: Any = ("number", ()) if feature == "age" else ("category", ("female", "male"))
            return read_input(source.as_input(name, *kind), known).value
        history = [fact.feature for fact in known.history(feature)]
        if not history:
            return False if source.unrecorded == "no" else None
        if history[-1].unit and not history[-1].flag:
            self._units.setdefault(name, history[-1].unit)
        if history[-1].type in ("number", "binary"):
            return read_input(source.as_input(name, history[-1].type, unit=self._units.get(name)), known).value
        return read_input(source.as_input(name, "category", tuple({str(each.value) for each in history})), known).value
