"""What the leakage check found."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

import polars as pl

from konsilium.language import Phrase, join_phrases
from konsilium.provenance import Provenance

Kind = Literal["patient", "record", "text"]
KIND_NAMES: dict[Kind, Phrase] = {
    "patient": Phrase("the same patient", "тот же пациент"),
    "record": Phrase("the same record", "та же запись"),
    "text": Phrase("a copy of a text", "копия текста"),
}


class Leak(NamedTuple):
    id: str
    kind: Kind
    source: str
    """The earlier set that has it."""
    match: str | None
    """Its id there. A fingerprint does not tell."""
    similarity: float | None


@dataclass(frozen=True)
class Compared:
    name: str
    sha256: str
    cases: int
    kinds: tuple[Kind, ...]
    """The kinds of leak that the two sets' columns allowed to look for."""


@dataclass(frozen=True)
class Leakage:
    name: str
    cases: int
    leaks: tuple[Leak, ...]
    """At most one for each case and earlier set."""
    leaked: int
    """The number of cases with a leak."""
    sources: tuple[Compared, ...]
    notes: tuple[Phrase, ...]
    provenance: Provenance
    cleared: tuple[Leak, ...] = ()
    reviews: tuple[Phrase, ...] = ()
    """Who cleared what, and why."""
    uncovered: tuple[str, ...] = ()
    """The systems under test that none of these sets is known to be about."""

    @property
    def passed(self) -> bool:
        return not self.leaks

    @property
    def complete(self) -> bool:
        return all(source.kinds for source in self.sources) and not self.uncovered

    @property
    def conclusion(self) -> Phrase:
        if self.leaks:
            counts = Counter(leak.kind for leak in self.leaks)
            kinds = [Phrase("{}: {:,}", "{}: {:,}").format(KIND_NAMES[kind], count) for kind, count in counts.items()]
            return Phrase(
                "Leakage (6.2.10–6.2.11): {:,} of {:,} cases were used before ({}).",
                "Утечка данных (6.2.10–6.2.11): ранее использованы {:,} из {:,} случаев ({}).",
            ).format(self.leaked, self.cases, join_phrases("; ", list(kinds)))
        if self.uncovered:
            return Phrase(
                "Leakage was not checked for {}: the plan names no set in `against`.",
                "Утечка данных не проверялась для {}: в плане нет наборов в `against`.",
            ).format(", ".join(self.uncovered))
        if not self.complete:
            return Phrase(
                "Leakage could not be checked against {}: there are too few columns or texts to compare. "
                "Give the columns the same names in both sets.",
                "Утечку данных не удалось проверить по {}: слишком мало общих столбцов и текстов. "
                "Назовите столбцы в обоих наборах одинаково.",
            ).format(", ".join(source.name for source in self.sources if not source.kinds))
        if self.reviews:
            return Phrase(
                "No leakage is left after a person's review. Cases checked: {:,}.",
                "После ручной проверки утечек данных не осталось. Проверено случаев: {:,}.",
            ).format(self.cases)
        return Phrase(
            "No leakage found. Cases checked: {:,}.", "Утечка данных не найдена. Проверено случаев: {:,}."
        ).format(self.cases)

    def to_json(self) -> dict[str, object]:
        return {
            "leaks": [leak._asdict() for leak in self.leaks],
            "cleared": [leak._asdict() for leak in self.cleared],
            "reviews": list(map(str, self.reviews)),
            "passed": self.passed,
            "complete": self.complete,
            "conclusion": str(self.conclusion),
            "cases": self.cases,
            "leaked": self.leaked,
            "against": [vars(source) | {"kinds": list(source.kinds)} for source in self.sources],
            "notes": list(map(str, self.notes)),
        }

    def to_frame(self) -> pl.DataFrame:
        schema = dict.fromkeys(Leak._fields, pl.String()) | {"similarity": pl.Float64()}
        return pl.DataFrame(self.leaks, schema, orient="row")

    def _repr_html_(self) -> str:
        return self.to_frame()._repr_html_()
