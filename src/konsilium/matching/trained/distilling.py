"""Distil a matcher into a cross-encoder, which needs no vocabulary and no language model."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from konsilium.cards import check_model_folder, read_card, writing_model
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.matching.exact import fold
from konsilium.matching.loading import load_matcher
from konsilium.matching.matcher import Matcher
from konsilium.matching.trained.card import MatcherCard, measure
from konsilium.matching.trained.labels import Pair, read_labels
from konsilium.matching.trained.loading import ENCODER
from konsilium.matching.trained.matchers import TrainedMatcher, in_order
from konsilium.matching.trained.neural import CrossEncoder
from konsilium.matching.trained.splitting import split_pairs
from konsilium.progress import Progress, no_progress
from konsilium.tables.reader import TableSource, read_table
from konsilium.vocabulary.concepts import Vocabulary
from konsilium.vocabulary.linker import load_linker

DEFAULT_BASE = "deepvk/RuModernBERT-base"
GENERATED, GENERATED_AT_A_PRICE, MAX_GENERATED = 20_000, 2_000, 1_000_000

_BAD_SETTINGS = Phrase(
    "Give at least one epoch, a learning rate between 0 and 1, and at most a million generated pairs.",
    "Нужна хотя бы одна эпоха, скорость обучения от 0 до 1 и не более миллиона порождённых пар.",
)
_OTHER_VOTES = Phrase(
    "The teacher was trained on other tables. If they hold diagnoses of this test, both figures are too high.",
    "Учитель обучен на других таблицах. Если в них есть диагнозы из этого теста, обе оценки завышены.",
)


def train_student(
    votes: TableSource | Sequence[TableSource],
    out: str | Path,
    *,
    teacher: str | Path = "builtin",
    base: str = DEFAULT_BASE,
    unlabelled: Sequence[TableSource] = (),
    generated: int | None = None,
    epochs: int = 3,
    learning_rate: float = 5e-5,
    seed: int = 0,
    progress: Progress = no_progress,
) -> MatcherCard:
    """The student learns the teacher's probabilities, and is tested on the votes that the teacher was tested on.

    It sees the other votes' pairs, the `unlabelled` ones, and `generated` pairs of vocabulary names: by default
    20,000, or 2,000 if the teacher calls a language model.
    """
    if epochs < 1 or not 0 < learning_rate < 1 or not 0 <= (generated or 0) <= MAX_GENERATED:
        raise InputError(_BAD_SETTINGS)
    out, labels, judge = check_model_folder(out, "student"), read_labels(votes), load_matcher(teacher)
    taught = read_card(Path(teacher), "matcher", "student") if isinstance(judge, TrainedMatcher) else None
    settings = taught["settings"] if taught else {}
    split = split_pairs(labels.pairs, settings.get("seed", seed))
    if generated is None:
        generated = GENERATED_AT_A_PRICE if "language_model" in settings else GENERATED
    held = {fold(text) for row in split.test for text in row.pair}
    further = [*_unlabelled_pairs(unlabelled), *_generated_pairs(load_linker().vocabulary, generated, seed)]
    voted = [in_order(row.pair) for row in split.training]
    pairs = list(dict.fromkeys(voted + [in_order(pair) for pair in further if held.isdisjoint(map(fold, pair))]))

    encoder = CrossEncoder(base, seed)
    targets = judge.probabilities(pairs)
    targets[: len(voted)] = (targets[: len(voted)] + [row.same for row in split.training]) / 2
    encoder.fit(pairs, targets, epochs, learning_rate, seed, progress)

    test = [row.pair for row in split.test]
    matchers: dict[Phrase, Matcher] = {
        Phrase("teacher", "учитель"): judge,
        Phrase("student", "ученик"): TrainedMatcher("", encoder),
    }
    card = MatcherCard(
        "student",
        labels,
        split,
        {
            "seed": seed,
            "teacher": judge.name,
            "base": base,
            "pairs": len(pairs),
            "epochs": epochs,
            "learning_rate": learning_rate,
        },
        tuple(measure(name, matcher.probabilities(test), split.test) for name, matcher in matchers.items()),
        (_OTHER_VOTES,) if taught and set(taught["data"]["inputs"].values()) != set(labels.inputs.values()) else (),
    )
    with writing_model(out, "student", card.to_json()) as folder:
        encoder.save(folder / ENCODER)
    return card


def _unlabelled_pairs(sources: Sequence[TableSource]) -> Iterator[Pair]:
    for table in (read_table(source, ["a", "b"]) for source in sources):
        for index, (a, b) in enumerate(zip(table.text("a"), table.text("b"), strict=True)):
            if a is None or b is None:
                raise table.error(index, Phrase("A pair needs both a and b.", "Для пары нужны и a, и b."))
            yield a, b


def _generated_pairs(vocabulary: Vocabulary, count: int, seed: int) -> Iterator[Pair]:
    """In turn: two names of one concept, and names of two that stand close in ICD-10 and so are hard to part."""
    draw = random.Random(seed)
    concepts = sorted(
        (concept for concept in vocabulary.values() if len(concept.names) > 1), key=lambda c: (c.code, c.key)
    )
    # Common diseases have more names, and are drawn more often.
    for turn, at in enumerate(
        draw.choices(range(len(concepts)), [len(concept.names) for concept in concepts], k=count)
    ):
        first, second = draw.sample(concepts[at].names, 2)
        if turn % 2:
            step = draw.randint(1, draw.choice([3, 30, 300])) * draw.choice([-1, 1])
            second = draw.choice(concepts[(at + step) % len(concepts)].names)
        yield first, second
