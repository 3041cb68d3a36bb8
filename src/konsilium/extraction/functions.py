"""Program functions: features that an installed package computes in code (5.3.2)."""

from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import entry_points

from konsilium.errors import InputError
from konsilium.extraction.feature import Feature, RecordContext
from konsilium.extraction.note import Note
from konsilium.language import Phrase

GROUP = "konsilium.features"

FeatureFunction = Callable[[str, RecordContext, Sequence[Feature]], Iterable[Feature]]
"""Takes a record's text, its fields, and the features found so far; gives more features."""

_FAILED = Phrase(
    "The feature function «{}» failed with {}. Mend or uninstall its package.",
    "Функция признаков «{}» завершилась с ошибкой {}. Исправьте или удалите её пакет.",
)


class Functions:
    def __init__(self) -> None:
        self._functions: dict[str, FeatureFunction] = {}
        versions = []
        for point in sorted(entry_points(group=GROUP), key=lambda point: point.name):
            try:
                self._functions[point.name] = point.load()
            except Exception as error:
                raise InputError(_FAILED.format(point.name, repr(error))) from error
            versions.append(f"{point.value}={point.dist.version if point.dist else ''}")
        self.version = " ".join(versions)

    def __call__(self, note: Note) -> None:
        for name, function in self._functions.items():
            try:
                for feature in list(function(note.text, note.record, tuple(note.features))):
                    note.features.append(feature._replace(method="function", version=note.version))
            except InputError:
                raise
            except Exception as error:
                # The error's own message may quote the patient's text.
                raise InputError(_FAILED.format(name, type(error).__name__)) from error
