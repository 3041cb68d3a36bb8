"""From the value of `--matcher` to a matcher."""

from collections.abc import Sequence
from pathlib import Path

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.matching.exact import ExactMatcher
from konsilium.matching.matcher import Matcher


def load_matcher(spec: str | Path | Matcher = "builtin", vocabulary: Sequence[Path] = ()) -> Matcher:
    """`builtin`, `exact` or the folder of a trained matcher. `vocabulary` adds the user's own files."""
    if not isinstance(spec, str | Path):
        return spec
    if spec == "exact":
        return ExactMatcher()
    if spec == "builtin":
        from konsilium.matching.builtin import BuiltinMatcher

        return BuiltinMatcher(vocabulary)
    if Path(spec).is_dir():
        from konsilium.matching.trained.loading import load_trained

        return load_trained(Path(spec), vocabulary)
    raise InputError(
        Phrase(
            "No matcher «{}». Give builtin, exact, or a folder written by `konsilium train matcher`.",
            "Нет сопоставителя «{}». Укажите builtin, exact или папку, созданную командой `konsilium train matcher`.",
        ).format(spec)
    )
