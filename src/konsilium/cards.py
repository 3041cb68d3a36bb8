"""The folder of a trained model, and the card in it that says what the model was made from and how it did."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.provenance import file_sha256, product_version

CARD = "card.json"
FORMAT = 1

_NOT_EMPTY = Phrase(
    "{} is in use, and not by a {}. Name a new folder.", "{} уже занято, и это не {}. Укажите новую папку."
)
_NO_CARD = Phrase("{}: not a folder written by `konsilium train {}`.", "{}: это не папка команды `konsilium train {}`.")
_NEWER = Phrase(
    "{}: written by a newer Konsilium. Upgrade.", "{}: папка создана более новой версией Konsilium. Обновитесь."
)
_CHANGED = Phrase("{} is missing or was changed after training.", "Файл {} отсутствует или изменён после обучения.")


def check_model_folder(folder: str | Path, kind: str) -> Path:
    """Training writes only to a new or empty folder, or over an earlier model of its kind."""
    folder = Path(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())) and _card(folder).get("kind") != kind:
        raise InputError(_NOT_EMPTY.format(folder, kind))
    return folder


@contextmanager
def writing_model(folder: Path, kind: str, card: Mapping[str, object]) -> Iterator[Path]:
    """Gives a scratch folder to fill. Its files move into place, with the card, only if all went well."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as name:
        scratch = Path(name)
        yield scratch
        files = {
            path.relative_to(scratch).as_posix(): file_sha256(path)
            for path in sorted(scratch.rglob("*"))
            if path.is_file()
        }
        heading = {
            "format": FORMAT,
            "kind": kind,
            "hash": hashlib.sha256(json.dumps(files).encode()).hexdigest()[:12],
            "trained": datetime.now(UTC).isoformat(timespec="seconds"),
            "release": product_version(),
        }
        content = json.dumps(heading | dict(card) | {"files": files}, ensure_ascii=False, indent=2)
        (scratch / CARD).write_text(content + "\n", "utf-8")
        for part in scratch.iterdir():
            if (folder / part.name).is_dir():
                shutil.rmtree(folder / part.name)
            shutil.move(part, folder / part.name)


def read_card(folder: Path, *kinds: str) -> dict[str, Any]:
    """The card, once every file is seen to be as training left it."""
    card = _card(folder)
    if isinstance(card.get("format"), int) and card["format"] > FORMAT:
        raise InputError(_NEWER.format(folder))
    if card.get("kind") not in kinds or not isinstance(card.get("files"), dict) or "hash" not in card:
        raise InputError(_NO_CARD.format(folder, kinds[0]))
    for name, digest in card["files"].items():
        if not (folder / name).is_file() or file_sha256(folder / name) != digest:
            raise InputError(_CHANGED.format(folder / name))
    return card


def _card(folder: Path) -> dict[str, Any]:
    try:
        card = json.loads((folder / CARD).read_bytes())
    except (OSError, ValueError):
        return {}
    return card if isinstance(card, dict) else {}
