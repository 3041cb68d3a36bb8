"""What a panel study finds."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Literal

import polars as pl

from konsilium.language import Phrase
from konsilium.panel.answers import find_rater
from konsilium.panel.settings import STRICT, Metric, Settings
from konsilium.provenance import Provenance
from konsilium.stats.estimate import Estimate

Standing = Literal["above", "below", "not_shown", "undefined"]
"""Where a score's interval lies against 1."""
Among = Literal["experts", "models", "model_and_experts"]


@dataclass(frozen=True)
class Score:
    k: int
    hardness: float
    rpad: Estimate
    rrad: Estimate

    def of(self, metric: Metric) -> Estimate:
        return self.rpad if metric == "precision" else self.rrad


@dataclass(frozen=True)
class Verdict:
    """At the chosen k. `precision` and `recall` stand at hardness 1, and the lenient pair at hardness 0."""

    precision: Standing
    recall: Standing
    lenient_precision: Standing
    lenient_recall: Standing
    provisional: bool
    depends_on_doubtful: bool
    text: Phrase


@dataclass(frozen=True)
class Lists:
    """How much a rater wrote."""

    answered: int
    failed: int
    coverage: float
    empty: int
    mean_length: float | None
    mean_length_scored: float | None
    """Within the top k."""
    unshared: tuple[Estimate, ...]
    """By rank, the share of the rater's diagnoses that no other expert named in their top k."""


@dataclass(frozen=True)
class LoneCase:
    """A case in which a model's top k matches no expert's."""

    case: str
    diagnoses: tuple[str, ...]
    experts: Mapping[str, tuple[str, ...]]

    @property
    def named_by_experts(self) -> list[str]:
        return list(dict.fromkeys(diagnosis for named in self.experts.values() for diagnosis in named))


@dataclass(frozen=True)
class EachWay:
    """Scores at the chosen k and hardness 1, with every doubtful pair counted one way."""

    as_same: Score
    as_different: Score


@dataclass(frozen=True)
class RaterResult:
    """A model against the experts, or an expert against the rest. The last three fields are for models."""

    name: str
    scores: tuple[Score, ...]
    hits: tuple[Estimate, ...]
    """Hits@1, Hits@2 and so on."""
    lists: Lists
    verdict: Verdict | None = None
    doubtful: EachWay | None = None
    lone_cases: tuple[LoneCase, ...] = ()

    def score(self, k: int | None = None, hardness: float = STRICT) -> Score:
        """By default the headline score: at the largest k and hardness 1."""
        return {(score.k, score.hardness): score for score in self.scores}[k or len(self.hits), hardness]


@dataclass(frozen=True)
class PairAgreement:
    a: str
    b: str
    k: int
    cases: int
    precision: Estimate
    recall: Estimate


@dataclass(frozen=True)
class Spread:
    """The unbiased variance of P@k and R@k over a group of pairs."""

    among: Among
    model: str | None
    k: int
    pairs: int
    precision: Estimate
    recall: Estimate


@dataclass(frozen=True)
class Difference:
    """The scores of `a` less those of `b`, at hardness 1."""

    a: str
    b: str
    k: int
    rpad: Estimate
    rrad: Estimate


@dataclass(frozen=True)
class GateCheck:
    """A candidate, `difference.a`, against the baseline, `difference.b`."""

    difference: Difference
    margin: float | None
    passed: bool
    depends_on_doubtful: bool
    text: Phrase


@dataclass(frozen=True)
class ModelScores:
    name: str
    scores: tuple[Score, ...]


@dataclass(frozen=True)
class Subgroup:
    column: str
    value: str | None
    cases: int
    models: tuple[ModelScores, ...]


@dataclass(frozen=True)
class DoubtfulPair:
    a: str
    b: str
    probability: float
    cases: int
    effect: float
    """The change in RPAD or RRAD of `model` if this pair alone were decided the other way."""
    model: str | None
    """The model whose verdict it could move most."""


@dataclass(frozen=True)
class Matching:
    matcher: str
    diagnoses: int
    pairs: int
    judged: int
    overruled: int
    """Judged pairs on which people differ from the matcher."""
    unrecognised: tuple[str, ...]
    doubtful: tuple[DoubtfulPair, ...]
    """Those that could move a verdict come first."""


@dataclass(frozen=True, repr=False)
class PanelResult:
    cases: int
    settings: Settings
    models: tuple[RaterResult, ...]
    """The highest RPAD first."""
    experts: tuple[RaterResult, ...]
    pairs: tuple[PairAgreement, ...]
    spreads: tuple[Spread, ...]
    differences: tuple[Difference, ...]
    gate: tuple[GateCheck, ...]
    subgroups: tuple[Subgroup, ...]
    matching: Matching
    notes: tuple[Phrase, ...]
    provenance: Provenance

    @property
    def k(self) -> int:
        return self.settings.k

    @property
    def passed(self) -> bool | None:
        """The outcome of the release gate, or None if none was asked for."""
        return all(check.passed for check in self.gate) if self.gate else None

    def rater(self, name: str) -> RaterResult:
        raters = {rater.name: rater for rater in (*self.models, *self.experts)}
        return raters[find_rater(name, list(raters))]

    def doubtful_table(self) -> pl.DataFrame:
        """The pairs for people to judge. It hides who wrote them and what the matcher thought."""
        rows = [(pair.a, pair.b, None) for pair in self.matching.doubtful]
        return pl.DataFrame(rows, schema=dict.fromkeys(["a", "b", "same"], pl.String), orient="row")

    def lone_table(self) -> pl.DataFrame:
        """Every case in which a model agrees with nobody, for a doctor to read."""
        rows = [
            (model.name, lone.case, "; ".join(lone.diagnoses), "; ".join(lone.named_by_experts))
            for model in self.models
            for lone in model.lone_cases
        ]
        return pl.DataFrame(
            rows, schema=dict.fromkeys(["model", "case", "diagnoses", "experts"], pl.String), orient="row"
        )

    def to_json(self) -> dict[str, Any]:
        content: dict[str, Any] = _plain(self)
        return content | {"passed": self.passed}

    def __repr__(self) -> str:
        lines = [f"Panel of {len(self.experts)} experts on {self.cases} cases, k = {self.k}"]
        return "\n".join(lines + ["{}: RPAD {}, RRAD {}; {}".format(*row) for row in self._headlines()])

    def _repr_html_(self) -> str:
        header = ["model", f"RPAD@{self.k}", f"RRAD@{self.k}", "verdict"]
        with pl.Config(
            fmt_str_lengths=500, tbl_rows=-1, tbl_hide_column_data_types=True, tbl_hide_dataframe_shape=True
        ):
            return pl.DataFrame(self._headlines(), schema=header, orient="row")._repr_html_()

    def _headlines(self) -> list[tuple[str, ...]]:
        return [
            (model.name, str(model.score().rpad), str(model.score().rrad), str(model.verdict.text))
            for model in self.models
            if model.verdict
        ]


def _plain(value: object) -> Any:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Estimate):
        return value.to_json()
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    return value
