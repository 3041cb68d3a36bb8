"""Labels and colours that the panel's tables share."""

from collections.abc import Sequence

from konsilium.language import Phrase
from konsilium.panel.results import Score, Standing
from konsilium.panel.verdicts import standing
from konsilium.reports.document import Cell, Marked, Tone

MODEL = Phrase("Model", "Модель")
EXPERT = Phrase("Expert", "Эксперт")
RATER = Phrase("Rater", "Участник")
CASES = Phrase("Cases", "Случаев")
HARDNESS = Phrase("Hardness H", "Жёсткость H")

_TONES: dict[Standing, Tone] = {"above": "good", "below": "bad", "not_shown": "plain", "undefined": "plain"}


def score_names(k: int) -> list[str]:
    return [f"RPAD@{k}", f"RRAD@{k}"]


def score_cells(score: Score) -> list[Cell]:
    """Green where the whole interval is above 1, red where it is below."""
    return [Marked(estimate, _TONES[standing(estimate)]) for estimate in (score.rpad, score.rrad)]


def some_of(shown: Sequence[object], everything: Sequence[object], option: str) -> str:
    """The note under a shortened list."""
    if len(shown) == len(everything):
        return ""
    return Phrase("Shown: {:,} of {:,}; {} gives all.", "Показано {:,} из {:,}; все выводит {}.").format(
        len(shown), len(everything), option
    )
