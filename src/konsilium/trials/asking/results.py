"""What a run of `ask` gives."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Literal, get_args

import polars as pl

from konsilium.llm.messages import Reply, Usage
from konsilium.llm.settings import ChatModel
from konsilium.provenance import Provenance
from konsilium.stats.estimate import Estimate

Status = Literal["answered", "unreadable", "refused", "failed"]
STATUSES: tuple[Status, ...] = get_args(Status)


@dataclass(frozen=True)
class Answer:
    case: str
    rater: str
    status: Status
    diagnoses: tuple[str, ...] = ()
    error: str | None = None
    reply: Reply | None = None


@dataclass(frozen=True)
class AskResult:
    model: ChatModel
    prompt: str
    replies: tuple[Answer, ...]
    usage: Usage
    stability: dict[str, Estimate]
    """With repeats: the share of cases whose first diagnosis is the same in all of them."""
    notes: tuple[str, ...]
    provenance: Provenance

    @property
    def complete(self) -> bool:
        return all(answer.status != "failed" for answer in self.replies)

    @property
    def answers(self) -> pl.DataFrame:
        """The table that `panel` reads."""
        rows = [
            (answer.case, answer.rater, rank, diagnosis, answer.error and str(answer.error), answer.status)
            + ((answer.reply.version, answer.reply.date) if answer.reply else (None, None))
            for answer in self.replies
            for rank, diagnosis in enumerate(answer.diagnoses or [None], 1)
        ]
        names = ("case", "rater", "rank", "diagnosis", "error", "status", "model_version", "asked_at")
        return pl.DataFrame(rows, {name: pl.Int64 if name == "rank" else pl.String for name in names}, orient="row")

    def counts(self) -> dict[str, dict[Status, int]]:
        """By rater."""
        tally = Counter((answer.rater, answer.status) for answer in self.replies)
        return {rater: {status: tally[rater, status] for status in STATUSES} for rater, _ in tally}

    def to_json(self) -> dict[str, object]:
        return {
            "model": self.model.model_dump(mode="json"),
            "prompt": self.prompt,
            "raters": [{"name": rater, **counts} for rater, counts in self.counts().items()],
            "usage": self.usage.to_json(),
            "stability": {rater: share.to_json() for rater, share in self.stability.items()},
            "notes": [str(note) for note in self.notes],
            "provenance": asdict(self.provenance),
        }

    def _repr_html_(self) -> str:
        return pl.DataFrame([{"rater": rater, **counts} for rater, counts in self.counts().items()])._repr_html_()
