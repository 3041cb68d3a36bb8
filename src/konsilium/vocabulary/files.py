"""Reads the bundled chapters and the user's additions."""

from collections.abc import Sequence
from pathlib import Path

import rtoml

from konsilium.vocabulary.concepts import Concept

CHAPTERS = Path(__file__).with_name("data")


def read_concepts(files: Sequence[Path] = ()) -> list[Concept]:
    # The bundled chapters are validated by the tests, not at every start.
    concepts = {
        key: Concept.from_fields(key, fields)
        for path in sorted(CHAPTERS.glob("*.toml"))
        for key, fields in rtoml.load(path).items()
    }
    if files:
        from konsilium.vocabulary.additions import add_file
        from konsilium.vocabulary.ministry import add_export

        for path in files:
            (add_file if path.suffix.lower() == ".toml" else add_export)(concepts, path)
    return list(concepts.values())
