"""Builds the index of names, and keeps it in the user's cache folder under the hash of all that it was made from."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import orjson
from platformdirs import user_cache_path

from konsilium.vocabulary.concepts import Concept
from konsilium.vocabulary.files import read_concepts
from konsilium.vocabulary.lexicon import Lexicon, Stock
from konsilium.vocabulary.names import PackedNames

_KEPT_INDEXES = 8


class Compiled(NamedTuple):
    concepts: Sequence[Concept]
    stock: Stock
    names: PackedNames


@cache
def _own_hash() -> bytes:
    here = Path(__file__).parent
    sources = [
        *here.glob("*.py"),
        *here.glob("*/*.toml"),
        here.parent / "text/tokens.py",
        here.parent / "text/folding.py",
    ]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).digest()


def content_hash(files: Sequence[Path]) -> str:
    digest = hashlib.sha256(_own_hash())
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]


def compile_concepts(concepts: Sequence[Concept]) -> Compiled:
    stock = Stock.of(name for concept in concepts for name in (*concept.names, *concept.ambiguous))
    return Compiled(concepts, stock, PackedNames.of(concepts, Lexicon(stock)))


def compile_vocabulary(files: Sequence[Path], version: str) -> Compiled:
    path = user_cache_path("konsilium") / "vocabulary" / f"{version}.json"
    with suppress(OSError, ValueError, TypeError):
        concepts, stock, names = orjson.loads(path.read_bytes())
        return Compiled([Concept(*fields) for fields in concepts], Stock(*stock), PackedNames(*names))
    compiled = compile_concepts(read_concepts(files))
    with suppress(OSError):  # a read-only home only costs time
        _store(compiled, path)
    return compiled


def _store(compiled: Compiled, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_bytes(orjson.dumps(compiled, default=tuple))
    draft.replace(path)
    for old in sorted(path.parent.iterdir(), key=lambda file: -file.stat().st_mtime)[_KEPT_INDEXES:]:
        old.unlink()
