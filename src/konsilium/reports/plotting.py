"""The one style of all plots, and their rendering."""

import io
import threading
import warnings
from typing import Any, Literal

from konsilium.language import Language
from konsilium.reports.document import Figure

PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#6B4C9A", "#7F7F7F", "#8C564B", "#222222"]
"""Begins with the colours of Okabe and Ito, which colour-blind readers can tell apart."""

_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "text.parse_math": False,  # a user's dollar sign stays text
    "svg.hashsalt": "konsilium",  # the same input gives the same file
}
_STYLE_LOCK = threading.Lock()  # matplotlib's settings are global


def render_figure(figure: Figure, language: Language, kind: Literal["svg", "png"]) -> bytes:
    import matplotlib
    from cycler import cycler
    from matplotlib.figure import Figure as Canvas
    from matplotlib.ticker import FuncFormatter, ScalarFormatter

    style: dict[Any, Any] = _STYLE | {"axes.prop_cycle": cycler(color=PALETTE)}
    with _STYLE_LOCK, matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        canvas = Canvas(figsize=figure.inches, layout="constrained")
        figure.draw(canvas, language)
        for axis in (axis for axes in canvas.axes for axis in (axes.xaxis, axes.yaxis)):
            if language == "ru" and isinstance(axis.get_major_formatter(), ScalarFormatter):
                axis.set_major_formatter(FuncFormatter(lambda tick, _: f"{round(tick, 12):g}".replace(".", ",")))
        image = io.BytesIO()
        canvas.savefig(image, format=kind, dpi=170, metadata={"Date": None} if kind == "svg" else None)
    return image.getvalue()
