"""What a trial found."""

from dataclasses import dataclass
from pathlib import Path

from konsilium.accuracy.evaluation import Evaluation
from konsilium.datasets.frozen import OpenedCases
from konsilium.datasets.leakage.results import Leakage
from konsilium.datasets.sizing import SizePlan
from konsilium.trials.answers import Calls
from konsilium.trials.clauses import Clause
from konsilium.trials.outcomes import UNSEEN
from konsilium.trials.plan import Plan


@dataclass(frozen=True, kw_only=True)
class Trial:
    plan: Plan
    sha256: str
    """Of the plan, the data, the sets checked for leakage and, where it is at hand, the code under test."""
    fixed_at: str
    folder: Path
    cases: OpenedCases
    evaluation: Evaluation
    calls: tuple[Calls, ...]
    leakage: Leakage | None
    size: SizePlan | None
    achieved: dict[str, tuple[int, int]]
    """The positive and negative cases that each algorithm answered."""
    clauses: tuple[Clause, ...]
    awaited: dict[Path, Path]
    """Each file to hand to a vendor, with the place where its answers are expected."""
    reused: int
    """How many outcomes come from earlier runs in this folder."""
    input_warnings: tuple[str, ...]
    """One for each input that tells the reference value, or holds words among its numbers."""

    @property
    def passed(self) -> bool | None:
        return self.evaluation.passed

    @property
    def finished(self) -> bool:
        """False while another run would ask more cases."""
        return not any(each.not_asked or each.faults.keys() & set(UNSEEN) for each in self.calls)

    def to_json(self) -> dict[str, object]:
        return self.evaluation.to_json() | {
            "finished": self.finished,
            "stage": self.plan.stage,
            "plan": {"sha256": self.sha256, "fixed_at": self.fixed_at},
            "calls": [vars(each) for each in self.calls],
            "input_warnings": list(map(str, self.input_warnings)),
            "reused": self.reused,
            "awaited": [{"cases": str(cases), "answers": str(answers)} for cases, answers in self.awaited.items()],
            "leakage": self.leakage and self.leakage.to_json(),
            "size": self.size and self.size.to_json(),
            "clauses": [clause.to_json() for clause in self.clauses],
        }

    def _repr_html_(self) -> str:
        return self.evaluation._repr_html_()
