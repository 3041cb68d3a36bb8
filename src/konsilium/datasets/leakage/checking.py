"""The leakage check (6.2.10–6.2.11)."""

from collections.abc import Sequence
from pathlib import Path

from konsilium.datasets.columns import ID, PATIENT, TEXT
from konsilium.datasets.frozen import CasesSource, OpenedCases, open_all, open_cases
from konsilium.datasets.leakage.cells import Cells, Roles
from konsilium.datasets.leakage.comparing import Comparison
from konsilium.datasets.leakage.fingerprint import is_fingerprint, read_fingerprint
from konsilium.datasets.leakage.hashing import Hasher
from konsilium.datasets.leakage.results import KIND_NAMES, Compared, Leak, Leakage
from konsilium.datasets.leakage.traces import Traces
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.progress import Progress, no_progress
from konsilium.provenance import Provenance

_NOTHING_TO_COMPARE = Phrase(
    "Name the training set, the internal test set or their fingerprints with --against.",
    "Укажите в --against обучающий набор, набор внутреннего тестирования или их отпечатки.",
)


def check_leakage(
    test: CasesSource,
    against: CasesSource | Sequence[CasesSource | Traces] = (),
    *,
    split: str | None = None,
    id: str | None = None,
    patient: str | None = None,
    text: Sequence[str] = (),
    ignore: Sequence[str] = (),
    progress: Progress = no_progress,
) -> Leakage:
    """Find the cases of `test` that an earlier set has: the same patient, the same record, or a copy of a text.

    An earlier set is a table, a frozen data set or a fingerprint file. With none, a split data set is checked against
    its own training and validation splits.
    """
    roles = Roles(id, patient, text, ignore)
    hints = [*roles.named, *ID, *PATIENT, *TEXT]
    opened = open_cases(test, split, hints)
    given = list(against) if isinstance(against, Sequence) and not isinstance(against, str) else [against]
    sources = [_open_earlier(source, opened, hints) for source in given or opened.development]
    if not sources:
        raise InputError(_NOTHING_TO_COMPARE)
    for name in roles.named:
        if not any(source.table.find(name) for source in sources if isinstance(source, OpenedCases)):
            opened.table.column(name)
    cells = Cells(opened.table, roles)
    leaks: list[tuple[int, Leak]] = []
    compared, notes = [], []
    for done, source in enumerate(sources):
        progress(done, len(sources))
        if isinstance(source, OpenedCases):
            earlier = Cells(source.table, roles)
            source = Traces.of(source.name, source.sha256, earlier, cells.content, Hasher())
        comparison = Comparison(cells, source)
        leaks += comparison.run().items()
        kinds = tuple(kind for kind in KIND_NAMES if kind in comparison.kinds)
        compared.append(Compared(source.name, source.sha256, source.cases, kinds))
        notes += comparison.notes
    leaks.sort(key=lambda pair: pair[0])
    inputs = {opened.name: opened.sha256} | {source.name: source.sha256 for source in compared}
    return Leakage(
        opened.name,
        len(opened.table),
        tuple(leak for _, leak in leaks),
        len(dict(leaks)),
        tuple(compared),
        tuple(notes),
        Provenance(inputs, vars(roles)),
    )


def _open_earlier(source: CasesSource | Traces, test: OpenedCases, hints: Sequence[str]) -> OpenedCases | Traces:
    if isinstance(source, Traces):
        return source
    if is_fingerprint(source):
        return read_fingerprint(Path(str(source)))
    opened = open_all(source, hints)
    if opened.dataset and opened.sha256 == test.sha256 and test.split and not opened.split:
        return opened.dataset.open(*(split for split in opened.dataset.passport.splits if split != test.split))
    return opened
