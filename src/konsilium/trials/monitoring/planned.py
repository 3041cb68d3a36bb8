"""What a trial's plan says about the algorithm now in use."""

from dataclasses import replace
from pathlib import Path

from konsilium.accuracy.settings import Claims, Settings
from konsilium.errors import InputError, suggest
from konsilium.language import Phrase
from konsilium.trials.monitoring.log import LogColumns
from konsilium.trials.plan import read_plan


def from_plan(path: str | Path, algorithm: str | None = None) -> tuple[Claims, LogColumns, Settings]:
    plan = read_plan(path)
    known = {each.name: each for each in plan.algorithms}
    name = algorithm or (plan.algorithms[0].name if len(known) == 1 else "")
    if name not in known:
        message = Phrase(
            "{}: name one of its algorithms with --algorithm. {}", "{}: укажите алгоритм в --algorithm. {}"
        )
        raise InputError(message.format(path, suggest(name, known)))
    own = known[name]
    columns = LogColumns(truth=own.truth, inputs=own.inputs, positive=own.positive, negative=own.negative, planned=True)
    return own.claims, columns, replace(plan.settings(Path(path).parent), stage="monitoring", sampling=None)
