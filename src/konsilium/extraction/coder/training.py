"""Train a coder, and measure it on lines that it did not learn from."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from konsilium.cards import check_model_folder, writing_model
from konsilium.extraction.coder.coder import KIND, Coder
from konsilium.extraction.coder.evidence import Candidate, candidates_of, evidence
from konsilium.extraction.coder.labels import CODE_NAMES, TEXT_NAMES, read_examples
from konsilium.extraction.coder.lines import Example, Label, fit
from konsilium.extraction.coder.memory import Memory
from konsilium.extraction.coder.names import Names
from konsilium.extraction.coder.ranking import Ranker
from konsilium.extraction.coder.sites import SiteFinder
from konsilium.language import Phrase
from konsilium.progress import Progress, no_progress
from konsilium.stats.estimate import Estimate
from konsilium.stats.f1 import pooled_f1
from konsilium.tables.reader import TableSource, read_table
from konsilium.vocabulary.linker import load_linker

_TEST_PARTS, _FOLDS = 5, 5
_RANKER_LINES = 6000
_REPEATED_WORDINGS = 300
"""With fewer labels whose wording recurs, a ranker cannot learn how far to trust one."""
_LEAST_TEST_LINES = 20


@dataclass(frozen=True)
class CodingScores:
    category_f1: Estimate
    code_f1: Estimate

    def to_json(self) -> dict[str, object]:
        return {"category_f1": self.category_f1.to_json(), "code_f1": self.code_f1.to_json()}


@dataclass(frozen=True)
class CoderCard:
    source: str
    sha256: str
    vocabulary: str
    vocabulary_files: tuple[str, ...]
    lines: int
    labels: int
    unplaced_labels: int
    """Codes that could be tied to no words, and so taught nothing."""
    codes: int
    ranked: bool
    test_lines: int
    built_in: CodingScores
    trained: CodingScores

    def to_json(self) -> dict[str, object]:
        return vars(self) | {"built_in": self.built_in.to_json(), "trained": self.trained.to_json()}


def train_coder(
    labelled: TableSource,
    out: str | Path,
    *,
    vocabulary: Sequence[str | Path] = (),
    seed: int = 0,
    progress: Progress = no_progress,
) -> CoderCard:
    """Learn from all the lines. The card's F1 is that of a coder trained on four fifths, on the other fifth."""
    out, linker = check_model_folder(out, KIND), load_linker(vocabulary)
    table = read_table(labelled, [*TEXT_NAMES, "entities", *CODE_NAMES])
    examples = sorted(read_examples(table, linker), key=lambda example: (_lot(example, seed), example.line.text))
    steps = count(1)

    def advance() -> None:
        progress(next(steps), 2 * _FOLDS)

    test = [example for example in examples if _lot(example, seed) % _TEST_PARTS == 0]
    rest = [example for example in examples if _lot(example, seed) % _TEST_PARTS]
    test = test[:_RANKER_LINES] if len(test) >= _LEAST_TEST_LINES else []
    names = Names.of(linker.vocabulary)
    with threadpool_limits(1):  # on matrices this small, threads spend their time waiting for each other
        trial, coder = _fit(rest, names, seed, advance), _fit(examples, names, seed, advance)
    labels = [label for example in examples for label in example.labels]
    card = CoderCard(
        source=str(table.name),
        sha256=table.sha256,
        vocabulary=linker.version,
        vocabulary_files=tuple(Path(path).name for path in vocabulary),
        lines=len(examples),
        labels=len(labels),
        unplaced_labels=sum(label.span is None for label in labels),
        codes=len({label.code for label in labels}),
        ranked=coder.ranker is not None,
        test_lines=len(test),
        built_in=_scores(
            test, ({m.code for m in line.mentions.values() if m.assertion != "absent"} for line, _ in test)
        ),
        trained=_scores(test, (_codes(trial, example) for example in test)),
    )
    with writing_model(out, KIND, {"training": card.to_json()}) as folder:
        coder.save(folder)
    return card


def _lot(example: Example, seed: int) -> int:
    """Copies of a line draw the same lot, so they never stand on both sides of a split."""
    return zlib.crc32(f"{seed} {' '.join(example.line.stems)}".encode())


def _fit(examples: list[Example], names: Names, seed: int, advance: Callable[[], None]) -> Coder:
    """The ranker sees each line through counts made without it, as it will see new lines."""
    folds = [_lot(example, seed) // _TEST_PARTS % _FOLDS for example in examples]
    blocks, right, repeated = [], [], 0
    for fold in range(_FOLDS):
        memory = Memory.learn([example for example, own in zip(examples, folds, strict=True) if own != fold])
        find_sites = SiteFinder(memory, names)
        for line, labels in (
            example for example, own in zip(examples[:_RANKER_LINES], folds, strict=False) if own == fold
        ):
            repeated += sum(line.stems[slice(*span)] in memory.labelled for _, span in labels if span)
            sites = [site for site in find_sites(line) if not (site.mention and site.mention.assertion == "absent")]
            if candidates := candidates_of(sites, memory):
                blocks.append(evidence(line, candidates, memory))
            right += [_answers(candidate, labels) for candidate in candidates]
        advance()
    if repeated < _REPEATED_WORDINGS:
        return Coder(Memory.learn(examples), Names({}))
    return Coder(Memory.learn(examples), names, Ranker.fit(np.vstack(blocks), np.array(right, np.float32), seed))


def _answers(candidate: Candidate, labels: list[Label]) -> tuple[float, ...]:
    """For the code and for its category: whether such a label touches the place, how well, and is in the line."""
    site, code = candidate
    fits = [(label.code, fit(label.span or site.span, site.span)) for label in labels if label.code[:3] == code[:3]]
    of_code = max((share for other, share in fits if other == code), default=0)
    of_category = max((share for _, share in fits), default=0)
    return of_code > 0, of_category > 0, of_code, of_category, any(other == code for other, _ in fits), bool(fits)


def _codes(coder: Coder, example: Example) -> set[str]:
    found = coder.code(example.line)
    return {code for *_, code, mention in found if code and not (mention and mention.assertion == "absent")}


def _scores(examples: list[Example], found: Iterable[set[str]]) -> CodingScores:
    if not examples:
        too_few = Estimate.undefined(Phrase("too few lines to hold any out", "слишком мало строк для проверки"))
        return CodingScores(too_few, too_few)
    codes = [({label.code for label in labels}, said) for (_, labels), said in zip(examples, found, strict=True)]
    categories = [({code[:3] for code in true}, {code[:3] for code in said}) for true, said in codes]
    return CodingScores(
        *(pooled_f1([len(a & b) for a, b in pairs], [len(a ^ b) for a, b in pairs]) for pairs in (categories, codes))
    )
