"""A folder's own vocabulary builds on bundled concepts, which a later release may rename or drop."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import rtoml

from konsilium.descriptions import read_description
from konsilium.vocabulary.additions import VocabularyFile
from konsilium.vocabulary.linker import load_linker

Borrowed = Mapping[str, Mapping[str, str]]
"""The `code`, and the titles `ru` and `en`, by key."""


def borrowed_concepts(files: Sequence[Path]) -> Borrowed:
    """The bundled concepts that the files extend or name as parents."""
    bundled, keys = load_linker().vocabulary, set[str]()
    for path in (path for path in files if path.suffix.lower() == ".toml"):
        entries = read_description(path, VocabularyFile).root
        keys.update(entries, (entry.parent for entry in entries.values() if entry.parent))
    concepts = (bundled[key] for key in sorted(keys) if key in bundled)
    return {c.key: {"code": c.code, "ru": c.title.ru, "en": str(c.title)} for c in concepts}


def stand_ins(borrowed: Borrowed, scratch: Path) -> list[Path]:
    """A vocabulary file, if one is needed, that brings back each lost key as a variant of what now bears its title."""
    entries: dict[str, dict[str, object]] = {}
    for key, saved in borrowed.items():
        if key not in (bundled := load_linker().vocabulary):
            entries[key] = {"code": saved["code"], "ru": [saved["ru"]], "en": [saved["en"]]}
            heirs = (c.key for c in bundled.values() if saved["ru"] in c.names or saved["en"] in c.names)
            if heir := next(heirs, None):
                entries[key] |= {"parent": heir, "variant": True}
    if not entries:
        return []
    path = scratch / "stand_ins.toml"
    path.write_text(rtoml.dumps(entries), "utf-8")
    return [path]
