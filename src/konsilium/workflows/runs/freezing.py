"""A report as plain JSON and pictures, so that a later release shows the numbers that were signed."""

import io
import math
from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
import orjson

from konsilium.language import Language, Phrase
from konsilium.reports.document import Bullets, Fields, Figure, Grid, Marked, Paragraph, Report, Section, Verdict
from konsilium.reports.plotting import render_figure
from konsilium.reports.shown import all_sections
from konsilium.stats.estimate import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

_TYPES: dict[str, Any] = {
    kind.__name__: kind for kind in (Report, Section, Verdict, Paragraph, Bullets, Fields, Grid, Marked, Estimate)
}


def freeze_report(report: Report) -> tuple[bytes, dict[str, bytes]]:
    """The JSON, and each plot in each language."""
    pictures: dict[str, bytes] = {}
    return orjson.dumps(_plain(replace(report, sections=all_sections(report), provenance=None), pictures)), pictures


def freeze(part: Verdict | Grid) -> bytes:
    return orjson.dumps(_plain(part, {}))


def thaw(content: str | bytes, pictures: Mapping[str, bytes] | None = None) -> Any:
    return _revived(orjson.loads(content), pictures or {})


def _plain(value: Any, pictures: dict[str, bytes]) -> object:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Phrase):
        return {"type": "Phrase", "en": str(value), "ru": value.ru}
    if isinstance(value, float) and not math.isfinite(value):
        return {"type": "float", "value": str(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Figure):
        names = {language: f"figure-{len(pictures) // 2 + 1}-{language}.png" for language in get_args(Language)}
        pictures |= {name: render_figure(value, language, "png") for language, name in names.items()}
        return {"type": "Figure", "caption": _plain(value.caption, {}), "inches": value.inches, "pictures": names}
    if (name := type(value).__name__) in _TYPES:
        return {"type": name} | {field.name: _plain(getattr(value, field.name), pictures) for field in fields(value)}
    return [_plain(item, pictures) for item in value]


def _revived(value: Any, pictures: Mapping[str, bytes]) -> Any:
    if isinstance(value, list):
        return [_revived(item, pictures) for item in value]
    if not isinstance(value, dict):
        return value
    kind = value.pop("type")
    if kind == "Phrase":
        return Phrase(value["en"], value["ru"])
    if kind == "float":
        return float(value["value"])
    if kind == "Figure":
        drawn = {language: pictures[name] for language, name in value["pictures"].items()}
        return Figure(_revived(value["caption"], {}), _pasting(drawn), tuple(value["inches"]))
    return _TYPES[kind](**{name: _revived(item, pictures) for name, item in value.items()})


def _pasting(drawn: Mapping[str, bytes]) -> Callable[["Canvas", Language], None]:
    def draw(canvas: "Canvas", language: Language) -> None:
        from matplotlib.image import imread

        canvas.set_layout_engine("none")
        axes = canvas.add_axes((0, 0, 1, 1))
        axes.imshow(imread(io.BytesIO(drawn[language])), interpolation="nearest", aspect="auto")
        axes.set_axis_off()

    return draw
