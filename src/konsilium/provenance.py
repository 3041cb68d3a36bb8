"""What a result was made from, so that it can be made again."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path


def product_version() -> str:
    return version("konsilium")


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Provenance:
    inputs: Mapping[str, str]
    """SHA-256 by the name of each input."""
    settings: Mapping[str, object]
    seed: int | None = None
    version: str = field(default_factory=product_version)
