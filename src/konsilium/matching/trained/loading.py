"""From the folder of a trained matcher to the matcher."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from konsilium.cards import read_card
from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.llm.settings import read_chat_model
from konsilium.matching.builtin import BuiltinMatcher
from konsilium.matching.model import LogisticModel
from konsilium.matching.trained.borrowed import stand_ins
from konsilium.matching.trained.matchers import Ensemble, TrainedMatcher
from konsilium.matching.trained.neural import CrossEncoder, Embedder
from konsilium.matching.trained.signals import Oracle, Signal, model_signals

ENSEMBLE, ENCODER = "ensemble.json", "encoder"
MODEL_VARIABLE = "KONSILIUM_MATCHER_MODEL"
"""A folder may come from anyone, so it names no server: its user does, in this variable."""

_NAME_THE_MODEL = Phrase(
    "{} sends diagnoses to the language model «{}». Set {} to the .toml file that describes that model.",
    "{} отправляет диагнозы языковой модели «{}». Укажите в переменной {} файл .toml с описанием этой модели.",
)
_NO_VOCABULARY = Phrase(
    "{} is a student, which uses no vocabulary. Leave --vocabulary out.",
    "{} — модель-ученик, она не использует словарь. Уберите --vocabulary.",
)


def load_trained(folder: Path, vocabulary: Sequence[str | Path] = ()) -> TrainedMatcher:
    card = read_card(folder, "matcher", "student")
    name = f"{card['kind']} {card['hash']}"
    if card["kind"] == "student":
        if vocabulary:
            raise InputError(_NO_VOCABULARY.format(folder))
        return TrainedMatcher(name, CrossEncoder(str(folder / ENCODER)))
    saved = json.loads((folder / ENSEMBLE).read_bytes())
    with TemporaryDirectory() as scratch:
        own = [*stand_ins(saved["borrowed"], Path(scratch)), *(folder / file for file in saved["vocabulary"])]
        builtin = BuiltinMatcher([*own, *vocabulary])
    signals: list[Signal] = [Embedder(str(folder / f"embedder_{n}"), n) for n in range(1, saved["embedders"] + 1)]
    if saved["prompts"]:
        signals += model_signals(_oracle(folder, saved), saved["prompts"], builtin.features.linker)
    ensemble = Ensemble(builtin, signals, LogisticModel.from_json(saved))
    return TrainedMatcher(f"{name} on {builtin.name}", ensemble, builtin)


def cache_path(folder: Path) -> Path:
    folder = folder.resolve()
    return folder.with_name(folder.name + ".cache")


def _oracle(folder: Path, saved: dict[str, Any]) -> Oracle:
    model = read_chat_model(path) if (path := os.environ.get(MODEL_VARIABLE)) else None
    if model is None or model.name != saved["language_model"]:
        raise InputError(_NAME_THE_MODEL.format(folder, saved["language_model"], MODEL_VARIABLE))
    return Oracle(model, cache_path(folder))
