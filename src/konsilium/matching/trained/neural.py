"""Embedding models and the cross-encoder. Only safetensors are read, and no code from a model's folder is run."""

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from konsilium.errors import InputError, require_extra
from konsilium.language import Phrase
from konsilium.matching.model import Floats
from konsilium.matching.trained.labels import Pair
from konsilium.progress import Progress

MAX_TOKENS = 128
_BATCH, _BATCHES_SORTED_TOGETHER, _WARM_UP = 32, 20, 0.1

_NO_MODEL = Phrase(
    "Cannot load the model «{}». Give its name on Hugging Face, or its folder; it needs safetensors weights. ({})",
    "Не удалось загрузить модель «{}». Укажите её имя на Hugging Face или папку; нужны веса safetensors. ({})",
)


@contextmanager
def _loading(source: str) -> Iterator[None]:
    require_extra("neural", "sentence_transformers")
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError) as error:
        raise InputError(_NO_MODEL.format(source, str(error).partition("\n")[0])) from error


class Embedder:
    """The cosine of two diagnoses, as a signal."""

    def __init__(self, source: str, number: int) -> None:
        with _loading(source):
            from sentence_transformers import SentenceTransformer

            self._model = SentenceTransformer(source, model_kwargs={"use_safetensors": True})
        self.name = source.rstrip("/").rpartition("/")[2]
        self.columns: Sequence[str] = (f"embedder_{number}",)

    def __call__(self, pairs: Sequence[Pair]) -> Floats:
        rows = {text: row for row, text in enumerate(sorted({text for pair in pairs for text in pair}))}
        vectors = self._model.encode(list(rows), normalize_embeddings=True, show_progress_bar=False)
        return np.array([[vectors[rows[a]] @ vectors[rows[b]]] for a, b in pairs], np.float64)

    def save(self, folder: Path) -> None:
        self._model.save(str(folder / self.columns[0]), create_model_card=False)


class CrossEncoder:
    def __init__(self, source: str, seed: int = 0) -> None:
        with _loading(source):
            import torch
            from transformers import AutoModelForSequenceClassification, AutoTokenizer

            torch.manual_seed(seed)
            self._tokenizer = AutoTokenizer.from_pretrained(source)
            self._model = AutoModelForSequenceClassification.from_pretrained(
                source, num_labels=1, ignore_mismatched_sizes=True, use_safetensors=True
            )
        self._model.float().to("cuda" if torch.cuda.is_available() else "cpu").eval()

    def _logits(self, pairs: Sequence[Pair]) -> Any:
        firsts, seconds = map(list, zip(*pairs, strict=True))
        tokens = self._tokenizer(
            firsts, seconds, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
        )
        return self._model(**tokens.to(self._model.device)).logits[:, 0]

    def __call__(self, pairs: Sequence[Pair]) -> Floats:
        import torch

        found = np.empty(len(pairs))
        with torch.inference_mode():
            for batch in _batches(pairs, range(len(pairs))):
                found[batch] = self._logits([pairs[row] for row in batch]).sigmoid().cpu().numpy()
        return found

    def fit(
        self, pairs: Sequence[Pair], targets: Floats, epochs: int, rate: float, seed: int, progress: Progress
    ) -> None:
        import torch
        from transformers import get_linear_schedule_with_warmup

        # Most tokens never occur in training; moving the rest away from them would only cost time and knowledge.
        self._model.get_input_embeddings().requires_grad_(False)
        weights = [weight for weight in self._model.parameters() if weight.requires_grad]
        steps, draw = epochs * math.ceil(len(pairs) / _BATCH), random.Random(seed)
        optimiser = torch.optim.AdamW(weights, lr=rate)
        schedule = get_linear_schedule_with_warmup(optimiser, int(_WARM_UP * steps), steps)
        self._model.train()
        for _ in range(epochs):
            order, size = draw.sample(range(len(pairs)), len(pairs)), _BATCH * _BATCHES_SORTED_TOGETHER
            batches = [batch for at in range(0, len(order), size) for batch in _batches(pairs, order[at : at + size])]
            for batch in draw.sample(batches, len(batches)):
                logits = self._logits(
                    [(b, a) if draw.random() < 0.5 else (a, b) for a, b in map(pairs.__getitem__, batch)]
                )
                torch.nn.functional.binary_cross_entropy_with_logits(
                    logits, logits.new_tensor(targets[batch])
                ).backward()
                torch.nn.utils.clip_grad_norm_(weights, 1.0)
                optimiser.step()
                schedule.step()
                optimiser.zero_grad()
                progress(schedule.last_epoch, steps)
        self._model.eval()

    def save(self, folder: Path) -> None:
        self._model.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)


def _batches(pairs: Sequence[Pair], rows: Sequence[int]) -> list[list[int]]:
    """Rows of like length go together, which spares padding."""
    ordered = sorted(rows, key=lambda row: sum(map(len, pairs[row])))
    return [ordered[at : at + _BATCH] for at in range(0, len(ordered), _BATCH)]
