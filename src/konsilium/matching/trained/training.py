"""Fit the article's meta-model to raters' votes."""

import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from konsilium.cards import check_model_folder, writing_model
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.llm.messages import Usage
from konsilium.llm.settings import ChatModel, read_chat_model
from konsilium.matching.builtin import BuiltinMatcher
from konsilium.matching.model import Floats, LogisticModel
from konsilium.matching.signals import FEATURES
from konsilium.matching.trained.borrowed import borrowed_concepts
from konsilium.matching.trained.card import MatcherCard, measure
from konsilium.matching.trained.labels import read_labels
from konsilium.matching.trained.loading import ENSEMBLE, MODEL_VARIABLE, cache_path
from konsilium.matching.trained.matchers import in_order
from konsilium.matching.trained.neural import Embedder
from konsilium.matching.trained.signals import PROMPTS, Oracle, Signal, model_signals
from konsilium.matching.trained.splitting import split_pairs
from konsilium.progress import Progress, no_progress
from konsilium.tables.reader import TableSource

BUILT_IN = Phrase("built-in matcher", "встроенный сопоставитель")
_REFITTED = Phrase("refitted to the votes", "дообучен на голосах")
_WITH = Phrase("refitted + {}", "дообучен + {}")
_ALL_SIGNALS = Phrase("all signals", "все сигналы")
_BAD_SIGNALS = Phrase(
    "A language model's signals are `question` and `choice`, and they need --model.",
    "Сигналы языковой модели — `question` и `choice`; для них нужен --model.",
)
_PENALTY = 1.0


def train_matcher(
    votes: TableSource | Sequence[TableSource],
    out: str | Path,
    *,
    model: ChatModel | str | Path | None = None,
    signals: Sequence[str] = (),
    embedders: Sequence[str] = (),
    vocabulary: Sequence[str | Path] = (),
    seed: int = 0,
    progress: Progress = no_progress,
) -> MatcherCard:
    """`model` adds the `signals` named, by default both `question` and `choice`; each embedder adds its cosine."""
    if signals and (model is None or not PROMPTS.keys() >= set(signals)):
        raise InputError(_BAD_SIGNALS)
    out, labels = check_model_folder(out, "matcher"), read_labels(votes)
    split = split_pairs(labels.pairs, seed)
    builtin = BuiltinMatcher(vocabulary)
    encoders = [Embedder(source, number) for number, source in enumerate(embedders, 1)]
    oracle = Oracle(read_chat_model(model), cache_path(out), progress) if model else None
    prompts = {name: prompt for name, prompt in PROMPTS.items() if oracle and name in (signals or PROMPTS)}
    added: list[Signal] = [*encoders, *(model_signals(oracle, prompts, builtin.features.linker) if oracle else ())]

    pairs = [in_order(row.pair) for row in (*split.training, *split.test)]
    features, values = builtin.features(pairs), [(signal, signal(pairs)) for signal in added]
    same = np.array([row.same for row in split.training])
    variants = [(_REFITTED, []), *((_WITH.format(value[0].name), [value]) for value in values)]
    variants += [(_WITH.format(_ALL_SIGNALS), values)] * (len(values) > 1)
    results = [measure(BUILT_IN, builtin.model.probabilities(features[len(same) :]), split.test)]
    for name, chosen in variants:
        matrix = np.hstack([features, *(block for _, block in chosen)])
        fitted = _fit(
            builtin.model, matrix[: len(same)], same, [name for signal, _ in chosen for name in signal.columns]
        )
        results.append(measure(name, fitted.probabilities(matrix[len(same) :]), split.test))

    settings: dict[str, object] = {"seed": seed, "features": builtin.name, "embedders": list(embedders)}
    if oracle:
        usage = Usage.of(oracle.outcomes).to_json() | {"unreadable": oracle.unreadable}
        settings |= {"language_model": oracle.model.sampling(), "signals": list(prompts), "usage": usage}
    card = MatcherCard("matcher", labels, split, settings, tuple(results), tuple(_notes(oracle)))
    with writing_model(out, "matcher", card.to_json()) as folder:
        copies = [
            shutil.copy(path, folder / f"vocabulary_{n}{Path(path).suffix}") for n, path in enumerate(vocabulary, 1)
        ]
        for encoder in encoders:
            encoder.save(folder)
        saved = fitted.to_json() | {
            "vocabulary": [Path(copy).name for copy in copies],
            "borrowed": borrowed_concepts(list(map(Path, vocabulary))),
            "embedders": len(encoders),
            "language_model": oracle and oracle.model.name,
            "prompts": prompts,
        }
        (folder / ENSEMBLE).write_text(json.dumps(saved, indent=2) + "\n", "utf-8")
    return card


def _fit(prior: LogisticModel, matrix: Floats, same: NDArray[np.bool_], signals: list[str]) -> LogisticModel:
    """The built-in log-odds are a feature, so few labels adjust the built-in weights instead of replacing them."""
    features, added = matrix[:, : len(FEATURES)], matrix[:, len(FEATURES) :]
    mean, spread = added.mean(axis=0), np.maximum(added.std(axis=0), 0.01)
    odds = prior.intercept + prior.contributions(features).sum(axis=1)
    signs = {"prior": 1} | dict.fromkeys(FEATURES, 0) | dict.fromkeys(signals, 1)
    fitted = LogisticModel.fit(
        np.column_stack([odds, features, (added - mean) / spread]), same.tolist(), signs, penalty=_PENALTY
    )
    trust, own = fitted.weights["prior"], np.array([fitted.weights[name] for name in signals]) / spread
    weights = {name: fitted.weights[name] + trust * prior.weights[name] for name in FEATURES}
    intercept = fitted.intercept + trust * prior.intercept - float(own @ mean)
    return LogisticModel(intercept, weights | dict(zip(signals, own.tolist(), strict=True)))


def _notes(oracle: Oracle | None) -> Iterator[Phrase]:
    if oracle:
        yield Phrase(
            "Replies of the language model: {:,}; unreadable: {:,}. To use this matcher, set {} to the model's file.",
            "Ответов языковой модели: {:,}; не разобрано: {:,}. Для работы укажите файл модели в переменной {}.",
        ).format(len(oracle.outcomes), oracle.unreadable, MODEL_VARIABLE)
