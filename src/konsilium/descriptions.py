"""The one reader of the TOML files that users write: plans, protocols, data set descriptions, rules."""

import tomllib
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from konsilium.errors import InputError
from konsilium.language import Phrase

MAX_DESCRIPTION_BYTES = 10 * 2**20


class Description(BaseModel):
    """A frozen model that refuses unknown keys, since a misspelt setting must not pass unnoticed."""

    model_config = ConfigDict(extra="forbid", frozen=True)


Model = TypeVar("Model", bound=BaseModel)


def read_description(path: str | Path, model: type[Model]) -> Model:
    path = Path(path)
    try:
        if path.stat().st_size > MAX_DESCRIPTION_BYTES:
            raise InputError(Phrase("{}: larger than 10 MB.", "{}: файл больше 10 МБ.").format(path))
        content = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(
            Phrase("{}: a TOML file must be saved as UTF-8.", "{}: сохраните файл TOML в кодировке UTF-8.").format(path)
        ) from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            Phrase(
                "{}: not valid TOML: {}. Text takes quotes, and numbers a decimal point.",
                "{}: ошибка в TOML: {}. Текст пишется в кавычках, а числа — с точкой.",
            ).format(path, error)
        ) from error
    return validate_description(content, model, str(path))


def validate_description(content: object, model: type[Model], origin: str) -> Model:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        faults = [
            ".".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
            + ": " * bool(fault["loc"])
            + ("unknown setting" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, "))
            for fault in error.errors()
        ]
        raise InputError(f"{origin}: " + "; ".join(faults)) from error
