"""The algorithms on hand: built in, installed as plug-ins, and registered in a database."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING

from konsilium.algorithms.algorithm import Algorithm
from konsilium.algorithms.builtin.cha2ds2_vasc import CHA2DS2_VASC
from konsilium.algorithms.builtin.findrisc import FINDRISC
from konsilium.algorithms.builtin.kdigo_gfr import KDIGO_GFR
from konsilium.algorithms.model import FILE_NAME, FINGERPRINT_FILE, parse_model, read_model
from konsilium.errors import InputError, suggest
from konsilium.language import Phrase

if TYPE_CHECKING:
    from konsilium.storage.database import DatabaseSource

ENTRY_POINTS = "konsilium.algorithms"
_TAKEN = Phrase("{}: the name «{}» belongs to another algorithm.", "{}: имя «{}» занято другим алгоритмом.")


class UnknownAlgorithm(InputError):
    pass


def list_algorithms(db: "DatabaseSource | None" = None, names: Sequence[str] = ()) -> list[Algorithm]:
    """All of them, or those named."""
    known = dict(_installed())
    for algorithm in _registered(db) if db else ():
        _add(known, algorithm, "konsilium algorithms --remove")
    for name in names:
        if name.casefold() not in known:
            unknown = Phrase("There is no such algorithm. {}", "Такого алгоритма нет. {}")
            raise UnknownAlgorithm(unknown.format(suggest(name, known)))
    return [known[name] for name in dict.fromkeys(map(str.casefold, names)) or known]


def load_algorithm(spec: str | Path, db: "DatabaseSource | None" = None, base: str | Path | None = None) -> Algorithm:
    """By its name, or from a model's file or folder, whose path may be relative to `base`."""
    if path := _model_path(spec, base):
        return read_model(path).algorithm()
    return list_algorithms(db, [str(spec)])[0]


def training_fingerprint(spec: str | Path, db: "DatabaseSource | None", base: str | Path | None) -> bytes | None:
    """Of the cases that the same algorithm was fitted on, where it is known."""
    if path := _model_path(spec, base):
        return _fingerprint_beside(path)
    if not db:
        return None
    from konsilium.storage.advice_tables import models
    from konsilium.storage.database import using

    query = models.select().with_only_columns(models.c.training).where(models.c.name == str(spec).casefold())
    with using(db) as database, database.read() as connection:
        stored: bytes | None = connection.scalar(query)
    return stored


def _model_path(spec: str | Path, base: str | Path | None) -> Path | None:
    path = Path(base or "", spec)
    is_model = (path / FILE_NAME).exists() or path.suffix == ".json"
    return path if is_model and str(spec).casefold() not in _installed() else None


def _fingerprint_beside(model: Path) -> bytes | None:
    path = (model if model.is_dir() else model.parent) / FINGERPRINT_FILE
    return path.read_bytes() if path.exists() else None


def register_model(source: str | Path, db: "DatabaseSource") -> Algorithm:
    """Copy a model into the database, in place of an earlier one of its name."""
    from konsilium.storage.advice_tables import models
    from konsilium.storage.bulk import upsert
    from konsilium.storage.database import using

    model = read_model(source)
    _add(dict(_installed()), model.algorithm(), str(source))
    with using(db, create=True) as database, database.write() as connection:
        row = {"name": model.name.casefold(), "content": model.model_dump_json()}
        upsert(connection, models, [row | {"training": _fingerprint_beside(Path(source))}])
    return model.algorithm()


def remove_model(name: str, db: "DatabaseSource") -> None:
    from konsilium.storage.advice_tables import models
    from konsilium.storage.database import using

    with using(db) as database, database.write() as connection:
        if not connection.execute(models.delete().where(models.c.name == name.casefold())).rowcount:
            raise UnknownAlgorithm(
                Phrase("No model «{}» is registered.", "Модель «{}» не зарегистрирована.").format(name)
            )


@cache
def _installed() -> dict[str, Algorithm]:
    known = {algorithm.name: algorithm for algorithm in (CHA2DS2_VASC, FINDRISC, KDIGO_GFR)}
    for entry in entry_points(group=ENTRY_POINTS):
        algorithm = entry.load()
        if not isinstance(algorithm, Algorithm):
            wrong = Phrase("The plug-in {} is not an Algorithm.", "Модуль {} не является объектом Algorithm.")
            raise InputError(wrong.format(entry.value))
        _add(known, algorithm, entry.value)
    return known


def _add(known: dict[str, Algorithm], algorithm: Algorithm, origin: str) -> None:
    if known.setdefault(algorithm.name.casefold(), algorithm) is not algorithm:
        raise InputError(_TAKEN.format(origin, algorithm.name))


def _registered(db: "DatabaseSource") -> list[Algorithm]:
    from konsilium.storage.advice_tables import models
    from konsilium.storage.database import using

    query = models.select().with_only_columns(models.c.name, models.c.content).order_by(models.c.name)
    with using(db) as database, database.read() as connection:
        return [_parsed(*row) for row in connection.execute(query)]


@lru_cache(maxsize=256)
def _parsed(name: str, content: str) -> Algorithm:
    return parse_model(content, name).algorithm()
