"""Synthetic files, with their forms filled in, for a first try."""

from importlib.resources import files

_FOLDER = files("konsilium") / "examples"
_DECLARED = [("declared_sensitivity", "0.8"), ("declared_specificity", "0.75")]
_FILES = {
    "accuracy": ["metrics_scores.csv"],
    "panel": ["panel_answers.csv"],
    "monitoring": ["monitor_log.csv", "monitor_outcomes.csv"],
}


def example_files(kind: str) -> dict[str, bytes]:
    return {name: (_FOLDER / name).read_bytes() for name in _FILES[kind]}


def example_form(kind: str) -> list[tuple[str, str]]:
    if kind == "panel":
        return [("experts", f"врач_{number}") for number in range(1, 5)]
    if kind == "accuracy":
        answers = [("answers", "model_v1"), ("answers", "model_v2")]
        return [("truth", "plaque"), *answers, ("threshold", "0.5"), ("sampling", "consecutive"), *_DECLARED]
    inputs = [("inputs", name) for name in ("age", "bmi", "ldl")]
    return [("outcomes", "monitor_outcomes.csv"), ("truth", "plaque"), ("threshold", "0.4"), *inputs, *_DECLARED]
