"""The flow chart of exclusions."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from konsilium.datasets.flow import describe
from konsilium.datasets.passport import Passport, Step
from konsilium.language import Language, Phrase, translate
from konsilium.reports.document import Figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

SPLIT_NAMES = {
    "train": Phrase("Training", "Обучающая"),
    "validation": Phrase("Validation", "Валидационная"),
    "test": Phrase("Test", "Тестовая"),
}
_COUNTS = Phrase("cases: {:,}, patients: {:,}", "случаев: {:,}, пациентов: {:,}")
_LINE = {"color": "#55606E", "linewidth": 0.9}
_STEM, _SIDE = 0.2, 0.42


def flow_chart(passport: Passport) -> Figure:
    removals = [step for step in passport.flow if step.removed]
    height = len(removals) + 2.6 + 1.7 * bool(passport.splits)

    def draw(canvas: "Canvas", language: Language) -> None:
        axes = canvas.add_subplot(xlim=(0, 1), ylim=(height - 0.6, -0.65))
        axes.set_axis_off()

        def box(x: float, y: float, lines: Sequence[str], fill: str, align: str = "center") -> None:
            style = {"boxstyle": "round,pad=0.35", "facecolor": fill, "edgecolor": _LINE["color"], "linewidth": 0.8}
            text = "\n".join(translate(line, language) for line in lines)
            axes.text(x, y, text, ha=align, va="center", bbox=style, fontsize=8.5, zorder=3)

        end = len(removals) + 1.4
        axes.plot([_STEM, _STEM], [0, end], **_LINE)  # type: ignore[arg-type]
        box(_STEM, 0, [describe(passport.flow[0]), _counts(passport.flow[0])], "#E3EFF7")
        for place, step in enumerate(removals):
            axes.annotate(
                "", (_SIDE - 0.01, place + 1.2), (_STEM, place + 1.2), arrowprops={"arrowstyle": "->", **_LINE}
            )
            reason = textwrap.shorten(translate(describe(step), language), 48, placeholder="…")
            box(_SIDE, place + 1.2, [Phrase("{}  −{:,}", "{}  −{:,}").format(reason, step.removed)], "#F6F6F6", "left")
        box(_STEM, end, [Phrase("In the data set", "В наборе данных"), _counts(passport.flow[-1])], "#E3EFF7")
        for place, (split, cases) in enumerate(passport.splits.items()):
            x = _STEM + 0.28 * place
            axes.plot([_STEM, _STEM, x, x], [end, end + 0.85, end + 0.85, end + 1.7], **_LINE)  # type: ignore[arg-type]
            box(x, end + 1.7, [SPLIT_NAMES[split], Phrase("{:,}", "{:,}").format(cases)], "#E6F4EC")

    return Figure(Phrase("How the cases were selected", "Отбор случаев"), draw, (6.6, 0.36 * height + 0.2))


def _counts(step: Step) -> Phrase:
    return _COUNTS.format(step.cases, step.patients)
